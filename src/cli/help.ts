export const HELP = `Usage: redis-double [redis.conf] [--setting value ...]

A Redis for development. It takes redis-server's flags and configuration file.

  --port 6379            0 picks a free one
  --bind ADDRESS ...     loopback by default; other hosts also need --requirepass
  --requirepass TEXT     the password that clients must give
  --dir .                the folder of the data file
  --dbfilename dump.rdb  the data file, in Redis's RDB format
  --save ""              do not save unless a client asks; by default changes are saved within seconds
  --SETTING VALUE        any setting that CONFIG GET shows, such as --maxmemory 100mb
  --emulate redis-8.0    the server to be, such as redis-7.2
  --modules json,search  Redis's modules to have, or none; by default those of that version
  --cluster [3]          be a cluster of so many masters, on --port and the ports after it
  --cluster-replicas 0   how many replicas each of them has
  --upstash-port PORT    also serve Upstash's REST protocol over HTTP; 0 picks a free one
  --upstash-token TEXT   the token that its requests must have
  --monitor              print each command
  -h, --help             print this
  -v, --version          print the version`;

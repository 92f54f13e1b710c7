export const MAX_PORT = 65535;

/** `host:port`, with an IPv6 address in brackets. */
export const hostAndPort = (host = '', port = 0): string =>
  host.includes(':') && host[0] !== '[' ? `[${host}]:${port}` : `${host}:${port}`;

/** In lower case, without brackets, and with an IPv4 address that IPv6 carries unwrapped. */
export const plainHost = (host: string): string =>
  host
    .toLowerCase()
    .replace(/^\[(.*)\]$/, '$1')
    .replace(/^::ffff:(?=127\.)/, '');

/** Whether a host name or an IP address is on this machine. */
export const isLoopback = (host: string): boolean => /^(localhost|::1|127(\.\d+){3})$/.test(plainHost(host));

/** The same for the far end of a connection, as `hostAndPort` spells it. A Unix socket's path is local too. */
export const isLocalPeer = (address: string): boolean =>
  address.startsWith('/') || isLoopback(address.slice(0, address.lastIndexOf(':')));

/** Whether a text is an IPv4 or IPv6 address, with no brackets. */
export const isAddress = (text: string): boolean =>
  /^((25[0-5]|(2[0-4]|1\d|[1-9]?)\d)(\.(?!$)|$)){4}$/.test(text) ||
  (/^[\da-f:.]+$/i.test(text) && URL.canParse(`http://[${text}]`));

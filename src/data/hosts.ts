/** `host:port`, with an IPv6 address in brackets. */
export const hostAndPort = (host = '', port = 0): string =>
  host.includes(':') && host[0] !== '[' ? `[${host}]:${port}` : `${host}:${port}`;

const { once } = require('node:events');
const net = require('node:net');

/** A loopback echo server, which stands for a service that a test must or must not reach. */
exports.startCanary = async function () {
  const sockets = [];
  const received = [];
  const server = net.createServer((socket) => {
    sockets.push(socket.on('error', () => {}));
    socket.on('data', (chunk) => {
      received.push(String(chunk));
      server.emit('bytes', String(chunk));
      socket.write(chunk);
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address();
  return {
    port,
    received,
    firstBytes: once(server, 'bytes').then(([bytes]) => bytes),
    async echo(text) {
      const socket = net.connect(port, '127.0.0.1');
      sockets.push(socket);
      socket.write(text);
      return String((await once(socket, 'data'))[0]);
    },
    async close() {
      for (const socket of sockets) socket.destroy();
      await once(server.close(), 'close');
    },
  };
};

// What the driver uses of Node.js, whose own types come only with some of its packages.
declare const process: {argv: string[], stdin: unknown};

declare module 'node:readline' {
  export function createInterface(options: {input: unknown}): AsyncIterable<string>;
}

declare module 'ws' {
  const WebSocket: import('umwelt-client').SocketClass;
  export default WebSocket;
}

"""A TCP proxy that can lose data, and whose address outlasts the node's."""

import contextlib
import socket
import socketserver
import threading


class Link(socketserver.ThreadingTCPServer):
    daemon_threads = True

    def __init__(self, node):
        """`node()` is the address to pass a new connection to, or None while there is none."""
        super().__init__(("127.0.0.1", 0), None)
        self.address = f"127.0.0.1:{self.server_address[1]}"
        self.node = node
        self.ends = {"up": [], "down": []}
        self.lossy = set()
        threading.Thread(target=self.serve_forever, args=(0.05,)).start()

    def lose(self, direction):
        """Affects only the connections that are open."""
        self.lossy.update(self.ends[direction])

    def cut(self):
        hang_up(*self.ends["up"], *self.ends["down"])

    def close(self):
        self.shutdown()
        self.cut()
        self.server_close()

    def finish_request(self, client, _):
        if not (address := self.node()):
            return
        with contextlib.suppress(OSError), socket.create_connection(address.split(":")) as node:
            self.ends["up"].append(node)
            self.ends["down"].append(client)
            threading.Thread(target=self.pipe, args=(node, client), daemon=True).start()
            self.pipe(client, node)

    def pipe(self, source, sink):
        with contextlib.suppress(OSError):
            sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
            while data := source.recv(65536):
                if sink not in self.lossy:
                    sink.sendall(data)
        hang_up(source, sink)


def hang_up(*ends):
    for end in ends:
        with contextlib.suppress(OSError):
            end.shutdown(socket.SHUT_RDWR)

"""What somebody with no account can do to the real binary's gRPC ports."""

import contextlib
import importlib
import re
import resource
import socket
from pathlib import Path

import grpc

from tests.support import protocol
from tests.support.programs import TIMEOUT
from tests.support.protocol import NodeTest, Stream, connect

MB = 1 << 20


def setUpModule():
    protocol.generate()
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))


def frame(kind: int, flags: int, stream: int, payload: bytes = b"") -> bytes:
    return len(payload).to_bytes(3) + bytes([kind, flags]) + stream.to_bytes(4) + payload


def silent_calls(path: str, count: int, more_fields: dict[str, str] | None = None,
                 options: bytes = b"") -> bytes:
    """What an HTTP/2 client sends to begin `count` calls on a new connection."""
    fields = {":method": "POST", ":scheme": "http", ":path": path, ":authority": "node",
              "content-type": "application/grpc", "te": "trailers", **(more_fields or {})}
    block = "".join(f"\0{len(name):c}{name}{len(value):c}{value}" for name, value in fields.items())
    headers, settings, end_of_headers = 1, 4, 4
    return b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n" + frame(settings, 0, 0, options) + b"".join(
        frame(headers, end_of_headers, 2 * number + 1, block.encode()) for number in range(count))


class Node(NodeTest):
    def enter(self, name, channel=None):
        token = self.admin("token", name)["token"]
        stream = Stream(channel or self.enterContext(connect(self.ports["listen"])), token)
        self.addCleanup(stream.stop_sending)
        self.assertEqual(next(stream.frames).welcome.name, name)
        return stream

    def assert_plays(self, stream):
        stream.send(command={"id": 1, "text": "drop torch"})
        self.assertEqual(stream.first_with("results").results[0].verb, "drop")

    def memory(self, field: str) -> int:
        status = Path(f"/proc/{self.node.pid}/status").read_text()
        return int(re.search(field + r":\s*(\d+) kB", status)[1]) << 10

    def readiness(self):
        return self.page("readyz")

    def health(self, port):
        with connect(self.ports[port]) as channel:
            return channel.unary_unary(protocol.HEALTH)(b"", timeout=TIMEOUT)


class LargeRequests(Node):
    def send_large(self, address, path, size, count=1, credentials=None, compression=None):
        """Sends `count` requests at once, and returns their statuses."""
        with connect(address, credentials) as channel:
            channel.unary_unary(protocol.HEALTH)(b"", timeout=TIMEOUT)
            before = self.memory("VmHWM")
            method = channel.unary_unary(path)
            request = bytes(size)
            calls = [method.future(request, timeout=TIMEOUT, compression=compression)
                     for _ in range(count)]
            codes = {call.code().name for call in calls}
        self.assertLess(self.memory("VmHWM") - before, 16 * MB, path)
        return codes

    def test_no_method_of_either_port_buffers_a_large_request(self):
        self.serve()
        ann = self.enter("Ann")
        game, admin = self.ports["listen"], self.ports["admin_listen"]
        self.assertEqual(self.send_large(game, protocol.DESCRIBE, 200 * MB), {"RESOURCE_EXHAUSTED"})
        for address, path in [(game, protocol.PLAY), (game, protocol.REFLECTION),
                              (game, "/umwelt.v1.Game/Login"), (admin, protocol.HEALTH),
                              (admin, "/umwelt.v1.Admin/Backup")]:
            self.assertEqual(self.send_large(address, path, 40 * MB), {"RESOURCE_EXHAUSTED"})
        self.send_large(game, "/no.Such/Method", 40 * MB)
        self.assertEqual(self.send_large(game, protocol.DESCRIBE, 2 * MB, count=50),
                         {"RESOURCE_EXHAUSTED"})
        self.assert_plays(ann)

    def test_compressed_requests_are_not_inflated(self):
        self.serve()
        for port, path in [("listen", protocol.DESCRIBE), ("listen", protocol.PLAY),
                           ("admin_listen", protocol.HEALTH)]:
            for compression in (grpc.Compression.Gzip, grpc.Compression.Deflate):
                # Compressed, it is within the limit.
                self.assertEqual(
                    self.send_large(self.ports[port], path, 50 * MB, compression=compression),
                    {"UNIMPLEMENTED"})

    def test_the_limit_applies_over_tls(self):
        self.output("openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=node",
                    "-addext", "subjectAltName=IP:127.0.0.1", "-keyout", "key", "-out", "cert")
        self.serve("--tls-cert", "cert", "--tls-key", "key")
        credentials = grpc.ssl_channel_credentials((self.home / "cert").read_bytes())
        game = self.ports["listen"]
        self.assertEqual(self.send_large(game, protocol.DESCRIBE, 50 * MB, credentials=credentials),
                         {"RESOURCE_EXHAUSTED"})


class ManyConnections(Node):
    def serve_with_files(self, limit):
        self.log = self.home / "log"
        plain = self.umwelt
        self.umwelt = self.home / "limited"
        self.umwelt.write_text(
            f"#!/bin/sh\nulimit -n {limit}\nexec '{plain}' \"$@\" 2>'{self.log}'")
        self.umwelt.chmod(0o700)
        self.serve()
        self.umwelt = plain

    def test_players_and_operators_get_in_during_a_flood(self):
        self.serve_with_files(1024)
        ann = self.enter("Ann")
        for name, port in [("Bob", "listen"), ("Cyd", "admin_listen")]:
            host, number = self.ports[port].split(":")
            with contextlib.ExitStack() as flood:
                for _ in range(2000):
                    flood.enter_context(socket.create_connection((host, number)))
                self.assert_plays(self.enter(name))
                self.assertEqual(self.readiness()[0], 200)
                self.assertEqual(self.health(port), protocol.SERVING)
                self.admin("backup", f"{name}.db")
        self.assert_plays(ann)
        self.assertIn('event="out of descriptors"', self.log.read_text())
        self.assertEqual(self.stop(), 0)

    def test_one_token_on_many_connections_keeps_nobody_out(self) -> None:
        self.serve_with_files(128)
        game = importlib.import_module("umwelt.v1.game_pb2")
        token = self.admin("token", "Mal")["token"]
        hello = game.PlayRequest(hello={"token": token}).SerializeToString()
        data = frame(0, 0, 1, b"\0" + len(hello).to_bytes(4) + hello)
        no_window = (4).to_bytes(2) + bytes(4)
        calls = [silent_calls(protocol.PLAY, 1, options=no_window),
                 silent_calls(protocol.PLAY, 1, {"x-forwarded-for": "192.0.2.1"})]
        for number in range(200):
            holder = self.enterContext(socket.create_connection(self.ports["listen"].split(":")))
            holder.sendall(calls[number % 2] + data)
            if number:
                self.await_metric(f'umwelt_streams_closed_total{{reason="replaced"}} {number}')
            else:
                self.await_metric("umwelt_players 1")
        self.assertEqual(self.readiness()[0], 200)
        self.assert_plays(self.enter("Bob"))

    def test_a_node_whose_players_have_all_descriptors_says_so_until_one_leaves(self):
        self.serve_with_files(80)
        channels = []
        with self.assertRaises(grpc.RpcError):
            for number in range(80):
                channels.append(self.enterContext(connect(self.ports["listen"])))
                last = self.enter(f"Bot{number}", channels[-1])
        self.assert_plays(last)
        # The operator's last connection may have left room for one more player.
        with contextlib.suppress(grpc.RpcError):
            self.enter("Extra")
        self.await_that(lambda: "no descriptor" in self.readiness()[1])
        self.assertEqual(self.health("admin_listen"), protocol.NOT_SERVING)

        for channel in channels[:5]:
            channel.close()
        self.await_that(lambda: self.readiness()[0] == 200)
        self.assert_plays(self.enter("Ann"))


class ManyLogins(Node):
    def burst(self, method: str, count: int) -> set[str]:
        """Calls the method `count` times at once, and returns the statuses."""
        game = importlib.import_module("umwelt.v1.game_pb2")
        account = game.LoginRequest(name="Ann", password="open sesame").SerializeToString()
        with connect(self.ports["listen"]) as channel:
            call = channel.unary_unary(f"/umwelt.v1.Game/{method}")
            calls = [call.future(account, timeout=TIMEOUT) for _ in range(count)]
            return {each.code().name for each in calls}

    def test_a_burst_of_logins_succeeds(self) -> None:
        self.serve()
        self.assertEqual(self.burst("Register", 1), {"OK"})
        self.assertEqual(self.burst("Login", 140), {"OK"})

    def test_a_node_that_is_short_of_memory_refuses_them_and_stays_up(self) -> None:
        self.serve()
        self.assertEqual(self.burst("Register", 1), {"OK"})
        usual = resource.prlimit(self.node.pid, resource.RLIMIT_AS)
        resource.prlimit(self.node.pid, resource.RLIMIT_AS,
                         (self.memory("VmSize") + 40 * MB, usual[1]))
        self.assertEqual(self.burst("Login", 60), {"UNAVAILABLE"})
        resource.prlimit(self.node.pid, resource.RLIMIT_AS, usual)
        self.assertEqual(self.burst("Login", 1), {"OK"})


class ManyStreams(Node):
    def test_streams_with_no_hello_keep_no_player_out(self):
        self.serve()
        with socket.create_connection(self.ports["listen"].split(":")) as stranger:
            stranger.sendall(silent_calls(protocol.PLAY, 10_100))
            self.await_metric("umwelt_anonymous_streams 1000")
            self.assert_plays(self.enter("Ann"))
            self.assertEqual(self.readiness()[0], 200)

    def test_a_full_node_is_not_ready(self):
        self.serve("--max-connections", "1")
        ann = self.enter("Ann")
        status, cause = self.readiness()
        self.assertEqual(status, 503)
        self.assertIn("full", cause)
        self.assertEqual(self.health("listen"), protocol.NOT_SERVING)
        ann.stop_sending()
        self.assertEqual(ann.ending(), ("FINISHED", "OK"))
        self.assertEqual(self.readiness()[0], 200)

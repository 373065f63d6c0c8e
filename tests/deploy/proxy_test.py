"""deploy/haproxy.cfg in front of one node, on loopback. HAPROXY selects another binary."""

import asyncio
import csv
import json
import os
import re
import resource
import shutil
import socket
import subprocess
import unittest

import grpc

from tests.sdks.harness.packages import import_python_sdk
from tests.support import protocol
from tests.support.programs import TIMEOUT, SOURCE
from tests.support.protocol import NodeTest, Stream, connect
from tests.support.web import WebStream, fetch

HAPROXY = os.environ.get("HAPROXY") or shutil.which("haproxy", path="/usr/sbin:/usr/local/sbin")
# A proxy that loses a close reason does so only intermittently.
ROUNDS = 10


def setUpModule():
    global sdk
    sdk = import_python_sdk()
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))


@unittest.skipUnless(HAPROXY, "HAProxy is not installed")
class Proxy(NodeTest):
    def start(self, *flags, **settings):
        """Configured as in Compose, except for addresses and statistics. Sets self.address."""
        self.serve("--trusted-proxy", "127.0.0.1", "--web-listen", "127.0.0.1:0", *flags)
        nodes = {"7700": "listen", "7701": "admin_listen", "7703": "http_listen",
                 "7704": "web_listen"}
        sockets = {port: self.enterContext(socket.create_server(("127.0.0.1", 0), backlog=600))
                   for port in nodes}
        config = (SOURCE / "deploy/haproxy.cfg").read_text()
        for pattern, replacement in [
            (r"  [ug]id \d+\n|resolvers docker\n(  .*\n)+| resolvers docker init-addr none", ""),
            (r"bind :(\d+)", lambda port: f"bind fd@{sockets[port[1]].fileno()}"),
            (r"server-template node \d+ node:(\d+)",
             lambda port: f"server node {self.ports[nodes[port[1]]]}"),
            (r"port 7703", "port " + self.ports["http_listen"].split(":")[1]),
        ]:
            config = re.sub(pattern, replacement, config)
        config = config.replace("global\n", f"global\n  stats socket {self.home}/stats\n")
        (self.home / "haproxy.cfg").write_text(config)
        proxy = self.enterContext(subprocess.Popen(
            [HAPROXY, "-q", "-db", "-f", self.home / "haproxy.cfg"],
            env={"TLS_PEM": "", **settings}, pass_fds=[each.fileno() for each in sockets.values()]))
        self.addCleanup(proxy.kill)
        self.address, admin, http, self.web = (
            f"127.0.0.1:{each.getsockname()[1]}" for each in sockets.values())
        self.operator_addresses = {"admin": admin, "observatory": http}
        self.await_that((self.home / "stats").exists)
        self.channel = self.enterContext(connect(self.address))
        self.token = self.admin("token", "Ann")["token"]

    def enter(self, token=None):
        stream = Stream(self.channel, token or self.token)
        self.addCleanup(stream.stop_sending)
        stream.first_with("welcome")
        return stream

    def enter_by_web(self, token: str | None = None) -> WebStream:
        stream = WebStream(self.web, token or self.token)
        self.addCleanup(stream.socket.shutdown)
        return stream

    def statistics(self, proxy: str, server: str) -> dict[str, str]:
        with socket.socket(socket.AF_UNIX) as stats:
            stats.connect(str(self.home / "stats"))
            stats.sendall(b"show stat\n")
            with stats.makefile() as lines:
                return next(row for row in csv.DictReader(lines)
                            if (row["# pxname"], row["svname"]) == (proxy, server))

    def connect_idly(self, address: str, count: int) -> None:
        for _ in range(count):
            self.enterContext(socket.create_connection(address.split(":")))

    def test_close_reasons_and_their_statuses_arrive(self):
        self.start()
        for _ in range(ROUNDS):
            first, second = self.enter(), self.enter()
            self.assertEqual(first.ending(), ("REPLACED", "ABORTED"))
            self.admin("kick", "Ann")
            self.assertEqual(second.ending(), ("KICKED", "PERMISSION_DENIED"))
            self.assertEqual(Stream(self.channel, "guess").ending(),
                             ("UNAUTHENTICATED", "UNAUTHENTICATED"))
            for request, ending in [
                ({"hello": {}}, ("BAD_REQUEST", "INVALID_ARGUMENT")),
                ({"command": {"id": 1, "text": "x" * 5000}}, ("TOO_LARGE", "RESOURCE_EXHAUSTED")),
            ]:
                stream = self.enter()
                stream.send(**request)
                self.assertEqual(stream.ending(), ending)
            stream = self.enter()
            stream.stop_sending()
            self.assertEqual(stream.ending(), ("FINISHED", "OK"))
        stream = self.enter()
        self.node.terminate()
        self.assertEqual(stream.ending(), ("UNAVAILABLE", "UNAVAILABLE"))

    def test_a_full_node_says_so_and_serves_its_existing_players(self) -> None:
        self.start("--max-connections", "1")
        token = self.admin("token", "Bob")["token"]
        ann = self.enter()
        self.await_that(lambda: self.statistics("game", "node")["status"] == "DOWN")
        for _ in range(ROUNDS):
            self.assertEqual(Stream(self.channel, token).ending(), ("FULL", "RESOURCE_EXHAUSTED"))
            replaced, ann = ann, self.enter()
            self.assertEqual(replaced.ending(), ("REPLACED", "ABORTED"))
        self.channel.unary_unary(protocol.DESCRIBE)(b"")
        account = ann.game.LoginRequest(name="Cyd", password="open sesame").SerializeToString()
        for method in ("Register", "Login"):
            self.channel.unary_unary(f"/umwelt.v1.Game/{method}")(account)

    def test_close_reasons_and_their_codes_arrive_by_websocket(self) -> None:
        self.start("--max-connections", "1")
        token = self.admin("token", "Bob")["token"]
        for _ in range(ROUNDS):
            ann = self.enter_by_web()
            ann.first_with("welcome")
            self.await_that(lambda: self.statistics("web", "node")["status"] == "DOWN")
            self.assertEqual(self.enter_by_web(token).ending(), ("FULL", 4008))
            replaced, ann = ann, self.enter_by_web()
            self.assertEqual(replaced.ending(), ("REPLACED", 4010))
            ann.first_with("welcome")
            ann.stop_sending()
            self.assertEqual(ann.ending(), ("FINISHED", 1000))
        ann = self.enter_by_web()
        ann.first_with("welcome")
        self.node.terminate()
        self.assertEqual(ann.ending(), ("UNAVAILABLE", 4014))
        self.await_that(lambda: self.statistics("web_unready", "node")["status"] == "DOWN")
        status, body = fetch(self.web, "/v1/describe", {})
        self.assertEqual((status, json.loads(body)["code"]), (503, "UNAVAILABLE"))

    def test_the_page_has_the_origin_of_the_proxy_and_nothing_of_the_operators(self) -> None:
        self.start()
        self.assertIn(b"<html", fetch(self.web, "/")[1])
        self.assertEqual(fetch(self.web, "/metrics")[0], 404)
        statuses = [fetch(self.web, "/v1/describe", {}, {"Host": "game.test", "Origin": origin})[0]
                    for origin in ("https://game.test", "https://other.test")]
        self.assertEqual(statuses, [200, 403])

    def test_slow_reader_arrives(self):
        self.start("--commands-per-second", "10000")
        slow = self.enter()
        bob = Stream(self.enterContext(connect(self.ports["listen"])),
                     self.admin("token", "Bob")["token"])
        self.addCleanup(bob.stop_sending)
        for number in range(1, 100):
            bob.send(command={"id": number, "text": "say " + "on and " * 500})
            bob.first_with("results")
        self.await_metric('umwelt_streams_closed_total{reason="slow_reader"} 1')
        self.assertEqual(slow.ending(), ("SLOW_READER", "RESOURCE_EXHAUSTED"))

    def test_the_terminal_client_does_not_reconnect(self):
        self.start()
        self.variables["UMWELT_TOKEN"] = self.token
        for _ in range(ROUNDS):
            with subprocess.Popen([self.umwelt, "play", "--server", self.address], text=True,
                                  env=self.variables, stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                                  stderr=subprocess.PIPE) as play:
                self.assertIn("The Village Square\n", play.stdout)
                self.admin("kick", "Ann")
                self.assertEqual(play.wait(TIMEOUT), 1)
                self.assertIn("by an operator", play.stderr.read())

    def test_the_python_sdk_does_not_reconnect(self):
        self.start()

        async def enter():
            player = sdk.Client(self.address).play(self.token)
            await player.ready()
            return asyncio.create_task(read_until_closed(player.events()))

        async def read_until_closed(events):
            try:
                async for each in events:
                    self.assertNotIsInstance(each, sdk.Interrupted, "the client would reconnect")
            except sdk.UmweltError as error:
                return error.code.name

        async def play():
            for _ in range(ROUNDS):
                first, second = await enter(), await enter()
                self.assertEqual(await first, "ABORTED")
                await asyncio.to_thread(self.admin, "kick", "Ann")
                self.assertEqual(await second, "PERMISSION_DENIED")

        asyncio.run(asyncio.wait_for(play(), TIMEOUT))

    def test_one_connection_carries_more_than_a_hundred_streams(self):
        self.start()
        streams = [self.enter(self.admin("token", f"Bot{number}")["token"])
                   for number in range(105)]
        for stream in streams:
            stream.stop_sending()
            self.assertEqual(stream.ending(), ("FINISHED", "OK"))

    def test_reflection_passes_and_the_admin_service_does_not(self):
        self.start()
        list_services = b"\x3a\x00"
        answers = self.channel.stream_stream(protocol.REFLECTION)(iter([list_services]))
        self.assertIn(b"umwelt.v1.Game", next(answers))
        status = self.channel.unary_unary("/umwelt.v1.Admin/Status").future(b"")
        self.assertNotEqual(status.code(), grpc.StatusCode.OK)

    def test_an_address_has_a_limit_of_connections(self):
        self.start(CONNECTIONS_PER_ADDRESS="2", UNLIMITED_ADDRESSES="192.0.2.1 192.0.2.2")
        codes = [self.enterContext(connect(self.address)).unary_unary(protocol.DESCRIBE)
                 .future(b"").code().name for _ in range(3)]
        self.assertEqual(codes, ["OK", "OK", "UNAVAILABLE"])

    def test_an_address_has_the_same_limit_on_the_ports_for_operators(self) -> None:
        self.start(CONNECTIONS_PER_ADDRESS="2", UNLIMITED_ADDRESSES="192.0.2.1")
        for frontend, address in self.operator_addresses.items():
            self.connect_idly(address, 5)
            self.await_that(lambda: self.statistics(frontend, "FRONTEND")["dcon"] == "3")

    def test_idle_connections_leave_room_for_operators(self) -> None:
        self.start()
        for frontend, address in self.operator_addresses.items():
            self.connect_idly(address, 510)
            # On a busy machine, the first may have timed out before the last has connected.
            self.await_that(lambda: int(self.statistics(frontend, "FRONTEND")["smax"]) >= 510 or
                            self.connect_idly(address, 10))
        with connect(self.operator_addresses["admin"]) as channel:
            channel.unary_unary(protocol.HEALTH)(b"", timeout=TIMEOUT)

    def test_a_private_address_has_no_limit(self):
        self.start(CONNECTIONS_PER_ADDRESS="1")
        for _ in range(3):
            self.enterContext(connect(self.address)).unary_unary(protocol.DESCRIBE)(b"")

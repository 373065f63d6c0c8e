"""The web port of the real binary."""

import json
import signal
import socket
import subprocess

from tests.support import protocol
from tests.support.protocol import NodeTest, Stream, connect
from tests.support.web import WebStream, fetch

WORLD = """format: 1
playable: [{kind: human, start: hall}]
kinds: {loaf: {is: item, appearance: bread}}
places: {hall: {size: [2, 2], population: [loaf]}}
"""


def setUpModule() -> None:
    protocol.generate()


def circle(radius: int) -> bytes:
    return f'<svg xmlns="http://www.w3.org/2000/svg"><circle r="{radius}"/></svg>'.encode()


class WebPort(NodeTest):
    def setUp(self) -> None:
        super().setUp()
        self.world = self.home / "world"
        (self.world / "pictures").mkdir(parents=True)
        (self.world / "world.yaml").write_text(WORLD)

    def start(self, *flags: str) -> None:
        self.serve(self.world, "--web-listen", "127.0.0.1:0", *flags)
        self.web = self.ports["web_listen"]

    def enter(self, token: str) -> WebStream:
        stream = WebStream(self.web, token)
        self.addCleanup(stream.socket.shutdown)
        return stream

    def test_it_is_off_when_the_game_port_is_moved(self) -> None:
        self.serve(self.world)
        self.assertEqual(self.ports["web_listen"], "")

    def test_by_default_its_address_is_printed_first(self) -> None:
        for port in (7700, 7704):
            try:
                socket.create_server(("127.0.0.1", port)).close()
            except OSError:
                self.skipTest(f"port {port} is in use")
        del self.variables["UMWELT_LISTEN"]
        node = self.enterContext(subprocess.Popen(
            [self.umwelt, "serve", self.world], cwd=self.home, env=self.variables, text=True,
            stdout=subprocess.PIPE, stderr=subprocess.PIPE))
        self.addCleanup(node.kill)
        first = next(line for line in node.stdout if "127.0.0.1" in line)
        self.assertEqual(first.strip(), "http://127.0.0.1:7704/")
        self.assertIn(b"<html", fetch("127.0.0.1:7704", "/")[1])
        node.terminate()
        self.assertIn("web_listen=127.0.0.1:7704", node.communicate()[1])

    def test_a_character_resumes_from_one_transport_to_the_other(self) -> None:
        self.start()
        _, answer = fetch(self.web, "/v1/register", {"name": "Ann", "password": "open sesame"})
        token = json.loads(answer)["token"]
        by_web = self.enter(token)
        by_web.send(command={"id": 1, "text": "take loaf"})
        self.assertEqual(by_web.first_with("results")["results"][0]["outcome"], "OUTCOME_OK")

        by_grpc = Stream(self.enterContext(connect(self.ports["listen"])), token)
        self.addCleanup(by_grpc.stop_sending)
        first = by_grpc.first_with("welcome")
        self.assertEqual((first.welcome.next_command_id, first.results[0].verb), (2, "take"))
        self.assertEqual(by_web.ending(), ("REPLACED", 4010))
        self.await_metric('umwelt_streams_closed_total{reason="replaced"} 1')

        by_web = self.enter(token)
        self.assertEqual(by_web.first_with("welcome")["welcome"]["nextCommandId"], "2")
        self.assertEqual(by_grpc.ending(), ("REPLACED", "ABORTED"))
        self.assertEqual(self.stop(), 0)
        self.assertEqual(by_web.ending(), ("UNAVAILABLE", 4014))

    def test_pictures_change_with_the_revision_and_not_before(self) -> None:
        picture = self.world / "pictures/bread.svg"
        picture.write_bytes(circle(1))
        self.start()
        self.assertEqual(json.loads(fetch(self.web, "/pictures/")[1]), {"bread": "bread.svg"})
        picture.write_bytes(circle(22))
        self.assertEqual(fetch(self.web, "/pictures/bread.svg"), (200, circle(1)))
        changes = self.admin("reload")["changes"]
        self.assertEqual([(each["sort"], each["changed"]) for each in changes], [("pictures", 1)])
        self.assertEqual(fetch(self.web, "/pictures/bread.svg"), (200, circle(22)))

        self.stop(signal.SIGKILL)
        self.start("--watch")
        picture.unlink()
        self.await_that(lambda: fetch(self.web, "/pictures/") == (200, b"{}"))

    def test_other_sites_are_listed_by_a_flag(self) -> None:
        self.start("--web-origin", "https://a.test,https://b.test")
        statuses = [fetch(self.web, "/v1/describe", {}, {"Origin": f"https://{site}.test"})[0]
                    for site in "abc"]
        self.assertEqual(statuses, [200, 200, 403])

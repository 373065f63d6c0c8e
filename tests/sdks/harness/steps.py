"""Plays a list of steps. The first key of each is its kind, which is a method here.

Any step may have `who`, which names a driver that starts at its first use, and `times`, which
repeats it with `$n` as "1", "2" and so on.
"""

import importlib
import json
import signal
import time

import yaml
from google.protobuf import json_format

from tests.sdks.harness.driver import PATIENCE, Driver, take
from tests.sdks.harness.link import Link
from tests.sdks.harness.patterns import Names
from tests.support.programs import SOURCE

FOLDER = SOURCE / "tests/sdks"


def load(name):
    return yaml.safe_load((FOLDER / name).read_text())


class Steps:
    """What needs only a driver. `scheme` goes before the address that a driver is given."""

    def __init__(self, test, program, scheme):
        self.test = test
        self.program = program
        self.scheme = scheme
        self.names = Names()
        self.drivers = {}

    def address(self):
        return "127.0.0.1:0"

    @property
    def driver(self):
        if self.who not in self.drivers:
            self.drivers[self.who] = Driver(self.program, self.scheme + self.address())
            self.test.addCleanup(self.drivers[self.who].close)
        return self.drivers[self.who]

    def play(self, steps):
        for step in steps:
            options = dict(step)
            self.who = options.pop("who", "Ann")
            times = options.pop("times", 1)
            kind = next(iter(options))
            value = options.pop(kind)
            try:
                for n in range(1, times + 1):
                    self.names.values["n"] = str(n)
                    getattr(self, kind)(value, **options)
            except AssertionError as error:
                raise AssertionError(f"{error}\nin the step {json.dumps(step)}") from None

    def require(self, pattern, value):
        self.test.assertTrue(self.names.match(pattern, value), f"it gave {json.dumps(value)}")

    def check(self, get, gives, until):
        """`gives` must match at once, and `until` in the end."""
        deadline = time.monotonic() + PATIENCE
        value = get()
        while until and not self.names.match(until, value) and time.monotonic() < deadline:
            time.sleep(0.02)
            value = get()
        self.require(until or gives or {}, value)

    def ask(self, request):
        self.driver.write(self.names.fill(request))
        return self.driver.next("reply")

    def do(self, request, gives=None, until=None, fails=None, saying=""):
        """One of the driver's operations."""
        if fails:
            self.require({"error": fails, "message": {"contains": saying}}, self.ask(request))
        else:
            self.check(lambda: self.ask(request), {"reply": gives or {}},
                       until and {"reply": until})

    def call(self, method, request=None, **expected):
        self.do({"op": "call", "method": method, "request": request or {}}, **expected)

    def send(self, text, padding=0, **expected):
        """A line of text, with that many more bytes."""
        self.do({"op": "send", "text": self.names.fill(text) + "x" * padding}, **expected)

    def must(self, text):
        self.send(text)
        self.result({"outcome": "OUTCOME_OK"})

    def scene(self, pattern):
        """Waits for the scene to match."""
        self.do({"op": "scene"}, until=pattern)

    def result(self, pattern, data=None):
        """The very next result, and its plain data."""
        expected = {"result": pattern} | ({} if data is None else {"data": data})
        self.require(expected, self.driver.next("result"))

    def percept(self, pattern, data=None):
        """Skips percepts until one matches."""
        while not self.names.match(pattern, (event := self.driver.next("percept"))["percept"]):
            pass
        if data is not None:
            self.require(data, event.get("data"))

    def event(self, kind):
        self.driver.next(kind)

    def ended(self, code):
        """The player has ended, and has had no result that the steps did not expect."""
        self.require({"code": code}, self.driver.next("ended"))
        self.test.assertTrue(self.driver.queue("result").empty(), "there is a result too many")


class SceneSteps(Steps):
    def apply(self, percept, at=0):
        message = importlib.import_module("umwelt.v1.percept_pb2").Percept()
        canonical = json_format.MessageToDict(json_format.ParseDict(percept, message))
        self.do({"op": "apply", "percept": canonical, "at": at})

    def predict(self, steer, at):
        self.do({"op": "predict", "steer": steer, "at": at})

    def at(self, time_ms, /, **pattern):
        self.do({"op": "scene", "at": time_ms}, gives=pattern)


class StreamSteps(Steps):
    """The steps of a fake server, on the stream that it accepted last."""

    def __init__(self, test, program, scheme, server):
        super().__init__(test, program, scheme)
        self.server = server

    def address(self):
        return self.server.address

    def logins(self, answers):
        for answer in answers:
            self.server.logins.put(answer)

    def accept(self, pattern):
        """Waits for a stream, and reads its first request."""
        self.stream = take(self.server.streams, "stream")
        self.require(pattern, take(self.stream.requests, "hello"))

    def read(self, pattern):
        """The next request, or `end`. It skips a lone acknowledgement that does not match."""
        while True:
            request = take(self.stream.requests, "request")
            if list(request) != ["acknowledge"] or self.names.match(pattern, request):
                return self.require(pattern, request)

    def write(self, frame, copies=1):
        """One frame, with that many copies of its lists."""
        kind = self.server.game.PlayResponse
        encoded = json_format.ParseDict(self.names.fill(frame), kind()).SerializeToString()
        self.stream.frames.put(kind.FromString(encoded * copies))

    def welcome(self, next_id, heartbeat_ms=600_000, **more):
        """By default its heartbeat is too slow to matter."""
        welcome = {"name": "Ann", "nextCommandId": next_id, "heartbeatMs": heartbeat_ms}
        self.write({"welcome": welcome, **more})

    def drop(self, code):
        """Ends the stream with no last frame: with a status, or if that is null as a fault does."""
        self.stream.frames.put(code)

    def close(self, reason):
        self.write({"closed": {"reason": "CLOSE_REASON_" + reason}})
        self.drop(None)


class ScenarioSteps(Steps):
    """The steps of a real node. Each driver has a link of its own to the node's `port`."""

    def __init__(self, test, program, scheme, port):
        super().__init__(test, program, scheme)
        self.port = port
        self.links = {}

    def address(self):
        self.links[self.who] = Link(lambda: self.test.ports.get(self.port))
        self.test.addCleanup(self.links[self.who].close)
        return self.links[self.who].address

    def node(self, action):
        if action == "start":
            self.test.serve(FOLDER / "world", "--store", "world.db", "--web-listen", "127.0.0.1:0")
        else:
            # Another program may take its ports.
            self.test.ports = {}
            self.test.stop({"kill -9": signal.SIGKILL, "stop": signal.SIGTERM}[action])

    def admin(self, arguments, gives=None, until=None):
        self.check(lambda: self.test.admin(*self.names.fill(arguments)), gives, until)

    def umwelt(self, arguments):
        """It must succeed."""
        self.test.output(self.test.umwelt, *arguments)

    def lose(self, direction):
        self.links[self.who].lose(direction)

    def cut(self, _):
        self.links[self.who].cut()

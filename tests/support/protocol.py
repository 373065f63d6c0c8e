"""The game protocol, for the tests that are in Python."""

import importlib
import queue
import shutil
import subprocess
import sys
import tempfile
import time
import unittest
import urllib.error
import urllib.request

import grpc

from tests.support.programs import TIMEOUT, SOURCE, ProgramTest

DESCRIBE = "/umwelt.v1.Game/Describe"
PLAY = "/umwelt.v1.Game/Play"
HEALTH = "/grpc.health.v1.Health/Check"
REFLECTION = "/grpc.reflection.v1alpha.ServerReflection/ServerReflectionInfo"
SERVING = b"\x08\x01"
NOT_SERVING = b"\x08\x02"


def generate():
    """For setUpModule. Returns game_pb2, and lets the rest of umwelt.v1 be imported."""
    folder = unittest.enterModuleContext(tempfile.TemporaryDirectory())
    files = [f"umwelt/v1/{name}.proto" for name in ("game", "command", "percept", "common")]
    subprocess.run(["protoc", f"--python_out={folder}", f"--grpc_out={folder}",
                    f"--plugin=protoc-gen-grpc={shutil.which('grpc_python_plugin')}", *files],
                   cwd=SOURCE / "proto", check=True)
    sys.path.append(folder)
    return importlib.import_module("umwelt.v1.game_pb2")


def connect(address, credentials=None):
    """An unshared connection with a small window, so that the server notices a stalled reader."""
    options = [("grpc.use_local_subchannel_pool", 1), ("grpc.enable_http_proxy", 0),
               ("grpc.http2.bdp_probe", 0)]
    if credentials:
        return grpc.secure_channel(address, credentials, options)
    return grpc.insecure_channel(address, options)


class NodeTest(ProgramTest):
    """Watches the node through its HTTP port."""

    def page(self, path):
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        try:
            with opener.open(f"http://{self.ports['http_listen']}/{path}") as page:
                return page.status, page.read().decode()
        except urllib.error.HTTPError as page:
            return page.status, page.read().decode()

    def await_that(self, condition):
        deadline = time.monotonic() + TIMEOUT
        while not condition():
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.02)

    def await_metric(self, line):
        self.await_that(lambda: line in self.page("metrics")[1].splitlines())


class Stream:
    """A call of Play, which says hello if it has a token."""

    def __init__(self, channel, token=None):
        self.game = importlib.import_module("umwelt.v1.game_pb2")
        self.requests = queue.SimpleQueue()
        play = channel.stream_stream(PLAY, self.game.PlayRequest.SerializeToString,
                                     self.game.PlayResponse.FromString)
        self.frames = play(iter(self.requests.get, None), timeout=TIMEOUT)
        if token:
            self.send(hello={"token": token})

    def send(self, **fields):
        self.requests.put(self.game.PlayRequest(**fields))

    def stop_sending(self):
        self.requests.put(None)

    def first_with(self, field):
        return next(frame for frame in self.frames
                    if any(each.name == field for each, _ in frame.ListFields()))

    def ending(self):
        """Reads until the stream closes, and returns the close reason and the status."""
        reason = self.game.CloseReason.Name(self.first_with("closed").closed.reason)
        self.stop_sending()
        return reason.removeprefix("CLOSE_REASON_"), self.frames.code().name

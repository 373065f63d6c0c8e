"""Each SDK, installed from its package, plays the same files. README.md describes them."""

import tempfile

from tests.sdks.harness.fake_server import FakeGrpcServer, FakeWebServer
from tests.sdks.harness.packages import install_driver
from tests.sdks.harness.steps import ScenarioSteps, SceneSteps, StreamSteps, load
from tests.support.programs import ProgramTest
from tests.support.protocol import generate


def setUpModule():
    global game
    game = generate()


class Sdk:
    @classmethod
    def setUpClass(cls):
        folder = cls.enterClassContext(tempfile.TemporaryDirectory())
        cls.program = install_driver(cls.language, folder)

    def test_the_scenario(self):
        ScenarioSteps(self, self.program, self.scheme, self.port).play(load("scenario.yaml"))

    def test_streams(self):
        for name, steps in load("streams.yaml").items():
            with self.subTest(name):
                server = self.fake_server(game)
                self.addCleanup(server.close)
                StreamSteps(self, self.program, self.scheme, server).play(steps)
            self.doCleanups()

    def test_scenes(self):
        scene = SceneSteps(self, self.program, self.scheme)
        for name, steps in load("scenes.yaml").items():
            with self.subTest(name):
                scene.play([{"do": {"op": "reset"}}, *steps])


class OverGrpc(Sdk):
    scheme, port, fake_server = "", "listen", FakeGrpcServer


class OverWebSocket(Sdk):
    scheme, port, fake_server = "http://", "web_listen", FakeWebServer


class Cpp(OverGrpc, ProgramTest):
    language = "cpp"


class CSharp(OverWebSocket, ProgramTest):
    language = "csharp"


class Python(OverGrpc, ProgramTest):
    language = "python"


class TypeScript(OverWebSocket, ProgramTest):
    language = "typescript"

"""The real binary and other programs, for the tests that are in Python."""

import json
import os
import signal
import subprocess
import tempfile
import unittest
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("BUILD_DIR", SOURCE / "build"))
# Only a test that is failing waits this long, in seconds.
TIMEOUT = 200


class ProgramTest(unittest.TestCase):
    """Runs programs in a home of their own, with free ports."""

    def setUp(self):
        self.home = Path(self.enterContext(tempfile.TemporaryDirectory())).resolve()
        self.variables = {
            "PATH": os.environ["PATH"],
            "HOME": str(self.home),
            "PYTHONDONTWRITEBYTECODE": "1",
            "UMWELT_LISTEN": "127.0.0.1:0",
            "UMWELT_ADMIN_LISTEN": "127.0.0.1:0",
            "UMWELT_HTTP_LISTEN": "127.0.0.1:0",
        }
        self.umwelt = BUILD / "bin/umwelt"

    def attempt(self, *command, input=""):
        return subprocess.run(command, input=input, cwd=self.home, env=self.variables, text=True,
                              capture_output=True, timeout=TIMEOUT)

    def output(self, *command, input=""):
        result = self.attempt(*command, input=input)
        self.assertEqual(result.returncode, 0, result.stdout + result.stderr)
        return result.stdout

    def serve(self, *arguments, cwd=None):
        """Returns once the node is ready, with its addresses in self.ports."""
        self.node = self.enterContext(subprocess.Popen(
            [self.umwelt, "serve", "--json", "--log-level", "warning", *arguments],
            cwd=cwd or self.home, env=self.variables, stdout=subprocess.PIPE))
        self.addCleanup(self.node.kill)
        self.ports = json.loads(self.node.stdout.readline())

    def stop(self, how=signal.SIGTERM):
        self.node.send_signal(how)
        return self.node.wait(TIMEOUT)

    def admin(self, *arguments):
        return json.loads(self.output(
            self.umwelt, "admin", "--server", self.ports["admin_listen"], *arguments, "--json"))

    def play(self, lines):
        self.variables["UMWELT_PASSWORD"] = "open sesame"
        return self.output(
            self.umwelt, "play", "--server", self.ports["listen"], "--name", "Ann", input=lines)

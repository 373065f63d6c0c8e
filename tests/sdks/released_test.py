"""The example clients of the release, taken from git, against today's binary and library."""

import signal
import subprocess
import unittest

from tests.docs import examples_test
from tests.sdks.harness.link import Link
from tests.support.programs import SOURCE

RELEASE = "5583036"


def git(*arguments):
    return subprocess.run(["git", "-C", SOURCE, *arguments], capture_output=True)


@unittest.skipIf(git("cat-file", "-e", RELEASE).returncode, "the checkout has no history")
class ReleasedClient(examples_test.Page):
    def setUp(self):
        super().setUp()
        self.source = self.home / "release"
        self.source.mkdir()
        subprocess.run(["tar", "-x"], input=git("archive", RELEASE, "docs", "proto").stdout,
                       cwd=self.source, check=True)

    def test_the_cpp_example_builds_with_the_library_of_today(self):
        self.follow("cpp/README.md")

    def test_the_python_example_plays_and_resumes_after_a_crash(self):
        self.follow("python/README.md")
        link = Link(lambda: self.ports.get("listen"))
        self.addCleanup(link.close)
        self.variables |= {"PYTHONPATH": "build/python", "UMWELT_PASSWORD": "open sesame"}
        client = self.enterContext(subprocess.Popen(
            ["/usr/bin/python3", "-u", "docs/examples/python/play.py", link.address, "Quin"],
            cwd=self.home, env=self.variables, text=True,
            stdin=subprocess.PIPE, stdout=subprocess.PIPE))
        self.addCleanup(client.kill)

        def outcome(command):
            print(command, file=client.stdin, flush=True)
            return next(line.split()[1] for line in client.stdout if line.startswith("result:"))

        self.assertEqual(outcome("drop torch"), "OUTCOME_OK")
        self.assertEqual(outcome("say Nothing hard is changed by this."), "OUTCOME_OK")
        self.ports = {}
        self.stop(signal.SIGKILL)
        self.serve()
        self.assertEqual(outcome("drop torch"), "OUTCOME_NOT_CARRIED")
        self.assertEqual(outcome("take torch"), "OUTCOME_OK")

"""Each of CI's own checks fails on the fault that it is for."""

import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

CI = Path(__file__).parents[2] / ".ci"

ORDER = """# Architecture

## Folders

| `actors` | |
| `services` | |

## Actors
"""


def run(script, files, *arguments):
    with tempfile.TemporaryDirectory() as folder:
        for name, text in files.items():
            path = Path(folder, name)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text)
        command = [sys.executable, CI / script, *arguments]
        return subprocess.run(command, cwd=folder, capture_output=True, text=True)


class Checks(unittest.TestCase):
    def check_order(self, files):
        valid = {"actors/a.h": "", "services/s.h": '#include "actors/a.h"\n'}
        return run("folder_order.py", {"docs/architecture.md": ORDER, **valid, **files}, ".")

    def test_a_folder_may_include_an_earlier_one(self):
        self.assertEqual(self.check_order({}).returncode, 0)

    def test_a_folder_may_not_include_a_later_one_or_the_tests(self):
        for header in ("services/s.h", "tests/support/t.h"):
            result = self.check_order({"actors/b.cc": f'#include "{header}"\n'})
            self.assertEqual(result.returncode, 1)
            self.assertIn(f"actors/b.cc: includes {header}", result.stderr)

    def test_a_folder_must_be_listed(self):
        result = self.check_order({"services/new/n.h": ""})
        self.assertEqual(result.returncode, 1)
        self.assertIn("does not list services/new", result.stderr)

    def check_skip(self, reason):
        report = f"""<testsuite><testcase name="Ran"/>
            <testcase name="Idle"><skipped/><system-out>{reason}</system-out></testcase>
            </testsuite>"""
        return run("skipped_tests.py", {"tests.xml": report}, "tests.xml")

    def test_the_clusters_tests_may_not_be_skipped(self):
        result = self.check_skip("PostgreSQL is not installed")
        self.assertEqual(result.returncode, 1)
        self.assertEqual(result.stderr.split()[-1], "Idle")

    def test_a_test_of_outside_data_may_be_skipped(self):
        self.assertEqual(self.check_skip("the stock CircleMUD world is not here").returncode, 0)
        self.assertEqual(self.check_skip("set UMWELT_TILED_WORLDS").returncode, 0)

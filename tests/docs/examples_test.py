"""Types each page of docs/examples into a shell, as its reader would."""

import re
import shutil
import unittest

from tests.support.programs import BUILD, SOURCE, ProgramTest

END_OF_STEP = "end of step, with status "


class Page(ProgramTest):
    source = SOURCE

    def follow(self, name, *flags):
        """Runs the `sh` listings. The lines of a `text` listing after one are in its output."""
        self.serve(*flags)
        for folder in ("docs", "proto", "services"):
            (self.home / folder).symlink_to(self.source / folder)
        (self.home / "build").mkdir()
        (self.home / "build/bin").symlink_to(BUILD / "bin")
        page = (self.source / "docs/examples" / name).read_text()
        ours = {"7700": self.ports["listen"], "7701": self.ports["admin_listen"]}
        ours["7704"] = self.ports.get("web_listen")
        page = re.sub(r"\b770[014]\b", lambda port: ours[port[0]].split(":")[1], page)
        page = page.replace("--install build", f"--install '{BUILD}'")

        # A listing that begins with a file's name, as a comment, is saved under that name.
        page = re.sub(r"```(?:csharp|xml)\n(?://|<!--) (\S+\.cs(?:proj)?)\b.*?\n(.*?)```",
                      r"```sh\ncat >\1 <<'END'\n\2END\n```", page, flags=re.DOTALL)
        steps = re.findall(r"```sh\n(.*?)```\n(?:\n```text\n(.*?)```)?", page, re.DOTALL)
        self.assertTrue(steps)
        script = "exec 2>&1; set -o pipefail; trap 'status=$?' ERR\n" + "".join(
            f"status=0\n{commands}echo {END_OF_STEP}$status\n" for commands, _ in steps)
        endings = re.findall(rf"(.*?){END_OF_STEP}(\d+)\n", self.output("bash", "-c", script), re.S)
        for (commands, expected), (output, status) in zip(steps, endings, strict=True):
            self.assertEqual(status != "0", expected.startswith("ERROR:"), commands + output)
            self.assertNotIn("Traceback", output)
            rest = output
            for line in expected.splitlines():
                if line != "...":
                    self.assertIn(line, rest, f"in the output of:\n{commands}")
                    rest = rest.partition(line)[2]


class OtherLanguages(Page):
    def test_works_as_it_is_written(self):
        self.follow("README.md")


class Python(Page):
    def test_works_as_it_is_written(self):
        self.follow("python/README.md")


class Cpp(Page):
    def test_works_as_it_is_written(self):
        self.follow("cpp/README.md")
        self.assertEqual([path.name for path in (self.home / "build/sdk/include").iterdir()],
                         ["umwelt"])


@unittest.skipUnless(shutil.which("dotnet"), "there is no dotnet; .ci/install-dotnet gets one")
class CSharp(Page):
    def test_works_as_it_is_written(self):
        self.variables |= {"MSBUILDDISABLENODEREUSE": "1", "UseSharedCompilation": "false"}
        self.follow("../csharp.md", "--web-listen", "127.0.0.1:0")


@unittest.skipUnless(shutil.which("grpcurl"), "there is no grpcurl; conda-forge has it")
class Grpcurl(Page):
    def test_works_as_it_is_written(self):
        self.follow("grpcurl.md")

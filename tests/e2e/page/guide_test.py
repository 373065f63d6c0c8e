"""Follows the guide in docs/browser.md, from its own text, and plays the game that it makes."""

import re
import shlex
import shutil
import subprocess
import unittest

from tests.e2e.page.players import BrowserTest
from tests.support.programs import SOURCE

GOLD = "r === 255 && g === 215 && b === 0"


@unittest.skipUnless(shutil.which("npm") and shutil.which("tsc"), "it needs npm and tsc")
class Guide(BrowserTest):
    def test_works_as_it_is_written(self):
        text = (SOURCE / "docs/browser.md").read_text()
        guide = text.partition("\n## A game of your own")[2].partition("\n## ")[0]

        def listings(language):
            return re.findall(rf"```{language}\n(.*?)```", guide, re.DOTALL)
        run, install, host = listings("sh")

        (self.home / "services").symlink_to(SOURCE / "services")
        self.variables["npm_config_offline"] = "true"
        game = self.home / self.output("bash", "-ec", f"{{ {install} }} >&2; pwd").strip()
        self.variables["PYTHONUNBUFFERED"] = "1"
        site = self.enterContext(subprocess.Popen(
            shlex.split(host.replace("8000", "0")), cwd=game, env=self.variables, text=True,
            stdout=subprocess.PIPE, stderr=subprocess.DEVNULL))
        self.addCleanup(site.kill)
        port = re.search(r"port (\d+)", site.stdout.readline())[1]

        self.assertTrue(run.startswith("./dev run "))
        self.serve(SOURCE / "deploy/worlds/sample", *shlex.split(run.replace("8000", port))[2:])
        (game / "index.html").write_text("".join(listings("html")))
        (game / "game.js").write_text(
            "".join(listings("js")).replace("127.0.0.1:7704", self.ports["web_listen"]))

        ann = self.ann
        ann.visit(f"http://127.0.0.1:{port}")
        ann.find("pre", "The Village Square")
        ann.until(lambda: ann.pixels(GOLD), "the character is not drawn")
        name = ann.driver.title
        start = self.position(name)
        key, way = ("LEFT", -1) if start[0] > 0 else ("RIGHT", 1)
        ann.hold(key, lambda: (self.position(name)[0] - start[0]) * way > 1, "she does not walk")

        for line, answer in [("say Hello", 'You say, "Hello"'), ("dance", "dance"),
                             ("north", "The Bakery")]:
            ann.find("input").send_keys(line + "\n")
            ann.find("pre", answer)
        ann.driver.refresh()
        ann.find("pre", "The Bakery")
        self.assertEqual(ann.driver.title, name)

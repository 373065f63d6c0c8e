"""People in front of Chromium, each with a browser of their own."""

import shutil
import unittest

from tests.e2e.observatory import browser
from tests.support.programs import SOURCE, ProgramTest

if not (browser.webdriver and shutil.which("chromium") and shutil.which("chromedriver")):
    HAS_CHROMIUM = False
else:
    from selenium.webdriver import ActionChains, Keys
    HAS_CHROMIUM = True

# Cells in each row and column of the plain, which is more than most Tiled maps have.
PLAIN = 500


class Person(browser.Browser):
    def visit(self, origin, width=900, height=640, phone=False):
        self.origin = origin
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", {
            "width": width, "height": height, "deviceScaleFactor": 1, "mobile": phone})
        self.driver.execute_cdp_cmd("Emulation.setTouchEmulationEnabled", {"enabled": phone})
        self.driver.get(origin)

    def name(self):
        self.find("#exits button")
        return self.find("#who").text

    def press(self, *keys):
        """A key in capitals, such as "ENTER", is the key of that name."""
        ActionChains(self.driver).send_keys(*map(key_of, keys)).perform()

    def type(self, line):
        self.press("ENTER")
        self.driver.execute_cdp_cmd("Input.insertText", {"text": line})
        self.press("ENTER")

    def hold(self, key, condition, what):
        ActionChains(self.driver).key_down(key_of(key)).perform()
        try:
            self.until(condition, what)
        finally:
            ActionChains(self.driver).key_up(key_of(key)).perform()

    def activate(self, text, by="TAB"):
        """Moves the focus until it is on this text, and presses Enter."""
        self.until(lambda: self.run("return document.activeElement.textContent") == text or
                   self.press(by), f"the focus never comes to {text}")
        self.press("ENTER")

    def touch(self, kind, *points):
        self.driver.execute_cdp_cmd("Input.dispatchTouchEvent", {
            "type": f"touch{kind}", "touchPoints": [{"x": x, "y": y} for x, y in points]})

    def fill(self, button, **values):
        """Opens the fold that has this button, fills in its form, and submits it."""
        form = self.until(lambda: self.run(
            """return [...document.querySelectorAll('dialog[open] form')].find(
                   (form) => form.querySelector('button').textContent === args[0])""", button),
            f"no form with {button}")
        self.run("args[0].closest('details')?.setAttribute('open', '')", form)
        for name, value in values.items():
            field = form.find_element("name", name)
            if value is True:
                field.click()
            else:
                self.run("if (args[0].matches('input')) args[0].value = ''", field)
                field.send_keys(value)
        form.find_element("tag name", "button").click()

    def pixels(self, test):
        """How many of the canvas's pixels pass a test of their r, g and b."""
        return self.run(f"""
            const canvas = document.querySelector('canvas');
            const {{width, height}} = canvas;
            const {{data}} = canvas.getContext('2d').getImageData(0, 0, width, height);
            let count = 0;
            for (let i = 0; i < data.length; i += 4) {{
              const r = data[i], g = data[i + 1], b = data[i + 2];
              if ({test}) count++;
            }}
            return count;""")


def key_of(key):
    return getattr(Keys, key) if key.isupper() else key


@unittest.skipUnless(HAS_CHROMIUM, "it needs chromium, chromium-driver and python3-selenium")
class BrowserTest(ProgramTest):
    """Each test has a node on a new port, and so an origin of which the browsers know nothing."""

    people = 1

    @classmethod
    def setUpClass(cls):
        cls.everybody = []
        for _ in range(cls.people):
            cls.everybody.append(Person(origin="about:blank"))
            cls.addClassCleanup(cls.everybody[-1].driver.quit)
        cls.ann = cls.everybody[0]

    def setUp(self):
        super().setUp()
        self.variables["UMWELT_WEB_LISTEN"] = "127.0.0.1:0"

    def tearDown(self):
        """Whatever a test has done, nothing became markup, went wrong, or went elsewhere."""
        for person in self.everybody:
            markup = person.all("body img, body u, body script:not([src])")
            requests, errors = person.requests(), person.console_errors()
            person.driver.get("about:blank")
            self.assertEqual(markup, [])
            for address in requests:
                self.assertRegex(address, r"^(data:|(blob:)?http://127\.0\.0\.1:)")
            # The browser also logs each call that is refused, and each connection that fails.
            self.assertEqual([each for each in errors if "/v1/" not in each], [])

    def serve_world(self, *flags):
        world = self.home / "world"
        if not world.exists():
            shutil.copytree(SOURCE / "tests/e2e/page/world", world)
            pattern = ["." * 9 + "#"] + ["." * 10] * 9
            rows = "".join(f"        {row * (PLAIN // 10)}\n" for row in pattern * (PLAIN // 10))
            (world / "plain.yaml").write_text(
                "region: plain\nplaces:\n  plain:\n    name: The Plain\n    exits: {down: yard}\n"
                f"    ground:\n      public: true\n      rows: |\n{rows}")
        self.serve(world, *flags)
        # A node that is started again has the same address.
        self.variables["UMWELT_WEB_LISTEN"] = self.ports["web_listen"]
        return f"http://{self.ports['web_listen']}"

    def position(self, name):
        """Where the server has a character."""
        position = self.admin("inspect", name)["entities"][0].get("position", {})
        return position.get("x", 0), position.get("y", 0)

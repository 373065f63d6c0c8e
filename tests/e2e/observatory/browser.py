"""Headless Chromium, by default on the observatory of the node that the environment names."""

import json
import os
import shutil
import sys

SKIPPED = 77
TIMEOUT_SECONDS = 60

try:
    from selenium import webdriver
    from selenium.common.exceptions import StaleElementReferenceException
    from selenium.webdriver.chrome.service import Service
    from selenium.webdriver.common.actions.action_builder import ActionBuilder
    from selenium.webdriver.common.by import By
    from selenium.webdriver.common.keys import Keys
    from selenium.webdriver.support.ui import WebDriverWait
except ImportError:
    webdriver = None


class Browser:
    def __init__(self, width=1280, height=800, origin=None):
        if not (webdriver and shutil.which("chromium") and shutil.which("chromedriver")):
            print("it needs chromium, chromium-driver and python3-selenium", file=sys.stderr)
            sys.exit(SKIPPED)
        self.origin = origin or f"http://{os.environ['HTTP']}"
        options = webdriver.ChromeOptions()
        # Chromium's sandbox does not work for root, or in most containers.
        for flag in ["--headless=new", "--no-sandbox", "--disable-gpu", "--disable-dev-shm-usage",
                     "--no-proxy-server", "--disable-background-networking",
                     "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
                     f"--window-size={width},{height}"]:
            options.add_argument(flag)
        options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
        options.ignore_local_proxy_environment_variables()
        self.driver = webdriver.Chrome(
            service=Service(shutil.which("chromedriver")), options=options)
        self.driver.set_script_timeout(TIMEOUT_SECONDS)

    def sign_in(self, token=None):
        self.find("#token").send_keys(token or os.environ["UMWELT_ADMIN_TOKEN"], Keys.ENTER)

    def until(self, condition, what):
        wait = WebDriverWait(self.driver, TIMEOUT_SECONDS, 0.1, [StaleElementReferenceException])
        return wait.until(lambda _: condition(), what)

    def all(self, selector):
        return self.driver.find_elements(By.CSS_SELECTOR, selector)

    def find(self, selector, *texts):
        """Waits until an element is shown that holds each of the texts."""
        return self.until(lambda: self.driver.execute_script(
            """const [selector, texts] = arguments;
               return [...document.querySelectorAll(selector)].find((element) =>
                   element.checkVisibility() &&
                   texts.every((text) => element.textContent.includes(text)));""",
            selector, texts), f"no {selector} with {texts}")

    def click(self, selector, *texts):
        self.until(lambda: self.find(selector, *texts).click() or True, f"a click on {selector}")

    def search(self, text, match):
        self.find("#search").send_keys(text)
        self.click("#matches a", match)

    def mouse(self, canvas, *points, drag=False):
        """Moves through points that are counted from the canvas's middle."""
        box = self.find(canvas).rect
        actions = ActionBuilder(self.driver, duration=0)
        for i, (x, y) in enumerate(points):
            actions.pointer_action.move_to_location(
                int(box["x"] + box["width"] / 2 + x), int(box["y"] + box["height"] / 2 + y))
            if drag and i == 0:
                actions.pointer_action.pointer_down()
        if drag:
            actions.pointer_action.pointer_up()
        actions.perform()

    def pixel(self, canvas, x=0, y=0):
        return self.driver.execute_script(
            """const [canvas, x, y] = arguments;
               const copy = new OffscreenCanvas(1, 1).getContext('2d');
               copy.drawImage(canvas, -Math.round(canvas.width / 2 + x),
                   -Math.round(canvas.height / 2 + y));
               return [...copy.getImageData(0, 0, 1, 1).data.slice(0, 3)];""",
            self.find(canvas), x, y)

    def run(self, body, *arguments):
        """Runs the body of an async function in the page."""
        return self.driver.execute_script(
            f"return (async (...args) => {{ {body} }})(...arguments)", *arguments)

    def requests(self):
        """The URL of each request that the page has made since the last call."""
        events = [json.loads(entry["message"])["message"]
                  for entry in self.driver.get_log("performance")]
        return [event["params"]["request"]["url"] for event in events
                if event["method"] == "Network.requestWillBeSent"
                and event["params"]["documentURL"].startswith(self.origin)]

    def console_errors(self):
        """The errors that the page has logged since the last call."""
        return [entry["message"] for entry in self.driver.get_log("browser")
                if entry["level"] == "SEVERE"]

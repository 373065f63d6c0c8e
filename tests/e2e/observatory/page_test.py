"""The page, as a builder uses it. observatory_test.cc starts the nodes, and names a class."""

import os
import re
import subprocess
import unittest

from browser import Browser

MAP = "#map-canvas"
# Pixels between neighbouring Places, once the map has flown to one.
CELL = 104
SQUARE = "<img src=//elsewhere.invalid/x> Square"

# Gives each Place's cell, and how many Places have another region's Place or road beside them.
LAY_OUT = """
    const {layOut} = await import('./map/layout.js');
    const {api} = await import('./api.js');
    const {sites, links, regions} = layOut(args[0] || (await api.chart()).places);
    const crowded = [...sites.values()].filter(({place, x, y}) => [...regions].some(
        ([key, {footprint}]) => key !== place.region &&
            footprint.some((point) => Math.abs(point.x - x) < 2 && Math.abs(point.y - y) < 2)));
    const roads = links.filter(({level, twoWay}) => level && twoWay);
    const straight = roads.filter(({from, to, step}) =>
        Math.sign(to.x - from.x) === step.x && Math.sign(to.y - from.y) === step.y);
    return {
      cells: Object.fromEntries([...sites].map(([key, {x, y}]) => [key, [x, y]])),
      crowded: crowded.length,
      straight: straight.length / roads.length,
    };"""


def umwelt(*arguments, lines=""):
    subprocess.run([os.environ["PROGRAM"], *arguments], input=lines, text=True, check=True,
                   stdout=subprocess.DEVNULL, env={**os.environ, "UMWELT_PASSWORD": "open sesame"})


def admin(*arguments):
    umwelt("admin", "--server", os.environ["ADMIN"], *arguments)


def play(name, lines):
    """The character stays for a while after the last line."""
    umwelt("play", "--server", os.environ["GAME"], "--name", name, lines=lines)


class PageTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.page.driver.get(cls.page.origin)
        cls.page.sign_in()

    def setUp(self):
        self.page.click("#to-map")

    def tearDown(self):
        """Whatever a test has done, nothing became markup, went wrong, or went elsewhere."""
        page = self.page
        self.assertEqual(page.all("main img, main u, main script, h1 i, #matches img"), [])
        # The browser also logs each answer that is not OK, as a call may be while a shard moves.
        self.assertEqual([each for each in page.console_errors() if "/api/" not in each], [])
        for address in page.requests():
            self.assertTrue(address.startswith(page.origin + "/"), address)
            self.assertNotIn(os.environ["UMWELT_ADMIN_TOKEN"], address)

    def expect_on_map(self, name, x, y):
        def pointed_at():
            self.page.mouse(MAP, (x + 1, y), (x, y))
            return name in self.page.all("#map-tip")[0].text
        self.page.until(pointed_at, f"{name} is not at {x}, {y}")

    def fly_to(self, key, name):
        self.page.search(key, name)
        self.page.find("#chosen", name)
        # The white ring around the chosen Place is in the middle once the flight is over.
        self.page.until(lambda: all(min(self.page.pixel(MAP, x, y)) > 120
                                    for x, y in [(-19, 0), (18, 0), (0, -19)]), "not centred")

    def lay_out(self, places=None):
        layout = self.page.run(LAY_OUT, places)
        self.assertEqual(len({tuple(cell) for cell in layout["cells"].values()}),
                         len(layout["cells"]))
        self.assertEqual(layout["crowded"], 0)
        return layout


class Map(PageTest):
    def test_the_map_follows_the_exits_and_pans_and_zooms(self):
        page = self.page
        self.fly_to("square", SQUARE)
        self.expect_on_map(SQUARE, 0, 0)
        self.expect_on_map("The Inn", 0, -CELL)
        self.expect_on_map("The Cellar", -CELL, CELL)

        page.mouse(MAP, (200, 100), (100, 150), (50, 200), drag=True)
        self.expect_on_map(SQUARE, -150, 100)
        self.expect_on_map("The Inn", -150, 100 - CELL)
        # This much of the wheel doubles the scale, around the pointer.
        box = page.find(MAP).rect
        page.driver.execute_cdp_cmd("Input.dispatchMouseEvent", {
            "type": "mouseWheel", "deltaX": 0, "deltaY": -300,
            "x": box["x"] + box["width"] / 2 - 150, "y": box["y"] + box["height"] / 2 + 100})
        self.expect_on_map("The Inn", -150, 100 - 2 * CELL)
        self.expect_on_map(SQUARE, -150, 100)

        page.mouse(MAP, (-150, 100 - 2 * CELL), drag=True)
        page.find("#chosen", "The Inn", "3 creatures")
        page.click("#chosen a", "Look inside")
        page.find("#place .heading", "The Inn")

    def test_a_shard_is_seen_to_change_nodes(self):
        page = self.page

        def colour_of(node):
            style = page.find(f".node[data-key={node}]").get_attribute("style")
            return [int(part) for part in re.findall(r"\d+", style)[:3]]

        self.fly_to("barn", "The Barn")
        page.find(".node[data-key=a]", "fields")
        page.until(lambda: page.pixel(MAP) == colour_of("a"), "the barn is not a's")
        admin("move", "fields", "b")
        page.find("#moves li", "fields moved from a to b")
        page.find(".node[data-key=b]", "fields")
        page.until(lambda: page.pixel(MAP) == colour_of("b"), "the barn is not b's")

        colours = [page.pixel(MAP)]
        for way, legend in [("Load", "messages/s"), ("Population", "3 in a Place")]:
            page.click("#map-colour label", way)
            page.find("#map-legend", legend)
            page.until(lambda: page.pixel(MAP) not in colours, f"{way} has no colour of its own")
            colours.append(page.pixel(MAP))
        page.click("#map-colour label", "Node")

    def test_the_map_follows_a_reload(self):
        with open(os.path.join(os.environ["WORLD"], "isle.yaml"), "w") as file:
            file.write("places: {isle: {name: A New Isle}}")
        admin("reload")
        self.page.find("#world-name", "revision 2")
        self.fly_to("isle", "A New Isle")

    def test_any_exits_can_be_laid_out(self):
        def place(key, region="maze", **exits):
            return {"key": key, "region": region,
                    "exits": [{"direction": way, "to": to} for way, to in exits.items()]}

        ways = ["north", "east", "south", "west", "up"]
        cells = self.lay_out([
            place("hall", "house", up="loft", east="yard", portal="m0", west="hall"),
            place("loft", "house", down="hall"),
            place("yard", "garden", west="hall"),
            *[place(f"m{i}", **{way: f"m{(i + j + 1) % 6}" for j, way in enumerate(ways)})
              for i in range(6)],
            *[place(f"adrift{i}", f"isle{i % 3}") for i in range(30)],
        ])["cells"]
        self.assertEqual(len(cells), 39)
        x, y = cells["hall"]
        self.assertEqual(cells["loft"], [x + 1, y - 1])
        self.assertGreater(cells["yard"][0], x)


class Views(PageTest):
    def test_a_wrong_token_is_refused(self):
        page = self.page
        page.click("#sign-out")
        page.sign_in("a-wrong-guess")
        page.find("#sign-in-error", "The admin token is wrong.")
        self.assertNotIn("Glasswick", page.driver.page_source)
        page.sign_in()
        page.find("#world-name", "<i>Glasswick</i>")
        self.assertIn(page.origin + "/observatory/main.js", page.requests())

    def test_a_place_is_shown_beside_what_is_perceived_there(self):
        page = self.page
        play("Ann", "look\n")
        page.search("ann", "player")
        page.click("#creature a", "What it perceives")
        page.find("#truth", "a charm")
        self.assertNotIn("a charm", page.find("#umwelt", "What Ann perceives", "a ruby").text)
        page.find("details.mistaken", "a charm", "a ruby", "An illusion")
        page.click("details.true summary", "a pebble")
        page.find("details[open] .factors", "falloff", "sight", "reception")

        speech = "<script>alert(1)</script><img src=//elsewhere.invalid/y>"
        play("Bob", f"say {speech}\n")
        page.find("#differences q", speech)
        page.click(".observers a", "Bob")
        page.find("#differences .row", "itself: say")

        page.click("#place .heading a", "down")
        page.find("#umwelt", "What a rat perceives")
        page.find("details.missed", "a pebble", "no light falls on it")

    def test_a_creature_shows_its_mind(self):
        page = self.page
        page.search("goodwife", "in The Inn")
        page.find("#left-hemisphere li", "do nothing")
        page.find("#right-hemisphere li", "do nothing")
        page.find(".proposals .won")
        page.find("#mood", "angry", "scared", "tender", "excited", "happy", "sad")
        page.find("#beliefs li", "thief: <u>the miller</u>", "always known")
        page.click("#relationships a", "a liar")
        page.find("#creature .heading", "A liar")

        page.search("gossip", "a gossip")
        page.find(".goal-choice", "chose talk: a liar",
                  "availability", "distance", "condition", "intimacy", "fondness", "goal")
        page.find("#beliefs li", "thief: the tinker", "told by a liar")
        page.find("#why li", "believed that thief = the tinker", "told by liar (fixed_lie)")

    def test_dialog_shows_a_lie_and_the_path_of_a_rumour(self):
        page = self.page
        page.click("#to-dialog")
        page.find("#graph-caption", "3 who have talked")
        page.find("#exchanges li", "gossip → liar", "meantthief?", "tender", "trust")
        page.click("#only-misunderstood")
        page.find("#exchanges li", "liar → gossip", "meantthief: <u>the miller</u>",
                  "understoodthief: the tinker", "fixed lie")
        self.assertEqual(page.all("#exchanges li:not(:has(.verdict))"), [])
        page.click("#only-misunderstood")
        page.find(".trend", "Populations", "rat 3")
        page.until(lambda: page.all(".trend:first-child path[d*=L]"), "no line is drawn")

        # The edges are pink, for tenderness, until they are coloured by trust.
        def pink():
            return page.run("""
                const copy = new OffscreenCanvas(args[0].width, args[0].height).getContext('2d');
                copy.drawImage(args[0], 0, 0);
                const {data} = copy.getImageData(0, 0, args[0].width, args[0].height);
                return data.some((red, i) => i % 4 === 0 && red > data[i + 1] + 60 &&
                    data[i + 2] > data[i + 1] + 30);""", page.find("#graph-canvas"))
        page.until(pink, "no edge shows tenderness")
        page.click("#graph-colour label", "Trust")
        page.until(lambda: not pink(), "an edge still shows tenderness")

        page.click("#rumours a.rumour", "thief: <u>the miller</u>")
        page.find(".path > li > ol > li", "gossip", "the tinker", "fixed lie", "The Inn", "trust")

    def test_a_hidden_page_asks_for_nothing(self):
        page = self.page
        count_calls = """
            const ask = fetch;
            window.calls = {visible: 0, hidden: 0};
            window.fetch = (...call) => (++calls[document.visibilityState], ask(...call));
            document.addEventListener('visibilitychange', () => {
              if (document.hidden) Object.assign(calls, {visible: 0, wasHidden: true});
            });"""
        page.run(count_calls)
        first = page.driver.current_window_handle

        # The page is hidden for as long as another tab takes to make several calls.
        page.driver.switch_to.new_window("tab")
        page.driver.get(page.origin)
        page.run(count_calls)
        page.sign_in()
        page.until(lambda: page.run("return calls.visible") >= 6, "the other tab does not ask")
        page.driver.close()
        page.driver.switch_to.window(first)

        page.until(lambda: page.run("return calls.wasHidden && calls.visible"), "no more polls")
        self.assertEqual(page.run("return calls.hidden"), 0)


class Ground(PageTest):
    WALL = [132, 145, 174]
    FLOOR = [38, 50, 78]

    def cell(self, side, column, row):
        """The selector of a plan of the yard, and where a cell is in it while the yard fits."""
        canvas = f"#{side} canvas"
        box = self.page.find(canvas).rect
        scale = min((box["width"] - 112) / 15, (box["height"] - 112) / 7, 40)
        return canvas, (column - 7) * scale, (row - 3) * scale

    def expect_colour(self, side, column, row, colour):
        self.page.until(lambda: self.page.pixel(*self.cell(side, column, row)) == colour,
                        f"{column}, {row} is not {colour} in {side}")

    def expect_tip(self, canvas, x, y, *texts):
        def pointed_at():
            self.page.mouse(canvas, (x + 1, y), (x, y))
            tip = self.page.all(canvas + " ~ .tip")[0].text
            return all(text in tip for text in texts)
        self.page.until(pointed_at, f"no tip with {texts}")

    def look_as_guard(self):
        self.page.search("guard", "in The Yard")
        self.page.click("#creature a", "What it perceives")
        self.page.find("#umwelt", "What a guard perceives", "an arc of 120°")
        self.expect_colour("truth", 0, 0, self.WALL)

    def test_the_ground_is_shown_beside_what_is_seen_of_it(self):
        page = self.page
        self.look_as_guard()
        page.find("#truth .legend", "floor", "thicket", "wall", "water")
        self.expect_colour("truth", 5, 1, self.FLOOR)
        self.expect_colour("umwelt", 9, 3, self.FLOOR)
        self.expect_colour("umwelt", 10, 2, self.WALL)
        for hidden in [(5, 1), (12, 2)]:
            self.assertLess(max(page.pixel(*self.cell("umwelt", *hidden))), 40)
        self.expect_tip(*self.cell("umwelt", 3, 4), "Water", "Column 3, row 4", "Not made out")

        page.find("details.missed", "a ruby", "the wall at 3, 1", "is in the way")
        page.click("details.missed summary", "a pebble", "outside the 120 degree arc")
        page.find("details[open] .factors .weak", "arc and range")

    def test_both_plans_pan_together_and_a_click_chooses_the_observer(self):
        page = self.page
        play("Ann", "look\n")
        self.look_as_guard()
        page.find(".observers", "Ann")
        page.mouse("#truth canvas", (0, 60), (20, 70), (40, 80), drag=True)
        self.expect_tip("#umwelt canvas", 40, 20, "A guard", "Column 7, row 3", "In sight")
        canvas, x, y = self.cell("truth", 1, 1)
        page.mouse(canvas, (x + 40, y + 20), drag=True)
        page.find("#umwelt", "What Ann perceives")


class Circle(PageTest):
    def test_every_room_has_a_cell_and_most_exits_point_their_way(self):
        layout = self.lay_out()
        self.assertEqual(len(layout["cells"]), 1688)
        self.assertGreater(layout["straight"], 0.9)

    def test_a_room_can_be_found_and_entered(self):
        self.page.find("#totals", "1 node", "1,688 Places")
        self.fly_to("temple-of-midgaard-3001", "The Temple Of Midgaard")
        self.page.click("#chosen a", "Look inside")
        self.page.find("#truth .exit", "north")


if __name__ == "__main__":
    PageTest.page = Browser()
    try:
        unittest.main()
    finally:
        PageTest.page.driver.quit()

"""The page that the web port serves, as players use it."""

import json
import signal

from tests.e2e.page.players import BrowserTest

HOSTILE = "<img src=x onerror=alert(1)><u>&amp;</u><script>alert(2)</script>"
IDOL = "r > 120 && b > 120 && g < 30"
CARPET = "g > 120 && r < 30 && b < 30"
OWN_CLOAK = "g > 100 && b > 85 && r < g / 2 && b < g"
RIPPLE = "r > 110 && g > r + 15 && b > g + 5"
PASSWORD = "open sesame"


class Controls(BrowserTest):
    def test_a_guest_walks_with_no_typing_and_is_the_same_after_a_reload(self):
        ann = self.ann
        ann.visit(self.serve_world())
        name = ann.name()
        ann.find("#world", "Stonegate <u>&amp;")
        ann.find("#numbers", "Courage", "3 / 5")
        ann.hold("w", lambda: self.position(name)[1] > 2, "she does not walk north")
        ann.driver.refresh()
        self.assertEqual(ann.name(), name)

    def test_the_keyboard_alone_is_enough(self):
        ann = self.ann
        ann.visit(self.serve_world())
        ann.name()
        ann.press("e")
        ann.find("#menu h2", "pebble")
        ann.activate("Take", by="DOWN")
        ann.press("i")
        ann.find("#panel", "apple", "pebble")
        ann.activate("apple")
        ann.activate("Eat", by="DOWN")
        ann.find("#log", "You eat")
        ann.until(lambda: "apple" not in ann.find("#panel").text, "the apple is still listed")
        ann.press("ESCAPE")

        ann.hold("DOWN", lambda: ann.find("#place").text == "The Forge", "no exit by its area")
        ann.press("n")
        ann.activate("smith")
        ann.activate("Talk to", by="DOWN")
        ann.find("#conversation", "What is it?")
        ann.activate("Any work?")
        ann.find("#conversation", "Kill two rats.")
        self.assertGreater(ann.find("#conversation").rect["x"],
                           ann.find("#console").rect["x"] + ann.find("#console").rect["width"])
        ann.activate("Leave")
        ann.press("j")
        ann.find("#panel .quest", "Rats", "Kill rats (0 of 2)")
        self.assertNotIn("courage", ann.find("#panel").text.lower())
        ann.hold("w", lambda: ann.find("#place").text == "The Yard", "no exit at a Place's edge")
        ann.activate("south")
        ann.find("#place", "The Forge")

    def test_a_phone_fits_it_all_and_is_played_by_touch(self):
        ann = self.ann
        ann.visit(self.serve_world(), 360, 640, phone=True)
        name = ann.name()
        self.assertEqual(ann.run("""
            const boxes = [...document.querySelectorAll(args[0])].map(
                (each) => [each.textContent, each.getBoundingClientRect()]);
            const overlap = (a, b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1 &&
                Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 1;
            return boxes.filter(([, box]) => box.left < 0 || box.right > 360 || box.bottom > 640 ||
                boxes.some(([, other]) => other !== box && overlap(box, other)))
                .map(([text]) => text);
            """, "header, #self, #console, #toolbar button, #toolbar label"), [])

        # The character is in the middle, and a metre is 30 pixels.
        ann.until(lambda: ann.pixels(OWN_CLOAK), "she is not drawn")
        ann.touch("Start", (180 - 60, 320))
        ann.touch("End")
        ann.click("#menu button", "Take")
        ann.find("#log", "You take the pebble")
        ann.touch("Start", (180 + 60, 320 - 60))
        ann.touch("End")
        ann.until(lambda: min(self.position(name)) > 1.7, "a tap does not walk her there")
        ann.touch("Start", (250, 400))
        ann.touch("Move", (200, 400))
        ann.until(lambda: self.position(name)[0] < -1, "a drag does not steer her west")
        ann.touch("End")


class Drawing(BrowserTest):
    def test_pictures_show_what_is_perceived_and_no_more(self):
        ann = self.ann
        ann.visit(self.serve_world())
        ann.until(lambda: ann.pixels(CARPET) > 500, "the terrain's picture is not drawn")
        self.assertEqual(ann.pixels(IDOL), 0)
        ann.type("run to 5 2")
        ann.until(lambda: ann.pixels(IDOL) > 300, "the thing's picture is not drawn")

    def test_a_sound_ripples(self):
        ann = self.ann
        ann.visit(self.serve_world())
        ann.until(lambda: ann.pixels(CARPET), "nothing is drawn")
        quiet = ann.pixels(RIPPLE)
        ann.until(lambda: ann.type("shout Hey") or ann.pixels(RIPPLE) > quiet + 200, "no ripple")

    def test_one_moves_before_the_server_answers_and_nothing_is_drawn_at_rest(self):
        ann = self.ann
        ann.visit(self.serve_world())
        ann.name()
        ann.until(lambda: ann.run("""
            const request = requestAnimationFrame;
            let frames = 0;
            window.requestAnimationFrame = (draw) => request(draw, frames++);
            for (let i = 0; i < 20; i++) await new Promise(request);
            window.requestAnimationFrame = request;
            return frames === 0;"""), "it never stops drawing")

        def on_carpet():
            return ann.pixel("#view", -34 * 4, -34 * 2)[0] < 30
        self.assertTrue(on_carpet())
        self.node.send_signal(signal.SIGSTOP)
        ann.hold("a", lambda: not on_carpet(), "the view does not move")
        self.node.send_signal(signal.SIGCONT)

    def test_a_large_map_is_drawn_all_round_the_character(self):
        ann = self.ann
        ann.visit(self.serve_world())
        name = ann.name()
        ann.click("#exits button", "up")
        ann.find("#place", "The Plain")
        # Paving is warm by day, and fog is blue.
        ann.until(lambda: ann.pixels("r > b") > 900 * 640 / 2, "the ground is not drawn")
        start = self.position(name)
        ann.hold("d", lambda: self.position(name)[0] > start[0] + 2, "she does not walk")

    def test_what_is_behind_a_narrow_sight_is_dim(self):
        ann = self.ann
        ann.visit(self.serve_world())
        ann.click("#open-account")
        ann.fill("Create", name="Bess", kind="blinkered")
        ann.click(".character button", "Play")
        ann.find("#who", "Bess")

        def north_over_south():
            return ann.pixel("#view", 0, -100)[0] / ann.pixel("#view", 0, 100)[0]
        ann.type("face south")
        ann.until(lambda: ann.pixel("#view", 0, 100)[0] > 90, "the south is not seen")
        ann.type("face north")
        ann.until(lambda: north_over_south() > 1.5, "the south is not dim")
        ann.type("face south")
        ann.until(lambda: north_over_south() < 1 / 1.5, "the north is not dim")


class Pair(BrowserTest):
    people = 2

    def setUp(self):
        super().setUp()
        self.bob = self.everybody[1]
        origin = self.serve_world()
        for person in self.everybody:
            person.visit(origin)
        self.anns, self.bobs = self.ann.name(), self.bob.name()


class TwoPlayers(Pair):
    def test_words_are_heard_and_stay_text(self):
        ann, bob = self.everybody
        ann.type(f"say {HOSTILE}")
        for person in self.everybody:
            person.find(".bubble", HOSTILE)
            person.find("#log .speech", HOSTILE)
        bob.type(f"emote {HOSTILE}")
        ann.find(".bubble", f"* {HOSTILE}")

        ann.click("#channels button", "ooc")
        ann.type(f"out of character {HOSTILE}")
        bob.click("#channels button", "ooc")
        bob.find("#log .chat", f"out of character {HOSTILE}")
        self.assertNotIn("says", bob.find("#log").text)
        ann.type("x" * 5000)
        ann.find("#log .refusal", "too long")

    def test_a_trade_goes_on_after_the_server_is_killed(self):
        ann, bob = self.everybody
        ann.click("#open-nearby")
        ann.click("#panel button", self.bobs)
        ann.click("#menu button", "Trade with")
        bob.click("#invitation button", "Accept")
        ann.click("#trade button", "Offer", "apple")
        bob.find("#trade .side", "You get", "apple")
        ann.click("#trade button", "Confirm")
        bob.find("#trade .confirmed", "You get")

        self.stop(signal.SIGKILL)
        bob.find("#status", "Trying again")
        bob.click("#trade button", "Confirm")
        self.serve_world()
        for person in self.everybody:
            person.find("#log", "The trade is done.")
            person.until(lambda: not person.all("#trade")[0].is_displayed(), "the window stays")
        bob.click("#open-inventory")
        bob.until(lambda: bob.find("#panel").text.count("apple") == 2, "he has not both apples")
        ann.click("#open-inventory")
        ann.find("#panel", "You carry nothing.")


class Windows(Pair):
    def test_a_trade_takes_no_focus_and_is_there_after_a_reload(self):
        ann, bob = self.everybody
        ann.click("#open-nearby")
        ann.click("#panel button", self.bobs)
        ann.click("#menu button", "Trade with")
        bob.click("#invitation button", "Accept")
        for person in self.everybody:
            person.find("#trade")
            self.assertFalse(person.all("#trade button:focus"))
        bob.run("args[0].focus()", bob.find("#trade button", "Confirm"))
        ann.click("#trade button", "Offer", "apple")
        bob.find("#trade .side", "You get", "apple")
        self.assertFalse(bob.all("#trade button:focus"))
        ann.click("#trade button", "Confirm")
        bob.find("#trade .confirmed", "You get")

        bob.driver.refresh()
        bob.find("#trade h2", self.anns)
        bob.find("#trade .confirmed", "You get", "apple")
        bob.click("#trade button", "Confirm")
        bob.find("#log", "The trade is done.")
        bob.driver.refresh()
        bob.name()
        bob.type("quests")
        self.assertNotIn("not trading", bob.find("#log", "You have no quests.").text)

    def test_a_later_invitation_does_not_change_what_accept_means(self):
        ann, bob = self.everybody
        bob.type(f'friend "{self.anns}"')
        ann.find("#invitation", "Be friends")
        bob.type(f'party invite "{self.anns}"')
        ann.find("#log", "invites you to a party")
        self.assertIn("Be friends", ann.find("#invitation").text)
        ann.click("#invitation button", "Accept")
        ann.find("#invitation", f"Join the party of {self.bobs}")
        self.assertFalse(ann.all("#invitation button:focus"))

        # The library keeps only the latest invitation to a party.
        self.variables["UMWELT_PASSWORD"] = PASSWORD
        self.output(self.umwelt, "play", "--server", self.ports["listen"], "--name", "Stranger",
                    input=f'party invite "{self.anns}"\n')
        ann.find("#log", "Stranger invites you")
        self.assertIn(self.bobs, ann.find("#invitation").text)
        self.assertFalse(ann.find("#invitation button", "Accept").is_enabled())
        ann.click("#invitation button", "No")
        ann.find("#invitation", "Join the party of Stranger")
        ann.click("#invitation button", "Accept")
        ann.find("#log", "You are in a party.")


class Guests(BrowserTest):
    def test_a_tab_that_was_open_before_does_not_lose_a_guest(self):
        ann = self.ann
        origin = self.serve_world()
        ann.visit(origin)
        ann.click("#open-account")
        ann.fill("Create", name="Bess")
        ann.find(".character", "Bess")
        ann.fill("Save the password", setPassword=PASSWORD)
        ann.find("#account", "Change the password")
        ann.fill("Sign out")
        ann.find("#gate", "Sign in")

        first = ann.driver.current_window_handle
        ann.driver.switch_to.new_window("tab")
        ann.visit(origin)
        ann.click("#gate button", "Play as a guest")
        guest = ann.name()
        ann.driver.close()
        ann.driver.switch_to.window(first)

        ann.fill("Sign in", name="Bess", password=PASSWORD)
        ann.find("#who", "Bess")
        ann.click("#open-account")
        ann.fill("Sign out")
        ann.click("#gate button", "Play as a guest")
        self.assertEqual(ann.name(), guest)

    def test_a_guest_deletes_any_character_but_the_one_in_play_and_then_the_account(self):
        ann = self.ann
        ann.visit(self.serve_world())
        name = ann.name()
        ann.click("#open-account")
        ann.fill("Create", name="Bess")
        ann.find(".character", "Bess")
        self.assertEqual([each.get_attribute("value") for each in ann.all("[name=name] option")],
                         ["", "Bess"])
        ann.fill("Delete the character for good", name="Bess")
        ann.until(lambda: len(ann.all(".character")) == 1, "the character is not deleted")
        ann.find(".character", name, "playing")
        ann.fill("Delete the account for good", sure=True)
        ann.find("#gate", "Sign in")


class Accounts(BrowserTest):
    people = 2

    def test_a_guest_gets_a_password_plays_elsewhere_and_leaves(self):
        ann, elsewhere = self.everybody
        origin = self.serve_world()
        ann.visit(origin)
        ann.click("#open-account")
        ann.find("#account", "You are a guest")
        ann.fill("Create", name="me")
        ann.find("#account .refusal", "name")
        ann.fill("Create", name="Мария Ли")
        ann.click(".character button", "Play")
        ann.find("#who", "Мария Ли")
        ann.click("#open-account")
        ann.fill("Save the password", setPassword=PASSWORD)
        ann.find("#account", "Change the password")

        downloads = self.home / "downloads"
        ann.driver.execute_cdp_cmd(
            "Browser.setDownloadBehavior", {"behavior": "allow", "downloadPath": str(downloads)})
        ann.fill("Download my data")
        saved = downloads / "umwelt-account.json"
        ann.until(lambda: saved.exists() and saved.stat().st_size, "nothing is downloaded")
        self.assertIn("Мария Ли", json.dumps(json.loads(saved.read_text()), ensure_ascii=False))

        elsewhere.visit(origin)
        elsewhere.click("#open-account")
        elsewhere.fill("Sign out")
        elsewhere.fill("Sign in", name="мария ли", password="wrong password")
        elsewhere.find("#gate .refusal", "password")
        elsewhere.fill("Sign in", name="мария ли", password=PASSWORD)
        elsewhere.find("#who", "Мария Ли")
        ann.find("#gate", "Disconnected")
        ann.click("#gate button", "Play here")
        elsewhere.find("#gate", "Disconnected")

        ann.click("#open-account")
        ann.fill("Delete the account for good", password=PASSWORD, sure=True)
        ann.fill("Sign in", name="Мария Ли", password=PASSWORD)
        ann.find("#gate .refusal", "password")

    def test_with_registration_closed_it_asks_for_a_password(self):
        ann = self.ann
        ann.visit(self.serve_world("--no-registration"))
        self.assertNotIn("guest", ann.find("#gate", "Sign in").text)
        self.admin("token", "Ann")
        self.output(self.umwelt, "admin", "--server", self.ports["admin_listen"], "password", "Ann",
                    input=PASSWORD + "\n")
        ann.fill("Sign in", name="Ann", password=PASSWORD)
        self.assertEqual(ann.name(), "Ann")

"""Signing in, and a player's own data, on the real binary."""

import importlib
import json
import signal
import time

import grpc
import jwt

from tests.support import protocol
from tests.support.issuer import AUDIENCE, DISCOVERY, Issuer, Key
from tests.support.programs import TIMEOUT
from tests.support.protocol import NodeTest, Stream, connect

DEVICE = {"device": "0123456789abcdef" * 2}


def setUpModule():
    protocol.generate()


class Identity(NodeTest):
    def start(self, *arguments):
        self.serve(*arguments)
        self.channel = self.enterContext(connect(self.ports["listen"]))

    def call(self, method, **fields):
        game = importlib.import_module("umwelt.v1.game_pb2")
        request, response = (getattr(game, method + end) for end in ("Request", "Response"))
        return self.channel.unary_unary(
            "/umwelt.v1.Game/" + method, request.SerializeToString, response.FromString,
        )(request(**fields), timeout=TIMEOUT)

    def refusal(self, method, **fields):
        """The status's code and message, or "OK"."""
        try:
            self.call(method, **fields)
            return "OK"
        except grpc.RpcError as error:
            return f"{error.code().name}: {error.details()}"

    def enter(self, token, character=""):
        stream = Stream(self.channel)
        self.addCleanup(stream.stop_sending)
        stream.send(hello={"token": token, "character": character})
        stream.welcome = next(stream.frames).welcome
        stream.next_id = stream.welcome.next_command_id
        return stream

    def do(self, stream, line):
        stream.send(command={"id": stream.next_id, "text": line}, acknowledge=stream.next_id - 1)
        stream.next_id += 1
        result = stream.first_with("results").results[0]
        return result.DESCRIPTOR.fields_by_name["outcome"].enum_type.values_by_number[
            result.outcome].name.removeprefix("OUTCOME_")


class Issuers(Identity):
    def setUp(self):
        super().setUp()
        self.issuer = self.enterContext(Issuer())

    def trust(self, *flags, more=""):
        self.start("--issuer", f"iss={self.issuer.url},aud=other,aud={AUDIENCE}{more}", *flags)

    def answer_to(self, token):
        return self.refusal("SignIn", credential={"jwt": token})

    def test_a_user_has_one_account_though_registration_is_closed(self):
        self.trust("--no-registration")
        self.assertEqual(self.call("Describe").issuers, [self.issuer.url])
        first = self.call("SignIn", credential={"jwt": self.issuer.sign()}, name="Anna Lee")
        again = self.call("SignIn", credential={"jwt": self.issuer.sign(aud=["x", AUDIENCE])})
        other = self.call("SignIn", credential={"jwt": self.issuer.sign(sub="bob")})
        self.assertEqual([first.created, again.created, other.created], [True, False, True])
        self.assertEqual(self.enter(again.token).welcome.name, "Anna Lee")
        self.assertEqual(self.admin("account", "anna lee")["logins"], [self.issuer.url + " ann"])
        self.assertIn("PERMISSION_DENIED", self.refusal("SignIn", credential=DEVICE))
        self.assertEqual(self.issuer.requests, [DISCOVERY, "/keys"])

    def test_a_guest_links_a_login(self):
        self.trust()
        guest = self.call("SignIn", credential=DEVICE)
        self.call("ManageAccount", token=guest.token, proof=DEVICE,
                  link={"jwt": self.issuer.sign()})
        linked = self.call("SignIn", credential={"jwt": self.issuer.sign()}, must_exist=True)
        self.assertEqual(linked.account.characters, guest.account.characters)

    def test_one_subject_of_two_issuers_is_two_users(self):
        second = self.enterContext(Issuer())
        self.variables["UMWELT_ISSUER"] = ";".join(
            f"iss={each.url},aud={AUDIENCE}" for each in (self.issuer, second))
        self.start()
        for each in (self.issuer, second):
            self.assertTrue(self.call("SignIn", credential={"jwt": each.sign()}).created)
        self.assertIn("not signed", self.answer_to(second.sign(iss=self.issuer.url)))

    def test_each_fault_of_a_jwt_is_named(self):
        rsa, weak = Key("rsa", "RS256"), Key("weak", "RS256", 1024)
        encrypting = Key("encrypting")
        self.issuer.publish(self.issuer.key, rsa, weak)
        self.issuer.pages["/keys"]["keys"] += [
            encrypting.jwk(use="enc"), {"kty": "oct", "kid": "shared", "k": "c2VjcmV0"}]
        self.trust(more=f",jwks={self.issuer.url}/keys")
        sign, claims, now = self.issuer.sign, self.issuer.claims(), int(time.time())
        head, _, signature = sign().split(".")
        stranger = Key("first")
        for token, words in [
            (sign(), "OK"), (sign(rsa), "OK"), (sign(exp=now + 600.5, nbf=now), "OK"),
            (jwt.encode(claims, rsa.private, "PS384"), "OK"),
            (sign(exp=now - 120), "expired"), (sign(exp=None), "`exp`"), (sign(exp="9"), "`exp`"),
            (sign(nbf=now + 3000), "not valid yet"), (sign(nbf="0"), "not valid yet"),
            (sign(aud="another"), "audience"), (sign(aud=None), "audience"),
            (sign(aud={"a": AUDIENCE}), "audience"), (sign(iss=self.issuer.url + "/"), "trusted"),
            (sign(sub=None), "`sub`"), (sign(sub="a\0b"), "`sub`"), (sign(sub="a" * 256), "`sub`"),
            (sign(padding="x" * 9000), "more than 8192"),
            (sign(headers={"crit": ["exp"]}), "critical"),
            (jwt.encode(claims, None, "none"), "UNAUTHENTICATED"),
            (jwt.encode(claims, "secret", "HS256", {"kid": "shared"}), "must be signed with"),
            (sign(weak), "not signed"), (sign(encrypting), "not signed"),
            (sign(rsa, {"kid": "first"}), "not signed"),
            (".".join([head, sign(sub="bob").split(".")[1], signature]), "not signed"),
            (sign()[:-8], "UNAUTHENTICATED"), (sign().rpartition(".")[0] + ".", "UNAUTHENTICATED"),
            (sign(stranger, {"jku": self.issuer.url + "/mine", "jwk": stranger.jwk()}),
             "not signed"),
            ("", "malformed"), ("..", "malformed"), (f"{head}.W10.{signature}", "malformed"),
            (f"W10.W10.{signature}", "malformed"),
        ]:
            with self.subTest(token=token[:200]):
                self.assertIn(words, self.answer_to(token))
        self.assertEqual(set(self.issuer.requests), {"/keys"})

    def test_keys_rotate_and_unknown_ones_cause_few_fetches(self):
        self.trust()
        began, old = time.monotonic(), self.issuer.sign()
        self.assertEqual(self.answer_to(old), "OK")
        for number in range(30):
            self.assertIn("not signed", self.answer_to(self.issuer.sign(Key(str(number)))))
        self.issuer.publish(Key("second", "RS256"))
        # Each refusal counts against the address.
        self.await_that(lambda: self.answer_to(self.issuer.sign()) == "OK" or time.sleep(0.5))
        self.assertIn("not signed", self.answer_to(old))
        allowed = 1 + (time.monotonic() - began) / 10
        self.assertLessEqual(self.issuer.requests.count("/keys"), allowed)

    def test_an_issuer_that_misbehaves_lets_nobody_in_and_guests_still_come(self):
        good, url = dict(self.issuer.pages), self.issuer.url
        for pages in [
            {DISCOVERY: None},
            {DISCOVERY: {"issuer": "https://another.example", "jwks_uri": url + "/keys"}},
            {DISCOVERY: {"issuer": url, "jwks_uri": str(self.home / "keys.json")}},
            {"/keys": url + "/moved", "/moved": good["/keys"]},
            {"/keys": {**good["/keys"], "padding": "x" * 300_000}},
            {"/keys": {"keys": good["/keys"]["keys"] * 33}},
            {"/keys": [1]},
        ]:
            with self.subTest(pages=str(pages)[:100]):
                (self.home / "keys.json").write_text(json.dumps(good["/keys"]))
                self.issuer.pages = {**good, **pages}
                self.trust()
                self.assertIn("UNAVAILABLE: the issuer's keys", self.answer_to(self.issuer.sign()))
                self.assertEqual(self.refusal("SignIn", credential=DEVICE), "OK")
                self.stop()

    def test_keys_come_from_a_file(self):
        (self.home / "keys.json").write_text(json.dumps(self.issuer.pages["/keys"]))
        self.start("--issuer", f"iss=studio,aud={AUDIENCE},jwks=keys.json")
        self.assertEqual(self.answer_to(self.issuer.sign(iss="studio")), "OK")

    def test_a_mistaken_flag_is_explained(self):
        (self.home / "empty.json").write_text('{"keys": []}')
        for flag, words in [
            ("iss=studio", "aud=AUDIENCE"), ("iss=a,aud=b,key=c", "aud=AUDIENCE"),
            ("iss=studio,aud=b", "not a URL"), ("iss=http://id.example,aud=b", "must be https"),
            ("iss=a,aud=b,jwks=missing.json", "No such file"),
            ("iss=a,aud=b,jwks=empty.json", "has no EC key"),
            ("iss=https://id.example,aud=a;iss=https://id.example,aud=b", "twice"),
        ]:
            with self.subTest(flag=flag):
                self.assertIn(words, self.attempt(self.umwelt, "serve", "--issuer", flag).stderr)


class OwnData(Identity):
    WORLD = """
format: 1
name: Vault
library: [mail]
playable: [{kind: human, start: hall, kit: [{kind: box, contents: [gem]}, fake]}]
influences: {gilded: {seems: coin}}
kinds:
  coin: {is: item}
  gem: {is: item, mass: 1 g}
  fake: {is: item, influences: [gilded]}
  box: {is: item, container: true, capacity: 5 l, state: locked}
places: {hall: {size: [3, 3]}}
"""
    SCRIPT = """
players {
  login = function(self) self.curse, self.broken = "hidden", self.name == "Broken" end,
  export = function(self)
    if self.broken then error("the hidden cause") end
    return { me = self, id = self:id(), seen = { [self:id()] = 1, times = 2 }, all = { self, 3 } }
  end,
}
"""

    def setUp(self):
        super().setUp()
        (self.home / "vault/scripts").mkdir(parents=True)
        (self.home / "vault/world.yaml").write_text(self.WORLD)
        (self.home / "vault/scripts/own.lua").write_text(self.SCRIPT)
        self.start("vault")
        self.token = self.call("SignIn", credential=DEVICE, name="Mary Ann").token
        self.call("ManageAccount", token=self.token, create_character={"name": "李明"})
        self.mary, self.ming = self.enter(self.token), self.enter(self.token, "李明")

    def audit(self):
        return json.loads(self.output(self.umwelt, "audit", "--store", "vault.db", "--json"))

    def test_an_export_has_no_id_and_nothing_unperceived(self):
        self.assertEqual(self.do(self.ming, 'mail "Mary Ann" "Hello" \\ <b>'), "OK")
        self.await_that(lambda: self.admin("export", "李明")["characters"][0]["data"]["mail"])
        exported = json.loads(self.call("ExportAccount", token=self.token).json)
        self.assertEqual([login["type"] for login in exported["logins"]], ["device"])
        mary, ming = exported["characters"]
        self.assertEqual(mary["data"].pop("mail")[0]["text"], '"Hello" \\ <b>')
        self.assertEqual(mary, {
            "name": "Mary Ann", "kind": "human", "blocked": [], "acquaintances": [],
            "belongings": [{"kind": "box", "count": 1}, {"kind": "coin", "count": 1}],
            "data": {"seen": {"times": 2}, "all": [None, 3]}})
        self.assertEqual(ming["name"], "李明")

    def test_a_scripts_fault_is_told_only_to_the_operator(self):
        self.call("ManageAccount", token=self.token, create_character={"name": "Broken"})
        self.assertEqual(self.do(self.enter(self.token, "Broken"), "drop box"), "OK")
        self.assertEqual(self.refusal("ExportAccount", token=self.token),
                         "INTERNAL: the export has failed; tell an operator")
        self.assertIn("scripts/own.lua:5", self.attempt(
            self.umwelt, "admin", "--server", self.ports["admin_listen"], "export", "李明").stderr)

    def test_a_mute_outlasts_every_character_that_had_it(self):
        self.admin("mute", "李明")
        self.assertEqual(self.do(self.mary, "say hi"), "MUTED")
        self.call("ManageAccount", token=self.token, proof=DEVICE, delete_character="mary ann")
        self.assertEqual(self.mary.ending(), ("KICKED", "PERMISSION_DENIED"))
        self.call("ManageAccount", token=self.token, create_character={"name": "Fresh"})
        self.admin("delete-account", "李明", "--only-character")
        fresh = self.enter(self.token)
        self.assertEqual((fresh.welcome.name, self.do(fresh, "say hi")), ("Fresh", "MUTED"))
        self.admin("mute", "Fresh", "--lift")
        self.assertEqual(self.do(fresh, "say hi"), "OK")

    def test_an_erased_account_stays_gone_after_a_crash(self):
        self.call("EraseAccount", token=self.token, proof=DEVICE)
        for stream in (self.mary, self.ming):
            self.assertEqual(stream.ending(), ("KICKED", "PERMISSION_DENIED"))
        self.stop(signal.SIGKILL)
        self.assertEqual((self.audit()["population"], self.audit()["problems"]), ({}, []))
        self.start("vault")
        self.assertIn("UNAUTHENTICATED", self.refusal("ManageAccount", token=self.token))
        self.assertTrue(self.call("SignIn", credential=DEVICE, name="李明").created)

    def test_an_operator_deletes_every_character(self):
        self.assertEqual(self.admin("account", "Mary_Ann")["characters"], ["Mary Ann", "李明"])
        self.admin("delete-account", "Mary Ann")
        self.assertEqual(self.ming.ending(), ("KICKED", "PERMISSION_DENIED"))
        self.assertEqual(self.audit()["population"], {})

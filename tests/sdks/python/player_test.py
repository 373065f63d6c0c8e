"""What only the Python SDK has, against the real binary. It is imported from its wheel."""

import asyncio
import importlib
import unittest
from unittest import mock

import grpc

from tests.sdks.harness.link import Link
from tests.sdks.harness.packages import import_python_sdk
from tests.support.programs import TIMEOUT, ProgramTest


def setUpModule():
    global sdk, protocol
    sdk = import_python_sdk()
    protocol = importlib.import_module("umwelt.v1.command_pb2")


class PythonPlayer(ProgramTest, unittest.IsolatedAsyncioTestCase):
    async def asyncSetUp(self):
        asyncio.get_running_loop().slow_callback_duration = TIMEOUT
        self.serve()
        self.link = Link(lambda: self.ports["listen"])
        self.addCleanup(self.link.close)
        self.client = sdk.Client(self.link.address)
        self.token = await self.client.login_or_register("Pia", "open sesame")

    async def play(self, **options):
        player = self.client.play(self.token, **options)
        self.addAsyncCleanup(player.close)
        await player.ready()
        return player

    async def failure(self, awaitable):
        with self.assertRaises(sdk.UmweltError) as raised:
            await awaitable
        return raised.exception.code.name

    async def test_leaving_the_block_waits_for_results_and_ends_the_events(self):
        async with self.client.play(self.token) as player:
            events = player.events()
            player.send("drop torch").cancel()
            again = player.send("drop torch")
        self.assertEqual(again.result().outcome, protocol.OUTCOME_NOT_CARRIED)
        kinds = [type(event).__name__ async for event in events]
        self.assertEqual((kinds[0], kinds.count("Result")), ("Welcome", 2))
        self.assertEqual([event async for event in player.events()], [])
        self.assertEqual(player.name, "Pia")

    async def test_an_error_in_the_block_does_not_wait_for_results(self):
        with self.assertRaises(ZeroDivisionError):
            async with await self.play() as player:
                self.link.lose("up")
                result = player.send("look")
                raise ZeroDivisionError
        self.assertEqual(await self.failure(result), "CANCELLED")
        self.assertEqual(await self.failure(player.until(lambda: False)), "CANCELLED")

    async def test_until_gives_what_it_has_found(self):
        player = await self.play()
        player.send("north")
        loaf = await player.until(lambda: next(
            (thing for thing in player.scene.things.values() if thing.noun == "loaf"), None))
        self.assertEqual(player.position(loaf.handle)[:2], (loaf.motion.to.x, loaf.motion.to.y))

    async def test_all_that_waits_gets_the_cause_of_the_end(self):
        player = await self.play()
        self.link.lose("up")
        waiting = [player.send("look"), player.until(lambda: False), player.ended()]
        events = player.events()
        await self.play()
        for awaitable in waiting:
            self.assertEqual(await self.failure(awaitable), "ABORTED")
        with self.assertRaisesRegex(sdk.UmweltError, "ABORTED"):
            async for _ in events:
                pass

    async def test_a_fault_in_the_listener_ends_the_player_with_it(self):
        with self.assertRaises(ZeroDivisionError):
            await self.play(listener=lambda _: 1 / 0)

    async def test_a_reader_that_falls_behind_is_cut_off_alone(self):
        self.enterContext(mock.patch("umwelt.client.player.MAX_UNREAD_EVENTS", 3))
        player = await self.play()
        events = player.events()
        await asyncio.gather(*(player.send("look") for _ in range(4)))
        for _ in range(3):
            await anext(events)
        self.assertEqual(await self.failure(anext(events)), "RESOURCE_EXHAUSTED")
        self.assertEqual((await player.send("look")).outcome, protocol.OUTCOME_OK)

    async def test_it_gives_up_resuming_at_its_time_limit(self):
        player = await self.play(patience=0.2)
        self.link.close()
        with self.assertRaisesRegex(sdk.UmweltError, "UNAVAILABLE: gave up"):
            await player.ended()

    async def test_a_burst_of_logins_gets_in(self):
        client = sdk.Client(self.ports["listen"])
        burst = [client.login_or_register("Pia", "open sesame") for _ in range(120)]
        self.assertEqual(len(set(await asyncio.gather(*burst))), len(burst))

    async def test_it_plays_over_tls(self):
        self.stop()
        self.output("openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=test",
                    "-addext", "subjectAltName=IP:127.0.0.1", "-keyout", "key", "-out", "cert")
        self.serve("--tls-cert", "cert", "--tls-key", "key")
        self.assertEqual(await self.failure(self.client.describe()), "UNAVAILABLE")
        trust = grpc.ssl_channel_credentials((self.home / "cert").read_bytes())
        self.client = sdk.Client(self.link.address, trust)
        self.assertTrue((await self.play()).scene.character.self)

    async def test_what_would_be_refused_is_named(self):
        with self.assertRaisesRegex(sdk.UmweltError, "UNAUTHENTICATED.*password is wrong"):
            await self.client.login_or_register("Pia", "open barley")
        with self.assertRaisesRegex(sdk.UmweltError, "INVALID_ARGUMENT.*password"):
            await self.client.login_or_register("Quin", "short")
        with self.assertRaisesRegex(ValueError, "not an address"):
            sdk.Client("http://127.0.0.1:7704")
        with self.assertRaisesRegex(sdk.UmweltError, "finite"):
            (await self.play()).steer(float("nan"), 1)
        for value, cause in ((float("inf"), "finite"), ({1}, "hold a set"), ({True: 1}, "key")):
            with self.assertRaisesRegex((TypeError, ValueError), cause):
                sdk.to_data([value])

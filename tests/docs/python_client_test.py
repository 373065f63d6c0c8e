"""docs/examples/python/client.py against the real server, over an unreliable connection."""

import asyncio
import importlib
import signal
import unittest
from unittest import mock

import grpc

from tests.support.programs import TIMEOUT, ProgramTest
from tests.support.protocol import generate


def setUpModule():
    global client, protocol
    generate()
    client = importlib.import_module("client")
    protocol = importlib.import_module("umwelt.v1.command_pb2")


class LossyProxy:
    """A TCP proxy whose open connections can be made to drop data in either direction."""

    async def open(self, node):
        self.node = node
        self.ends = {"up": [], "down": []}
        self.lossy = set()
        self.server = await asyncio.start_server(self.accept, "127.0.0.1", 0)
        return f"127.0.0.1:{self.server.sockets[0].getsockname()[1]}"

    async def accept(self, from_client, to_client):
        try:
            from_node, to_node = await asyncio.open_connection(*self.node().split(":"))
            self.ends["up"].append(to_node)
            self.ends["down"].append(to_client)
            await asyncio.gather(self.pipe(from_client, to_node), self.pipe(from_node, to_client))
        except (OSError, asyncio.CancelledError):
            to_client.close()

    async def pipe(self, source, sink):
        try:
            while data := await source.read(65536):
                if sink not in self.lossy:
                    sink.write(data)
        finally:
            sink.close()

    def lose(self, direction):
        self.lossy.update(self.ends[direction])

    def cut(self):
        for end in self.ends["up"] + self.ends["down"]:
            end.close()


class PythonClient(ProgramTest, unittest.IsolatedAsyncioTestCase):
    async def asyncSetUp(self):
        asyncio.get_running_loop().slow_callback_duration = TIMEOUT
        self.serve()
        self.proxy = LossyProxy()
        self.address = await self.proxy.open(lambda: self.ports["listen"])
        self.addCleanup(self.proxy.server.close)
        self.token = await client.log_in(self.address, "Pia", "open sesame")
        self.player = client.Player(self.address, self.token)
        self.results = asyncio.Queue()
        self.playing = asyncio.create_task(self.collect_results())
        self.assertEqual(await self.do("look"), ("look", "OUTCOME_OK"))

    async def collect_results(self):
        async for update in self.player.play():
            if isinstance(update, protocol.Result):
                self.results.put_nowait((update.verb, protocol.Outcome.Name(update.outcome)))

    async def result(self):
        result = asyncio.create_task(self.results.get())
        await asyncio.wait([result, self.playing], timeout=TIMEOUT,
                           return_when=asyncio.FIRST_COMPLETED)
        self.assertTrue(result.done(), self.playing)
        return result.result()

    async def do(self, what):
        self.player.send(what)
        return await self.result()

    async def leave(self):
        self.player.leave()
        await asyncio.wait_for(self.playing, TIMEOUT)
        self.assertTrue(self.results.empty(), "a command had two results")

    def holdings(self):
        return {entity["kind"] for entity in self.admin("inspect", "Pia")["entities"]}

    async def drop_the_torch_unanswered(self):
        self.proxy.lose("down")
        self.player.send("drop torch")
        async with asyncio.timeout(TIMEOUT):
            while "torch" in await asyncio.to_thread(self.holdings):
                pass

    def things(self):
        return {thing.noun: thing for thing in self.player.scene.things.values()}

    async def test_the_scene_follows_the_percepts(self):
        self.assertEqual(self.player.scene.place.name, "The Village Square")
        torch = self.things()["torch"]
        self.assertTrue(self.player.scene.things[torch.holder].self)
        await self.do(protocol.Order(verb="drop", object=protocol.Reference(handle=torch.handle)))
        self.assertEqual(self.things()["torch"].holder, 0)

        self.assertIn("apple", self.things())
        await self.do("eat apple")
        self.assertNotIn("apple", self.things())

        await self.do("north")
        self.assertIn("loaf", self.things())
        self.assertNotIn("well", self.things())
        await self.leave()

    async def test_a_command_whose_result_was_lost_is_not_carried_out_twice(self):
        await self.drop_the_torch_unanswered()
        self.assertTrue(self.results.empty())
        self.player.send("drop torch")
        self.proxy.cut()
        self.assertEqual(await self.result(), ("drop", "OUTCOME_OK"))
        self.assertEqual(await self.result(), ("drop", "OUTCOME_NOT_CARRIED"))
        await self.leave()

    async def test_a_command_that_was_lost_is_sent_again(self):
        self.proxy.lose("up")
        self.player.send("drop torch")
        self.proxy.cut()
        self.assertEqual(await self.result(), ("drop", "OUTCOME_OK"))
        self.assertNotIn("torch", self.holdings())
        await self.leave()

    async def test_a_silent_connection_times_out(self):
        self.enterContext(mock.patch.object(client, "SILENT_HEARTBEATS", 0.4))
        self.proxy.cut()
        await self.do("look")
        await self.drop_the_torch_unanswered()
        self.assertEqual(await self.result(), ("drop", "OUTCOME_OK"))
        await self.leave()

    async def test_play_resumes_after_a_crash_has_rolled_back_command_ids(self):
        self.assertEqual(await self.do("drop torch"), ("drop", "OUTCOME_OK"))
        for _ in range(3):
            await self.do("say Nothing hard is changed by this.")
        self.stop(signal.SIGKILL)
        self.player.send("take torch")
        self.serve()
        self.assertEqual(await self.result(), ("take", "OUTCOME_OK"))
        await self.leave()

    async def test_it_does_not_take_the_character_back_from_a_newer_login(self):
        newer = client.Player(self.address, await client.log_in(self.address, "Pia", "open sesame"))
        newer.leave()
        self.assertTrue([update async for update in newer.play()])
        with self.assertRaises(grpc.RpcError) as raised:
            await asyncio.wait_for(self.playing, TIMEOUT)
        self.assertEqual(raised.exception.code(), grpc.StatusCode.ABORTED)

    async def test_a_burst_of_logins_gets_in(self):
        burst = [client.log_in(self.ports["listen"], "Pia", "open sesame") for _ in range(120)]
        self.assertEqual(len(set(await asyncio.gather(*burst))), len(burst))
        await self.leave()

    async def test_it_waits_as_long_as_it_is_told_and_tries_again(self):
        await self.leave()
        guess = client.LoginRequest(name="Nobody", password="open barley")
        # The node rate-limits the eleventh guess for half a minute. The retry is a valid login.
        tries = [guess] * 11 + [client.LoginRequest(name="Pia", password="open sesame")]
        async with client.connect(self.ports["listen"]) as channel:
            def login(_, timeout):
                return client.GameStub(channel).Login(tries.pop(0), timeout=timeout)

            for _ in range(10):
                with self.assertRaisesRegex(grpc.RpcError, "password is wrong"):
                    await client.request_token(login, guess)
            with mock.patch.object(client.asyncio, "sleep") as sleep:
                self.assertTrue(await client.request_token(login, guess))
        sleep.assert_awaited_once()
        self.assertTrue(0 < sleep.await_args.args[0] <= 45)

    async def test_what_would_be_refused_is_named(self):
        with self.assertRaisesRegex(grpc.RpcError, "password is wrong"):
            await client.log_in(self.address, "Pia", "open barley")
        with self.assertRaisesRegex(ValueError, "4000 bytes"):
            self.player.send("say " + "a" * 5000)
        await self.leave()

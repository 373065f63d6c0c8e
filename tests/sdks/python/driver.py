"""The Python SDK's driver. ../README.md has its protocol."""

import asyncio
import json
import re
import sys
from typing import Any

from google.protobuf.json_format import MessageToDict, ParseDict
from umwelt.client import (Client, Event, Handle, Interrupted, Player, Scene, UmweltError,
                           from_data, to_data)
from umwelt.v1 import game_pb2
from umwelt.v1.command_pb2 import Order, Result, Steer
from umwelt.v1.percept_pb2 import Percept

Json = dict[str, Any]


def write(**line: object) -> None:
    print(json.dumps(line), flush=True)


def to_json(value: object) -> object:
    if isinstance(value, Handle):
        return {"$handle": str(int(value))}
    if isinstance(value, list):
        return [to_json(item) for item in value]
    if isinstance(value, dict):
        return {key if isinstance(key, str) else f"#{key}": to_json(item)
                for key, item in value.items()}
    return value


def from_json(value: object) -> object:
    if isinstance(value, list):
        return [from_json(item) for item in value]
    if isinstance(value, dict):
        return Handle(value["$handle"]) if "$handle" in value else {
            int(key[1:]) if key.startswith("#") else key: from_json(item)
            for key, item in value.items()}
    return value


def report(event: Event) -> None:
    if isinstance(event, Percept):
        write(event="percept", percept=MessageToDict(event),
              data=to_json(from_data(event.note.data)))
    elif isinstance(event, (game_pb2.Welcome, Interrupted)):
        write(event=type(event).__name__.lower())


def report_result(future: asyncio.Future[Result]) -> None:
    if not future.exception():
        result = future.result()
        write(event="result", result=MessageToDict(result), data=to_json(from_data(result.data)))


async def report_end(player: Player) -> None:
    try:
        await player.ended()
        write(event="ended", code="OK")
    except UmweltError as error:
        write(event="ended", code=error.code.name)


class Driver:
    player: Player

    def __init__(self, address: str) -> None:
        self.client = Client(address)
        self.shown = Scene()
        self.tasks: list[asyncio.Task[None]] = []

    async def call(self, method: str, request: Json) -> Json:
        if method == "Describe":
            return MessageToDict(await self.client.describe())
        call = getattr(self.client, re.sub("(?<=.)(?=[A-Z])", "_", method).lower())
        message = ParseDict(request, getattr(game_pb2, method + "Request")())
        return MessageToDict(await call(message))

    async def play(self, token: str, character: str = "", login: Json | None = None) -> None:
        async def renew() -> str:
            return (await self.client.login(game_pb2.LoginRequest(**login or {}))).token

        self.player = self.client.play(token, character=character, text=True, listener=report,
                                       renew=renew if login else None)
        self.shown = self.player.scene
        self.tasks.append(asyncio.create_task(report_end(self.player)))

    async def send(self, text: str = "", order: Json | None = None, data: object = None) -> None:
        what = ParseDict(order, Order()) if order else text
        if isinstance(what, Order) and data is not None:
            what.data.CopyFrom(to_data(from_json(data)))
        self.player.send(what).add_done_callback(report_result)

    async def steer(self, heading: float, pace: float) -> Json:
        self.player.steer(heading, pace)
        character = self.shown.character
        at = character and self.shown.position(character.handle, self.player.now() + 200)
        return {"position": at and at[:2]}

    async def leave(self) -> None:
        self.tasks.append(asyncio.create_task(self.player.leave()))
        await asyncio.sleep(0)

    async def scene(self, at: float | None = None) -> Json:
        scene, now = self.shown, self.player.now() if at is None else at
        return {
            "place": MessageToDict(scene.place),
            "self": scene.character and str(scene.character.handle),
            "known": to_json(scene.known),
            "things": {handle: MessageToDict(thing) for handle, thing in scene.things.items()},
            "positions": {handle: position[:2] for handle in scene.things
                          if (position := scene.position(handle, now))},
        }

    async def apply(self, percept: Json, at: float) -> None:
        self.shown.apply(ParseDict(percept, Percept()), at)

    async def predict(self, steer: Json, at: float) -> None:
        self.shown.predict(ParseDict(steer, Steer()), at)

    async def release(self) -> None:
        self.shown.release()

    async def reset(self) -> None:
        self.shown = Scene()


async def main() -> None:
    driver = Driver(sys.argv[1])
    while line := await asyncio.to_thread(sys.stdin.readline):
        request = json.loads(line)
        try:
            write(reply=await getattr(driver, request.pop("op"))(**request) or {})
        except UmweltError as error:
            write(error=error.code.name, message=error.message)
        except ValueError as error:
            write(error="INVALID_ARGUMENT", message=str(error))


asyncio.run(main())

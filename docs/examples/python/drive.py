"""Drives a creature for a while: it looks about, and repeats whatever it hears said."""

import argparse
import asyncio
import os
import sys

from umwelt.client import Client, Player, UmweltError
from umwelt.v1.percept_pb2 import Percept


async def parrot(creature: Player) -> None:
    async for percept in creature.events():
        if isinstance(percept, Percept) and percept.event.words and not percept.event.subject.self:
            print("heard:", percept.text)
            creature.send(f"say {percept.event.words}")


async def main(server: str, token: str, creature_id: str, seconds: int) -> None:
    async with Client(server).play(token, character=creature_id, text=True) as creature:
        await creature.ready()
        print("driving in", creature.scene.place.name or "the dark")
        listening = asyncio.create_task(parrot(creature))
        # Any command keeps the creature's own brain from taking over.
        for _ in range(seconds):
            await creature.send("stop")
            await asyncio.sleep(1)
        listening.cancel()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("server", help="as in 127.0.0.1:7700")
    parser.add_argument("id", help="the creature's, from `umwelt admin inspect PLACE`")
    parser.add_argument("--seconds", type=int, default=60)
    flags = parser.parse_args()
    try:
        asyncio.run(main(flags.server, os.environ.get("UMWELT_TOKEN", ""), flags.id, flags.seconds))
    except (UmweltError, ValueError) as error:
        sys.exit(str(error))

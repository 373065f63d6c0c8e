"""Sends each line of standard input as a command, and prints the structured percepts."""

import argparse
import asyncio
import getpass
import os
import sys
import threading

from umwelt.client import Client, Event, Player, Scene, UmweltError
from umwelt.v1.command_pb2 import Outcome, Result
from umwelt.v1.percept_pb2 import Percept, Thing


def label(thing: Thing) -> str:
    if thing.self:
        return "you"
    return thing.name or " ".join([*thing.adjectives, thing.noun or "something"])


def show(percept: Percept, scene: Scene) -> None:
    if percept.view.last:
        print("place:", scene.place.name or "unseen")
        print("exits:", ", ".join(way.direction for way in scene.place.exits))
        for thing in scene.things.values():
            if not thing.holder:
                print(f"thing: {label(thing)} at {thing.motion.to.x:.1f} {thing.motion.to.y:.1f}")
    elif percept.HasField("event"):
        event = percept.event
        parties = [label(part) for part in (event.object, event.target) if part != Thing()]
        if event.object_count > 1:
            parties[0] += f" and {event.object_count - 1} more"
        subject = label(event.subject)
        parts = [subject, event.verb, *parties, event.words, event.impression.what]
        print("recalled:" if event.recalled else "event:", " / ".join(filter(None, parts)))
    elif percept.HasField("description"):
        found = percept.description
        print("description:", found.prose or ", ".join(map(label, found.contents)))


def read_lines(player: Player, loop: asyncio.AbstractEventLoop) -> None:
    def send(line: str) -> None:
        try:
            player.send(line)
        except UmweltError as error:
            print("not sent:", error.message)

    for line in open(sys.stdin.fileno(), errors="replace", closefd=False):
        loop.call_soon_threadsafe(send, line.strip())
    asyncio.run_coroutine_threadsafe(player.leave(), loop)


async def main(server: str, name: str, password: str) -> None:
    def listen(event: Event) -> None:
        if isinstance(event, Result):
            print("result:", Outcome.Name(event.outcome), event.message)
        elif isinstance(event, Percept):
            show(event, player.scene)

    client = Client(server)
    player = client.play(await client.login_or_register(name, password), listener=listen)
    loop = asyncio.get_running_loop()
    threading.Thread(target=read_lines, args=(player, loop), daemon=True).start()
    await player.ended()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("server", help="as in 127.0.0.1:7700")
    parser.add_argument("name", help="your character; a new name is registered")
    flags = parser.parse_args()
    try:
        secret = os.environ.get("UMWELT_PASSWORD") or getpass.getpass()
        asyncio.run(main(flags.server, flags.name, secret))
    except (UmweltError, ValueError) as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit(130)

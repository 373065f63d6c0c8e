"""Sends each line of standard input as a command, and prints the structured percepts."""

import argparse
import asyncio
import getpass
import os
import sys
import threading

import grpc
from client import Player, Scene, log_in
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
        except ValueError as error:
            print("not sent:", error)

    for line in open(sys.stdin.fileno(), errors="replace", closefd=False):
        loop.call_soon_threadsafe(send, line.strip())
    loop.call_soon_threadsafe(player.leave)


async def main(server: str, name: str, password: str) -> None:
    player = Player(server, await log_in(server, name, password))
    loop = asyncio.get_running_loop()
    threading.Thread(target=read_lines, args=(player, loop), daemon=True).start()
    async for news in player.play():
        if isinstance(news, Result):
            print("result:", Outcome.Name(news.outcome), news.message)
        else:
            show(news, player.scene)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("server", help="as in 127.0.0.1:7700")
    parser.add_argument("name", help="your character; a new name is registered")
    flags = parser.parse_args()
    try:
        secret = os.environ.get("UMWELT_PASSWORD") or getpass.getpass()
        asyncio.run(main(flags.server, flags.name, secret))
    except grpc.RpcError as error:
        sys.exit(f"{error.code().name}: {error.details()}")
    except KeyboardInterrupt:
        sys.exit(130)

"""Plays a character in an Umwelt world. The messages are in `umwelt.v1`."""

from .client import Client
from .data import Handle, Value, from_data, to_data
from .errors import UmweltError
from .ground import Ground
from .motion import Position
from .player import Event, Interrupted, Player
from .scene import Scene

__all__ = ["Client", "Event", "Ground", "Handle", "Interrupted", "Player", "Position", "Scene",
           "UmweltError", "Value", "from_data", "to_data"]

"""A script's structured data, as plain Python values."""

import math
from collections.abc import Mapping
from typing import Any, Union

from umwelt.v1.common_pb2 import Data
from umwelt.v1.percept_pb2 import Thing

MAX_DEPTH = 12


class Handle(int):
    """A thing in the scene, as opposed to a number. Zero for one that is not in it."""


Value = Union[None, bool, int, float, str, Handle, list["Value"], dict[Union[str, int], "Value"]]


def from_data(data: Data) -> Any:
    """Returns a `Value`, whose shape only the caller knows. An empty table is an empty list."""
    match data.WhichOneof("value"):
        case "flag" | "integer" | "number" | "text" as kind:
            return getattr(data, kind)
        case "handle":
            return Handle(data.handle)
        case "list":
            return [from_data(item) for item in data.list.items]
        case "record":
            return {field.index if field.HasField("index") else field.name: from_data(field.value)
                    for field in data.record.fields}
    return None


def to_data(value: object) -> Data:
    """Takes a `Value`, in which a `Thing` stands for its handle. A field of None is left out."""
    return _to_data(value, 1)


def _to_data(value: object, depth: int) -> Data:
    if depth > MAX_DEPTH:
        raise ValueError(f"data may be nested {MAX_DEPTH} deep")
    if value is None:
        return Data()
    if isinstance(value, Thing):
        return Data(handle=value.handle)
    if isinstance(value, Handle):
        return Data(handle=value)
    if isinstance(value, bool):
        return Data(flag=value)
    if isinstance(value, int):
        return Data(integer=value)
    if isinstance(value, float):
        if not math.isfinite(value):
            raise ValueError("a number in data must be finite")
        return Data(number=value)
    if isinstance(value, str):
        return Data(text=value)
    if isinstance(value, (list, tuple)):
        return Data(list=Data.List(items=[_to_data(item, depth + 1) for item in value]))
    if isinstance(value, Mapping):
        return Data(record=Data.Record(fields=[
            _field(key, _to_data(item, depth + 1))
            for key, item in value.items() if item is not None]))
    raise TypeError(f"data cannot hold a {type(value).__name__}")


def _field(key: object, value: Data) -> Data.Record.Field:
    if isinstance(key, str):
        return Data.Record.Field(name=key, value=value)
    if type(key) is int:
        return Data.Record.Field(index=key, value=value)
    raise TypeError(f"a key in data cannot be a {type(key).__name__}")

"""The web port, for the tests that are in Python."""

import http.client
import json
from typing import Any

import websocket

from tests.support.programs import TIMEOUT

Json = dict[str, Any]


def fetch(address: str, path: str, body: Json | None = None,
          headers: dict[str, str] | None = None) -> tuple[int, bytes]:
    """A GET, or with a body a POST."""
    connection = http.client.HTTPConnection(address, timeout=TIMEOUT)
    try:
        connection.request("GET" if body is None else "POST", path,
                           None if body is None else json.dumps(body), headers or {})
        response = connection.getresponse()
        return response.status, response.read()
    finally:
        connection.close()


class WebStream:
    """Play in JSON, which says hello. It names its origin, as a page does."""

    def __init__(self, address: str, token: str) -> None:
        self.socket = websocket.create_connection(
            f"ws://{address}/v1/play", TIMEOUT, subprotocols=["umwelt.v1.json"],
            origin=f"http://{address}")
        self.send(hello={"token": token})

    def send(self, **fields: Any) -> None:
        self.socket.send(json.dumps(fields))

    def stop_sending(self) -> None:
        self.socket.send("")

    def first_with(self, field: str) -> Json:
        frame: Json = {}
        while field not in frame:
            frame = json.loads(self.socket.recv())
        return frame

    def ending(self) -> tuple[str, int]:
        """Reads until the stream closes, and returns the close reason and the close code."""
        reason = self.first_with("closed")["closed"]["reason"]
        _, payload = self.socket.recv_data()
        self.socket.shutdown()
        return reason.removeprefix("CLOSE_REASON_"), int.from_bytes(payload[:2], "big")

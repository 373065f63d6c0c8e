"""The one exception for a call or a stream that fails."""

import grpc


class UmweltError(Exception):
    """Its `code` is one of those that game.proto lists, and its `message` names the cause."""

    def __init__(self, code: grpc.StatusCode, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return f"{self.code.name}: {self.message}"

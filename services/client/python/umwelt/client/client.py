"""A world's address, and the calls that need no stream."""

import asyncio
import random
import time
from collections.abc import Awaitable, Callable
from typing import TypeVar, cast

import grpc
from google.protobuf.message import Message
from umwelt.v1 import game_pb2 as game

from .errors import UmweltError
from .player import Event, Player

# In seconds. Hashing a password is slow on purpose, and others may be in line.
CALL_TIMEOUT = 20
CHANNEL_OPTIONS = [
    # Otherwise all the channels of a process share one connection.
    ("grpc.use_local_subchannel_pool", 1),
    # Otherwise `http_proxy` in the environment captures even a connection to this machine.
    ("grpc.enable_http_proxy", 0),
    ("grpc.max_receive_message_length", 64 << 20),
]

Response = TypeVar("Response", bound=Message)


class Client:
    """Each call raises UmweltError if it fails. game.proto describes them all.

    `address` is like "127.0.0.1:7700". For TLS, give `grpc.ssl_channel_credentials()`. A call
    that is told to try again later does so, for up to `patience` seconds.
    """

    def __init__(self, address: str, credentials: grpc.ChannelCredentials | None = None,
                 patience: float = 120) -> None:
        if not address or "://" in address:
            raise ValueError(f'"{address}" is not an address; write it like 127.0.0.1:7700')
        self._address = address
        self._credentials = credentials
        self._patience = patience

    def play(self, token: str = "", *, character: str = "", text: bool = False,
             renew: Callable[[], Awaitable[str]] | None = None,
             listener: Callable[[Event], None] | None = None,
             patience: float | None = None) -> Player:
        """Starts to play, in the running event loop.

        `character` and `text` are as in `Hello`. `renew` gives a token whenever there is no valid
        one. `listener` is called with each event, while the scene is as that event left it.
        `patience` is how many seconds to keep trying to resume, and by default there is no limit.
        """
        hello = game.Hello(token=token, character=character, text=text, compact_motion=True)
        return Player(self._connect, hello, renew, listener, patience)

    async def describe(self) -> game.DescribeResponse:
        return await self._call(game.DescribeRequest(), game.DescribeResponse)

    async def register(self, request: game.RegisterRequest) -> game.RegisterResponse:
        return await self._call(request, game.RegisterResponse)

    async def login(self, request: game.LoginRequest) -> game.LoginResponse:
        return await self._call(request, game.LoginResponse)

    async def sign_in(self, request: game.SignInRequest) -> game.SignInResponse:
        return await self._call(request, game.SignInResponse)

    async def sign_out(self, request: game.SignOutRequest) -> game.SignOutResponse:
        return await self._call(request, game.SignOutResponse)

    async def manage_account(self,
                             request: game.ManageAccountRequest) -> game.ManageAccountResponse:
        return await self._call(request, game.ManageAccountResponse)

    async def export_account(self,
                             request: game.ExportAccountRequest) -> game.ExportAccountResponse:
        return await self._call(request, game.ExportAccountResponse)

    async def erase_account(self, request: game.EraseAccountRequest) -> game.EraseAccountResponse:
        return await self._call(request, game.EraseAccountResponse)

    async def login_or_register(self, name: str, password: str, kind: str = "") -> str:
        """Returns a token. Only registering tells a new name from a wrong password."""
        try:
            return (await self.login(game.LoginRequest(name=name, password=password))).token
        except UmweltError as refusal:
            if refusal.code != grpc.StatusCode.UNAUTHENTICATED:
                raise
            try:
                request = game.RegisterRequest(name=name, password=password, kind=kind)
                return (await self.register(request)).token
            except UmweltError as error:
                raise (refusal if error.code == grpc.StatusCode.ALREADY_EXISTS else error) from None

    def _connect(self) -> grpc.aio.Channel:
        if self._credentials:
            return grpc.aio.secure_channel(self._address, self._credentials, CHANNEL_OPTIONS)
        return grpc.aio.insecure_channel(self._address, CHANNEL_OPTIONS)

    async def _call(self, request: Message, response: type[Response]) -> Response:
        path = "/umwelt.v1.Game/" + type(request).__name__.removesuffix("Request")
        give_up_at = time.monotonic() + self._patience
        while True:
            try:
                async with self._connect() as channel:
                    call = channel.unary_unary(path, type(request).SerializeToString,
                                               response.FromString)
                    return cast(Response, await call(request, timeout=CALL_TIMEOUT))
            except grpc.RpcError as error:
                trailers = {key: value for key, value in error.trailing_metadata() or ()}
                asked = int(trailers.get("grpc-retry-pushback-ms", -1)) / 1000
                # Jitter, so that clients that were refused together do not retry together.
                delay = asked * random.uniform(1, 1.5)
                if delay < 0 or time.monotonic() + delay > give_up_at:
                    raise UmweltError(error.code(), error.details()) from None
            await asyncio.sleep(delay)

"""A Game service on both transports, whose every frame and answer a test gives."""

import contextlib
import http.server
import json
import queue
import threading
from concurrent.futures import ThreadPoolExecutor

import grpc
import wsproto
from google.protobuf import json_format
from wsproto import events

from tests.sdks.harness.link import hang_up

END = "end"
HTTP_STATUSES = {"ALREADY_EXISTS": 409, "NOT_FOUND": 404, "RESOURCE_EXHAUSTED": 429,
                 "UNAUTHENTICATED": 401, "UNAVAILABLE": 503}


class FakeStream:
    """Requests are in protobuf's JSON. To put None, or a code's name, among the frames ends it."""

    def __init__(self):
        self.requests = queue.SimpleQueue()
        self.frames = queue.SimpleQueue()


class FakeServer:
    """Each Login takes the next of `logins`: a token, or an error with perhaps `retry_seconds`."""

    def __init__(self, game):
        self.game = game
        self.streams = queue.SimpleQueue()
        self.logins = queue.SimpleQueue()
        self.opened = []

    def open_stream(self):
        self.opened.append(stream := FakeStream())
        self.streams.put(stream)
        return stream

    def close(self):
        for stream in self.opened:
            stream.frames.put(None)


class FakeGrpcServer(FakeServer):
    def __init__(self, game):
        super().__init__(game)
        self.server = grpc.server(ThreadPoolExecutor(16), [grpc.method_handlers_generic_handler(
            "umwelt.v1.Game", {
                "Play": grpc.stream_stream_rpc_method_handler(
                    self.play, game.PlayRequest.FromString, game.PlayResponse.SerializeToString),
                "Login": grpc.unary_unary_rpc_method_handler(
                    self.login, None, game.LoginResponse.SerializeToString)})])
        self.address = f"127.0.0.1:{self.server.add_insecure_port('127.0.0.1:0')}"
        self.server.start()

    def close(self):
        super().close()
        self.server.stop(None).wait()

    def login(self, _, context):
        answer = self.logins.get_nowait()
        if "retry_seconds" in answer:
            context.set_trailing_metadata(
                [("grpc-retry-pushback-ms", str(answer["retry_seconds"] * 1000))])
        if "error" in answer:
            context.abort(grpc.StatusCode[answer["error"]], "refused")
        return self.game.LoginResponse(**answer)

    def play(self, requests, context):
        stream = self.open_stream()

        def read():
            with contextlib.suppress(grpc.RpcError):
                for request in requests:
                    stream.requests.put(json_format.MessageToDict(request))
                stream.requests.put(END)

        threading.Thread(target=read, daemon=True).start()
        while isinstance(frame := stream.frames.get(), self.game.PlayResponse):
            yield frame
        context.abort(grpc.StatusCode[frame or "UNAVAILABLE"], "cut")


class FakeWebServer(FakeServer):
    def __init__(self, game):
        super().__init__(game)
        self.server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), WebHandler)
        self.server.fake = self
        self.address = f"127.0.0.1:{self.server.server_port}"
        threading.Thread(target=self.server.serve_forever, args=(0.05,)).start()

    def close(self):
        super().close()
        self.server.shutdown()
        self.server.server_close()


class WebHandler(http.server.BaseHTTPRequestHandler):
    disable_nagle_algorithm = True

    def log_message(self, *_):
        pass

    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        answer = self.server.fake.logins.get_nowait()
        self.send_response(HTTP_STATUSES.get(answer.get("error"), 200))
        if "retry_seconds" in answer:
            self.send_header("Retry-After", answer["retry_seconds"])
        self.end_headers()
        body = {"code": answer["error"], "message": "refused"} if "error" in answer else answer
        self.wfile.write(json.dumps(body).encode())

    def do_GET(self):
        self.websocket = wsproto.WSConnection(wsproto.ConnectionType.SERVER)
        headers = [(name.encode(), value.encode()) for name, value in self.headers.items()]
        self.websocket.initiate_upgrade_connection(headers, self.path)
        [subprotocol] = next(self.websocket.events()).subprotocols
        self.binary = subprotocol == "umwelt.v1.proto"
        self.wfile.write(self.websocket.send(events.AcceptConnection(subprotocol)))
        stream = self.server.fake.open_stream()
        threading.Thread(target=self.read, args=(stream,), daemon=True).start()
        with contextlib.suppress(OSError, wsproto.utilities.LocalProtocolError):
            self.write(stream)
        hang_up(self.connection)

    def write(self, stream):
        while isinstance(frame := stream.frames.get(), self.server.fake.game.PlayResponse):
            data = frame.SerializeToString() if self.binary else json_format.MessageToJson(frame)
            self.wfile.write(self.websocket.send(events.Message(data)))
        if frame:
            code = 4000 + grpc.StatusCode[frame].value[0]
            self.wfile.write(self.websocket.send(events.CloseConnection(code, "cut")))

    def read(self, stream):
        parts = []
        with contextlib.suppress(OSError):
            while received := self.connection.recv(65536):
                self.websocket.receive_data(received)
                for event in self.websocket.events():
                    if isinstance(event, events.Message):
                        parts.append(event.data)
                        if event.message_finished:
                            stream.requests.put(self.decode(parts[0][:0].join(parts)))
                            parts.clear()

    def decode(self, data):
        if data == "":
            return END
        request = self.server.fake.game.PlayRequest
        return json_format.MessageToDict(
            request.FromString(data) if self.binary else json_format.Parse(data, request()))

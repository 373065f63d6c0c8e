"""An OpenID Connect issuer on loopback, which signs with PyJWT."""

import http.server
import json
import threading
import time

import jwt
from cryptography.hazmat.primitives.asymmetric import ec, rsa

AUDIENCE = "the-game"
DISCOVERY = "/.well-known/openid-configuration"


class Key:
    def __init__(self, kid, algorithm="ES256", bits=2048):
        self.kid, self.algorithm = kid, algorithm
        self.private = (ec.generate_private_key(ec.SECP256R1()) if algorithm == "ES256"
                        else rsa.generate_private_key(65537, bits))

    def jwk(self, **more):
        public = self.private.public_key()
        if self.algorithm != "ES256":
            fields = json.loads(jwt.algorithms.RSAAlgorithm.to_jwk(public))
        else:
            # PyJWT 2.6 drops a coordinate's leading zeros, which RFC 7518 forbids.
            point = public.public_numbers()
            x, y = (jwt.utils.base64url_encode(n.to_bytes(32)).decode() for n in (point.x, point.y))
            fields = {"kty": "EC", "crv": "P-256", "x": x, "y": y}
        return {**fields, "kid": self.kid, **more}


class Issuer(http.server.ThreadingHTTPServer):
    """Answers each path in `pages` with that JSON, or for a text with a redirect to it."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests = []
        self.pages = {DISCOVERY: {"issuer": self.url, "jwks_uri": self.url + "/keys"}}
        self.publish(Key("first"))
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def publish(self, key, *others):
        self.key = key
        self.pages["/keys"] = {"keys": [each.jwk() for each in (key, *others)]}

    def claims(self, **changes):
        """A claim that is given as None is left out."""
        claims = {"iss": self.url, "aud": AUDIENCE, "sub": "ann", "exp": int(time.time()) + 3600}
        return {name: value for name, value in {**claims, **changes}.items() if value is not None}

    def sign(self, key=None, headers=None, **changes):
        key = key or self.key
        return jwt.encode(self.claims(**changes), key.private, key.algorithm,
                          {"kid": key.kid, **(headers or {})})


class Handler(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        page = self.server.pages.get(self.path)
        self.send_response(404 if page is None else 302 if isinstance(page, str) else 200)
        if isinstance(page, str):
            self.send_header("Location", page)
        self.end_headers()
        self.wfile.write(json.dumps(page).encode())

    def log_message(self, *_):
        pass

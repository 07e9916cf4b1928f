"""A PostgreSQL client on a bare loopback socket: it sends exactly the bytes it is given and names each reply."""

from __future__ import annotations

import base64
import functools
import hashlib
import hmac
import re
import secrets
import socket
import ssl
import struct
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from harness.server import PASSWORD, PATIENCE, USER

Row = list[str | None]


class Failed(AssertionError):
    """The server did not do what a test expects."""


class Lost(Failed):
    """The server closed the connection."""


def require(condition: object, problem: str) -> None:
    if not condition:
        raise Failed(problem)


# What a client sends.

def i16(*numbers: int) -> bytes:
    return b"".join((number & 0xFFFF).to_bytes(2) for number in numbers)


def i32(*numbers: int) -> bytes:
    return struct.pack(f"!{len(numbers)}i", *numbers)


def encoded(text: str | bytes) -> bytes:
    return text.encode() if isinstance(text, str) else text


def strings(*texts: str | bytes) -> bytes:
    return b"".join(encoded(text) + b"\0" for text in texts)


def cells(*values: str | bytes | None) -> bytes:
    """A count, then each value after its length: the layout of parameters, DataRow and a binary COPY row."""
    return i16(len(values)) + b"".join(i32(-1) if v is None else i32(len(encoded(v))) + encoded(v) for v in values)


def message(kind: str, body: bytes = b"") -> bytes:
    return kind.encode() + i32(len(body) + 4) + body


def startup(version: tuple[int, int] = (3, 0), **given: str) -> bytes:
    """A StartupMessage. An empty value leaves that parameter out."""
    pairs = {"user": USER, "database": "postgres"} | given
    return message("", i16(*version) + b"".join(strings(k, v) for k, v in pairs.items() if v) + b"\0")


def query(sql: str | bytes) -> bytes:
    return message("Q", strings(sql))


def parse(sql: str, name: str = "", types: Sequence[int] = ()) -> bytes:
    return message("P", strings(name, sql) + i16(len(types)) + i32(*types))


def bind(*values: str | bytes | None, statement: str = "", portal: str = "",
         formats: Sequence[int] = (), results: Sequence[int] = ()) -> bytes:
    return message("B", strings(portal, statement) + i16(len(formats), *formats) + cells(*values)
                   + i16(len(results), *results))


def describe(kind: str, name: str = "") -> bytes:
    """Kind is S for a statement or P for a portal, here and in close."""
    return message("D", strings(kind + name))


def close(kind: str, name: str = "") -> bytes:
    return message("C", strings(kind + name))


def execute(portal: str = "", rows: int = 0) -> bytes:
    return message("E", strings(portal) + i32(rows))


def one_shot(sql: str, *values: str | bytes | None) -> bytes:
    return parse(sql) + bind(*values) + execute()


def copy_data(data: str | bytes) -> bytes:
    return message("d", encoded(data))


SYNC, FLUSH, COPY_DONE, TERMINATE = (message(kind) for kind in "SHcX")
CANCEL_CODE, SSL_REQUEST, GSSENC_REQUEST = i16(1234, 5678), message("", i16(1234, 5679)), message("", i16(1234, 5680))


# What a server replies.

_BARE = {"": "Closed", "1": "Parsed", "2": "Bound", "3": "Released", "n": "NoData", "s": "Suspended",
         "I": "Empty", "c": "CopyDone"}


class Column(NamedTuple):
    name: str
    type: int
    size: int
    modifier: int
    format: int


class Reply(NamedTuple):
    kind: str  # empty once the server has closed the connection
    body: bytes

    def fields(self) -> dict[str, str]:
        return {part[0]: part[1:] for part in self.body.decode(errors="replace").split("\0") if part}

    def columns(self) -> list[Column]:
        found, rest = [], self.body[2:]
        for _ in range(int.from_bytes(self.body[:2])):
            name, rest = rest.split(b"\0", 1)
            found.append(Column(name.decode(), *struct.unpack_from("!6xIhih", rest)))
            rest = rest[18:]
        require(not rest, "RowDescription is longer than its columns")
        return found

    def row(self) -> Row:
        found: Row = []
        at = 2
        for _ in range(int.from_bytes(self.body[:2])):
            size, = struct.unpack_from("!i", self.body, at)
            found.append(None if size == -1 else shown(self.body[at + 4:at + 4 + size]))
            at += 4 + max(size, 0)
        require(at == len(self.body), "DataRow's length is not that of its values")
        return found

    def __str__(self) -> str:
        kind, body = self
        match kind:
            case "R":
                return f"Auth({int.from_bytes(body[:4])})"
            case "K":
                return "Key"
            case "v":
                major, minor = struct.unpack_from("!HH", body)
                return _token("Negotiate", [f"{major}.{minor}", *sorted(body[8:].decode().split("\0")[:-1])])
            case "Z":
                return f"Ready({shown(body)})"
            case "C":
                return f"Complete({shown(body.removesuffix(bytes(1)))})"
            case "E":
                return f"{self.fields().get('V', 'ungraded').title()}({self.fields().get('C')})"
            case "t":
                return _token("Parameters", struct.unpack(f"!2x{int.from_bytes(body[:2])}I", body))
            case "T":
                return _token("Columns", [f"{c.name}:{c.type}{':binary' * c.format}" for c in self.columns()])
            case "D":
                return _token("Row", ["NULL" if value is None else value for value in self.row()])
            case "G" | "H":
                formats = struct.unpack(f"!3x{int.from_bytes(body[1:3])}h", body)
                require(set(formats) <= {body[0]}, "a COPY column's format is not the stream's")
                return _token("CopyIn" if kind == "G" else "CopyOut", ["binary" if body[0] else "text", len(formats)])
            case "d":
                return f"CopyData({shown(body)})"
        return _BARE[kind] if kind in _BARE and not body else f"Unknown({kind!r},{body[:20].hex()})"


def shown(value: bytes) -> str:
    """Text as it is; anything else as 0x and hex digits."""
    text = value.decode(errors="replace")
    return "0x" + value.hex() if re.search("[\0-\x08\x0b-\x1f\ufffd]", text) else text


def _token(name: str, parts: Sequence[object]) -> str:
    return f"{name}({','.join(map(str, parts))})"


@dataclass
class Result:
    rows: list[Row] = field(default_factory=list)
    tag: str = ""
    error: str = ""  # the SQLSTATE
    message: str = ""  # all the error's fields

    def __str__(self) -> str:
        return f"error {self.message}"[:200] if self.error else f"{self.tag} {self.rows[:3]}"[:200]


@functools.cache
def _salted(password: str, salt: bytes, iterations: int) -> bytes:
    return hashlib.pbkdf2_hmac("sha256", password.encode(), salt, iterations)


class Client:
    """One connection. ParameterStatus and NoticeResponse may come at any time, so they are set aside as they arrive."""

    def __init__(self, port: int, timeout: float = PATIENCE) -> None:
        self.port, self.timeout = port, timeout
        self.socket = socket.create_connection(("127.0.0.1", port), timeout)
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.input = self.socket.makefile("rb")
        self.parameters: dict[str, str] = {}
        self.notices: list[dict[str, str]] = []
        self.key = b""  # BackendKeyData: the process id, then the secret
        self.ready = False  # was the last reply ReadyForQuery?
        self.trickle = False  # send one byte to a packet

    def __enter__(self) -> Client:
        return self

    def __exit__(self, *_: object) -> None:
        self.hang_up()

    def hang_up(self, reset: bool = False) -> None:
        if reset:
            self.socket.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
        self.ready = False
        self.input.close()
        self.socket.close()

    def send(self, *parts: bytes) -> None:
        data = b"".join(parts)
        if not self.trickle:
            return self.socket.sendall(data)
        for byte in data:
            self.socket.sendall(bytes([byte]))
            time.sleep(0.001)

    def read(self) -> Reply:
        for _ in range(1000):
            reply = self._next()
            if reply.kind == "S":
                name, value, _end = reply.body.decode().split("\0")
                self.parameters[name] = value
            elif reply.kind == "N":
                self.notices.append(reply.fields())
            else:
                self.key = reply.body if reply.kind == "K" else self.key
                self.ready = reply.kind == "Z"
                return reply
        raise Failed("notices without end")

    def _next(self) -> Reply:
        try:
            head = self.input.read(5)
            size = int.from_bytes(head[1:]) - 4
            if len(head) < 5:
                return Reply("", b"")
            if not 0 <= size < 1 << 28:
                raise Failed(f"not a message: {head!r}")
            body = self.input.read(size)
        except ConnectionError:
            return Reply("", b"")
        return Reply(chr(head[0]), body) if len(body) == size else Reply("", b"")

    def expect(self, wanted: str, *sent: bytes) -> list[Reply]:
        """Send, then read the replies in `wanted`. One marked `?` may be missing; a bare name matches any content."""
        self.send(*sent)
        replies: list[Reply] = []
        reply = None
        for token, optional in re.findall(r"(\w+(?:\([^)]*\))?)(\??)", wanted):
            try:
                reply = reply or self.read()
                got = str(reply)
            except TimeoutError:
                got, optional = f"nothing for {self.timeout} s", ""
            if reply and token in (got, got.partition("(")[0]):
                replies.append(reply)
                reply = None
            elif not optional:
                hint = reply.fields().get("M", "") if reply and reply.kind == "E" else ""
                raise Failed(f"expected {token!r:.200}, got {got!r:.200} {hint}\n"
                             f"    as reply {len(replies) + 1} of {wanted!r:.300}\n    to {b''.join(sent)!r:.300}")
        return replies

    def result(self) -> Result:
        """Everything up to ReadyForQuery."""
        result = Result()
        for _ in range(2_000_000):
            reply = self.read()
            match reply.kind:
                case "D":
                    result.rows.append(reply.row())
                case "C":
                    result.tag = shown(reply.body[:-1])
                case "E":
                    result.error, result.message = reply.fields()["C"], " ".join(reply.fields().values())
                case "Z":
                    return result
                case "":
                    raise Lost(f"the connection was closed {result.message}")
        raise Failed("a result without end")

    def ask(self, sql: str) -> Result:
        self.send(query(sql))
        return self.result()

    def run(self, sql: str) -> list[Row]:
        """The rows of a statement that must succeed."""
        result = self.ask(sql)
        require(not result.error, f"{sql[:150]}: {result}")
        return result.rows

    def start_tls(self, alpn: bool = False) -> ssl.SSLSocket:
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        context.check_hostname, context.verify_mode = False, ssl.CERT_NONE  # the throwaway server signs for itself
        if alpn:
            context.set_alpn_protocols(["postgresql"])
        self.input.close()
        self.socket = secure = context.wrap_socket(self.socket)
        self.input = secure.makefile("rb")
        return secure

    def prove(self, password: str = PASSWORD) -> bytes:
        """SCRAM-SHA-256 up to the client's proof. Returns the AuthenticationSASLFinal that the password implies."""
        offer, = self.expect("Auth(10)")
        require(b"SCRAM-SHA-256" in offer.body[4:].split(b"\0"), "SCRAM-SHA-256 is not offered")
        nonce = secrets.token_hex(12)
        first = f"n=,r={nonce}"
        reply, = self.expect("Auth(11)", message("p", strings("SCRAM-SHA-256") + cells(f"n,,{first}")[2:]))
        challenge = reply.body[4:].decode()
        terms = {term[0]: term[2:] for term in challenge.split(",")}
        require(terms["r"].startswith(nonce) and terms["r"] != nonce, "the server's nonce does not extend the client's")
        salted = _salted(password, base64.b64decode(terms["s"]), int(terms["i"]))
        final = f"c=biws,r={terms['r']}"
        transcript = f"{first},{challenge},{final}".encode()
        key = hmac.digest(salted, b"Client Key", "sha256")
        signature = hmac.digest(hashlib.sha256(key).digest(), transcript, "sha256")
        self.send(message("p", f"{final},p=".encode() + base64.b64encode(bytes(a ^ b for a, b in zip(key, signature)))))
        return i32(12) + b"v=" + base64.b64encode(
            hmac.digest(hmac.digest(salted, b"Server Key", "sha256"), transcript, "sha256"))

    def authenticate(self, then: str = "Auth(0) Key Ready(I)") -> None:
        signature = self.prove()
        require(self.expect(f"Auth(12) {then}")[0].body == signature, "the server's SCRAM signature is wrong")

    def log_in(self, version: tuple[int, int] = (3, 0), **parameters: str) -> Client:
        self.send(startup(version, **parameters))
        self.authenticate()
        return self

    def cancel(self, key: bytes | None = None) -> None:
        """Ask, on a second connection, that this one's statement be cancelled."""
        with Client(self.port, self.timeout) as other:
            other.expect("Closed", message("", CANCEL_CODE + (key or self.key)))


def session(port: int, timeout: float = PATIENCE) -> Client:
    return Client(port, timeout).log_in()

"""Carries length-prefixed messages over a socket."""

import socket
from collections.abc import Callable
from selectors import EVENT_READ, EVENT_WRITE
from typing import Any

import msgspec

from grader.runtime.wire.messages import Message, Operate, Returned, ToJudge, ToStudent

_HEADER = 8
_encode = msgspec.msgpack.Encoder().encode
_DECODERS: dict[str, "msgspec.msgpack.Decoder[Any]"] = {
    "judge": msgspec.msgpack.Decoder(ToJudge),
    "student": msgspec.msgpack.Decoder(ToStudent),
}


class Broken(BaseException):
    """The other side has gone, or sent something that is not a message."""


class Channel:
    """`tick` is told before each wait for the socket, and may raise to end the wait."""

    def __init__(self, link: socket.socket, side: str, limit: int) -> None:
        self._link = link
        self._decode = _DECODERS[side].decode
        self._limit = limit
        self._received = bytearray()
        self.tick: Callable[[int], None] = lambda event: None

    def ask(self, request: Message, serve: Callable[[Operate], Returned]) -> Message:
        """Returns the reply, serving the callbacks that come before it."""
        self.send(request)
        while isinstance(reply := self.receive(), Operate):
            self.send(serve(reply))
        return reply

    def send(self, message: Message) -> None:
        body = _encode(message)
        rest = memoryview(len(body).to_bytes(_HEADER) + body)
        while rest:
            rest = rest[self._transfer(self._link.send, rest, EVENT_WRITE) :]

    def receive(self) -> Message:
        size = int.from_bytes(self._take(_HEADER))
        if size > self._limit:
            raise Broken
        try:
            message: Message = self._decode(self._take(size))
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
            raise Broken from None
        return message

    def _take(self, size: int) -> bytearray:
        while len(self._received) < size:
            self._received += self._transfer(self._link.recv, 2**16, EVENT_READ)
        taken = self._received[:size]
        del self._received[:size]
        return taken

    def _transfer(self, send_or_receive: Callable[[Any], Any], argument: object, event: int) -> Any:
        timed_out = False
        while True:
            # A send seldom has to wait, so the time before one says nothing of the other side.
            if event == EVENT_READ or timed_out:
                self.tick(event)
            try:
                result = send_or_receive(argument)
            except TimeoutError:
                timed_out = True
                continue
            except OSError:
                raise Broken from None
            if not result:
                raise Broken
            return result

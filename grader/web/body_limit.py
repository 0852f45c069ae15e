"""Gives each request its own limit on size, before its body is read.

Waitress reads a whole body before the pages see it, and has one limit for all requests. A stranger
could then fill the disk with what only staff may send. This is the one place that uses waitress's
private classes; `test_too_large_is_refused_before_its_body_is_sent` shows that they still work.
"""

import copy
from collections.abc import Callable
from typing import Any

from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.utilities import RequestEntityTooLarge

from grader.limits import MB


def limit_bodies(server: Any, allowance_mb: Callable[[str], int]) -> None:
    """`allowance_mb` takes a request's cookies, and says how far it may pass the server's limit."""

    class Parser(HTTPRequestParser):
        allowed_mb = 0

        def parse_header(self, header_plus: bytes) -> None:
            super().parse_header(header_plus)
            if self.chunked or self.content_length >= self.adj.max_request_body_size:
                self.allowed_mb = allowance_mb(self.headers.get("COOKIE", ""))
                self.adj = copy.copy(self.adj)
                self.adj.max_request_body_size += self.allowed_mb * MB

        def received(self, data: bytes) -> int:
            consumed: int = super().received(data)
            if isinstance(self.error, RequestEntityTooLarge):
                self.error.body = _refusal(self.allowed_mb)
            return consumed

    class Channel(HTTPChannel):
        parser_class = Parser

    server.channel_class = Channel


def _refusal(allowed_mb: int) -> str:
    if not allowed_mb:
        return "Nothing was taken. Sign in with your personal link, and send it again."
    return (
        f"Nothing was taken: the limit is {allowed_mb} MB. "
        "Clear the notebook's outputs, or leave out large files."
    )

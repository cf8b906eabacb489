"""Undo the transfer and content codings of an archived HTTP response.

Some archivers undo a coding and leave its header, so each is undone only if the body has its form.
"""

import io
import re
import zlib

import brotli
from zstandard import ZstdDecompressor, ZstdError

from namedis.pages.decoding import is_attachment, is_noise
from stream.messages.decoding import MAX_MESSAGE_BYTES

_CHUNK = re.compile(rb"(?:\r?\n)?([0-9a-fA-F]{1,8})[ \t]*(?:;[^\r\n]*+)?\r?\n")
_ENOUGH = MAX_MESSAGE_BYTES + 1
_MAX_CODINGS = 4


def decoded_body(body: bytes, transfer_encoding: str, content_encoding: str) -> bytes:
    """The body as its author wrote it, cut just past the size limit. Raises `ValueError`."""
    codings = re.findall(r"[\w-]+", f"{content_encoding},{transfer_encoding}".lower())
    for coding in reversed(codings[-_MAX_CODINGS:]):
        try:
            body = _undo(coding, body) if len(body) < _ENOUGH else body
        except (zlib.error, brotli.error, ZstdError):
            if not _is_plain(body):
                raise ValueError(f"its body is not {coding}") from None
    return body


def _undo(coding: str, body: bytes) -> bytes:
    match coding:
        case "chunked":
            return _joined_chunks(body)
        case "gzip" | "x-gzip" | "deflate":
            return _inflated(body)
        case "br":
            return _whole(brotli.Decompressor().process(body, output_buffer_limit=_ENOUGH))
        case "zstd":
            reader = ZstdDecompressor().stream_reader(io.BytesIO(body), read_across_frames=True)
            return reader.read(_ENOUGH)
    # Servers also send "none", "identity", "utf-8" and the like, and browsers ignore those.
    return body


def _joined_chunks(body: bytes) -> bytes:
    chunks, place = [], 0
    while (chunk := _CHUNK.match(body, place)) and (size := int(chunk[1], 16)):
        place = chunk.end() + size
        chunks.append(body[chunk.end() : place])
    # A body that was cut short ends inside a chunk. One that merely begins with a number goes on.
    return b"".join(chunks) if chunk or (place >= len(body) - 12 and chunks) else body


def _inflated(body: bytes) -> bytes:
    has_header = body.startswith(b"\x1f\x8b") or (
        body[:1] in b"\x08\x18\x28\x38\x48\x58\x68\x78" and not int.from_bytes(body[:2]) % 31
    )
    inflater = zlib.decompressobj(32 + zlib.MAX_WBITS if has_header else -zlib.MAX_WBITS)
    content = inflater.decompress(body, _ENOUGH)
    # Plain text can pass for the start of a raw stream.
    return content if has_header or not _is_plain(body) or inflater.eof else body


def _whole(content: bytes) -> bytes:
    if not content:
        raise brotli.error
    return content


def _is_plain(body: bytes) -> bool:
    start = body[:512].decode("latin-1")
    return is_attachment(body) or (not is_noise(start) and ("<" in start or " " in start))

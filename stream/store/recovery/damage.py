"""What reading a damaged value raises, as opposed to a server that is away."""

import struct
import zlib

import msgspec
import zstandard
from redis.exceptions import ResponseError

DAMAGE = (
    LookupError,
    TypeError,
    ValueError,
    struct.error,
    zlib.error,
    msgspec.DecodeError,
    zstandard.ZstdError,
    ResponseError,
)

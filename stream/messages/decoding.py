"""From a message's bytes to a JSON object."""

import json
import re
from typing import Any

import orjson

from namedis.errors import Rejected
from namedis.text.folding import well_formed
from namedis.text.possessive import compile_possessive

MAX_MESSAGE_BYTES = 8 << 20

# An escaped backslash and a whole pair are matched, to be kept, so that only a lone half is not.
_ESCAPE = compile_possessive(
    r"((?:\\\\)++|\\ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2})|\\ud[89a-f][0-9a-f]{2}", re.IGNORECASE
)
_KINDS = {list: "an array", dict: "an object", str: "text", bool: "true or false"}

Record = dict[str, Any]


def decode(raw: bytes) -> Record:
    """The object in a message. Raises `Rejected`."""
    if len(raw) > MAX_MESSAGE_BYTES:
        raise too_large()
    try:
        record = orjson.loads(raw)
        # orjson rounds an integer past 64 bits, which would make two ids one.
        if type(record) is dict and type(record.get("id")) is float:
            record = _decode_leniently(raw)
    except orjson.JSONDecodeError:
        record = _decode_leniently(raw)
    if type(record) is not dict:
        raise Rejected("not_an_object", f"The message is {kind_of(record)}, not a JSON object.")
    return record


def too_large() -> Rejected:
    return Rejected("too_large", "The message is over 8 MiB.")


def kind_of(value: object) -> str:
    """A JSON value's type, for a sentence."""
    return "null" if value is None else _KINDS.get(type(value), "a number")


def _decode_leniently(raw: bytes) -> Any:
    """Take what common encoders write and orjson refuses: a BOM, a lone surrogate, NaN."""
    try:
        # pandas writes NaN for an empty cell.
        return json.loads(_mended(raw), strict=False, parse_constant=lambda _: None)
    except RecursionError:
        raise Rejected("too_deep", "The message's JSON is nested too deeply.") from None
    except UnicodeDecodeError as error:
        detail = f"Byte {error.start} of the message is not UTF-8; send raw pages as html_base64."
        raise Rejected("invalid_encoding", detail) from None
    except json.JSONDecodeError as error:
        cause = f"{error.msg.removesuffix(' at')} at character {error.pos + 1}"
        raise Rejected("invalid_json", f"The message is not JSON: {cause}.") from None
    except ValueError:
        raise Rejected("invalid_json", "The message holds a number with no end.") from None


def _mended(raw: bytes) -> str:
    text = well_formed(raw.decode("utf-8-sig", "surrogatepass"))
    return _ESCAPE.sub(lambda found: found[1] or "\ufffd", text)

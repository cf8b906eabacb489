"""Logs on standard error: one line an event, as text or JSON."""

import logging
import sys
from datetime import UTC, datetime

import orjson

from stream.terminal import printable

# The Kafka clients log every failed attempt of an outage, which the worker reports once.
_LIBRARY_LEVELS = {
    "aiokafka": logging.CRITICAL,
    "faust": logging.ERROR,
    "mode": logging.ERROR,
    "stream.worker.transport": logging.ERROR,  # Faust logs under the module of a subclass.
}


def start_logging(form: str = "text", level: str = "info") -> None:
    """Send all logs to standard error. At `debug` the libraries speak too."""
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(_Json() if form == "json" else _Text())
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.captureWarnings(True)
    logging.getLogger("stream").setLevel(level.upper())
    for library, quiet in _LIBRARY_LEVELS.items():
        logging.getLogger(library).setLevel(logging.INFO if level == "debug" else quiet)


class _Text(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        lines = [f"{_time(record)} {record.levelname} {record.getMessage()}"]
        if record.exc_info:
            lines += [f"  {line}" for line in self.formatException(record.exc_info).split("\n")]
        return "\n".join(map(printable, lines))


class _Json(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        entry = {
            "time": _time(record),
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": printable(record.getMessage()),
        }
        if record.exc_info:
            lines = self.formatException(record.exc_info).split("\n")
            entry["traceback"] = "\n".join(map(printable, lines))
        return orjson.dumps(entry).decode()


def _time(record: logging.LogRecord) -> str:
    return datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds")

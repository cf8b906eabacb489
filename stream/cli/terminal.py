"""Moved to `stream.terminal`."""

from stream.terminal import printable

__all__ = ["printable"]

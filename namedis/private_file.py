"""Write a file that holds personal data."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO


@contextmanager
def private_file(path: Path, mode: int = 0o600) -> Iterator[BinaryIO]:
    """A new file, by default for its owner alone. An older one stays until this one is whole.

    A pipe or a device is written to, and never replaced.
    """
    if path.exists() and not path.is_file():
        with path.open("wb") as stream:
            yield stream
        return
    path = path.resolve()
    with tempfile.TemporaryDirectory(prefix=".namedis-", dir=path.parent) as folder:
        with (partial := Path(folder, "partial")).open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        partial.chmod(mode)
        partial.replace(path)

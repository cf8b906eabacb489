"""Set Python and its allocator up for a process with threads and a large cache."""

import ctypes
import gc
import platform
import sys

from namedis import Disambiguator, Document

_GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
# From glibc's malloc.h.
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8
_SAMPLE = """<title>Ada Early, glaciologist</title>
<p>Ada Early (born 7 July 1971 in Celje, Slovenia) is a professor of glaciology at the Verna
Institute in Graz. She lives in Steiermark, and has written about radar with Pavo Drenk.
<p>Ada Early ist eine Glaziologin, die mit ihren Kollegen seit vielen Jahren in den Alpen forscht.
"""


def load_tables() -> None:
    """Assign a page, which loads the tables that nearly any stream needs. That takes seconds."""
    Disambiguator().add(Document("Ada Early", url="https://example.org/ada", html=_SAMPLE))


def tune_interpreter() -> None:
    """Call before the worker takes partitions, which would else wait for its tables."""
    # While a thread works on a large name, the loop waits this long after each array operation.
    # A page then takes twice its time; with 1 ms four times, and with 0.05 ms no less than twice.
    sys.setswitchinterval(0.0002)
    if _GLIBC:
        # Else each thread's heap keeps its own peak, and large arrays leave holes in all of them.
        _GLIBC.mallopt(_M_ARENA_MAX, 1)
        _GLIBC.mallopt(_M_MMAP_THRESHOLD, 600 << 10)
        _GLIBC.mallopt(_M_TRIM_THRESHOLD, 16 << 20)
    # A collection stops every thread. The young ones stay short, and the full one, which walks the
    # whole cache, is rare.
    gc.set_threshold(5_000, 4, 2_000)
    load_tables()
    gc.collect()
    gc.freeze()
    release_memory()


def release_memory() -> None:
    """Give the holes in the heap back to the system. It takes some 10 ms."""
    if _GLIBC:
        _GLIBC.malloc_trim(0)

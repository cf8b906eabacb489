"""Share the event loop between computing and I/O."""

import asyncio
import time

_SLICE_SECONDS = 0.02


class Slices:
    """Lets any number of tasks compute in one round of the loop, until its time is spent.

    What they then send leaves together, in one request. Work on the loop is also far cheaper
    than in threads, where each array operation gives the GIL away.
    """

    def __init__(self) -> None:
        self._end: float | None = None

    async def wait(self) -> float:
        """Wait for a round with time left. Returns when that ends, by `time.monotonic`."""
        while self._end is not None and time.monotonic() > self._end:
            await asyncio.sleep(0)
        if self._end is None:
            self._end = time.monotonic() + _SLICE_SECONDS
            asyncio.get_running_loop().call_soon(self._close)
        return self._end

    def _close(self) -> None:
        self._end = None

"""The server's clock, as it looks from here."""

import time
from collections import deque

SAMPLES = 32


class ServerClock:
    """Goes by the frame that came quickest, among the latest."""

    def __init__(self) -> None:
        self._offsets: deque[float] = deque(maxlen=SAMPLES)

    def reset(self) -> None:
        self._offsets.clear()

    def observe(self, time_ms: int) -> None:
        self._offsets.append(time_ms - time.monotonic() * 1000)

    def now(self) -> float:
        return time.monotonic() * 1000 + max(self._offsets, default=0)

"""How often something may happen."""

import time


class Allowance:
    """Up to `burst` at once, and then `per_second`. For one thread at a time."""

    def __init__(self, burst: int, per_second: float) -> None:
        self._burst, self._per_second = burst, per_second
        self._left, self._counted = float(burst), time.monotonic()

    def take(self) -> bool:
        now = time.monotonic()
        self._left, self._counted = min(self._burst, self._left + (now - self._counted) * self._per_second), now
        allowed = self._left >= 1
        self._left -= allowed
        return allowed

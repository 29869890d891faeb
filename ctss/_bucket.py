"""The one rate limiter: a bucket that leaks. It is told the time, in whatever unit its rate is in."""

from dataclasses import dataclass


@dataclass
class Bucket:
    size: float
    #: How much leaks away in one unit of time.
    rate: float
    level: float = 0.0
    _time: float = 0.0

    def add(self, amount: float, now: float) -> float:
        """Pour some in, even if it overflows. Gives the time until it no longer does."""
        self.level = max(0, self.level - (now - self._time) * self.rate) + amount
        self._time = now
        return max(0, self.level - self.size) / self.rate

    def take_in(self, amount: float, now: float) -> bool:
        """Pour some in only if there is room for it."""
        self.add(0, now)
        if fits := self.level + amount <= self.size:
            self.level += amount
        return fits

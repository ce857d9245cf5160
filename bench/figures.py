"""A measured figure beside its peer's or its limit. A ratio above 1 means that we are better."""

import math
from collections.abc import Callable
from statistics import median
from typing import NamedTuple

ROUNDS = 3


class Figure(NamedTuple):
    name: str
    ours: float
    peer: float | None
    ratio: float | None
    # The least ratio that is good enough.
    target: float | None
    unit: str
    # Where there is no peer, the ratio is to this.
    limit: float | None = None

    @property
    def is_missed(self) -> bool:
        return self.ratio is not None and self.target is not None and self.ratio < self.target


def rate(name: str, ours: float, peer: float, target: float | None, unit: str = "/s") -> Figure:
    return Figure(name, ours, peer, ours / peer, target, unit)


def at_most(name: str, ours: float, limit: float, unit: str) -> Figure:
    return Figure(name, ours, None, limit / ours, 1, unit, limit)


def at_least(name: str, ours: float, limit: float, unit: str) -> Figure:
    return Figure(name, ours, None, ours / limit, 1, unit, limit)


def plain(name: str, ours: float, unit: str) -> Figure:
    return Figure(name, ours, None, None, None, unit)


def percentile(seconds: list[float], share: float) -> float:
    """By nearest rank, in milliseconds."""
    return 1000 * sorted(seconds)[math.ceil(share * len(seconds)) - 1]


def alternating(*contenders: Callable[[], float]) -> list[float]:
    """Each one's median over rounds in which they take turns."""
    rounds = [[measure() for measure in contenders] for _ in range(ROUNDS)]
    return [median(results) for results in zip(*rounds, strict=True)]

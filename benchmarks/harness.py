"""Timing a job beside its peers: warmed, interleaved, checked, and reported as medians."""

import statistics
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from time import perf_counter
from typing import Any

SECONDS_PER_SIDE = 0.4
ROUNDS = 5


@dataclass
class Case:
    """One job. Each side is a function of no arguments that does all of it."""

    job: str
    ours: Callable[[], Any]
    peers: dict[str, Callable[[], Any]] = field(default_factory=dict)
    check: Callable[[Any, Any], bool] | None = None  #: (our answer, a peer's) -> do they agree?
    target: float | None = None  #: the least ratio wanted over the fastest peer
    work: tuple[float, str] | None = None  #: an amount and its unit, to report a rate
    floor: bool = False  #: the "peer" only touches the data once; it does not do the job


@dataclass
class SelfTimed:
    """A side's answer when it measures itself, such as a program that prints its own time."""

    seconds: float


@dataclass
class Timing:
    case: Case
    seconds: float
    peer: str | None
    peer_seconds: float | None

    @property
    def ratio(self):
        return self.peer_seconds and self.peer_seconds / self.seconds


def allowance(seconds):
    """A target given as a time, as the arguments of a `Case`."""
    return {"peers": {"the target": lambda: SelfTimed(seconds)}, "target": 1}


def once(side):
    """A slow side that runs once, however often it is asked."""
    times = []

    def run():
        if not times:
            began = perf_counter()
            side()
            times.append(SelfTimed(perf_counter() - began))
        return times[0]

    return run


def measure(case):
    sides = {"mazekit": case.ours} | case.peers
    answers = {name: side() for name, side in sides.items()}  # This also warms each side.
    for name in case.peers:
        if case.check and not case.check(answers["mazekit"], answers[name]):
            raise SystemExit(f"{case.job}: mazekit and {name} disagree")
    del answers
    samples = {name: [] for name in sides}
    for round_ in range(ROUNDS):
        for name, side in sides.items():
            if round_ < 3 or sum(samples[name]) < 3:  # Three runs must do for slow jobs.
                samples[name] += _sample(side)
    medians = {name: statistics.median(times) for name, times in samples.items()}
    peer = min(case.peers, key=medians.get, default=None)
    return Timing(case, medians["mazekit"], peer, medians.get(peer))


def _sample(side):
    times = []
    ends = perf_counter() + SECONDS_PER_SIDE / ROUNDS
    while not times or perf_counter() < ends:
        began = perf_counter()
        answer = side()
        took = perf_counter() - began
        times.append(answer.seconds if isinstance(answer, SelfTimed) else took)
    return times


def command(*arguments, **options):
    """A side that runs `mazekit ARGUMENTS` as a whole process."""

    def run():
        line = [sys.executable, "-m", "mazekit", *map(str, arguments)]
        done = subprocess.run(line, capture_output=True, **options)
        if done.returncode not in (0, 1, 3):
            raise SystemExit(done.stderr.decode())

    return run

"""A cloud in words, as a table and as plain values."""

import math
from typing import Any

import numpy as np

from mazekit.core.wording import duration
from mazekit.experiments.diffusion.cloud import Cloud
from mazekit.experiments.saving import plain
from mazekit.experiments.tables import Table, count, percent

_MOST_GOALS = 8  # that the text lists


def title(cloud: Cloud) -> str:
    """What was released."""
    words = f"{cloud.particles:,} {cloud.rule} particle{'s' * (cloud.particles > 1)}"
    if cloud.drift:
        words += f", drift {cloud.drift.direction} {cloud.drift.strength:.4g}"
    return f"{words}, {cloud.ticks:,} ticks, seed {cloud.seed}"


def summary(cloud: Cloud) -> dict[str, Any]:
    """All but the arrays that grow with the particles or the maze."""
    fit, arrived = cloud.fit(), cloud.arrivals[cloud.arrivals >= 0]
    names = "particles", "ticks", "seed", "rule", "seconds", "timed_out", "drift"
    facts = {name: getattr(cloud, name) for name in names}
    for name in ("times", "msd", "msd_error", "displacement", "out"):
        facts[name] = getattr(cloud, name).tolist()
    for name in ("exponent", "walk_dimension", "walk_dimension_error"):
        facts[name] = getattr(fit, name)
    facts["exponent_error"], facts["fit"] = fit.error, [fit.first, fit.last]
    facts["goals"] = cloud.maze.goals
    facts["exits"] = np.bincount(cloud.exits + 1, minlength=len(facts["goals"]) + 1)[1:].tolist()
    facts["first_arrival"] = int(arrived.min()) if len(arrived) else None
    facts["mean_arrival"] = float(arrived.mean()) if len(arrived) == cloud.particles else None
    return dict(plain(facts))


def table(cloud: Cloud) -> Table:
    """A row for each sampled tick."""
    columns = {
        "tick": [f"{tick:,}" for tick in cloud.times],
        "msd": [_figure(value) for value in cloud.msd],
        "±": [
            "" if math.isnan(error) else count(float(f"{error:.2g}")) for error in cloud.msd_error
        ],
    }
    if cloud.drift:
        for name, means in zip(("down", "across"), cloud.displacement.T, strict=True):
            columns[name] = [_figure(mean) for mean in means]
    if cloud.maze.goals:
        columns["out"] = [f"{out:,}" for out in cloud.out]
    return Table(title(cloud), [list(columns), *zip(*columns.values(), strict=True)])


def findings(cloud: Cloud) -> list[str]:
    """The exponent and the arrivals, a sentence each."""
    fit, facts, lines = cloud.fit(), summary(cloud), []
    if math.isfinite(fit.error):
        dimension = f"{fit.walk_dimension:.3f} ± {fit.walk_dimension_error:.3f}"
        lines.append(
            f"From tick {fit.first:,} to {fit.last:,}, msd grows with the exponent "
            f"{fit.exponent:.4f} ± {fit.error:.4f}: a walk dimension of {dimension}."
        )
    else:
        lines.append(
            f"Ticks {fit.first:,} to {fit.last:,} have too few times or particles to fit an "
            "exponent; --fit (fit=) chooses others."
        )
    if (first := facts["first_arrival"]) is not None:
        out, winner = sum(facts["exits"]), int(np.argmax(cloud.arrivals == first))
        share = percent(out / cloud.particles)
        lines.append(
            f"{out:,} got out ({share}); the first was particle {winner:,}, at tick {first:,}."
        )
    elif cloud.maze.goals:
        lines.append("None got out.")
    if facts["mean_arrival"] is not None and cloud.particles > 1:
        error = cloud.arrivals.std(ddof=1) / math.sqrt(cloud.particles)
        mean, median = _figure(facts["mean_arrival"]), _figure(float(np.median(cloud.arrivals)))
        lines.append(
            f"The mean arrival is at tick {mean} ± {count(error)}, the median at {median}."
        )
    if len(facts["exits"]) > 1 and first is not None:
        busiest = sorted(zip(facts["exits"], cloud.maze.goals, strict=True), key=lambda it: -it[0])
        shares = [f"{goal}: {out:,}" for out, goal in busiest[:_MOST_GOALS]]
        lines.append(f"By goal: {', '.join(shares)}{', ...' * (len(busiest) > _MOST_GOALS)}")
    stop = "The timeout stopped it after" if cloud.timed_out else "It took"
    return [*lines, f"{stop} {duration(cloud.seconds)}."]


def text(cloud: Cloud) -> str:
    """What the command prints."""
    return "\n".join([table(cloud).text(), "", *findings(cloud)])


def _figure(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.4g}"

"""A cloud's film: its first particles are released again, and looked at while they are paused."""

from collections.abc import Iterator

import numpy as np

from mazekit.core.search import Search
from mazekit.experiments.diffusion.cloud import Cloud
from mazekit.gas.spreading import Spreading
from mazekit.render.scene import Scene
from mazekit.render.tints import Density

_FILMED = 200_000  # particles; more would look the same


class Film:
    """What `render.film` needs of a cloud."""

    def __init__(self, cloud: Cloud) -> None:
        self.maze, self._cloud = cloud.maze, cloud

    def scenes(self, count: int) -> Iterator[Scene]:
        """`count` scenes. Ticks rise as the square of time, so that the front moves evenly."""
        cloud, tiling = self._cloud, self.maze.tiling
        members = range(min(cloud.particles, _FILMED))
        spreading = Spreading(cloud.release, members, device=cloud.device)
        tint = Density(self.maze.with_ends(tiling.to_position(int(spreading.origins[0]))))
        arrivals, paused = np.sort(cloud.arrivals[cloud.arrivals >= 0]), Search(self.maze)
        moving = max(count - count // 8 - 1, 1)
        for number in range(count):
            paused.steps = tick = cloud.ticks * min(number + (count == 1), moving) ** 2 // moving**2
            spreading.advance(tick)
            walkers = tiling.to_positions(spreading.indices()[spreading.swarm.arrivals() < 0])
            caption = f"{cloud.particles:,} particles · tick {tick:,}"
            if self.maze.goals:
                caption += f" · {np.searchsorted(arrivals, tick, 'right'):,} out"
            inks = tint(paused, walkers)
            yield Scene(self.maze, inks, walkers=walkers, caption=caption, steps=tick)

"""What the single and the vector environment share: their options, spaces and arrays."""

from collections.abc import Callable, Sequence
from typing import Any, Literal, get_args

import numpy as np
from gymnasium import spaces

from mazekit.core.marks import WALL
from mazekit.core.maze import Maze
from mazekit.core.tables import check_options
from mazekit.core.threads import share_out, thread_count
from mazekit.envs import stepping, view
from mazekit.envs.drawing import drawn
from mazekit.envs.levels import FreshLevels, StoredLevels
from mazekit.envs.stepping import (
    COL,
    DIRECTION,
    DUE,
    EPISODES,
    FIELDS,
    MAP,
    POSITION,
    ROW,
    SEED,
    SLOT,
    STATUS,
    STOCKED,
    VIEW,
    Pool,
    Rules,
    World,
)
from mazekit.errors import MazeError, brief, one_of, whole
from mazekit.kernels import i64
from mazekit.kernels.arrays import SLICE, Array
from mazekit.tilings.square import unpadded

ObservationName = Literal["view", "map", "position"]
ActionsName = Literal["turn", "compass"]
RewardName = Literal["sparse", "step", "shaped"]

INFO = ("level", "distance", "best_action", "direction")
METADATA: dict[str, Any] = {"render_modes": ["rgb_array"], "render_fps": 10}
AGENTS_PER_THREAD = 4096  # Fewer are stepped before another thread wakes.

_REWARDS = {"sparse": (1, 0, 0), "step": (0, -1, 0), "shaped": (0, 0, 1)}  # as in `Rules`


class Episodes:
    """Some agents, each in an episode of its own. `MazeEnv` describes the options."""

    def __init__(
        self,
        count: int,
        levels: FreshLevels | StoredLevels,
        observation: str,
        actions: str | None,
        reward: str,
        max_steps: int | None,
        threads: int | None,
    ) -> None:
        self.count, self.threads = count, thread_count(threads)
        names = get_args(ObservationName)
        sight = names.index(one_of("observation", observation, names))
        if actions is None:
            actions = "turn" if sight == VIEW else "compass"
        turns = int(one_of("actions", actions, get_args(ActionsName)) == "turn")
        rewards = _REWARDS[one_of("reward", reward, _REWARDS)]
        self._levels = levels
        self.shape = rows, cols = self._levels.shape
        grid_size = (rows + 2) * (cols + 2)
        self.max_steps = 4 * rows * cols if max_steps is None else whole("max_steps", max_steps, 1)
        self.rules = tuple(Rules(rows, cols, sight, turns, self.max_steps, *rewards))
        self.action_space: spaces.Discrete[Any] = spaces.Discrete(4 - turns)
        self.observation_space = _observation_space(sight, turns, rows, cols)
        self._states = grid_size << 2 * turns
        self._picture = {VIEW: view.SHAPE, MAP: self.shape, POSITION: ()}[sight]
        self._coordinates = [ROW, COL, DIRECTION][: 2 + turns]
        self.agents = np.zeros((FIELDS, count), np.int64)
        self.agents[SLOT] = -1
        self._grids = np.full((count + 2) * grid_size, WALL, np.uint8)
        self._pictures = np.zeros(count * int(np.prod(self._picture)), np.uint8)
        distances = np.empty(count * self._states, np.int32)
        self.world = tuple(World(self.agents, self._grids, distances, self._pictures))

    def seed(self, agent: int, seed: int) -> None:
        """Start an agent's run of levels anew."""
        self.agents[SEED, agent] = i64(seed)
        self.agents[EPISODES, agent] = self.agents[STOCKED, agent] = 0

    def chosen_levels(self, options: dict[str, Any], known: Sequence[str]) -> Array | None:
        """The level for each agent that `reset` is asked for, checked."""
        check_options("reset", options, known)
        if (given := options.get("level")) is None:
            return None
        if np.ndim(given) and np.shape(given) != (self.count,):
            raise MazeError(f"level must be one number, or {self.count:,}, not {brief(given)}")
        each = np.broadcast_to(np.asarray(given, object), self.count)
        return np.array([whole("level", level, 0, self._levels.count - 1) for level in each])

    def reset(self, which: Array, levels: Array | None) -> None:
        """Begin new episodes for the agents of a bool array."""
        pool = None
        if levels is not None:
            pool, self.agents[SLOT, which] = self._levels.chosen(levels[which], self.threads)
        self.agents[STATUS, which] = DUE
        self.begin(pool)

    def begin(self, pool: Pool | None = None) -> None:
        """Begin an episode for each agent that is DUE."""
        plain = tuple(pool or self._levels.pool)

        def begin_some(first: int, last: int) -> int:
            marks, queue = np.empty(self._states, np.uint8), np.empty(self._states + 16, np.uint32)
            return stepping.begin(self.rules, self.world, plain, marks, queue, first, last)

        while self.in_parts(begin_some, min(SLICE // self._states + 1, AGENTS_PER_THREAD)):
            assert isinstance(self._levels, FreshLevels)
            self._levels.restock(self.agents, self.threads)

    def in_parts(self, task: Callable[[int, int], int], size: int) -> int:
        """The sum of `task(first, last)` over runs of `size` agents, which threads share."""
        if self.count <= size:
            return task(0, self.count)
        firsts, answers = range(0, self.count, size), []

        def run(part: int) -> None:
            answers.append(task(firsts[part], min(firsts[part] + size, self.count)))

        share_out(run, len(firsts), self.threads)
        return sum(answers)

    def observations(self, leading: tuple[int, ...]) -> Array:
        """A new array of what the agents observe. `leading` is (count,), or () for a lone one."""
        if self._picture:
            return self._pictures.reshape(leading + self._picture).copy()
        return np.ascontiguousarray(self.agents[self._coordinates].T).reshape(*leading, -1)

    def maze(self, agent: int) -> Maze:
        """An agent's maze, with the start where it now stands."""
        squares = self._squares(agent)
        start = tuple(self.agents[ROW : COL + 1, agent].tolist())
        return Maze(squares == WALL, start, np.argwhere(squares == view.GOAL_SQUARE).tolist())

    def render(self, agent: int) -> Array:
        """An agent in its maze, as RGB."""
        direction, row, col = self.agents[DIRECTION : COL + 1, agent].tolist()
        return drawn(self._squares(agent), (row, col), direction)

    def _squares(self, agent: int) -> Array:
        return unpadded(self._grids.reshape(self.count + 2, -1)[agent + 1], self.shape)


def checked_render_mode(mode: str | None) -> str | None:
    """A user's `render_mode`."""
    if mode not in (None, *METADATA["render_modes"]):
        raise MazeError(f'render_mode must be "rgb_array" or None, not {brief(mode)}')
    return mode


def _observation_space(sight: int, turns: int, rows: int, cols: int) -> spaces.Space[Any]:
    if sight == VIEW:
        return spaces.Box(0, view.HIGHEST, view.SHAPE, np.uint8)
    if sight == MAP:
        highest = stepping.FACING_ON_MAP + 3 if turns else stepping.GOAL_ON_MAP
        return spaces.Box(0, highest, (rows, cols), np.uint8)
    return spaces.MultiDiscrete([rows, cols, 4][: 2 + turns])

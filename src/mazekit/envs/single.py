"""One agent in one maze: a `gymnasium.Env`."""

import operator
from typing import Any

import gymnasium
import numpy as np
from gymnasium.error import ResetNeeded

from mazekit.core.maze import Maze
from mazekit.envs.episodes import (
    INFO,
    METADATA,
    ActionsName,
    Episodes,
    ObservationName,
    RewardName,
    checked_render_mode,
)
from mazekit.envs.levels import Levels, level_source
from mazekit.envs.stepping import PLAYING, TERMINATED, TRUNCATED, step_one
from mazekit.errors import MazeError, brief
from mazekit.generators.table import AlgorithmName
from mazekit.kernels.arrays import Array


class MazeEnv(gymnasium.Env[Array, Any]):
    """Reach the goal of a maze, a square at a time. `gymnasium.make("mazekit/Maze-v0")` makes one.

    size: of each fresh maze, in cells: one number, or (rows, cols); 7 by default. A `range` in
        place of a number lets each maze draw its own.
    algorithm: any of `generate`'s; "backtracker" by default.
    levels: a dataset, a maze or a list of mazes to draw from, in place of fresh ones.
    observation: "view" is MiniGrid's 7 × 7 × 3 image, "map" every square, and "position" the
        agent's row and column, and its direction if it turns.
    actions: "turn" is 0 left, 1 right and 2 forward, and "compass" 0 up, 1 right, 2 down and
        3 left. By default "turn" with the view, and otherwise "compass".
    reward: "sparse" is 1 at the goal, "step" -1 for each step, and "shaped" the fall in the true
        distance to the goal.
    max_steps: the step at which an episode is truncated; four times the squares by default.
    render_mode: "rgb_array" or None.
    options: those of `generate`, and `min_length` and `max_length` as for `dataset`.

    `info` has the `level`, the `distance` to the goal in actions, a `best_action`, the agent's
    `direction`, and `is_success`. Raises `MazeError` for an option that it cannot honour.

    >>> env = MazeEnv(size=2, observation="position")
    >>> position, info = env.reset(options={"level": 3})
    >>> position.tolist(), info["level"], info["distance"]
    ([1, 1], 3, 4)
    """

    metadata = METADATA  #: internal

    def __init__(
        self,
        size: Any = None,
        algorithm: AlgorithmName | str | None = None,
        *,
        levels: Levels | None = None,
        observation: ObservationName = "view",
        actions: ActionsName | None = None,
        reward: RewardName = "sparse",
        max_steps: int | None = None,
        render_mode: str | None = None,
        **options: Any,
    ) -> None:
        source = level_source(1, size, algorithm, levels, options)
        self._episodes = episodes = Episodes(1, source, observation, actions, reward, max_steps, 1)
        self.render_mode, self.max_steps = checked_render_mode(render_mode), episodes.max_steps
        self.observation_space = episodes.observation_space
        self.action_space = episodes.action_space
        self._actions = int(episodes.action_space.n)
        self._status: int | None = None

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Array, dict[str, Any]]:
        """Begin an episode. `seed` fixes the run of levels, and `options={"level": k}` this one."""
        episodes = self._episodes
        levels = episodes.chosen_levels(options or {}, ["level"])
        super().reset(seed=seed)
        if seed is not None or self._status is None:
            episodes.seed(0, int(self.np_random.integers(2**63)) if seed is None else seed)
        episodes.reset(np.ones(1, bool), levels)
        self._status = PLAYING
        info = dict(zip(INFO, episodes.agents[: len(INFO), 0].tolist(), strict=True))
        return episodes.observations(()), info | {"is_success": False}

    def step(self, action: Any) -> tuple[Array, float, bool, bool, dict[str, Any]]:
        """Take one `action`. A move into a wall uses up the step."""
        if self._status != PLAYING:
            raise ResetNeeded("no episode is under way: call reset()")
        try:
            number = operator.index(action)
        except TypeError:
            number = -1
        if not 0 <= number < self._actions:
            raise MazeError(f"an action is 0 to {self._actions - 1}, not {brief(action)}")
        episodes = self._episodes
        reward, status, level, distance, best, direction = step_one(
            episodes.rules, episodes.world, number
        )
        self._status, arrived = status, status == TERMINATED
        info = {
            "level": level,
            "distance": distance,
            "best_action": best,
            "direction": direction,
            "is_success": arrived,
        }
        return episodes.observations(()), reward, arrived, status == TRUNCATED, info

    @property
    def maze(self) -> Maze:
        """The maze of this episode, with the start where the agent now stands."""
        return self._begun().maze(0)

    def render(self) -> Any:
        """With `render_mode="rgb_array"`, the picture as height × width × 3 bytes."""
        return self._begun().render(0) if self.render_mode else None

    def _begun(self) -> Episodes:
        if self._status is None:
            raise ResetNeeded("there is no maze yet: call reset()")
        return self._episodes

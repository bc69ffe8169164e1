"""Many agents stepped by one kernel: a `gymnasium.vector.VectorEnv`."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from mazekit.core.maze import Maze
from mazekit.envs import episodes as shared
from mazekit.envs.episodes import (
    INFO,
    METADATA,
    ActionsName,
    Episodes,
    ObservationName,
    RewardName,
    checked_render_mode,
)
from mazekit.envs.levels import MAX_SQUARES, Levels, level_source
from mazekit.envs.stepping import DUE, PLAYING, STATUS, TERMINATED, TRUNCATED, step_all
from mazekit.errors import MazeError, brief, one_of, whole
from mazekit.generators.table import AlgorithmName
from mazekit.kernels.arrays import Array

_MODES = {spelling: mode for mode in AutoresetMode for spelling in (mode.name.lower(), mode.value)}


class MazeVectorEnv(VectorEnv[Array, Any, Array]):
    """Many `MazeEnv` at once, with the very steps that Gymnasium's `SyncVectorEnv` would give.

    num_envs: how many.
    autoreset_mode: an `AutoresetMode`, or "next_step" (the default), "same_step" or "disabled".
    threads: the most to use; all cores by default. They never change a run.
    max_episode_steps: Gymnasium's name for `max_steps`.
    size, algorithm, levels, observation, actions, reward: as for `MazeEnv`.
    max_steps, render_mode, options: likewise.

    >>> envs = MazeVectorEnv(3, size=2, observation="map")
    >>> maps, info = envs.reset(options={"level": [7, 8, 9]})
    >>> maps.shape, info["level"].tolist()
    ((3, 5, 5), [7, 8, 9])
    """

    def __init__(
        self,
        num_envs: int = 1,
        size: Any = None,
        algorithm: AlgorithmName | str | None = None,
        *,
        levels: Levels | None = None,
        observation: ObservationName = "view",
        actions: ActionsName | None = None,
        reward: RewardName = "sparse",
        max_steps: int | None = None,
        max_episode_steps: int | None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        render_mode: str | None = None,
        threads: int | None = None,
        **options: Any,
    ) -> None:
        self.num_envs = count = whole("num_envs", num_envs, 1, MAX_SQUARES >> 4)
        mode = getattr(autoreset_mode, "value", autoreset_mode)
        self.autoreset_mode = _MODES[one_of("autoreset_mode", mode, _MODES)]
        self.metadata = METADATA | {"autoreset_mode": self.autoreset_mode}
        if max_episode_steps is not None:
            if max_steps is not None:
                raise MazeError("max_steps and max_episode_steps are one limit: give one of them")
            max_steps = max_episode_steps
        source = level_source(count, size, algorithm, levels, options)
        episodes = Episodes(count, source, observation, actions, reward, max_steps, threads)
        self._episodes = episodes
        self.render_mode, self.max_steps = checked_render_mode(render_mode), episodes.max_steps
        self.single_observation_space = episodes.observation_space
        self.single_action_space = episodes.action_space
        self.observation_space = batch_space(episodes.observation_space, count)
        self.action_space = batch_space(episodes.action_space, count)
        self._everyone = np.ones(count, bool)
        self._everyone.flags.writeable = False  # Each step's `info` shares it.
        self._has_begun = self._is_stuck = False

    def reset(
        self,
        *,
        seed: int | Sequence[int | None] | None = None,
        options: dict[str, Any] | None = None,
    ) -> tuple[Array, dict[str, Any]]:
        """Begin episodes.

        seed: environment i gets `seed + i`, or `seed[i]` from a list.
        options: "level" is one level for all, or one for each. "reset_mask" is a bool array of
            the environments to reset.
        """
        episodes, options = self._episodes, options or {}
        levels = episodes.chosen_levels(options, ["level", "reset_mask"])
        which = np.array(options.get("reset_mask", self._everyone))
        if which.dtype != bool or which.shape != (self.num_envs,):
            raise MazeError(f"reset_mask must be {self.num_envs:,} booleans, not {brief(which)}")
        if not (self._has_begun or which.all()):
            raise ResetNeeded("the first reset() must be of every environment")
        seeds = self._seeds(seed)
        for agent in np.flatnonzero(which).tolist() if seeds else ():
            if (own := seeds[agent]) is not None:
                episodes.seed(agent, own)
        episodes.reset(which, levels)
        self._has_begun = True
        is_manual = self.autoreset_mode is AutoresetMode.DISABLED
        self._is_stuck = is_manual and bool(episodes.agents[STATUS].any())
        return episodes.observations((self.num_envs,)), self._info(which, np.zeros_like(which))

    def _seeds(self, seed: Any) -> list[int | None]:
        """Each environment's new seed, or None to carry on; empty if all carry on."""
        count = self.num_envs
        if seed is None and self._has_begun:
            return []
        if seed is not None and not np.ndim(seed):
            first = whole("seed", seed, 0, 2**128)
            super().reset(seed=first)
            return list(range(first, first + count))
        given = [None] * count if seed is None else list(seed)
        if len(given) != count:
            raise MazeError(f"give one seed, or {count:,}, not {len(given):,}")
        drawn = [None] * count if self._has_begun else self.np_random.integers(2**63, size=count)
        seeds = (other if own is None else own for own, other in zip(given, drawn, strict=True))
        return [None if own is None else whole("seed", own, 0, 2**128) for own in seeds]

    def step(self, actions: Any) -> tuple[Array, Array, Array, Array, dict[str, Any]]:
        """Take one of `actions` in each environment. The arrays are new ones, and yours to keep."""
        if self._is_stuck or not self._has_begun:
            raise ResetNeeded("an environment has no episode under way: call reset()")
        episodes, count, given = self._episodes, self.num_envs, np.asarray(actions)
        rewards, waiting = np.empty(count), -1
        if given.shape == (count,) and given.dtype.kind in "iu":
            numbers = given.astype(np.int64)
            task = partial(step_all, episodes.rules, episodes.world, numbers, rewards)
            waiting = episodes.in_parts(task, shared.AGENTS_PER_THREAD)
        if waiting < 0:
            kinds = f"{count:,} whole numbers from 0 to {episodes.action_space.n - 1}"
            raise MazeError(f"the actions must be {kinds}, not {brief(actions)}")
        final: dict[str, Any] = {}
        if waiting:
            status = episodes.agents[STATUS]
            terminated, truncated = status == TERMINATED, status == TRUNCATED
            final = self._carry_on(terminated)
        else:
            terminated, truncated = np.zeros(count, bool), np.zeros(count, bool)
        successes = np.zeros(count, bool) if final else terminated.copy()
        info = self._info(self._everyone, successes) | final
        return episodes.observations((count,)), rewards, terminated, truncated, info

    def _carry_on(self, terminated: Array) -> dict[str, Any]:
        """Begin what episodes the mode asks for. Returns what `info` says of those cut off."""
        episodes, final = self._episodes, {}
        if self.autoreset_mode is AutoresetMode.DISABLED:
            self._is_stuck = True
            return {}
        if self.autoreset_mode is AutoresetMode.SAME_STEP:
            over = episodes.agents[STATUS] != PLAYING
            last, seen = np.empty(self.num_envs, object), episodes.observations((self.num_envs,))
            for agent, observation in zip(over.nonzero()[0].tolist(), seen[over], strict=True):
                last[agent] = observation
            final = {"final_obs": last, "final_info": self._info(over, terminated.copy())}
            final |= {"_final_obs": over, "_final_info": over}
            episodes.agents[STATUS, over] = DUE
        episodes.begin()
        return final

    def _info(self, which: Array, successes: Array) -> dict[str, Any]:
        facts = self._episodes.agents[: len(INFO)].copy()
        if which is not self._everyone:
            facts *= which
        return {
            "level": facts[0],
            "_level": which,
            "distance": facts[1],
            "_distance": which,
            "best_action": facts[2],
            "_best_action": which,
            "direction": facts[3],
            "_direction": which,
            "is_success": successes,
            "_is_success": which,
        }

    @property
    def mazes(self) -> list[Maze]:
        """Each environment's maze, with the start where its agent now stands."""
        return [*map(self._begun().maze, range(self.num_envs))]

    def render(self) -> Any:
        """With `render_mode="rgb_array"`, each environment's picture."""
        return tuple(map(self._begun().render, range(self.num_envs))) if self.render_mode else None

    def _begun(self) -> Episodes:
        if not self._has_begun:
            raise ResetNeeded("there are no mazes yet: call reset()")
        return self._episodes

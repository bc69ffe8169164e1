"""Where an episode's maze comes from: a generator, or a dataset or list that the user has."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any

import numpy as np

from mazekit.core.maze import Maze
from mazekit.core.threads import share_out
from mazekit.datasets import Dataset
from mazekit.datasets.block import Block, block_size, cut, packed
from mazekit.datasets.factory import make
from mazekit.datasets.recipe import Recipe
from mazekit.datasets.runs import offsets_of
from mazekit.datasets.storage import check_memory
from mazekit.envs.stepping import EPISODES, SEED, STOCKED, Pool
from mazekit.errors import MazeError, brief
from mazekit.generators.shaping import require_plain_squares
from mazekit.kernels import expect, kernel
from mazekit.kernels.arrays import Array
from mazekit.kernels.rng import child_seed
from mazekit.solvers import solve
from mazekit.tilings.square import Shape

Levels = Dataset | Maze | Iterable[Maze]

MAX_SQUARES = 1 << 28  # of all the agents' mazes together
_INSTEAD = "use a maze of square cells on one level, from any generator"
_DEFAULT_SIZE = 7
_DEEPEST = 32  # levels made ahead for one agent
_STOCK_SQUARES = 1 << 20


def level_source(
    count: int, size: Any, algorithm: str | None, levels: Any, options: dict[str, Any]
) -> "FreshLevels | StoredLevels":
    """The levels that the options of `count` environments ask for."""
    if levels is None:
        return FreshLevels(count, size, algorithm, options)
    if isinstance(levels, int):  # as `generate` has it: floors
        require_plain_squares({"levels": levels}, "the environment", _INSTEAD)
    for name, value in ({"size": size, "algorithm": algorithm} | options).items():
        if value is not None:
            raise MazeError(f"an environment with levels makes no mazes, so has no option {name!r}")
    return StoredLevels(count, levels)


def _check_squares(agents: int, shape: Shape) -> None:
    if agents * (shape[0] + 2) * (shape[1] + 2) > MAX_SQUARES:
        asked = "{:,} mazes of {:,} x {:,} squares".format(agents, *shape)
        raise MazeError(f"{asked} are past an environment's limit of {MAX_SQUARES:,} squares")


class FreshLevels:
    """Level k is maze k of a dataset with seed 0. Each agent's next few are made ahead, in bulk."""

    count = 2**63

    def __init__(self, agents: int, size: Any, algorithm: Any, options: dict[str, Any]) -> None:
        require_plain_squares(options, "the environment", _INSTEAD)
        size = _DEFAULT_SIZE if size is None else size
        sides: list[Any] = list(size) if isinstance(size, list | tuple) else [size, None]
        if len(sides) != 2:
            raise MazeError(f"size must be a number or (rows, cols), not {brief(size)}")
        least, most = options.pop("min_length", None) or 1, options.pop("max_length", None)
        algorithm = "backtracker" if algorithm is None else algorithm
        self._recipe = Recipe(
            tuple(sides), algorithm, options, 0, min_length=least, max_length=most
        )
        self.shape: Shape = self._recipe.shape
        _check_squares(agents, self.shape)
        depth = min(max(_STOCK_SQUARES // (agents * self._recipe.squares), 1), _DEEPEST)
        self.pool = _pool_of(Block.empty(agents * depth, self.shape), depth)

    def chosen(self, levels: Array, threads: int) -> tuple[Pool, Array]:
        """A pool with these levels, and their slots in it."""
        return _pool_of(self._made(levels, threads)), np.arange(len(levels))

    def restock(self, agents: Array, threads: int) -> None:
        """Replace every level that has been played."""
        pool = self.pool
        slots, levels = np.empty((2, len(pool.names)), np.int64)
        count = _list_wanted(agents, pool.depth, slots, levels)
        block, slots = self._made(levels[:count], threads), slots[:count]
        pool.names[slots], pool.walls[slots] = block.indices, block.walls
        pool.starts[slots], pool.goals[slots] = block.starts, block.goals
        agents[STOCKED] = agents[EPISODES] + pool.depth

    def _made(self, levels: Array, threads: int) -> Block:
        expect(len(levels) * self._recipe.squares)
        parts = list(cut(levels, max(block_size(self.shape) // 16, 1)))
        made: dict[int, Block] = {}
        task = partial(make, self._recipe)
        share_out(lambda part: made.update({part: task(parts[part])}), len(parts), threads)
        return Block.joined([made[part] for part in range(len(parts))])


@kernel
def _list_wanted(agents: Array, depth: int, slots: Array, levels: Array) -> int:
    count = 0
    for agent in range(agents.shape[1]):
        for episode in range(agents[STOCKED, agent], agents[EPISODES, agent] + depth):
            slots[count] = agent * depth + episode % depth
            levels[count] = child_seed(agents[SEED, agent], episode)
            count += 1
    return count


class StoredLevels:
    """Level k is `levels[k]`. Smaller mazes are padded with wall, below and to the right."""

    def __init__(self, agents: int, levels: Levels) -> None:
        if isinstance(levels, Maze):
            levels = [levels]
        if not isinstance(levels, Iterable) or isinstance(levels, str):
            raise MazeError(f"levels must be a dataset or a list of mazes, not {brief(levels)}")
        given = levels if isinstance(levels, Dataset) else list(levels)
        self.count = len(given)
        if not self.count:
            raise MazeError("levels is empty: an environment needs at least one maze")
        if isinstance(given, Dataset):
            check_memory(self.count, given.shape)
            block = Block.joined(list(given.blocks()))
            self.shape, pool, lengths = given.shape, _pool_of(block), block.lengths
        else:
            lengths = np.array([_length(level, maze) for level, maze in enumerate(given)])
            self.shape, pool = _pool_of_mazes(given)
        _check_squares(agents, self.shape)
        if not lengths.all():
            raise MazeError(f"level {lengths.argmin():,} starts on its goal")
        self.pool = pool._replace(names=np.arange(self.count))

    def chosen(self, levels: Array, threads: int) -> tuple[Pool, Array]:
        """A pool with these levels, and their slots in it."""
        return self.pool, levels


def _length(level: int, maze: Any) -> float:
    if not isinstance(maze, Maze):
        raise MazeError(f"level {level:,} must be a Maze, not {brief(maze)}")
    maze.require_squares("the environment", _INSTEAD)
    if maze.start is None or not maze.goals:
        raise MazeError(f"level {level:,} needs a start and a goal: give them with with_ends()")
    if (length := solve(maze, "bfs").length) is None:
        raise MazeError(f"level {level:,} has no path from its start to a goal")
    return length


def _pool_of(block: Block, depth: int = 0) -> Pool:
    arrays = (np.array(each) for each in (block.indices, block.walls, block.starts, block.goals))
    names, walls, starts, goals = arrays
    return Pool(names, walls, starts, goals, np.arange(len(block) + 1), depth)


def _pool_of_mazes(mazes: Sequence[Maze]) -> tuple[Shape, Pool]:
    shape = tuple(np.max([maze.shape for maze in mazes], axis=0).tolist())
    walls = packed([maze.walls for maze in mazes], shape)
    starts = np.array([maze.start for maze in mazes], np.int32)
    goals = np.array([goal for maze in mazes for goal in maze.goals], np.int32)
    first_goals = offsets_of(np.array([len(maze.goals) for maze in mazes]))
    return shape, Pool(np.arange(len(mazes)), walls, starts, goals, first_goals, 0)

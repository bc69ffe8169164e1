"""Choosing how to answer, and keeping the index true to a map that changes."""

from math import inf, sqrt
from typing import Any

import numpy as np

from mazekit.kernels import loading
from mazekit.kernels.arrays import Array
from mazekit.routing.batch import GOAL, START, Batch, Method, new_queries
from mazekit.routing.field import whole_field
from mazekit.routing.fringe_routes import CanonicalRoutes, FringeRoutes
from mazekit.routing.hierarchy import build_hierarchy
from mazekit.routing.landmarks import Landmarks
from mazekit.routing.look_up import LookUp
from mazekit.routing.regions import Regions
from mazekit.routing.searches import AStarRoutes, BreadthFirstRoutes, HadlockRoutes, JumpRoutes
from mazekit.routing.snapshot import Snapshot, apart
from mazekit.routing.terrain import Terrain
from mazekit.routing.workspace import Workspaces
from mazekit.solvers.fringe import suits

_DIRECT = 1.006  # With less of a detour, as among 7% of scattered walls, searches go straight.
_WINDING = 1.1  # With less, a fringe search is quicker than jump point search with landmarks.
_TINY = 1024  # positions, which are searched sooner than a hierarchy is handed to a kernel
_MANY = 100  # queries, which are worth sorting


class Planner:
    """The methods that a map can come to need, and its index, if it has one."""

    def __init__(self, terrain: Terrain, threads: int, index: Snapshot | Landmarks | None) -> None:
        self.terrain, self.workspaces = terrain, Workspaces(terrain, threads)
        self.regions = Regions(terrain)
        query = new_queries(1, 0, 0)
        self._one = query, np.empty(1), query[0].data
        self.use(index)

    def prepare(self) -> None:
        """Build the index that suits the map as it is now."""
        terrain, labels = self.terrain, self.regions.labels
        terrain.sum_up_costs()
        terrain.sum_up_walls()
        self.use(None)
        if not labels.any():
            return
        if not terrain.weighted:
            detour = inf if terrain.corridors else self._detour()
            if hierarchy := build_hierarchy(terrain, only_if_small=detour < _DIRECT):
                self.use(Snapshot(hierarchy, terrain.grid, labels))
            if hierarchy or terrain.corridors or not terrain.diagonal:
                return  # A flood or Hadlock's search is quicker than A* with landmarks.
            if detour < (_WINDING if terrain.cluttered else _DIRECT):
                return
        self.use(Landmarks.build(terrain, labels, self.workspaces))

    def _detour(self) -> float:
        """On squares with no costs: how much longer than with no walls a path is, on average."""
        terrain, labels, ratios = self.terrain, self.regions.labels, []
        to_positions = terrain.tiling.to_positions
        floor = np.flatnonzero(labels == np.bincount(labels)[1:].argmax() + 1)
        sample = floor[:: len(floor) // 256 + 1]
        with self.workspaces.one() as workspace:
            for source in sample[:: len(sample) // 4 + 1, np.newaxis]:
                distance = whole_field(terrain, workspace, source, False)[1][sample]
                sides = np.sort(np.abs(to_positions(sample) - to_positions(source)))
                straight = sides @ (sqrt(2) - 1 if terrain.diagonal else 1, 1)
                ratios.append((distance + 1) / (straight + 1))
        return float(np.mean(ratios))

    @loading()  # Ctrl-C and forks wait, since the methods must agree with the index.
    def use(self, index: Snapshot | Landmarks | None) -> None:
        """Take up an index, or none."""
        terrain, self.index = self.terrain, index
        kinds: list[type[Method]] = [BreadthFirstRoutes, AStarRoutes, FringeRoutes]
        if terrain.maze.on_squares:
            kinds += [JumpRoutes, CanonicalRoutes] if terrain.diagonal else [HadlockRoutes]
        self._searches = {kind: kind(terrain, self.regions.labels, index) for kind in kinds}
        self._look_up = None
        if isinstance(index, Snapshot):
            self._look_up = LookUp(terrain, index.labels, index.hierarchy)
        for workspace in self.workspaces.idle:
            workspace.work.clear()
        self._choose()

    def load(self, everything: bool = False) -> None:
        """Compile or load the methods in use, or all that updates can come to need."""
        methods = [self.method, self._for_one]
        if everything:
            methods += [*self._searches.values(), self._look_up or self.method]
        nowhere = np.empty(0, np.int64)
        with self.workspaces.one() as workspace:
            for method in methods:
                method.load(workspace)
            if everything:
                workspace.follow(self.terrain.grid, nowhere)
        if everything:
            self.regions.load()
            if isinstance(self.index, Landmarks):
                self.index.repair(self.terrain, self.workspaces, nowhere)

    def update(self, indices: Array, wall: Any, cost: Any) -> None:
        """Change the terrain, and all that depends on it."""
        terrain, index, sound = self.terrain, self.index, True
        with loading():  # Ctrl-C waits, since half an update would leave wrong answers.
            change = terrain.update(indices, wall, cost)
            flipped = np.concatenate([change.opened, change.closed])
            for workspace in self.workspaces.idle:
                workspace.follow(terrain.grid, flipped)
                for search in self._searches.values():
                    workspace.work.pop(search, None)  # It holds the range of the costs.
            self.regions.update(change)
            if isinstance(index, Snapshot):
                index.follow(terrain, change)
            elif index and len(eased := np.concatenate([change.opened, change.cheaper])):
                sound = index.repair(terrain, self.workspaces, eased)
            if sound:
                self._choose()
            else:
                self.use(None)
        if not sound:
            self.prepare()

    def _choose(self) -> None:
        terrain, index = self.terrain, self.index
        kind: type[Method] = BreadthFirstRoutes
        if terrain.weighted:
            kind = FringeRoutes if suits(terrain) else AStarRoutes
        elif terrain.diagonal and not terrain.corridors:
            # With landmarks, what counts is reading few of their rows.
            by_fringe = terrain.cluttered and not isinstance(index, Landmarks)
            kind = CanonicalRoutes if by_fringe else JumpRoutes
        elif not terrain.diagonal and terrain.open_ground:
            kind = HadlockRoutes
        self.method = self._for_one = self._searches[kind]
        self._outdated = index if isinstance(index, Snapshot) and len(index.changed) else None
        if self._look_up and not self._outdated:
            self.method = self._look_up
            if len(terrain.grid) > _TINY:
                self._for_one = self._look_up

    def answer_one(self, start: int, goal: int) -> tuple[Array, Array]:
        """One path, with as little Python as can be, and its length in an array that is reused."""
        if self._outdated and self._outdated.is_worth_asking(self.terrain, start, goal):
            batch = Batch(np.array([start]), np.array([goal]), True)
            self.answer(batch)
            return batch.paths(self.terrain)[0], batch.lengths
        workspace, (query, length, numbers) = self.workspaces.take(), self._one
        numbers[START], numbers[GOAL] = start, goal
        path = self._for_one.run(workspace, query, length, True)[1].copy()
        self.workspaces.idle.append(workspace)
        return path, length

    def answer(self, batch: Batch) -> None:
        """Answer a batch: from an outdated hierarchy as far as that is safe, and else afresh."""
        terrain, old, which = self.terrain, self._outdated, None
        starts, goals = batch.queries[:, START], batch.queries[:, GOAL]
        if old and self._look_up and old.is_worth_asking(terrain, starts, goals):
            batch.answer(self._look_up, self.workspaces)
            which = old.in_doubt(terrain, self.workspaces, starts, goals, batch.lengths)
        elif isinstance(self.index, Landmarks) and len(starts) > _MANY:
            # Queries that run the same way read the same sheets, which then stay in cache.
            which = np.argsort(np.arctan2(*apart(terrain, starts, goals)), kind="stable")
        batch.answer(self.method, self.workspaces, which)

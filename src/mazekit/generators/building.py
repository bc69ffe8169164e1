"""One maze being built, in slices between which Ctrl-C is heard and a film can look."""

from collections.abc import Callable

from mazekit.core.marks import WALL
from mazekit.core.maze import Maze
from mazekit.core.pacing import slices
from mazekit.core.search import ENDLESS
from mazekit.generators.design import Design
from mazekit.generators.distant_ends import has_failed
from mazekit.generators.pipeline import LONGEST_SLICE, build
from mazekit.generators.workspace import FINISHED, GOAL_AT, STAGE, START_AT, Plan
from mazekit.kernels import expect
from mazekit.kernels.arrays import Array

Progress = Callable[[int], object] | None


class Building:
    """On the square grid."""

    def __init__(self, design: Design, seed: int, plan: Plan | None = None) -> None:
        self.design, self.seed, self.steps = design, seed, 0
        self.workspace = design.new_workspace(plan or design.plan)
        expect(4 * design.rows * design.cols)

    def run(self, progress: Progress = None, until: int = ENDLESS) -> None:
        """Build on until a step, or to the end."""
        kernel, workspace = self.design.bound(build), self.workspace
        for size in slices(LONGEST_SLICE):
            self.steps += kernel(workspace, self.seed, min(size, LONGEST_SLICE, until - self.steps))
            if self.steps >= until or workspace.state[STAGE] == FINISHED:
                return
            if progress:
                progress(self.steps)

    def picture(self) -> Array:
        """A new array that changes where the walls do."""
        return self.workspace.grid & WALL

    def view(self, finished: Maze) -> Maze:
        """The maze so far, on the finished one's tiling."""
        return Maze.from_grid(self.picture(), finished.shape, seed=self.seed)

    def finish(self, progress: Progress = None) -> Maze:
        """The whole maze."""
        self.run(progress)
        if self.design.stages.distant_ends and has_failed(self.workspace):
            raise self.design.too_near()
        state, stride = self.workspace.state.tolist(), self.workspace.plan.stride
        start = divmod(state[START_AT] - stride - 1, stride)
        goal = divmod(state[GOAL_AT] - stride - 1, stride)
        return Maze.from_grid(self.workspace.grid, self.design.shape, start, goal, self.seed)

"""Users' own solvers: counting their steps, checking their answers and marking a class."""

import re
from pathlib import Path

import networkx as nx

import mazekit as mk
from benchmarks.harness import Case, SelfTimed, allowance, command

PAGE = (Path(__file__).parents[1] / "docs/lab.md").read_text(encoding="utf-8")
SOURCE = re.search(r"(?s)```python\n(.*?)```", PAGE)[1]


def networkx_check(graph, maze, path):
    """With the graph already built."""
    is_valid = (path[0], path[-1]) == (maze.start, maze.goal) and nx.is_path(graph, path)
    return is_valid and len(path) - 1 == nx.shortest_path_length(graph, path[0], path[-1])


def read(text):
    return [tuple(map(int, line.split())) for line in text.splitlines()]


def cases(scratch):
    exec(SOURCE, names := {})
    for size in (10, 300):
        maze = mk.generate(size, size, seed=1, braid=0.2)
        graph, path = mk.to_networkx(maze), names["solve"](maze)
        yield Case(
            f"a Python solver's reported time, {size}×{size}",
            lambda maze=maze: SelfTimed(mk.solve(maze, names["solve"]).seconds),
            {"uncounted": lambda maze=maze: names["solve"](maze)},
            target=0.9,
            floor=True,
        )
        yield Case(
            f"check a list of positions, {size}×{size}",
            lambda maze=maze, path=path: mk.check(maze, path).optimal,
            {"networkx": lambda given=(graph, maze, path): networkx_check(*given)},
            check=lambda ours, theirs: ours == theirs,
            target=2,
        )
        text = "".join(f"{row} {col}\n" for row, col in path)
        yield Case(
            f"check a program's output, {size}×{size}",
            lambda maze=maze, text=text: mk.check(maze, text).optimal,
            {"networkx": lambda given=(graph, maze), text=text: networkx_check(*given, read(text))},
            check=lambda ours, theirs: ours == theirs,
            target=2,
        )
    (students := scratch / "students").mkdir()
    for number in range(30):
        (students / f"{number}.py").write_text(f"{SOURCE}# {number}\n")
    command("generate", "10x10", "--count", 50, "--braid", 0.3, "-o", scratch / "mazes")()
    yield Case(
        "`mazekit grade`, 30 Python files on 50 mazes of 10×10",
        command("grade", students, "--mazes", scratch / "mazes", "-o", scratch / "marks.csv"),
        **allowance(10),
    )

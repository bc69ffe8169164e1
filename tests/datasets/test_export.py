import json
import re

import numpy as np
import pytest

import mazekit as mk


def exported(tmp_path, *arguments, **options):
    data = mk.dataset(10, *arguments, seed=1, output=tmp_path / "set.jsonl", **options)
    lines = (tmp_path / "set.jsonl").read_text().splitlines()
    return data, [json.loads(line) for line in lines]


def nodes(tokens, section):
    text = re.search(f"<{section}_START> (.*)<{section}_END>", tokens)[1]
    return [(int(row), int(col)) for row, col in re.findall(r"\((\d+),(\d+)\) ", text)]


@pytest.mark.parametrize(
    ("arguments", "options"),
    [
        ((3, 12), {"ends": "random", "braid": 0.5}),
        ((12, 1), {"ends": "border"}),
        ((6, 11, "noise"), {}),
    ],
)
def test_each_line_holds_its_maze_three_ways(tmp_path, arguments, options):
    data, lines = exported(tmp_path, *arguments, **options)
    lattice = len(arguments) == 2
    assert [line["seed"] for line in lines] == data.seeds.tolist()
    for line, maze, path in zip(lines, data, data.paths, strict=True):
        assert mk.loads(line["ascii"]) == maze
        assert (line["start"], line["goal"]) == ([*maze.start], [*maze.goal])
        assert line["length"] == len(line["moves"]) == len(path) - 1
        edges = np.reshape(nodes(line["tokens"], "ADJLIST"), (-1, 2, 2))
        floor = ~maze.walls
        if lattice:
            passages = np.argwhere(
                floor[1:-1, 1:-1] & (np.indices(maze.shape).sum(0) % 2)[1:-1, 1:-1]
            )
            assert sorted(edges.sum(axis=1).tolist()) == passages.tolist()
            path = path[(path % 2).all(axis=1)] // 2
        else:
            assert len(edges) == (floor[1:] & floor[:-1]).sum() + (floor.T[1:] & floor.T[:-1]).sum()
            assert floor[*edges.T].all()
        route = nodes(line["tokens"], "PATH")
        assert np.array_equal(route, path)
        assert nodes(line["tokens"], "ORIGIN") + nodes(line["tokens"], "TARGET") == [
            route[0],
            route[-1],
        ]


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("side", [2, 12])
def test_maze_dataset_reads_both_forms(tmp_path, side):
    peer = pytest.importorskip("maze_dataset")
    tokenizer = pytest.importorskip("maze_dataset.tokenization").MazeTokenizerModular()
    data, lines = exported(tmp_path, side, side, "wilson", ends="random", braid=0.3)
    for line, maze, path in zip(lines, data, data.paths, strict=True):
        solved = peer.SolvedMaze.from_tokens(line["tokens"].split(), tokenizer)
        assert solved.as_ascii().replace("X", " ") == line["ascii"]
        assert np.array_equal(2 * solved.solution + 1, path[::2])
        drawn = peer.TargetedLatticeMaze.from_ascii(line["ascii"])
        assert np.array_equal(drawn.connection_list, solved.connection_list)
        assert tuple(2 * drawn.end_pos + 1) == maze.goal

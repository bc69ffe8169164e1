"""Scoring and the forms for models, beside the Python loops that they replace; and Maze-Hard."""

import re
from time import process_time

import numpy as np

import mazekit as mk
from benchmarks.harness import Case, SelfTimed, command

COUNT, FEW = 50_000, 300
STEPS = {"U": (-1, 0), "R": (0, 1), "D": (1, 0), "L": (0, -1)}
WORDS = {"U": "up", "R": "right", "D": "down", "L": "left"}


def timed(job, scale=1.0):
    def side():
        began = process_time()
        job()
        return SelfTimed((process_time() - began) * scale)

    return side


def walks(walls, start, goal, length, path):
    """A researcher's own check of a list of positions."""
    rows, cols = walls.shape
    for (row, col), (next_row, next_col) in zip(path, path[1:], strict=False):  # noqa: RUF007
        inside = 0 <= next_row < rows and 0 <= next_col < cols
        if abs(next_row - row) + abs(next_col - col) != 1 or not inside:
            return False
        if walls[next_row, next_col]:
            return False
    return list(path[0]) == start and list(path[-1]) == goal and len(path) == length + 1


def of_moves(text, start):
    path = [start]
    for letter in text:
        path.append((path[-1][0] + STEPS[letter][0], path[-1][1] + STEPS[letter][1]))
    return path


def of_words(text, start):
    return of_moves([word[0].upper() for word in text.split(", ")], start)


def of_plan(text, _):
    return [(int(row), int(col)) for row, col in re.findall(r"plan (\d+) (\d+)", text)]


def of_tokens(text, _):
    cells = re.findall(r"\((\d+),(\d+)\)", text.partition("<PATH_START>")[2])
    path = []
    for row, col in cells:
        square = 2 * int(row) + 1, 2 * int(col) + 1
        if path:
            path.append(((path[-1][0] + square[0]) // 2, (path[-1][1] + square[1]) // 2))
        path.append(square)
    return path


def of_mask(mask, start):
    left, path = set(map(tuple, np.argwhere(mask).tolist())), [tuple(start)]
    left.discard(path[0])
    while left:
        row, col = path[-1]
        path += left.intersection((row + down, col + right) for down, right in STEPS.values())
        left.remove(path[-1])
    return path


def scoring(data):
    few = data[:FEW]
    facts = few.walls, few.starts.tolist(), few.goals.tolist(), few.lengths.tolist()
    forms = {
        "positions": (data.paths.padded(), lambda row, _: row[row[:, 0] >= 0].tolist()),
        "move strings": (data.moves(), of_moves),
        "moves in words": ([", ".join(map(WORDS.get, it)) for it in data.moves()], of_words),
        "Searchformer's tokens": (data.tokens("searchformer"), of_plan),
        "tokens": (data.tokens(shuffle=True), of_tokens),
        "masks": (data.masks(), of_mask),
    }
    for name, (answers, read) in forms.items():

        def loop(answers=answers, read=read):
            for (walls, start, *rest), answer in zip(
                zip(*facts, strict=True), answers, strict=False
            ):
                assert walks(walls, start, *rest, read(answer, start))

        assert data.score(answers).optimal.all()
        ours = timed(lambda answers=answers: data.score(answers, threads=1))
        job, peers = (
            f"score {COUNT:,} {name}, one core",
            {"a Python loop": timed(loop, COUNT / FEW)},
        )
        yield Case(job, ours, peers, target=30, work=(COUNT, "mazes"))


def cases(scratch):
    data = mk.dataset(COUNT, 10, seed=1, ends="random")
    yield from scoring(data)
    for name, job in {
        "grids": data.grids,
        "images": data.images,
        "images at twice the size, with the path": lambda: data.images(scale=2, path=True),
        "distance maps": data.distances,
        "best actions": data.best_actions,
        "shuffled tokens": lambda: data.tokens(shuffle=True),
        "shuffled tokens' numbers": lambda: data.token_ids(shuffle=True),
        "A*'s traces": data.traces,
        "Searchformer's tokens": lambda: data.tokens("searchformer"),
        "from arrays": lambda: mk.Dataset.from_arrays(data.walls, data.starts, data.goals),
    }.items():
        yield Case(f"{COUNT:,} mazes of 10×10: {name}", timed(job), work=(COUNT, "mazes"))

    stored, answers = scratch / "mazes.npz", scratch / "answers.txt"
    data.save(stored)
    for job, line in {
        "export images": ("export", stored, "images", "-o", scratch / "images.npy"),
        "export moves": ("export", stored, "moves", "-o", answers),
        "score": ("score", stored, answers),
    }.items():
        yield Case(f"{COUNT:,} mazes, command: {job}", command(*line), work=(COUNT, "mazes"))

    def hard(count, **options):
        return lambda: mk.dataset(
            count, 30, 30, "noise", density=0.38, seed=1, threads=1, **options
        )

    peers = {"random ends and min_length": timed(hard(20, ends="random", min_length=110), 50)}
    ours = timed(hard(1000, min_distance=110))
    yield Case("1,000 of Maze-Hard, one core", ours, peers, target=50, work=(1000, "mazes"))

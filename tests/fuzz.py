"""Mutate good files at random: the only outcomes allowed are a maze or a `MazeError`.

    python tests/fuzz.py FAMILY SECONDS [--seed N]

A failing input is saved to the current folder, and the same seed finds it again.
"""

import argparse
import io
import itertools
import json
import random
import sys
import time
import traceback
import warnings
import zipfile
from functools import cache
from pathlib import Path

import maze_spellings
import numpy as np
from maze_samples import lattice_maze, noise_maze, text_of

import mazekit as mk
from mazekit.formats import encode, overlay
from mazekit.formats.exact.scenario import read_scenario
from mazekit.formats.table import FORMATS

SLOW_SECONDS = 2.0  # of processor time, for one small input

FAMILIES = {
    "grid": ("blocks", "course"),
    "matrix": ("matrix", "csv"),
    "list": ("json",),
    "drawing": ("drawing", "box", "underscore", "micromouse"),
    "micromouse": ("maz", "num"),
    "movingai": ("movingai",),
    "npy": ("npy",),
    "scenario": (),
}
STRANGERS = {
    "symbols": "unfamiliar_symbols columns_apart named_walls full_width_spaces zero_as_wall",
    "table": "empty_cells quoted_csv words_as_values numbered_tables",
    "notes": "legends legends_of_letters named_positions bare_positions notes_below",
    "document": "lists_of_symbols lists_of_strings objects_for_cells objects_for_squares",
    "bits": "bits",
    "pyamaze": "pyamaze",
    "xlsx": "workbooks",
}
FAMILIES |= dict.fromkeys(STRANGERS, ())
WORDS = [
    *(each.encode() for each in "#*X%.-_|+ \t\n\r,;[](){}\"'01239SEGPABov<>█┼─│╷·🧱\ufeff\0\x1b"),
    *(
        b"\n\n",
        b"\xff\xfe",
        b"-1",
        b"1.0",
        b"1e999",
        b"255",
        b"True",
        b"nan",
        b"9" * 30,
        b"0 x 0\n",
    ),
    *(b"0 = wall\n", b'"goals": [[1, 1], [3, 3]]', b'"x":', b"0x0f", b"NESW\n", b"\x1f", b"wall"),
    *(b"0b101", b"1010 ", b"\n- [1, 0]", b'\n- "#.#"', b"A title\n"),
    *(b"3 3\n", b"99999 x 99999\n", b"START-->", b"<--END", b"start = (1, 1) goal = (3, 3)\n"),
]
OPTIONS = {
    "wall": ["#", "0", "1", "+-|", " ", "█", "255", "[", "dark", "light", "red"],
    "start": [(0, 0), (1, 1), (-1, 5), "top-left", "centre"],
    "goal": [(1, 3), [(1, 1), (3, 3)], "bottom-right", ["centre", (1, 1)]],
    "format": list(FORMATS),
}


@cache
def samples(family):
    rng = np.random.default_rng(0)
    sizes = (16, 16), (2, 3), (5, 4)
    mazes = [lattice_maze(rng, *size, gaps=size == (5, 4)) for size in sizes]
    if family in STRANGERS:
        spelled = [getattr(maze_spellings, name)(rng)[1] for name in STRANGERS[family].split() * 6]
        return [each if isinstance(each, bytes) else each.encode() for each in spelled]
    things = [*mazes, mk.solve(mazes[2]), noise_maze(rng, 5, 6), noise_maze(rng, 1, 3)]
    found = []
    for name, thing in itertools.product(FAMILIES[family], things):
        try:
            found.append(encode(thing, name))
        except mk.MazeError:
            continue
    return found + [text.encode() for text in _other_spellings(family, mazes[2])]


def _other_spellings(family, maze):
    rows = maze.walls.astype(int).tolist()
    return {
        "grid": [text_of(maze, " ", floor="-"), "A title\n11 9\n" + text_of(maze, wall="█")],
        "matrix": [
            text_of(maze, "\t", wall="1.0", floor="0.0"),
            text_of(maze, wall="1", floor="0"),
        ],
        "list": [f"maze = {rows}", str(np.array(rows)), json.dumps(text_of(maze).splitlines())],
        "scenario": [
            "version 1\n" + "0\tmaps/a b.map\t9\t11\t1\t1\t7\t9\t18.41421356\n" * 3,
            "version 1.0\r\n3 a.map 9 11 1 3 5 5 7.83\r\n12 a.map 9 11 7 9 1 1 1.2e+01\r\n",
        ],
    }.get(family, [])


def mutate(data, rng, others):
    for _ in range(rng.choice([1, 1, 2, 4, 12])):
        at = (
            rng.randrange(len(data) + 1)
            if rng.random() < 0.7
            else rng.randrange(min(len(data), 90) + 1)
        )
        end = at + rng.choice([0, 1, 1, 2, 8, 60, len(data)])
        lines = data.split(b"\n")
        line = rng.randrange(len(lines))
        match rng.randrange(8):
            case 0:
                data = data[:at] + rng.randbytes(1) + data[at + 1 :]
            case 1:
                data = data[:at] + data[end:]
            case 2:
                data = data[:at] + rng.choice(WORDS) + data[at + rng.randrange(2) :]
            case 3:
                data = data[:at] + rng.choice(WORDS) * rng.choice([2, 9, 3000]) + data[end:]
            case 4:
                data = data.replace(data[at : at + 1] or b"#", rng.choice([*WORDS, b""]))
            case 5:
                data = data[:at] + rng.choice(others)[at:]
            case 6:
                data = b"\n".join(
                    lines[:line] + lines[line : line + 1] * rng.randrange(3) + lines[line + 1 :]
                )
            case 7:
                data = (
                    data[at:] if rng.random() < 0.5 else data[:at] + data[at:end] * 2 + data[end:]
                )
        data = data[:200_000]
    return data


def repacked(data, rng, others):
    """A sound archive with one damaged part."""
    source, file = zipfile.ZipFile(io.BytesIO(data)), io.BytesIO()
    chosen = rng.choice([*source.namelist(), *["xl/worksheets/sheet1.xml"] * 20])
    with zipfile.ZipFile(file, "w") as archive:
        for name in source.namelist():
            part = source.read(name)
            if name == chosen and rng.random() < 0.6:  # Other digits leave the XML valid.
                old, new = rng.choice("0123"), rng.choice(["0", "1", "7", "99999", "1e999"])
                part = part.replace(f">{old}<".encode(), f">{new}<".encode(), rng.randrange(9))
                part = part.replace(f'{old}"'.encode(), f'{new}"'.encode(), rng.randrange(3))
            elif name == chosen:
                part = mutate(part, rng, [part])
            archive.writestr(name, part)
    return file.getvalue()


def reshaped(data, rng, others):
    """Valid JSON with some values of other types."""
    odd = [None, True, -1, 2**70, 0.5, "", "a\nb\nc", [], {}, [[]], [{}], {"x": 9**9, "y": 0}]

    def change(value):
        if rng.random() < 0.01:
            return rng.choice(odd)
        if isinstance(value, dict):
            return {key: change(each) for key, each in value.items()}
        return [change(each) for each in value] if isinstance(value, list) else value

    return data if b"'" in data else json.dumps(change(json.loads(data))).encode()


def case(family, seed):
    """One input and the options to read it with."""
    rng = random.Random(seed)
    data = rng.choice(samples(family))
    change = {"xlsx": repacked, "document": reshaped}.get(family) if seed % 4 else None
    data = (change or mutate)(data, rng, samples(family))
    return data, {name: rng.choice(each) for name, each in OPTIONS.items() if rng.random() < 0.12}


def check(family, data, options):
    """Whether the input was read. Anything but that or a one-line `MazeError` raises."""
    with warnings.catch_warnings(action="error"):
        try:
            if family == "scenario":
                return bool(read_scenario(data))
            maze = mk.loads(data, **options)
        except mk.MazeError as error:
            assert 0 < len(str(error)) < 500 and "\n" not in str(error), repr(error)
            return False
        plain = mk.Maze(maze.walls, maze.start, maze.goals)  # without any costs
        assert (plain.start, plain.goals) == (maze.start, maze.goals)
        assert np.array_equal(plain.grid, maze.grid)
        if maze.walls.size < 100_000:
            assert mk.dumps(maze)
            if maze.start and maze.goals:
                overlay(mk.solve(maze))
    return True


def run(family, seconds, first_seed, case=case):
    """Fuzz for some seconds, and return the number of different failures."""
    deadline, read, failures = time.monotonic() + seconds, 0, set()
    for seed in itertools.count(first_seed):
        data, options = case(family, seed)
        began, failure = time.process_time(), None
        try:
            read += check(family, data, options)
        except Exception:
            failure = traceback.format_exc(-2)
        if failure is None and time.process_time() - began > SLOW_SECONDS:
            failure = f"took {time.process_time() - began:.1f} s\n"
        if failure and (place := failure.rsplit("\n", 2)[0]) not in failures:
            failures.add(place)
            Path(f"fuzz-{family}-{seed}.bin").write_bytes(data)
            print(f"{family}, seed {seed}, options {options}: {failure}", file=sys.stderr)
        if time.monotonic() > deadline:
            break
    print(f"{family}: {seed - first_seed + 1:,} inputs, {read:,} read, {len(failures)} failures")
    return len(failures)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("family", choices=[*FAMILIES, "all"])
    parser.add_argument("seconds", type=float, help="for each family")
    parser.add_argument("--seed", type=int, default=0, help="the first input's seed")
    arguments = parser.parse_args()
    mk.warm_up()
    mk.solve(mk.loads("S.E")), mk.distances(mk.loads("S.E"))  # Compiling is not the input's time.
    chosen = FAMILIES if arguments.family == "all" else [arguments.family]
    sys.exit(bool(sum(run(each, arguments.seconds, arguments.seed) for each in chosen)))

"""PNGs, and the JSON of other tilings, as each release wrote them. They must always read back.

Each folder of `stored` is a release, whose `mazes.jsonl` says what its files hold.
"""

import json
from pathlib import Path

import numpy as np
import pytest

import mazekit as mk

STORED = [
    pytest.param(listing.parent, stored, id=f"{listing.parent.name}/{stored['file']}")
    for listing in sorted(Path(__file__).parent.glob("stored/*/mazes.jsonl"))
    for stored in map(json.loads, listing.read_text().splitlines())
]


def test_every_stored_file_is_listed():
    files = {it for it in Path(__file__).parent.glob("stored/*/*") if it.suffix != ".jsonl"}
    assert files and files == {each.values[0] / each.values[1]["file"] for each in STORED}


@pytest.mark.parametrize(("folder", "stored"), STORED)
def test_a_stored_file_reads_as_it_did(folder, stored):
    maze = mk.load(folder / stored["file"])
    assert [*maze.start] == stored["start"] and [*map(list, maze.goals)] == stored["goals"]
    for name in ("walls", "costs", "passages"):
        assert np.array_equal(getattr(maze, name), stored.get(name)), name
    if "tiling" in stored:
        assert maze.tiling.size_in_words() == stored["tiling"]
        assert np.array_equal(maze.tiling.crossings, stored.get("crossings"))

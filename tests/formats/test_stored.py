"""Files that each release wrote, of mazes and of results, still read as they did then."""

import json
from pathlib import Path

import pytest

import mazekit as mk
from mazekit.formats.table import FORMATS

STORED = [
    json.loads(line)
    for file in sorted(Path(__file__).parent.glob("written-by-*.jsonl"))
    for line in file.read_text("utf-8").splitlines()
]


@pytest.mark.parametrize("stored", STORED, ids=lambda stored: stored["format"])
def test_a_stored_file_reads_as_it_did(stored):
    data = stored["file"].encode("latin-1" if FORMATS[stored["format"]].binary else "utf-8")
    walls = [[int(each) for each in row] for row in stored["walls"]]
    maze = mk.Maze(walls, stored["start"], stored["goals"])
    maze = maze.with_costs(stored["costs"]) if "costs" in stored else maze
    assert mk.loads(data) == mk.loads(data, format=stored["format"]) == maze


def test_each_written_format_has_a_stored_file():
    written = {name for name, row in FORMATS.items() if row.writer}
    assert {stored["format"] for stored in STORED} == written

"""Other people's files, where a copy of the corpus lies beside the checkout."""

import csv
from pathlib import Path

import pytest

import mazekit as mk
from mazekit.cli.options import parse_end

CORPUS = Path(__file__).parents[3] / "shared" / "corpus"
if not CORPUS.is_dir():
    pytest.skip("no corpus", allow_module_level=True)

TABLE = csv.DictReader((CORPUS / "expected.tsv").read_text("utf-8").splitlines(), delimiter="\t")
ROWS = [row for row in TABLE if row["expect"].startswith("read")]


@pytest.mark.parametrize("row", ROWS, ids=lambda row: row["file"])
def test_published_lengths(row):
    words = row["options"].split()
    pairs = zip(words[::2], words[1::2], strict=True)
    options = {name[2:]: text if name == "--wall" else parse_end(text) for name, text in pairs}
    try:
        result = mk.solve(mk.load(CORPUS / row["file"], **options))
    except mk.MazeError:
        assert row["expect"] == "read-or-refuse"
    else:
        assert str(result.length if result.solved else result.status) == row["shortest"]


def test_the_course_picture():
    result = mk.solve(mk.load(CORPUS / "course/sample.txt"), "brute-force")
    assert mk.dumps(result) == (CORPUS / "course/sample.brute-force.out").read_text()


def test_the_circular_maze():
    maze = mk.load(CORPUS / "images/wikipedia-circular.jpg", start=(190, 220), goal=(625, 629))
    assert mk.solve(maze).length > 3000

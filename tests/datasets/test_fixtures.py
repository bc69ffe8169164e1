"""What earlier releases stored. Never write these files again.

Release 0.1.0 wrote `version-1` and `jsonl-0.1`, and 0.2.0 the rest.
"""

import json
from pathlib import Path
from zlib import crc32

import pytest

import mazekit as mk

HERE = Path(__file__).parent
# Each is `checksum` of the set as the release that wrote it had it.
CHECKSUMS = {
    "jsonl-0.1/border.jsonl": 3158059537,
    "jsonl-0.1/noise.jsonl": 3750301652,
    "jsonl-0.2/border.jsonl": 2445382747,
    "jsonl-0.2/sizes.jsonl": 3343920688,
    "version-1/border": 940345703,
    "version-1/masked.npz": 3634572655,
    "version-1/mazes": 1258102453,
    "version-1/mazes.npz": 1258102453,
    "version-1/noise.npz": 455327967,
    "version-1/part": 3598265465,
    "version-2/later-options.npz": 2094264036,
    "version-2/mazes": 479153859,
    "version-2/mazes.npz": 479153859,
    "version-2/noise.npz": 4156284222,
    "version-2/small-noise.npz": 4091199976,
    "version-3/arrays": 1225615558,
    "version-3/arrays.npz": 508104556,
    "version-3/part": 3205916424,
    "version-3/sizes": 1973011866,
    "version-3/sizes.npz": 1973011866,
}
# The splits of these have since had another rule.
OLD_SPLITS = {"version-1/border", "version-1/noise.npz"}


def checksum(data):
    columns = data.indices, data.seeds, data.splits, data.starts, data.goals, data.lengths
    arrays = *columns, data.paths.positions, *(maze.walls for maze in data)
    return crc32(repr([each.tolist() for each in arrays]).encode())


def test_every_fixture_is_listed():
    assert {path.relative_to(HERE).as_posix() for path in HERE.glob("*-*/*")} == set(CHECKSUMS)


@pytest.mark.parametrize("name", CHECKSUMS)
def test_a_stored_set_opens_whole_and_is_still_made_the_same(name, either_way):
    if (HERE / name).is_dir():
        pytest.importorskip("pyarrow")
    stored = mk.open_dataset(HERE / name)
    assert checksum(stored) == CHECKSUMS[name]
    if stored.seed is not None:
        again = mk.dataset(12, **stored.settings)[stored.indices]
        assert list(again) == list(stored) and again.moves() == stored.moves()
        assert again == stored or name in OLD_SPLITS


@pytest.mark.parametrize("name", [name for name in CHECKSUMS if name.endswith(".jsonl")])
def test_json_lines_keep_their_tokens_and_are_written_as_they_were(name, tmp_path):
    stored, lines = mk.open_dataset(HERE / name), (HERE / name).read_text().splitlines()
    assert stored.tokens() == [json.loads(line)["tokens"] for line in lines]
    stored.save(tmp_path / "copy.jsonl")
    assert "0.1" in name or (tmp_path / "copy.jsonl").read_text().splitlines() == lines
    stored.save(tmp_path / "copy.npz")
    assert mk.open_dataset(tmp_path / "copy.npz") == stored


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda line: line | {"moves": line["moves"][::-1] + "R"}, "moves are not those"),
        (lambda line: line | {"moves": "U" * line["length"]}, "moves are not those"),
        (lambda line: line | {"ascii": line["ascii"][:-1]}, "line 1 .* is damaged"),
        (lambda line: line | {"goal": [0, 0]}, "on a wall"),
        (lambda line: line | {"split": "dev"}, "split"),
        (lambda line: line | {"seed": 2**70}, "line 1 .* is damaged"),
        (lambda line: {"index": 1, "answer": "R"}, "line 1 .* has no 'ascii'"),
        (lambda line: "RRD", "line 1 .* is no maze"),
    ],
)
def test_json_lines_that_were_changed_are_refused(change, cause, tmp_path):
    line = json.loads((HERE / "jsonl-0.2/border.jsonl").read_text().splitlines()[0])
    (tmp_path / "set.jsonl").write_text(json.dumps(change(line)))
    with pytest.raises(mk.MazeError, match=cause):
        mk.open_dataset(tmp_path / "set.jsonl")

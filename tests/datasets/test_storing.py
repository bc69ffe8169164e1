import json
import pickle
import shutil
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest

import mazekit as mk
from mazekit.datasets import block

pytest.importorskip("pyarrow")

VERSION_1 = Path(__file__).parent / "version-1"
VERSION_2 = Path(__file__).parent / "version-2"
SETTINGS = {"rows": 3, "cols": 4, "seed": 1, "ends": "random", "unique": True}


@pytest.fixture
def data(monkeypatch):
    monkeypatch.setattr(block, "_BLOCK_SQUARES", 256 * 64)  # Several row groups to a shard.
    return mk.dataset(500, **SETTINGS)


@pytest.fixture
def folder(data, tmp_path):
    mk.dataset(500, **SETTINGS, output=tmp_path / "mazes", shard_size=150)
    return tmp_path / "mazes"


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


@pytest.mark.parametrize("name", ["set.npz", "SET.NPZ", "set", "deep/er/v1.2"])
@pytest.mark.parametrize("part", [np.s_[:], np.s_[400:9:-3]])
def test_what_is_saved_opens_the_same(data, tmp_path, name, part):
    mk.save(data[part], tmp_path / name)
    opened = mk.open_dataset(tmp_path / name)
    assert opened == data[part] and opened.settings == data.settings


@pytest.mark.parametrize("name", ["wide.npz", "wide"])
def test_large_coordinates_survive(tmp_path, name):
    made = mk.dataset(2, 2, 40_000, seed=1, output=tmp_path / name)
    assert mk.open_dataset(tmp_path / name).paths[1][-1].tolist() == [3, 79_999] == [*made[1].goal]


def test_version_1_with_border_ends_keeps_its_own_splits_wherever_it_goes(tmp_path):
    stored = mk.open_dataset(VERSION_1 / "border")
    assert stored.splits.tolist() == [2, 1, 1, 2, 2, 1, 0, 0, 0, 1, 0, 0]
    again = mk.dataset(12, **stored.settings, output=tmp_path / "new", shard_size=6)
    assert list(again) == list(stored) and again.splits.tolist() != stored.splits.tolist()
    stored.save(tmp_path / "copy.npz")
    copy = mk.open_dataset(tmp_path / "copy.npz")
    assert copy == stored
    with pytest.raises(mk.MazeError, match="rule of format version 2, not 1"):
        copy.save(tmp_path / "new", shard_size=6)


def test_resuming_never_mixes_two_rules_for_splits(tmp_path):
    old = shutil.copytree(VERSION_1 / "border", tmp_path / "old")
    settings, last = mk.open_dataset(old).settings, max(old.iterdir())
    last.unlink()
    before = contents(old)
    with pytest.raises(mk.MazeError, match="rule of format version 1, not 2: name a new folder"):
        mk.dataset(12, **settings, output=old)
    assert contents(old) == before
    shutil.copy(VERSION_2 / "mazes" / last.name, last)
    with pytest.raises(mk.MazeError, match="does not belong"):
        mk.open_dataset(old).load()


def test_a_version_1_folder_without_openings_resumes(tmp_path):
    stored = mk.open_dataset(VERSION_1 / "mazes")
    copy = shutil.copytree(VERSION_1 / "mazes", tmp_path / "copy")
    max(copy.iterdir()).unlink()
    assert mk.dataset(12, **stored.settings, output=copy) == stored


def test_a_later_version_is_refused(data, tmp_path):
    later = mk.Dataset(data._header._replace(version=4), data._store)
    later.save(tmp_path / "set.npz")
    later.save(tmp_path / "set")
    for name in "set.npz", "set":
        with pytest.raises(mk.MazeError, match="newer mazekit"):
            mk.open_dataset(tmp_path / name)


def test_a_folder_is_read_lazily_and_in_any_order(data, folder):
    opened = pickle.loads(pickle.dumps(mk.open_dataset(folder)))
    order = np.random.default_rng(1).integers(0, 500, 200)
    assert opened == data and opened[order] == data[order] and opened[140:460] == data[140:460]
    loaded = mk.open_dataset(folder)[100:].load()
    (folder / "mazes-00002-of-00004.parquet").write_bytes(b"")
    assert loaded == data[100:]
    opened = mk.open_dataset(folder)
    assert opened[499] == data[499]
    with pytest.raises(mk.MazeError, match=r"00002.* is damaged"):
        opened[300]


@pytest.mark.parametrize("library", ["pandas", "polars"])
def test_other_libraries_read_the_documented_layout(data, folder, library):
    table = pytest.importorskip(library).read_parquet(folder)
    assert list(table["index"]) == list(range(500)) and list(table["seed"]) == list(data.seeds)
    assert list(table["split"]) == [block.SPLITS[each] for each in data.splits]
    steps = {"U": (-1, 0), "R": (0, 1), "D": (1, 0), "L": (0, -1)}
    for place in 0, 151, 499:
        row = {name: table[name][place] for name in table.columns}
        bits = np.unpackbits(np.frombuffer(row["walls"], np.uint8), count=63)
        assert np.array_equal(bits.reshape(row["height"], row["width"]), data.walls[place])
        path = np.cumsum([(row["start_row"], row["start_col"]), *map(steps.get, row["moves"])], 0)
        assert np.array_equal(path, data.paths[place]) and len(path) == row["length"] + 1
        assert path[-1].tolist() == [row["goal_row"], row["goal_col"]]


def test_resuming_mends_missing_and_damaged_shards_and_keeps_the_rest(folder):
    whole = contents(folder)
    first, second, third, _ = sorted(folder.iterdir())
    third.unlink()
    with pytest.raises(mk.MazeError, match="unfinished, with 3 of 4 shards"):
        mk.open_dataset(folder)
    first.write_bytes(whole[first.name][:-9])
    (folder / ".draft-0.parquet").write_bytes(b"half")
    kept = second.stat().st_ino
    mk.dataset(500, **SETTINGS | {"seed": None}, output=folder, threads=1)
    assert contents(folder) == whole and second.stat().st_ino == kept


@pytest.mark.parametrize("name", ["set.npz", "set"])
def test_damage_is_never_read_as_data(tmp_path, name):
    data = mk.dataset(40, **SETTINGS, output=tmp_path / name)
    file = next((tmp_path / name).iterdir()) if name == "set" else tmp_path / name
    whole, refused = file.read_bytes(), 0
    rng = np.random.default_rng(1)
    for place in rng.integers(0, len(whole), 400).tolist():
        flipped = bytes([whole[place] ^ 1 << rng.integers(8)])
        file.write_bytes(whole[:place] + flipped + whole[place + 1 :])
        try:
            opened = mk.open_dataset(tmp_path / name)
            assert opened == data[:] and opened.settings == data.settings
        except mk.MazeError:
            refused += 1
    assert refused > 100


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"seed": 2}, "seed is 1, not 2"),
        ({"count": 400}, "count is 500, not 400"),
        ({"count": 600, "seed": 2}, "seed is 1, not 2"),
        ({"ties": "LDRU"}, "ties is None"),
        ({"braid": 0.5}, "braid is 0.0, not 0.5"),
        ({"shard_size": 149}, "shard_size is 150"),
    ],
)
def test_another_dataset_is_never_overwritten(folder, change, cause):
    before = contents(folder)
    with pytest.raises(mk.MazeError, match=cause):
        mk.dataset(**{"count": 500} | SETTINGS | change, output=folder)
    assert contents(folder) == before


def test_other_files_and_other_subsets_are_never_overwritten(data, tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    for target, cause in (tmp_path, "other files"), (tmp_path / "notes.txt", "cannot write"):
        with pytest.raises(mk.MazeError, match=cause):
            data.save(target, "parquet")
    assert contents(tmp_path) == {"notes.txt": b"mine"}
    data[:100].save(tmp_path / "part")
    with pytest.raises(mk.MazeError, match="another dataset"):
        data[100:200].save(tmp_path / "part")


def test_a_shard_in_the_wrong_place_is_noticed(folder):
    shutil.copy(*sorted(folder.iterdir())[:2])
    with pytest.raises(mk.MazeError, match="does not belong"):
        mk.open_dataset(folder)[200]


def test_a_killed_run_resumes_to_the_same_data(cli, tmp_path):
    arguments = ["dataset", "300k", "6x6", "--unique", "--shard-size", "5000", "-o", "big"]
    line = [sys.executable, "-m", "mazekit", *arguments]
    with subprocess.Popen(line, cwd=tmp_path) as run:
        while run.poll() is None and len(list(tmp_path.glob("big/mazes-*"))) < 2:
            time.sleep(0.002)
        run.kill()
    assert 2 <= len(list(tmp_path.glob("big/mazes-*"))) < 60
    seed = json.loads(cli(*arguments, "--json").stdout)["seed"]
    assert mk.open_dataset(tmp_path / "big") == mk.dataset(300_000, 6, 6, seed=seed, unique=True)


def test_the_command_describes_and_converts(cli, data, folder, tmp_path):
    facts = json.loads(cli("dataset", folder, "--json").stdout)
    assert facts["count"] == sum(facts["splits"].values()) == 500
    assert facts["lengths"]["mean"] == pytest.approx(data.lengths.mean())
    assert cli("dataset", folder, "-o", "copy.bin", "--format", "npz").returncode == 0
    assert mk.open_dataset(tmp_path / "copy.bin") == data


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["100"], "a count and a size"),
        (["1.5", "5x5"], "not a count"),
        (["gone"], "no dataset"),
        (["set", "--threads", "2"], "--threads is for a new dataset"),
        (["set", "-a", "backtracker"], "--algorithm is for a new dataset"),
        (["set", "--scheduler", "nowhere"], "--scheduler is for a new dataset"),
        (["set", "--shard-size", "2"], "--shard-size is for what is written"),
    ],
)
def test_the_command_refuses_in_one_line(cli, arguments, cause):
    done = cli("dataset", *arguments)
    assert done.returncode == 2 and cause in done.stderr and done.stderr.count("\n") == 1


@pytest.mark.parametrize("count", ["10k", "5,000"])
def test_a_count_without_a_size_is_not_taken_for_a_name(cli, count):
    assert "give a count and a size" in cli("dataset", count).stderr

import json

import numpy as np
import pytest

import mazekit as mk
from mazekit.datasets import block

STEPS = np.array([(-1, 0), (0, 1), (1, 0), (0, -1)])
NONSENSE = [
    *(None, "", " ", "no path", "🙂", b"\xff", 7, 1.5, {}, {1}, object(), [], [[]], [None], [[1]]),
    *([[1, 2], [3]], [("a", "b")], [[10**30, 1]], [[np.nan, 1]], [[0.5, 1]], [[[1, 1]]], [99]),
    *("<PATH_START>", "<PATH_START> (", "<PATH_START> (1,", "(1,1 <PATH_END>", "plan 1", "P"),
    *("<PATH_START> (99999999999999999999,0)", np.zeros((2, 2, 2)), np.array(3), [1j]),
]


@pytest.fixture(autouse=True)
def _several_blocks(monkeypatch):
    monkeypatch.setattr(block, "_BLOCK_SQUARES", 256 * 16)


def open_ground(count):
    return mk.dataset(count, 5, 7, "noise", seed=1, density=0.15, ends="random")


def spoilt_moves(data):
    """Other shortest paths, detours, wrong turns and paths cut short, as lists of ways."""
    random = np.random.default_rng(1)
    for moves in mk.dataset(len(data), **data.settings | {"ties": "LDRU"}).moves():
        ways, way = list(map("URDL".index, moves)), int(random.integers(4))
        at = random.integers(len(ways))
        changes = ways[at:], [way, way ^ 2, *ways[at:]], [way, *ways[at + 1 :]], [way]
        yield ways[:at] + changes[random.integers(4)]


def padded(rows):
    array = np.full((len(rows), max(map(len, rows)), *np.shape(rows[0])[1:]), -1)
    for target, row in zip(array, rows, strict=True):
        target[: len(row)] = row
    return array


def agrees(score, verdicts, ordered=True):
    assert score.valid.tolist() == [each.legal for each in verdicts]
    assert score.solved.tolist() == [each.valid for each in verdicts]
    assert score.optimal.tolist() == [each.optimal for each in verdicts]
    assert score.lengths.tolist() == [each.length if each else -1 for each in verdicts]
    assert score.first_error.tolist() == [-1 if v else len(v.path) * ordered for v in verdicts]
    return 0 < score.optimal.sum() < score.solved.sum() < score.valid.sum() < len(score)


def test_every_form_of_an_answer_is_judged_as_check_judges_it(either_way):
    data = open_ground(60)
    ways = list(spoilt_moves(data))
    texts = ["".join("URDL"[way] for way in each) for each in ways]
    paths = [
        np.cumsum([start, *STEPS[each]], axis=0)
        for start, each in zip(data.starts, ways, strict=True)
    ]
    verdicts = [mk.check(maze, text) for maze, text in zip(data, texts, strict=True)]
    assert any(v.optimal and t != m for v, t, m in zip(verdicts, texts, data.moves(), strict=True))
    nodes = [[f"({row},{col})" for row, col in path] for path in paths]
    ids = {token: number for number, token in enumerate(data.vocabulary)}
    forms = [
        texts,
        np.array(texts),
        [", ".join(text.lower()) for text in texts],
        [[("up", "Right", "DOWN", "left")[way] for way in each] for each in ways],
        [f"{[*map(tuple, path.tolist())]}\n" for path in paths],
        ways,
        padded(ways),
        padded(ways).astype(np.int8),
        paths,
        [path.tolist() for path in paths],
        padded(paths),
        padded(paths).astype(np.float32),
        [f"<ADJLIST_END> <PATH_START> {' '.join(each)} <PATH_END> (0,0)" for each in nodes],
        [[*each, "<PATH_END>"] for each in nodes],
        padded([[0, 6, *(ids.get(node, 9) for node in each), 7, 12] for each in nodes]),
        ["close 0 0 c1 c2 " + " ".join(f"plan {r} {c}" for r, c in each) for each in paths],
        [(texts, ways, paths)[place % 3][place] for place in range(60)],
    ]
    for form in forms:
        assert agrees(data.score(form), verdicts)


def test_text_that_is_read_in_bulk_is_read_as_check_reads_it(either_way):
    random = np.random.default_rng(1)
    moves = ["R", "d", "RD", "right", "Down", "UP", "left", "righ", "rights", "Rright", "own", "e"]
    numbers = ["(0,0)", "[0, 1]", "(1, 1)", "(0,1)", "0", "1", "(-1,0)", "1.0", "99999999999"]
    gaps = [" ", " ", ", ", ",", "", "\n", "\r\n", "\t", "]", "(", ";"]
    texts = []
    for first, words in [("", moves), ("[(0,0)", numbers), ("", moves + numbers)] * 500:
        parts = (random.choice(gaps) + random.choice(words) for _ in range(random.integers(4)))
        texts.append(first + "".join(parts) + random.choice(gaps))
    data = mk.Dataset.from_arrays(np.zeros((len(texts), 2, 3)), (0, 0), (1, 1))
    score, verdicts = data.score(texts), [mk.check(data[0], text) for text in texts]
    agrees(score, verdicts)
    assert score.optimal.any() and len(set(score.reasons)) == 5


def test_masks_are_judged_as_check_judges_them(either_way):
    data, random = open_ground(120), np.random.default_rng(1)
    masks = data.masks() ^ (random.random(data.walls.shape) < 0.03)
    masks[:6] = ~data.walls[:6]
    verdicts = [mk.check(maze, mask) for maze, mask in zip(data, masks, strict=True)]
    for form in (masks, masks[:, None] * 0.8 + 0.1, list(masks), masks.astype(int).tolist()):
        assert agrees(data.score(form), verdicts, ordered=False)


def test_a_mask_that_leaves_a_goal_and_comes_back_is_judged_as_check_judges_it():
    data, mask = mk.Dataset.from_arrays([[[0, 0]]], (0, 0), (0, 0)), np.ones((1, 2), bool)
    assert data.score([mask]).solved[0] == mk.check(data[0], mask).valid


@pytest.mark.parametrize("options", [{"ends": "random"}, {"ends": "border", "braid": 1}])
@pytest.mark.parametrize("size", [4, (1, 5)])
def test_a_sets_own_answers_are_optimal_in_every_form(size, options):
    data = mk.dataset(40, size, 3, seed=1, **options)
    forms = data.paths, data.paths.padded(), data.moves(), data.actions(), data.masks()
    forms += data.tokens(shuffle=True), data.token_ids(), data.tokens("searchformer")
    for form in forms:
        assert data.score(form).optimal.all()
    cells = [path[(path % 2).all(axis=1)] // 2 for path in data.paths]
    for form in (cells, data.moves("cell"), data.actions("cell")):
        assert data.score(form, by="cell").optimal.all()


def test_by_cell_an_error_counts_cells():
    maze = mk.loads("#######\n#S    #\n##### #\n#    E#\n#######")
    data = mk.Dataset.from_arrays([maze.walls] * 5, maze.start, maze.goal)
    answers = ["RRD", "RD", "RR", [(0, 0), (0, 2)], "<PATH_START> (0,1)"]
    score = data.score(answers, by="cell")
    assert score.first_error.tolist() == [-1, 2, 3, 1, 0]
    assert list(score.reasons) == ["", "illegal move", "stops short", "illegal move", "wrong start"]


def test_nonsense_is_scored_and_never_raised(either_way):
    data = mk.dataset(len(NONSENSE), 3, seed=1)
    for options in ({}, {"by": "cell"}, {"kind": "tokens"}, {"kind": "masks"}):
        assert not data.score(NONSENSE, **options).valid.any()
    for each in NONSENSE:
        assert not data[:2].score([each, each]).valid.any()
    random, count = np.random.default_rng(1), len(data)
    for shape in ((count, 9), (count, 9, 2), (count, 7, 7), (count, 0), (count, 0, 2)):
        wild = random.integers(-(2**63), 2**63, shape)
        for array in (wild, wild.astype(np.uint64), wild * 1e280, wild * np.nan, wild % 50):
            assert not data.score(array).solved.any()


@pytest.mark.parametrize(
    ("predictions", "options", "cause"),
    [
        (["R"], {}, "1 predictions for 2 mazes"),
        ("RR", {}, "an answer for each maze"),
        (np.zeros((2, 5, 5)), {}, "masks of 7 x 7"),
        (np.zeros((2, 5)), {"kind": "masks"}, "not of shape"),
        (np.zeros((2, 7, 7)), {"by": "cell"}, "masks are of squares"),
    ],
)
def test_predictions_that_do_not_fit_the_set_are_refused(predictions, options, cause):
    with pytest.raises(mk.MazeError, match=cause):
        mk.dataset(2, 3, seed=1).score(predictions, **options)


def test_the_summary_is_by_the_length_of_the_shortest_path():
    data = mk.Dataset.from_arrays(np.zeros((4, 1, 30)), (0, 0), [(0, 1), (0, 3), (0, 4), (0, 25)])
    score = data.score(["R", "RLRRR", "RR", "U"])
    rows = [list(row.values()) for row in score.by_length(4)]
    assert rows == [[0, 3, 2, 1, 1, 0.5], [4, 7, 1, 1, 0, 0], [24, 27, 1, 0, 0, 0]]
    assert score.to_dict()["errors"] == {"stops short": 1, "illegal move": 1}
    assert str(score).splitlines()[-2].split() == ["all", "4", "75.0%", "50.0%", "25.0%"]


def test_the_command_scores_lines_by_index_or_in_order(cli, tmp_path):
    data = mk.dataset(6, 3, seed=1, output=tmp_path / "set.npz")
    moves = data.moves()
    lines = [{"index": 4, "moves": "L", "answer": moves[4]}, {"index": 1, "answer": {"a": 1}}]
    done = cli("score", "set.npz", "-", "-o", "v.jsonl", stdin="\n\n".join(map(json.dumps, lines)))
    assert "50.0%" in done.stdout and "4 of 6 mazes have no answer" in done.stderr
    verdicts = map(json.loads, (tmp_path / "v.jsonl").read_text().splitlines())
    assert [(each["index"], each["reason"]) for each in verdicts] == [(4, ""), (1, "unreadable")]
    done = cli("score", "set.npz", "-", "--json", stdin="\n".join(map(json.dumps, moves)))
    assert json.loads(done.stdout)["optimal"] == 1
    lines = "\n".join(json.dumps({"index": at, "path": each}) for at, each in enumerate(moves))
    done = cli("score", "set.npz", "-", "--json", "--split", "train", stdin=lines)
    assert json.loads(done.stdout)["count"] == len(data.split("train")) < 6
    exported = '{"index": 1, "moves": "R", "ascii": "", "tokens": "", "guess": "L"}'
    bad = {'{"index": 9, "path": []}': "no maze with", "RRD": "not JSON", exported: "--field"}
    for text, cause in bad.items():
        done = cli("score", "set.npz", "-", stdin=text)
        assert done.returncode == 2 and cause in done.stderr


def test_the_command_scores_text_and_arrays(cli, tmp_path):
    data = mk.dataset(4, 3, seed=1, output=tmp_path / "set.jsonl")
    moves = data.moves()
    (tmp_path / "a.txt").write_bytes("\r\n".join([moves[0], "", *moves[2:], " ", ""]).encode())
    (tmp_path / "json.txt").write_text(json.dumps({"index": 2, "answer": moves[2]}))
    (tmp_path / "bad.npy").write_text("RRD")
    np.save(tmp_path / "a.npy", data.masks())
    for name, share in {"a.txt": 0.75, "json.txt": 1, "a.npy": 1}.items():
        assert json.loads(cli("score", "set.jsonl", name, "--json").stdout)["optimal"] == share
    assert "is damaged" in cli("score", "set.jsonl", "bad.npy").stderr


def test_a_slice_of_the_paths_answers_that_slice_of_the_set():
    data = mk.dataset(9, 3, seed=1, ends="random")
    for part in np.s_[2:5, ::-2, 4:4]:
        assert np.array_equal(data.paths[part].padded(), data[part].paths.padded())
        assert data[part].score(data.paths[part]).optimal.all()

import pytest
from PIL import Image

import mazekit as mk


def test_the_command_prints_the_library_s_maze(cli):
    done = cli("generate", "4x6", "-a", "Wilson", "--seed", 3, "--braid", 0.5, "--start", "3,3")
    assert (done.returncode, done.stderr) == (0, "")
    assert mk.loads(done.stdout) == mk.generate(4, 6, "wilson", seed=3, braid=0.5, start=(3, 3))


def test_a_drawn_seed_is_reported(cli):
    done = cli("generate", 5)
    assert mk.loads(done.stdout) == mk.generate(5, 5, seed=int(done.stderr.split()[-1]))


def test_files_films_and_booklets(cli, tmp_path):
    cli("generate", "6x9", "--seed", 1, "-o", "maze.txt")
    assert mk.load(tmp_path / "maze.txt") == mk.generate(6, 9, seed=1)
    cli("generate", "6x9", "--seed", 1, "-o", "carve.gif", "--duration", 1)
    with Image.open(tmp_path / "carve.gif") as film:
        assert film.n_frames > 5
    cli("generate", "6x9", "--count", 3, "-o", "book.pdf")
    assert (tmp_path / "book.pdf").read_bytes().startswith(b"%PDF")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["big"], "not a size"),
        (["5x5", "--count", 2], "booklet"),
        (["5x5", "--density", 0.2], "no option 'density'"),
    ],
)
def test_bad_input_is_one_line(cli, arguments, cause):
    done = cli("generate", *arguments)
    assert done.returncode == 2 and cause in done.stderr and done.stderr.count("\n") == 1

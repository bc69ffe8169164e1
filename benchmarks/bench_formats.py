"""Every reader, writer and converter, beside the usual way or one touch of the data."""

import io
import json
import sys
from pathlib import Path

import networkx
import numpy as np
from PIL import Image

import mazekit as mk
from benchmarks.harness import Case, allowance, command
from mazekit.formats import encode
from mazekit.formats.table import FORMATS

SIZES = {"20x20": (20, 20), "300x300": (300, 300), "1000x1000": (1000, 1000)}
SHAPES = {"2x100,000": (2, 100_000), "100,000x2": (100_000, 2)}


def cases(scratch):
    for size, cells in (SIZES | SHAPES).items():
        maze = mk.generate(*cells, seed=71)
        for name in FORMATS if size in SIZES else ("blocks", "csv", "drawing"):
            if FORMATS[name].writer and name not in ("text", "maz"):
                yield from _format(maze, name, size)
    yield from _format(mk.generate(16, 16, seed=71), "maz", "16x16")
    yield from _saved_otherwise(mk.generate(1000, 1000, seed=72))
    yield from _pictures()
    yield from _photographs(scratch)
    yield from _other_libraries(mk.generate(200, 200, seed=73))
    yield from _commands(scratch)


def _format(maze, name, size):
    data = encode(maze, name)
    yield _reading(f"read {name}, {size} cells", data, maze, USUAL_READERS.get(name))
    if size == "1000x1000":
        usual = USUAL_WRITERS.get(name)
        yield Case(
            f"write {name}, {size} cells",
            lambda: encode(maze, name),
            {usual[0]: lambda: usual[1](maze)} if usual else {"copy": lambda: bytearray(data)},
            work=(len(data) / 1e6, "MB"),
            floor=not usual,
        )


def _reading(job, data, maze, usual=None):
    def check(found, theirs):
        return np.array_equal(found.walls, maze.walls) and (
            not usual or np.array_equal(theirs, maze.walls)
        )

    def touch():
        return np.frombuffer(data, np.uint8) == 35

    peers = {usual[0]: lambda: usual[1](data)} if usual else {"one comparison": touch}
    return Case(
        job, lambda: mk.loads(data), peers, check, work=(len(data) / 1e6, "MB"), floor=not usual
    )


def _saved_otherwise(maze):
    text = mk.dumps(maze)
    noise = mk.generate(2000, 2000, "noise", seed=72)
    yield _reading("read blocks, CRLF", text.replace("\n", "\r\n").encode(), maze)
    yield _reading("read blocks, UTF-16", text.encode("utf-16"), maze)
    yield _reading("read blocks of █", text.replace("#", "█").encode(), maze)
    yield _reading("read blocks, titled and ragged", f"A maze\n\n{text[:-1]}  \n".encode(), maze)
    yield _reading("read a solved picture", mk.dumps(mk.solve(maze)).encode(), maze)
    yield _reading("read noise, 2000x2000 squares", encode(noise, "blocks"), noise)
    yield _reading("read json.dumps", json.dumps(maze.walls.astype(int).tolist()).encode(), maze)
    document = {"name": "a maze", "maze": maze.walls.astype(int).tolist(), "start": maze.start}
    yield _reading("read a JSON object", json.dumps(document).encode(), maze)
    yield _reading("read csv with empty cells", encode(maze, "csv").replace(b"0", b""), maze)
    yield _reading("read unfamiliar symbols", text.replace("#", "W").encode(), maze)
    walls = maze.walls.view(np.uint8)
    bits = (
        walls[:-1:2, 1::2] + 2 * walls[1::2, 2::2] + 4 * walls[2::2, 1::2] + 8 * walls[1::2, :-1:2]
    )
    digits = np.frombuffer(b"0123456789ABCDEF", np.uint8)[bits]
    yield _reading("read hex bits", b"\n".join(row.tobytes() for row in digits), maze)


def _pictures():
    for side, zoom, kind in [(20, 8, "PNG"), (100, 8, "JPEG"), (1000, 1, "PNG"), (3000, 1, "PNG")]:
        maze = mk.generate(side, side, seed=74)
        image = Image.fromarray(np.kron(~maze.walls, np.ones((zoom, zoom), bool)))
        file = io.BytesIO()
        image.convert("1" if kind == "PNG" else "RGB").save(file, kind)
        data = file.getvalue()
        yield Case(
            f"read {kind}, {image.width:,} pixels a side",
            lambda data=data: mk.loads(data),
            {"decoding alone": lambda data=data: np.asarray(Image.open(io.BytesIO(data)))},
            lambda found, _, maze=maze: np.array_equal(found.walls, maze.walls),
            floor=True,
        )


def _photographs(scratch):
    sys.path.append(str(Path(__file__).parents[1] / "tests"))
    from picture_samples import freeform_photo, photo

    for kind, sample in ("a square", photo), ("a hex or round", freeform_photo):
        for seed in (1, 2, 3):
            file = scratch / "photograph.jpg"
            file.write_bytes(sample(np.random.default_rng([77, seed]), 4000).data)
            job = f"mazekit solve, 12-megapixel photograph {seed} of {kind} maze"
            yield Case(job, command("solve", file), **allowance(3))


def _other_libraries(maze):
    def by_hand():
        graph = networkx.grid_2d_graph(*maze.shape)
        graph.remove_nodes_from(map(tuple, np.argwhere(maze.walls).tolist()))
        return graph

    def same_size(ours, theirs):
        return (len(ours), ours.size()) == (len(theirs), theirs.size())

    yield Case(
        "to_networkx, 200x200 cells",
        lambda: mk.to_networkx(maze),
        {"grid_2d_graph": by_hand},
        same_size,
    )
    graph, matrix, passages = mk.to_networkx(maze), mk.to_scipy(maze), mk.to_connection_list(maze)
    jobs = {
        "from_networkx": (lambda: mk.from_networkx(graph), lambda: list(graph.edges)),
        "to_scipy": (lambda: mk.to_scipy(maze), matrix.copy),
        "from_scipy": (lambda: mk.from_scipy(matrix, maze.shape), matrix.nonzero),
        "to_connection_list": (lambda: mk.to_connection_list(maze), maze.walls.copy),
        "from_connection_list": (lambda: mk.from_connection_list(passages), maze.walls.copy),
    }
    for job, (ours, touch) in jobs.items():
        yield Case(f"{job}, 200x200 cells", ours, {"one pass": touch}, floor=True)


def _commands(scratch):
    source, target = scratch / "maze.txt", scratch / "maze.csv"
    for size, cells in SIZES.items():
        mk.save(mk.generate(*cells, seed=75), source)
        ours, start_up = command("convert", source, target), command("--version")
        yield Case(
            f"mazekit convert to csv, {size} cells", ours, {"start-up": start_up}, floor=True
        )


def _characters(wall, skip=0):
    return lambda data: np.array(
        [[each == wall for each in line] for line in data.decode().splitlines()[skip:]]
    )


def _loadtxt(delimiter):
    def read(data):
        digits = data.translate(bytes.maketrans(b"SE", b"00"))
        return np.loadtxt(io.BytesIO(digits), np.uint8, delimiter=delimiter)

    return read


def _savetxt(delimiter):
    return lambda maze: np.savetxt(io.BytesIO(), maze.walls.view(np.uint8), "%d", delimiter)


USUAL_READERS = {
    "blocks": ("a comprehension", _characters("#")),
    "course": ("a comprehension", _characters("*", 1)),
    "movingai": ("a comprehension", _characters("@", 4)),
    "matrix": ("np.loadtxt", _loadtxt(" ")),
    "csv": ("np.loadtxt", _loadtxt(",")),
    "json": ("json.loads", lambda data: np.array(json.loads(data), np.uint8) == 1),
}
USUAL_WRITERS = {
    "matrix": ("np.savetxt", _savetxt(" ")),
    "csv": ("np.savetxt", _savetxt(",")),
    "json": ("json.dumps", lambda maze: json.dumps(maze.walls.view(np.uint8).tolist())),
}

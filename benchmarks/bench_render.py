"""Pictures, films and pages, beside what a user would write with Pillow or Matplotlib."""

import numpy as np
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure
from PIL import Image

import mazekit as mk
from benchmarks.harness import Case, allowance, command
from mazekit.render import motion, palette
from mazekit.render.terminal import Painter

COLOURS = palette.colours(palette.THEMES["light"])


def cases(scratch):
    shapes = {f"{side}x{side} cells": (side, side) for side in (5, 50, 1000, 2000)}
    shapes["10x20000 cells"] = (10, 20_000)
    results = {name: mk.solve(mk.generate(*shape, seed=81)) for name, shape in shapes.items()}
    results["1000x1000 noise"] = mk.solve(mk.generate(1000, 1000, "noise", seed=81, solvable=True))
    for name, result in results.items():
        yield from stills(scratch, name, result)
    yield from tilings(scratch)
    yield from screens()
    yield from sheets(scratch)
    yield from films(scratch)
    yield from commands(scratch)


def saver(thing, path, **options):
    def save():
        mk.save(thing, path, **options)
        return path

    return save


def squares(result):
    """A solved maze as RGB, one pixel a square."""
    indices = result.maze.walls.astype(np.uint8)
    indices[tuple(result.path.T)] = palette.PATH
    return COLOURS[indices]


def with_matplotlib(result):
    figure = Figure((8, 8))
    ax = figure.add_subplot()
    ax.imshow(result.maze.walls, cmap="binary", interpolation="none")
    ax.plot(result.path[:, 1], result.path[:, 0])
    ax.set_axis_off()
    return figure


def vectors_with_matplotlib(result):
    """A line for each wall of a lattice, since an image would not be a vector drawing."""
    figure = Figure((8, 8))
    ax = figure.add_subplot()
    rows, cols = np.nonzero(result.maze.walls[::2, 1::2])
    ax.hlines(2 * rows, 2 * cols, 2 * cols + 2)
    rows, cols = np.nonzero(result.maze.walls[1::2, ::2])
    ax.vlines(2 * cols, 2 * rows, 2 * rows + 2)
    ax.plot(result.path[:, 1], result.path[:, 0])
    ax.set_axis_off()
    return figure


def stills(scratch, name, result):
    maze, work = result.maze, (result.maze.walls.size, "squares")
    png = saver(result, scratch / "ours.png")
    size = Image.open(png()).size

    def pillow():
        image = Image.fromarray(squares(result)).resize(size, Image.Resampling.NEAREST)
        image.save(scratch / "peer.png")

    def reads_back(ours, _):
        return mk.load(ours) == maze

    yield Case(f"PNG, {name}", png, {"Pillow": pillow}, reads_back, target=2, work=work)
    if maze.walls.size > 2**22:
        return
    heat = saver(result, scratch / "ours.png", layers="path,distance")
    yield Case(f"PNG heat map, {name}", heat, {"Pillow, no heat": pillow}, reads_back, floor=True)
    peer = {"Matplotlib": lambda: with_matplotlib(result).savefig(scratch / "peer.svg")}
    yield Case(f"SVG, {name}", saver(result, scratch / "ours.svg"), peer, target=2, work=work)


def tilings(scratch):
    """Each beside about as many square cells, drawn with thin walls."""
    kinds = {
        "hex": {"tiling": "hex"},
        "polar": {"tiling": "polar"},
        "woven": {"weave": 0.3},
        "stacked": {"levels": 4},
    }
    heat, film = {"layers": "path,distance"}, {"duration": 1}
    jobs = {
        30: [("png", {}), ("svg", heat), ("pdf", {}), ("gif", film), ("html", {})],
        200: [("png", heat), ("pdf", {}), ("gif", film)],
        1000: [("png", {}), ("svg", {})],
    }
    for side, media in jobs.items():
        plain = mk.solve(mk.generate(side, side, seed=81), "bfs")
        for name, shape in kinds.items():
            rows = round(side * {"polar": 0.56, "stacked": 0.5}.get(name, 1))
            result = mk.solve(mk.generate(rows, seed=81, **shape), "bfs")
            for kind, options in media:
                ours = saver(result, scratch / f"ours.{kind}", **options)
                peer = {"squares": saver(plain, scratch / f"peer.{kind}", style="thin", **options)}
                medium = kind.upper() + " heat map" * (options is heat)
                yield Case(f"{medium}, about {side**2:,} {name} cells", ours, peer, floor=True)


def screens():
    painter = Painter(0.5, palette.THEMES["dark"])
    result = mk.solve(mk.generate(59, 118, seed=81), "bfs")

    def watch():
        return [painter.draw(scene) for scene in motion.scenes(result, 20)]

    yield Case("a second of --watch, filling 237x60 characters", watch, **allowance(1))
    yield Case("a notebook's picture, 59x118 cells", result._repr_mimebundle_)


def sheets(scratch):
    for count, side in ((1, 20), (10, 20), (1, 100)):
        mazes = [mk.generate(side, side, seed=seed) for seed in range(count)]

        def matplotlib(mazes=mazes):
            with PdfPages(scratch / "peer.pdf") as book:
                for result in [mk.solve(maze) for maze in mazes] * 2:
                    book.savefig(vectors_with_matplotlib(result))

        ours = saver(mazes, scratch / "ours.pdf")
        job = f"PDF, {count} of {side}x{side} cells, with solutions"
        yield Case(job, ours, {"Matplotlib": matplotlib}, target=2, work=(2 * count, "pages"))


def films(scratch):
    maze = mk.generate(30, 30, seed=81)
    gas = mk.solve(maze, "gas", seed=81)
    subjects = {
        "gas on 30x30 cells": gas,
        "dfs on 200x200 cells": mk.solve(mk.generate(200, 200, seed=81), "dfs"),
        "carving 30x30 cells": mk.carving(30, 30, seed=81),
    }
    for name, subject in subjects.items():
        gif = saver(subject, scratch / "ours.gif", duration=2)
        peer = {"Pillow, given the frames": pillow_gif(gif(), scratch / "peer.gif")}
        yield Case(f"GIF of 2 s, {name}", gif, peer, same_ending, target=2, work=(40, "frames"))
    mp4 = saver(gas, scratch / "ours.mp4", duration=3)
    yield Case("MP4 of 3 s, gas on 30x30 cells", mp4, work=(90, "frames"))
    for side in (5, 30, 150):
        maze = mk.generate(side, side, seed=81)
        solvers = ("bfs", "dfs", "astar", "gas")
        results = [mk.solve(maze, solver, seed=81, max_steps=200_000) for solver in solvers]
        yield Case(f"race page, 4 on {side}x{side} cells", saver(results, scratch / "race.html"))


def pillow_gif(source, path):
    """Only writing the frames of a film that is already drawn."""
    with Image.open(source) as gif:
        frames = [gif.seek(number) or gif.convert("RGB") for number in range(gif.n_frames)]

    def write():
        frames[0].save(path, save_all=True, append_images=frames[1:], duration=50, loop=0)
        return path

    return write


def same_ending(*paths):
    endings = []
    for path in paths:
        with Image.open(path) as gif:
            gif.seek(gif.n_frames - 1)
            endings.append(np.asarray(gif.convert("RGB"), int))
    return np.abs(endings[0] - endings[1]).mean() < 1


def commands(scratch):
    walls = mk.generate(1000, 1000, seed=82, ends="border").walls
    Image.fromarray(~walls).save(scratch / "big.png")
    solve = command("solve", scratch / "big.png", "-o", scratch / "solved.png")
    yield Case("command: read, solve and write a 2001x2001 PNG", solve, **allowance(1.5))
    mk.save(mk.generate(30, 30, seed=82), scratch / "maze.txt")
    gas = "solve", scratch / "maze.txt", "--solver", "gas", "--seed", 82, "-o"
    job = "command: 10 s GIF of 1,000 particles on 30x30 cells"
    yield Case(job, command(*gas, scratch / "gas.gif"), **allowance(5))
    for tiling in ("square", "hex"):
        book = "generate", "8x8..40x40", "--count", 50, "--graded", "--tiling", tiling, "--seed", 82
        job = f"command: a graded book of 100 pages, of {tiling} cells"
        yield Case(job, command(*book, "-o", scratch / "book.pdf"), **allowance(3))
    for kind in ("png", "svg", "pdf", "html"):
        solve = command("solve", scratch / "maze.txt", "-o", scratch / f"out.{kind}")
        peer = {"the same, printing text": command("solve", scratch / "maze.txt")}
        yield Case(f"command: solve 30x30 cells to {kind}", solve, peer, floor=True)

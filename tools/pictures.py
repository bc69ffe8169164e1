"""Remakes the pictures of the docs that no command there makes: `python tools/pictures.py`.

The two screenshots need Chromium and Playwright.
"""

import io
import shutil
import signal
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from matplotlib.figure import Figure
from PIL import Image
from playwright.sync_api import sync_playwright

import mazekit as mk
from mazekit.render.palette import THEMES

IMAGES = Path(__file__).parents[1] / "docs/images"
WINDOW = {"width": 1100, "height": 680}
IDLE = "body[aria-busy=false]"


def keep(data, name):
    """With 256 colours, it takes a third of the room."""
    image = Image.open(io.BytesIO(data)).convert("RGB")
    image.quantize(method=Image.Quantize.MAXCOVERAGE, kmeans=2).save(IMAGES / name, optimize=True)


def keep_figure(figure, name):
    figure.savefig(file := io.BytesIO(), format="png")
    keep(file.getvalue(), name)


def tilings():
    mazes = {
        "hex": mk.generate(10, 10, tiling="hex", seed=1),
        "triangle": mk.generate(9, 17, tiling="triangle", seed=1),
        "polar": mk.generate(8, tiling="polar", seed=1),
        "weave": mk.generate(9, 9, weave=0.7, seed=4),
        "levels": mk.generate(9, 5, levels=2, seed=1),
        "wrap": mk.generate(9, 9, wrap="cylinder", seed=1),
    }
    figure = Figure((10.8, 7.3), 100, facecolor=THEMES["light"].floor, layout="constrained")
    for ax, (name, maze) in zip(figure.subplots(2, 3).flat, mazes.items(), strict=True):
        mk.solve(maze).plot(ax, layers="path,distance", title=name)
        ax.set_anchor("N")
    keep_figure(figure, "tilings.png")


def gallery():
    puzzles = {
        "a": mk.solve(mk.generate(16, text="EMMA", seed=1)),
        "b": mk.generate(17, shape="heart", seed=1),
        "c": mk.solve(mk.generate(24, shape="star", tiling="hex", seed=1)),
        "d": mk.generate(14, shape="triangle", tiling="triangle", seed=1),
        "e": mk.generate(9, tiling="polar", unicursal=True, seed=1),
    }
    figure = Figure((12.9, 6.3), 100, layout="constrained")
    for name, ax in figure.subplot_mosaic("aaaa;bcde").items():
        puzzles[name].plot(ax, ground_colour="white")
    keep_figure(figure, "gallery.png")


def race(page):
    """The example of docs/playground.md, a third of the way through."""
    maze = mk.generate(12, 20, seed=1, braid=0.3)
    results = [mk.solve(maze, name, seed=1) for name in ("bfs", "astar", "tremaux", "gas")]
    with TemporaryDirectory() as folder:
        mk.save(results, file := Path(folder, "race.html"), title="Four ways out")
        page.goto(file.as_uri())
    page.wait_for_selector(".lane[data-status]")
    page.locator("#scrubber").fill("330")
    page.locator("#scrubber").blur()
    keep(page.screenshot(), "race.png")


def playground(page):
    """The first maze, with mud painted on it and the pointer on the path."""
    line = [sys.executable, "-m", "mazekit", "play", "--seed", "5", "--no-browser"]
    with subprocess.Popen(line, stdout=subprocess.PIPE, text=True) as server:
        try:
            page.goto(server.stdout.readline())
            page.wait_for_selector(".lane[data-status=solved]")
            page.click("button[value=mud]")
            for y in (376, 408, 440):
                page.mouse.move(568, y)
                page.mouse.down()
                page.mouse.move(696, y)
                page.mouse.up()
                page.wait_for_selector(IDLE)
            page.mouse.move(792, 280)
            page.wait_for_selector("#tip")
            page.wait_for_selector(IDLE)
            keep(page.screenshot(), "playground.png")
        finally:
            server.send_signal(signal.SIGINT)


if __name__ == "__main__":
    tilings()
    gallery()
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for screenshot in (race, playground):
            screenshot(browser.new_page(viewport=WINDOW, reduced_motion="reduce"))

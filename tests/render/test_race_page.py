"""The race page, in a real browser."""

import numpy as np
import pytest
from browsers import LAPTOP, PHONE, PROJECTOR, chromium, watched_page
from tiled import made

import mazekit as mk
from mazekit.render.captions import unit
from mazekit.render.geometry import geometry_of
from mazekit.render.palette import THEMES

SOLVERS = ("bfs", "brute-force", "random-mouse", "gas")
# The colour at the centre of each square, from a lane's canvas.
CENTRES = """(canvas, [rows, cols, margin]) => {
  const scale = canvas.width / (cols - 1 + 2 * margin);
  const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
  const pixel = (square) => Math.floor((square + margin) * scale);
  return Array.from({ length: rows }, (_, row) => Array.from({ length: cols }, (_, col) => {
    const at = 4 * (pixel(row) * canvas.width + pixel(col));
    return "#" + [...data.slice(at, at + 3)].map((c) => c.toString(16).padStart(2, "0")).join("");
  }));
}"""
# The same at any points of a maze of cells, whose margin is 1.
POINTS = """(canvas, [points, cols]) => points.map((point) => {
  const [x, y] = point.map((at) => Math.floor(((at + 1) * canvas.width) / (cols + 1)));
  const colour = canvas.getContext("2d").getImageData(x, y, 1, 1).data.slice(0, 3);
  return "#" + [...colour].map((c) => c.toString(16).padStart(2, "0")).join("");
})"""
PICTURES = "all => all.map((canvas) => canvas.toDataURL())"
# The words that leave their card, are cut short, or touch a neighbour.
CRAMPED = """() => [...document.querySelectorAll(".lane")].flatMap((card) => {
  const words = [...card.querySelectorAll("h2, dt, dd, .status")];
  const boxes = words.map((each) => {
    const range = document.createRange();
    range.selectNodeContents(each);
    return range.getBoundingClientRect();
  });
  const meet = (a, b) => a !== b && a.left < b.right + 3 && b.left < a.right + 3
    && a.top < b.bottom - 4 && b.top < a.bottom - 4;
  const { left, right } = card.getBoundingClientRect();
  const bad = (box) => box.left < left || box.right > right || boxes.some((it) => meet(box, it));
  return words.filter((_, at) => bad(boxes[at])).map((each) => each.textContent);
})"""


@pytest.fixture(scope="module")
def browser():
    with chromium() as found:
        yield found


@pytest.fixture
def race(browser, tmp_path):
    """Open a race, paused unless `moving`. Any error or request for another file fails the test."""
    faults, address = [], (tmp_path / "race.html").as_uri()
    page = watched_page(browser, faults, offline=True)
    page.on("request", lambda request: request.url == address or faults.append(request.url))

    def open_page(results, moving=False, **options):
        mk.save(results, tmp_path / "race.html", **options)
        page.emulate_media(reduced_motion="no-preference" if moving else "reduce")
        page.goto(address)
        page.wait_for_selector("#clock:not(:empty)")
        return page

    yield open_page
    page.close()
    assert faults == []


def run(maze):
    return [mk.solve(maze, solver, seed=2) for solver in SOLVERS]


def counters(page, name):
    return [text.replace(",", "") for text in page.locator(f".lane .{name}").all_inner_texts()]


def place(page):
    return int(page.input_value("#scrubber"))


def test_the_end_shows_pythons_results(race, any_maze):
    results = run(any_maze)
    page = race(results)
    page.keyboard.press("End")
    assert counters(page, "steps") == [str(result.steps) for result in results]
    assert counters(page, "length") == [str(result.length) for result in results]
    assert counters(page, "visited")[:3] == [str(each.visited.sum()) for each in results[:3]]
    assert counters(page, "status")[np.argmin([result.steps for result in results])] == "1st"
    margin = 0.7 if any_maze.shape[0] % 2 else 0.5
    for canvas, result in zip(page.locator("canvas").all(), results, strict=True):
        colours = np.strings.upper(canvas.evaluate(CENTRES, [*any_maze.shape, margin]))
        on_path = set(map(tuple, np.argwhere(colours == THEMES["light"].path).tolist()))
        ends = {any_maze.start, *any_maze.goals}
        assert on_path == set(map(tuple, result.path.tolist())) - ends
        assert np.array_equal(colours == THEMES["light"].wall, any_maze.walls)


def test_single_steps_and_the_scrubber_go_both_ways(race, maze):
    page = race(run(maze))
    first = page.locator("canvas").evaluate_all(PICTURES)
    page.click("#forward")
    page.keyboard.press("ArrowRight")
    page.keyboard.press("ArrowRight")
    page.click("#back")
    assert counters(page, "steps") == ["2"] * 4
    for step in (25, 9):
        page.locator("#scrubber").fill(str(step))
        stopped = [mk.solve(maze, solver, seed=2, max_steps=step) for solver in SOLVERS[:3]]
        assert counters(page, "visited")[:3] == [str(each.visited.sum()) for each in stopped]
    page.keyboard.press("ArrowLeft")  # The scrubber has the focus, and must not move twice.
    assert page.inner_text("#clock") == "step 8"
    page.keyboard.press("Home")
    assert page.locator("canvas").evaluate_all(PICTURES) == first


def test_it_plays_pauses_and_changes_speed(race, maze):
    page = race(run(maze), moving=True, duration=20)
    page.wait_for_selector("#clock:not(:text-is('step 0'))")
    page.click("#play")
    paused = place(page)
    page.wait_for_timeout(200)
    assert place(page) == paused
    page.keyboard.press("ArrowUp")
    page.keyboard.press("ArrowUp")
    assert page.input_value("#speed") == "4"
    page.locator("#scrubber").fill(str(int(page.get_attribute("#scrubber", "max")) * 9 // 10))
    page.focus("#play")
    page.keyboard.press("Space")  # The button has the focus, and must not be pressed twice.
    page.wait_for_selector(".lane[data-status=running]", state="detached")
    assert page.get_attribute("#play", "aria-label") == "Play"


def test_failures_are_named_and_the_theme_switches(race):
    maze = mk.Maze([[0, 0, 0, 0, 1, 0]], (0, 0), (0, 5))
    page = race([mk.solve(maze, "bfs"), mk.solve(maze, "dfs", max_steps=1)], theme="dark")
    page.keyboard.press("End")
    assert counters(page, "status") == ["no path", "gave up"]
    page.keyboard.press("t")
    assert page.get_attribute("html", "data-theme") == "light"


def test_users_text_stays_text(race, maze):
    text = "</script><!-- <b>$title & co</b>"
    page = race([mk.solve(maze)], title=text, labels=[text])
    assert page.title() == page.inner_text("h1") == page.inner_text("h2") == text


@pytest.mark.parametrize("shape", ["hex-torus", "polar-levels", "everything"])
def test_cells_are_drawn_with_pythons_walls_and_path(race, shape):
    result = mk.solve(made(shape, size=4, seed=1), "bfs")
    page = race([result])
    page.keyboard.press("End")
    geometry, theme = geometry_of(result.maze), THEMES["light"]
    assert counters(page, "visited") == [str(result.visited.sum())]
    stops = geometry.centres(result.path)
    for strokes, colour in (
        (geometry.walls().strokes, theme.wall),
        (geometry.path(result.path), theme.path),
    ):
        points = strokes.cut(0.2).starts
        points = points[np.abs(points[:, None] - stops).min(axis=1) > 0.75]  # clear of the marks
        places = np.column_stack([points.real, points.imag]).tolist()
        found = page.locator("canvas").evaluate(POINTS, [places, geometry.shape[1]])
        assert np.mean(np.strings.upper(found) == colour) > (0.99 if colour == theme.wall else 0.8)


def test_the_result_line_names_the_winner_once_it_arrives(race, maze):
    results = run(maze)
    page, first = race(results), min(results, key=lambda result: result.steps)
    assert "wins" not in page.inner_text("#result") and "by steps" in page.inner_text("#result")
    page.keyboard.press("End")
    assert page.inner_text("#result strong").endswith(f" wins in {first.steps} {unit(first)}s")
    assert page.inner_text("[data-place='1st'] h2").startswith(first.solver)
    assert all(kind in page.inner_text("#key") for kind in ("search:", "walker:", "gas:"))


def test_why_a_solver_failed_shows_at_its_end(race, maze):
    def crooked(maze):
        return "UU"

    crooked.__name__ = "<i>mine</i>"
    page = race([mk.solve(maze, "dfs", max_steps=3), wrong := mk.solve(maze, crooked)])
    assert not page.locator(".note").first.is_visible()
    page.keyboard.press("End")
    assert counters(page, "status") == ["gave up", "wrong"]
    assert page.locator(".note").all_inner_texts() == ["reached the limit of 3 steps", wrong.note]
    assert "<i>mine</i> answered wrongly" in page.inner_text("#result")
    assert THEMES["light"].fault in np.strings.upper(
        page.locator("canvas").last.evaluate(CENTRES, [*maze.shape, 0.7])
    )


def test_costs_are_drawn_and_priced_for_a_solver_that_ignores_them(race):
    maze, costs = mk.Maze(np.zeros((5, 5)), (2, 0), (2, 4)), np.ones((5, 5))
    costs[1:, 2] = 9
    for thing in (
        [mk.solve(maze, "bfs"), mk.solve(maze, "dijkstra", costs=costs)],
        mk.compare(maze, ["bfs", "greedy"], costs=costs, trials=3, seed=1),
    ):
        page = race(thing)
        colours = np.strings.upper(page.locator("canvas").first.evaluate(CENTRES, [5, 5, 0.5]))
        assert np.array_equal(colours == THEMES["light"].terrain[0], costs > 1)
        page.keyboard.press("End")
        assert (counters(page, "ignores")[0], counters(page, "length")[0]) == (
            "ignores costs",
            "12",
        )
        assert "costs 1 to 9" in page.inner_text("#key")
    assert "the first of 3 trials" in page.inner_text("#about")


def test_a_running_length_has_the_unit_of_the_last(race):
    maze = mk.Maze(np.zeros((9, 9)), (0, 0), (8, 8))
    page = race([result := mk.solve(maze, "greedy", diagonal=True)])
    page.locator("#scrubber").fill("5")
    moves = len(result.at_step(5).path) - 1
    assert moves > 2 and counters(page, "length") == [f"{moves * 2**0.5:.1f}"]


def test_a_step_button_says_how_far_it_goes(race, maze):
    page = race([mk.solve(mk.generate(20, 20, seed=1), "random-walk", seed=1)])
    assert page.inner_text("#forward") == "+1"
    page.locator("#scrubber").fill("400")
    before, promise = int(counters(page, "steps")[0]), page.get_attribute("#forward", "aria-label")
    page.click("#forward")
    stride = int(counters(page, "steps")[0]) - before
    assert stride > 1 and promise == f"Forward {stride:,} steps"


def test_space_works_the_focused_control(race, maze):
    page = race(run(maze))
    page.focus("#forward")
    page.keyboard.press("Space")
    assert (place(page), page.get_attribute("#play", "aria-label")) == (1, "Play")


def test_the_devices_theme_is_followed_unless_one_is_given(race, maze):
    page = race([mk.solve(maze)])
    page.emulate_media(color_scheme="dark")
    page.wait_for_selector("html[data-theme=dark]")
    assert race([mk.solve(maze)], theme="light").get_attribute("html", "data-theme") == "light"


def test_it_fits_a_phone_and_grows_on_a_projector(race, maze):
    labels = [f"gas:particles={10**power},threads=1" for power in range(3, 7)]
    results = [mk.solve(maze, "dijkstra", costs=np.full(maze.shape, 1e7)) for _ in labels]
    results[0].steps = 108_102_664
    page, sizes = race(results, labels=labels), []
    for screen in (PROJECTOR, LAPTOP, PHONE):
        page.set_viewport_size(screen)
        page.reload()
        page.wait_for_selector("#clock:not(:empty)")
        page.keyboard.press("End")
        assert page.evaluate(CRAMPED) == []
        sizes.append(page.locator("h2").first.bounding_box()["height"])
    assert sizes[0] > 1.3 * sizes[1]
    for control in page.locator("button, select, input").all():
        assert min(map(control.bounding_box().get, ("width", "height"))) >= 44
    small = page.locator("canvas").nth(1).bounding_box()["width"]
    page.locator(".enlarge").nth(1).click()
    assert page.locator("canvas:visible").bounding_box()["width"] > 1.8 * small
    page.keyboard.press("Escape")
    assert page.locator("canvas:visible").count() == 4


def test_an_old_browser_is_told_what_it_lacks(race, maze):
    page = race([mk.solve(maze)])
    page.add_init_script("delete window.DecompressionStream")
    page.reload()
    assert page.inner_text("body").startswith("This browser lacks DecompressionStream")


def test_compare_takes_the_pages_options_and_refuses_before_it_runs(cli, maze, tmp_path):
    mk.save(maze, tmp_path / "maze.txt")
    line = ["compare", "maze.txt", "--trials", 1, "--solver", "bfs"]
    look = ["--title", "Lab 3", "--duration", 4, "--style", "blocks"]
    assert cli(*line, *look, "-o", "race.html").returncode == 0
    page = (tmp_path / "race.html").read_text("utf-8")
    assert all(each in page for each in ("<h1>Lab 3", '"duration":4', '"thin":false'))
    for extra, words in (
        (["--solver", "dfs"] * 12 + ["-o", "race.html"], "at most 12 solvers"),
        ([*look, "-o", "plot.png"], "that ends in .html"),
    ):
        done = cli(*line, *extra)
        assert (done.returncode, done.stdout) == (2, "") and words in done.stderr

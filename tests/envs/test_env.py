import copy
import pickle
import warnings
from collections import deque

import gymnasium
import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import check_env, data_equivalence
from gymnasium.vector import AutoresetMode

import mazekit as mk
from mazekit.envs import MazeEnv, MazeVectorEnv, episodes

ID = "mazekit/Maze-v0"
STEPS = [(-1, 0), (0, 1), (1, 0), (0, -1)]
KINDS = [(seen, acts) for seen in ("view", "map", "position") for acts in ("turn", "compass")]


def open_ground(count, seed=1, rows=8, cols=11):
    return list(mk.dataset(count, rows, cols, "noise", seed=seed, density=0.25, ends="random"))


def moved(maze, state, action, turns):
    """The rules, written out."""
    position, direction = state
    if turns and action < 2:
        return position, (direction + 2 * action - 1) % 4
    direction = direction if turns else action
    there = (position[0] + STEPS[direction][0], position[1] + STEPS[direction][1])
    return there if there in maze.neighbours(position) else position, direction


def fewest_actions(maze, state, turns):
    queue, seen = deque([(state, 0)]), {state}
    while queue:
        state, count = queue.popleft()
        if state[0] in maze.goals:
            return count
        after = {moved(maze, state, action, turns) for action in range(4 - turns)} - seen
        seen |= after
        queue.extend((each, count + 1) for each in after)


@pytest.mark.parametrize(("observation", "actions"), KINDS)
def test_passes_gymnasiums_checker_without_a_warning(observation, actions):
    env = gymnasium.make(ID, size=3, observation=observation, actions=actions)
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        check_env(env.unwrapped)


def test_the_view_and_the_moves_are_minigrids(either_way):
    minigrid_env = pytest.importorskip("minigrid.minigrid_env")
    from minigrid.core.grid import Grid
    from minigrid.core.mission import MissionSpace
    from minigrid.core.world_object import Goal, Wall

    class Theirs(minigrid_env.MiniGridEnv):
        def _gen_grid(self, width, height):
            self.grid = Grid(width, height)
            for row, col in np.argwhere(np.pad(maze.walls, 1, constant_values=True)):
                self.grid.set(col, row, Wall())
            self.grid.set(maze.goal[1] + 1, maze.goal[0] + 1, Goal())
            self.agent_pos, self.agent_dir = (maze.start[1] + 1, maze.start[0] + 1), 0

    random, arrivals = np.random.default_rng(1), 0
    narrow = mk.Maze([[0, 0, 0]], (0, 0), (0, 2))
    for maze in [*open_ground(12), *mk.dataset(4, 4, seed=1, ends="border"), narrow]:
        rows, cols = maze.shape
        mission = MissionSpace(lambda: "")
        theirs = Theirs(mission, width=cols + 2, height=rows + 2, max_steps=60)
        ours = MazeEnv(levels=maze, max_steps=60)
        (view, info), over = ours.reset(), [False]
        assert (view == theirs.reset()[0]["image"]).all()
        while not any(over):
            action = random.choice([0, 1, 2, 2, info["best_action"], info["best_action"]])
            view, _, *over, info = ours.step(action)
            seen, _, arrived, _, _ = theirs.step(action)
            assert (view == seen["image"]).all() and over[0] == arrived
            assert info["direction"] == (seen["direction"] + 1) % 4
        arrivals += over[0]
    assert arrivals > 3


@pytest.mark.parametrize("turns", [False, True])
def test_maps_distances_rewards_and_best_actions_follow_the_rules(turns, either_way):
    mazes = open_ground(5, rows=6, cols=7)
    mazes.append(mk.Maze(np.zeros((6, 7)), (2, 3), [(0, 0), (5, 5)]))
    options = {"levels": mazes, "actions": "turn" if turns else "compass", "max_steps": 40}
    envs = [
        MazeEnv(observation=observation, reward=reward, **options)
        for observation, reward in (("map", "sparse"), ("position", "step"), ("view", "shaped"))
    ]
    random = np.random.default_rng(2)
    for level, maze in enumerate(mazes):
        info = [env.reset(options={"level": level})[1] for env in envs][-1]
        state, over = (maze.start, 1), False
        assert envs[0].maze == maze
        while not over:
            before = fewest_actions(maze, state, turns)
            best = fewest_actions(maze, moved(maze, state, info["best_action"], turns), turns)
            assert (info["level"], info["distance"], best) == (level, before, before - 1)
            action = random.choice([random.integers(4 - turns), info["best_action"]])
            state = moved(maze, state, action, turns)
            mapped, placed, shaped = (env.step(action) for env in envs)
            after, info, over = fewest_actions(maze, state, turns), mapped[4], any(mapped[2:4])
            expected = maze.walls.astype(int)
            expected[*np.transpose(maze.goals)] = 3
            expected[state[0]] = 4 + state[1] if turns else 2
            assert (mapped[0] == expected).all()
            assert placed[0].tolist() == [*state[0], state[1]][: 2 + turns]
            assert (mapped[1], placed[1], shaped[1]) == (after == 0, -1, before - after)
            assert mapped[2] == info["is_success"] == (after == 0)


@pytest.mark.parametrize("mode", list(AutoresetMode))
@pytest.mark.parametrize(
    "options",
    [
        {"size": 2, "ends": "random"},
        {"size": (2, 3), "observation": "position", "reward": "shaped"},
        {"levels": "stored", "observation": "map", "actions": "turn"},
    ],
)
def test_the_vector_steps_as_gymnasiums_own_would(mode, options):
    options = options | {"max_steps": 7}
    if "levels" in options:
        options["levels"] = mk.dataset(60, 2, seed=1, ends="random").split("train")
    ours = gymnasium.make_vec(ID, 5, autoreset_mode=mode, **options)
    theirs = gymnasium.make_vec(ID, 5, "sync", {"autoreset_mode": mode}, **options)
    assert isinstance(ours, MazeVectorEnv) and ours.metadata["autoreset_mode"] is mode
    assert ours.observation_space == theirs.observation_space
    first = ours.reset(seed=3)
    assert data_equivalence(first, theirs.reset(seed=3))
    info, ended = first[1], np.zeros(2, int)
    ours.action_space.seed(1)
    for step in range(300):
        actions = info["best_action"] if step % 3 else ours.action_space.sample()
        answer = ours.step(actions)
        assert data_equivalence(answer, theirs.step(actions))
        assert answer[0] in ours.observation_space
        info, over = answer[4], answer[2] | answer[3]
        ended += answer[2].sum(), answer[3].sum()
        if mode is AutoresetMode.DISABLED and over.any():
            with pytest.raises(ResetNeeded):
                ours.step(actions)
            again = (envs.reset(options={"reset_mask": over}) for envs in (ours, theirs))
            assert data_equivalence(*again)
    assert ended.min() > 5 and ended.sum() > 5 * 32  # More than were made ahead.


def test_threads_never_change_a_run(monkeypatch):
    def run(threads):
        envs = MazeVectorEnv(50, size=2, ends="random", threads=threads, max_steps=9)
        steps = [envs.reset(seed=1)]
        for _ in range(40):
            steps.append(envs.step(steps[-1][-1]["best_action"]))
        return steps

    alone = run(1)
    monkeypatch.setattr(episodes, "AGENTS_PER_THREAD", 7)
    assert data_equivalence(alone, run(3))


def test_a_fresh_level_is_a_datasets_maze_and_can_be_chosen_again():
    options = {"algorithm": "noise", "density": 0.25, "ends": "random", "min_length": 6}
    data, env = mk.dataset(4, 8, 11, seed=0, **options), MazeEnv((8, 11), **options)
    for level, maze in enumerate(data):
        assert env.reset(options={"level": level})[1]["level"] == level and env.maze == maze
    played = {env.reset(seed=None if each else 5)[1]["level"]: env.maze for each in range(70)}
    assert len(set(played.values())) == 70
    envs = MazeVectorEnv(70, (8, 11), **options)
    envs.reset(options={"level": list(played)})
    assert envs.mazes == list(played.values())


def test_stored_levels_are_drawn_evenly_and_padded_to_one_shape():
    mazes = [mk.generate(2, 4, seed=1), mk.generate(3, 2, seed=1), mk.generate(2, seed=1)]
    maps, info = MazeVectorEnv(3000, levels=mazes, observation="map").reset(seed=1)
    assert maps.shape == (3000, 7, 9) and np.bincount(info["level"]).min() > 900
    small = maps[info["level"] == 2][0] == 1
    assert (small[:5, :5] == mazes[2].walls).all() and small[5:].all() and small[:, 5:].all()


def test_truncates_at_the_limit_unless_it_arrives_there():
    env = MazeEnv(levels=mk.Maze([[0, 0, 0]], (0, 0), (0, 2)), actions="compass", max_steps=2)
    for action, ending in ((0, (False, True)), (1, (True, False))):
        env.reset()
        assert [env.step(action)[2:4] for _ in range(2)] == [(False, False), ending]
        with pytest.raises(ResetNeeded):
            env.step(0)
    assert gymnasium.make_vec(ID, 2, max_episode_steps=5).max_steps == 5


def test_a_copy_plays_on_alike_and_apart():
    env = MazeEnv(size=2, observation="map")
    env.reset(seed=1)
    copies = [copy.deepcopy(env), pickle.loads(pickle.dumps(env))]
    runs = [[each.step(1), each.step(2), each.reset()] for each in (env, *copies)]
    assert data_equivalence(runs[0], runs[1]) and data_equivalence(runs[0], runs[2])


def test_renders_the_walls_the_goal_and_the_way_it_faces():
    env = MazeEnv(levels=mk.Maze([[0, 1], [0, 0]], (0, 0), (1, 1)), render_mode="rgb_array")
    env.reset()
    right = env.render()
    env.step(1)
    assert right.shape == (64, 64, 3) and right.dtype == np.uint8
    assert len({tuple(each) for each in right[16::32, 16::32].reshape(4, 3)}) == 4
    agent = (right[:32, :32] == right[16, 16]).all(axis=2)
    assert agent[:, :16].sum() > 2 * agent[:, 16:].sum()
    assert (env.render()[:32, :32] == np.rot90(right[:32, :32], -1)).all()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"tiling": "hex"}, "needs the plain square grid.*square cells"),
        ({"levels": 3}, "needs the plain square grid"),
        ({"levels": [mk.generate(3, tiling="hex", seed=1)]}, "needs the plain square grid"),
        ({"levels": []}, "empty"),
        ({"levels": "mazes"}, "a dataset or a list"),
        ({"levels": [[[0]]]}, "level 0 must be a Maze"),
        ({"levels": [mk.Maze([[0, 0]])]}, "needs a start"),
        ({"levels": [mk.Maze([[0, 1, 0]], (0, 0), (0, 2))]}, "no path"),
        ({"levels": [mk.Maze([[0]], (0, 0), (0, 0))]}, "starts on its goal"),
        ({"levels": [mk.Maze([[0, 0]], (0, 0), (0, 1))], "braid": 1}, "no option 'braid'"),
        ({"observation": "veiw"}, "did you mean 'view'"),
        ({"colour": 1}, "no option 'colour'"),
        ({"render_mode": "human"}, "rgb_array"),
        ({"autoreset_mode": "never"}, "unknown autoreset_mode"),
        ({"size": 1000, "num_envs": 1000}, "limit"),
    ],
)
def test_refuses_by_naming_the_cause(options, cause):
    with pytest.raises(mk.MazeError, match=cause):
        MazeVectorEnv(**options)


def test_a_bad_action_or_level_changes_nothing():
    envs, env = MazeVectorEnv(2, size=2), MazeEnv(size=2)
    with pytest.raises(ResetNeeded):
        envs.step([0, 0])
    envs.reset(seed=1), env.reset(seed=1)
    for actions in ([0, 3], [0, -1], [0], [0.5, 1], "ab"):
        with pytest.raises(mk.MazeError, match="2 whole numbers from 0 to 2"):
            envs.step(actions)
    for action in (3, -1, 0.5, None):
        with pytest.raises(mk.MazeError, match="0 to 2"):
            env.step(action)
    for options in ({"level": -1}, {"level": [1, 2, 3]}, {"levle": 1}, {"reset_mask": [1]}):
        with pytest.raises(mk.MazeError):
            envs.reset(options=options)
    assert envs.step([1, 0])[4]["direction"].tolist() == [2, 0]


def test_too_many_large_mazes_are_refused_before_their_levels_are_given_room():
    with pytest.raises(mk.MazeError, match="past an environment's limit"):
        gymnasium.make_vec("mazekit/Maze-v0", 16_000_000, size=1000)

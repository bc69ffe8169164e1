"""Loading kernels in a fresh process: upgrades, damaged caches, forks and Ctrl-C."""

import os
import subprocess
import sys

import pytest


@pytest.fixture
def python(tmp_path):
    """Run a program with compiled kernels and a cache of its own, and return its printed words."""

    def run(program, **variables):
        (tmp_path / "program.py").write_text(program)
        settings = {"MAZEKIT_COMPILE": "always", "NUMBA_CACHE_DIR": str(tmp_path / "cache")}
        done = subprocess.run(
            [sys.executable, "-B", tmp_path / "program.py"],
            env=os.environ | settings | variables,
            capture_output=True,
            text=True,
            timeout=120,
        )
        assert (done.returncode, done.stderr) == (0, "")
        return done.stdout.split()

    return run


LIBRARY = """
from collections import namedtuple
import numpy as np
from mazekit.kernels import helper
Pair = namedtuple("Pair", "{fields}")
Outer = namedtuple("Outer", "pair")
NUMBER = {value}
TABLES = (np.zeros(2000),)
TABLES[0][1000] = {value}
@helper
def callee(): return {value}
@helper
def defaulted(value={value}): return value
"""
USES = """
import library
from library import *
from mazekit.kernels import constant, kernel
BOUND = constant(None)
@kernel
def argument(pair): return pair.a
@kernel
def nested(outers): return outers[0].pair.a
@kernel
def built(): return Pair(1, 2).a
@kernel
def returned(): return Pair(a=1, b=2)
@kernel
def bound(): return BOUND.a
@kernel
def bound_class(): return BOUND(1, 2).a
@kernel
def attribute(): return library.NUMBER
@kernel
def table(): return int(TABLES[0][1000])
@kernel
def call(): return callee()
@kernel
def default(): return defaulted()
pair = Pair(1, 2)
print(argument(pair), nested((Outer(pair), 0.5)), built(), returned()[0])
print(bound.bind({BOUND: pair})(), bound_class.bind({BOUND: Pair})())
print(attribute(), table(), call(), default())
"""


def test_the_cache_sees_every_edit_in_another_file(python, tmp_path):
    for fields, value in (("a b", "1"), ("b a", "2")):
        (tmp_path / "library.py").write_text(LIBRARY.format(fields=fields, value=value))
        assert python(USES) == [value] * 10


KERNEL = """
from mazekit.kernels import kernel
@kernel
def add(a, b): return a + b
"""


def test_damaged_cache_files_heal_and_whole_ones_are_used(python, tmp_path):
    program = KERNEL + "print(add(1, 2), add(1.5, 2), add(1, 2.5), add(1.5, 2.5))"
    answers = ["3", "3.5", "3.5", "4.0"]
    assert python(program) == answers
    files = list((tmp_path / "cache").rglob("*.nbc"))
    damages = (
        lambda whole: b"",
        lambda whole: whole[: len(whole) // 2],
        lambda whole: whole[:300] + bytes(1000) + whole[1300:],
        lambda whole: bytes(len(whole)),
    )
    for file, damage in zip(files, damages, strict=True):
        file.write_bytes(damage(file.read_bytes()))
    assert python(program) == answers
    assert python(program + "; print(len(add._compiled.stats.cache_misses))") == [*answers, "0"]


@pytest.mark.parametrize("short_cuts", [True, False])
def test_a_users_own_numba_works_between_kernels(python, short_cuts):
    program = f"""
import gc, numba, numpy as np
if not {short_cuts}:
    numba.version_info = numba.version_info._replace(short=(99, 0))
@kernel
def last(values, place): return max(values[place], 0)
own = numba.njit(lambda values: np.sort(values).sum() + min(values[0], 1))
print(add(1, 2), own(np.arange(4)), last(np.arange(4), -1), gc.isenabled())
try:
    last(np.arange(4), 4)
except IndexError:
    print("checked")
"""
    assert python(KERNEL + program, NUMBA_BOUNDSCHECK="1") == ["3", "6", "3", "True", "checked"]


def test_disabling_numba_runs_kernels_uncompiled(cli):
    line = "generate", "9x9", "--seed", "1"
    done = cli(*line, MAZEKIT_COMPILE="always", NUMBA_DISABLE_JIT="1")
    assert (done.returncode, done.stdout) == (0, cli(*line).stdout)


# Calls `midway` once, when the import of Numba is half done.
HALF_LOADED = """
import os, signal, sys, threading, time
pending = ["numba.core.dispatcher"]
def watch(event, details):
    if event == "import" and details[0] in pending:
        pending.clear()
        midway()
sys.addaudithook(watch)
"""


def test_ctrl_c_during_the_first_load_is_heard_and_breaks_nothing(python):
    program = """
def midway(): signal.raise_signal(signal.SIGINT)
signal.signal(signal.SIGINT, signal.default_int_handler)
try:
    add(1, 2)
except KeyboardInterrupt:
    print("interrupted")
print(add(1, 2), signal.getsignal(signal.SIGINT) is signal.default_int_handler)
"""
    assert python(KERNEL + HALF_LOADED + program) == ["interrupted", "3", "True"]


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_fork_while_another_thread_loads(python):
    program = """
half_done = threading.Event()
def midway():
    half_done.set()
    time.sleep(0.2)
threading.Thread(target=add, args=(1, 2)).start()
half_done.wait()
if os.fork() == 0:
    signal.alarm(30)
    os._exit(add(3, 4))
print(os.waitstatus_to_exitcode(os.wait()[1]), add(1, 2))
"""
    quiet = {"PYTHONWARNINGS": "ignore::DeprecationWarning"}
    assert python(KERNEL + HALF_LOADED + program, **quiet) == ["7", "3"]


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_fork_while_another_thread_imports(python):
    program = """
import mazekit as mk
pending[:], half_done = ["scipy.ndimage._filters"], threading.Event()
def midway():
    half_done.set()
    time.sleep(0.2)
def masked(): return mk.generate(2, 2, mask=[[1, 1], [1, 0]]).shape[0]
threading.Thread(target=masked).start()
assert half_done.wait(60)
if os.fork() == 0:
    signal.alarm(30)
    os._exit(masked())
print(os.waitstatus_to_exitcode(os.wait()[1]))
"""
    settings = {"PYTHONWARNINGS": "ignore::DeprecationWarning", "MAZEKIT_COMPILE": "never"}
    assert python(HALF_LOADED + program, **settings) == ["5"]


def test_a_first_demo_leaves_nothing_to_compile(cli, tmp_path):
    first, later = (cli("demo", "--seed", 1, NUMBA_CACHE_DIR=str(tmp_path)) for _ in range(2))
    assert ("compiles" in first.stderr, later.stderr) == (True, "")
    assert first.stdout.count("A maze of") == 1  # The child that compiles the gas prints nothing.
    assert first.stdout.count("Solved by") == later.stdout.count("Solved by") == 7

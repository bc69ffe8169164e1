"""The entry point: finds the command, runs it, and turns failures into one line and a status."""

import errno
import gc
import io
import os
import signal
import stat
import sys
import threading
import traceback
from contextlib import suppress
from pathlib import Path
from typing import Any

import typer

from mazekit import __version__
from mazekit.cli.console import BAD_INPUT, CRASHED, INTERRUPTED, notice
from mazekit.cli.help import GroupedCommand
from mazekit.core.files import terminate
from mazekit.core.tables import resolve
from mazekit.errors import MazeError, one_of
from mazekit.kernels.signals import TERMINATIONS

# Each is the function `command` of the module cli/NAME.py.
COMMANDS = (
    "generate",
    "solve",
    "check",
    "play",
    "grade",
    "compare",
    "scaling",
    "predict",
    "diffuse",
    "analyze",
    "convert",
    "scenario",
    "dataset",
    "score",
    "export",
    "demo",
)
_UsageError: Any = typer.BadParameter.__mro__[1]  # Its home varies with the release.
_CLOSED_PIPE = 141  # what a shell reports for a program that SIGPIPE ended
_COMPLETING = "_MAZEKIT_COMPLETE"  # set when the shell asks what may come next
_CRASH = "this is a fault in mazekit, not in your input; please report it with the lines above"
_terminations: list[int] = []  # the signals that have asked this process to end


def _version(asked: bool) -> None:
    if asked:
        print(f"mazekit {__version__}")
        raise typer.Exit


def _root(
    version: bool = typer.Option(
        False, "--version", callback=_version, is_eager=True, help="Show the version and exit."
    ),
) -> None:
    """Make, read, solve, race and draw mazes.

    Example: mazekit generate 20x20 | mazekit solve - --solver gas
    """


def _run(arguments: list[str]) -> int:
    app = typer.Typer(
        rich_markup_mode=None, context_settings={"help_option_names": ["-h", "--help"]}
    )
    app.callback()(_root)
    names: tuple[str, ...] = COMMANDS
    if arguments[0] == "help":
        arguments = [*arguments[1:2], "--help"]
    if not arguments[0].startswith("-"):  # Load only the command that will run.
        arguments[0] = one_of("command", arguments[0], COMMANDS)
        names = (arguments[0],)
    for name in names:
        command = resolve(f"cli.{name}:command")
        if _COMPLETING in os.environ:
            resolve("cli.completion:offer_names")(name, command)
        summary = (command.__doc__ or "").partition("\n")[0].partition(". ")[0].rstrip(".") + "."
        app.command(name, cls=GroupedCommand, short_help=summary)(command)
    group = typer.main.get_command(app)
    if _COMPLETING in os.environ:
        group.main(arguments, "mazekit")
    try:  # Typer's own `main` would give a closed pipe the status of "no path".
        with group.make_context("mazekit", arguments) as context:
            return group.invoke(context) or 0
    except typer.Exit as done:
        return done.exit_code


def main() -> None:
    """Run the command line and exit with its status."""
    gc.set_threshold(100_000)  # Importing makes many objects and next to no garbage.
    sys.stdout = sys.stdout or Path(os.devnull).open("w")  # noqa: SIM115
    if isinstance(sys.stdout, io.TextIOWrapper):  # A pipe gets UTF-8, as a saved file does.
        encoding = None if sys.stdout.isatty() else "utf-8"
        sys.stdout.reconfigure(encoding=encoding, errors="backslashreplace")
    for number in TERMINATIONS:
        if signal.getsignal(number) == signal.SIG_DFL:  # Not under nohup.
            signal.signal(number, _stop_gracefully)
    status = _status_of(sys.argv[1:] or ["--help"])
    try:
        sys.stdout.flush()
    except OSError:  # It has been reported, and would fail again at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    if _terminations:
        terminate(_terminations[0])
    if any(each.name.startswith("mazekit-superlu") for each in threading.enumerate()):
        os._exit(status)  # A factorisation cannot be stopped, and nobody wants its answer now.
    gc.freeze()  # Else leaving takes a last look at every object of Numba's.
    sys.exit(status)


def _stop_gracefully(number: int, _frame: object) -> None:
    """Stop as for Ctrl-C, which keeps finished work and restores the terminal; or now, if again."""
    _terminations.append(number)
    if len(_terminations) > 1:
        terminate(number)
    raise KeyboardInterrupt


def _status_of(arguments: list[str]) -> int:
    try:
        status = _run(arguments)
        sys.stdout.flush()
        return status
    except (KeyboardInterrupt, typer.Abort):
        return INTERRUPTED
    except Exception as error:
        if _is_closed_pipe(error) or _is_closed_pipe(error.__cause__):
            return _CLOSED_PIPE
        expected = isinstance(error, MazeError | OSError | MemoryError | _UsageError)
        with suppress(OSError):  # Standard error may be closed too.
            if not expected:
                traceback.print_exception(error)
            notice(f"mazekit: {_cause(error) if expected else _CRASH}")
        return BAD_INPUT if expected else CRASHED


def _is_closed_pipe(error: BaseException | None) -> bool:
    if isinstance(error, OSError) and error.errno == errno.EINVAL and error.filename is None:
        return stat.S_ISFIFO(os.fstat(sys.stdout.fileno()).st_mode)  # Windows says it so.
    return isinstance(error, BrokenPipeError)


def _cause(error: Exception) -> str:
    if isinstance(error, MemoryError):
        return "not enough memory for a job of this size"
    return str(getattr(error, "format_message", error.__str__)())

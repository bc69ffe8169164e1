"""Writing a file so that a failure or an interruption leaves the old one whole.

A file is written as a hidden draft beside its target, and renamed when complete. A pipe, a device
or an open descriptor such as /dev/stdout cannot be replaced, so it is written to as it stands.
"""

import os
import shutil
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, cast

from mazekit.errors import MazeError
from mazekit.kernels.signals import TERMINATIONS, handling

PathLike = str | os.PathLike[str]
Target = PathLike | IO[bytes]

_BUFFER_BYTES = 1 << 20
_MOST_LINKS = 40  # as many as Linux follows
_drafts: set[Path] = set()


@contextmanager
def replacing(target: Target) -> Iterator[Path]:
    """A path to write, with the target's suffix, that becomes `target` if the block succeeds.

    It is always a plain file, in which a writer may seek. A pipe or a binary file object gets its
    content afterwards. Raises `MazeError` with the system's reason when the file cannot be written.
    """
    path = _path_of(target)
    with _reporting(path):
        if path is None or _is_stream(path):
            from tempfile import gettempdir

            with _draft(Path(gettempdir()), path.suffix if path else "", 0o600) as draft:
                yield draft
                with draft.open("rb") as file, writing(target) as stream:
                    shutil.copyfileobj(file, stream)
        else:
            final = Path(os.path.realpath(path))
            with _draft(final.parent, final.suffix, 0o666) as draft:
                yield draft
                if final.exists():
                    shutil.copymode(final, draft)
                draft.replace(final)


@contextmanager
def writing(target: Target) -> Iterator[IO[bytes]]:
    """Like `replacing`, for a writer that never seeks: a pipe gets the bytes as they come."""
    path = _path_of(target)
    with _reporting(path):
        if path is None:
            yield cast(IO[bytes], target)
        elif not _is_stream(path):
            with replacing(path) as draft, draft.open("wb", _BUFFER_BYTES) as file:
                yield file
        elif (descriptor := descriptor_of(path)) is None:
            with path.open("wb", _BUFFER_BYTES) as file:
                yield file
        else:  # Opening its name again would lose its place in the file, and the shell's >>.
            if sys.stdout:  # What was printed comes first.
                sys.stdout.flush()
            with os.fdopen(os.dup(descriptor), "wb", _BUFFER_BYTES) as file:
                yield file


def descriptor_of(path: Path) -> int | None:
    """The open file of this process that a path such as /dev/stdout leads to, if any."""
    for _ in range(_MOST_LINKS):
        if path.name.isdecimal() and os.path.realpath(path.parent) == os.path.realpath("/dev/fd"):
            return int(path.name) if path.exists() else None
        if not path.is_symlink():
            break
        path = path.parent / path.readlink()
    return None


def terminate(number: int, _frame: object = None) -> None:
    """End the process as this signal does by default, but leave no draft behind."""
    for draft in tuple(_drafts):
        with suppress(OSError):
            draft.unlink()
    signal.signal(number, signal.SIG_DFL)
    signal.raise_signal(number)


@contextmanager
def _draft(folder: Path, suffix: str, mode: int) -> Iterator[Path]:
    draft = folder / f".draft-{os.urandom(6).hex()}{suffix}"
    with handling(TERMINATIONS, terminate, lambda old: old == signal.SIG_DFL):
        try:
            _drafts.add(draft)
            draft.touch(mode, exist_ok=False)
            yield draft
        finally:
            draft.unlink(missing_ok=True)
            _drafts.discard(draft)


@contextmanager
def _reporting(path: Path | None) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        what = "the file object" if path is None else repr(str(path))
        raise MazeError(f"cannot write {what}: {error.strerror or error}") from error


def _path_of(target: Target) -> Path | None:
    return None if hasattr(target, "write") else Path(target)


def _is_stream(path: Path) -> bool:
    return (path.exists() and not path.is_file()) or descriptor_of(path) is not None


if hasattr(os, "register_at_fork"):  # A child that is terminated must leave its parent's alone.
    os.register_at_fork(after_in_child=_drafts.clear)

"""`mazekit score`: judge a model's answers to a stored dataset."""

import json as json_module
import re
from pathlib import Path
from tokenize import TokenError
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

import mazekit
from mazekit.cli.console import notice, output_file, print_json
from mazekit.cli.options import Json, Threads, check_not_input, check_target, given
from mazekit.core.files import writing
from mazekit.errors import MazeError, brief, whole

if TYPE_CHECKING:
    from mazekit.datasets import Dataset
    from mazekit.datasets.scoring.score import Score

Stored = Annotated[
    str, Argument(metavar="DATASET", help="A dataset's folder, .npz or .jsonl file.")
]
Split = Annotated[str | None, Option(metavar="NAME", help="Only train, validation or test.")]
By = Annotated[
    str | None,
    Option(metavar="UNIT", help="cell, if moves and positions count cells, not squares."),
]

# In a line that the dataset exported, the last two are its own answer, and are passed over.
_FIELDS = (
    "answer",
    "prediction",
    "completion",
    "response",
    "output",
    "path",
    "positions",
    "actions",
    "mask",
    "moves",
    "tokens",
)


def command(
    source: Stored,
    answers: Annotated[
        str,
        Argument(
            metavar="ANSWERS",
            help='A .jsonl file, or -, with lines such as {"index": 7, "answer": "RRD"}; a .txt '
            "file with an answer on each line; or a .npy array. Without an index, the answers "
            "follow the mazes' order.",
        ),
    ],
    split: Split = None,
    field: Annotated[
        str | None,
        Option(
            metavar="NAME", help=f"The answer's field. Default: the first of {', '.join(_FIELDS)}."
        ),
    ] = None,
    by: By = None,
    kind: Annotated[
        str | None, Option(metavar="NAME", help="positions, moves, tokens or masks, if in doubt.")
    ] = None,
    width: Annotated[int | None, Option(metavar="N", help="Lengths in a row of the table.")] = None,
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="FILE", help="Each verdict, as .jsonl.")
    ] = None,
    threads: Threads = None,
    json: Json = False,
) -> None:
    """Score a model's answers: positions, moves, tokens or masks.

    Example: mazekit score mazes answers.jsonl --split test
    """
    if output := output_file(output):
        check_target(output)
        check_not_input(output, source, answers)
        if output.suffix.lower() not in (".jsonl", ""):
            raise MazeError(f"the verdicts are written as .jsonl, not as {brief(output.suffix)}")
    stored = mazekit.open_dataset(source)
    data = answered = only_split(stored, split)
    indices, predictions = _read(answers, field, len(data))
    if indices is not None:
        places = _places(data, indices, stored)
        predictions = [predictions[line] for line in places]
        answered = data[list(places.values())]
        if not places:
            raise MazeError(f"none of the answers is for the split {split}")
    score = answered.score(predictions, **given(by=by, kind=kind, threads=threads))
    unanswered = len(data) - len(set(answered.indices.tolist()))
    report = score.to_dict(width) | {"unanswered": unanswered} if json else score.table(width)
    if output:
        _write(output, answered, score)
    (print_json if json else print)(report)
    if unanswered:
        notice(f"{unanswered:,} of {len(data):,} mazes have no answer, and are not counted")


def only_split(data: "Dataset", split: str | None) -> "Dataset":
    """What --split asks for."""
    return data if split is None else data.split(split)  # type: ignore[arg-type]


def _read(file: str, field: str | None, count: int) -> tuple[list[int] | None, Any]:
    """The index of each answer, if they have one, and the answers to `count` mazes."""
    suffix = Path(file).suffix.lower()
    try:
        answers = _read_text(file, count) if suffix == ".txt" else None
        answers = _read_array(file) if suffix == ".npy" else answers
    except OSError as error:
        raise MazeError(f"cannot read {file!r}: {error.strerror}") from None
    if answers is None:
        return _read_json_lines(file, field)
    if field:
        raise MazeError(f"--field is for JSON Lines, which {file!r} does not hold")
    return None, answers


def _read_text(file: str, count: int) -> list[str] | None:
    """A line for each answer, blank or not; or None if they are JSON after all."""
    content = Path(file).read_bytes()
    text = content.decode(json_module.detect_encoding(content), "replace")
    if re.match(r'\s*(["{]|\[\s*[^\s(])', text):
        return None
    lines = re.split(r"\r\n?|\n", text.removesuffix("\n").removesuffix("\r"))
    return lines if any(map(str.strip, lines[count:])) else lines[:count]


def _read_array(file: str) -> Any:
    from numpy.lib.format import open_memmap

    try:
        return open_memmap(file, "r")
    except (ValueError, SyntaxError, TokenError):
        raise MazeError(f"{file!r} is damaged, or is no array of numbers or text") from None


def _read_json_lines(file: str, field: str | None) -> tuple[list[int] | None, list[Any]]:
    from mazekit.datasets.jsonl import json_lines

    indices: list[Any] = []
    predictions: list[Any] = []
    name = field
    for number, line in json_lines(file):
        record = line if isinstance(line, dict) else {name or _FIELDS[0]: line}
        usual = _FIELDS[: -2 if {"ascii", "moves", "tokens"} <= record.keys() else None]
        name = name or next((each for each in usual if each in record), None)
        if name is None or (name not in record and not predictions):
            has = ", ".join(map(brief, list(record)[:16])) or "no field"
            raise MazeError(f"line {number:,} has {has}: name the answer's field with --field")
        predictions.append(record.get(name))
        index = record.get("index")
        if indices and (index is None) != (indices[0] is None):
            raise MazeError(f"line {number:,} differs from the first: give all an index, or none")
        index = float(index) if isinstance(index, str) and index.isdecimal() else index
        indices.append(None if index is None else whole(f"the index on line {number:,}", index))
    if not predictions:
        raise MazeError(f"{file!r} has no answers")
    return None if indices[0] is None else indices, predictions


def _places(data: "Dataset", indices: list[int], stored: "Dataset") -> dict[int, int]:
    """For each answer to a maze of `data`, which is part of `stored`, that maze's place."""
    if unknown := set(indices).difference(stored.indices.tolist()):
        raise MazeError(f"the dataset has no maze with the index {brief(min(unknown))}")
    places = {index: place for place, index in enumerate(data.indices.tolist())}
    return {line: places[index] for line, index in enumerate(indices) if index in places}


def _write(output: Path, data: "Dataset", score: "Score") -> None:
    columns = {"index": data.indices}
    columns |= {
        name: getattr(score, name) for name in ("valid", "solved", "optimal", "first_error")
    }
    columns |= {"reason": score.reasons, "length": score.lengths, "shortest": score.shortest}
    with writing(output) as file:
        for row in zip(*(column.tolist() for column in columns.values()), strict=True):
            file.write(json_module.dumps(dict(zip(columns, row, strict=True))).encode() + b"\n")

"""Telling a maze's rows from the notes round them: titles, sizes, rules, labels and reports.

A line at the top or the bottom is a note if it has the form of one, unless the maze's typical
rows prove it to be a row: by its width and its symbols, or because it begins as they do.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cache
from itertools import islice
from typing import NamedTuple

from mazekit.errors import MazeError, brief
from mazekit.formats.text.characters import Text, count
from mazekit.tilings.square import Shape

MAX_NOTES = 2000  # lines above the maze, and again below it
START, GOAL = "start|entrance|entry|enter|begin|source", "end|exit|finish|goal|target|destination"

_SAMPLE = 12  # rows that show what is typical
_GLANCE = 400  # characters that tell what a line is
_BLANK = " \t,;\f\x1f"
_PLAIN = re.compile(r"(?![SE]+$)(?:(?:[^\w=~`\"-]++|[SEFo](?!\w))++|(?:[01SE][, ]*+){7,})")
# Most files need no other pattern, so the rest are compiled on use.
_NUMBERS = r"[\s(\[\"]*\d{1,5}(?:[\s,;xX×*()\[\]\"]+\d{1,18}){0,5}[\s,;)\]\"]*"
_SIZE = r"(?:#|//)?[\s\"]*([1-9]\d{0,17}) *[xX×] *(\d{1,18})(?![\dxX])\b"
_RULE = (  # or a fence, a date, or Excel's note of the separator
    r"\s*(?:([=~-])\1{2,}|```\w*|\"\"\"?|\d{2,4}([-/.])\d\d\2\d{2,4}[\d :.TZ]*|EOF|sep=.)\s*"
)
_LETTERS = r"[^\W\d_]{2,}"
_PAIR = r"(?=.*[2-9])\d+[\s,;]+\d+\W*"
_BANNER = r"\s*+(\W)\1++ [\w :()-]* \1{2,}+\s*+"
_VALUE = r"[^\s,;|\"'()\[\]]+"
_PACKED = r"[^,;\t\x1f]*([^\s\w.(\[\"-]\S|\.[._]|(?<![.\d])\d{4}|\b0\d)[^,;\t\x1f]*|\s*[^\s,;]+\s*"
_ROUTE = r"[^\d(\[]*+\[?(?:[(\[]\d+, ?\d+[)\]][ ,>→-]*+){3}"  # positions on one line
_LISTED_PATH = rb"\n(?:\(\d+, \d+\)\n){3}"
_ROLE = rf"\b(?:({START})|(?:{GOAL}))"
_LABEL = rf"(?i)<[-=]* *{_ROLE}\b|{_ROLE} *[-=]*>".encode()


class Notes(NamedTuple):
    """What a file holds besides the maze's rows."""

    size: str = ""  #: the lines of numbers above, as they were written
    above: tuple[int, ...] = ()  #: the numbers in them
    below: tuple[int, ...] = ()  #: the numbers in such lines under the maze
    words: str = ""  #: all other lines
    listed: bool = False  #: whether the rows were a list, which a position would index
    by_column: bool = False  #: whether custom puts a position's column first
    sided: bool = False  #: whether each value is a cell's walls, as the bits N, E, S and W
    own: bool = False  #: whether the file is spelled just as mazekit writes a matrix

    def size_at(self, *shapes: Shape) -> int | None:
        """Where one of these sizes stands, in either order: first, or after a count of mazes."""
        for at in (0, 1)[: 1 + len(self.above) % 2]:
            if (size := self.above[at : at + 2]) in shapes or size[::-1] in shapes:
                return at
        return None

    def contradiction(self, shape: Shape) -> MazeError:
        """The error that names both sizes."""
        return MazeError(
            f"the header says {brief(self.size)} but the maze has {shape[0]} x {shape[1]} squares"
            f" ({shape[0]} rows of {shape[1]}); correct the header or remove it"
        )


class _Typical(NamedTuple):
    """What the maze's rows are like."""

    row: str
    symbols: set[str]


def split(text: Text, wall: str) -> tuple[Text, Notes]:
    """The lines from the maze's first row to its last, with any blank ones beside them."""
    text = text.holding(data := _with_labels_as_marks(text.data))
    path = re.search(_LISTED_PATH, data) if b"(" in data else None  # It may be very long.
    end = path.start() + 1 if path else len(data)
    typical = cache(lambda: _typical(text, end))

    def peel(lines: Iterator[tuple[bytes, int]], edge: int) -> tuple[int, list[str]]:
        """The place after the last note, and all the notes."""
        notes: list[str] = []
        for codes, after in islice(lines, MAX_NOTES):
            if (line := text.spell(codes)).strip(_BLANK):
                commented = notes and line.rstrip() in ("#", "//") and len(typical().row) > 2
                if not commented and (_PLAIN.fullmatch(line) or _is_row(line, typical, wall)):
                    break
                notes.append(line)
                edge = after
        if len(notes) == MAX_NOTES:
            raise MazeError(f"no maze found within the limit of {MAX_NOTES:,} lines of words")
        return edge, notes

    top, above = peel(heads(data, end), 0)
    bottom, below = peel(_heads_upward(data, top, end), end)
    body = Text(data[top:bottom], text.names, 1 + data.count(b"\n", 0, top))
    if not body.data or body.data.isspace():
        if not data or data.isspace():
            raise MazeError("the file is empty")
        raise MazeError("no maze found in the text; if letters are its walls, give --wall CHARS")
    if not above and not below:
        return body, Notes()
    sizes = [line.strip(_BLANK) for line in above if _numbers(line)]
    first, last = (sum(map(_numbers, lines), ()) for lines in (above, below[::-1]))
    if last and not re.search("[2-9]", str(last)) and {"0", "1"} & typical().symbols:
        line = body.first_line + count(body.data, ord("\n"))
        raise MazeError(f"line {line} is shorter than the rows above; the file may be cut short")
    words = "\n".join(line for line in above + below[::-1] if not re.fullmatch(_NUMBERS, line))
    return body, Notes(", ".join(sizes), first, last, words)


def heads(data: bytes, end: int, at: int = 0) -> Iterator[tuple[bytes, int]]:
    """The head of each line, and where the text would begin without that line."""
    while at < end:
        after = data.find(b"\n", at, end) + 1 or end
        yield data[at : min(after, at + _GLANCE)].rstrip(b"\n"), after
        at = after


def _heads_upward(data: bytes, top: int, end: int) -> Iterator[tuple[bytes, int]]:
    while end > top:
        at = data.rfind(b"\n", top, end - 1) + 1 or top
        yield data[at : min(end, at + _GLANCE)].rstrip(b"\n"), at
        end = at


def _typical(text: Text, end: int) -> _Typical:
    """The early lines of the commonest width, leaving out words if that leaves anything."""
    lines, plain = [], list[str]()
    for codes, _ in islice(heads(text.data, end), MAX_NOTES):
        line = text.spell(codes).rstrip(" ")
        is_note = re.match(rf"{_RULE}$|{_SIZE}|{_ROUTE}", line) or _is_phrase(line)
        if line.strip(_BLANK) and not is_note:
            lines.append(line)
            plain += [line] * (not _has_word(line) and not re.fullmatch(_PAIR, line))
            if len(plain) == _SAMPLE:
                break
    lines = plain or lines or [""]
    widths = Counter(map(len, lines))
    width = max(widths, key=lambda each: (widths[each] * min(each, _SAMPLE), each))
    row = min((line for line in lines if len(line) == width), key=lambda line: line.count(" "))
    alike = (line for line in set(lines) if _as_wide(line, row))
    return _Typical(row, {square for line in alike for square in _squares(line, row)})


def _is_row(line: str, typical: Callable[[], _Typical], wall: str) -> bool:
    """Whether a line is a row. A faulty one must be refused later, never dropped as a note."""
    if re.match(_SIZE, line) and line.strip("01xX"):  # 1011x0 may be a row with a mark.
        return False
    if re.match(_ROUTE, line):
        return False
    row, symbols = typical()
    letters = set("".join(re.findall(_LETTERS, line)).upper())
    worded = len(letters) > 1 and (not letters <= set("XOVSEFGTAB") or _has_word(line))
    if re.fullmatch("[NESW]+", line) and len(symbols & set("356789ABCD")) > 1 and not wall:
        return len(line) == len(row) and not line.strip("E")  # It may be a path, under hex digits.
    if not (worded or _numbers(line) or re.fullmatch(_RULE, line)):
        return True
    if len(line) >= len(row) - 1 and {*line} <= {" ", *"".join(symbols)}:
        return True
    squares, width = _squares(line, row if worded else line), len(_squares(row, row))
    if (_as_wide(line, row) or len(squares) == width == 2) and not _is_phrase(line):
        known = sum(each in symbols or each in wall or each in "#-SE" for each in squares)
        alike = row.isalpha() and not symbols.isdisjoint(squares)  # Such rows look like words.
        return 3 * known > len(squares) or alike or (worded and bool(wall))
    held = [each in symbols for each in squares]
    holds_one = sum(held) >= max(0.7 * width, len(held) / 2, 3) or all(held[: max(width, 3)])
    return (holds_one and not re.fullmatch(_BANNER, line)) if worded else not row


def _as_wide(line: str, row: str) -> bool:
    """In characters, in numbers, or in separators, of which the line may have more."""
    if len(line.rstrip()) == len(row.rstrip()):
        return True
    if all(re.fullmatch(r"[\d. -]+", each) for each in (line, row)):
        return len(line.split()) == len(row.split()) > 1
    return any(line.count(each) >= row.count(each) > 1 for each in ",;\t\x1f")


def _squares(line: str, row: str) -> list[str]:
    """A line's values, or its characters if the typical row is packed. Blanks are left out."""
    return [*"".join(line.split())] if re.fullmatch(_PACKED, row) else re.findall(_VALUE, line)


def _has_word(line: str) -> bool:
    """Whether three different letters stand together, as they seldom do in a maze."""
    words = {word.upper() for word in re.findall(_LETTERS, line)} - {"TRUE", "FALSE", "NONE", "NAN"}
    spelled = any(len(set(word) - set("XOV")) > 2 for word in words)
    return spelled and not re.fullmatch(r"[\dA-F]+|[\da-f]+", line)


def _is_phrase(line: str) -> bool:
    return _has_word(line) and bool(re.search(r"[^\W\d_]{2}:? +\w|[\w=#/] +[^\W\d_]{3}", line))


def _numbers(line: str) -> tuple[int, ...]:
    if re.fullmatch(_NUMBERS, line):
        return tuple(map(int, re.findall(r"\d+", line)))
    return tuple(map(int, size.groups())) if (size := re.match(_SIZE, line)) else ()


def _with_labels_as_marks(data: bytes) -> bytes:
    """`START-->` beside a gap becomes an S there, and `<--END` an E."""
    if len(data) > 1 << 20 or not (b">" in data or b"<" in data):
        return data

    def mark(label: re.Match[bytes]) -> bytes:
        letter, width = b"S" if label[1] or label[2] else b"E", len(label[0])
        return letter.ljust(width) if label[0].startswith(b"<") else letter.rjust(width)

    return re.sub(_LABEL, mark, data)

"""Rows whose squares are split by commas, semicolons, tabs, bars or spaces."""

import re
from collections import Counter
from contextlib import suppress
from functools import cache
from itertools import islice

import numpy as np

from mazekit.errors import MazeError, brief
from mazekit.formats.outline import is_closed
from mazekit.formats.text.characters import (
    NEWLINE,
    SPACE,
    UNIT,
    Sheet,
    Text,
    blocks,
    count,
    from_rows,
    to_sheet,
)
from mazekit.formats.text.headers import heads
from mazekit.formats.text.margins import filled, floor_count, packed_rows, trim, without

MAX_SPELLINGS = 40  # different values, such as 1.0 or True, that take several characters

_SAMPLE = 1 << 11
_WRAPPING = b" \t\"'[](){}"
_NUMBER = r"[-+]?(?:0|[1-9]\d?\d?)(?:[.,]\d*)?(?:e[-+]?\d+)?|true|false|0x[\da-f]{1,2}|0b[01]{1,4}"
_VALUE = rf"(?i){_NUMBER}|(?!(.)\1+$)[a-z]{{2,12}}"
_NUMBERING = re.compile(  # 0,1,2 or c1,c2,c3 or A,B,C
    rb"[\n ]*+([,;\t\x1f]?) *+([A-Za-z_]{0,8}?)"
    rb"(?:0(\W) *\2[1]\3 *\2[2]|1(\W) *\2[2]\4 *\2[3]|A(\W)B\5C)"
)


def unquoted(text: Text) -> Text:
    """A CSV file with quotes as plain values."""
    sample = text.data[:_SAMPLE]
    if b'"' not in sample:
        return text
    if not sample[::2].strip(b'"'):  # Each value may be one character between quotes.
        plain = np.frombuffer(text.data, "<u2", len(text.data) // 2) >> 8
        data = plain.astype(np.uint8).tobytes()
        if b'"' not in data and count(text.data, ord('"')) == (len(text.data) + 1) // 2:
            return text.holding(data)
    found = re.findall(rb'"([,;\t])|([,;\t]) ?"', sample)
    if len(found) < 2 or re.search(rb"[\[({]\s*\"", sample):
        return text
    import csv

    delimiter = Counter(map(b"".join, found)).most_common(1)[0][0].decode()
    lines = text.spell(text.data).splitlines()
    try:
        return from_rows(csv.reader(lines, delimiter=delimiter, skipinitialspace=True), 1)
    except csv.Error as error:
        raise MazeError(f"the file is not valid CSV: {error}") from None


def find_separator(text: Text, wall: str) -> bytes:
    """What splits most lines into single values, if anything does. Spaces must split numbers."""
    sample = text.data[:_SAMPLE]
    if UNIT.encode() in sample:
        return UNIT.encode()
    marks = [each for each in ";\t," if ord(each) in sample and each not in wall]
    marks += "|" * bool(b"|" in sample and re.search(rb"[01#] *\| *[01#]", sample))
    digits = 10 - len(b"0123456789".translate(None, sample))
    if digits > 1 or (digits and b"-1" in sample) or b"ue" in sample or b"UE" in sample:
        marks += " " * (b" " in sample)
    if not marks:
        return b""
    if marks[0].encode() not in sample[::2] and not sample[1::2].strip(marks[0].encode() + b"\n"):
        return marks[0].encode()
    early = islice(heads(text.data, len(text.data)), 6)
    lines = sample.split(b"\n")[:-1] if sample.count(b"\n") > 6 else [line for line, _ in early]
    lines = [line for line in lines[:40] if line.strip(b" ")] or [sample]
    return next((each.encode() for each in marks if _splits(lines, each.encode())), b"")


def split(text: Text, separator: bytes, wall: str) -> Sheet:
    """One code for each value. An empty value is a space."""
    junk = b" " if separator == UNIT.encode() else _WRAPPING.replace(separator, b"")
    junk = junk.translate(None, wall.encode())
    inside = _inside(junk + separator + b"\n")
    sheet = None
    if separator != b";" and b";\n" in text.data[:_SAMPLE]:  # as MATLAB ends its rows
        text = text.holding(text.data.removesuffix(b";").replace(b";\n", b"\n"))
    if not (spelled := _first_pair(text.data[:_SAMPLE], inside) >= 0):
        sheet = _alternating(without(text, junk), separator)
    if sheet is None:
        text = without(_with_short_values(text, inside), junk)
        sheet = _alternating(text, separator) if spelled else None
    if sheet is None and separator != b" ":
        sheet = _alternating(text.holding(_with_blanks_filled(text.data, separator)), separator)
    if sheet is None and separator != b" ":
        raise MazeError("the rows are not all split by the same separator")
    if sheet is None:
        return packed_rows(text)._replace(separator=" ")
    kept = {b",": ",", UNIT.encode(): ","}.get(separator, " ")
    sheet = sheet._replace(separator=kept if text.first_line else " ")
    blanks = any(block.min() == SPACE for _, block in blocks(sheet.codes))
    return _with_empty_values(sheet, wall) if blanks else sheet


def without_numbering(text: Text, ask: bool) -> Text:
    """Without the column numbers, and any row numbers, that pandas and spreadsheets add."""
    found = _NUMBERING.match(text.data[:_SAMPLE])
    if not found:
        return text
    first, _, rest = text.data.lstrip(b"\n ").partition(b"\n")
    labels = re.findall(rb"\w+", first)
    if labels[0].isdigit() and labels != [b"%d" % (n + int(labels[0])) for n in range(len(labels))]:
        return text
    indexed = found[1] or len(re.findall(rb"[^\s,;\x1f]+", rest.partition(b"\n")[0])) > len(labels)
    rest = re.sub(rb"(?m)^ *+\d++[,;\t\x1f ]", b"", rest) if indexed else rest
    if not indexed and labels[0].isdigit():
        if not re.search(rb"[01]", rest) or re.search(rb"[4-9]", rest[:_SAMPLE]):
            return text  # Such numbers are squares here.
        if len(labels) < 5 and not re.search(rb"[2Ss]", rest):
            if not ask:
                return text
            raise MazeError(
                f"line {text.first_line} may number the columns or be a row with the ends 2 and 3;"
                " remove it, or give --format csv if it is a row"
            )
    return Text(rest, text.names, text.first_line + 1)


def value_name(value: str) -> str:
    """A value as the symbol that readers know it by: 1.0, 0x1, 0b1 and True are "1"."""
    if len(value) > 1 and re.fullmatch(_NUMBER, lower := value.lower()):
        with suppress(ValueError):
            plain = {"true": "1", "false": "0"}.get(lower, lower.replace(",", "."))
            return f"{int(plain, 0) if plain[1:2] in ('x', 'b') else float(plain) + 0:g}"
    return value


def _splits(lines: list[bytes], mark: bytes) -> bool:
    """Whether this mark is a separator, and not a square or the indentation."""
    spaced = mark == b" "
    first = b"\n".join([line[:60] for line in lines[:4]]).replace(mark, b"\n")
    values = Counter(map(bytes.strip, first.translate(None, _WRAPPING[2:] + b";").split(b"\n")))
    wrong = [
        len(value) * times
        for value, times in values.items()
        if len(value) > 1
        and not re.fullmatch(_NUMBER if spaced else _VALUE, value.decode("latin-1").lower())
    ]
    if sum(wrong) > 0.3 * sum(len(value) * times for value, times in values.items()):
        return False
    widths = Counter([len(line.split()) - 1 if spaced else line.count(mark) for line in lines])
    if spaced:
        return len(lines[0]) > 390 or 2 * max(widths.values()) > len(lines)
    if mark == b"\t" and max(widths, default=0) < 2 and all(mark not in at.strip() for at in lines):
        return False
    packed = len(widths) > 1 and len({*map(len, lines)}) == 1 and len(lines[0]) < 390
    return not packed and 2 * widths[0] < len(lines)


def _with_empty_values(sheet: Sheet, wall: str) -> Sheet:
    """Empty values are open squares unless the floor has a symbol. Then they are only margins."""
    inner = trim(sheet)
    solid = inner.cut(filled(inner.codes))
    counts = solid.census()
    blanks = counts.pop(" ", 0)
    if floor_count(counts, wall) >= max(blanks, 1) and (sheet.lines is not None or "0" in counts):
        if blanks:
            row, col = solid.find({" "}, 1)[0]
            width = solid.codes.shape[1]
            raise MazeError(
                f"{solid.line(row)} lacks value {col + 1} of the {width} that rows have"
            )
        return solid
    walled = counts and is_closed(inner.mask({max(counts, key=counts.__getitem__)}))
    if walled and sheet.lines is not None:
        return inner
    if sheet.lines is not None and sheet.lines[0] > 1 and not filled(sheet.codes[:1])[0]:
        raise MazeError(f"the empty {sheet.line(0)} may or may not be a row; write 0 for open")
    return sheet


def _with_short_values(text: Text, inside: bytes) -> Text:
    """Each spelling such as 1.0 or True becomes one code."""
    data, names, at = text.data, list(text.names), 0
    known = len(names)
    while (at := _first_pair(data, inside)) >= 0:
        codes = data[at : at + len(data[at : at + 60].translate(inside).partition(b"\0")[0])]
        # Where a shorter value was replaced within this one, its code spells it out again.
        spelling = "".join(names[code] for code in codes)
        crowded = len(names) >= min(known + MAX_SPELLINGS, 256)
        if crowded or not re.fullmatch(_VALUE, spelling):
            row = data.count(NEWLINE, 0, at)
            line = f"line {text.first_line + row}" if text.first_line else f"row {row}"
            cause = f"past {MAX_SPELLINGS} different values" if crowded else "no single square"
            raise MazeError(
                f"{line} holds {brief(spelling)}, which is {cause}; write 0 for open and 1 for wall"
            )
        data = data.replace(codes, bytes([len(names)]))
        names.append(spelling)
    if len(names) > known:
        names[known:] = map(value_name, names[known:])
        final = bytes(names.index(name) for name in names[known:])
        data = data.translate(bytes.maketrans(bytes(range(known, len(names))), final))
    return Text(data, tuple(names), text.first_line)


@cache
def _inside(outside: bytes) -> bytes:
    """A table for `translate` that gives 1 for the characters of values."""
    return bytes([each not in outside for each in range(256)])


def _first_pair(data: bytes, inside: bytes) -> int:
    """Where the first value of more than one character begins, or -1."""
    for at in range(0, len(data), 1 << 18):
        block = np.frombuffer(data[at : at + (1 << 18) + 1].translate(inside), bool)
        if np.count_nonzero(pairs := block[1:] & block[:-1]):
            return at + int(pairs.argmax())
    return -1


def _alternating(text: Text, separator: bytes) -> Sheet | None:
    """The even columns, if the odd ones hold only separators and they hold none."""
    sheet, lengths = to_sheet(text)
    if not lengths.all():
        sheet = sheet.cut(lengths > 0)
    if not sheet.codes.size or (separator != b" " and sheet.codes.shape[1] % 2 == 0):
        return None
    for _, block in blocks(sheet.codes):
        between = block[:, 1::2]
        wrong = between != ord(separator)
        if np.count_nonzero(wrong) and (between[wrong] != SPACE).any():
            return None
    values = sheet.cut(slice(None), slice(0, None, 2))
    values = values.holding(np.ascontiguousarray(values.codes))
    return None if np.count_nonzero(values.codes == ord(separator)) else values


def _with_blanks_filled(data: bytes, separator: bytes) -> bytes:
    data = b"\n%b\n" % data
    twice, blank = separator * 2, separator + b" " + separator
    data = data.replace(twice, blank).replace(twice, blank)  # One pass fills every other one.
    data = data.replace(b"\n" + separator, b"\n " + separator)
    return data.replace(separator + b"\n", separator + b" \n")[1:-1]

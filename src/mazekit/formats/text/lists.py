"""Nested lists as JSON, Python, NumPy, C and Java write them. They are parsed, never evaluated."""

import re

from mazekit.errors import MazeError
from mazekit.formats.text.characters import Text
from mazekit.formats.text.headers import Notes

_CLOSER = {b"[": b"]", b"(": b")", b"{": b"}"}
_REMARK = rb"(?:(?:\#|//)[^\n]{0,200}+\n\s*+){0,20}+"
_OPENING = re.compile(rb"([\[({])\s*+" + _REMARK + rb"([\[({])(?=\s*+(?:[\w.-]|([\"']).?\3(?!:)))")
_STRINGS = rb"[\[({]\s*+((?:([\"'])(?:(?!\2).){2,}+\2\s*+,?\s*+){2,}+)[\])}]"
_YAML = rb"(?m)(?:^ *+- ++[\[\"'].*\n?){2,}+"  # items that are rows, in brackets or quotes
_COMMENT = rb"(?<![\"'])(?:#|//)[^\n]*"
_CODE = rb"[][(){}\"'=]"
_PRELUDE = 1 << 16  # bytes of other code or data that may come before the list


def unwrap(text: Text) -> tuple[Text, Notes, bytes] | None:
    """The rows of the file's list, one a line, and their separator. None if it holds no list."""
    data, head = text.data, text.data[:_PRELUDE]
    if re.search(rb"\[\s*+\[\s*+\[", head):
        raise MazeError("the lists are nested past the limit of 2 deep: a maze is a list of rows")
    if b"- " in head and re.search(_YAML, head):
        text = text.holding(data := re.sub(_YAML, _in_brackets, data))
    # Nothing in bare numbers needs `json`, and a large matrix of them is ten times quicker without.
    matrix = len(data) > _PRELUDE and re.search(rb"\[\s*+\[\s*+\w", head)
    if b'"' in head and not matrix and (opening := re.search(rb"(?m)^[ \t]*+[\[{]", head)):
        from mazekit.formats.text import documents

        if document := documents.unwrap(text, opening.end() - 1):
            return document
    found = _lists(data)
    if not found:
        return _strings(text)
    if len(found) > 1:
        raise MazeError("the file holds more than one list of rows; keep one in a file")
    begin, end, opener = found[0]
    rows = data[begin:end]
    comments = re.findall(_COMMENT, rows) if b"#" in rows or b"/" in rows else []
    rows = re.sub(_COMMENT, b"", rows) if comments else rows
    separator = b"," if b"," in rows[: rows.find(_CLOSER[opener])] else b" "
    rows = rows.replace(b"\n", b" ").replace(_CLOSER[opener], b"\n")
    if b"'" in rows or b'"' in rows:
        rows = re.sub(rb", *+\n", b"\n", rows)
    rows = re.sub(rb"\n[ \t,]*", b"\n", rows)
    return Text(rows, text.names, 0), _notes(text, begin, end, comments), separator


def _in_brackets(items: re.Match[bytes]) -> bytes:
    return b"[%b]\n" % b",\n".join(line.lstrip(b" -") for line in items[0].splitlines())


def _lists(data: bytes) -> list[tuple[int, int, bytes]]:
    """Where each list of rows lies. Lists of pairs, such as moves, count only when alone."""
    found: list[tuple[int, int, bytes]] = []
    at = 0
    while len(found) < 20 and (opening := _OPENING.search(data, at, at + _PRELUDE)):
        inner, outer = (re.escape(_CLOSER[opening[group]]) for group in (2, 1))
        ending = re.compile(inner + rb"[\s,]*+" + _REMARK + outer).search(data, opening.end())
        if ending is None:
            if opening[1] == b"(":  # A call, such as print([...], sep=""), and no list.
                break
            raise MazeError("the list of rows is never closed; the file may have been cut short")
        found.append((opening.start(2), ending.start() + 1, opening[2]))
        at = ending.end()
    pair = re.compile(rb".[^,]{1,12},[^,]{1,12}?[\])}]")
    if rows := [each for each in found if not pair.match(data, each[0])]:
        return rows
    first = [each for each in found if data.count(b"\n", 0, each[0]) < 2]
    return [] if first and _has_bare_rows(data) else first


def _has_bare_rows(data: bytes) -> bool:
    """Whether three equally long lines stand outside any list. A short list is then a note."""
    widths = [len(line) * (not re.search(_CODE, line)) for line in data[:_PRELUDE].split(b"\n")]
    return any(a == b == c > 2 for a, b, c in zip(widths, widths[1:], widths[2:], strict=False))


def _strings(text: Text) -> tuple[Text, Notes, bytes] | None:
    """A list with one string for each row."""
    opening = re.search(rb"[\[({]\s*+[\"'][^\n\"']{2,}+[\"']\s*+,", text.data[:_PRELUDE])
    found = re.compile(_STRINGS).match(text.data, opening.start()) if opening else None
    if not found or (b"\n" not in found[0] and _has_bare_rows(text.data)):
        return None
    rows = [row for _, row in re.findall(rb"([\"'])(.*?)\1", found[1])]
    return Text(b"\n".join(rows), text.names, 0), _notes(text, *found.span(), []), b""


def _notes(text: Text, begin: int, end: int, comments: list[bytes]) -> Notes:
    """The words round the list and in its comments, with each bracket's contents on one line."""
    around = text.spell(
        b"\n".join([text.data[:begin], *comments[:99], text.data[end : end + _PRELUDE]])
    )
    words = re.sub(r"(?<=[\[({,:])\s+", " ", around) if re.search(r"\w", around) else ""
    return Notes(words=words, listed=True)

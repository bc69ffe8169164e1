"""Reading the usual kinds of text in bulk: moves, a line of positions, and either style of tokens.

Moves and positions are read as `check` reads them. Any other text is left to it.
"""

from collections.abc import Sequence

import numpy as np

from mazekit.datasets.block import MOVES as LETTERS
from mazekit.datasets.runs import offsets_of
from mazekit.datasets.scoring.judging import MOVES, NONSENSE, OUTSIDE, POSITIONS, Answers
from mazekit.datasets.tokens import PADDING, PATH_END, PATH_START, WORDS
from mazekit.kernels import helper, i64, kernel, u64
from mazekit.kernels.arrays import Array

_START_MARK, _PLAN_MARK = WORDS[PATH_START], "plan "
_PATH_START, _PATH_END, _PADDING, _PLAN, _EOS = (
    np.array(list(word.encode()), np.uint8)
    for word in (_START_MARK, WORDS[PATH_END], WORDS[PADDING], _PLAN_MARK, "eos")
)
_SPACE, _OPEN, _COMMA, _CLOSE, _ZERO, _CAPITAL_P, _SMALL_P = b" (,)0Pp"

# Each byte's class. 0 to 3 are the letters of the four moves.
_SEPARATOR, _LINE_END, _BRACKET, _DIGIT, _OTHER = range(4, 9)
_CLASSES = np.full(256, _OTHER, np.uint8)
_CLASSES[list(LETTERS)] = _CLASSES[list(LETTERS.lower())] = range(4)
_CLASSES[list(b" ,\t")], _CLASSES[list(b"\r\n")] = _SEPARATOR, _LINE_END
_CLASSES[list(b"()[]")], _CLASSES[list(b"0123456789")] = _BRACKET, _DIGIT
_NAMES = np.array([b"up", b"right", b"down", b"left"], "S6").view(np.uint8).reshape(4, 6)
_LOWER_CASE = 0x20  # the bit
_UNREAD = -1  # as a count of values


def read_texts(texts: Sequence[str], pitch: int, node_pitch: int, all_tokens: bool) -> Answers:
    """Any other text is left as NONSENSE. With `all_tokens`, a path needs no marks round it."""
    texts = _without_prompts(texts)
    offsets = offsets_of(np.fromiter(map(len, texts), np.int64, len(texts)))
    text = np.frombuffer("".join(texts).encode("ascii", "replace"), np.uint8)
    values = np.empty(len(text) + 2 * len(texts), np.int32)
    answers = Answers.alike(NONSENSE, pitch, offsets, values)
    _read_each(text, offsets, node_pitch, all_tokens, answers)
    return answers


def _without_prompts(texts: Sequence[str]) -> Sequence[str]:
    """A prompt is most of a text. Python finds one letter very quickly, and it has no H or p."""
    if (mark := _START_MARK) in texts[0]:
        shift = mark.index("H")
        return [it[at:] if it.startswith(mark, at := it.find("H") - shift) else it for it in texts]
    if (mark := _PLAN_MARK) in texts[0]:
        return [
            it[at:] if it.startswith(mark, at := it.find("p")) and "P" not in it else it
            for it in texts
        ]
    return texts


@kernel
def _read_each(
    whole: Array, offsets: Array, node_pitch: int, all_tokens: bool, answers: Answers
) -> None:
    used = 0
    for answer in range(len(offsets) - 1):
        text, values = whole[offsets[answer] : offsets[answer + 1]], answers.values[used:]
        kind, count = MOVES, _UNREAD if all_tokens else _read_moves(text, values)
        if count == _UNREAD and len(text):
            kind, count = POSITIONS, _UNREAD if all_tokens else _read_positions(text, values)
        if count == _UNREAD and len(text):
            path = _find_path(text)
            plan = _find_plan(text) if path < 0 else -1
            if plan >= 0:
                count, answers.pitches[answer] = _read_plan(text, plan, values), 1
            elif path >= 0 or all_tokens:
                count, answers.pitches[answer] = _read_nodes(text, max(path, 0), values), node_pitch
        answers.kinds[answer], answers.firsts[answer] = NONSENSE if count == _UNREAD else kind, used
        answers.ends[answer] = used = used + max(count, 0)


@helper
def _read_moves(text: Array, values: Array) -> int:
    """Such as "RRD", "r r d" or "right, down"."""
    count = at = 0
    while at < len(text):
        kind = i64(_CLASSES[text[u64(at)]])
        if kind < _SEPARATOR:
            values[u64(count)] = kind
            count += 1
        elif kind > _BRACKET:
            at = _end_of_name(text, at - 1)
            if at < 0:
                return _UNREAD
        at += 1
    return count or _UNREAD


@helper
def _end_of_name(text: Array, first: int) -> int:
    """The place of the last letter, if the word that begins here is a move's name; or -1."""
    if first < 0 or _CLASSES[text[first]] >= _SEPARATOR or not _is_gap(text, first - 1):
        return -1
    way, size = _CLASSES[text[first]], 1
    while not _is_gap(text, first + size):
        if text[first + size] | _LOWER_CASE != _NAMES[way, size]:
            return -1
        size += 1
    return -1 if _NAMES[way, size] else first + size - 1


@helper
def _is_gap(text: Array, at: int) -> bool:
    return not 0 <= at < len(text) or _SEPARATOR <= _CLASSES[text[u64(at)]] <= _BRACKET


@helper
def _read_positions(text: Array, values: Array) -> int:
    """One line, such as "[(1, 1), (1, 2)]"."""
    count = at = 0
    while at < len(text) and _CLASSES[text[0]] == _BRACKET:
        kind = _CLASSES[text[u64(at)]]
        if kind == _DIGIT:
            values[u64(count)], at = _number(text, at)
            count += 1
        elif kind in (_SEPARATOR, _BRACKET) or (kind == _LINE_END and _is_last(text, at)):
            at += 1
        else:
            return _UNREAD
    return count if count and not count & 1 else _UNREAD


@helper
def _is_last(text: Array, at: int) -> bool:
    """Whether only a line's end follows."""
    return at + 1 == len(text) or (at + 2 == len(text) and _CLASSES[text[at + 1]] == _LINE_END)


@helper
def _has(text: Array, at: int, word: Array) -> bool:
    if at < 0 or at + len(word) > len(text):
        return False
    place = 0
    while place < len(word) and text[u64(at + place)] == word[place]:
        place += 1
    return place == len(word)


@helper
def _find_path(text: Array) -> int:
    """Where the nodes of the first path begin, or -1. A model's own part has no <PATH_START>."""
    for at in range(len(text)):
        if text[u64(at)] == _CAPITAL_P:
            if _has(text, at - 1, _PATH_START):
                return at - 1 + len(_PATH_START)
            if _has(text, at - 1, _PATH_END):
                return 0
    return -1


@helper
def _find_plan(text: Array) -> int:
    for at in range(len(text)):
        if text[u64(at)] == _SMALL_P and _has(text, at, _PLAN):
            _, after = _number(text, at + len(_PLAN))
            if after >= 0:
                return at
    return -1


@helper
def _skip(text: Array, at: int) -> int:
    """Past any white space."""
    while 0 <= at < len(text) and text[u64(at)] <= _SPACE:
        at += 1
    return at


@helper
def _past(text: Array, at: int, letter: int) -> int:
    """The place after a letter, or -1 if another comes next. Like `_number`, it passes -1 on."""
    at = _skip(text, at)
    return at + 1 if 0 <= at < len(text) and text[u64(at)] == letter else -1


@helper
def _number(text: Array, at: int) -> tuple[int, int]:
    """A whole number and the place after it, or -1."""
    first = at = _skip(text, at)
    number = 0
    while 0 <= at < len(text) and _ZERO <= text[u64(at)] <= _ZERO + 9:
        number = min(10 * number + text[u64(at)] - _ZERO, OUTSIDE)
        at += 1
    return number, at if at > first else -1


@helper
def _is_short_node(text: Array, at: int) -> bool:
    """Whether a node such as "(3,7) " is here."""
    if at + 6 > len(text):
        return False
    marks = (text[u64(at)] == _OPEN) & (text[u64(at + 2)] == _COMMA) & (text[u64(at + 4)] == _CLOSE)
    digits = max(u64(i64(text[u64(at + 1)]) - _ZERO), u64(i64(text[u64(at + 3)]) - _ZERO)) < u64(10)
    return bool(marks & digits & (text[u64(at + 5)] == _SPACE))


@helper
def _read_nodes(text: Array, at: int, values: Array) -> int:
    """Anything but a node, before the path's end, is a step outside the maze."""
    count, at = 0, _skip(text, at)
    while 0 <= at < len(text):
        if _is_short_node(text, at):
            values[u64(count)] = text[u64(at + 1)] - _ZERO
            values[u64(count + 1)] = text[u64(at + 3)] - _ZERO
            count, at = count + 2, _skip(text, at + 6)
            continue
        is_node = text[u64(at)] == _OPEN
        if not is_node and (_has(text, at, _PATH_END) or _has(text, at, _PADDING)):
            break
        row, at = _number(text, at + 1 if is_node else -1)
        col, at = _number(text, _past(text, at, _COMMA))
        at = _skip(text, _past(text, at, _CLOSE))
        values[u64(count)], values[u64(count + 1)] = row if at >= 0 else OUTSIDE, col
        count += 2
    return count


@helper
def _read_plan(text: Array, at: int, values: Array) -> int:
    count = 0
    while 0 <= at < len(text) and not _has(text, at, _EOS):
        row, at = _number(text, at + len(_PLAN) if _has(text, at, _PLAN) else -1)
        col, at = _number(text, at)
        at = _skip(text, at)
        values[u64(count)], values[u64(count + 1)] = row if at >= 0 else OUTSIDE, col
        count += 2
    return count

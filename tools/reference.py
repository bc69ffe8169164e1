"""Makes docs/api.md from the docstrings: `make docs`. It also lists what lacks a description.

A parameter is described by a line `name: text` or `a, b: text`, or is named in backticks; one of
only two may be a plain word. An attribute is described by a `#:` comment beside or above it.
A member whose description begins with "Internal" is left out.
"""

import ast
import enum
import inspect
import pkgutil
import re
import sys
import textwrap
from functools import cache, cached_property
from pathlib import Path
from typing import Any, NamedTuple

PAGE = Path(__file__).parents[1] / "docs" / "api.md"
#: Names in `mazekit`, or paths below it. Users make the classes that end with () themselves.
SECTIONS = {
    "Mazes": "Maze() generate series carving generators.frames render.motion.Carving",
    "Reading and writing": "load loads load_costs save dumps formats.length_in_cells"
    " formats.in_its_own_terms formats.overlay core.source.World",
    "Solving and measuring": "solve Result Costs() distances components Components analyze"
    " solvers.analysis.Analysis",
    "Your own solvers": "check Verdict Program() grade experiments.grading.Grades"
    " experiments.grading.Mark experiments.grading.GradedRun nasty_mazes",
    "Many queries": "Router() Paths Field scenario experiments.scenario.ScenarioReport"
    " experiments.scenario.Run",
    "Experiments": "compare scaling experiments.experiment.Experiment"
    " experiments.comparison.Comparison experiments.curves.Sweep experiments.curves.SizeSweep"
    " experiments.curves.ParticleSweep experiments.curves.ThreadSweep"
    " experiments.curves.DensitySweep experiments.trials.Run experiments.estimates.Summary"
    " experiments.estimates.Spread experiments.estimates.Estimate",
    "Diffusion": "diffuse Cloud experiments.diffusion.cloud.Fit predict gas.prediction.Prediction"
    " experiments.mouse_steps.MousePrediction",
    "Learning": "dataset open_dataset Dataset datasets.runs.Runs datasets.scoring.score.Score"
    " envs.MazeEnv() envs.MazeVectorEnv()",
    "Other libraries": "to_networkx from_networkx to_scipy from_scipy to_mazelib from_mazelib"
    " to_connection_list from_connection_list",
    "Errors and compiling": "MazeError SolverError gas.prediction.CannotVouch warm_up",
}
HEAD = """# API reference

`make docs` makes this page from the docstrings, which `help()` also shows. `mk` is `mazekit`.
A class that is shown with no signature comes only as an answer.
"""
WIDTH = 96
ENTRY = re.compile(r"(?m)^(?:\*\*)?([a-z_]\w*(?:,\s+(?:or )?[a-z_]\w*)*): ")


class Item(NamedTuple):
    """A function, a class or a member of a class."""

    name: str
    doc: str
    function: Any = None  #: what has its parameters, if users call it


def listed() -> dict[str, dict[str, Any]]:
    """Each section's functions and classes, by their paths."""
    return {
        title: {it: pkgutil.resolve_name(f"mazekit.{it.rstrip('()')}") for it in paths.split()}
        for title, paths in SECTIONS.items()
    }


@cache
def documented() -> dict[Any, str]:
    """The path of each function and class."""
    return {thing: path for things in listed().values() for path, thing in things.items()}


def head_of(thing: Any) -> Item:
    path = documented()[thing]
    is_called = path.endswith("()") or not inspect.isclass(thing)
    name = ("mazekit." if "." in path else "mk.") + path.rstrip("()")
    return Item(name, inspect.cleandoc(thing.__doc__ or ""), thing if is_called else None)


def members_of(kind: Any) -> list[Item]:
    """Its public attributes and methods, less those of a base that has its own entry."""
    if not inspect.isclass(kind):
        return []
    bases = [each for each in kind.__mro__ if each.__module__.startswith("mazekit")]
    elsewhere = {it for each in bases[1:] if each in documented() for it in each.__mro__}
    found: dict[str, Item] = {}
    for base in reversed(bases):
        for item in _defined_in(base):
            earlier = found.get(item.name)
            found[item.name] = item._replace(doc=item.doc or (earlier.doc if earlier else ""))
    own = {item.name for base in bases if base not in elsewhere for item in _defined_in(base)}
    inherited = {item.name for base in bases if base in elsewhere for item in _defined_in(base)}
    return [
        item
        for name, item in found.items()
        if name in own - inherited
        and name[0] != "_"
        and not item.doc.lower().startswith("internal")
    ]


@cache
def _defined_in(kind: type) -> list[Item]:
    lines, _ = inspect.getsourcelines(kind)
    (tree,) = ast.parse(textwrap.dedent("".join(lines))).body
    items = []
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef) and node in tree.body:
            member = vars(kind)[node.name]
            is_attribute = isinstance(member, property | cached_property)
            function = None if is_attribute else getattr(kind, node.name)
            items.append(Item(node.name, ast.get_docstring(node) or "", function))
        elif isinstance(node, ast.Assign | ast.AnnAssign):
            comment = _comment(lines, node)
            for target in getattr(node, "targets", None) or [node.target]:
                if node in tree.body and isinstance(target, ast.Name):
                    items.append(Item(target.id, comment))
                elif comment and isinstance(target, ast.Attribute):
                    items.append(Item(target.attr, comment))
    return items


def _comment(lines: list[str], node: ast.stmt) -> str:
    above = re.search(r"(?m)(^ *#:.*\n)*\Z", "".join(lines[: node.lineno - 1]))[0]
    beside = "".join(lines[node.lineno - 1 : node.end_lineno])
    text = " ".join(re.findall(r"#: ?(.*)", above + beside))
    return text and text[0].upper() + text[1:].removesuffix(".") + "."


def parameters_of(function: Any) -> list[inspect.Parameter]:
    """Those that users give. `**unknown` only refuses misspelt names."""
    parameters = inspect.signature(function).parameters.values()
    return [it for it in parameters if it.name != "self" and "Never" not in str(it.annotation)]


def undescribed() -> list[str]:
    """Each public name that has no description, and each parameter that has none."""
    missing = []
    for thing in documented():
        head = head_of(thing)
        members = [it._replace(name=f"{head.name}.{it.name}") for it in members_of(thing)]
        for name, doc, function in [head, *members]:
            lacking = _unnamed(function, doc.partition(">>>")[0]) if function else []
            if not doc or lacking:
                missing.append(name + f"({', '.join(lacking)})" * bool(lacking))
    return missing


def _unnamed(function: Any, prose: str) -> list[str]:
    names = [each.name for each in parameters_of(function)]
    marked = " ".join(ENTRY.findall(prose) + re.findall(r"`\w+", prose))
    words = re.findall(r"\w+", prose.lower() if len(names) <= 2 else marked)
    return [name for name in names if name not in words]


def signature(item: Item) -> str:
    def shown(default: Any) -> Any:
        return str(default) if isinstance(default, enum.Enum) else default

    plain = [
        each.replace(annotation=each.empty, default=shown(each.default))
        for each in parameters_of(item.function)
    ]
    return item.name + str(inspect.Signature(plain)).replace("'", '"')


def title_of(thing: Any) -> str:
    if not inspect.isclass(thing):
        return head_of(thing).name
    twins = sum(each.__name__ == thing.__name__ for each in documented()) > 1
    return f"class {thing.__name__}" + f" ({thing.__module__.split('.')[-1]})" * twins


def link(thing: Any) -> str:
    anchor = re.sub(r"[^\w -]", "", title_of(thing).lower()).replace(" ", "-")
    return f"[`{thing.__name__}`](#{anchor})"


def markdown(doc: str) -> str:
    """A docstring's paragraphs, with its parameters as a list and its example as code."""
    prose, prompt, example = doc.partition(">>>")
    blocks = []
    for paragraph in filter(None, prose.strip().split("\n\n")):
        text, *entries = ENTRY.split(paragraph)
        rows = [
            "- "
            + re.sub(r"\b(?!or )\w+", r"`\g<0>`", " ".join(names.split()))
            + f": {_line(words)}"
            for names, words in zip(entries[::2], entries[1::2], strict=True)
        ]
        blocks += filter(None, [_line(text), "\n".join(rows)])
    if prompt:
        blocks.append("```pycon\n" + re.sub(r" *# doctest:.*", "", prompt + example) + "\n```")
    return "\n\n".join(blocks)


def _line(text: str) -> str:
    """Prose on one line, with nothing outside backticks that Markdown would take for markup."""
    pieces = " ".join(text.split()).split("`")
    pieces[::2] = (re.sub(r"[<*\[]", r"\\\g<0>", each) for each in pieces[::2])
    return "`".join(pieces)


def _code(text: str) -> str:
    lines = textwrap.wrap(text, WIDTH, subsequent_indent="    ", break_on_hyphens=False)
    return "```py\n" + "\n".join(lines) + "\n```"


def _related(thing: Any, owner: Any = None) -> str:
    """Links to a class's bases, or to the classes that a function returns."""
    if inspect.isclass(thing):
        found = [each for each in thing.__mro__[1:] if each in documented()]
        return f"It has all that {link(found[0])} has." if found else ""
    returned = re.findall(r"\w+", str(inspect.signature(thing).return_annotation))
    found = [each for each in documented() if inspect.isclass(each) and each.__name__ in returned]
    return f"See {' and '.join(map(link, found))}." if found not in ([], [owner]) else ""


def entry(thing: Any) -> list[str]:
    head, members = head_of(thing), members_of(thing)
    blocks = [f"### {title_of(thing)}"]
    blocks += [_code(signature(head))] if head.function else []
    blocks += [markdown(head.doc), _related(thing)]
    if attributes := [each for each in members if not each.function]:
        meanings = (_line(it.doc.partition(">>>")[0]).replace("|", r"\|") for it in attributes)
        rows = (f"| `{it.name}` | {text} |" for it, text in zip(attributes, meanings, strict=True))
        blocks.append("\n".join(["| attribute | meaning |", "| --- | --- |", *rows]))
    for method in members:
        if method.function:
            blocks.append(f"#### `{thing.__name__}.{signature(method)}`")
            blocks += [markdown(method.doc), _related(method.function, thing)]
    return blocks


def page() -> str:
    sections = listed()
    rows = (f"| {it} | {', '.join(map(link, sections[it].values()))} |" for it in sections)
    blocks = [HEAD.strip(), "\n".join(["| topic | names |", "| --- | --- |", *rows])]
    for title, things in sections.items():
        blocks += [f"## {title}", *(block for each in things.values() for block in entry(each))]
    return "\n\n".join(filter(None, blocks)) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
    if missing := undescribed():
        sys.exit("\n".join(["These lack a description:", *missing]))

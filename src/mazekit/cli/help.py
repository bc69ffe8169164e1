"""Each command's `--help`, in groups, with the few options that most people need first."""

import inspect
import re
from textwrap import wrap
from typing import Any

from typer.core import TyperCommand

_MAIN, _OTHER = "Options", "More options"
#: Each command's usual options, and any groups of its own. These overrule the shared groups.
_OWN_GROUPS = {
    "generate": {
        _MAIN: "output algorithm seed tiling difficulty count",
        "Puzzles": "graded shape text unicursal",
        _OTHER: "format",
    },
    "solve": {
        _MAIN: "solver output start goal path watch json",
        "Random solvers": "seed particles rule drift device threads",
    },
    "check": {_MAIN: "shortest output start goal diagonal costs json"},
    "play": {_MAIN: "solvers port no_browser", "The maze": "start goal costs seed"},
    "grade": {
        _MAIN: "mazes output failures shortest json",
        "Solving": "function diagonal costs seed",
        "Limits of each run": "timeout memory max_output",
    },
    "compare": {_MAIN: "solvers trials size outputs seed json"},
    "scaling": {_MAIN: "values solvers trials weak outputs seed json"},
    "predict": {
        _MAIN: "solver particles rank quantile cdf json",
        "Where a particle is": "density output",
    },
    "diffuse": {
        _MAIN: "particles ticks rule seed outputs json",
        "Measuring": "times fit table",
        "Running": "timeout",
    },
    "analyze": {_MAIN: "difficulty json"},
    "convert": {_MAIN: "output to format"},
    "dataset": {
        _MAIN: "output algorithm seed splits json",
        "Choosing and solving": "min_length max_length unique symmetric_splits ties",
        "Storing": "format shard_size",
    },
    "score": {_MAIN: "split output width json", "Reading the answers": "field by kind"},
    "export": {_MAIN: "output split", "For some forms": "palette codes path scale border "
        "channels_first source by style shuffle seed"},
}  # fmt: skip
_SHARED_GROUPS = {
    "Ends": "start goal no_goals ends min_distance",
    "Solving": "diagonal costs heuristic weight hand max_steps timeout",
    "Random solvers": "particles rule drift device",
    "New mazes": "size algorithm tiling weave levels stairs wrap braid mask from_start bias density"
    " solvable smoothing room_size room_share",
    "Reading the maze": "wall format swap_colours unknown",
    "Pictures": "to style theme layers breadcrumbs at_step scale title caption font wall_width"
    " wall_colour ground_colour path_colour end_colour arrows cell panels duration fps",
    "PDF pages": "paper margin gutter page_numbers first_page labels per_page solutions"
    " solutions_per_page",
    "Running": "threads workers scheduler",
}
_TEXT_COLUMN = 24  # where each option's description begins


class GroupedCommand(TyperCommand):
    """A command whose options are listed under headings, and whose example can be pasted."""

    def collect_usage_pieces(self, ctx: Any) -> list[str]:
        return [*map(_argument_name, filter(_is_argument, self.params)), "[OPTIONS]"]

    def format_help_text(self, ctx: Any, formatter: Any) -> None:
        text, _, example = inspect.cleandoc(self.help or "").partition("Example:")
        for paragraph in text.strip().split("\n\n"):
            formatter.write("\n" + "\n".join(_wrapped(paragraph, formatter.width, 2)) + "\n")
        glued = re.sub(r"( --?\w[\w-]*) (?![-|])", "\\1\0", example)  # An option keeps its value.
        lines = " \\\n  ".join(_wrapped(glued, formatter.width - 4, 2)).replace("\0", " ")
        formatter.write(f"\nExample:\n{lines}\n")

    def format_options(self, ctx: Any, formatter: Any) -> None:
        for heading, parameters in self._sections(ctx).items():
            formatter.write(f"\n{heading}:\n")
            for parameter in parameters:
                term, text = _record(parameter, ctx)
                lines = _wrapped(text, formatter.width, _TEXT_COLUMN)
                if len(term) + 4 > _TEXT_COLUMN or not lines:
                    lines.insert(0, "")
                lines[0] = f"  {term}" + lines[0][len(term) + 2 :]
                formatter.write("\n".join(lines) + "\n")

    def _sections(self, ctx: Any) -> dict[str, list[Any]]:
        parameters: list[Any] = self.get_params(ctx)
        sections = {"Arguments": [*filter(_is_argument, parameters)], _MAIN: []}
        left = {it.name: it for it in parameters if not (_is_argument(it) or it.hidden)}
        help_option, own = left.pop("help"), _OWN_GROUPS.get(str(self.name))
        for heading, names in [*own.items(), *_SHARED_GROUPS.items()] if own else []:
            found = [left.pop(name) for name in names.split() if name in left]
            sections.setdefault(heading, []).extend(found)
        sections[_OTHER] = sections.pop(_OTHER, [])
        sections[_OTHER if own else _MAIN] += left.values()
        sections[_MAIN].append(help_option)
        return {heading: listed for heading, listed in sections.items() if listed}


def _is_argument(parameter: Any) -> bool:
    return bool(parameter.param_type_name == "argument")


def _argument_name(argument: Any) -> str:
    name = str(argument.metavar or argument.name).upper().strip("[].") + "..." * (
        argument.nargs < 0
    )
    return name if argument.required else f"[{name}]"


def _record(parameter: Any, ctx: Any) -> tuple[str, str]:
    """How a parameter is typed, and what it means."""
    if _is_argument(parameter):
        return _argument_name(parameter).strip("[]"), parameter.help or ""
    term, text = parameter.get_help_record(ctx)
    text = re.sub(r"\\?\[default: (.*)\]$", r"Default: \1.", text)  # Some Typers escape the [.
    text = re.sub(r"\\?\[required\]$", "Required.", text)
    return re.sub(r"--(\S+) / --no-\1", r"--[no-]\1", term), text


def _wrapped(text: str, width: int, indent: int) -> list[str]:
    """Lines that never part a name such as hunt-and-kill."""
    margin = " " * indent
    return wrap(
        " ".join(text.split()),
        width,
        initial_indent=margin,
        subsequent_indent=margin,
        break_on_hyphens=False,
        break_long_words=False,
    )

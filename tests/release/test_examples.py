"""The examples in the docs and docstrings run."""

import doctest
import os
import pkgutil
import re
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest

import mazekit as mk

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"(<!-- not run -->\n+)?^```(\w*)\n(.*?)^```", re.M | re.S)
ANSWERS = (0, 1, 3)  # solved, no path, gave up


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_page_s_examples(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("MPLBACKEND", "agg")
    names = {}
    for skipped, language, code in BLOCK.findall(page.read_text()):
        if language == "python" and not skipped:
            exec(compile(code, page.name, "exec"), names)
        elif language == "sh" and not skipped:
            for line in re.findall(r"^mazekit .*", code.replace("\\\n", ""), re.M):
                done = subprocess.run(line, shell=True, capture_output=True, text=True)
                assert done.returncode in ANSWERS, f"{line}\n{done.stderr}"
                assert "Traceback" not in done.stderr, f"{line}\n{done.stderr}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_page_s_links_lead_to_files(page):
    links = re.findall(r"\]\((?!http|#)([^)#\s]+)", BLOCK.sub("", page.read_text()))
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_docstring_examples(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = [each.name for each in pkgutil.walk_packages(mk.__path__, "mazekit.")]
    modules = [mk, *(import_module(name) for name in names if name != "mazekit.__main__")]
    results = [doctest.testmod(module) for module in modules]
    assert sum(result.failed for result in results) == 0
    assert sum(result.attempted for result in results) > 10

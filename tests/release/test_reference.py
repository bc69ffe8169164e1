"""docs/api.md is what `make docs` makes, and leaves nothing public out."""

import re
import runpy
from pathlib import Path
from types import SimpleNamespace

import mazekit as mk
from mazekit import envs

ROOT = Path(__file__).parents[2]
reference = SimpleNamespace(**runpy.run_path(str(ROOT / "tools" / "reference.py")))


def test_the_page_is_up_to_date():
    is_fresh = reference.PAGE.read_text(encoding="utf-8") == reference.page()
    assert is_fresh, "run make docs"


def test_every_public_name_is_listed():
    public = {getattr(module, name) for module in (mk, envs) for name in module.__all__}
    assert public - set(reference.documented()) == set()


def test_every_name_and_parameter_is_described():
    assert reference.undescribed() == []


def test_every_link_within_the_page_has_its_heading():
    page = reference.page()
    headings = [re.sub(r"[^\w -]", "", it.lower()) for it in re.findall(r"(?m)^### (.*)", page)]
    anchors = [each.replace(" ", "-") for each in headings]
    assert len(set(anchors)) == len(anchors)
    assert set(re.findall(r"\]\(#(.*?)\)", page)) == set(anchors)

"""The manual names all that the product offers, its links lead somewhere, and its example runs."""

import ast
import re
import subprocess
import sys
from dataclasses import fields
from pathlib import Path

import pytest

from askance.cli import main
from askance.settings import Settings
from askance.web import orders
from tests.support import DATA, RIGHT, ROOT, url_rules

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]


def page(name):
    return (ROOT / "docs" / f"{name}.md").read_text(encoding="utf-8")


def test_every_command_and_option_is_documented():
    for name, command in main.commands.items():
        for inner, leaf in getattr(command, "commands", {"": command}).items():
            flags = [flag for option in leaf.params for flag in option.opts if flag.startswith("--")]
            named = (f"askance {name} {inner}".strip(), *flags)
            assert [each for each in named if not re.search(rf"{each}(?![\w-])", page("command-line"))] == []


def test_every_route_message_and_setting_is_documented(home):
    for rule in url_rules():
        assert re.search(re.sub(r"<[^>]+>", "[A-Z…]+", rule.rule) + "[`?]", page("server")), rule.rule
    assert [kind for kind in orders.KINDS if f"| `{kind}` |" not in page("server")] == []
    names = [each.name for each in fields(Settings) if each.type is not Path]
    assert [name for name in names if f"\n{name} = " not in page("models")] == []


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_a_page_is_in_the_contents_and_its_links_lead_somewhere(path):
    assert path.name == "README.md" or f"{path.name})" in page("README")
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", path.read_text(encoding="utf-8")):
        target = path.parent / file if file else path
        assert target.exists(), file
        headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.M) if anchor else [""]
        assert anchor in [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings], (file, anchor)


def test_every_guard_is_documented():
    guards = ast.parse((ROOT / "server/askance/check/verification/guards.py").read_text(encoding="utf-8"))
    calls = [node for node in ast.walk(guards) if isinstance(node, ast.Call) and ast.unparse(node.func) == "_fired"]
    names = [keyword.arg for call in calls for keyword in call.keywords]
    assert names and [name for name in names if f"`{name}`" not in page("method")] == []


def test_the_python_example_runs(home, models):
    [example] = re.findall(r"```python\n(.*?)```", page("python"), re.S)
    printed = subprocess.check_output([sys.executable, "-c", example], cwd=DATA, text=True)
    assert printed.splitlines() == ["contradicted", RIGHT]

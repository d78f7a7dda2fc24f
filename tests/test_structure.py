"""What the architecture promises beyond the layers that import-linter holds."""

import ast
from collections import Counter

from tests.support import ROOT

SOURCES = [path for folder in ("server", "models", "desktop", "benchmarks") for path in (ROOT / folder).rglob("*.py")]
NODES = [(path, node) for path in SOURCES for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))]


def test_no_class_name_is_used_twice():
    names = Counter(node.name for _, node in NODES if isinstance(node, ast.ClassDef))
    assert len(names) > 100 and [name for name, count in names.items() if count > 1] == []


def test_nothing_is_cast_to_a_type_that_it_does_not_have():
    assert [path.name for path, node in NODES if isinstance(node, ast.alias) and node.name == "cast"] == []

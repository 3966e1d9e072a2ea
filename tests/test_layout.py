"""What keeps the source easy to find one's way in."""

import ast
from collections import Counter

from tests.conftest import ROOT

FILES = sorted((ROOT / "tutor").rglob("*.py"))


def test_no_class_name_means_two_things():
    names = Counter()
    for path in FILES:
        lines = path.read_text(encoding="utf-8").splitlines()
        headers = [line for line in lines if line.startswith("class ")]
        names.update(line.split()[1].split("(")[0].rstrip(":") for line in headers)
    assert [name for name, uses in names.items() if uses > 1] == []


def test_each_package_says_what_belongs_in_it():
    packages = [path for path in FILES if path.name == "__init__.py"]
    silent = [p for p in packages if not ast.get_docstring(ast.parse(p.read_bytes()))]
    assert silent == []

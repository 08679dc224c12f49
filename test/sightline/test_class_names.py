"""A class's name alone says which class it is, in a search and in a traceback."""

import ast
from collections import defaultdict
from pathlib import Path

ROOT = Path(__file__).parents[2]
PACKAGES = ("sightline", "agent_node", "grounding_node", "scorer", "sightline_sim", "sightline_cli")


def test_no_two_classes_share_a_name():
    homes = defaultdict(list)
    for path in (path for package in PACKAGES for path in (ROOT / package).rglob("*.py")):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.ClassDef):
                homes[node.name.lstrip("_")].append(str(path.relative_to(ROOT)))
    assert homes["Instruction"] == ["sightline/instruction.py"]
    assert {name: paths for name, paths in homes.items() if len(paths) > 1} == {}

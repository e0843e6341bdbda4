#!/usr/bin/env python3
"""Checks that no two files define a type of one name. The linker would merge their inline functions in silence."""

import re
import unittest
from collections import defaultdict
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent.parent
OPENING = re.compile(r"namespace ?([\w:]*) \{$")
DEFINITION = re.compile(r"(?:struct|class|union|enum class|enum) (?:\w+\([^)]*\) )?([\w:]+)(?: final)? (?:\{|:.*[^;]$|:.*\{)")


def types_in(path):
    """It relies on clang-format's layout, in which only what is right inside a namespace starts a line."""
    spaces = []
    for line in path.read_text().splitlines():
        if opening := OPENING.match(line):
            spaces.append(opening[1])
        elif line.startswith("}  // namespace"):
            spaces.pop()
        elif (definition := DEFINITION.match(line)) and all(spaces):
            yield "::".join([*spaces, definition[1]])


class TypeNames(unittest.TestCase):
    def test_each_is_defined_once(self):
        places = defaultdict(set)
        for folder in [path.parent for path in ROOT.glob("*/CMakeLists.txt")]:
            for path in [*folder.rglob("*.h"), *folder.rglob("*.cpp")]:
                for name in types_in(path):
                    places[name].add(path.relative_to(ROOT))
        self.assertIn("toco::Machine", places)
        # Each suite of tests is a program of its own.
        clashes = {name: paths for name, paths in places.items() if len(paths) > 1 and any(path.parts[0] != "tests" for path in paths)}
        self.assertEqual(clashes, {})


unittest.main(argv=[__file__])

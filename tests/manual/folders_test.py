#!/usr/bin/env python3
"""Checks that the includes follow the table of folders in docs/architecture.md."""

import re
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent.parent
ROW = re.compile(r"^\| `([a-z-]+)/` \|[^|]*\|[^|]*\| ([^|]+) \|$", re.MULTILINE)
# These hold only data, which is built into the binary.
DATA = {"stdlib", "examples"}


class Folders(unittest.TestCase):
    def test_each_includes_only_what_the_table_allows(self):
        rows = ROW.findall((ROOT / "docs/architecture.md").read_text())
        folders = [folder for folder, _ in rows]
        self.assertEqual(set(folders), {path.parent.name for path in ROOT.glob("*/CMakeLists.txt")} - DATA - {"tests"})
        for at, (folder, words) in enumerate(rows):
            allowed = {folder, *(folders[:at] if words == "all above" else re.findall(r"`([a-z-]+)`", words))}
            if "compiler" in allowed:
                allowed |= DATA
            for path in [*(ROOT / folder).rglob("*.h"), *(ROOT / folder).rglob("*.cpp")]:
                with self.subTest(str(path.relative_to(ROOT))):
                    self.assertLessEqual(set(re.findall(r'^#include "([a-z-]+)/', path.read_text(), re.MULTILINE)), allowed)


unittest.main(argv=[__file__])

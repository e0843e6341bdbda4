#!/usr/bin/env python3
"""Tests the scripts of docs/reference on a small library with known faults. usage: scripts_test.py TOCO"""

import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

SCRIPTS = Path(__file__).resolve().parent.parent.parent / "docs/reference"
TOCO = sys.argv.pop(1)

MODULE = """\
# A sample. It has faults.

# ---- Parts. Of all kinds.

# Passes when a < b.
#
#     let a = 1
#     expect a == 1
fn good(label: text = "=) {1}"): {x: f32} {
  return {x: 1}
}

# Only compiles.
#
#     let a = 1
fn quiet() = 0

# Is false.
#
#     expect 1 == 2
fn wrong() = 0

# Does not compile.
#
#     let a = nothing
fn broken() = 0

# Shows nothing.
fn bare() = 0

fn mute() = 0

fn _private() = 0
"""


class Scripts(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.stdlib = Path(folder.name)
        self.pages = self.stdlib / "pages"
        self.module = self.stdlib / "std/sample.toco"
        self.module.parent.mkdir()
        self.module.write_text(MODULE)
        (self.stdlib / "prelude.toco").write_text("# The prelude.\n")

    def script(self, name: str, *arguments: str | Path) -> subprocess.CompletedProcess[str]:
        command: list[str | Path] = [sys.executable, "-B", SCRIPTS / name, *arguments, "--stdlib", self.stdlib]
        return subprocess.run(command, capture_output=True, text=True, check=False)

    def make(self, *arguments: str) -> int:
        return self.script("make.py", "--pages", self.pages, *arguments).returncode

    def test_each_fault_is_reported_by_function(self) -> None:
        run = self.script("examples.py", TOCO, "sample")
        self.assertEqual(run.returncode, 1)
        self.assertCountEqual(
            [line.removeprefix(f"FAIL {self.module}:") for line in run.stdout.splitlines() if line.startswith("FAIL")],
            [
                "21: sample.wrong has a failing example:",
                "26: sample.broken has a failing example:",
                "29: sample.bare has no example",
                "31: sample.mute has no doc comment",
            ],
        )

    def test_a_page_has_the_public_definitions(self) -> None:
        self.assertEqual(self.make(), 0)
        page = (self.pages / "sample.md").read_text()
        self.assertIn("## Parts\n\nOf all kinds.\n\n### sample.good\n", page)
        self.assertIn('fn good(label: text = "=) {1}"): {x: f32}\n```\n\nPasses when a \\< b.\n', page)
        self.assertIn("```toco\nlet a = 1\nexpect a == 1\n```", page)
        self.assertNotIn("_private", page)
        self.assertIn("| [std.sample](sample.md) | A sample. |", (self.pages / "README.md").read_text())

    def test_the_check_sees_changes_and_only_generated_pages_are_removed(self) -> None:
        self.assertEqual((self.make("--check"), self.make(), self.make("--check")), (1, 0, 0))
        self.module.write_text(MODULE.replace("Is false", "Is wrong"))
        self.assertEqual(self.make("--check"), 1)
        self.module.unlink()
        (self.pages / "notes.md").write_text("Mine.\n")
        self.assertEqual(self.make(), 0)
        self.assertCountEqual([page.name for page in self.pages.iterdir()], ["README.md", "notes.md", "prelude.md"])


if __name__ == "__main__":
    unittest.main()

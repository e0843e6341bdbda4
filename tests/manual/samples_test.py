#!/usr/bin/env python3
"""Compiles every `toco` sample of the manual, and runs its test blocks. usage: samples_test.py TOCO

A sample is a whole program, beside the examples' assets. One that follows the line
`<!-- add -->` is added to the one before it, in place of any definitions of the same names, and one after
`<!-- add to PATH -->` to that program. The programs of
diagnostics.md and of library/ have tests of their own."""

import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent.parent
TOCO = sys.argv.pop(1)
SAMPLE = re.compile(r"(<!-- add(?: to (.*?))? -->\n)?^```toco\n(.*?)^```", re.MULTILINE | re.DOTALL)
DEFINITION = re.compile(r"^(?=(?:use|type|in|test|let|fn|local|state|next|out) )", re.MULTILINE)


def joined(before, added):
    by_name = {}
    for item in DEFINITION.split(before + added):
        name = re.match(r'(?:local )?\w+ ("[^"]*"|[\w.]+)', item)
        by_name[name[0] if name else item] = item
    return "".join(by_name.values())


def samples():
    for page in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]:
        text, program = page.read_text(), ""
        for found in [] if page.name == "diagnostics.md" else SAMPLE.finditer(text):
            before = (ROOT / found[2]).read_text() if found[2] else program
            program = joined(before, found[3]) if found[1] else found[3]
            line = text.count("\n", 0, found.start()) + 1
            yield f"{page.name}:{line}", program


class Samples(unittest.TestCase):
    def test_each_compiles_and_passes_its_tests(self):
        everything = list(samples())
        self.assertGreater(len(everything), 30)
        with tempfile.TemporaryDirectory() as folder:
            shutil.copytree(ROOT / "examples/assets", Path(folder) / "assets")
            shutil.copy(ROOT / "examples/assets/bell.wav", Path(folder) / "assets/engine.wav")
            for place, program in everything:
                with self.subTest(place):
                    (Path(folder) / "game.toco").write_text(program)
                    tested = re.search('^test "', program, re.MULTILINE)
                    command = ["test"] if tested else ["run", "--headless", "--ticks", "1", "--print", "none", "--save-folder", "saves"]
                    done = subprocess.run([TOCO, *command, "game.toco"], cwd=folder, capture_output=True, text=True)
                    self.assertEqual(done.returncode, 0, done.stdout + done.stderr)

    def test_the_diagnostics_that_take_more_than_one_text(self):
        page = (ROOT / "docs/diagnostics.md").read_text()
        for code in ("encoding", "import-cycle"):
            entry = page.split(f"### {code}\n")[1].split("\n### ")[0]
            for mark in ("Faulty", "Fixed"):
                with self.subTest(f"{code}: {mark}"), tempfile.TemporaryDirectory() as folder:
                    for language, name, text in re.findall(rf"```(\w+)\n# {mark}:? ?([^\n]*)\n(.*?)```", entry, re.DOTALL):
                        if language == "sh":
                            subprocess.run(["sh", "-c", text], cwd=folder, check=True)
                        else:
                            (Path(folder) / name).write_text(text)
                    said = subprocess.run([TOCO, "check", "game.toco"], cwd=folder, capture_output=True).stderr
                    if mark == "Faulty":
                        self.assertIn(f"error[{code}]".encode(), said)
                    else:
                        self.assertEqual(said, b"")


unittest.main()

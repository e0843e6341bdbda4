#!/usr/bin/env python3
"""Colours a sample with both grammars. usage: grammars_test.py TOCO"""

import json
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

TOCO = sys.argv.pop(1)

# A line, a word in it, and that word's Vim group and TextMate scope.
CASES = [
    ("local state a = 1", "local", "tocoKeyword", "keyword.other"),
    ("let local = p.state", "local", "", ""),
    ("let b = p.state", "state", "", ""),
    ("let c = 1 when lettuce", "when", "tocoKeyword", "keyword.control"),
    ("let c = 1 when lettuce", "lettuce", "", ""),
    ("in hit: event [u8]", "event", "tocoKeyword", "keyword.other"),
    ("in hit: event [u8]", "u8", "tocoType", "support.type"),
    ("let d = from_ordinal(e, 2)", "from_ordinal", "tocoFunction", "support.function"),
    ("let e = size + 1_0.5e-3", "size", "", ""),
    ("let e = size + 1_0.5e-3", "e-3", "tocoNumber", "constant.numeric"),
    ("let e = size + 1_0.5e-3", "+", "tocoOperator", "keyword.operator"),
    ("let f = true # let", "true", "tocoBoolean", "constant.language"),
    ("let g = tick # why", "tick", "tocoConstant", "variable.language"),
    ("let g = tick # why", "why", "tocoComment", "comment.line.number-sign"),
]


def write_grammar(editor, folder):
    return subprocess.run([TOCO, "grammar", editor, folder], capture_output=True, text=True)


def scope_at(patterns, line, column):
    """As TextMate does it for the rules of one line: the leftmost match, and of those the first."""
    rules = [rule for rule in patterns if "match" in rule]
    for found in re.finditer("|".join(f"(?P<r{n}>{rule['match']})" for n, rule in enumerate(rules)), line):
        if found.start() <= column < found.end():
            return rules[int(found.lastgroup[1:])]["name"].removesuffix(".toco")
    return ""


class Grammars(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def test_vim(self):
        text = 'let h = "a # \\" {f({x: 12})} z" ++ rest'
        in_text = [("#", "tocoText"), ('\\"', "tocoEscape"), ("12", "tocoNumber"), ("z", "tocoText"), ("rest", "")]
        cases = [case[:3] for case in CASES] + [(text, *case) for case in in_text]
        self.assertEqual(write_grammar("vim", self.folder).returncode, 0)
        (self.folder / "a.toco").write_text("".join(line + "\n" for line, _, _ in cases))
        asked = ", ".join(f"synIDattr(synID({n + 1}, {line.index(word) + 1}, 1), 'name')" for n, (line, word, _) in enumerate(cases))
        script = ["set runtimepath^=.", "filetype plugin on", "syntax on", "edit a.toco", f"call writefile([{asked}], 'out')", "quit"]
        (self.folder / "script.vim").write_text("\n".join(script))
        subprocess.run(["vim", "-Nes", "-u", "NONE", "-i", "NONE", "-S", "script.vim"], stdin=subprocess.DEVNULL, cwd=self.folder, check=True)
        self.assertEqual((self.folder / "out").read_text().splitlines(), [group for _, _, group in cases])

    def test_vscode(self):
        self.assertEqual(write_grammar("vscode", self.folder).returncode, 0)
        offered = json.loads((self.folder / "package.json").read_text())["contributes"]
        self.assertIn("comments", json.loads((self.folder / offered["languages"][0]["configuration"]).read_text()))
        patterns = json.loads((self.folder / offered["grammars"][0]["path"]).read_text())["patterns"]
        self.assertEqual([scope_at(patterns, line, line.index(word)) for line, word, _, _ in CASES], [case[3] for case in CASES])

    def test_another_package_is_left_alone(self):
        (self.folder / "package.json").write_text("{}")
        self.assertIn("is of something else", write_grammar("vscode", self.folder).stderr)
        self.assertEqual([file.read_text() for file in self.folder.iterdir()], ["{}"])


unittest.main()

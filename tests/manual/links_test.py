#!/usr/bin/env python3
"""Checks that the manual's links lead somewhere, and that it has every command. usage: links_test.py TOCO"""

import re
import subprocess
import sys
import unittest
from pathlib import Path
from urllib.parse import unquote

ROOT = Path(__file__).resolve().parent.parent.parent
TOCO = sys.argv.pop(1)
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text(), flags=re.MULTILINE | re.DOTALL)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def help_of(*words):
    return subprocess.run([TOCO, *words, "--help"], capture_output=True, text=True, check=True).stdout


class Links(unittest.TestCase):
    def test_each_leads_to_a_file_and_a_heading(self):
        for page in PAGES:
            for link in re.findall(r"\]\(([^)]+)\)", re.sub(r"`[^`\n]*`", "", prose(page))):
                path, _, anchor = unquote(link).partition("#")
                target = page.parent / path if path else page
                with self.subTest(f"{page.name}: {link}"):
                    self.assertTrue("://" in link or target.exists())
                    if anchor and "://" not in link:
                        self.assertIn(anchor, anchors(target))

    def test_the_readme_lists_each_page(self):
        readme = PAGES[0].read_text()
        self.assertEqual([page.name for page in PAGES[1:] if f"(docs/{page.name}" not in readme], [])

    def test_each_command_and_option_is_described(self):
        manual = "".join(page.read_text() for page in PAGES)
        commands = re.findall(r"^  ([a-z]+)  ", help_of(), re.MULTILINE)
        self.assertIn("run", commands)
        missing = [command for command in commands if f"toco {command}" not in manual]
        for command in commands:
            missing += [f"{command} {flag}" for flag in re.findall(r"--[a-z-]+", help_of(command)) if flag not in manual]
        self.assertEqual(missing, [])


unittest.main()

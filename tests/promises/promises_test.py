#!/usr/bin/env python3
"""Checks that what was written for each release, or stored by it, still works. usage: promises_test.py TOCO"""

import shutil
import sys
import tempfile
import unittest
from pathlib import Path

import release

TOCO = sys.argv.pop(1)


class Promises(unittest.TestCase):
    def setUp(self):
        self.assertTrue(release.releases())

    def test_the_files_are_as_they_were_released(self):
        for folder in release.releases():
            self.assertEqual(release.sums_of(folder), (folder / release.SUMS).read_text())

    def test_each_command_prints_what_it_did(self):
        for folder in release.releases():
            with tempfile.TemporaryDirectory() as scratch:
                copy = shutil.copytree(folder, Path(scratch) / folder.name)
                for command, wanted in release.read_session(folder):
                    with self.subTest(f"{folder.name}: {command}"):
                        printed = "\n".join(release.run(TOCO, command, copy))
                        for line in wanted:
                            self.assertIn(line, printed)

    def test_each_option_and_parameter_is_still_there(self):
        today = release.public_names(TOCO)
        for folder in release.releases():
            for name, old in release.read_names(folder).items():
                with self.subTest(f"{folder.name}: {name}"):
                    self.assertIn(name, today.keys())
                    if name.startswith("toco"):
                        self.assertLessEqual(set(old), set(today[name]))
                        continue
                    self.assertGreaterEqual(len(today[name]), len(old))
                    for before, now in zip(old, today[name]):
                        self.assertIn(now, [before, before + "?"])
                    self.assertEqual([added for added in today[name][len(old) :] if not added.endswith("?")], [])


unittest.main()

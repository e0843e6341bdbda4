#!/usr/bin/env python3
"""Runs the examples in the library's doc comments, and fails for a public function with no comment or no example.

Each example is the body of a one-tick `test` block, in a file of its own that uses the modules that it names.
"""

import argparse
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from xml.etree import ElementTree

from modules import PRELUDE, ROOT, Definition, Module, first_sentence, read_library


def as_program(definition: Definition, known: set[str]) -> str:
    body = "\n".join(f"  {line}" for line in definition.example)
    uses = "".join(f"use std.{name}\n" for name in sorted(known & set(re.findall(r"(?<![\w.])(\w+)\.", body))))
    # An example that expects nothing has only to compile and run.
    filler = "" if re.search(r"^\s*expect\b", body, re.MULTILINE) else "\n  expect true"
    return f'{uses}\ntest "{definition.name}" {{\n{body}{filler}\n}}\n'


def describe(module: Module, definition: Definition, fault: str) -> str:
    return f"{module.path}:{definition.line}: {module.qualify(definition.name)} {fault}"


def find_gaps(module: Module) -> list[str]:
    gaps = [] if first_sentence(module.comment) else [f"{module.path}:1: {module.title} has no comment at its head"]
    for definition in module.definitions:
        if definition.keyword == "fn" and not first_sentence(definition.comment):
            gaps.append(describe(module, definition, "has no doc comment"))
        elif definition.keyword == "fn" and not definition.example:
            gaps.append(describe(module, definition, "has no example"))
    return gaps


def run_examples(module: Module, known: set[str], command: list[str]) -> list[str]:
    """The failures. An example passes only if the results say so, and so not when `toco` crashes."""
    shown = {f"{each.keyword}_{each.name}": each for each in module.definitions if each.example}
    if not shown:
        return []
    with tempfile.TemporaryDirectory() as folder:
        for name, definition in shown.items():
            Path(folder, f"{name}.toco").write_text(as_program(definition, known), encoding="utf-8")
        results = Path(folder, "results.xml")
        run = subprocess.run([*command, "--junit", results, folder], capture_output=True, text=True, check=False)
        if not results.exists():
            return [f"{module.path}: toco ended with status {run.returncode}\n{run.stdout}{run.stderr}"]
        suites = {Path(suite.attrib["name"]).stem: suite for suite in ElementTree.parse(results).iter("testsuite")}
    failures = []
    for name, definition in shown.items():
        faults = ["".join(each.itertext()) for each in suites[name].iter("failure")] if name in suites else ["not run"]
        for fault in faults:
            failures.append(describe(module, definition, "has a failing example:\n" + fault.replace(folder + "/", "")))
    return failures


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("toco", help="the program")
    parser.add_argument("modules", nargs="*", metavar="module", help="such as `list` or `prelude` (default: all)")
    parser.add_argument("--backend", default="auto", help="as for `toco test`")
    parser.add_argument("--stdlib", type=Path, default=ROOT / "stdlib", help="the folder of prelude.toco")
    options = parser.parse_args()

    library = {module.name: module for module in read_library(options.stdlib)}
    if unknown := sorted(set(options.modules) - set(library)):
        parser.error(f"there is no module {', '.join(unknown)}")
    command = [options.toco, "test", "--threads", "1", "--backend", options.backend]
    failed = False
    for name in options.modules or library:
        module = library[name]
        faults = find_gaps(module) + run_examples(module, set(library) - {PRELUDE}, command)
        for fault in faults:
            print(f"FAIL {fault}", flush=True)
        if not faults:
            print(f"ok   {module.title}: {sum(bool(each.example) for each in module.definitions)} examples", flush=True)
        failed = failed or bool(faults)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())

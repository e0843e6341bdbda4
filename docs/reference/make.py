#!/usr/bin/env python3
"""Makes the library reference, a page for each standard module and an index, from the doc comments."""

import argparse
import re
import sys
from itertools import pairwise
from pathlib import Path

from modules import PRELUDE, ROOT, Block, Definition, Module, Section, first_sentence, read_library

NOTICE = "<!-- Made by `./dev reference` from the doc comments in stdlib/. Edit those, and not this page. -->"

INTRODUCTION = """\
The prelude is in scope in every program. `use std.list` brings in a module as `list`, and
`use std.list as lists` under another name. A program pays only for what it calls. The built-in operations,
such as `map` and `sort`, are in [the language](../language.md).

The example of each function is the body of a one-tick [`test` block](../language.md#tests), and
`./dev test -R Library` runs them all."""


def escape(prose: str) -> str:
    """Keeps Markdown from reading signs as markup, outside backticks."""
    return re.sub(r"(`[^`]*`)|[<*]", lambda match: match[1] or "\\" + match[0], prose)


def fence(code: str) -> str:
    return f"```toco\n{code}\n```"


def render_comment(comment: list[Block]) -> list[str]:
    return [(fence if block.is_code else escape)("\n".join(block.lines)) for block in comment]


def render_definition(module: Module, definition: Definition) -> list[str]:
    kind = " (type)" if definition.keyword == "type" else " (input)" if definition.keyword == "in" else ""
    parts = [f"### {module.qualify(definition.name)}{kind}", fence(definition.declaration)]
    if definition.outs:
        parts.append("Outputs: " + ", ".join(f"`{name}`" for name in definition.outs) + ".")
    return parts + render_comment(definition.comment)


def render_module(module: Module) -> str:
    source = "prelude.toco" if module.name == PRELUDE else f"std/{module.name}.toco"
    links = [
        f"[`{each.name}`](#{module.qualify(each.name).replace('.', '').lower()})"
        for each in module.definitions
        if each.keyword == "fn"
    ]
    parts = [NOTICE, f"# {module.title}", f"[All modules](README.md) · [Source](../../stdlib/{source})"]
    parts += render_comment(module.comment)
    if links:
        parts.append("Functions: " + ",\n".join(links) + ".")
    for item, following in pairwise([*module.items, None]):
        if isinstance(item, Definition):
            parts += render_definition(module, item)
        elif isinstance(item, Section) and isinstance(following, Definition):
            parts += [f"## {escape(item.title)}", escape(item.note)]
    return "\n\n".join(filter(None, parts)) + "\n"


def render_index(modules: list[Module]) -> str:
    rows = ["| Module | For |", "| --- | --- |"]
    for module in modules:
        summary = escape(first_sentence(module.comment)).replace("|", "\\|")
        rows.append(f"| [{module.title}]({module.name}.md) | {summary} |")
    return "\n\n".join([NOTICE, "# The library", INTRODUCTION, "\n".join(rows)]) + "\n"


def is_made_here(page: Path) -> bool:
    return page.read_text(encoding="utf-8").startswith(NOTICE)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="write nothing, and fail if a page is out of date")
    parser.add_argument("--stdlib", type=Path, default=ROOT / "stdlib", help="the folder of prelude.toco")
    parser.add_argument("--pages", type=Path, default=ROOT / "docs/library", help="the folder of the pages")
    options = parser.parse_args()

    modules = read_library(options.stdlib)
    pages = {options.pages / f"{module.name}.md": render_module(module) for module in modules}
    pages[options.pages / "README.md"] = render_index(modules)
    changed = [page for page, text in pages.items() if not page.exists() or page.read_text(encoding="utf-8") != text]
    left_over = [page for page in sorted(options.pages.glob("*.md")) if page not in pages and is_made_here(page)]

    if options.check:
        for page in changed + left_over:
            print(f"{page} is out of date; run ./dev reference", file=sys.stderr)
        return 1 if changed or left_over else 0
    options.pages.mkdir(parents=True, exist_ok=True)
    for page in changed:
        page.write_text(pages[page], encoding="utf-8")
    for page in left_over:
        page.unlink()
    print(f"{len(pages)} pages in {options.pages}: {len(changed)} written, {len(left_over)} removed")
    return 0


if __name__ == "__main__":
    sys.exit(main())

"""Reads the public definitions of the prelude and the standard modules, with their doc comments.

It relies on the layout that `toco fmt` gives: a definition starts in the first column, right under its comment.
"""

import re
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent.parent
PRELUDE = "prelude"

DEFINITION = re.compile(r"(fn|let|type|in) ([A-Za-z]\w*)")
HEADING = "---- "
INDENT = "    "
TOKEN = re.compile(r'"(?:\\.|[^"\\])*"|.', re.DOTALL)


@dataclass(frozen=True)
class Block:
    """A paragraph of a comment, or an example."""

    is_code: bool
    lines: list[str]


@dataclass(frozen=True)
class Definition:
    keyword: str
    name: str
    line: int
    declaration: str
    outs: list[str]
    comment: list[Block]

    @property
    def example(self) -> list[str]:
        return [line for block in self.comment if block.is_code for line in block.lines]


@dataclass(frozen=True)
class Section:
    """A comment that starts with `# ----`. Its first sentence is the title."""

    title: str
    note: str


@dataclass(frozen=True)
class Module:
    name: str
    path: Path
    comment: list[Block]
    items: list[Definition | Section]

    @property
    def title(self) -> str:
        return "The prelude" if self.name == PRELUDE else f"std.{self.name}"

    @property
    def definitions(self) -> list[Definition]:
        return [item for item in self.items if isinstance(item, Definition)]

    def qualify(self, name: str) -> str:
        return name if self.name == PRELUDE else f"{self.name}.{name}"


def first_sentence(comment: list[Block]) -> str:
    prose = next((" ".join(block.lines) for block in comment if not block.is_code), "")
    return re.split(r"(?<=\.) ", prose, maxsplit=1)[0]


def read_blocks(comment: list[str]) -> list[Block]:
    blocks: list[Block] = []
    parted = False
    for line in comment:
        if not line:
            parted = True
            continue
        is_code = line.startswith(INDENT)
        if not blocks or blocks[-1].is_code != is_code or (parted and not is_code):
            blocks.append(Block(is_code, []))
        elif parted:
            blocks[-1].lines.append("")
        blocks[-1].lines.append(line.removeprefix(INDENT))
        parted = False
    return blocks


def read_signature(source: str) -> str:
    """A function up to its body. A brace opens the body unless it follows a colon, where it opens a type."""
    signature = ""
    depth = 0
    for match in TOKEN.finditer(source):
        token = match[0]
        if depth == 0 and (token == "=" or (token == "{" and not signature.rstrip().endswith(":"))):
            break
        depth += (token in "([{") - (token in ")]}")
        signature += token
    return signature.rstrip()


def read_definition(lines: list[str], at: int, comment: list[str]) -> Definition | None:
    """The public definition that starts on this line, if there is one."""
    match = DEFINITION.match(lines[at])
    if not match or (comment and comment[0].startswith("Internal.")):
        return None
    keyword, name = match.groups()
    end = next((i for i in range(at + 1, len(lines)) if re.match(r"[A-Za-z#]", lines[i])), len(lines))
    source = "\n".join(lines[at:end]).rstrip()
    if keyword == "fn":
        declaration = read_signature(source)
    elif keyword == "let" and ("\n" in source or re.search(r"\b_", source)):
        declaration = source.split("=")[0].rstrip()
    else:
        declaration = source
    outs = re.findall(r"^  out (\w+)", source, re.MULTILINE)
    return Definition(keyword, name, at + 1, declaration, outs, read_blocks(comment))


def read_module(path: Path) -> Module:
    lines = path.read_text(encoding="utf-8-sig").splitlines()
    head: list[str] = []
    items: list[Definition | Section] = []
    comment: list[str] = []
    for at, line in enumerate([*lines, ""]):
        if line.startswith("#"):
            comment.append(line[2:].rstrip())
            continue
        if definition := line and read_definition(lines, at, comment):
            items.append(definition)
        elif comment and comment[0].startswith(HEADING):
            title, _, note = " ".join(comment).removeprefix(HEADING).partition(". ")
            items.append(Section(title.rstrip("."), note))
        elif len(comment) == at:
            head = comment
        comment = []
    return Module(path.stem, path, read_blocks(head), items)


def read_library(stdlib: Path) -> list[Module]:
    """The prelude, and then the standard modules in alphabetical order."""
    return [read_module(path) for path in [stdlib / f"{PRELUDE}.toco", *sorted(stdlib.glob("std/*.toco"))]]

"""What the folder of a release holds, and how today's Toco is measured against it. See docs/formats.md."""

import hashlib
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
sys.path.insert(0, str(ROOT / "docs/reference"))
import modules  # noqa: E402

SUMS = "SHA256SUMS"
SESSION = "session.txt"
NAMES = "names.txt"


def releases() -> list[Path]:
    """The oldest first."""
    folders = [sums.parent for sums in HERE.glob(f"*/{SUMS}")]
    return sorted(folders, key=lambda folder: [int(part) for part in folder.name.split(".")])


def sums_of(folder: Path) -> str:
    files = sorted(path for path in folder.rglob("*") if path.is_file() and path.name != SUMS)
    return "".join(f"{hashlib.sha256(path.read_bytes()).hexdigest()}  {path.relative_to(folder)}\n" for path in files)


def run(toco: str, command: str, folder: Path) -> list[str]:
    """The lines that it prints. It must succeed."""
    program, *words = shlex.split(command)
    program = {"toco": toco, "cc": os.environ.get("CC", "cc")}.get(program, program)
    done = subprocess.run([program, *words], cwd=folder, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        raise AssertionError(f"`{command}` ended with status {done.returncode}\n{done.stdout}{done.stderr}")
    return done.stdout.splitlines()


def read_session(folder: Path) -> list[tuple[str, list[str]]]:
    """Each command, and what its output must have."""
    steps: list[tuple[str, list[str]]] = []
    for line in (folder / SESSION).read_text().splitlines():
        if line.startswith("$ "):
            steps.append((line[2:], []))
        elif line and not line.startswith("#"):
            steps[-1][1].append(line)
    return steps


def parameters_of(signature: str) -> list[str]:
    """Their names, with `?` after those that have a default."""
    parts = [""]
    depth = 0
    for match in modules.TOKEN.finditer(signature[signature.index("(") + 1 :]):
        token = match[0]
        depth += (token in "([{") - (token in ")]}")
        if depth < 0:
            break
        if depth == 0 and token == ",":
            parts.append("")
        elif depth == 0:
            parts[-1] += token[0]
    return [re.split(r"[:=]", part)[0].strip() + "?" * ("=" in part) for part in parts if part.strip()]


def options_of(toco: str, command: str) -> dict[str, list[str]]:
    """Of the command, and of each one under it."""
    text = "\n".join(run(toco, f"{command} --help", HERE))
    rows = re.findall(r"^  (-[\w,-]+)", text, re.MULTILINE)
    found = {command.replace(" ", "/"): sorted(option for row in rows for option in row.split(",") if option)}
    for below in re.findall(r"^  ([a-z-]+)  ", text.partition("Subcommands:")[2], re.MULTILINE):
        found |= options_of(toco, f"{command} {below}")
    return found


def public_names(toco: str) -> dict[str, list[str]]:
    """Each command with its options, and each definition of the library with its parameters."""
    names = options_of(toco, "toco")
    for module in modules.read_library(ROOT / "stdlib"):
        for item in module.definitions:
            is_function = item.keyword == "fn"
            names[f"{item.keyword}:{module.qualify(item.name)}"] = parameters_of(item.declaration) if is_function else []
    return names


def read_names(folder: Path) -> dict[str, list[str]]:
    rows = [line.split() for line in (folder / NAMES).read_text().splitlines()]
    return {row[0]: row[1:] for row in rows}

#!/usr/bin/env python3
"""Stores the files of a release, in a folder that has their sources. usage: keep.py TOCO FOLDER

The folder's session.txt lists the commands. Below each one that prints JSON, this puts what it prints now.
"""

import sys
from pathlib import Path

import release

MAKING = [
    "toco lib add game.toco shapes",
    "toco import game.toco game.tocodb",
    "toco commit game.tocodb first",
    "toco branch game.tocodb richer",
    "toco import richer.toco game.tocodb",
    "toco commit game.tocodb second",
    "toco branch game.tocodb main",
    "toco run game.toco --headless --input input.jsonl --ticks 30 --save game.tocosnap",
    "toco run game.toco --headless --input input.jsonl --ticks 60 --record game.tocorec",
    "toco test game.toco --add game.tocorec --from 20 --to 59 --name flight",
]


def keep(toco: str, folder: Path) -> None:
    if (folder / release.SUMS).exists():
        sys.exit(f"{folder} is kept already, and must not change")
    for command in MAKING:
        release.run(toco, command, folder)
    session = ""
    for line in (folder / release.SESSION).read_text().splitlines():
        if not line.startswith("{"):
            session += line + "\n"
        if line.startswith("$ ") and "--hash" in line:
            session += "".join(printed + "\n" for printed in release.run(toco, line[2:], folder))
    (folder / release.SESSION).write_text(session)
    names = release.public_names(toco)
    (folder / release.NAMES).write_text("".join(" ".join([name, *parts]) + "\n" for name, parts in names.items()))
    (folder / release.SUMS).write_text(release.sums_of(folder))


if len(sys.argv) != 3:
    sys.exit(__doc__)
keep(str(Path(sys.argv[1]).resolve()), Path(sys.argv[2]))

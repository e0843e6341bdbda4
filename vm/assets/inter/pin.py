#!/usr/bin/env python3
"""Writes the measures of the built-in font beside this script.

Usage: pin.py TOCO Inter-Regular.otf Inter-Bold.otf

Programs can see these numbers through `draw.measure`, so new ones change how old recordings play.
"""

import struct
import subprocess
import sys
import tempfile
import textwrap
from pathlib import Path

CREDIT = """\
// The advances and kerning of Inter {style}, as `Measures` reads them. pin.py wrote this file.
// Inter is copyright The Inter Project Authors, and is under the SIL Open Font License 1.1.
"""
HEADER = 32


def measures_of(toco: str, font: Path) -> tuple[int, ...]:
    """The first section of the font's compiled form. The second is the font's file."""
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder) / "form"
        subprocess.run([toco, "asset", "compile", font, "-o", out], check=True)
        form = out.read_bytes()
    start, size = struct.unpack_from("<QQ", form, HEADER)
    return struct.unpack_from(f"<{size // 4}I", form, start)


def write(style: str, words: tuple[int, ...]) -> None:
    lines = textwrap.wrap(",".join(map(str, words)).replace(",", ", "), 130)
    text = CREDIT.format(style=style) + "".join(line.replace(" ", "") + "\n" for line in lines)
    (Path(__file__).parent / f"{style.lower()}.inc").write_text(text)


if __name__ == "__main__":
    for style, font in zip(("Regular", "Bold"), sys.argv[2:], strict=True):
        write(style, measures_of(sys.argv[1], Path(font)))

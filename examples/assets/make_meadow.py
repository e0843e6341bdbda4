#!/usr/bin/env python3
"""Writes meadow.png, the sheet of meadow.toco: 8 by 4 frames of 16 pixels.

Frames 0 to 15 are grass for `tiles.joined`, 16 to 19 water, 20 a tree, 21 flowers, 22 a rock, 23 a panel,
24 to 27 a walking fox, and 28 to 31 a spinning coin.
"""

import math
import struct
import zlib
from collections.abc import Callable
from functools import partial
from pathlib import Path

SIDE, COLUMNS, ROWS = 16, 8, 4
CLEAR = 0
INK = 0x2B2138FF
Frame = Callable[[int, int], int]


def speck(x: int, y: int) -> int:
    """A fixed pseudo-random number from 0 to 99."""
    return zlib.crc32(bytes([x, y, 7])) * 2654435761 % 2**32 * 100 >> 32


def grass(joins: int, x: int, y: int) -> int:
    open_sides = [y, 15 - x, 15 - y, x]
    up, right, down, left = (99 if joins >> k & 1 else gap for k, gap in enumerate(open_sides))

    def depth(below: int) -> float:
        return 6 - math.hypot(max(6 - min(left, right), 0), max(6 - min(up, below), 0))

    if depth(down) < 0.5:
        return 0xD8F4F8B0 if depth(down) > -0.6 else CLEAR
    if depth(down - 3) < 0.5:
        return 0x8A5A44FF if speck(x, y) > 25 else 0x6E4638FF
    if depth(down - 3) < 1.6:
        return 0x3F8F4EFF
    return 0x86CC62FF if speck(x, y) < 4 else 0x58A852FF if speck(x, y) > 94 else 0x68B858FF


def water(phase: int, x: int, y: int) -> int:
    crest = y % 8 == 3 and (x + y // 8 * 8 + (0, 1, 2, 1)[phase]) % 16 < (3, 4, 5, 4)[phase]
    return 0x6CB8E4FF if crest else 0x3E8CCCFF


def tree(x: int, y: int) -> int:
    reach = math.hypot(x - 7.5, (y - 5.7) * 1.15)
    if reach < 6:
        light = math.hypot(x - 5.5, y - 3.5) + speck(x, y) / 40
        return 0x58B070FF if light < 4.5 else 0x2F8458FF if light < 8 else 0x23634CFF
    if reach < 7:
        return 0x1C4440FF
    return (0x8A5A44FF if x == 7 else 0x5E3C34FF) if x in (7, 8) and y > 9 else CLEAR


def flowers(x: int, y: int) -> int:
    for cx, cy, petal in ((4, 9, 0xFFFFFFFF), (11, 12, 0xFF9CB8FF), (10, 5, 0xFFFFFFFF)):
        if abs(x - cx) + abs(y - cy) <= 1:
            return 0xFFD040FF if (x, y) == (cx, cy) else petal
    return CLEAR


def rock(x: int, y: int) -> int:
    reach = math.hypot(x - 7.5, (y - 12.5) * 1.3)
    if reach >= 5.8:
        return CLEAR
    return 0x4A4E68FF if reach > 4.8 or y == 15 else 0xC0C6D4FF if x + y < 19 else 0x8C92A8FF


def panel(x: int, y: int) -> int:
    across, down = min(x, 15 - x), min(y, 15 - y)
    inset = min(across, down, across + down - 1)
    return CLEAR if inset < 0 else (INK, 0xF4E0B0FF, 0xB88858FF)[inset] if inset < 3 else 0x3A3050F0


FOX = """
.........k...k..
........kok.kok.
........kookook.
.kk.....koooook.
kwwk....kokookk.
kwook..kkooooowk
.koookkooowwwwk.
..kooooooowwkk..
...kooooooowk...
...kooooooook...
....kkkkkkkk....
""".split()


def fox(step: int, x: int, y: int) -> int:
    row = y - 3 + step % 2
    if row >= len(FOX):
        return INK if x in ((5, 10), (4, 6, 9, 11), (5, 10), (6, 9))[step] else CLEAR
    return {"k": INK, "o": 0xF08838FF, "w": 0xFFF4E8FF, ".": CLEAR}[FOX[row][x]] if row >= 0 else CLEAR


def coin(turn: int, x: int, y: int) -> int:
    half = (4.2, 3.0, 1.2, 3.0)[turn]
    reach = math.hypot((x - 7.5) / half, (y - 9.5) / 4.2)
    return CLEAR if reach > 1 else 0xB87420FF if reach > 0.74 else 0xFFF4A0FF if x + y < 16 else 0xFFCC38FF


def png(width: int, height: int, pixel: Frame) -> bytes:
    def chunk(body: bytes) -> bytes:
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    rows = b"".join(b"\0" + struct.pack(f">{width}I", *(pixel(x, y) for x in range(width))) for y in range(height))
    head = b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 6, 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n" + chunk(head) + chunk(b"IDAT" + zlib.compress(rows, 9)) + chunk(b"IEND")


def main() -> None:
    frames: list[Frame] = [partial(grass, joins) for joins in range(16)]
    frames += [partial(water, phase) for phase in range(4)]
    frames += [tree, flowers, rock, panel]
    frames += [partial(draw, step) for draw in (fox, coin) for step in range(4)]
    sheet = png(SIDE * COLUMNS, SIDE * ROWS, lambda x, y: frames[y // SIDE * COLUMNS + x // SIDE](x % SIDE, y % SIDE))
    (Path(__file__).parent / "meadow.png").write_bytes(sheet)


if __name__ == "__main__":
    main()

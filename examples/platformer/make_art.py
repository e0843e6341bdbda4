#!/usr/bin/env python3
"""Writes the four sheets of platformer.toco. art.toco names their frames."""

import math
import struct
import zlib
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

Ramp = tuple[int, int, int]  # The 0xRRGGBB of light, middle and shade.

INK = 0x2A1B33
WHITE = 0xFFFFFF
FUR: Ramp = (0xFFAA55, 0xEE7733, 0xB94E2E)
CREAM: Ramp = (0xFFF6DC, 0xFFE3B0, 0xE0B284)
WOOD: Ramp = (0xE8B570, 0xC48648, 0x8A5438)
GOLD: Ramp = (0xFFF6A8, 0xFFCC3E, 0xE08E26)
RED: Ramp = (0xFF8A7A, 0xE8434E, 0xA52A4C)
BLUE: Ramp = (0x8FD8FF, 0x3F96E8, 0x2C58A8)
GREEN: Ramp = (0xB4F06C, 0x5FC254, 0x2F8558)
VIOLET: Ramp = (0xC79BF2, 0x8A5CCB, 0x55398F)
STONE: Ramp = (0xD3D8E4, 0x99A0B8, 0x666A8A)


class Land(NamedTuple):
    grass: Ramp
    soil: Ramp
    leaves: Ramp
    bark: Ramp
    petal: int


LANDS = (
    Land((0xB8EC62, 0x6CC44C, 0x358A4C), (0xA8714C, 0x8C5A42, 0x6B4239), (0x8FD85C, 0x4CAA54, 0x2C7A55),
         (0x9A6A48, 0x74493A, 0x523333), 0xFFFFFF),
    Land((0xFFD772, 0xEE9F45, 0xB55E3C), (0x9C5155, 0x7E3F4E, 0x5A2E46), (0xFFA455, 0xE3603F, 0xA23A48),
         (0x7C4A4A, 0x5A3340, 0x3E2438), 0xFFE9A8),
    Land((0x8CF0D0, 0x3FB3A5, 0x276F80), (0x4C5384, 0x3B406C, 0x2A2C52), (0x4F9FB0, 0x2F6C8E, 0x234870),
         (0x4A4470, 0x353058, 0x252242), 0xF6B8FF),
)


def chance(*keys: int) -> float:
    """A fixed pseudo-random number from 0 to 1."""
    return zlib.crc32(repr(keys).encode()) * 2654435761 % 2**32 / 2**32


class Frame:
    """Opaque pixels on a clear ground. Each shape covers those before it."""

    def __init__(self, width: int = 32, height: int = 32) -> None:
        self.width, self.height = width, height
        self.pixels: dict[tuple[int, int], int] = {}

    def paint(self, color_at: Callable[[int, int], int | None]) -> "Frame":
        for y in range(self.height):
            for x in range(self.width):
                if (color := color_at(x, y)) is not None:
                    self.pixels[x, y] = color
        return self

    def box(self, left: int, top: int, width: int, height: int, color: int) -> "Frame":
        self.pixels.update({(left + x, top + y): color for x in range(width) for y in range(height)})
        return self

    def ball(
        self, cx: float, cy: float, rx: float, ry: float, ramp: Ramp, floor: int = 999, rough: float = 0
    ) -> "Frame":
        """An ellipse that is lit from the upper left, and cut off at `floor`."""

        def color_at(x: int, y: int) -> int | None:
            u, v = (x + 0.5 - cx) / rx, (y + 0.5 - cy) / ry
            grain = rough * (chance(x // 2, y // 2) - 0.5)
            if math.hypot(u, v) > 1 + grain / 2 or y >= floor:
                return None
            dark = math.hypot(u + 0.3, v + 0.5) + grain
            return ramp[0 if dark < 0.5 else 1 if dark < 1.15 else 2]

        return self.paint(color_at)

    def line(self, x0: float, y0: float, x1: float, y1: float, color: int, width: int = 1) -> "Frame":
        for k in range(33):
            self.box(round(x0 + (x1 - x0) * k / 32), round(y0 + (y1 - y0) * k / 32), width, width, color)
        return self

    def outlined(self, color: int = INK) -> "Frame":
        edge = {(x + dx, y + dy) for x, y in self.pixels for dx, dy in ((1, 0), (-1, 0), (0, 1), (0, -1))}
        self.pixels = dict.fromkeys(edge, color) | self.pixels
        return self


# ---- Sprites. The middle 16 pixels of a frame are its tile, so feet stand on row 24.


def squirrel(bob: int, stride: float, lift: float, tail: float, hurt: bool = False) -> Frame:
    f = Frame()
    f.ball(11, 19 + bob, 3, 2.2, FUR).ball(8 - tail / 2, 14.5 + bob + tail, 3.6, 5, FUR)
    f.ball(6.5 - tail, 11 + bob + tail * 1.4, 3, 2.6, CREAM)
    f.box(round(15 - stride), round(21 - max(-lift, 0)), 3, 2, FUR[2])
    f.ball(16, 18 + bob, 3.8, 4, FUR).ball(17.8, 18.6 + bob, 1.9, 2.6, CREAM)
    f.box(round(14 + stride), round(21 - max(lift, 0)), 3, 2, FUR[1])
    f.box(14, 5 + bob, 2, 4, FUR[1]).box(18, 5 + bob, 2, 4, FUR[2]).box(15, 7 + bob, 1, 2, CREAM[2])
    f.ball(17.3, 11.6 + bob, 4.6, 3.8, FUR).ball(20.3, 13.2 + bob, 2.8, 1.7, CREAM).box(22, 12 + bob, 1, 1, INK)
    f.box(13, 15 + bob, 7, 1, BLUE[1]).line(13, 15 + bob, 11, 17 + bob - tail, BLUE[2])
    if hurt:
        return f.box(17, 11 + bob, 3, 1, INK).outlined()
    return f.box(18, 10 + bob, 2, 3, INK).box(18, 10 + bob, 1, 1, WHITE).outlined()


def legs(step: int, color: int) -> Frame:
    f = Frame()
    for k in range(3):
        f.box(11 + k * 4 + (k + step) % 2, 21, 2, 2, color)
    return f


def beetle(step: int) -> Frame:
    f = legs(step, VIOLET[2]).ball(22, 19, 3, 2.8, STONE).line(23, 16, 24, 13 + step, STONE[0])
    f.ball(14.5, 20 + step / 2, 7, 7.5, VIOLET, floor=21).box(12, 17, 2, 2, VIOLET[2]).box(16, 16, 2, 2, VIOLET[2])
    return f.box(22, 18, 2, 2, WHITE).box(23, 18, 1, 2, INK).outlined()


def hedgehog(step: int) -> Frame:
    f = legs(step, CREAM[2])
    for k in range(7):
        turn = 0.75 + k * 0.4 + step * 0.06
        f.line(15, 19, 15 + 9 * math.cos(turn), 19 - 9 * math.sin(turn), WHITE)
    f.ball(15, 20, 6.5, 6.5, (0x8A6A78, 0x62465E, 0x46304C), floor=22, rough=0.5).ball(21, 19.5, 3.6, 2.4, CREAM)
    return f.box(24, 19, 1, 1, RED[1]).box(21, 18, 1, 2, INK).outlined()


def frog(leaping: int) -> Frame:
    f = Frame().line(12, 20, 10 - leaping, 21 + leaping * 4, GREEN[2], 2).box(18, 21, 3, 2, GREEN[2])
    f.ball(16, 18.5 - leaping, 6, 4.2, GREEN).ball(19, 20 - leaping, 3, 1.6, CREAM)
    f.ball(18.5, 14 - leaping, 2.6, 2.6, GREEN).box(18, 13 - leaping, 2, 2, WHITE)
    return f.box(19, 13 - leaping, 1, 2, INK).box(19, 18 - leaping, 3, 1, INK).outlined()


def bee(flap: int) -> Frame:
    f = Frame().ball(14 - flap * 2, 11.5 + flap * 2, 2.5 + flap * 2, 4 - flap * 2, (WHITE, 0xDDF2FF, BLUE[0]))
    f.box(8, 19, 3, 1, STONE[0]).ball(16, 18.5, 6, 4.4, GOLD).box(12, 16, 2, 6, INK).box(16, 14, 1, 9, INK)
    return f.box(19, 17, 2, 2, WHITE).box(20, 17, 1, 2, INK).outlined()


def acorn() -> Frame:
    f = Frame().box(15, 20, 2, 1, GOLD[2]).ball(16, 16, 3.8, 4.4, GOLD).box(16, 9, 1, 2, WOOD[2])
    return f.ball(16, 14.5, 5, 3.6, (WOOD[1], WOOD[2], WOOD[2]), floor=15).outlined()


def heart(ramp: Ramp) -> Frame:
    f = Frame().paint(lambda x, y: ramp[1 + (x > 17)] if y > 14 and abs(x - 15.5) < 21 - y else None)
    return f.ball(18.5, 14, 2.9, 2.9, (ramp[1], ramp[1], ramp[2])).ball(13.5, 14, 2.9, 2.9, ramp).outlined()


def mushroom() -> Frame:
    f = Frame().box(14, 19, 4, 5, CREAM[1]).box(17, 19, 1, 5, CREAM[2]).ball(16, 19, 8.4, 6.5, RED, floor=20)
    return f.box(11, 16, 2, 2, WHITE).box(15, 14, 3, 2, WHITE).box(20, 17, 2, 2, WHITE).outlined()


def thorns() -> Frame:
    def color_at(x: int, y: int) -> int | None:
        across = (x - 8) % 5 - 2
        return STONE[(across > 0) + (y > 21)] if 8 <= x < 23 and 15 + abs(across) * 3 <= y < 24 else None

    return Frame().paint(color_at).outlined()


def lantern(glass: Ramp) -> Frame:
    f = Frame().box(15, 10, 2, 14, WOOD[2]).box(13, 22, 6, 2, STONE[2]).ball(16, 8, 3.6, 4, glass)
    return f.box(12, 3, 8, 2, STONE[2]).box(14, 2, 4, 1, STONE[1]).box(13, 11, 6, 1, STONE[2]).outlined()


def crate() -> Frame:
    f = Frame().box(9, 9, 14, 14, WOOD[0]).box(10, 10, 13, 13, WOOD[1]).box(11, 11, 10, 10, WOOD[2])
    return f.line(11, 19, 19, 11, WOOD[1], 2).line(11, 11, 19, 19, WOOD[0], 2).outlined()


def keg() -> Frame:
    f = Frame().box(10, 9, 12, 14, RED[1]).box(11, 9, 2, 14, RED[0]).box(19, 9, 3, 14, RED[2])
    f.box(9, 11, 14, 1, STONE[2]).box(9, 20, 14, 1, STONE[2]).line(16, 8, 18, 6, CREAM[1])
    return f.box(15, 13, 2, 3, GOLD[0]).box(15, 17, 2, 2, GOLD[0]).outlined()


def boulder() -> Frame:
    f = Frame().ball(16, 16, 10.2, 10.2, STONE).line(12, 17, 16, 19, STONE[2]).line(16, 19, 17, 23, STONE[2])
    return f.box(19, 11, 3, 2, STONE[2]).box(9, 15, 2, 1, STONE[2]).outlined()


def plank() -> Frame:
    f = Frame().box(8, 13, 16, 6, INK).box(8, 14, 15, 4, WOOD[1]).box(8, 14, 15, 1, WOOD[0])
    return f.box(8, 17, 15, 1, WOOD[2]).box(10, 15, 1, 1, WOOD[2]).box(20, 15, 1, 1, WOOD[2])


def flag(phase: int) -> Frame:
    def cloth(x: int, y: int) -> int | None:
        wave = math.sin(x / 2.2 - phase * math.pi / 2)
        return BLUE[wave > -0.3] if 16 < x < 30 and abs(y - 7.5 - wave) < (31 - x) / 3.2 else None

    return Frame().paint(cloth).box(15, 3, 2, 21, CREAM[1]).ball(16, 2.8, 1.9, 1.9, GOLD).outlined()


def sprites() -> list[Frame]:
    turns = [k * math.tau / 6 for k in range(6)]
    run = [squirrel(-(k % 3 == 1), 3 * math.cos(t), -2 * math.sin(t), 1.5 + math.sin(t)) for k, t in enumerate(turns)]
    return [
        squirrel(0, -1, 0, 0), squirrel(1, -1, 0, -0.5), *run,
        squirrel(-1, 3, 2, 3), squirrel(-1, -2, -1, -2), squirrel(0, 3, 1, -1, hurt=True),
        acorn(), heart(RED), heart((0x6A5878, 0x54445F, 0x44364F)), mushroom(), thorns(),
        *(foe(step) for foe in (beetle, hedgehog, frog, bee) for step in (0, 1)),
        lantern(STONE), lantern(GOLD), plank(), crate(), keg(), boulder(), *(flag(k) for k in range(4)),
    ]


# ---- Ground. The stones repeat every two tiles, so each tile comes in four `quarter`s.

STONES = [(x * 8 + y % 2 * 4 + chance(x, y) * 5, y * 8 + chance(y, x, 1) * 5) for x in range(4) for y in range(4)]


def soil(land: Land, x: int, y: int) -> int:
    offsets = [((x - sx + 16) % 32 - 16, (y - sy + 16) % 32 - 16) for sx, sy in STONES]
    near, second = sorted(offsets, key=lambda offset: math.hypot(*offset))[:2]
    gap = math.hypot(*second) - math.hypot(*near)
    return land.soil[2 if gap < 0.9 else 0 if gap < 2.8 and near[0] + 2 * near[1] < -3 else 1]


def ground(land: Land, quarter: int, surface: Callable[[int], int], joins: int = 15) -> Frame:
    """A tile whose grass starts at the row `surface(x)`. `joins` is as for `tiles.joined`."""

    def color_at(x: int, y: int) -> int | None:
        depth = y - surface(x)
        side = min(99 if joins & 8 else x, 99 if joins & 2 else 15 - x)
        below = 99 if joins & 4 else 15 - y
        if depth < 0 or side + min(depth, below) < 2:
            return None
        turf = 4 + (0, 1, 2, 2, 1, 0, 1, 0)[x % 8]
        if depth <= turf:
            return land.grass[0 if depth < 2 else 1 if depth < turf and side > 0 else 2]
        if min(side, below) == 0 or side + below == 2:
            return INK
        return land.soil[2] if depth < turf + 3 else soil(land, x + quarter % 2 * 16, y + quarter // 2 * 16)

    return Frame(16, 16).paint(color_at)


def level(row: int, slope: int = 0) -> Callable[[int], int]:
    return lambda x: row + slope * x


def tiles(land: Land, quarter: int) -> list[Frame]:
    ledge = Frame(16, 16).box(0, 0, 16, 6, INK).box(0, 0, 16, 5, land.bark[0])
    ledge.box(3 + quarter * 3, 3, 3, 1, land.bark[2])
    ledge.box(0, 0, 16, 2, land.grass[1]).box(0, 0, 16, 1, land.grass[0]).box(10 - quarter * 2, 2, 2, 6, land.grass[2])
    joined = [ground(land, quarter, level(-99 if joins & 1 else 0), joins) for joins in range(16)]
    slopes = [ground(land, quarter, level(*line)) for line in ((15, -1), (0, 1), (-1, -1), (-16, 1))]
    return [*joined, ledge, *slopes]


# ---- Plants, which stand on the bottom edge


def plants(land: Land) -> list[Frame]:
    tree = Frame(64, 80).box(29, 40, 7, 40, land.bark[1]).box(29, 40, 2, 40, land.bark[0])
    tree.box(34, 40, 2, 40, land.bark[2]).box(27, 78, 11, 2, land.bark[1]).line(33, 58, 44, 46, land.bark[2], 2)
    for x, y, radius in ((32, 18, 14), (45, 29, 13), (18, 30, 13), (43, 41, 10), (21, 42, 9), (31, 33, 12)):
        tree.ball(x, y, radius, radius * 0.85, land.leaves, rough=0.35)
    bush = Frame(64, 80)
    for x, radius in ((32, 11), (41, 7), (23, 8)):
        bush.ball(x, 79, radius, radius, land.leaves, rough=0.35)
    grass, flowers = Frame(64, 80), Frame(64, 80)
    for k in range(4):
        grass.line(29 + k * 2, 79, 27 + k * 3, 76 - k % 3, land.grass[k % 2])
    for x, y in ((28, 74), (34, 72)):
        flowers.line(x, y, x, 79, land.grass[2]).box(x - 1, y, 3, 1, land.petal).box(x, y - 1, 1, 3, land.petal)
        flowers.box(x, y, 1, 1, GOLD[1])
    return [tree, bush, grass, flowers]


# ---- The distance: grey strips that repeat sideways, for the game to tint

WIDE, TALL = 384, 192
GREYS: Ramp = (WHITE, 0xECECF2, 0xD6D8E4)


def skyline(x: float, base: float, waves: Sequence[tuple[int, float]]) -> float:
    """A height that varies by some waves, each a number of crests and their size."""
    return base + sum(size * math.sin(math.tau * (x / WIDE * n + chance(n, int(base)))) for n, size in waves)


def clouds() -> Frame:
    f = Frame(WIDE, TALL)
    for x, y, size in ((60, 40, 1.0), (190, 18, 0.6), (295, 58, 1.25)):
        for dx, radius in ((4, 15), (-14, 11), (21, 9), (-27, 6), (32, 5)):
            f.ball(x + dx * size, y - 2, radius * size * 1.15, radius * size, (WHITE, WHITE, GREYS[1]), floor=y)
    return f


def mountains() -> Frame:
    def color_at(x: int, y: int) -> int | None:
        for peak, top in ((120, 34), (290, 40), (40, 12), (205, 2), (345, 24)):
            across = (x - peak + WIDE // 2) % WIDE - WIDE // 2
            if y > top + abs(across) * 0.85 + 1.5 * math.sin(x * math.tau / 16):
                lit = across < 4 * math.sin(y / 5) + (y - top) / 5
                snow = y < 26 + 3 * math.sin(x / 2)
                return (WHITE if lit else 0xDEE0EE) if snow else (0xD8DAE6 if lit else 0xC4C8DA)
        return 0xC4C8DA if y > 100 else None

    return Frame(WIDE, TALL).paint(color_at)


def forest(base: int, count: int, height: int) -> Frame:
    waves = ((1, 8.0), (3, 6.0), (5, 2.0))
    f = Frame(WIDE, TALL)
    for k in range(count):
        x = int(chance(k, count) * WIDE)
        tall = int(height * (0.6 + 0.4 * chance(k, 2)))
        for row in range(tall + 4):
            half = int(row * 0.2 + row % (height // 6) * 0.5)
            for dx in range(-half, half + 1):
                f.pixels[(x + dx) % WIDE, int(skyline(x, base, waves)) - tall + row] = GREYS[1 + (dx >= 0)]
    tops = [skyline(x, base, waves) for x in range(WIDE)]
    return f.paint(lambda x, y: GREYS[y > tops[x] + 3] if y > tops[x] else None)


def write(name: str, frames: Sequence[Frame], columns: int) -> None:
    width, height = frames[0].width, frames[0].height
    rows = -(-len(frames) // columns)
    stride = 1 + 4 * width * columns
    data = bytearray(stride * height * rows)
    for index, frame in enumerate(frames):
        for (x, y), color in frame.pixels.items():
            if 0 <= x < width and 0 <= y < height:
                at = (index // columns * height + y) * stride + 1 + 4 * (index % columns * width + x)
                data[at : at + 4] = struct.pack(">I", color << 8 | 255)

    def chunk(kind: bytes, body: bytes) -> bytes:
        return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))

    head = struct.pack(">IIBBBBB", width * columns, height * rows, 8, 6, 0, 0, 0)
    chunks = chunk(b"IHDR", head) + chunk(b"IDAT", zlib.compress(data, 9)) + chunk(b"IEND", b"")
    Path(__file__).with_name(name).write_bytes(b"\x89PNG\r\n\x1a\n" + chunks)


if __name__ == "__main__":
    write("sprites.png", sprites(), 8)
    write("ground.png", [tile for land in LANDS for quarter in range(4) for tile in tiles(land, quarter)], 21)
    write("plants.png", [plant for land in LANDS for plant in plants(land)], 4)
    write("distance.png", [clouds(), mountains(), forest(40, 60, 20), forest(64, 22, 48)], 1)

#!/usr/bin/env python3
"""Makes the assets of courtyard.toco: robot.glb, which is skinned and animated, and the maps of the paving."""

import json
import math
import struct
import zlib
from pathlib import Path
from typing import Any, Callable, Iterator, Sequence

Vec = tuple[float, float, float]
Pose = dict[str, Vec]
FOLDER = Path(__file__).parent

# Each joint's parent, and its place in the model. The robot faces +z.
JOINTS: dict[str, tuple[str, Vec]] = {"hips": ("", (0, 0.72, 0)), "head": ("hips", (0, 1.32, 0))}
for side, way in (("left", 1), ("right", -1)):
    JOINTS[f"{side} shoulder"] = ("hips", (0.36 * way, 1.16, 0))
    JOINTS[f"{side} elbow"] = (f"{side} shoulder", (0.36 * way, 0.9, 0))
    JOINTS[f"{side} hip"] = ("hips", (0.14 * way, 0.72, 0))
    JOINTS[f"{side} knee"] = (f"{side} hip", (0.14 * way, 0.4, 0))
NUMBER = {name: k for k, name in enumerate(JOINTS)}

MATERIALS = [
    {"name": "paint", "pbrMetallicRoughness": {"baseColorFactor": [0.9, 0.28, 0.04, 1], "metallicFactor": 0, "roughnessFactor": 0.35}},
    {"name": "rubber", "pbrMetallicRoughness": {"baseColorFactor": [0.05, 0.06, 0.08, 1], "metallicFactor": 0, "roughnessFactor": 0.5}},
    {"name": "lamp", "pbrMetallicRoughness": {"metallicFactor": 0}, "emissiveFactor": [0.3, 0.9, 1]},
]  # fmt: skip
PAINT, RUBBER, LAMP = range(3)


class Part:
    """The triangles of one material."""

    def __init__(self) -> None:
        self.positions: list[Sequence[float]] = []
        self.normals: list[Sequence[float]] = []
        self.joints: list[Sequence[int]] = []
        self.weights: list[Sequence[float]] = []
        self.indices: list[Sequence[int]] = []

    def add(self, center: Vec, core: Vec, radius: float, joint: str, lower: str = "") -> None:
        """A box of half size `core`, grown by `radius`. Below the joint `lower`, it bends with that."""
        first = len(self.positions)
        around = [((k - k // 4) * math.pi / 6, k // 4) for k in range(16)]
        rows = [(k * math.pi / 6, 1.0) for k in range(4)]
        rows += [(math.pi / 2, 1 - k / 3) for k in range(1, 6) if lower]
        rows += [(k * math.pi / 6, -1.0) for k in range(3, 7)]
        rows = [(0.0, 1.0), *rows, (math.pi, -1.0)]
        for row, (down, height) in enumerate(rows):
            spread = 0 if row in (0, len(rows) - 1) else 1
            for angle, quarter in around:
                normal = (math.sin(down) * math.sin(angle), math.cos(down), math.sin(down) * math.cos(angle))
                corner = (spread * (1 if quarter < 2 else -1), height, spread * (1 if quarter in (0, 3) else -1))
                position = [center[k] + core[k] * corner[k] + radius * normal[k] for k in range(3)]
                bent = min(max(0.5 + (JOINTS[lower][1][1] - position[1]) * 5, 0), 1) if lower else 0
                self.positions.append(position)
                self.normals.append(normal)
                self.joints.append((NUMBER[joint] if bent < 1 else 0, NUMBER[lower] if bent > 0 else 0, 0, 0))
                self.weights.append((1 - bent, bent, 0, 0))
        for row in range(len(rows) - 1):
            for k in range(16):
                a, b = first + row * 16 + k, first + row * 16 + (k + 1) % 16
                self.indices += [(a,), (a + 16,), (b,), (b,), (a + 16,), (b + 16,)]


def build() -> list[Part]:
    parts = [Part() for _ in MATERIALS]
    parts[PAINT].add((0, 0.98, 0), (0.13, 0.15, 0.05), 0.15, "hips")
    parts[PAINT].add((0, 1.53, 0), (0.15, 0.07, 0.08), 0.14, "head")
    parts[RUBBER].add((0, 1.54, 0.16), (0.13, 0.025, 0), 0.075, "head")
    parts[LAMP].add((0, 1.06, 0.18), (0.04, 0, 0), 0.035, "hips")
    for side, way in (("left", 1), ("right", -1)):
        parts[LAMP].add((0.095 * way, 1.54, 0.21), (0, 0.015, 0), 0.04, "head")
        parts[RUBBER].add((0.36 * way, 0.92, 0), (0, 0.24, 0), 0.06, f"{side} shoulder", f"{side} elbow")
        parts[PAINT].add((0.36 * way, 0.64, 0), (0, 0.02, 0), 0.085, f"{side} elbow")
        parts[RUBBER].add((0.14 * way, 0.42, 0), (0, 0.3, 0), 0.075, f"{side} hip", f"{side} knee")
        parts[PAINT].add((0.14 * way, 0.08, 0.05), (0.03, 0.01, 0.09), 0.07, f"{side} knee")
    return parts


def walk(phase: float) -> Pose:
    """Each joint's turn, as an axis whose length is the angle."""
    pose: Pose = {"hips": (0.05, 0.1 * math.sin(phase), 0), "head": (0, -0.1 * math.sin(phase), 0)}
    for side, lag in (("left", 0), ("right", math.pi)):
        swing = math.sin(phase + lag)
        pose[f"{side} hip"] = (-0.55 * swing - 0.15, 0, 0)
        pose[f"{side} knee"] = (0.15 + 0.8 * max(math.cos(phase + lag + 0.5), 0), 0, 0)
        pose[f"{side} shoulder"] = (0.6 * swing, 0, 0)
        pose[f"{side} elbow"] = (-0.6 + 0.3 * swing, 0, 0)
    return pose


def wave(phase: float) -> Pose:
    return {
        "head": (0, 0, 0.1 * math.sin(phase)),
        "left shoulder": (0, 0, 0.15),
        "right shoulder": (0, 0, -2.0),
        "right elbow": (0, 0, -0.7 + 0.5 * math.sin(2 * phase)),
    }


def quaternion(turn: Vec) -> Sequence[float]:
    angle = math.hypot(*turn)
    return [*(part * math.sin(angle / 2) / max(angle, 1e-9) for part in turn), math.cos(angle / 2)]


def write_robot() -> None:
    data = bytearray()
    views: list[dict[str, int]] = []
    accessors: list[dict[str, Any]] = []

    def store(items: Sequence[Sequence[float]], code: str = "f") -> int:
        width = len(items[0])
        packed = b"".join(struct.pack(f"<{width}{code}", *item) for item in items)
        views.append({"buffer": 0, "byteOffset": len(data), "byteLength": len(packed)})
        data.extend(packed + bytes(-len(packed) % 4))
        columns = list(zip(*struct.iter_unpack(f"<{width}{code}", packed)))
        accessors.append({
            "bufferView": len(views) - 1,
            "componentType": {"f": 5126, "H": 5123, "B": 5121}[code],
            "count": len(items),
            "type": {1: "SCALAR", 3: "VEC3", 4: "VEC4", 16: "MAT4"}[width],
            "min": [min(column) for column in columns],
            "max": [max(column) for column in columns],
        })  # fmt: skip
        return len(accessors) - 1

    def primitive(material: int, part: Part) -> dict[str, Any]:
        attributes = {"POSITION": store(part.positions), "NORMAL": store(part.normals)}
        attributes |= {"JOINTS_0": store(part.joints, "B"), "WEIGHTS_0": store(part.weights)}
        return {"attributes": attributes, "indices": store(part.indices, "H"), "material": material}

    def animation(name: str, pose: Callable[[float], Pose]) -> dict[str, Any]:
        times = store([(k / 16,) for k in range(17)])
        poses = [pose(k * math.tau / 16) for k in range(17)]
        turns = [store([quaternion(each.get(joint, (0, 0, 0))) for each in poses]) for joint in JOINTS]
        return {
            "name": name,
            "samplers": [{"input": times, "output": output} for output in turns],
            "channels": [{"sampler": k, "target": {"node": k, "path": "rotation"}} for k in NUMBER.values()],
        }

    nodes: list[dict[str, Any]] = []
    for name, (parent, place) in JOINTS.items():
        start = JOINTS[parent][1] if parent else (0, 0, 0)
        nodes.append({"name": name, "translation": [place[k] - start[k] for k in range(3)]})
        if parent:
            nodes[NUMBER[parent]].setdefault("children", []).append(NUMBER[name])
    binds = [[1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -x, -y, -z, 1] for _, (x, y, z) in JOINTS.values()]
    document = {
        "asset": {"version": "2.0"},
        "scene": 0,
        "scenes": [{"nodes": [0, len(nodes)]}],
        "nodes": [*nodes, {"name": "robot", "mesh": 0, "skin": 0}],
        "skins": [{"joints": list(NUMBER.values()), "inverseBindMatrices": store(binds)}],
        "meshes": [{"primitives": [primitive(k, part) for k, part in enumerate(build())]}],
        "materials": MATERIALS,
        "animations": [animation("walk", walk), animation("wave", wave)],
        "accessors": accessors,
        "bufferViews": views,
        "buffers": [{"byteLength": len(data)}],
    }
    text = json.dumps(document, separators=(",", ":")).encode()
    text += b" " * (-len(text) % 4)
    chunks = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(data), b"BIN") + data
    (FOLDER / "robot.glb").write_bytes(struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks)


SIDE = 128


def write_png(name: str, pixel: Callable[[int, int], Iterator[float]]) -> None:
    def chunk(kind: bytes, body: bytes) -> bytes:
        return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))

    rows = (bytes([0, *(round(255 * c) for x in range(SIDE) for c in pixel(x, y))]) for y in range(SIDE))
    header = chunk(b"IHDR", struct.pack(">IIBBBBB", SIDE, SIDE, 8, 2, 0, 0, 0))
    body = chunk(b"IDAT", zlib.compress(b"".join(rows), 9))
    (FOLDER / name).write_bytes(b"\x89PNG\r\n\x1a\n" + header + body + chunk(b"IEND", b""))


def slab(x: int, y: int) -> tuple[float, int]:
    """The height of the paving, from 0 in a joint to 1, and which slab is there."""
    row = y % SIDE // 32
    along = (x + row % 2 * 32) % SIDE
    edge = min(along % 64 + 0.5, 63.5 - along % 64, y % 32 + 0.5, 31.5 - y % 32)
    return math.sin(min(edge / 3, 1) * math.pi / 2), row * 2 + along // 64


def paving_color(x: int, y: int) -> Iterator[float]:
    height, number = slab(x, y)
    shade = (0.55 + 0.45 * height) * (0.86 + number * 5 % 8 * 0.02)
    return (shade * channel for channel in (0.82, 0.78, 0.72))


def paving_normal(x: int, y: int) -> Iterator[float]:
    normal = (slab(x - 1, y)[0] - slab(x + 1, y)[0], slab(x, y + 1)[0] - slab(x, y - 1)[0], 1.5)
    return (part / math.hypot(*normal) / 2 + 0.5 for part in normal)


if __name__ == "__main__":
    write_robot()
    write_png("paving.png", paving_color)
    write_png("paving_normal.png", paving_normal)

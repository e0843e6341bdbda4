"""Builds libraries, and builds and runs their hosts."""

import os
import subprocess
from dataclasses import dataclass
from pathlib import Path

STRICT = ["-pedantic-errors", "-Wall", "-Wextra", "-Werror"]


@dataclass(frozen=True)
class Target:
    compiler: str
    runner: list[str]
    vector_bits: list[int]


TARGETS = {
    "x86_64-linux-gnu": Target(os.environ.get("CC", "cc"), [], [128, 256, 512]),
    "aarch64-linux-gnu": Target("aarch64-linux-gnu-gcc", ["qemu-aarch64", "-L", "/usr/aarch64-linux-gnu"], [0]),
}
NATIVE = "x86_64-linux-gnu"


def call(*command: object, status: int = 0, **options: object) -> subprocess.CompletedProcess[str]:
    words = [str(word) for word in command]
    done = subprocess.run(words, capture_output=True, text=True, stdin=subprocess.DEVNULL, check=False, **options)
    assert done.returncode == status, f"{' '.join(words)}\nended with {done.returncode}:\n{done.stderr}"
    return done


def build_host(source: Path, archives: list[Path], *flags: str, target: str = NATIVE) -> Path:
    """Compiles strict C99, and links with no more than the manual asks for."""
    host = archives[0].parent / f"{source.stem}-host"
    done = call(TARGETS[target].compiler, "-std=c99", *STRICT, *flags, "-I", host.parent, source, *archives,
                "-lm", "-lpthread", "-o", host)
    assert not done.stderr, done.stderr
    return host

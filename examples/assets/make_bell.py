#!/usr/bin/env python3
"""Writes bell.wav beside this script: a small bell, as a sum of decaying partials."""

import math
import struct
import wave
from pathlib import Path

RATE = 16000
SECONDS = 0.9
HZ = 880
# Each partial's ratio to HZ, its amplitude, and the seconds in which that falls to 1/e.
PARTIALS = [(1.0, 0.4, 0.3), (2.0, 0.15, 0.2), (2.76, 0.12, 0.12), (5.4, 0.06, 0.05)]


def sample(time: float) -> float:
    ring = sum(
        amplitude * math.exp(-time / decay) * math.sin(math.tau * HZ * ratio * time)
        for ratio, amplitude, decay in PARTIALS
    )
    return ring * min(1.0, (SECONDS - time) * 5)


def main() -> None:
    samples = [round(32767 * sample(i / RATE)) for i in range(round(RATE * SECONDS))]
    with wave.open(str(Path(__file__).with_name("bell.wav")), "wb") as file:
        file.setnchannels(1)
        file.setsampwidth(2)
        file.setframerate(RATE)
        file.writeframes(struct.pack(f"<{len(samples)}h", *samples))


if __name__ == "__main__":
    main()

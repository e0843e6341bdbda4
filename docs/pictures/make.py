#!/usr/bin/env python3
"""Makes the pictures of the editor in docs/images, by working it. usage: make.py TOCO"""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import tutorial
from driver import Editor, editing
from steps import DOCS, go_to, play, shoot

PONG = (DOCS.parent / "examples/pong.toco").read_text()

RIGHT = "(ball.at.y - paddle.y) / (PADDLE.y / 2 + RADIUS)"
WRONG = RIGHT.replace("PADDLE.y", "PADDLE.x")
MISS = 116  # The tick on which the first serve reaches the player.


def shoot_game(editor: Editor, name: str) -> None:
    editor.press("ctrl+m")
    shoot(editor, name, "Game", "Timeline")
    editor.press("ctrl+m")


def find_the_bug(editor: Editor) -> None:
    play(editor, [("space", 1), ("", 54), ("s", 35), ("", 110)])
    go_to(editor, MISS + 5)
    shoot_game(editor, "bug-1-miss")

    editor.press("alt+1 alt+2 alt+3")
    editor.click("outline/Functions/rebound", times=2)
    editor.press("alt+1")
    go_to(editor, MISS)
    editor.press("Home")
    shoot(editor, "bug-2-values", "Canvas")

    editor.click("card/Select")
    editor.press("y")
    editor.find("debug/gate/0", "offset")
    shoot(editor, "bug-3-absent", "Canvas", "Debug")


def mend_it(editor: Editor) -> None:
    editor.click("debug/close")
    go_to(editor, 100)
    editor.click("card/offset")
    editor.press("alt+2 alt+3")
    editor.fill("inspector/formula", RIGHT)
    editor.press("ctrl+r")
    editor.find("timeline/difference", f"tick {MISS}")
    go_to(editor, MISS + 7)
    editor.find("game/ghost")
    shoot_game(editor, "bug-4-ghost")

    editor.press("ctrl+s")
    editor.click("tab/Tests")
    editor.drag(editor.place_of(50), editor.place_of(180), button=3)
    editor.press("F10")
    editor.type("a hit near the edge")
    shoot(editor, "bug-5-test", "Tests", "Timeline")
    editor.type("\n")
    editor.find("toast", "Saved ticks 50 to 180")


def pose(editor: Editor) -> None:
    play(editor, [("space", 1), ("", 54), ("s", 19), ("", 60), ("w", 14), ("", 40), ("w", 9), ("", 63)])
    go_to(editor, MISS)
    editor.press("ctrl+b")
    editor.type("first return\n")
    editor.click("outline/Functions/rebound", times=2)
    editor.press("Home")
    editor.click("tab/States")
    editor.click("state/ball/label")
    editor.click("state/ball.velocity/label")
    editor.press("ctrl+t")
    editor.find("tests/summary", "0 failed")
    go_to(editor, 135)
    editor.press("F8")
    editor.find("toolbar/state", "Running")
    shoot(editor, "editor")


def browse(editor: Editor) -> None:
    editor.click("tab/Assets")
    editor.click("assets/row/assets/robot.glb")
    editor.find("assets/picture", "assets/robot.glb")
    shoot(editor, "assets", "Assets")


def main(toco: Path) -> None:
    if RIGHT not in PONG:
        sys.exit("examples/pong.toco no longer has the formula that the bug is planted in")
    tutorial.main(toco)
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "pong.toco"
        file.write_text(PONG.replace(RIGHT, WRONG))
        hidden = {f"layout.shown.{panel}": 0 for panel in ("Outline", "States", "Watches")}
        with editing(toco, file, (1280, 790), {"layout.size.bottom": 96, **hidden}) as editor:
            find_the_bug(editor)
            mend_it(editor)
        subprocess.run([toco, "test", file], check=True)
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "pong.toco"
        file.write_text(PONG)
        with editing(toco, file, (1760, 940), {}) as editor:
            pose(editor)
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(DOCS.parent / "examples/assets", Path(folder) / "assets")
        file = Path(folder) / "game.toco"
        file.write_text('out art = [asset("assets/robot.glb"), asset("assets/bell.wav")]\n')
        with editing(toco, file, (1400, 700), {"layout.size.bottom": 200, "layout.shown.Outline": 0}) as editor:
            browse(editor)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]).resolve())

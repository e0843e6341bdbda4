#!/usr/bin/env python3
"""Follows docs/tutorial.md in the real editor, makes its pictures, and checks what comes of it. usage: tutorial.py TOCO"""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

from driver import Area, Editor, editing
from steps import DOCS, IMAGES, around, go_to, play, restart, shoot

PAGE = (DOCS / "tutorial.md").read_text()
FLIGHT = [("", 34), ("space", 1), ("", 42), ("space", 1), ("", 42), ("space", 1), ("", 29)]
IN_THE_RING = 138


def told(text: str) -> str:
    if f"`{text}`" not in PAGE:
        sys.exit(f"the tutorial no longer says to type {text}")
    return text


def listings(language: str) -> list[str]:
    return [text for kind, text in re.findall(r"^```(\w*)\n(.*?)^```", PAGE, re.MULTILINE | re.DOTALL) if kind == language]


def enter(editor: Editor, text: str) -> None:
    """Types it, and waits for the compiler, since the types of the wires come from that."""
    editor.type(text + "\n")
    editor.await_gone("popup/text")
    editor.find("toolbar/state", "Paused")


def add(editor: Editor, text: str, at: tuple[int, int] | None = None) -> None:
    """`at` counts from the canvas's corner. Without it, the card goes below the last one."""
    if at:
        canvas = editor.find("canvas")
        editor.hover((canvas.x + at[0], canvas.y + at[1]))
    editor.press("Tab")
    enter(editor, text)


def wire(editor: Editor, card: str, to: str) -> None:
    editor.press("Home")
    editor.drag(editor.find("plug/" + card).center(), editor.find(to).center())


def selected(editor: Editor) -> str:
    return next(name[len("card/"):] for name, area in editor.landmarks.items()
                if name.startswith("card/") and area.text == "selected")


def cards(editor: Editor) -> list[Area]:
    return [area for name, area in editor.landmarks.items() if name.startswith(("body/", "card/", "value/"))]


def shoot_graph(editor: Editor, name: str) -> None:
    """Tidies the graph, and takes it at the window's whole width."""
    play(editor, [("", 12)])
    editor.press("Escape l alt+1 alt+2 alt+3 alt+w alt+s")
    editor.await_gone("panel/Game")
    editor.press("Home")
    editor.find("values/tick", "11")
    editor.hover("crumb/rings")
    editor.shoot(IMAGES / f"{name}.png", around(cards(editor), 24))
    editor.press("alt+s alt+w alt+3 alt+2 alt+1")
    editor.find("panel/Game")
    editor.press("Home")


def draw_a_circle(editor: Editor) -> None:
    add(editor, told("circle"), (260, 90))
    x, y = editor.find("plug/draw.circle").center()
    editor.drag((x, y), (x + 330, y))
    editor.find("popup/doc", "The output that the window shows")
    enter(editor, "")
    editor.click("box/draw.circle/radius")
    enter(editor, told("24"))
    editor.click("box/draw.circle/color")
    picker = editor.find("popup/picker")
    editor.click((picker.x + picker.width // 2, picker.y + picker.height - 8))
    editor.press("ctrl+a")
    editor.type("FFC94D\n")
    editor.press("Return")
    editor.await_gone("popup/picker")
    editor.find("box/draw.circle/color", "ffc94d")
    play(editor, [("", 1)])
    editor.hover("crumb/rings")
    shown = around([editor.find("panel/Game"), editor.find("game"), *cards(editor)])
    bottom = editor.find("game").y + editor.find("game").height + 8
    editor.shoot(IMAGES / "tutorial-1-circle.png", Area(shown.x - 30, shown.y, shown.width + 30, bottom - shown.y))


def make_it_fly(editor: Editor, lines: list[str]) -> None:
    add(editor, told("state y = 360.0"), (40, 300))
    wire(editor, "y", "pin/draw.circle/center")
    editor.find("refusal/offer/1", told("Use it for y"))
    editor.click("refusal/offer/1")
    editor.click("card/vec2")
    editor.press("F2")
    enter(editor, told("bird"))
    editor.click("box/bird/x")
    enter(editor, told("300"))
    for line in lines:
        add(editor, line)
    shoot_graph(editor, "tutorial-2-bird")


def add_rings(editor: Editor, rules: list[str], drawings: list[str]) -> None:
    for line in rules:
        add(editor, line)
    for line in drawings:
        add(editor, line)
        editor.press("Home")
        wire(editor, selected(editor), "card/screen")
    shoot_graph(editor, "tutorial-3-graph")


def rewind(editor: Editor) -> None:
    play(editor, FLIGHT)
    editor.click("card/inside")
    editor.press("f")
    editor.click("tab/Watches")
    go_to(editor, IN_THE_RING)
    editor.find("value/inside", "true")
    editor.find("selected/plot")
    shoot(editor, "tutorial-4-rewind")


def mend_and_ship(editor: Editor) -> None:
    editor.press("ctrl+Home")
    editor.find("values/tick", "0")
    editor.click(next(name for name in editor.landmarks if name.startswith("box/Select/when")))
    enter(editor, told("edge(inside).rose"))
    editor.press("ctrl+r")
    editor.find("timeline/difference", "score")
    editor.press("ctrl+shift+h")
    go_to(editor, IN_THE_RING + 10)
    editor.press("F10")
    editor.type(told("one point a ring") + "\n")
    editor.find("toast", "Saved ticks")
    editor.press("ctrl+t")
    editor.find("tests/summary", "1 passed, 0 failed")
    shoot(editor, "tutorial-5-test")
    editor.press("ctrl+s")
    editor.click("toolbar/build")
    editor.find("toast", "Built")


def main(toco: Path) -> None:
    flying, rules, drawings = (text.splitlines() for text in listings(""))
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        with editing(toco, folder / "rings.toco", (1600, 860), {}) as editor:
            restart(editor)  # Paused, so that the pictures are the same each time.
            draw_a_circle(editor)
            make_it_fly(editor, flying)
            add_rings(editor, rules, drawings)
            rewind(editor)
            mend_and_ship(editor)
        made = (folder / "rings.toco").read_text().split("\n#@")[0]
        if [made] != listings("toco"):
            sys.exit(f"the tutorial's steps no longer make the program at its end, but:\n{made}")
        subprocess.run([toco, "test", "rings.toco"], cwd=folder, check=True)
        flight = ["--replay", "rings.tests/one point a ring.tocorec", "--at", str(IN_THE_RING)]
        subprocess.run(["./rings", *flight, "--headless", "--screenshot", "game.png"], cwd=folder, check=True)
        small = ["-resize", "50%", "+dither", "-colors", "64", "-strip"]
        subprocess.run(["convert", folder / "game.png", *small, f"PNG8:{IMAGES / 'tutorial-game.png'}"], check=True)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]).resolve())

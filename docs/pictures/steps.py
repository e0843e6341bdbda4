"""What the scripts of several pages do in the editor."""

from collections.abc import Iterable
from pathlib import Path

from driver import Area, Editor

DOCS = Path(__file__).resolve().parent.parent
IMAGES = DOCS / "images"


def restart(editor: Editor) -> None:
    """Leaves the game paused before its first tick."""
    if editor.find("toolbar/pause").text.startswith("Pause"):
        editor.press("F6")
    editor.find("toolbar/state", "Paused")
    editor.press("shift+F5")
    editor.find("toolbar/tick", "0")


def play(editor: Editor, moves: Iterable[tuple[str, int]]) -> None:
    """Starts afresh, and holds each key for so many ticks. It goes step by step, so that every run is the same."""
    restart(editor)
    editor.press("ctrl+p")
    ticks = 0
    for key, count in moves:
        if key:
            editor.act("keydown", key)
        editor.press("F3 " * count)
        ticks += count
        editor.find("timeline/tick", str(ticks - 1))
        if key:
            editor.act("keyup", key)
    editor.press("Escape")


def go_to(editor: Editor, tick: int) -> None:
    editor.click(editor.place_of(tick))
    editor.find("values/tick", str(tick))


def around(areas: list[Area], margin: int = 0) -> Area:
    x, y = min(area.x for area in areas) - margin, min(area.y for area in areas) - margin
    right, bottom = max(area.x + area.width for area in areas), max(area.y + area.height for area in areas)
    return Area(x, y, right + margin - x, bottom + margin - y)


def shoot(editor: Editor, name: str, *panels: str) -> None:
    """Takes the whole window, or the least part of it that holds the panels."""
    window = editor.find("window")
    editor.hover((window.width // 2, 4))
    editor.await_gone("toast")
    editor.shoot(IMAGES / f"{name}.png", around([editor.find("panel/" + panel) for panel in panels] or [window]))

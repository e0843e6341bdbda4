"""Works `toco edit` on a private X server with real events, finding things by the editor's landmarks."""

import contextlib
import json
import os
import subprocess
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

PATIENCE_SECONDS = 90


@dataclass(frozen=True)
class Area:
    x: int
    y: int
    width: int
    height: int
    text: str = ""

    def center(self) -> tuple[int, int]:
        return self.x + self.width // 2, self.y + self.height // 2


class Editor:
    """Each step returns when the editor has shown all that came of it, but for compiling."""

    def __init__(self, process: subprocess.Popen[bytes], environment: dict[str, str], landmarks: Path) -> None:
        self._process = process
        self._environment = environment
        self._file = landmarks
        self._settled = 0
        self.landmarks: dict[str, Area] = {}

    def _await(self, what: str, holds: Callable[[], bool]) -> None:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while time.monotonic() < deadline and self._process.poll() is None:
            if self._file.exists():
                frame = json.loads(self._file.read_text())
                self._settled = frame["settled"]
                self.landmarks = {name: Area(**place) for name, place in frame["landmarks"].items()}
                if holds():
                    return
            time.sleep(0.02)
        shown = "; ".join(f"{name} = {area.text}" for name, area in self.landmarks.items())
        raise RuntimeError(f"waited in vain for {what}. The editor shows: {shown}")

    def find(self, name: str, text: str = "") -> Area:
        """Waits for a landmark whose text holds `text`."""
        self._await(f"{name} with '{text}'", lambda: name in self.landmarks and text in self.landmarks[name].text)
        return self.landmarks[name]

    def await_gone(self, name: str) -> None:
        self._await(f"{name} to go", lambda: name not in self.landmarks)

    def act(self, *words: str | int) -> None:
        """Runs xdotool."""
        subprocess.run(["xdotool", *map(str, words)], env=self._environment, check=True)
        now = time.monotonic_ns() // 1000
        self._await("the editor to settle", lambda: self._settled > now and not self._is_gliding())

    def _is_gliding(self) -> bool:
        return "canvas" in self.landmarks and self.landmarks["canvas"].text == "gliding"

    def press(self, chords: str) -> None:
        self.act("key", "--delay", 0, *chords.split())

    def type(self, text: str) -> None:
        self.act("type", "--delay", 0, "--", text.replace("\n", "\r"))

    def hover(self, place: str | tuple[int, int]) -> None:
        x, y = self.find(place).center() if isinstance(place, str) else place
        self.act("mousemove", x + 30, y, "mousemove", x, y)

    def click(self, place: str | tuple[int, int], button: int = 1, times: int = 1) -> None:
        self.hover(place)
        self.act("click", "--repeat", times, "--delay", 0, button)

    def drag(self, start: tuple[int, int], end: tuple[int, int], button: int = 1) -> None:
        self.hover(start)
        self.act("mousedown", button, "mousemove", *end, "mouseup", button)

    def fill(self, name: str, text: str) -> None:
        self.click(name)
        self.press("ctrl+a BackSpace")
        self.type(text + "\n")

    def place_of(self, tick: int) -> tuple[int, int]:
        """On the timeline's ruler."""
        ruler = self.find("timeline/ruler")
        first, length = map(float, ruler.text.split())
        return ruler.x + round((tick + 0.5 - first) / length * ruler.width), ruler.center()[1]

    def shoot(self, file: Path, area: Area | None = None) -> None:
        """Writes a PNG file of the window or a part of it, in 256 colours."""
        area = area or self.find("window")
        crop = f"{area.width}x{area.height}+{area.x}+{area.y}"
        options = ["-crop", crop, "+repage", "+dither", "-colors", "256", "-strip", "-quality", "90"]
        subprocess.run(["import", "-window", "root", *options, f"PNG8:{file}"], env=self._environment, check=True)


@contextlib.contextmanager
def running(command: list[str], environment: dict[str, str], folder: Path) -> Iterator[subprocess.Popen[bytes]]:
    with subprocess.Popen(command, env=environment, cwd=folder, stdout=subprocess.PIPE) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextlib.contextmanager
def editing(toco: Path, file: Path, size: tuple[int, int], settings: dict[str, float], scale: int = 1) -> Iterator[Editor]:
    """Opens a file in a window of `size` points. The editor's own files go into the same folder."""
    folder = file.parent
    environment = {"PATH": os.environ["PATH"], "HOME": str(folder), "XDG_RUNTIME_DIR": str(folder), "LANG": "C.UTF-8"}
    config = folder / ".config/toco/editor.conf"
    config.parent.mkdir(parents=True, exist_ok=True)
    settings = {"window.width": size[0], "window.height": size[1], **settings}
    config.write_text("".join(f"{name} = {value}\n" for name, value in settings.items()))
    landmarks = folder / "landmarks.json"
    landmarks.unlink(missing_ok=True)

    screen = f"{size[0] * scale}x{size[1] * scale}x24"
    with running(["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", screen], environment, folder) as server:
        assert server.stdout is not None
        environment["DISPLAY"] = f":{int(server.stdout.readline())}"
        command = [str(toco), "edit", file.name, "--scale", str(scale), "--landmarks", landmarks.name]
        with running(command, environment, folder) as process:
            editor = Editor(process, environment, landmarks)
            editor.find("toolbar/state", "Running")
            # With no window manager, the window must be placed and focused from here.
            editor.act("search", "--name", "Toco", "windowmove", 0, 0, "windowsize", size[0] * scale, size[1] * scale,
                       "windowfocus", "--sync")
            yield editor

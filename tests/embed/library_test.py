#!/usr/bin/env python3
"""Tests `toco build --lib`. usage: library_test.py TOCO [GROUP]"""

import json
import os
import resource
import shutil
import signal
import sys
import tempfile
import unittest
from pathlib import Path

from hosts import NATIVE, STRICT, TARGETS, build_host, call

HERE = Path(__file__).resolve().parent
EXAMPLE = HERE.parent.parent / "examples/host"
TOCO = Path(sys.argv.pop(1)).resolve()
CC = TARGETS[NATIVE].compiler
CXX = os.environ.get("CXX", "c++")
ARM = "aarch64-linux-gnu"


class InFolder(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def write(self, name: str, text: str) -> Path:
        (self.folder / name).write_text(text.rstrip() + "\n")
        return self.folder / name

    def library(self, program: Path, target: str = NATIVE) -> Path:
        call(TOCO, "build", program, "--lib", "--target", target, "-o", self.folder / program.stem)
        return self.folder / f"lib{program.stem}.a"

    def api_libraries(self, target: str = NATIVE) -> list[Path]:
        return [self.library(HERE / "tally.toco", target), self.library(EXAMPLE / "lander.toco", target)]

    def api_hash(self) -> str:
        """What api.c must print."""
        script = self.write("in.jsonl", "".join(f'{{"tick": {tick}, "add": 1}}\n' for tick in range(30)))
        return self.last_hash(HERE / "tally.toco", 30, "--input", script) + "\n"

    def last_hash(self, program: Path, ticks: int, *options: object) -> str:
        done = call(TOCO, "run", program, "--headless", "--hash", "--print", "last", "--ticks", ticks, *options)
        return json.loads(done.stdout)["#hash"]


class Api(InFolder):
    def test_it_holds_in_every_kind_of_host(self) -> None:
        archives = self.api_libraries()
        wanted = self.api_hash()
        with self.subTest("C"):
            host = build_host(HERE / "api.c", archives)
            self.assertEqual(call(host).stdout, wanted)
            needed = {line.split()[1] for line in call("objdump", "-p", host).stdout.split("\n") if "NEEDED" in line}
            self.assertLessEqual(needed, {"libc.so.6", "libm.so.6", "ld-linux-x86-64.so.2"})
        with self.subTest("static, and flushing subnormals"):
            host = build_host(HERE / "api.c", archives, "-static", "-Wl,--eh-frame-hdr", "-ffast-math")
            self.assertEqual(call(host).stdout, wanted)
        with self.subTest("with no way to catch an exception"):
            host = build_host(EXAMPLE / "main.c", archives, "-Wl,--no-eh-frame-hdr")
            self.assertIn("link it with -Wl,--eh-frame-hdr", call(host, status=1).stderr)
        with self.subTest("a plug-in of a C++ engine, which has exceptions of its own"):
            plug_in = build_host(HERE / "api.c", archives, "-shared", "-fPIC", "-Wl,-z,defs", "-Dmain=plug_in")
            engine = self.write("engine.cpp", 'extern "C" int plug_in();\n'
                                "int main() { try { throw 1; } catch (int) { return plug_in(); } }\n")
            call(CXX, engine, plug_in, "-o", self.folder / "engine")
            self.assertEqual(call(self.folder / "engine").stdout, wanted)

    def test_a_library_defines_only_its_functions(self) -> None:
        listed = call("nm", "--extern-only", "--defined-only", "-j", self.library(EXAMPLE / "lander.toco")).stdout
        self.assertEqual(sorted(word for word in listed.split() if not word.endswith(":")),
                         [f"lander_{name}" for name in "create destroy hash load message save step tick want".split()])

    def test_saves_of_every_length_and_of_an_earlier_program_load(self) -> None:
        # The checksum takes blocks of 128 bytes.
        old = self.write("old.toco", 'state t = ""\nnext t = t ++ "x"\nstate gone = 1\nout gone')
        new = self.write("g.toco", 'state t = ""\nnext t = t ++ "x"\nout t')
        host = build_host(self.write("main.c", """
            #include <stdio.h>
            #include "g.h"
            int main(int argc, char **argv) {
              static char bytes[4096];
              g_instance *g = g_create(G_INTERFACE, NULL, NULL);
              for (int k = 1; k < argc; ++k)
                if (g_load(g, bytes, fread(bytes, 1, sizeof bytes, fopen(argv[k], "rb"))) != G_OK) return 1;
              return printf("%d: %s", g_tick(g), g_message(g)) < 0;
            }"""), [self.library(new)])
        call(TOCO, "run", old, "--headless", "--ticks", 1, "--save", self.folder / "1")
        full = 128 + (1 + 32 - (self.folder / "1").stat().st_size) % 128 - 2
        saves = [self.folder / str(ticks) for ticks in range(full + 127, full + 130)]
        for save in saves:
            call(TOCO, "run", old, "--headless", "--ticks", save.name, "--save", save)
        self.assertIn(32, [save.stat().st_size % 128 for save in saves])
        self.assertEqual(call(host, *saves).stdout, f"{saves[-1].name}: `gone` is gone")


class Example(InFolder):
    def test_it_lands_and_trades_saves_with_toco_run(self) -> None:
        program = EXAMPLE / "lander.toco"
        call(TOCO, "test", program)
        host = build_host(EXAMPLE / "main.c", [self.library(program)])
        save = self.folder / "save"
        call(TOCO, "run", program, "--headless", "--ticks", 45, "--save", save)
        resumed = call(host, save).stdout
        self.assertTrue(resumed.startswith("going on from tick 45\n"), resumed)
        self.assertIn("landed", resumed)
        # Nothing moves after a landing.
        self.assertIn(self.last_hash(program, 1, "--load", save), resumed)
        self.assertIn("landed", call(host).stdout)


class Processors(InFolder):
    def test_the_api_holds_on_aarch64(self) -> None:
        host = build_host(HERE / "api.c", self.api_libraries(ARM), "-ffast-math", target=ARM)
        self.assertEqual(call(*TARGETS[ARM].runner, host).stdout, self.api_hash())

    def test_create_chooses_the_widest_code_that_the_processor_runs(self) -> None:
        host = build_host(self.write("main.c", """
            #include "tally.h"
            int main(void) { return tally_step(tally_create(TALLY_INTERFACE, NULL, NULL), NULL, NULL); }
            """), [self.library(HERE / "tally.toco")], "-no-pie")
        symbols = [line.split() for line in call("nm", host).stdout.split("\n") if "toco_image_" in line]
        steps = {name.split("_")[2]: int(address, 16) for address, _, name in symbols if name.endswith("_step")}
        for processor, level in ("qemu64", "sse2"), ("SandyBridge", "sse2"), ("Haswell", "avx2"):
            log = self.folder / "log"
            call("qemu-x86_64", "-cpu", processor, "-d", "in_asm", "-D", log, host)
            self.assertEqual([name for name, at in steps.items() if f"{at:08x}:" in log.read_text()], [level])


class Header(InFolder):
    def test_any_names_are_valid_c_and_cpp(self) -> None:
        shutil.copy(HERE / "names.toco", self.folder / "2 é*??.toco")
        self.write("*.toco", "in new: i32\nout new")
        self.write("all.toco", 'use "2 é*??.toco" as a\nuse "*.toco" as b\nuse std.draw\nuse std.input\n'
                   "out screen = [draw.circle(input.mouse(), 1, draw.WHITE)]\nout s = shader((p, s) => {r: p.x, g: 0, b: 0})")
        names = {"g": HERE / "names.toco", "G_": HERE / "types.toco", "static": self.write("empty.toco", ""),
                 "3 d-é": self.folder / "all.toco", "size": self.folder / "2 é*??.toco"}
        for name, program in names.items():
            call(TOCO, "build", program, "--lib", "-o", self.folder / name)
        self.assertIn("toco_3_d_create(", (self.folder / "3 d-é.h").read_text())
        system = "errno.h", "stdio.h", "signal.h", "math.h"
        for group in ["g", "static", "3 d-é", "size", "g"], ["G_"]:
            source = self.write("all.c", "".join(f"#include <{name}>\n" for name in system)
                                + "".join(f'#include "{name}.h"\n' for name in group))
            for compiler, standard in (CC, "c99"), (CC, "gnu2x"), (CXX, "c++11"), (CXX, "gnu++20"):
                call(compiler, f"-std={standard}", *STRICT, "-fsyntax-only", "-x", "c++" if "++" in standard else "c", source)

    def test_the_names_of_types_are_as_the_manual_says(self) -> None:
        self.library(self.write("g.toco", """
            use std.draw
            in first: draw.Shape
            type Place = {x: f32, y: f32}
            type Enemy = {at: vec2, arms: [{reach: i32}]}
            type Shape = enum {empty, box: {w: i32}}
            in enemies: [Enemy]
            in tint: draw.Color
            in shapes: [Shape, 2]
            in stats: {int: [u8], HP: i32, _id: i32}"""))
        header = (self.folder / "g.h").read_text()
        for line in ("typedef g_Place g_vec2;", "g_Enemy_arms_item_array arms;", "const g_Enemy *items;",
                     "g_draw_Color value; } tint;", "g_Shape_grid2 value;", "g_Shape_box = 1", "g_Shape_box_value box;",
                     "g_u8_array int_; /* int */", "int32_t HP_;", "int32_t x_id;", "g_stats value;",
                     "g_draw_Shape value; } first;", "g_text opaque;"):
            self.assertIn(line, header)


class Outputs(InFolder):
    def setUp(self) -> None:
        super().setUp()
        self.program = self.write("g.toco", "out a = tick")

    def files(self) -> dict[str, bytes]:
        return {path.name: path.read_bytes() for path in self.folder.iterdir() if path.is_file()}

    def refused(self, cause: str, *options: object, status: int = 1, **how: object) -> None:
        before = self.files()
        self.assertIn(cause, call(TOCO, "build", self.program, *options, status=status, **how).stderr)
        self.assertEqual(self.files(), before)

    def test_the_same_program_gives_the_same_bytes_anywhere(self) -> None:
        other = self.folder / "other"
        other.mkdir()
        shutil.copy(HERE / "tally.toco", other)
        self.library(HERE / "tally.toco")
        call(TOCO, "build", "tally.toco", "--lib", cwd=other, env={"PATH": "/nowhere"})
        for name in "libtally.a", "tally.h":
            self.assertEqual((other / name).read_bytes(), (self.folder / name).read_bytes())

    def test_an_archive_may_be_named(self) -> None:
        call(TOCO, "build", self.program, "--lib", "-o", self.folder / "liba.a")
        call(TOCO, "build", self.program, "--lib", "-o", self.folder / "b.a")
        self.assertEqual(sorted(self.files()), ["a.h", "b.a", "b.h", "g.toco", "liba.a"])

    def test_a_failure_names_its_cause_and_leaves_the_earlier_files(self) -> None:
        def with_little_room() -> None:
            signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
            resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))

        self.library(self.program)
        self.write("g.toco", "out b = tick")
        self.refused("cannot link", "--lib", env={"TOCO_LLD": "/bin/false"})
        self.refused("File too large", "--lib", preexec_fn=with_little_room)
        self.refused("is no folder", "--lib", "-o", self.folder / "g.toco/g")
        self.refused("FOLDER/NAME", "--lib", "-o", self.folder / "g.so")
        self.refused("`timer_create` already", "--lib", "-o", self.folder / "timer")
        self.write("mine.h", "int mine;")
        self.refused("not a header that Toco made", "--lib", "-o", self.folder / "mine")
        self.refused("--lib", "--target", ARM, status=2)
        self.refused(ARM, "--lib", "--target", "riscv", status=2)
        self.refused("--with-source", "--lib", "--with-source", status=2)
        self.write("g.toco", 'out b = asset("lost.png")')
        self.refused("asset 'lost.png'", "--lib")
        self.write("g.toco", "out b = c")
        self.refused("unknown-name", "--lib")

    def test_the_header_is_put_back_if_the_archive_cannot_be_written(self) -> None:
        archive = self.library(self.program)
        archive.unlink()
        archive.symlink_to("/dev/full")
        self.write("g.toco", "out b = tick")
        self.refused("No space left", "--lib")
        (self.folder / "g.h").unlink()
        self.refused("No space left", "--lib")


if __name__ == "__main__":
    unittest.main()

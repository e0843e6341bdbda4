#!/usr/bin/env python3
"""Runs programs as libraries and with `toco run`, and compares each tick's outputs and hash, and the last save.

usage: compare.py TOCO TARGET FILE...

A program starts with `# ticks: N`, and may have a NAME.input.jsonl beside it. Its host is written from its header
alone, so it is the C compiler that lays out the types.
"""

import json
import math
import re
import struct
import sys
import tempfile
from pathlib import Path
from typing import Any

from hosts import TARGETS, build_host, call

MEMBER = r"(\w+);(?: /\* (.+?) \*/)?"
START = r"""
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include "g.h"
#define PRINTER(type, ...) static inline void print_##type(type v) { printf(__VA_ARGS__); }
PRINTER(uint8_t, "%d", v)
PRINTER(int32_t, "%d", v)
PRINTER(uint32_t, "%u", v)
PRINTER(int64_t, "%ld", v)
PRINTER(uint64_t, "%lu", v)
PRINTER(float, "{\"#f\": \"%a\"}", v)
PRINTER(double, "{\"#d\": \"%a\"}", v)
static inline void print_bool(bool v) { printf(v ? "true" : "false"); }
"""
MAIN = r"""
int main(int argc, char **argv) {
  const g_options options = {.threads = 2, .vector_bits = argc == 3 ? atoi(argv[1]) : -1};
  g_instance *g = g_create(G_INTERFACE, &options, NULL);
  const void *bytes;
  size_t size;
  FILE *file = fopen(argv[2], "wb");
  while (g_tick(g) < TICKS) {
    g_outputs outputs;
    if (step(g, &outputs) != G_OK) return fputs(g_message(g), stderr), 1;
    printf("{\"tick\": %d, \"#hash\": \"%016lx\"", g_tick(g) - 1, g_hash(g));
    print_outputs(&outputs);
    puts("}");
  }
  if (g_save(g, &bytes, &size) != G_OK || fwrite(bytes, size, 1, file) != 1) return 1;
  if (g_load(g, bytes, size) != G_OK || *g_message(g) != 0) return 1;
  g_destroy(g);
  return fclose(file);
}
"""


def words_of(name: str) -> str:
    return "_".join(re.findall("[A-Za-z0-9]+", name))


def say(text: str) -> str:
    return f"fputs({json.dumps(text)}, stdout); "


class Header:
    """The types of g.h."""

    def __init__(self, text: str) -> None:
        text = text.replace(" /* event */", "")
        self.structs = {name: body for name, body in re.findall(r"typedef struct (\w+) \{\n(.*?)\n\} \1;", text, re.S)}
        self.cases = {
            name: [case[len(name) + 1:] for case in re.findall(r"(\w+) =", body)]
            for body, name in re.findall(r"enum \{\n([^}]*)\};\ntypedef (?:int32_t|struct) (\w+)", text)
        }
        declared = re.findall(r"^typedef (?:int32_t|struct) (\w+)(?:;| \{)", text, re.M)
        self.order = declared[:declared.index("g_inputs")]

    def members(self, name: str) -> dict[str, tuple[str, str]]:
        """From the Toco name of each field, payload or port to its C type and name."""
        before = r"(\w+) value; \} " if name in ("g_inputs", "g_outputs") else r"^ +(\w+) "
        body = self.structs.get(name, "").replace("int32_t tag;\n  union", "")
        return {note or member: (kind, member)
                for kind, member, note in re.findall(before + MEMBER, body, re.M) if kind != "char"}

    def array(self, name: str) -> tuple[str, list[str]] | None:
        """The item's type, and the sizes from the outermost."""
        found = re.match(r"  const (\w+) \*items;.*\n  size_t (.*);", self.structs.get(name, ""))
        return (found[1], found[2].split(", ")[::-1]) if found else None

    def initializer(self, name: str, value: Any) -> str:
        if name in ("float", "double"):
            return float(value).hex().replace("nan", "NAN").replace("inf", "INFINITY")
        if name not in self.order:
            return f"({name}){int(value) % 2**64}u"
        if name == "g_text":
            return '{"' + "".join(f"\\{byte:03o}" for byte in value.encode()) + f'", {len(value.encode())}}}'
        if name in self.cases:
            case, payload = (value, None) if isinstance(value, str) else next(iter(value.items()))
            tag = f"{name}_{words_of(case)}"
            if payload is None:
                return f"{{.tag = {tag}}}" if name in self.structs else tag
            kind, member = self.members(name)[case]
            return f"{{.tag = {tag}, .as.{member} = {self.initializer(kind, payload)}}}"
        if array := self.array(name):
            rows, sizes = [value], ""
            for size in array[1]:
                sizes += f", .{size} = {len(rows[0]) if rows else 0}"
                rows = [item for row in rows for item in row]
            items = ", ".join(self.initializer(array[0], item) for item in rows)
            return "{" + (f"({array[0]}[]){{{items}}}" if rows else "NULL") + sizes + "}"
        fields = (f".{member} = {self.initializer(kind, value[field])}"
                  for field, (kind, member) in self.members(name).items())
        return "{" + (", ".join(fields) or "0") + "}"

    def printer(self, name: str) -> str:
        """Statements that print `v` as JSON."""
        if name == "g_text":
            each = 'for (size_t i = 0; i < v.size; ++i) printf("%02x", (unsigned char)v.bytes[i]); '
            return "if (v.bytes[v.size] != 0) abort(); " + say('{"#text": "') + each + say('"}')
        if name in self.cases:
            payloads = {words_of(case): each for case, each in self.members(name).items()}
            code = f"switch ({'v.tag' if name in self.structs else 'v'}) {{ "
            for case in self.cases[name]:
                kind, member = payloads.get(case, ("", ""))
                code += f"case {name}_{case}: " + say(f'{{"#case": ["{case}", ')
                code += (f"print_{kind}(v.as.{member}); " if kind else say("null")) + say("]}") + "break; "
            return code + "}"
        if array := self.array(name):
            code = f"print_{array[0]}(*v.items++); "
            for size in reversed(array[1]):
                loop = f"for (size_t {size} = 0; {size} < v.{size}; ++{size}) {{ if ({size}) {say(',')}{code}}} "
                code = "{ " + say("[") + loop + say("]") + "} "
            return code
        fields = (say(f'"{field}": ') + f"print_{kind}(v.{member}); " for field, (kind, member) in self.members(name).items())
        return "(void)v; " + say("{") + say(",").join(fields) + say("}")

    def host(self, ticks: int, lines: list[dict[str, Any]]) -> str:
        code = START + f"#define TICKS {ticks}\n"
        for name in self.order:
            code += f"static inline void print_{name}({name} v) {{ {self.printer(name)} }}\n"
        code += "static void print_outputs(const g_outputs *o) {\n"
        for port, (kind, member) in self.members("g_outputs").items():
            code += f"  if (o->{member}.present) {{ " + say(f', "{port}": ') + f"print_{kind}(o->{member}.value); }}\n"
        code += "  (void)o;\n}\nstatic g_status step(g_instance *g, g_outputs *o) {\n"
        ports = self.members("g_inputs")
        for line in lines:
            given = ", ".join(f".{ports[port][1]} = {{true, {self.initializer(ports[port][0], value)}}}"
                              for port, value in line.items() if port != "tick")
            code += f"  if (g_tick(g) == {line['tick']}) return g_step(g, &(g_inputs){{{given or 0}}}, o);\n"
        return code + "  return g_step(g, NULL, o);\n}\n" + MAIN


def is_same(got: Any, wanted: Any) -> bool:
    if isinstance(got, list):
        return len(got) == len(wanted) and all(map(is_same, got, wanted))
    if not isinstance(got, dict):
        return got == wanted
    for form in "fd":
        if f"#{form}" in got:
            pair = float.fromhex(got[f"#{form}"]), float(wanted)
            return all(map(math.isnan, pair)) or struct.pack(form, pair[0]) == struct.pack(form, pair[1])
    if "#text" in got:
        return bytes.fromhex(got["#text"]).decode(errors="replace") == wanted
    if "#case" in got:
        case, payload = (wanted, None) if isinstance(wanted, str) else next(iter(wanted.items()))
        return is_same(got["#case"], [words_of(case), payload])
    return got.keys() == wanted.keys() and all(is_same(got[key], wanted[key]) for key in got)


def lines_of(text: str) -> list[dict[str, Any]]:
    return [json.loads(line) for line in text.split("\n") if line.strip()]


def compare(toco: str, target: str, program: Path, folder: Path) -> None:
    ticks = int(program.read_text().split("\n")[0].removeprefix("# ticks:"))
    script = program.with_suffix(".input.jsonl")
    inputs = ["--input", script] if script.exists() else []
    wanted = lines_of(call(toco, "run", program, "--headless", "--ticks", ticks, "--hash", "--backend", "cpu",
                           "--threads", 1, "--save", folder / "run.save", *inputs).stdout)
    call(toco, "build", program, "--lib", "--target", target, "-o", folder / "g")
    header = Header((folder / "g.h").read_text())
    (folder / "main.c").write_text(header.host(ticks, lines_of(script.read_text()) if inputs else []))
    host = build_host(folder / "main.c", [folder / "libg.a"], "-Wno-unused-function", target=target)
    for bits in TARGETS[target].vector_bits:
        got = lines_of(call(*TARGETS[target].runner, host, bits, folder / "host.save").stdout)
        assert len(got) == len(wanted) == ticks
        for ours, theirs in zip(got, wanted):
            for port in (ours.keys() | theirs.keys()) - {"screen", "sound"}:
                assert port in ours and port in theirs and is_same(ours[port], theirs[port]), (
                    f"{program}: with vector_bits {bits}, `{port}` on tick {ours['tick']} is\n"
                    f"{str(ours.get(port))[:2000]}\nand not\n{str(theirs.get(port))[:2000]}")
        assert (folder / "host.save").read_bytes() == (folder / "run.save").read_bytes(), f"{program}: saves differ"
    print(f"{program.name}: {ticks} ticks alike on {target}, up to the hash {wanted[-1]['#hash']}", flush=True)


if __name__ == "__main__":
    for path in sys.argv[3:]:
        with tempfile.TemporaryDirectory() as scratch:
            compare(sys.argv[1], sys.argv[2], Path(path), Path(scratch))

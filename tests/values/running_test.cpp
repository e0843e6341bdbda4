// Values and graphs inside one process. The tests of std.value, std.graph and std.mods hold the plain cases.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <atomic>
#include <random>
#include <thread>

#include "compiler/compile.h"
#include "compiler/graph/report.h"
#include "compiler/quote/sealed.h"
#include "compiler/quote/source_of.h"
#include "compiler/quote/tree_of.h"
#include "compiler/text/load.h"
#include "stdlib/embedded.h"
#include "vm/format.h"
#include "vm/history.h"
#include "vm/scratch_folder.h"
#include "vm/state_hash.h"
#include "vm/text_file.h"
#include "vm/values/json.h"
#include "vm/values/typed.h"

namespace toco {
namespace {

using testing::HasSubstr;

std::shared_ptr<Program> compiled(const std::string& source, Backend backend = Backend::Interpreter,
                                  const std::filesystem::path& as_if = "main.toco") {
  Diagnostics diagnostics;
  const Project project = load_source("use std.graph\nuse std.value\n" + source, diagnostics, as_if);
  std::shared_ptr<Program> program = compile(project, {.backend = backend, .cache = false}, diagnostics);
  if (program == nullptr) throw Error(render(project, diagnostics));
  return program;
}

std::string outputs_of(const Machine& machine) {
  std::string text;
  for (const OutputSlot& slot : machine.info().outputs) {
    if (const Word* leaves = machine.read(slot))
      append_text(text += text.empty() ? "" : " | ", *slot.type, leaves);
  }
  return text;
}

std::string first_tick(const std::string& source, std::size_t memory_limit = default_memory_limit,
                       const std::filesystem::path& as_if = "main.toco") {
  Machine machine(compiled(source, Backend::Interpreter, as_if),
                  {.threads = 1, .memory_limit = memory_limit});
  machine.step();
  return outputs_of(machine);
}

std::string compile_error(const std::string& source) {
  try {
    compiled(source);
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

std::string random_json(std::mt19937& random, int depth) {
  constexpr const char* atoms[] = {"null", "true", "0",      "-7",   "18446744073709551615",
                                   "-0.0", "0.1",  "1e+300", "\"\"", "\"é\\n\\u0000\"",
                                   "{}",   "[]"};
  if (depth == 0 || random() % 3 == 0) return atoms[random() % std::size(atoms)];
  const bool keyed = random() % 2 == 0;
  std::string json = keyed ? "{" : "[";
  for (auto left = 1 + random() % 4; left > 0; --left) {
    if (keyed) json += '"' + std::string(random() % 3 * 200, 'k') + "\": ";
    json += random_json(random, depth - 1) + (left > 1 ? ", " : "");
  }
  return json + (keyed ? "}" : "]");
}

TEST(Values, JsonComesBackAsItWasWritten) {
  std::mt19937 random(1);
  for (int k = 0; k < 500; ++k) {
    const std::string json = random_json(random, 4);
    ASSERT_EQ(values::to_json(values::View(values::from_json(parse_json(json)))), json);
  }
}

TEST(Values, DamagedBytesReadAsSomeValue) {
  std::mt19937 random(2);
  TypeTable types;
  const Type* rows = types.array(types.array(values::make_value_type(types)));
  Heap heap;
  for (int k = 0; k < 2000; ++k) {
    std::string bytes = values::from_json(parse_json("[" + random_json(random, 3) + "]"));
    bytes[random() % bytes.size()] = static_cast<char>(random());
    if (k % 4 == 0) bytes.resize(random() % bytes.size());
    const values::View damaged(bytes);
    ASSERT_NO_THROW(parse_json(values::to_json(damaged)));
    Word leaf = 0;
    if (values::read_typed(damaged, *rows, heap, &leaf).empty()) release(as_array(leaf));
    ASSERT_EQ(heap.live_bytes(), 0);
  }
}

TEST(Values, EveryF32ComesBack) {
  std::mt19937 random(3);
  TypeTable types;
  Heap heap;
  for (int k = 0; k < 5000; ++k) {
    // Rounding the shortest digits of the first one twice gives its neighbour.
    const Word before = k == 0 ? to_word(7.038531e-26F) : random() & 0xff7fffff;
    values::Writer out;
    values::write_typed(out, *types.scalar(Scalar::F32), &before, values::Floats::AsPrinted);
    Word after = 0;
    ASSERT_EQ(values::read_typed(values::View(out.finish()), *types.scalar(Scalar::F32), heap, &after), "");
    ASSERT_EQ(after, before);
  }
}

TEST(Values, ATypeOfTheUsersHidesIt) {
  EXPECT_EQ(first_tick("type value = {n: i32}\nlet v: value = {n: 2}\nout v"), R"({"n": 2})");
}

TEST(Values, TheyAreOpaque) {
  EXPECT_THAT(compile_error("out n = ordinal(value.of(1))"), HasSubstr("must be an enum, but is value"));
  EXPECT_THAT(compile_error("out n = native_call(\"peek\", {of: 1})"),
              HasSubstr("no native function `peek`"));
}

TEST(Values, TheirLimitsEndTheRunAsAnArraysDo) {
  EXPECT_THAT([] { first_tick("out v = loop(600, value.NONE, v => value.of([v]))"); },
              testing::ThrowsMessage<Error>(HasSubstr("a value nests past the limit of 512 levels")));
  EXPECT_THAT(first_tick("let deep = loop(600, \"\", t => \"[{t}]\")\nout e = value.json_error(deep)"),
              HasSubstr("512 levels"));
}

TEST(Graphs, EveryStandardModuleSurvivesTheTripThroughATree) {
  for (const auto& [key, source] : embedded_modules()) {
    const values::Tree tree = quoting::parse_tree(source);
    const std::optional<values::Tree> read = values::read_tree(values::View(values::write_tree(tree)));
    ASSERT_TRUE(read.has_value()) << key;
    EXPECT_TRUE(quoting::parse_tree(quoting::source_of(read.value_or(values::Tree{}))) == tree) << key;
  }
}

TEST(Graphs, AQuoteTakesAlongModulesTypesAndFunctionsThatWerePassed) {
  const ScratchFolder folder;
  replace_file(folder / "shapes.toco",
               "type Shape = enum {dot, ring: f32}\nlet k = 10\n"
               "fn area(s: Shape): f32 = s.ring * k else length(vec2(3, 4))");
  const std::string source = R"toco(use "shapes.toco"
use std.list as seq
let k = 2
fn length(x) = 1000
fn quoted(g) = graph.quote((s, xs) => g(shapes.area(s) + shapes.area(shapes.Shape.dot)) * k + length(0) + seq.last(xs))
fn total(s: shapes.Shape, k = 3) = shapes.area(s) + shapes.k * k
out sum = graph.run(graph.quote(total), {s: shapes.Shape.ring(2), spare: "x"}, 0.0).result
let start = graph.parse("() => main(shapes_Shape.ring(1), [0.5])")
out mixed = graph.run(graph.define(quoted(x => x + 1), "start", start), {}, 0.0, function: "start").result)toco";
  EXPECT_EQ(first_tick(source, default_memory_limit, folder / "main.toco"), "50.0 | 1032.5");
}

TEST(Graphs, CapturedValuesKeepTheirTypesAndBits) {
  EXPECT_EQ(
      first_tick(R"(state s = {far: 1.0 / 0, big: u64(18446744073709551615), xs: [f64(-0.1)], name: "\{a}"}
out same = graph.run(graph.quote(() => s), {}, s).result == s)"),
      "true");
  EXPECT_THAT(compile_error("state g = grid(1, 1, (x, y) => 0)\nout q = graph.quote(() => g)"),
              HasSubstr("a quoted function cannot capture `g`, which is [i32, 2]"));
}

TEST(Graphs, EnumsAndGridsGoInAndOut) {
  EXPECT_EQ(first_tick(R"(type Mood = enum {calm, wild: f32}
let moods = grid(2, 1, (x, y) => Mood.wild(1.5) when x == 1 else Mood.calm)
out same = graph.run("g => g", moods, moods).result
out loose = graph.run("(a, b) => [value.count(a), value.count(b)]", value.from_json("\{\"a\": [1], \"b\": 2}"), [0]).result)"),
            R"([["calm", {"wild": 1.5}]] | [1, 0])");
}

TEST(Graphs, CodeReachesNoFileAndNoAsset) {
  const ScratchFolder folder;
  replace_file(folder / "secret.toco", "let word = 7");
  const std::string use = "use \"" + (folder / "secret.toco").string() + "\"\nout n = secret.word";
  EXPECT_THAT(quoting::check_sealed({use}),
              HasSubstr("line 1, column 5: code that is run as a value can use only"));
  EXPECT_THAT(quoting::check_sealed({"out a = asset(\"hero.png\")"}), HasSubstr("has no assets"));
  EXPECT_THAT(first_tick("let secret = 1\nout e = graph.run(\"secret\", {}, 0).error\nout secret"),
              HasSubstr("`secret` is not defined"));
}

// They are values, so other words would change the hashes of states that keep them.
TEST(Graphs, ErrorsSpellVectorsOut) {
  EXPECT_THAT(quoting::check_sealed({.source = "let p: vec2 = 1\nout p"}),
              HasSubstr("`p` is {x: f32, y: f32}, but receives an integer literal"));
}

TEST(Graphs, ACountTooLargeToReadIsNotTakenForZero) {
  const auto test_for = [](const std::string& ticks) {
    return quoting::source_of({"test", "t", {{"integer", ticks}, {"block"}}});
  };
  EXPECT_THAT(test_for("12"), HasSubstr("for 12 "));
  EXPECT_THAT([&] { test_for("18446744073709551616"); },
              testing::ThrowsMessage<Error>(HasSubstr("cannot be written")));
}

TEST(Graphs, CodeThatPassesALimitIsAnErrorValue) {
  EXPECT_EQ(
      first_tick("out e = graph.run(\"n => sort(range(n), x => -x)[0]\", 9000000, 0).error\nout after = 1",
                 16 << 20),
      "`range` passes the limit on memory or on size | 1");
  EXPECT_THAT(first_tick("let big = loop(23, \" \", t => t ++ t)\nout e = graph.check(big)"),
              HasSubstr("past the limit of 4 MiB"));
  EXPECT_THAT(
      first_tick(
          R"(let again = "code => graph.run(code, \{code}, \"\").result else graph.run(code, \{code}, \"\").error"
out e = graph.run(again, {code: again}, "").result)"),
      HasSubstr("past the limit of 4 levels"));
}

TEST(Graphs, CancellingTheHostEndsCodeThatNeverWould) {
  Machine machine(compiled(R"toco(out n = graph.run(
  "n => loop(n, 1, (a, i) => loop(n, a, (b, j) => b * b + j))", 2000000000 * tick, 0).result)toco"),
                  {.threads = 1});
  machine.step();  // It is compiled now.
  std::atomic<bool> ended = false;
  const std::jthread canceller([&] {
    while (!ended) {
      std::this_thread::sleep_for(std::chrono::milliseconds(20));
      machine.cancel();
    }
  });
  EXPECT_THROW(machine.step(), Cancelled);
  ended = true;
}

constexpr const char* breeding = R"(use std.mods
let steps = [graph.quote((a, b) => a + b), graph.quote(a => a * 1.5)]
state formula = graph.variable("x")
state total = 0.0
next formula = graph.cross(graph.op("-", [formula, formula]), graph.grow(steps, [formula], 1, tick), tick) when tick % 4 == 0
let counter = {name: "a", text: "in t: f32  state sum = 0.1  next sum = sum + t  out sum", error: ""}
next total = graph.run(graph.lambda(["x"], formula), f32(tick), 0.0).result + mods.run({t: total}, {sum: 0.0}, [counter])[0].outputs.sum
out total
out size = len(graph.nodes(formula)))";

TEST(Graphs, BothBackEndsAndARewindGiveTheSameStates) {
  Machine reference(compiled(breeding), {.threads = 1});
  Machine machine(compiled(breeding, Backend::Cpu), {.threads = 2});
  History history(machine);
  StateHasher hasher(machine);
  std::vector<std::uint64_t> hashes;
  for (int tick = 0; tick < 10; ++tick) {
    reference.step();
    history.step();
    ASSERT_EQ(outputs_of(machine), outputs_of(reference));
    hashes.push_back(hasher.hash());
    ASSERT_EQ(hashes.back(), StateHasher(reference).hash());
  }
  EXPECT_NE(outputs_of(machine).substr(0, 3), "0.0");
  for (const int tick : {6, 1, 10, 4}) {
    history.seek(tick);
    EXPECT_EQ(hasher.hash(), hashes[tick - 1]) << tick;
  }
}

TEST(Graphs, CodeIsCompiledOnce) {
  int made = 0;
  const auto make = [&] {
    ++made;
    return quoting::Code{"out n = 1"};
  };
  const auto first = quoting::compile_sealed("once", make);
  EXPECT_NE(first->program, nullptr);
  EXPECT_EQ(quoting::compile_sealed("once", make), first);
  EXPECT_EQ(made, 1);
}

}  // namespace
}  // namespace toco

// The machine, input scripts, hashes and the headless loop, on programs that are written in C++.
#include "vm/machine.h"

#include <gmock/gmock.h>

#include <cmath>

#include "tests/vm/arrays.h"
#include "vm/headless.h"

namespace toco {
namespace {

using testing::HasSubstr;
using testing::StartsWith;
using testing::ThrowsMessage;

/// in step: i32 = 1    in word: event text    state total = 10    next total = total + step
/// out total           out said = word        out screen = total
class Adder : public Program {
 public:
  enum Offset : std::uint8_t { Step = 0, Heard = 2, State = 4, Total = 6, Said = 9, Screen = 12, End = 15 };

  Adder() {
    layout.types = std::make_shared<TypeTable>();
    const Type* i32 = layout.types->scalar(Scalar::I32);
    const Type* text = layout.types->text();
    layout.inputs = {{{"step", i32, Step}}, {{"word", text, Heard}, true}};
    layout.states = {{{"total", i32, State}, {1}, false, std::vector<Word>{10}}};
    layout.outputs = {{{"total", i32, Total}, Total + 2},
                      {{"said", text, Said}, Said + 2},
                      {{"screen", i32, Screen}, Screen + 2}};
    layout.memory_words = End;
    layout.sites = {"my: game.toco:3:9: grid"};
  }

  [[nodiscard]] const ProgramInfo& info() const override { return layout; }

  void start(Frame& frame) override {
    if (frame.memory[Step] == 0) frame.memory[Step + 1] = 1;
  }

  void step(Frame& frame) override {
    Word* memory = frame.memory;
    const auto send = [&](Offset output, Word value) {
      if (memory[output + 2] == 0) return false;
      EXPECT_EQ(memory[output] | memory[output + 1], 0U);
      memory[output] = 1;
      memory[output + 1] = value;
      ++sent;
      return true;
    };
    if (frame.tick == failing_tick) {
      frame.site = 0;
      frame.heap->allocate(frame.heap->layout(Scalar::U8), {65536, 65536, unused_size});
    }
    send(Total, memory[State + 1]);
    send(Screen, memory[State + 1]);
    if (memory[Heard] != 0 && send(Said, memory[Heard + 1])) retain(as_array(memory[Heard + 1]));
    memory[State + 1] += memory[Step + 1];
  }

  ProgramInfo layout;
  int sent = 0;
  int failing_tick = -1;
};

class Headless : public testing::Test {
 protected:
  std::string run(std::string_view lines, const HeadlessOptions& options) {
    InputScript script(lines, "in.jsonl", machine);
    std::string out;
    run_headless(machine, script, options, [&](std::string_view line) { out += line; });
    return out;
  }

  std::string refusal(std::string_view lines) {
    try {
      return run(lines, {});
    } catch (const PlacedError& error) {
      EXPECT_EQ(machine.tick(), 0);
      return error.what();
    }
  }

  std::shared_ptr<Adder> program = std::make_shared<Adder>();
  Machine machine{program};
};

TEST_F(Headless, InputsHoldAndEventsLastOneTick) {
  EXPECT_EQ(run("{\"tick\": 2, \"step\": 5}\r\n \r\n{\"word\": \"hi\", \"tick\": 1}", {.ticks = 5}),
            R"({"tick": 0, "total": 10}
{"tick": 1, "total": 11, "said": "hi"}
{"tick": 2, "total": 12}
{"tick": 3, "total": 17}
{"tick": 4, "total": 22}
)");
  EXPECT_EQ(machine.heap().live_bytes(), 0U);
}

TEST_F(Headless, AnInputOnTheFirstTickReplacesTheDefault) {
  EXPECT_EQ(run(R"({"tick": 0, "step": 0})", {.ticks = 3, .print = Print::Last}),
            "{\"tick\": 2, \"total\": 10}\n");
}

TEST_F(Headless, ComputesOnlyWhatIsPrinted) {
  EXPECT_EQ(run(R"({"tick": 50, "step": 2, "word": "lost"})", {.ticks = 100, .print = Print::Last}),
            "{\"tick\": 99, \"total\": 158}\n");
  EXPECT_EQ(program->sent, 1);
  EXPECT_EQ(run("", {.ticks = 10, .print = Print::None, .last_screen = true}), "");
  EXPECT_EQ(program->sent, 2);
  EXPECT_EQ(*machine.read(*machine.find_output("screen")), 178U);
  EXPECT_EQ(machine.read(*machine.find_output("total")), nullptr);
}

TEST_F(Headless, ALimitNamesTheNode) {
  program->failing_tick = 2;
  EXPECT_THAT([&] { run("", {.ticks = 5}); },
              ThrowsMessage<PlacedError>(
                  StartsWith("my: game.toco:3:9: error[limit]: in `grid` on tick 2: an array of")));
}

TEST_F(Headless, BadLinesAreRefusedBeforeTheFirstTick) {
  EXPECT_EQ(refusal("\n{\"tick\": 900, \"stpe\": 1}"),
            R"(in.jsonl:2:1: error[input]: the program has no input "stpe"; did you mean "step"?)");
  EXPECT_THAT(refusal(R"({"tick": 0, "word": null})"),
              HasSubstr("input `word` needs a text in double quotes, but is given null; to send nothing"));
  EXPECT_THAT(refusal(R"({"step": 1})"), HasSubstr(R"(needs one "tick")"));
  for (const std::string tick : {"-1", "1.5", "\"1\"", "2147483647"}) {
    EXPECT_THAT(refusal("{\"tick\": " + tick + "}"),
                HasSubstr("`tick` needs a whole number from 0 to 2147483646"));
  }
  EXPECT_THAT(refusal("[1]"), HasSubstr("one JSON object"));
  EXPECT_THAT(refusal("{\n\"tick\": 1\n}"), HasSubstr("one whole JSON object"));
  EXPECT_THAT(
      refusal("{\"tick\": 1, \"step\": 1}\n{\"tick\": 1, \"step\": 2}"),
      StartsWith("in.jsonl:2:1: error[input]: input `step` is given twice for tick 1, first on line 1"));
}

/// A program whose states are set from outside.
class Holder : public Program {
 public:
  [[nodiscard]] const ProgramInfo& info() const override { return layout; }
  void start(Frame& frame) override { fill(frame); }
  void step(Frame& /*frame*/) override {}

  ProgramInfo layout;
  std::function<void(Frame&)> fill;
};

struct Held {
  std::vector<float> floats;
  float number = 0;
  Word local = 0;
  bool other_layout = false;
};

std::uint64_t hash_of(const Held& held) {
  TypeTable types;
  const Type* f32 = types.scalar(Scalar::F32);
  const std::size_t base = held.other_layout ? 7 : 0;
  const auto program = std::make_shared<Holder>();
  program->layout.states = {
      {{"a", types.array(f32), base}, {base}}, {{"b", f32, base + 2}}, {{"c", f32, base + 4}, {}, true}};
  if (held.other_layout) std::ranges::reverse(program->layout.states);
  program->layout.memory_words = base + 6;
  program->fill = [&](Frame& frame) {
    if (!held.floats.empty() || held.other_layout) {
      frame.memory[base + 1] = to_word(make_array(*frame.heap, Scalar::F32, held.floats));
    }
    frame.memory[base + 3] = to_word(held.number);
    frame.memory[base + 5] = held.local;
  };
  Machine machine(program);
  machine.step();
  return StateHasher(machine).hash();
}

TEST(StateHash, IsTheSameInEveryRelease) {
  // The XXH3 of the i32s 2, 0, 0 and the f32s 1, 2, 3.
  EXPECT_EQ(hash_of({{1, 2}, 3}), 0x51c433cc9c562aecU);
}

TEST(StateHash, FollowsValuesAndNothingElse) {
  EXPECT_EQ(hash_of({}), hash_of({.local = 5, .other_layout = true}));
  EXPECT_EQ(hash_of({{1, NAN}, NAN}), hash_of({{1, -NAN}, std::nanf("7"), 0, true}));
  EXPECT_NE(hash_of({}), hash_of({.number = -0.0F}));
  EXPECT_NE(hash_of({}), hash_of({{0}}));
  EXPECT_NE(hash_of({{1, 2}}), hash_of({{2, 1}}));
}

}  // namespace
}  // namespace toco

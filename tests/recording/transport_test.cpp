#include "runtime/transport.h"

#include <gmock/gmock.h>

#include <random>

#include "runtime/time_controls.h"
#include "tests/runtime/compiled.h"
#include "vm/headless.h"
#include "vm/scratch_folder.h"

namespace toco {
namespace {

using testing::Contains;
using testing::HasSubstr;
using Mode = Transport::Mode;

constexpr PixelSize window{1280, 720};

/// Its picture shows the tick, and its state depends on every key that was ever held.
std::string game(const std::string& stride, const std::string& more = "") {
  return R"(
    use std.draw
    use std.input
    state x = 0
    state seen: [i32] = []
    next x = x + ()" +
         stride + R"( when input.held(input.Key.a) else 1)
    next seen = seen ++ [tick] when input.pressed(input.Key.a) or input.wheel().y != 0
    out x
    out seen
    out screen = [draw.circle(vec2(0, 0), f32(tick), draw.WHITE)]
  )" + more;
}

Build build_of(const store::Value& source) {
  static std::map<std::string, std::shared_ptr<Program>> programs;
  std::shared_ptr<Program>& program = programs[source.as_text()];
  if (!program) program = compiled(source.as_text());
  return {program, source};
}

Build build_of(const std::string& source) { return build_of(store::Value::text(source)); }

/// The lines of a recording's ticks.
std::vector<std::string> replayed(const Recording& recording) {
  const Build first = build_of(recording.takes.front().program);
  Machine machine(first.program);
  Session session(machine, first.source, false, {});
  Replay replay(
      recording, [](const store::Value& source) { return build_of(source); },
      [](const std::string& warning) { ADD_FAILURE() << warning; });
  TickPrinter printer(machine, true);
  std::vector<std::string> lines;
  while (replay.ticks_left() > 0) {
    replay.step(session);
    lines.emplace_back(printer.line());
  }
  return lines;
}

/// A game with history and a recording, as a window would run it.
struct Deck {
  void run(int frames) {
    for (; frames > 0; --frames) transport.advance(1, window, true);
  }
  void hold(bool down) { transport.game().input().set_key(key_named("a").value(), down); }
  [[nodiscard]] double shown_tick() { return transport.game().picture().commands.at(0).radius; }
  Recording recording() {
    session.finish_recording();
    return read_recording(folder / "recording");
  }

  ScratchFolder folder;
  Build first = build_of(game("10"));
  Machine machine{first.program};
  Session session{machine, first.source, false, {.history = true, .record = folder / "recording"}};
  TickPrinter printer{machine, true};
  std::vector<std::string> lines;
  std::vector<std::string> reports;
  std::vector<Take> tests;
  std::optional<Edit> edit;
  Transport transport{session,
                      {.after_tick = [this] { lines.emplace_back(printer.line()); },
                       .next_edit = [this] { return std::exchange(edit, std::nullopt); },
                       .report = [this](const std::string& line) { reports.push_back(line); },
                       .quick_save = folder / "quick",
                       .save_test =
                           [this](const Take& span) {
                             tests.push_back(span);
                             return "test";
                           }}};
};

TEST(Transport, StepsAndPlaysBothWaysWithoutPrintingATickTwice) {
  Deck deck;
  deck.run(20);
  deck.transport.step(-5);
  deck.run(3);
  EXPECT_EQ(deck.shown_tick(), 14);
  deck.transport.set_mode(Mode::Backward);
  deck.run(4);
  EXPECT_EQ(deck.shown_tick(), 10);
  deck.run(30);
  EXPECT_EQ(deck.shown_tick(), 0);
  EXPECT_EQ(deck.transport.mode(), Mode::Paused);
  deck.transport.set_mode(Mode::Forward);
  deck.run(30);
  EXPECT_EQ(deck.shown_tick(), 19);
  EXPECT_EQ(deck.lines.size(), 20);
  deck.transport.step(1);
  deck.run(3);
  EXPECT_EQ(deck.shown_tick(), 20);
  EXPECT_EQ(deck.recording().takes.size(), 1);
}

TEST(Transport, ResumingInThePastKeepsTheOldFutureAndTakesTheKeysOfNow) {
  Deck deck;
  deck.hold(true);
  deck.run(10);
  deck.hold(false);
  deck.run(1);
  const BranchId old = deck.session.history()->branch().id;
  deck.transport.go_to(old, 5);
  deck.transport.set_mode(Mode::Live);
  deck.run(6);
  EXPECT_EQ(output(deck.machine, "x"), 55);
  EXPECT_EQ(deck.session.parent_of(deck.session.history()->branch().id), old);
  deck.transport.switch_branch(1);
  EXPECT_EQ(output(deck.machine, "x"), 100);
}

TEST(Transport, AnEditKeepsTheStateAndIsAppliedAgainAfterRewindingPastIt) {
  Deck deck;
  deck.hold(true);
  deck.run(4);
  deck.edit = {build_of(game("1000"))};
  deck.run(2);
  EXPECT_EQ(output(deck.machine, "x"), 1040);
  const BranchId old = deck.session.history()->branch().id;
  deck.transport.step(-4);
  EXPECT_EQ(deck.machine.program(), deck.first.program);
  deck.transport.set_mode(Mode::Live);
  deck.run(2);
  EXPECT_EQ(output(deck.machine, "x"), 1020);
  EXPECT_EQ(deck.session.parent_of(deck.session.history()->branch().id), old);
}

TEST(Transport, AFaultyEditIsShownWhileTheGameRunsOn) {
  Deck deck;
  deck.edit = {.errors = "a.toco:1:1: error[syntax]: no"};
  deck.run(2);
  EXPECT_THAT(deck.transport.notices().error(), HasSubstr("error[syntax]"));
  deck.edit = {build_of("out screen = 3")};
  deck.run(2);
  EXPECT_THAT(deck.transport.notices().error(), HasSubstr("screen"));
  EXPECT_EQ(deck.shown_tick(), 3);
  deck.edit = {build_of("state x = \"text\"\nout x")};
  deck.run(1);
  EXPECT_EQ(deck.transport.notices().error(), "");
  EXPECT_THAT(deck.reports, Contains(HasSubstr("`x` is reset")));
}

TEST(Transport, ATickThatFailsWaitsForAnEdit) {
  Deck deck;
  deck.run(3);
  deck.edit = {build_of(game("10",
                             "state g = grid(1, 1, (a, b) => a)\n"
                             "next g = grid(65536 + tick, 65536, (a, b) => a)\nout g"))};
  deck.run(3);
  EXPECT_EQ(deck.machine.tick(), 3);
  EXPECT_THAT(deck.transport.notices().error(), HasSubstr("error[limit]"));
  deck.edit = {build_of(game("20"))};
  deck.run(2);
  EXPECT_EQ(output(deck.machine, "x"), 4);
  EXPECT_EQ(replayed(deck.recording()), deck.lines);
}

TEST(Transport, ATestSpansFromTheMarkButNotAcrossAnEdit) {
  Deck deck;
  deck.run(5);
  deck.transport.set_mark();
  deck.hold(true);
  deck.run(5);
  deck.transport.save_test();
  deck.edit = {build_of(game("20"))};
  deck.run(3);
  deck.hold(false);
  deck.run(3);
  deck.transport.save_test();
  ASSERT_EQ(deck.tests.size(), 2);
  EXPECT_EQ(replayed({.takes = {deck.tests[0]}}),
            std::vector(deck.lines.begin() + 5, deck.lines.begin() + 10));
  EXPECT_EQ(replayed({.takes = {deck.tests[1]}}), std::vector(deck.lines.begin() + 10, deck.lines.end()));
  EXPECT_EQ(deck.recording().takes.size(), 1);
}

TEST(Transport, AnyPlayIsReplayedLineForLine) {
  const std::array builds{build_of(game("10")), build_of(game("7", "state y = tick\nnext y = y + x\nout y")),
                          build_of("state x = 0\nnext x = x - 1\nout x")};
  for (unsigned seed = 0; seed < 12; ++seed) {
    std::mt19937 random(seed);
    const auto below = [&](unsigned limit) { return static_cast<int>(random() % limit); };
    Deck deck;
    for (int action = 0; action < 120; ++action) {
      deck.transport.advance(below(4), window, true);
      switch (below(12)) {
        case 0: deck.transport.step(below(20) - 14); break;
        case 1: deck.transport.set_mode(static_cast<Mode>(below(4))); break;
        case 2: deck.transport.switch_branch(1); break;
        case 3: deck.transport.quick_save(); break;
        case 4: deck.transport.quick_load(); break;
        case 5: deck.edit = {builds.at(below(builds.size()))}; break;
        case 6: deck.transport.game().input().turn_wheel({0, 1}); break;
        case 7: deck.transport.save_test(); break;
        case 8:
        case 9: deck.hold(below(2) == 0); break;
        default: deck.transport.set_mode(Mode::Live); break;
      }
    }
    ASSERT_GT(deck.lines.size(), 20);
    ASSERT_EQ(replayed(deck.recording()), deck.lines) << "seed " << seed;
  }
}

TEST(TimeControls, AClickOnTheTimelineGoesToThatTickAndOthersGoToTheGame) {
  Deck deck;
  TimeControls controls(deck.transport);
  deck.run(100);
  controls.draw(window);
  EXPECT_FALSE(controls.press({640, 670}));
  EXPECT_FALSE(controls.function_key(11, false, false));
  ASSERT_TRUE(controls.function_key(6, false, false));
  controls.draw(window);
  EXPECT_FALSE(controls.press({640, 300}));
  ASSERT_TRUE(controls.press({640, 665}));
  controls.follow_pointer();
  EXPECT_EQ(deck.machine.tick(), 50);
  controls.drag({5000, 0});
  controls.follow_pointer();
  EXPECT_EQ(deck.machine.tick(), 100);

  deck.transport.notices().set_error("Heading", std::string(5000, 'w') + "\xff\xc3\n\n");
  for (const PixelSize size : {PixelSize{1, 1}, PixelSize{64, 64}, PixelSize{7680, 4320}})
    EXPECT_FALSE(controls.draw(size).commands.empty());
}

TEST(TimeControls, WithoutHistoryTheGameGetsEveryKey) {
  Machine machine(build_of(game("10")).program);
  Session session(machine, {}, false, {});
  Transport transport(session, {});
  TimeControls controls(transport);
  EXPECT_FALSE(controls.function_key(6, false, false));
  EXPECT_TRUE(controls.draw(window).commands.empty());
}

}  // namespace
}  // namespace toco

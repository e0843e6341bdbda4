// The debugger's threads, with no window.
#include <fmt/core.h>

#include <future>

#include "compiler/text/load.h"
#include "graph-editor/inspect/debugger.h"
#include "graph-editor/inspect/node_text.h"
#include "graph-editor/inspect/pick.h"
#include "graph-editor/live/output_log.h"
#include "tests/document/support.h"
#include "vm/state_hash.h"

namespace toco::editor::inspect {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using Mode = Transport::Mode;
using State = Progress::State;

constexpr const char* endless = "loop(2000000000, tick, (a, i) => loop(2000000000, a, (b, j) => b * b + j))";

class Values : public testing::Test {
 protected:
  void SetUp() override { runner.set_paused(true); }

  void submit(const std::string& text) {
    Diagnostics diagnostics;
    runner.submit(revision = make_revision(load_source(text, diagnostics)));
    ASSERT_TRUE(eventually([&] { return runner.status().current; }));
  }
  Probe wire(std::string_view name) { return {node_named(*revision, name)}; }

  void on_game_thread(const std::function<void(Transport&)>& action) {
    std::promise<void> done;
    runner.post([&](Transport& transport) {
      action(transport);
      done.set_value();
    });
    done.get_future().wait();
  }
  bool stands_at(std::int32_t tick) {
    return eventually([&] { return runner.status().tick == tick && runner.status().mode == Mode::Paused; });
  }
  bool is_paused() {
    return eventually([&] { return runner.status().mode == Mode::Paused; });
  }
  /// All in one frame.
  bool step(std::int32_t ticks) {
    std::int32_t goal = 0;
    on_game_thread([&](Transport& transport) {
      goal = transport.session().machine().tick() + ticks;
      transport.step(ticks);
    });
    return stands_at(goal);
  }
  bool finds(const std::function<bool(const Findings&)>& condition) {
    return eventually([&] { return condition(debugger.findings()); });
  }
  testing::AssertionResult reads(const Probe& probe, const std::string& text) {
    std::string seen;
    const bool found = finds([&](const Findings& findings) {
      const auto answer = findings.answers->values.find(probe);
      if (answer == findings.answers->values.end() || !answer->second.current) return false;
      return (seen = answer->second.reading ? full_text(*answer->second.reading) : answer->second.failure) ==
             text;
    });
    return found ? testing::AssertionSuccess() : testing::AssertionFailure() << "it is " << seen;
  }
  Progress search(Quest quest) {
    quest.number = ++quests;
    debugger.wish({.quest = quest});
    finds(
        [&](const Findings& f) { return f.progress.number == quests && f.progress.state != State::Running; });
    return debugger.findings().progress;
  }
  Quest where(std::string formula) { return {.probe = {{Project::main, {}}}, .formula = std::move(formula)}; }

  Runner runner{"main.toco", [] {}};
  Debugger debugger{runner, "main.toco", [] {}};
  std::shared_ptr<const Revision> revision;
  std::uint64_t quests = 0;
};

TEST_F(Values, AreNotTakenWhileNoneIsWishedFor) {
  submit("state n = 0\nnext n = n + 1\nout n");
  ASSERT_TRUE(step(50));
  ASSERT_TRUE(step(-20));
  EXPECT_EQ(debugger.findings().ticks_inspected, 0U);
  debugger.wish({.values = {wire("n")}});
  ASSERT_TRUE(reads(wire("n"), "29"));
  debugger.wish({});
  ASSERT_TRUE(finds([](const Findings& findings) { return !findings.answers->tick; }));
  const std::uint64_t before = debugger.findings().ticks_inspected;
  runner.set_paused(false);
  ASSERT_TRUE(eventually([&] { return runner.status().tick > 45; }));
  EXPECT_EQ(debugger.findings().ticks_inspected, before);
}

TEST_F(Values, ChangeNeitherResultsNorHistory) {
  submit(R"(state cells = map(range(500), i => f32(i))
state names: [text] = []
let changed = set(cells, tick * 7 % 500, cells[tick % 600] + 0.5)
let total = sum(changed)
let rare = "t{tick}" when tick % 16 == 0
let never = total < 0
next cells = changed
next names = names ++ [rare]
out total)");
  const Wishes all{.values = {wire("changed"), wire("names"), wire("total")},
                   .plots = {wire("total")},
                   .flashes = {wire("rare")},
                   .breakpoints = {wire("never")},
                   .break_on_nan = true,
                   .profile = true};
  debugger.wish(all);
  runner.set_paused(false);
  ASSERT_TRUE(finds([](const Findings& f) { return f.answers->tick > 20 && !f.flashes->empty(); }));
  runner.set_paused(true);
  ASSERT_TRUE(is_paused());
  ASSERT_TRUE(finds([](const Findings& findings) { return findings.profile != nullptr; }));
  ASSERT_TRUE(step(100));
  const std::int32_t end = runner.status().tick;
  EXPECT_EQ(search({.probe = wire("names")}).state, State::Found);
  debugger.wish(all);
  on_game_thread(
      [&](Transport& transport) { transport.go_to(transport.session().history()->branch().id, end); });
  ASSERT_TRUE(finds([&](const Findings& findings) { return findings.answers->tick == end - 1; }));
  ASSERT_TRUE(step(30));

  Diagnostics diagnostics;
  Machine reference(compile(revision->project, {.backend = Backend::Interpreter}, diagnostics));
  while (reference.tick() < end + 30) reference.step();
  EXPECT_TRUE(reads(wire("total"), live::brief_text(*reference.info().outputs[0].type,
                                                    reference.read(reference.info().outputs[0]))));
  on_game_thread([&](Transport& transport) {
    EXPECT_EQ(StateHasher(transport.session().machine()).hash(), StateHasher(reference).hash());
    EXPECT_EQ(transport.session().history()->branches().size(), 1U);
    EXPECT_EQ(transport.session().history()->end(), end + 30);
  });
}

TEST_F(Values, AreOfTheProgramOfTheirTimeOrOfTheLatestEdit) {
  const auto program = [](int factor) {
    return fmt::format("state n = 0\nnext n = n + 1\nlet v = n * {}\nout v", factor);
  };
  submit(program(2));
  debugger.wish({.values = {wire("v")}});
  ASSERT_TRUE(step(11));
  ASSERT_TRUE(reads(wire("v"), "20"));
  submit(program(3));
  ASSERT_TRUE(reads(wire("v"), "30"));
  runner.tweak({{wire("3").node, 7}});
  ASSERT_TRUE(reads(wire("v"), "70"));
  runner.tweak({{wire("3").node, 8}});
  ASSERT_TRUE(reads(wire("v"), "80"));
  ASSERT_TRUE(step(10));
  ASSERT_TRUE(reads(wire("v"), "160"));
  runner.end_tweak();
  ASSERT_TRUE(reads(wire("v"), "60"));
  ASSERT_TRUE(step(-5));
  ASSERT_TRUE(reads(wire("v"), "120"));
  ASSERT_TRUE(step(-10));
  ASSERT_TRUE(reads(wire("v"), "10"));
  EXPECT_TRUE(debugger.findings().answers->earlier_program);
}

TEST_F(Values, ComeDespiteWiresThatNeverEnd) {
  submit(fmt::format("let a = {0}\nlet after = a + 1\nlet c = tick * 2\nlet huge = range(2000000000)\nout c",
                     endless));
  debugger.wish(
      {.values = {wire("a"), wire("after"), wire("c"), wire("huge")}, .plots = {wire("a"), wire("c")}});
  ASSERT_TRUE(step(5));
  ASSERT_TRUE(reads(wire("c"), "8"));
  ASSERT_TRUE(step(-2));
  ASSERT_TRUE(reads(wire("c"), "4"));
  EXPECT_TRUE(finds([&](const Findings& f) {
    return f.answers->values.at(wire("huge")).failure.find("memory") != std::string::npos;
  }));
  runner.set_paused(false);
  ASSERT_TRUE(finds([](const Findings& findings) { return findings.answers->tick > 20; }));

  debugger.wish({.breakpoints = {wire("after")}});
  ASSERT_TRUE(finds([](const Findings& findings) { return findings.halt.number == 1; }));
  EXPECT_THAT(debugger.findings().halt.failure, HasSubstr("too long"));
  ASSERT_TRUE(is_paused());
  EXPECT_TRUE(step(100));
  EXPECT_THAT(search({.probe = wire("a")}).failure, HasSubstr("too long"));
}

TEST_F(Values, ArePlottedIntoThePast) {
  submit("let v = {x: tick, y: -tick} when tick % 2 == 0\nout v");
  ASSERT_TRUE(step(1000));
  ASSERT_TRUE(step(-500));
  debugger.wish({.plots = {wire("v")}});
  ASSERT_TRUE(finds([&](const Findings& findings) {
    const auto plot = findings.plots->find(wire("v"));
    return plot != findings.plots->end() &&
           std::ranges::count(plot->second.samples, 2U, &Sample::lines) == 150;
  }));
  const Plot plot = debugger.findings().plots->at(wire("v"));
  EXPECT_EQ(plot.on_view, 499);
  EXPECT_EQ(plot.first, 260);
  EXPECT_THAT(plot.samples[298].numbers, ElementsAre(558, -558, 0, 0));
  EXPECT_EQ(runner.status().tick, 500);
}

TEST_F(Values, BreakOnExactlyTheTickAlsoAfterARestart) {
  submit("let due = tick % 40 >= 37\nstate x = 1.0\nnext x = x / f32(100 - tick) * 0\nout x");
  debugger.wish({.breakpoints = {wire("due")}, .break_on_nan = true});
  const auto run_on = [&] { on_game_thread([](Transport& transport) { transport.step(1000); }); };
  for (const std::int32_t tick : {37, 77, 100, 117}) {
    run_on();
    ASSERT_TRUE(stands_at(tick + 1));
    EXPECT_EQ(debugger.findings().halt.tick, tick);
    EXPECT_EQ(debugger.findings().halt.nan, tick == 100 ? "x" : "");
  }
  runner.restart();
  ASSERT_TRUE(stands_at(0));
  run_on();
  EXPECT_TRUE(stands_at(38));
}

TEST_F(Values, AreSearchedThroughEdits) {
  submit("let slow = tick / 3000\nlet same = [\"a\"]\nout slow");
  ASSERT_TRUE(step(5000));
  submit("let slow = tick / 3000\nlet same = [\"a\"]\nlet late = tick % 1000\nout slow");
  ASSERT_TRUE(step(3000));
  EXPECT_EQ(search({.probe = wire("same")}).state, State::NotFound);
  EXPECT_EQ(search({.probe = wire("slow")}).tick, 6000);
  EXPECT_TRUE(stands_at(6001));
  EXPECT_EQ(search({.probe = wire("slow"), .beyond = 6000}).tick, 3000);
  EXPECT_EQ(search(where("late == 7")).tick, 5007);
  Quest again = where("late >= 7");
  again.beyond = 5007;
  EXPECT_EQ(search(again).tick, 6007);
  EXPECT_EQ(search(where("slow when tick > 12")).tick, 13);
  EXPECT_EQ(search(where("slow > 5")).state, State::NotFound);
  EXPECT_THAT(search(where("slwo > 5")).failure, HasSubstr("slwo"));
  EXPECT_THAT(search(where("slow")).failure, HasSubstr("i32"));
  EXPECT_THAT(search(where("edge(slow > 0).rose")).failure, HasSubstr("state"));
  EXPECT_EQ(search(where("slow >")).state, State::Failed);
  EXPECT_TRUE(stands_at(14));
}

TEST(NodeText, IsTocoCutShort) {
  const std::pair<std::string, std::string> cases[] = {
      {"(a + 1) * -a > a - (1 - a)", "(a + 1) * -a > a - (1 - a)"},
      {"not (a > 1 or f(a, k: [1, 2])[0].x)", "not (a > 1 or f(a, k: [1, 2])[0].x)"},
      {"a + 1 + 2 + 3 + 4 + 5 + 6 + 7 + 8 + 9", "… + 3 + 4 + 5 + 6 + 7 + 8 + 9"},
  };
  for (const auto& [written, shown] : cases) {
    Diagnostics diagnostics;
    const graph::Graph graph = load_source("let a = 1\nout o = " + written, diagnostics)[Project::main].graph;
    EXPECT_EQ(node_text(graph, graph[graph[graph::Graph::root].members[1]].inputs[0].from), shown);
  }
}

TEST(Picking, FollowsTheShapesThatAreSeen) {
  using enum Picture::Shape;
  constexpr Rgba white = 0xffffffff;
  const Picture picture{
      .commands = {{.at = {0, 0}, .size = {100, 100}, .color = white, .radius = 50, .item = 1},
                   {.at = {100, 100}, .size = {-100, -100}, .color = white, .stroke = 4, .item = 2},
                   {.shape = Line, .at = {0, 0}, .size = {100, 100}, .color = white, .stroke = 6, .item = 3},
                   {.at = {0, 0}, .size = {900, 900}, .color = 0xffffff00, .item = 4},
                   {.shape = Text, .at = {600, 300}, .size = {0, 40}, .color = white, .item = 5},
                   {.shape = Image, .at = {200, 0}, .size = {100, 50}, .color = white, .item = 6}},
      .texts = {{"Hello", {0.5, 0.5}}},
      .images = {{{2, 1}}},
      .pixels = {white, 0}};
  const std::pair<Vec2, std::string> cases[] = {{{50, 50}, "31"}, {{70, 40}, "1"},   {{90, 8}, ""},
                                                {{98, 8}, "2"},   {{570, 300}, "5"}, {{600, 340}, ""},
                                                {{680, 300}, ""}, {{220, 20}, "6"},  {{280, 20}, ""}};
  for (const auto& [at, items] : cases) {
    std::string found;
    for (const Picked& each : pick(picture, at, 1)) found += std::to_string(each.item);
    EXPECT_EQ(found, items) << at.x << ", " << at.y;
  }
}

}  // namespace
}  // namespace toco::editor::inspect

#include "graph-editor/live/runner.h"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <future>

#include "compiler/text/load.h"
#include "compiler/working_part.h"
#include "graph-editor/live/board.h"
#include "graph-editor/live/output_log.h"
#include "runtime/input/keys.h"
#include "tests/document/support.h"
#include "vm/scratch_folder.h"
#include "vm/store/snapshot.h"
#include "vm/text_file.h"

namespace toco::editor {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using Mode = Transport::Mode;

std::shared_ptr<const Revision> revision_of(const std::string& text,
                                            const std::filesystem::path& file = "main.toco") {
  Diagnostics diagnostics;
  return make_revision(load_source(text, diagnostics, file));
}

TEST(Revisions, MeanTheSameWhateverTheLayout) {
  const auto plain = revision_of("let b = 1.5\nout a = b + 1 + tick\n");
  Project moved = revision_of("# A comment.\n\nlet b = 1.5\n\nout a = b + 1 + tick\n")->project;
  graph::Placement& placement = moved.modules[1].graph.placements[node_named(*plain, "b").id];
  placement.position = graph::Point{3, 4};
  const auto later = make_revision(moved);
  EXPECT_EQ(later->meaning, plain->meaning);
  EXPECT_NE(later->value, plain->value);
  EXPECT_NE(revision_of("let b = 2.5\nout a = b + 1 + tick\n")->meaning, plain->meaning);
  placement.bypassed = true;
  EXPECT_NE(make_revision(moved)->meaning, plain->meaning);

  const Analysis carried = carry_over(analyse(plain), later);
  ASSERT_EQ(carried.diagnostics.size(), 1U);
  EXPECT_EQ(carried.diagnostics[0].place.location, analyse(later).diagnostics.at(0).place.location);
}

TEST(Revisions, HaveANodeForEachDiagnostic) {
  const auto revision =
      revision_of("use std.none\nlet a = 1\nlet a = 2\nout b = {x: 1, x: 2}\nout c = 1 + true\nout d = e\n");
  const Analysis analysis = analyse(revision);
  EXPECT_GE(analysis.diagnostics.size(), 4U);
  for (const Diagnostic& each : analysis.diagnostics) {
    ASSERT_TRUE(each.place.node) << each.message;
    EXPECT_EQ(
        revision->project[Project::main].graph[each.place.node.value_or(graph::Graph::root)].location.line,
        each.place.location.line);
  }
}

/// The names of the main module's items that can run, or `none`.
std::string working_names(const std::shared_ptr<const Revision>& revision) {
  const std::optional<Project> part = working_part(revision->project, analyse(revision).diagnostics);
  if (!part) return "none";
  std::string names;
  const graph::Graph& graph = (*part)[Project::main].graph;
  for (const graph::NodeIndex item : graph[graph::Graph::root].members) names += graph[item].name;
  return names;
}

TEST(WorkingPart, LeavesOutOnlyWhatIsFaultyAndUnused) {
  const std::pair<std::string, std::string> cases[] = {
      {"let a = ?\nlet b = a + 1\nlet c = 2\nout o = 1", "co"},
      {"state s = 0\nnext s = s + ?\nstate t = 0\nnext t = t + 1\nout o = 1", "to"},
      {"fn f(x) = {\n let loose = x + ?\n return x }\nout o = f(1)", "fo"},
      {"fn f(x) = x * 2\nlet a = f(true)\nlet b = f(\"x\")\nout o = f(1)", "fo"},
      {"test \"t\" { expect ? }\nin i: Nothing\nuse \"none.toco\"\nlet a = ?\nout o = 1", "o"},
      {"let a = 1\nlet a = 2\nout o = a", "ao"},
      {"let a = ?\nout o = a", "none"},
      {"state s = 0\nnext s = ?\nout s", "none"},
      {"out o = 1\nout o = 2", "none"},
      {"let a = ?\nout o = {x: 1, x: 2}", "none"},
  };
  for (const auto& [text, names] : cases) EXPECT_EQ(working_names(revision_of(text)), names) << text;
}

TEST(WorkingPart, FollowsUsesIntoModules) {
  const ScratchFolder folder;
  replace_file(folder / "m.toco", "let good = 1\nlet bad = ?\n");
  EXPECT_EQ(working_names(revision_of("let x = m.bad\nuse \"m.toco\"\nout o = m.good", folder / "a.toco")),
            "mo");
  EXPECT_EQ(working_names(revision_of("use \"m.toco\"\nout o = m.bad", folder / "a.toco")), "none");
}

constexpr std::string_view counter = "state n = 0\nnext n = n + 1\nout n\n";
constexpr std::string_view endless =
    "out x = loop(2000000000, tick, (a, i) => loop(2000000000, a, (b, j) => b * b + j))\n";

class Live : public testing::Test {
 protected:
  void submit(std::string_view text) { runner->submit(revision = revision_of(std::string(text))); }
  bool until(const std::function<bool(const RunStatus&)>& condition) {
    return eventually([&] { return condition(runner->status()); });
  }
  bool run(std::string_view text) {
    submit(text);
    return until([](const RunStatus& s) { return s.current && !s.compiling; });
  }
  bool ticks_on(int ticks = 2) {
    const std::int32_t end = runner->status().tick + ticks;
    return until([&](const RunStatus& s) { return s.tick >= end; });
  }
  bool pause() {
    runner->set_paused(true);
    return until([](const RunStatus& s) { return s.mode == Mode::Paused; });
  }
  bool shows(const std::string& name, const std::string& value) {
    return until(
        [&](const RunStatus& s) { return std::ranges::count(s.outputs, std::pair(name, value)) == 1; });
  }
  bool draws_at(double x) {
    return until([&](const RunStatus& s) {
      return s.picture && !s.picture->commands.empty() && s.picture->commands[0].at.x == x;
    });
  }
  std::vector<std::string> logged(LogLine::Kind kind) {
    for (LogLine& line : runner->take_log()) log.push_back(std::move(line));
    std::vector<std::string> lines;
    for (const LogLine& line : log) {
      if (line.kind == kind) lines.push_back(line.text);
    }
    return lines;
  }
  void on_game_thread(const std::function<void(Transport&)>& action) {
    std::promise<void> done;
    runner->post([&](Transport& transport) {
      action(transport);
      done.set_value();
    });
    done.get_future().wait();
  }

  std::atomic<int> wakes = 0;
  std::unique_ptr<Runner> runner = std::make_unique<Runner>("main.toco", [this] { ++wakes; });
  std::shared_ptr<const Revision> revision;
  std::vector<LogLine> log;
};

TEST_F(Live, EditsKeepTheStateAndErrorsTheLastGoodProgram) {
  EXPECT_FALSE(runner->status().has_program);
  ASSERT_TRUE(run(std::string(counter) + "state old = 1\n") && ticks_on());
  ASSERT_TRUE(run(std::string(counter) + "out same = n == tick\n"));
  EXPECT_TRUE(shows("same", "true"));
  EXPECT_THAT(logged(LogLine::Kind::Note), Contains("`old` is gone"));
  EXPECT_EQ(runner->status().picture, nullptr);

  submit(std::string(counter) + "out same = n + true\n");
  ASSERT_TRUE(until([](const RunStatus& s) { return !s.compiling; }));
  EXPECT_EQ(runner->analysis()->revision, revision);
  EXPECT_TRUE(has_errors(runner->analysis()->diagnostics));
  EXPECT_FALSE(runner->status().current);
  EXPECT_TRUE(ticks_on() && shows("same", "true"));
  EXPECT_GT(wakes, 0);
}

TEST_F(Live, LooseCardsAndLayoutCompileNothing) {
  ASSERT_TRUE(run(counter));
  ASSERT_TRUE(run("# A comment.\n" + std::string(counter)));
  ASSERT_TRUE(eventually([&] { return runner->analysis()->revision == revision; }));
  ASSERT_TRUE(run(std::string(counter) + "let _1 = ? * n\n"));
  EXPECT_EQ(runner->status().compiles, 1U);
  ASSERT_TRUE(run(std::string(counter) + "let _1 = ? * n\nout b = 5\n"));
  EXPECT_TRUE(shows("b", "5"));
  EXPECT_TRUE(has_errors(runner->analysis()->diagnostics));
}

TEST_F(Live, TheLatestOfManyEditsWins) {
  for (int k = 0; k < 30; ++k) submit(fmt::format("out a = {}", k));
  EXPECT_TRUE(shows("a", "29") && ticks_on() && shows("a", "29"));
}

TEST_F(Live, AScreenOfTheWrongTypeIsAnErrorOnItsNode) {
  submit("out screen = 1");
  ASSERT_TRUE(until([](const RunStatus& s) { return !s.compiling; }));
  ASSERT_EQ(runner->analysis()->diagnostics.size(), 1U);
  EXPECT_TRUE(runner->analysis()->diagnostics[0].place.node);
  EXPECT_FALSE(runner->status().has_program);
}

TEST_F(Live, TakesInputAndRestarts) {
  ASSERT_TRUE(run(
      "use std.input\nstate taps = 0\nnext taps = taps + 1 when input.pressed(input.Key.space)\nout taps\n"));
  for (const bool down : {true, false, true, false})
    runner->send_input(
        [down](InputQueue& queue) { queue.set_key(key_named("space").value_or(Key{}), down); });
  ASSERT_TRUE(shows("taps", "2") && pause());
  runner->restart();
  ASSERT_TRUE(until([](const RunStatus& s) { return s.tick == 0 && s.mode == Mode::Paused; }));
  runner->post([](Transport& transport) { transport.step(1); });
  EXPECT_TRUE(shows("taps", "0"));
  EXPECT_EQ(runner->status().tick, 1);
}

TEST_F(Live, ATweakIsARecordedInputAndNeverFlickers) {
  const auto text = [](std::string_view f, std::string_view i, std::string_view b) {
    return fmt::format("out all = \"{{{}}} {{{}}} {{{}}}\"\n", f, i, b);
  };
  ASSERT_TRUE(run(text("-1.5", "3", "true")) && shows("all", "-1.5 3 true"));
  const NodeRef flag{Project::main, revision->project[Project::main].graph.nodes.back().id};
  const auto drag = [&](double f, double i) {
    runner->tweak({{node_named(*revision, "1.5"), f}, {node_named(*revision, "3"), i}, {flag, 0}});
  };
  drag(2.5, -4);
  ASSERT_TRUE(shows("all", "2.5 -4 false"));
  const RunStatus first = runner->status();
  drag(-7, 9);
  ASSERT_TRUE(shows("all", "-7.0 9 false"));
  EXPECT_EQ(runner->status().compiles, first.compiles);
  ASSERT_TRUE(run(text("-7.0", "9", "false")) && ticks_on());
  EXPECT_THAT(logged(LogLine::Kind::Output),
              ElementsAre("all = -1.5 3 true", "all = 2.5 -4 false", "all = -7.0 9 false"));

  runner->post(
      [&](Transport& transport) { transport.go_to(transport.session().history()->branch().id, first.tick); });
  EXPECT_TRUE(shows("all", "2.5 -4 false"));
}

TEST_F(Live, ATweakThatIsEndedLeavesNothing) {
  ASSERT_TRUE(run("out a = 1.5"));
  runner->tweak({{node_named(*revision, "1.5"), 2}});
  ASSERT_TRUE(shows("a", "2.0"));
  runner->end_tweak();
  EXPECT_TRUE(shows("a", "1.5"));
  EXPECT_EQ(runner->status().compiles, 2U);
}

TEST_F(Live, ATweakOfAConstantCompiles) {
  ASSERT_TRUE(run("in k: i32 = 3\nout a = tick * 0 + 5\n"));
  const NodeRef five = node_named(*revision, "5");
  for (const int value : {6, -7}) {
    runner->tweak({{node_named(*revision, "3"), 1}, {five, value}});
    EXPECT_TRUE(shows("a", std::to_string(value)));
  }
}

TEST_F(Live, APausedGameShowsEditsAndKeepsItsHistory) {
  const auto text = [](std::string_view offset) {
    return fmt::format(
        "use std.draw\n{}out screen = [draw.rect(vec2(f32(n) + {}, 0), vec2(9, 9), draw.WHITE)]\n", counter,
        offset);
  };
  ASSERT_TRUE(run(text("0.5")) && ticks_on() && pause());
  const int shown = runner->status().tick - 1;
  store::Value before;
  on_game_thread([&](Transport& transport) { before = store::take_snapshot(transport.session().machine()); });
  ASSERT_TRUE(run(text("100.5")));
  EXPECT_TRUE(draws_at(shown + 100.5));
  runner->tweak({{node_named(*revision, "100.5"), 200}});
  EXPECT_TRUE(draws_at(shown + 200));
  runner->end_tweak();
  EXPECT_TRUE(draws_at(shown + 100.5));
  on_game_thread(
      [&](Transport& transport) { EXPECT_EQ(store::take_snapshot(transport.session().machine()), before); });
  runner->set_paused(false);
  ASSERT_TRUE(ticks_on());
  on_game_thread([&](Transport& transport) {
    EXPECT_EQ(transport.session().history()->branches().size(), 1U);
    EXPECT_THAT(transport.session().history()->branch().program_changes, ElementsAre(shown + 1));
  });
}

TEST_F(Live, AnEndlessTickGivesWay) {
  ASSERT_TRUE(run(counter) && ticks_on());
  submit(std::string(counter) + std::string(endless));
  ASSERT_TRUE(until([](const RunStatus& s) { return s.stuck; }));
  ASSERT_TRUE(pause());
  EXPECT_FALSE(runner->status().stuck);
  runner->set_paused(false);
  ASSERT_TRUE(run(std::string(counter) + "out same = n == tick and n > 0\n"));
  EXPECT_TRUE(shows("same", "true"));

  submit("out x = 0 when tick < 3 else " + std::string(endless.substr(8)));
  ASSERT_TRUE(until([](const RunStatus& s) { return s.stuck; }));
  runner->restart();
  EXPECT_TRUE(until([](const RunStatus& s) { return s.tick == 3 && !s.stuck; }));
  runner.reset();
}

TEST_F(Live, ALongCompileGivesWayAndItsResultIsDropped) {
  std::string slow = "fn f0(x) = x * x + 1\n";
  for (int k = 1; k <= 13; ++k)
    slow += fmt::format("fn f{}(x) = f{}(x) ^ f{}(x + {})\n", k, k - 1, k - 1, 1 << k);
  submit(slow + "out a = f13(tick)\n");
  ASSERT_TRUE(until([](const RunStatus& s) { return s.compiles == 1; }));
  ASSERT_TRUE(run("out b = 2") && ticks_on());
  EXPECT_THAT(runner->status().outputs, ElementsAre(testing::Pair("b", "2")));
  EXPECT_EQ(runner->analysis()->revision, revision);
}

TEST_F(Live, ALimitPausesUntilTheNextEdit) {
  submit("out y = range(2000000000 + tick)");
  ASSERT_TRUE(until([](const RunStatus& s) { return !s.failure.empty(); }));
  EXPECT_EQ(runner->status().mode, Mode::Paused);
  EXPECT_THAT(logged(LogLine::Kind::Error), ElementsAre(HasSubstr("error[limit]")));
  ASSERT_TRUE(run(counter) && ticks_on());
  EXPECT_EQ(runner->status().failure, "");
}

TEST_F(Live, TheLogIsBounded) {
  ASSERT_TRUE(
      run("out now = min(tick, 20)\nout big = {all: range(1000000), n: 1}\nout ping = 1 when tick == 1 or "
          "tick == 3\n"
          "out long = from_bytes(map(range(5000), i => u8(65)))"));
  ASSERT_TRUE(eventually([&] { return std::ranges::count(logged(LogLine::Kind::Output), "now = 20") == 1; }));
  const std::vector<std::string> lines = logged(LogLine::Kind::Output);
  EXPECT_EQ(std::ranges::count(lines, "ping = 1"), 2);
  EXPECT_EQ(lines.size(), live::OutputLog::burst + 1 + 4);
  EXPECT_THAT(lines, Contains("big = {all: [1000000 items], n: 1}"));
  EXPECT_THAT(lines, Contains("long = " + std::string(200, 'A') + "..."));

  live::Board board({});
  for (int k = 0; k < 5000; ++k) board.log({.tick = k});
  const std::vector<LogLine> kept = board.take_log();
  EXPECT_EQ(kept.size(), live::Board::most_lines);
  EXPECT_EQ(kept.back().tick, 4999);
}

}  // namespace
}  // namespace toco::editor

// The game's thread and the test bench, with no window, against runs of the interpreter.
#include <fmt/core.h>

#include <future>
#include <random>

#include "compiler/text/load.h"
#include "graph-editor/live/live_game.h"
#include "graph-editor/time/test_bench.h"
#include "graph-editor/time/time_axis.h"
#include "tests/document/support.h"
#include "vm/scratch_folder.h"
#include "vm/text_file.h"

namespace toco::editor::time {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using Outputs = std::vector<std::pair<std::string, std::string>>;

std::string game(int limit = 1000, int gain = 3) {
  return fmt::format(R"(use std.draw
type Mood = enum {{calm, angry: i32}}
in kick: event i32
state ball = {{at: 0, mood: Mood.calm}}
state log = [{{name: "a", sizes: [1, 2]}}, {{name: "b", sizes: [3]}}]
next ball = {{ball with at: min(ball.at + 1 + (kick * {} else 0), {})}}
out ball
out log
out screen = [draw.rect(vec2(0, 0), vec2(5, 5), draw.WHITE), draw.rect(vec2(f32(ball.at), 9), vec2(5, 5), draw.WHITE)]
)",
                     gain, limit);
}

Outputs bare(Outputs outputs) {
  for (auto& [name, value] : outputs) value = with_bare_keys(value);
  return outputs;
}

class Travelling : public testing::Test {
 protected:
  void start(const std::string& source = game()) {
    runner.set_paused(true);
    submit(source);
  }

  void submit(const std::string& source) {
    replace_file(file, source);
    Diagnostics diagnostics;
    revision = make_revision(load_source(source, diagnostics, file));
    runner.submit(revision);
    ASSERT_TRUE(eventually([&] { return runner.status().current && !runner.status().compiling; }));
  }

  /// Returns when all that came of the job is on the desk.
  void travel(std::function<void(Traveller&)> job) {
    runner.travel(std::move(job));
    for (int idle = 0; idle < 2;) {
      std::promise<bool> busy;
      runner.travel([&](Traveller& traveller) { busy.set_value(traveller.is_busy()); });
      idle = busy.get_future().get() ? 0 : idle + 1;
    }
  }
  void step(int ticks) {
    travel([=](Traveller& traveller) { traveller.take_over().step(ticks); });
  }
  void seek(BranchId branch, int tick) {
    runner.seek(branch, tick);
    travel([](Traveller&) {});
  }
  void seek(int tick) { seek(overview().current, tick); }
  void edit(const std::string& state, const Steps& steps, const std::string& text) {
    travel([&, tick = overview().tick](Traveller& traveller) {
      traveller.edit_state(tick, {state, steps, state}, text);
    });
  }

  /// Runs 60 ticks, with a kick on some.
  void play() {
    for (const auto& [tick, kick] : kicks) {
      step(tick - runner.status().tick);
      travel([text = std::to_string(kick)](Traveller& traveller) { traveller.send("kick", text); });
    }
    step(60 - runner.status().tick);
  }

  /// The outputs of each of those ticks. `before` may change the machine.
  std::vector<Outputs> reference(const std::string& source,
                                 const std::function<void(Machine&)>& before = {}) const {
    Machine machine(interpreted(source));
    std::vector<Outputs> all;
    while (machine.tick() < 60) {
      if (before) before(machine);
      if (kicks.contains(machine.tick())) {
        const Word kick = to_word(kicks.at(machine.tick()));
        machine.set_input(*machine.find_input("kick"), {&kick, 1});
      }
      machine.step();
      all.push_back(bare(live::OutputLog().values(machine)));
    }
    return all;
  }
  std::shared_ptr<Program> interpreted(const std::string& source) const {
    Diagnostics diagnostics;
    return compile(load_source(source, diagnostics, file), {.backend = Backend::Interpreter}, diagnostics);
  }

  void save(Span span, const std::string& name) {
    travel([&, dt = overview().dt](Traveller& traveller) {
      traveller.cut_test(span, bench.saver(revision, name, dt));
    });
  }
  std::string next_message() {
    std::vector<LogLine> lines;
    eventually([&] {
      return !(lines = runner.desk().take_messages()).empty() || !(lines = bench.take_messages()).empty();
    });
    return lines.empty() ? "" : lines.front().text;
  }
  suite::Result result_of(const std::string& name, bool update = false) {
    bench.run(revision, name, update);
    eventually([&] { return !bench.status().running; });
    return bench.status().outcomes.at(name).at(0).result;
  }

  Overview overview() { return runner.desk().overview(); }
  Branch branch() {
    const Overview now = overview();
    return *now.find(now.current);
  }
  Outputs outputs() const { return bare(runner.status().outputs); }

  const std::map<int, int> kicks{{5, 2}, {20, 1}, {21, 1}, {40, 7}};
  ScratchFolder folder;
  std::filesystem::path file = folder / "game.toco";
  std::shared_ptr<const Revision> revision;
  Runner runner{file, [] {}};
  TestBench bench{file, [] {}};
};

TEST_F(Travelling, SeeksShowWhatTheInterpreterGivesAndTheLastOneWins) {
  start();
  play();
  const std::vector<Outputs> expected = reference(game());
  std::mt19937 random(1);
  for (int round = 0; round < 30; ++round) {
    for (int k = 0; k < 20; ++k) runner.seek({}, static_cast<int>(random() % 60));
    const int tick = static_cast<int>(random() % 60);
    seek(tick);
    EXPECT_EQ(overview().tick, tick);
    EXPECT_EQ(outputs(), expected[tick]);
  }
  const std::vector<Lane> lanes = runner.desk().lanes({}, {0, 60}, 0);
  ASSERT_EQ(lanes.size(), 1U);
  std::string shown;
  for (const auto& [span, value] : lanes[0].stretches)
    shown += fmt::format("{}-{}:{} ", span.first, span.end, value);
  EXPECT_EQ(shown, "5-6:2 20-22:1 40-41:7 ");
  EXPECT_EQ(runner.desk().lanes({}, {0, 60}, 16)[0].stretches.size(), 2U);
}

TEST_F(Travelling, AnEditOfAStateBranchesAndSurvivesSeeking) {
  start();
  play();
  seek(20);
  edit("ball", {0}, "500");
  edit("log", {1, 1, 0}, "9");
  edit("ball", {1}, "angry");
  edit("ball", {1, 1}, "4");
  ASSERT_EQ(overview().branches.size(), 2U);
  EXPECT_EQ(branch().parent, BranchId{});
  const Outputs edited{{"ball", R"({at: 500, mood: {angry: 4}})"},
                       {"log", R"([{name: "a", sizes: [1, 2]}, {name: "b", sizes: [9]}])"}};
  EXPECT_EQ(outputs(), edited);
  step(10);
  EXPECT_THAT(outputs()[0].second, HasSubstr("at: 513")) << "tick 20 keeps its kick";

  const BranchId made = overview().current;
  const std::vector<Outputs> expected = reference(game());
  seek(19);
  EXPECT_EQ(outputs(), expected[19]);
  seek({}, 59);
  EXPECT_EQ(outputs(), expected[59]);
  seek(made, 20);
  EXPECT_EQ(outputs(), edited);

  for (const char* wrong : {"1.5", "{at: 1", "", "99999999999"}) {
    edit("ball", {0}, wrong);
    EXPECT_THAT(next_message(), HasSubstr("Not changed: `ball` needs")) << wrong;
  }
  edit("log", {2, 0}, "x");
  EXPECT_THAT(next_message(), HasSubstr("there is no `log`"));
  EXPECT_EQ(overview().current, made);
  EXPECT_EQ(outputs(), edited);
  edit("log", {}, R"([{name: "x (y) z", sizes: []}])");
  edit("ball", {}, "{at: -10, \"mood\": {angry: 2}}");
  EXPECT_EQ(outputs(),
            (Outputs{{"ball", "{at: -10, mood: {angry: 2}}"}, {"log", R"([{name: "x (y) z", sizes: []}])"}}));
}

TEST_F(Travelling, AReplayGivesTheSameInputsToTheNewProgram) {
  start();
  play();
  seek(10);
  submit(game(1000, 5));
  EXPECT_TRUE(eventually([&] { return overview().outdated; }));
  travel([](Traveller& traveller) { traveller.replay(); });
  EXPECT_EQ(overview().tick, 10);
  EXPECT_EQ(branch().info.program_changes, std::vector{10});
  EXPECT_EQ(branch().comparison, (Comparison{{10, 60}, Divergence{20, "ball.at", "30", "32"}}));

  const std::vector<Outputs> old = reference(game());
  const std::vector<Outputs> now = reference(game(), [&](Machine& machine) {
    if (machine.tick() == 10) machine.change_program(interpreted(game(1000, 5)));
  });
  for (const int tick : {59, 10, 41, 21, 20}) {
    seek(tick);
    EXPECT_EQ(outputs(), now[tick]);
    const std::shared_ptr<const Picture> ghost = overview().ghost;
    ASSERT_NE(ghost, nullptr);
    EXPECT_THAT(old[tick][0].second, HasSubstr(fmt::format("at: {},", ghost->commands.at(1).at.x)));
    EXPECT_EQ(with_ghost(*runner.status().picture, *ghost).commands.size(), tick > 20 ? 3U : 2U);
  }
  seek(9);
  EXPECT_EQ(overview().ghost, nullptr);
  seek({}, 59);
  EXPECT_EQ(outputs(), old[59]);
}

TEST_F(Travelling, AReplayKeepsEditsOfStatesAndStopsAtATickThatFails) {
  start();
  step(10);
  edit("ball", {0}, "100");
  step(10);
  seek(0);
  travel([](Traveller& traveller) { traveller.replay(); });
  EXPECT_EQ(branch().comparison, (Comparison{{0, 20}}));
  EXPECT_THAT(branch().info.state_edits, ElementsAre(StateEdit{9, "ball"}));

  submit(game() + "out huge = sort(range(2000000000 when tick == 15 else 0), x => -x)[0]\n");
  travel([](Traveller& traveller) { traveller.replay(); });
  EXPECT_THAT(next_message(), HasSubstr("on tick 15"));
  EXPECT_EQ(branch().info.end, 15);
  EXPECT_EQ(overview().tick, 0);
}

TEST_F(Travelling, AnySpanBecomesATestThatPassesOrIsRefusedWithTheReason) {
  start();
  play();
  save({10, 50}, "plain");
  EXPECT_EQ(next_message(), "Saved ticks 10 to 49 as game.tests/plain.tocorec.");
  save({10, 50}, "plain");
  EXPECT_THAT(next_message(), HasSubstr("already"));

  runner.tweak({{node_named(*revision, "1000"), 90}});
  ASSERT_TRUE(eventually([&] { return !runner.status().compiling; }));
  step(20);
  EXPECT_THAT(outputs()[0].second, HasSubstr("at: 90"));
  EXPECT_EQ(runner.desk().lanes({}, {0, 80}, 0).back().name.kind, LaneName::Kind::Literals);
  runner.end_tweak();
  ASSERT_TRUE(eventually([&] { return !runner.status().compiling; }));
  step(10);
  edit("ball", {0}, "7");
  step(10);
  for (const auto& [span, name] : {std::pair(Span{0, 85}, "across"), {{65, 75}, "dragged"}}) {
    save(span, name);
    EXPECT_THAT(next_message(), HasSubstr("another program"));
  }
  save({80, 100}, "refused");
  EXPECT_THAT(next_message(), HasSubstr("`ball` was edited on tick 89"));
  save({89, 100}, "edited");
  EXPECT_THAT(next_message(), HasSubstr("Saved ticks 89 to 99"));

  std::vector<std::string> passed;
  suite::run_tests({file}, {.engine = {{.backend = Backend::Interpreter}}},
                   [&](const suite::Result& result) { passed.push_back(result.name + result.message); });
  EXPECT_THAT(passed, ElementsAre("across", "dragged", "edited", "plain"));
}

TEST_F(Travelling, AFailedTestOpensAtItsTickAndCanBeUpdated) {
  start();
  play();
  save({10, 60}, "run");
  next_message();
  submit(game(45) + "test \"a/b\" for 9 { expect ball.at < 7 }\n");
  EXPECT_EQ(result_of("a/b").tick, 7);
  const suite::Result failure = result_of("run");
  EXPECT_EQ(failure.tick, 33);
  ASSERT_TRUE(failure.can_update);

  bench.open(revision, list_tests(revision->project, file).at(1), failure.tick);
  TestRun test;
  ASSERT_TRUE(
      eventually([&] { return (test = bench.take_opened().value_or(TestRun())).recorded != nullptr; }));
  travel([&](Traveller& traveller) { traveller.show_test(test); });
  EXPECT_EQ(overview().tick, 33);
  EXPECT_EQ(outputs(), reference(game(45))[33]);
  EXPECT_EQ(branch().comparison, (Comparison{{10, 60}, Divergence{33, "ball.at", "46", "45"}}));

  EXPECT_EQ(result_of("run", true).verdict, suite::Verdict::Updated);
  EXPECT_EQ(result_of("run").verdict, suite::Verdict::Passed);
}

TEST_F(Travelling, AQuickLoadGoesOnFromTheQuickSave) {
  start();
  play();
  travel(&Traveller::quick_load);
  EXPECT_THAT(next_message(), HasSubstr("no quick save"));
  seek(20);
  travel(&Traveller::quick_save);
  seek(59);
  travel(&Traveller::quick_load);
  EXPECT_EQ(overview().tick, 21);
  EXPECT_EQ(outputs(), reference(game())[21]);
  EXPECT_EQ(branch().origin, "quick load");
}

TEST_F(Travelling, ATestFromTheStartOpensAtItsTickRate) {
  start("use std.window\nout window = [window.tick_rate(4)]\nstate t = 0.0\nnext t = t + dt\nout t\n");
  step(10);
  save({0, 10}, "slow");
  next_message();
  bench.open(revision, list_tests(revision->project, file).at(0), 8);
  TestRun test;
  ASSERT_TRUE(
      eventually([&] { return (test = bench.take_opened().value_or(TestRun())).recorded != nullptr; }));
  travel([&](Traveller& traveller) { traveller.show_test(test); });
  EXPECT_EQ(overview().dt, 0.25F);
  EXPECT_EQ(branch().comparison, (Comparison{{0, 10}, std::nullopt}));
}

TEST_F(Travelling, AnEndlessTestCanBeStopped) {
  const auto source =
      R"(test "endless" { expect loop(2000000000, tick, (a, i) => loop(2000000000, a, (b, j) => b * 3 + j)) == 1 })";
  Diagnostics diagnostics;
  const Project project = load_source(source, diagnostics, file);
  suite::Interrupter interrupter;
  auto run = std::async(std::launch::async, [&] {
    suite::run_tests(project, {file}, {.engine = {.interrupter = &interrupter}}, [](const suite::Result&) {});
  });
  EXPECT_EQ(run.wait_for(std::chrono::milliseconds(300)), std::future_status::timeout);
  interrupter.interrupt();
  EXPECT_THROW(run.get(), Cancelled);
}

TEST(TimeAxis, ZoomsAroundAPointAndFollowsATick) {
  TimeAxis axis;
  axis.cover({0, 36'000});
  EXPECT_GE(axis.ticks().end, 36'000);
  const double share = 9000 / axis.length();
  axis.zoom(100, 9000);
  EXPECT_NEAR((9000 - axis.first()) / axis.length(), share, 1e-9);
  axis.follow(20'000);
  EXPECT_TRUE(axis.ticks().first <= 20'000 && 20'000 < axis.ticks().end);
  axis.zoom(1e-3, 0);
  EXPECT_FALSE(axis.is_zoomed());
  EXPECT_EQ(clock_time(3599, 1.0F / 60, 2), "0:59.98");
  EXPECT_EQ(clock_time(3599, 1.0F / 60, 0), "1:00");
}

}  // namespace
}  // namespace toco::editor::time

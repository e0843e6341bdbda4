#include <filesystem>

#include "tests/inspect/support.h"

namespace toco::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

std::string shown(const Reading& reading) {
  if (reading.status == Reading::Status::None) return "none";
  return text_of(*reading.type, reading.status == Reading::Status::Present ? reading.leaves.data() : nullptr);
}

/// A program that stands before one of its ticks.
struct Paused : Sample {
  Paused(const std::string& source, int tick)
      : Sample(source), machine(build()), inspector(Inspector::make(project)), moment(inspector) {
    while (machine.tick() < tick) machine.step();
    moment.copy(machine);
  }
  std::string read(const std::string& node, const Focus& focus = {}) {
    return shown(moment.read(at(node), focus));
  }
  Focus item(const std::string& function, const std::vector<std::int64_t>& items) {
    Focus focus;
    for (std::size_t k = 0; k < items.size(); ++k)
      focus.items[moment.levels(at(function), focus).at(k).id] = items[k];
    return focus;
  }
  std::vector<std::pair<NodeRef, bool>> gates(const std::string& node) {
    std::vector<std::pair<NodeRef, bool>> all;
    for (const ClosedGate& gate : moment.why_absent(at(node)))
      all.emplace_back(gate.site.node, gate.decisive);
    return all;
  }

  Machine machine;
  std::shared_ptr<const Inspector> inspector;
  Moment moment;
};

TEST(Moment, ReadsWiresThatNoSinkNeeds) {
  Paused run("state n = len(range(3)) * 10\nnext n = n + 1\nlet _a = n * 2 when n > 31\nlet _big = 1 << 40",
             0);
  EXPECT_EQ(run.read("state §n"), "30");
  EXPECT_EQ(run.read("n §* 2"), "60");
  EXPECT_EQ(run.read("let §_a"), "absent");
  EXPECT_EQ(run.read("let §_big"), "1099511627776");
}

TEST(Moment, ChoosesTheCall) {
  Paused run(
      "fn f(x) = { state s = 0 next s = s + x return s * 2 }\nfn g(y) = f(y + 1)\nout a = f(1)\nout b = g(4)",
      3);
  const NodeRef f = run.at("fn §f");
  const std::vector<CallChoice> calls = run.inspector->calls_of(f, {});
  ASSERT_EQ(calls.size(), 2);
  EXPECT_THAT(calls[1].path, ElementsAre(run.at("= §g(4)"), run.at("= §f(y")));
  EXPECT_EQ(run.read("s §* 2"), "6");
  EXPECT_EQ(run.read("s §* 2", {{{f, calls[1].id}}}), "30");
}

TEST(Moment, ChoosesItemsAndIterations) {
  Paused run(R"(out a = map(range(4), i => fold(range(i + 1), 1, (acc, k) => acc * 3 + k))
out b = loop(100, 1, n => n * 2 when n < 20)
out c = grid(3, 2, (x, y) => x + 10 * y)
out d = collect(range(0), z => z - 1)
out e = reduce([1, 2, 3, 4], 0, (p, q) => p ^ q)
out f = each([7, 8], id => id, key => { state age = 0 next age = age + key return age & 255 }))",
             2);
  EXPECT_EQ(run.read("3 §+ k", run.item("§(acc, k)", {3, 2})), "32");
  EXPECT_EQ(run.read("3 §+ k", run.item("§(acc, k)", {1, 9})), "10");
  EXPECT_EQ(run.moment.levels(run.at("§n =>")).at(0).count, 6);
  EXPECT_EQ(run.read("n §* 2", run.item("§n =>", {5})), "64");
  EXPECT_EQ(run.read("§when n", run.item("§n =>", {5})), "absent");
  EXPECT_EQ(run.read("x §+ 10", run.item("§(x, y)", {5})), "12");
  EXPECT_EQ(run.read("z §- 1"), "none");
  EXPECT_EQ(run.read("p §^ q", run.item("§(p, q)", {2})), "4");
  EXPECT_EQ(run.read("age §& 255", run.item("§key =>", {1})), "16");
}

TEST(Moment, NamesOnlyTheClosedGatesThatMatter) {
  Paused run(R"(in jump: event f32
type Mode = enum {walk, fly: f32}
state mode = Mode.walk
let early = tick when tick < 1
let late = tick when tick > 9
let _both = early + late + (0 when tick > 0)
let _either = f32(early) else mode.fly
let _absorbed = early else early + late
let _chained = 1 when jump > 0)",
             5);
  const auto early = run.at("§when tick < 1");
  using std::pair;
  EXPECT_THAT(run.gates("let §_both"),
              ElementsAre(pair(early, false), pair(run.at("§when tick > 9"), false)));
  EXPECT_THAT(run.gates("let §_either"), ElementsAre(pair(early, true), pair(run.at("§mode.fly"), true)));
  EXPECT_THAT(run.gates("let §_absorbed"), ElementsAre(pair(early, true)));
  EXPECT_THAT(run.gates("let §_chained"), ElementsAre(pair(run.at("in §jump"), true)));
  EXPECT_THAT(run.gates("state §mode"), IsEmpty());
}

TEST(Moment, FollowsANanThroughArraysToItsMaker) {
  Paused run(R"(state balls = map(range(5), i => {speed: f32(i)})
let decoy = min(1, sqrt(f32(-1 - tick)))
let slowed = map(balls, (b, i) => f64(sqrt(b.speed - 9)) when i == 3 else 1)
next balls = map(sort(slowed, s => 0), s => {speed: decoy + f32(s) * 2}))",
             0);
  const FreshNan found = run.moment.fresh_nan().value();
  EXPECT_EQ(found.path, "balls[3].speed");
  EXPECT_EQ(found.maker.value().node, run.at("§sqrt(b"));
  EXPECT_EQ(run.read("b.speed §- 9", found.maker.value().focus), "-6.0");
  EXPECT_TRUE(find_nans(run.machine).empty());
  run.machine.step();
  EXPECT_EQ(find_nans(run.machine)["balls"], "balls[3].speed");
}

TEST(Moment, FlagsOnlyStrayReadsThatAreNeeded) {
  Paused run(R"(state xs = [1, 2, 3]
out a = map(range(4), i => xs[i])
out b = xs[tick + 7] when tick > 100
out c = get(xs, 9) else xs[0]
out d = [tick, 5][tick + 2])",
             0);
  std::map<NodeRef, Focus> found;
  for (const Site& site : run.moment.stray_reads()) found[site.node] = site.focus;
  ASSERT_EQ(found.size(), 2);
  EXPECT_EQ(run.moment.levels(run.at("§i =>"), found.at(run.at("§xs[i]"))).at(0).item, 3);
  EXPECT_TRUE(found.contains(run.at("§[tick, 5]")));
}

TEST(Moment, FindsTheCallThatDrewACommand) {
  Paused run(R"(use std.draw
state kept = [draw.line(vec2(0, 0), vec2(1, 1), draw.WHITE)]
fn label(words) = draw.text(words, vec2(0, 0), 9, draw.WHITE)
out screen = kept ++ [label("a") when tick > 9, label("b")]
  ++ collect(range(9), i => draw.circle(vec2(f32(i), 0), 1, draw.WHITE) when i > 4))",
             1);
  EXPECT_FALSE(run.moment.drawn_by(0));
  const Site text = run.moment.drawn_by(1).value();
  EXPECT_THAT(text.path, ElementsAre(run.at("§label(\"b\")")));
  EXPECT_EQ(run.read("label(§words", text.focus), "b");
  EXPECT_EQ(run.read("i §> 4", run.moment.drawn_by(3).value().focus), "true");
  EXPECT_EQ(run.read("§f32(i)", run.moment.drawn_by(3).value().focus), "6.0");
  EXPECT_FALSE(run.moment.drawn_by(99));
}

TEST(Moment, ReadingsOutliveItAndTheMachine) {
  Reading reading;
  {
    Paused run("state rows = [[\"a\"], [\"b\", \"c\"]]\nlet _all = flatten(rows)", 1);
    reading = run.moment.read(run.at("let §_all"));
  }
  EXPECT_EQ(shown(reading), R"(["a", "b", "c"])");
}

TEST(Moment, GoesOnAfterACancel) {
  Paused run("let _slow = loop(2000000000, 0, n => n + tick)\nlet _quick = len(range(tick))", 4);
  run.moment.cancel();
  EXPECT_THROW(run.read("let §_slow"), Cancelled);
  EXPECT_EQ(run.read("let §_quick"), "4");
}

/// Reads every wire of the program before each tick, and the outputs among them must be the JIT's.
void inspect_whole(const std::filesystem::path& file) {
  Diagnostics diagnostics;
  const auto project = std::make_shared<Project>(load_project(file, diagnostics));
  const auto program = compile(*project, {.cache = false}, diagnostics);
  Machine watched(program);
  Machine alone(program);
  Moment moment(Inspector::make(project));
  const graph::Graph& graph = (*project)[Project::main].graph;
  for (int tick = 0; tick < 3; ++tick) {
    std::map<std::string, std::string> outputs;
    if (tick == 1) moment.copy(watched);
    if (tick != 1) moment.borrow(watched);
    for (const graph::Node& node : graph.nodes) {
      const Reading reading = moment.read({Project::main, node.id});
      if (reading.status == Reading::Status::Absent) moment.why_absent({Project::main, node.id});
      if (node.kind == graph::NodeKind::Output && node.owner == graph::Graph::root)
        outputs[node.name] = shown(reading);
    }
    moment.stray_reads();
    moment.fresh_nan();
    moment.clear();
    watched.step();
    alone.step();
    for (const auto& [name, value] : outputs) EXPECT_EQ(value, output(watched, name)) << name;
    EXPECT_EQ(watched.heap().live_bytes(), alone.heap().live_bytes());
    for (const StateSlot& state : watched.info().states)
      EXPECT_EQ(text_of(*state.type, watched.read(state)), text_of(*state.type, alone.read(state)));
  }
}

TEST(Moment, AgreesWithTheJitAndLeavesNoTrace) {
  for (const char* folder : {"/tests/compiler/cases/language", "/tests/compiler/cases/each"}) {
    for (const auto& entry : std::filesystem::directory_iterator(std::string(TOCO_SOURCE_DIR) + folder)) {
      SCOPED_TRACE(entry.path());
      if (entry.path().extension() == ".toco") inspect_whole(entry.path());
    }
  }
  inspect_whole(TOCO_SOURCE_DIR "/examples/pong.toco");
}

}  // namespace
}  // namespace toco::testing

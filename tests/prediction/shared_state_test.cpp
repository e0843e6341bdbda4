// What keeps the shared states of two machines equal, and what is said when they are not.
#include <gmock/gmock.h>

#include <algorithm>
#include <functional>
#include <map>
#include <sstream>

#include "runtime/session.h"
#include "runtime/sync_test.h"
#include "tests/prediction/compiled.h"
#include "tests/runtime/process.h"
#include "vm/image.h"
#include "vm/state_hash.h"
#include "vm/store/snapshot.h"
#include "vm/store/snapshot_difference.h"
#include "vm/text_file.h"

namespace toco {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

// ---- Local inputs

/// The error and its notes, without the lines of source and the fix.
std::string refusal(const std::string& source) {
  try {
    compiled(source);
  } catch (const Error& error) {
    std::istringstream lines(error.what());
    std::string kept;
    for (std::string line; std::getline(lines, line);) {
      if (!line.starts_with(' ') && line.find("warning[") == std::string::npos) kept += line + '\n';
    }
    return kept;
  }
  return "accepted";
}

TEST(LocalInputs, ARefusalShowsTheWholeWire) {
  EXPECT_EQ(
      refusal("use std.network\n"
              "let me = network.own_player()\n"
              "fn twice(n) = n * 2\n"
              "let bonus = twice(me)\n"
              "state score = 0\n"
              "next score = score + bonus\n"),
      "game.toco:6:6: error[local-leak]: the shared state `score` depends on the local input `network.me`\n"
      "game.toco:2:10: note: `network.me` is read here\n"
      "game.toco:3:17: note: it goes through `twice`\n"
      "game.toco:4:13: note: it goes through `bonus`\n"
      "game.toco:6:6: note: it reaches the next value of the shared state `score`\n");
}

TEST(LocalInputs, EveryKindOfWireIsFollowed) {
  for (const std::string way : {
           "1 when slow",
           "i32(present(1 when slow))",
           "[1, 2][i32(slow)]",
           "len([1 when slow])",
           "len(range(i32(slow)))",
           "sum(map(range(3), i => i + i32(slow)))",
           "fold(range(3), 0, (n, i) => n + 1 when slow)",
           "loop(3, 0, (n, i) => n + 1 when slow)",
           "len(collect(range(3), i => i when slow))",
           "sort([1, 2], n => n * i32(slow))[0]",
           "len(\"{slow}\")",
           "each(range(2), i => i, i => i32(slow))[0]",
       }) {
    const std::string said = refusal("use std.network\nlet slow = network.is_waiting()\nlet way = " + way +
                                     "\nstate score = 0\nnext score = way\n");
    EXPECT_THAT(said, HasSubstr("2:12: note: `network.status` is read here\ngame.toco:3:")) << way;
    EXPECT_THAT(said, HasSubstr("through `way`\ngame.toco:5:6: note: it reaches the next value")) << way;
  }
}

TEST(LocalInputs, TheStatesOfCallsAndOfEachAreNamedAtTheirNext) {
  const std::string head = "use std.window\nlet wide = window.size().x\n";
  const std::string body = "{\nstate n = 0\nnext n = n + wide\nreturn n }";
  EXPECT_THAT(refusal(head + "fn f() " + body + "\nout a = f()"),
              HasSubstr("5:6: note: it reaches the next value"));
  EXPECT_THAT(refusal(head + "out a = each([1], i => i, i => " + body + ")"),
              HasSubstr("5:6: note: it reaches the next value"));
  EXPECT_THAT(refusal(head + "state n = wide\nout n"), HasSubstr("3:7: note: it reaches the initial value"));
  EXPECT_THAT(refusal(head + "out n = counter(wide > 9)"), HasSubstr("3:9: note: it reaches the next value"));
  EXPECT_THAT(refusal(head + "out n = each([wide], i => i, i => counter(true))"), HasSubstr("local-leak"));
  EXPECT_THAT(refusal(head + "out n = restart(wide > 9, () => counter(true))"), HasSubstr("local-leak"));
}

TEST(LocalInputs, SeatsAreSharedAndAViewMayBeLocal) {
  EXPECT_EQ(refusal(R"(use std.network
    state joins = 0
    next joins = joins + i32(network.joined(1))
    out views = each(network.players(), who => who, who => {
      state age = 0
      next age = age + 1
      local state glow = 0
      next glow = glow + age when who == network.own_player()
      return glow
    }))"),
            "accepted");
}

TEST(LocalInputs, LocallyMakesTheStatesOfACallLocal) {
  const std::string head = "use std.network\nuse std.ui\nlet me = network.own_player()\n";
  EXPECT_THAT([&] { compiled(head + "out n = counter(me == 1)"); },
              ThrowsMessage<Error>(HasSubstr("`locally(")));
  EXPECT_EQ(refusal(head + "out n = locally(() => counter(me == 1))"), "accepted");
  EXPECT_EQ(refusal(head + "out n = locally(() => each([me], i => i, i => counter(true)))"), "accepted");
  EXPECT_EQ(refusal(head + "out n = locally(() => ui.run([ui.button(\"{me}\")], player: me)).acted"),
            "accepted");
  EXPECT_THAT(refusal(head + "let n = counter(me == 1)\nout m = locally(() => n)"), HasSubstr("local-leak"));
  EXPECT_THAT(refusal(head + "fn locally(f) = f()\nout n = locally(() => counter(me == 1))"),
              HasSubstr("local-leak"));
  EXPECT_THAT(refusal("state n = 0\nnext n = locally(() => counter(true))"),
              HasSubstr("depends on the local state"));
}

TEST(LocalInputs, EachInputKnowsItsWayToSharedStateAlsoInAnImage) {
  const std::shared_ptr<Program> program = compiled(
      "in best: i32\n"
      "in loaded: event bool\n"
      "in shown: i32\n"
      "let lives = best / 100\n"
      "state hero = 0\n"
      "next hero = lives\n"
      "state loads = 0\n"
      "next loads = loads + 1 when present(loaded)\n"
      "local state seen = 0\n"
      "next seen = shown + hero\n");
  const ProgramInfo info = unflatten_info(flatten_info(program->info()));
  const auto way = [&](const std::string& name) {
    return std::ranges::find(info.inputs, name, &Slot::name)->way_to_shared;
  };
  EXPECT_EQ(way("best"),
            "game.toco:1:4: `best` is defined here\n"
            "game.toco:4:18: it goes through `lives`\n"
            "game.toco:6:6: it reaches the next value of the shared state `hero`");
  EXPECT_THAT(way("loaded"), HasSubstr("8:6: it reaches the next value of the shared state `loads`"));
  EXPECT_EQ(way("shown"), "");
}

TEST(LocalInputs, ALongWayLosesItsMiddle) {
  std::string source = "in a0: i32\nstate s = 0\nnext s = a500\n";
  for (int k = 1; k <= 500; ++k)
    source += "let a" + std::to_string(k) + " = a" + std::to_string(k - 1) + " * s\n";
  const std::string way = compiled(source)->info().inputs[0].way_to_shared;
  EXPECT_EQ(std::ranges::count(way, '\n'), 9);
  EXPECT_THAT(way, testing::AllOf(HasSubstr("`a1`"), HasSubstr("further on"), HasSubstr("`a500`")));
}

TEST(LocalInputs, TheManualShowsARealRefusal) {
  const std::string page = read_file(TOCO_SOURCE_DIR "/docs/network-games.md");
  const std::size_t at = page.find("# game.toco\n");
  ASSERT_NE(at, std::string::npos);
  const std::string said = refusal(page.substr(at, page.find("```", at) - at));
  EXPECT_THAT(said, HasSubstr("local-leak"));
  EXPECT_THAT(page, HasSubstr(said));
}

// ---- Differences

/// Of two runs of a state whose value is `expression`, with `odd` false here and true there.
std::string difference_of(const std::string& expression, const std::string& kind = "state") {
  const std::string source =
      "type Shape = enum {dot, circle: f32}\nin odd: bool\n" + kind + " world = " + expression;
  Machine here(compiled(source), {.threads = 1});
  Machine there(compiled(source), {.threads = 1});
  there.set_input(*there.find_input("odd"), std::vector<Word>{1});
  here.step();
  there.step();
  const auto said = [](const std::optional<ValueDifference>& found) {
    return found ? to_string(*found) : "none";
  };
  const std::string found = said(first_state_difference(here, there));
  EXPECT_EQ(said(store::first_state_difference(store::take_snapshot(here), store::take_snapshot(there))),
            found);
  EXPECT_EQ(StateHasher(here).hash() == StateHasher(there).hash(), found == "none") << expression;
  return found;
}

TEST(StateDifference, NamesTheFirstPathAndAgreesWithTheHash) {
  EXPECT_EQ(
      difference_of("{enemies: map(range(20), i => {at: vec2(3.75 when odd and i >= 12 else 3.5, 0)})}"),
      "world.enemies[12].at.x: 3.5 here, 3.75 there");
  EXPECT_EQ(difference_of("range(2 + i32(odd))"), "world: 2 items here, 3 items there");
  EXPECT_EQ(difference_of("grid(3, 3, (x, y) => odd and x == 2 and y == 1)"),
            "world[2, 1]: false here, true there");
  EXPECT_EQ(difference_of("grid(0, 1 + i32(odd), (x, y) => x)"),
            "world: a grid of 0 by 1 here, a grid of 0 by 2 there");
  EXPECT_EQ(difference_of("[\"{odd}\"]"), "world[0]: \"false\" here, \"true\" there");
  EXPECT_EQ(difference_of("Shape.circle(f32(odd))"), "world.circle: 0.0 here, 1.0 there");
  EXPECT_EQ(difference_of("Shape.circle(1) when odd else Shape.dot"),
            "world: \"dot\" here, {\"circle\": 1.0} there");
  EXPECT_EQ(difference_of("from_bits(u32(odd) << 31)"), "world: 0.0 here, -0.0 there");
  EXPECT_EQ(difference_of("[from_bits(0x7fc00000 + u32(odd))]"), "none");
  EXPECT_EQ(difference_of("odd", "local state"), "none");
}

TEST(StateDifference, NamesAStateThatIsMissingOrOfAnotherType) {
  const auto after_a_tick = [](const std::string& source) {
    Machine machine(compiled(source), {.threads = 1});
    machine.step();
    return store::take_snapshot(machine);
  };
  const store::Value first = after_a_tick("state a = 1");
  EXPECT_EQ(to_string(*store::first_state_difference(first, after_a_tick("state b = 1"))),
            "a: 1 here, nothing there");
  EXPECT_EQ(to_string(*store::first_state_difference(first, after_a_tick("state a = [1]"))),
            "a: of type i32 here, of type [i32] there");
  EXPECT_THROW(store::first_state_difference(first, store::Value::text("no snapshot")), Error);
}

// ---- The sync test

/// A program that also does something to its first state, as no graph can.
class Impure : public Program {
 public:
  using Fault = std::function<void(const Frame&, Word& state)>;

  Impure(const std::string& source, Fault fault) : pure_(compiled(source)), fault_(std::move(fault)) {}
  [[nodiscard]] const ProgramInfo& info() const override { return pure_->info(); }
  void start(Frame& frame) override { pure_->start(frame); }
  void step(Frame& frame) override {
    pure_->step(frame);
    fault_(frame, frame.memory[info().states[0].offset + 1]);
  }

 private:
  std::shared_ptr<Program> pure_;
  Fault fault_;
};

constexpr const char* walker =
    "in push: event i32\nin pace: i32\nstate hero = {x: 0}\n"
    "next hero = {x: hero.x + pace + (push else 0)}";

void run_to(Session& session, std::int32_t end) {
  Machine& machine = session.machine();
  while (machine.tick() < end) {
    session.step([&](bool /*jumped*/) {
      if (machine.tick() % 3 == 0) machine.set_input(*machine.find_input("push"), std::vector<Word>{100});
      machine.set_input(*machine.find_input("pace"), std::vector{to_word(machine.tick() / 5)});
    });
  }
}

void sync_test(const Impure::Fault& fault) {
  Machine machine(std::make_shared<Impure>(walker, fault), {.threads = 1});
  Session session(machine, {}, false, {});
  attach_sync_test(session, 8);
  run_to(session, 40);
}

TEST(SyncTest, RunsEachTickOnceMoreForEachTickOfItsDepth) {
  std::map<std::int32_t, int> runs;
  sync_test([&](const Frame& frame, Word& /*state*/) { ++runs[frame.tick]; });
  EXPECT_EQ(runs[0], 2 + 8);
  EXPECT_EQ(runs[20], 2 + 8);
  EXPECT_EQ(runs[39], 2 + 1);
}

TEST(SyncTest, FindsWhatDiffersFromRunToRun) {
  int calls = 0;
  const auto fault = [&](const Frame& frame, Word& state) { state += frame.tick == 0 ? ++calls : 0; };
  EXPECT_THAT([&] { sync_test(fault); },
              ThrowsMessage<Error>(HasSubstr("tick 0 came out differently on a second machine\n"
                                             "  hero.x: 101 at first, 102 then")));
}

TEST(SyncTest, FindsAMemoryThatARollbackDoesNotRestore) {
  std::map<const Frame*, std::int32_t> furthest;
  const auto fault = [&](const Frame& frame, Word& state) {
    furthest[&frame] = std::max(furthest[&frame], frame.tick);
    if (frame.tick == 2 && furthest[&frame] == 9) ++state;
  };
  EXPECT_THAT([&] { sync_test(fault); },
              ThrowsMessage<Error>(HasSubstr("tick 2 came out differently after a rollback to tick 2\n"
                                             "  hero.x: 100 at first, 101 then")));
}

TEST(SyncTest, GoesOnAfterARewindAndAnEdit) {
  bool faulty = false;
  int calls = 0;
  Machine machine(compiled(walker), {.threads = 1});
  Session session(machine, {}, false, {.history = true});
  attach_sync_test(session, 8);
  run_to(session, 20);
  session.seek(7);
  run_to(session, 20);
  session.change_program(
      {std::make_shared<Impure>(std::string(walker) + "\nstate more = pace",
                                [&](const Frame&, Word& state) { state += faulty ? ++calls : 0; })});
  run_to(session, 40);
  faulty = true;
  EXPECT_THAT([&] { run_to(session, 41); }, ThrowsMessage<Error>(HasSubstr("tick 40 came out differently")));
}

TEST(SyncTest, TheOptionChangesNoOutputAndItsNumberMayBeLeftOut) {
  const Sandbox sandbox;
  const std::string game = sandbox.write("game.toco", R"(use std.files
    use std.log
    use std.sound
    in best: i32
    state n = 0
    next n = n + best + 1
    out n
    out files = [files.keep("best", n when tick == 5)]
    out log = [log.info("now") when tick == 3]
    out sound = [sound.play(sound.clip([0.5, 0.5], rate: 100)) when tick % 4 == 0])");
  int runs = 0;
  const auto run = [&](std::vector<std::string> words) {
    const std::string folder = sandbox.folder / std::to_string(++runs);
    words.insert(words.begin(),
                 {TOCO_BINARY, "run", "--headless", "--hash", "--ticks", "20", "--backend", "interp", "--wav",
                  folder + ".wav", "--record", folder + ".tocorec", "--save-folder", folder});
    Process process(sandbox, words);
    if (process.wait() != 0) return process.errors();
    return process.output() + process.errors() + read_file(folder + ".wav") +
           read_file(folder + "/best.json");
  };
  const std::string plain = run({game});
  EXPECT_THAT(plain, HasSubstr("RIFF"));
  EXPECT_EQ(run({"--sync-test", game}), plain);
  EXPECT_EQ(run({game, "--sync-test"}), plain);
  EXPECT_EQ(run({"--sync-test", "3", game}), plain);
  EXPECT_THAT(run({game, "--sync-test", "0"}), HasSubstr("--sync-test takes a whole number from 1 to 240"));
}

}  // namespace
}  // namespace toco

// Recorded play as tests.
#include "tests/testing/fixture.h"
#include "vm/store/recording.h"

namespace toco {
namespace {

using testing::AllOf;
using testing::EndsWith;
using testing::HasSubstr;

const char* const game = R"(
  type Mood = enum {calm, angry: i32, gone}
  in push: event f32
  in wind: f32 = 1
  fn clock(step: i32) { state count = 0  next count = count + step  return count }
  state enemies = map(range(5), i => {pos: vec2(f32(i), 0), label: "e{i}", mood: Mood.calm})
  state score = {mine: 0, yours: 0}
  next enemies = map(enemies, (e, i) => {e with
    pos.x: e.pos.x + push * f32(i), pos.y: e.pos.y + wind, mood: Mood.angry(tick) when tick == i + 3})
  next score = {mine: score.mine + 1, yours: score.yours + 5} when push > 2
  let slow = clock(1)
  let fast = clock(3)
  out lead = enemies[4].pos.x - enemies[0].pos.y
  out beat = fast - slow when tick % 4 == 0
)";

class Recorded : public TocoTest {
 protected:
  void SetUp() override {
    write("g.toco", game);
    write("in.jsonl",
          "{\"tick\": 2, \"push\": 3}\n{\"tick\": 6, \"wind\": 0.5}\n{\"tick\": 14, \"push\": 1}\n"
          "{\"tick\": 18, \"wind\": 2}\n");
    toco("run g.toco --headless --ticks 30 --input in.jsonl --record r.tocorec --backend interp", 0);
    test("--add r.tocorec --name whole", 0);
    test("--add r.tocorec --from 10 --to 24 --name middle", 0);
  }

  std::string test(const std::string& words, int status) const {  // NOLINT(modernize-use-nodiscard)
    return toco("test g.toco --backend interp " + words, status);
  }

  /// Tests the game with these texts replaced.
  [[nodiscard]] std::string edited(const std::vector<std::pair<const char*, const char*>>& edits,
                                   int status) const {
    std::string source = game;
    for (const auto& [from, to] : edits) source = replaced(source, from, to);
    write("g.toco", source);
    return test("", status);
  }
};

const auto both_pass = EndsWith("\n2 passed, 0 failed\n");
const auto both_fail = EndsWith("\n0 passed, 2 failed\n");

TEST_F(Recorded, TheSameProgramPassesOnEitherBackEndAndReplays) {
  EXPECT_EQ(toco("test . --backend cpu", 0),
            "ok   ./g.toco: middle\nok   ./g.toco: whole\n2 passed, 0 failed\n");
  EXPECT_EQ(toco("test g.tests/whole.tocorec", 0), "ok   g.toco: whole\n1 passed, 0 failed\n");
  EXPECT_EQ(toco("replay g.tests/middle.tocorec --headless --hash --at 24", 0),
            toco("replay r.tocorec --headless --hash --at 24", 0));
}

TEST_F(Recorded, AFailureNamesTheTickThePathAndBothValues) {
  EXPECT_THAT(edited({{"push * f32(i),", "push * f32(i + i32(i == 3 and tick > 9)),"}}, 1),
              AllOf(HasSubstr("middle.tocorec: first differs on tick 14\n"
                              "         state `enemies[3].pos.x`: expected 15.0, got 16.0\n"),
                    both_fail));
  EXPECT_THAT(edited({{"% 4 == 0", "% 4 == 0 and tick != 16"}}, 1),
              AllOf(HasSubstr("tick 16\n         output `beat`: expected 32, got absent\n"), both_fail));
  EXPECT_THAT(edited({{"out lead", "let _lead"}}, 1), AllOf(HasSubstr("output `lead` is gone"), both_fail));
}

TEST_F(Recorded, RenamingKeepsItPassing) {
  EXPECT_THAT(edited({{"enemies", "foes"},
                      {"pos", "at"},
                      {"label", "a_name"},
                      {"clock", "watch"},
                      {"count", "n"},
                      {"lead", "gap"},
                      {"push", "shove"},
                      {"wind", "breeze"},
                      {"angry", "cross"},
                      {"Mood", "Temper"}},
                     0),
              both_pass);
  // Nothing in the span tells these two apart, and their order changes.
  EXPECT_THAT(edited({{"mine", "zenith"}, {"yours", "apex"}}, 0), both_pass);
  EXPECT_THAT(edited({{"calm, angry: i32, gone", "gone, new, angry: i32, calm"}}, 0), both_pass);
}

TEST_F(Recorded, EnumsOfOneNameInSeveralModulesAreToldApart) {
  write("lib.toco", "type Kind = enum {fixed, loose}\n");
  const std::string source =
      "use \"lib.toco\"\ntype Kind = enum {beetle, bee}\nstate foe = Kind.bee\nstate body = lib.Kind.loose\n";
  write("two.toco", source);
  toco("run two.toco --headless --ticks 3 --record two.tocorec", 0);
  toco("test two.toco --add two.tocorec", 0);
  write("two.toco", replaced(source, "beetle, bee", "bee, beetle"));
  toco("test two.toco", 0);
}

TEST_F(Recorded, RegroupingKeepsItPassing) {
  EXPECT_THAT(edited({{"let slow = clock(1)", "fn lazy() = clock(1)  let slow = lazy()"}}, 0), both_pass);
  EXPECT_THAT(
      edited({{"let slow = clock(1)", ""}, {"out lead", "state slow = 0  next slow = slow + 1  out lead"}},
             0),
      both_pass);
  EXPECT_THAT(edited({{"state score = {mine: 0, yours: 0}", "state a = 0  state b = 0  state extra = 0"},
                      {"next score = {mine: score.mine + 1, yours: score.yours + 5}",
                       "next a = a + 5 when push > 2  next b = b + 1"}},
                     0),
              both_pass);
}

TEST_F(Recorded, RenamingDoesNotHideAChange) {
  EXPECT_THAT(
      edited({{"enemies", "foes"}, {"e.pos.y + wind", "e.pos.y + wind + f32(tick == 20 and i == 2)"}}, 1),
      AllOf(HasSubstr(
                "tick 20\n         state `foes[2].pos.y` (once `enemies[].pos.y`): expected 18.0, got 19.0"),
            both_fail));
  EXPECT_THAT(edited({{"score", "points"}, {"push > 2", "push > 0"}}, 1),
              AllOf(HasSubstr("tick 14\n"), HasSubstr("`points.mine` (once `score.mine`): expected 1, got 2"),
                    both_fail));
}

TEST_F(Recorded, UpdateAcceptsAChangeAndTouchesNothingElse) {
  const std::string before = read_file(folder / "g.tests/middle.tocorec");
  EXPECT_THAT(edited({{"i + 3", "i + 2"}}, 1), EndsWith("\n1 passed, 1 failed\n"));
  EXPECT_THAT(test("--update", 0), AllOf(HasSubstr("new  g.toco: whole"), both_pass));
  EXPECT_EQ(read_file(folder / "g.tests/middle.tocorec"), before);
  EXPECT_THAT(edited({{"enemies", "foes"}, {"push * f32(i)", "push"}}, 1), both_fail);
  test("--update", 0);
  EXPECT_THAT(test("", 0), both_pass);
  EXPECT_THAT(edited({{"enemies", "foes"}}, 1), AllOf(HasSubstr("tick 14\n"), both_fail));
}

TEST_F(Recorded, ItNoticesIfTheRecordedProgramRunsDifferently) {
  Recording recording = read_recording(folder / "g.tests/middle.tocorec");
  recording.takes[1].snapshot = recording.takes[0].snapshot;
  write_recording(folder / "g.tests/middle.tocorec", recording);
  EXPECT_THAT(test("", 1), AllOf(HasSubstr("the recorded program itself"), HasSubstr("`enemies[1].pos.x`")));
}

TEST_F(Recorded, EveryNanIsAlikeAndNestedArraysAreCarriedOver) {
  const std::string source = R"(
    state rows = map(range(3), i => {cells: grid(2, i + 1, (x, y) => f32(x) / f32(y)), tags: ["t{i}"]})
    next rows = map(rows, row => {row with cells: map(row.cells, c => c * 2), tags: row.tags ++ ["{tick}"]})
    out ages = each([1, 2 when tick > 2], id => id, id => counter(true)))";
  write("n.toco", source);
  toco("run n.toco --headless --ticks 9 --record n.tocorec --backend interp", 0);
  toco("test n.toco --add n.tocorec --from 5", 0);
  write("n.toco",
        replaced(replaced(replaced(source, "c * 2", "-(c * -2)"), "rows", "lines"), "cells", "values"));
  toco("test n.toco", 0);
  write("n.toco", replaced(source, "c * 2", "c * 3"));
  EXPECT_THAT(toco("test n.toco", 1),
              HasSubstr("tick 5\n         state `rows[1].cells[1, 1]`: expected 64.0, got 96.0"));
}

TEST_F(Recorded, ASpanHasOneProgram) {
  Recording recording = read_recording(folder / "r.tocorec");
  Take& take = recording.takes[0];
  take.events.push_back({.tick = 20, .kind = RecordedEvent::Kind::Program, .value = take.program});
  write_recording(folder / "r.tocorec", recording);
  EXPECT_THAT(test("--add r.tocorec --from 5", 1), HasSubstr("changes on tick 20"));
  EXPECT_THAT(test("--add r.tocorec", 0), HasSubstr("play-1.tocorec', with the ticks 20 to 29"));
  EXPECT_THAT(test("--add r.tocorec --to 19", 0), HasSubstr("play-2.tocorec', with the ticks 0 to 19"));
}

TEST_F(Recorded, BadInputIsRefusedAndNothingIsLost) {
  const std::string whole = read_file(folder / "g.tests/whole.tocorec");
  EXPECT_THAT(test("--add r.tocorec --to 5 --name whole", 1), HasSubstr("already"));
  EXPECT_THAT(test("--add r.tocorec --to 30", 1), HasSubstr("it has the ticks 0 to 29"));
  EXPECT_THAT(test("--add r.tocorec --from 9 --to 8", 1), HasSubstr("is empty"));
  EXPECT_EQ(read_file(folder / "g.tests/whole.tocorec"), whole);
  test("--add r.tocorec --name ../out", 0);
  EXPECT_TRUE(exists("g.tests/%2E.%2Fout.tocorec"));

  const std::string half = whole.substr(0, whole.size() / 2);
  write("g.tests/whole.tocorec", half);
  EXPECT_THAT(test("--update", 1),
              AllOf(HasSubstr("cannot read the recording"), EndsWith("\n2 passed, 1 failed\n")));
  EXPECT_EQ(read_file(folder / "g.tests/whole.tocorec"), half);
}

}  // namespace
}  // namespace toco

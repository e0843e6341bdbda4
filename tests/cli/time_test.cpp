// Snapshots and recordings on the command line.
#include "tests/cli/command_line.h"

namespace toco {
namespace {

using testing::AllOf;
using testing::HasSubstr;

#ifdef TOCO_UNDER_TSAN
constexpr bool under_tsan = true;
#else
constexpr bool under_tsan = false;
#endif

const std::string run_sum = "toco run sum.toco --headless --input in.jsonl --hash ";

/// Starts a recorded run whose tick 3 never ends, and waits until the ticks before it are in the recording.
const std::string start_runaway = R"(
  "$TEST_BINARY" run runaway.toco --headless --ticks 9 --record rec --save snap >lines & run=$!
  for try in $(seq 1200); do toco replay rec --headless --at 2 >/dev/null 2>&1 && break; sleep 0.05; done
)";
constexpr std::string_view runaway = R"(
  state x = 1
  let turns = 2000000000 when tick == 3 else 1
  next x = loop(turns, x, a => loop(turns, a, (b, i) => b * 31 + (i ^ b >> 3)))
  out n = tick
)";
constexpr std::string_view runaway_lines =
    "{\"tick\": 0, \"n\": 0}\n{\"tick\": 1, \"n\": 1}\n{\"tick\": 2, \"n\": 2}\n";

TEST_F(CommandLine, ALoadedRunGoesOnAsIfItHadNotStopped) {
  const std::string whole = result(run_sum + "--ticks 3");
  const std::string first = result(run_sum + "--ticks 1 --save snap --backend interp");
  EXPECT_EQ(first + result(run_sum + "--load snap"), whole);
  EXPECT_EQ(first + result(run_sum + "--load snap --history on --record rec"), whole);
  EXPECT_EQ(first + result("toco replay rec --headless --hash"), whole);
}

TEST_F(CommandLine, ARecordingNeedsNeitherItsProgramNorItsModules) {
  write("lib.toco", "fn twice(x: i32): i32 = x * 2");
  write("main.toco", "use \"lib.toco\"\nin add: event i32\nout y = lib.twice(add)");
  const std::string lines = result("toco run main.toco --headless --input in.jsonl --record rec");
  EXPECT_EQ(result("rm *.toco in.jsonl; toco replay rec --headless"), lines);
  EXPECT_EQ(result("toco replay rec --headless --at 2"), "{\"tick\": 2, \"y\": 10}\n");
  EXPECT_EQ(result("toco replay rec --headless --print last"), "{\"tick\": 2, \"y\": 10}\n");
  EXPECT_THAT(failure(1, "toco replay rec --headless --at 3"), HasSubstr("no tick 3; it holds ticks 0 to 2"));
}

TEST_F(CommandLine, AReplaySavesTheStateOfAnyTick) {
  const std::string last = result(run_sum + "--ticks 4 --record rec --print last");
  EXPECT_EQ(result("toco replay rec --headless --at 1 --save snap --print none"), "");
  EXPECT_EQ(result(run_sum + "--load snap --ticks 2 --print last"), last);
}

TEST_F(CommandLine, RecordedInputsRunThroughAnotherProgram) {
  EXPECT_EQ(result(run_sum + "--record rec --print none"), "");
  write("halves.toco", "in add: event f32\nout half = add / 2");
  const Outcome halves = shell("toco replay rec --headless --at 2 --program halves.toco");
  EXPECT_EQ(halves.out, "{\"tick\": 2, \"half\": 2.5}\n");
  write("deaf.toco", "out n = tick");
  EXPECT_EQ(shell("toco replay rec --headless --program deaf.toco").err,
            "warning: the program has no input `add`, so its recorded values are left out\n");
  write("bad.toco", "out n = nothing");
  EXPECT_THAT(failure(1, "toco replay rec --headless --program bad.toco"), HasSubstr("bad.toco:1:9: error"));
}

TEST_F(CommandLine, TheRecordingOfTheFirstFormatStillPlays) {
  write("old", read_file(TOCO_SOURCE_DIR "/tests/recording/data/format-1.tocorec"));
  EXPECT_EQ(result("toco replay old --headless"),
            read_file(TOCO_SOURCE_DIR "/tests/recording/data/format-1.expected.jsonl"));
}

TEST_F(CommandLine, BadSnapshotsAndRecordingsChangeNothing) {
  EXPECT_EQ(result(run_sum + "--record rec --save snap --print none; head -c 99 rec >cut"), "");
  const std::string recording = read_file(folder / "rec");
  EXPECT_THAT(failure(1, "toco replay cut --headless"), HasSubstr("'cut': it is cut short"));
  EXPECT_THAT(failure(1, "toco replay snap --headless"), HasSubstr("not a Toco recording"));
  EXPECT_THAT(failure(1, run_sum + "--load cut --record rec"), HasSubstr("cannot load the snapshot"));
  EXPECT_THAT(failure(1, "toco replay rec --headless --save ./rec"), HasSubstr("would overwrite"));
  EXPECT_THAT(failure(1, run_sum + "--record sum.toco"), HasSubstr("would overwrite"));
  EXPECT_THAT(failure(1, run_sum + "--save in.jsonl"), HasSubstr("would overwrite"));
  EXPECT_THAT(failure(1, run_sum + "--save nowhere/snap"), HasSubstr("there is no folder"));
  EXPECT_THAT(failure(1, "mkfifo pipe; " + run_sum + "--record pipe"), HasSubstr("needs a file"));
  EXPECT_EQ(read_file(folder / "rec"), recording);
}

TEST_F(CommandLine, AFullDiskLeavesAValidRecording) {
  if (under_tsan) GTEST_SKIP() << "TSan cannot start under a limit on the size of files";
  std::string lines;
  for (unsigned tick = 0; tick < 20000; ++tick) {
    lines += "{\"tick\": " + std::to_string(tick) +
             ", \"add\": " + std::to_string(tick * 2654435761U % 1000003) + "}\n";
  }
  write("in.jsonl", lines);
  const std::string run = run_sum + "--backend interp --print none --record rec";
  EXPECT_THAT(failure(1, "ulimit -f 16; " + run),
              AllOf(HasSubstr("cannot write 'rec'"), HasSubstr("too large")));
  EXPECT_EQ(result("toco replay rec --headless --print none"), "");

  const std::string kept = read_file(folder / "rec");
  EXPECT_EQ(shell("ulimit -f 0; " + run).status, 1);
  EXPECT_EQ(read_file(folder / "rec"), kept);
}

TEST_F(CommandLine, CtrlCStopsARunawayLoopAndFinishesTheRecording) {
  if (under_tsan) GTEST_SKIP() << "TSan holds a signal back until a call, and this loop makes none";
  write("runaway.toco", runaway);
  const Outcome outcome = shell(start_runaway + "kill -INT $run; wait $run");
  EXPECT_EQ(outcome.status, 130);
  EXPECT_EQ(outcome.err, "Stopped on tick 3, so no snapshot was saved\n");
  EXPECT_EQ(read_file(folder / "lines"), runaway_lines);
  EXPECT_EQ(result("toco replay rec --headless"), runaway_lines);
}

TEST_F(CommandLine, ARecordingSurvivesBeingKilled) {
  write("runaway.toco", runaway);
  EXPECT_EQ(shell(start_runaway + "kill -KILL $run; wait $run").status, 137);
  EXPECT_EQ(result("toco replay rec --headless"), runaway_lines);
}

}  // namespace
}  // namespace toco

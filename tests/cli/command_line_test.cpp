#include "tests/cli/command_line.h"

namespace toco {
namespace {

using testing::AllOf;
using testing::EndsWith;
using testing::HasSubstr;
using testing::MatchesRegex;
using testing::StartsWith;

TEST_F(CommandLine, HelpAndVersionAreResults) {
  EXPECT_THAT(result("toco --version"), MatchesRegex("toco [0-9]+\\.[0-9]+\\.[0-9]+\n"));
  EXPECT_THAT(result("toco --help"), AllOf(HasSubstr("explain"), HasSubstr("Exit status")));
  EXPECT_THAT(result("toco run --help"), HasSubstr("--backend auto|interp|cpu|gpu"));
}

TEST_F(CommandLine, WrongUsageHasStatusTwoAndAHint) {
  const std::pair<std::string, std::string> cases[] = {
      {"toco", "Usage: toco"},
      {"toco rnu sum.toco", "did you mean 'run'?"},
      {"toco sum.toco", "`toco run sum.toco`"},
      {"toco run", "FILE is required"},
      {"toco run sum.toco in.jsonl", "'in.jsonl' is one argument too many"},
      {"toco run sum.toco --tick 3", "did you mean '--ticks'?"},
      {"toco run sum.toco --ticks", "--ticks needs a value"},
      {"toco --headless run sum.toco", "goes after the command"},
      {"toco run sum.toco --ticks -1", "from 0 to 2147483647"},
      {"toco run sum.toco --ticks 99999999999", "from 0 to 2147483647"},
      {"toco run sum.toco --threads 0", "from 1 to 256"},
      {"toco run sum.toco --backend fast", "auto, interp, cpu"},
      {"toco run sum.toco --memory-limit 512", "such as 512M"},
      {"toco explain sum.toco --stage x", "graph, schedule, memory, placement, llvm, asm, glsl"},
      {"toco import sum.toco", "PROJECT is required"},
  };
  for (const auto& [line, hint] : cases) EXPECT_THAT(failure(2, line), HasSubstr(hint));
}

TEST_F(CommandLine, HeadlessRunsThroughTheLastInputLineUnlessTold) {
  EXPECT_EQ(result("toco run sum.toco --headless"), "{\"tick\": 0, \"total\": 0}\n");
  EXPECT_EQ(result("toco run sum.toco --headless --input in.jsonl"),
            "{\"tick\": 0, \"total\": 0}\n{\"tick\": 1, \"total\": 2}\n{\"tick\": 2, \"total\": 2}\n");
  EXPECT_EQ(result("cat in.jsonl | toco run sum.toco --headless --input - --ticks 010 --print last"),
            "{\"tick\": 9, \"total\": 7}\n");
  EXPECT_EQ(result("toco run sum.toco --headless --ticks 5 --print all --print none"), "");
  EXPECT_EQ(result("toco run sum.toco --headless --ticks 0"), "");
}

TEST_F(CommandLine, EveryWayOfRunningGivesTheSameHash) {
  write("cloud.toco",
        "state xs = map(range(50000), i => f32(i))\nnext xs = map(xs, x => sqrt(x) + 1)\n"
        "local state frames = 0\nnext frames = frames + 1\nout frames\n");
  const std::string run = "toco run cloud.toco --headless --hash --ticks 4 ";
  const std::string last = result(run + "--print last --backend interp");
  EXPECT_THAT(last, MatchesRegex(R"(\{"tick": 3, "frames": 3, "#hash": "[0-9a-f]{16}"\})"
                                 "\n"));
  for (const char* way : {"", "--backend cpu --threads 1", "--backend cpu --threads 3 --no-cache"}) {
    EXPECT_THAT(result(run + way), EndsWith(last)) << way;
  }
}

TEST_F(CommandLine, ABadInputLineNamesItsLineAndPort) {
  write("bad.jsonl", "{\"tick\": 0, \"add\": 1}\r\n\r\n{\"tick\": 7, \"add\": 1.5}\r\n");
  EXPECT_THAT(failure(1, "toco run sum.toco --headless --ticks 1 --input bad.jsonl"),
              StartsWith("bad.jsonl:3:1: error[input]: input `add` needs a whole number"));
  write("bad.jsonl", R"({"tick": 0, "\u001b[2J": 1})");
  EXPECT_THAT(failure(1, "toco run sum.toco --headless --input bad.jsonl"),
              AllOf(HasSubstr(R"("\u001b[2J")"), HasSubstr("its inputs are add")));
}

TEST_F(CommandLine, FilesThatCannotBeReadAreNamed) {
  EXPECT_THAT(failure(1, "toco run gone.toco --headless"),
              AllOf(StartsWith("error: "), HasSubstr("gone.toco")));
  EXPECT_THAT(failure(1, "toco run sum.toco --headless --input ."), HasSubstr("it is a folder"));
  EXPECT_THAT(failure(1, "toco run sum.toco --headless --screenshot a.png"), HasSubstr("no `out screen`"));
}

TEST_F(CommandLine, ErrorsFailAndWarningsDoNot) {
  write("bad.toco", "out x = nothing\n");
  for (const char* line :
       {"toco check gone.toco bad.toco sum.toco", "toco run bad.toco --headless", "toco explain bad.toco"}) {
    EXPECT_THAT(failure(1, line), HasSubstr("bad.toco:1:9: error[unknown-name]: "));
  }
  write("idle.toco", "let idle = 1\nout x = 2\n");
  const Outcome outcome = shell("toco run idle.toco --headless");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_EQ(outcome.out, "{\"tick\": 0, \"x\": 2}\n");
  EXPECT_THAT(outcome.err, HasSubstr("warning[unused]"));
}

TEST_F(CommandLine, TheMemoryLimitNamesTheNodeAndKeepsEarlierLines) {
  write("grow.toco", "state xs = [0]\nnext xs = xs ++ xs\nout n = len(xs)\n");
  for (const std::string backend : {"interp", "cpu"}) {
    const Outcome outcome =
        shell("toco run grow.toco --headless --ticks 99 --memory-limit 8M --backend " + backend);
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.out, EndsWith("{\"tick\": 18, \"n\": 262144}\n{\"tick\": 19, \"n\": 524288}\n"));
    EXPECT_THAT(outcome.err,
                AllOf(StartsWith("grow.toco:2:"), HasSubstr("error[limit]"), HasSubstr("limit of 8 MiB")));
  }
}

TEST_F(CommandLine, AClosedPipeEndsTheRunQuietly) {
  EXPECT_EQ(
      result("{ toco run sum.toco --headless --ticks 2000000000; echo $? >status; } | head -n 1; cat status"),
      "{\"tick\": 0, \"total\": 0}\n0\n");
}

TEST_F(CommandLine, AFullDiskIsAnError) {
  for (const std::string ticks : {"1", "2000000000"}) {
    EXPECT_THAT(failure(1, "toco run sum.toco --headless --ticks " + ticks + " >/dev/full"),
                HasSubstr("No space left"));
  }
}

TEST_F(CommandLine, ExplainShowsEachStage) {
  EXPECT_THAT(result("toco explain sum.toco"), HasSubstr("total"));
  EXPECT_THAT(result("toco explain sum.toco --stage schedule"), HasSubstr("if "));
  EXPECT_THAT(result("toco explain sum.toco --stage memory"), HasSubstr("no copies"));
  EXPECT_THAT(result("toco explain sum.toco --stage llvm"), HasSubstr("define "));
  EXPECT_THAT(result("toco explain sum.toco --stage asm"), HasSubstr("ret"));
}

TEST_F(CommandLine, AForgottenUseOrForgottenBracketsAreNamed) {
  write("use.toco", "out x = motion.follow(1.0)\n");
  EXPECT_THAT(failure(1, "toco check use.toco"), testing::HasSubstr("add `use std.motion`"));
  write("name.toco", "out x = motion + 1\n");
  EXPECT_THAT(failure(1, "toco check name.toco"), testing::Not(testing::HasSubstr("use std")));
  write("one.toco",
        "use std.files\nuse std.log\nin best: i32\nout files = files.keep(\"best\", 1)\nout log = "
        "log.info(\"hi\")\n");
  const std::string warnings = shell("toco run one.toco --headless --save-folder saves").err;
  EXPECT_THAT(warnings, testing::HasSubstr("`out files` does nothing"));
  EXPECT_THAT(warnings, testing::HasSubstr("`out log` does nothing"));
}

TEST_F(CommandLine, ACommandMakesTheFolderOfWhatItWrites) {
  write("a.toco", "test \"true\" { expect true }\n");
  write("flat.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
  const std::pair<std::string, std::string> cases[] = {{"import a.toco", "stored/deep/a.tocodb"},
                                                       {"export stored/deep/a.tocodb", "text/deep/a.toco"},
                                                       {"asset compile flat.obj -o", "forms/flat.tocoasset"},
                                                       {"test a.toco --junit", "reports/a.xml"},
                                                       {"build a.toco --lib -o", "lib/liba.a"}};
  for (const auto& [words, file] : cases) {
    const Outcome outcome = shell(std::string("toco ").append(words).append(" ").append(file));
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_TRUE(std::filesystem::is_regular_file(folder / file)) << file;
  }
  EXPECT_THAT(failure(1, "toco import a.toco flat.obj/a.tocodb"),
              HasSubstr("cannot make the folder 'flat.obj'"));
}

TEST_F(CommandLine, AProgramIsNotTakenForTheFileToWrite) {
  const std::string source = read_file(folder / "sum.toco");
  for (const std::string line : {"toco test --junit sum.toco .", "toco asset compile flat.obj -o sum.toco",
                                 "toco edit --landmarks sum.toco"})
    EXPECT_THAT(failure(1, line), HasSubstr("that is the name of a program")) << line;
  EXPECT_EQ(read_file(folder / "sum.toco"), source);
}

}  // namespace
}  // namespace toco

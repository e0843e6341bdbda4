// What `toco` offers a person at a shell.
#include "tests/cli/command_line.h"

namespace toco {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

TEST_F(CommandLine, EveryCommandHasExamplesAndIsCompleted) {
  const std::string complete = R"sh(toco completion bash >script; bash -c '. ./script; COMP_WORDS=(toco "$@")
      COMP_CWORD=$#; _toco 2>/dev/null; echo "${COMPREPLY[@]}"' - )sh";
  EXPECT_EQ(result(complete + "bu"), "build\n");
  EXPECT_EQ(result(complete + "build game.toco --w"), "--with-source\n");
  EXPECT_EQ(result(complete + "run game.toco --print ''"), "all last none\n");
  EXPECT_EQ(result(complete + "run --ticks ''"), "\n");
  EXPECT_EQ(result("for command in '' $(" + complete +
                   "''); do toco $command --help | grep -q Examples: || echo $command; done"),
            "");
}

TEST_F(CommandLine, OnlyATerminalGetsColourAndProgress) {
  write("bad.toco", "out x = nothing\n");
  const auto on_terminal = [&](const std::string& settings) {
    return shell("SHELL=/bin/sh TERM=xterm " + settings +
                 R"( script -qc '"$TEST_BINARY" build bad.toco' /dev/null)")
        .out;
  };
  EXPECT_THAT(on_terminal("NO_COLOR="),
              AllOf(HasSubstr("%] checking\r\x1b[K"), HasSubstr("\x1b[1;31merror[unknown-name]\x1b[0m: ")));
  EXPECT_THAT(on_terminal("NO_COLOR=1"), HasSubstr(": error[unknown-name]: "));
  EXPECT_THAT(failure(1, "TERM=xterm toco build bad.toco"),
              StartsWith("bad.toco:1:9: error[unknown-name]: "));
}

TEST_F(CommandLine, NewWritesAListForGitUnlessThereIsOne) {
  EXPECT_EQ(shell("toco new 'coins/my [game]'").status, 0);
  const std::string list = read_file(folder / "coins/.gitignore");
  EXPECT_THAT(list, AllOf(HasSubstr("\n/my\\ \\[game]\n"), HasSubstr("\n*.quicksave\n")));
  EXPECT_EQ(shell("toco new coins/another").status, 0);
  EXPECT_EQ(read_file(folder / "coins/.gitignore"), list);
}

}  // namespace
}  // namespace toco

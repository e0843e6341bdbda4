// `toco gc` and `toco verify` as a shell sees them.
#include "tests/cli/command_line.h"

namespace toco {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

class UpkeepCommands : public CommandLine {
 protected:
  UpkeepCommands() {
    write("old.toco", "fn jump(v) = v * 2\nout o = jump(1)\n");
    write("game.toco", "out o = 7\n");
    EXPECT_EQ(result("toco import old.toco game.tocodb && toco import game.toco game.tocodb"), "");
  }
};

TEST_F(UpkeepCommands, GcListsAndRemovesOnlyOnRequest) {
  const std::string listed = result("toco gc game.toco");
  EXPECT_THAT(listed, AllOf(HasSubstr("  fn jump\n"), HasSubstr("--remove")));
  EXPECT_EQ(result("toco gc game.tocodb"), listed);
  EXPECT_THAT(result("toco gc game.tocodb --remove"), HasSubstr("The file went from"));
  EXPECT_EQ(result("toco gc game.tocodb"), "Nothing is unreachable.\n");
  EXPECT_THAT(result("toco verify game.tocodb"), StartsWith("'game.tocodb' is whole"));
}

TEST_F(UpkeepCommands, VerifySavesIntoANewProject) {
  std::string bytes = read_file(folder / "game.tocodb");
  write("game.tocodb", bytes.replace(0, 100, 100, 'x'));
  const Outcome outcome = shell("toco verify game.tocodb");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("'game.tocodb' is damaged"));
  EXPECT_THAT(outcome.out, StartsWith("Saved in 'game.saved.tocodb'"));
  EXPECT_EQ(result("toco run game.saved.tocodb --headless"), "{\"tick\": 0, \"o\": 7}\n");
  EXPECT_THAT(shell("toco verify game.tocodb").out, HasSubstr("game.saved-2.tocodb"));
  EXPECT_THAT(failure(1, "toco verify game.tocodb -o game.tocodb"), HasSubstr("exists already"));
  EXPECT_TRUE(read_file(folder / "game.tocodb") == bytes);
}

TEST_F(UpkeepCommands, RefuseMissingForeignAndNewerFiles) {
  write("foreign.tocodb", std::string(20'000, 'x'));
  std::string bytes = read_file(folder / "game.tocodb");
  for (std::size_t at = 0; (at = bytes.find("format1", at)) != std::string::npos;) bytes[at + 6] = '9';
  write("newer.tocodb", bytes);
  for (const std::string command : {"toco verify ", "toco gc ", "toco gc --remove "}) {
    EXPECT_THAT(failure(1, command + "missing.tocodb"), HasSubstr("No such file"));
    EXPECT_THAT(failure(1, command + "foreign.tocodb"), HasSubstr("is not a Toco project"));
    EXPECT_THAT(failure(1, command + "newer.tocodb"), HasSubstr("use a newer Toco"));
  }
  EXPECT_EQ(result("ls *.tocodb"), "foreign.tocodb\ngame.tocodb\nnewer.tocodb\n");
}

}  // namespace
}  // namespace toco

// Values and mods as users meet them: through files, recordings and built games.
#include "tests/cli/command_line.h"

namespace toco {
namespace {

using testing::HasSubstr;

class Mods : public CommandLine {
 protected:
  Mods() {
    setenv("XDG_DATA_HOME", (folder / "data-home").c_str(), 1);
    std::filesystem::create_directory(folder / "mods");
    write("game.toco", R"(use std.mods
out files = [mods.load()]
state seen = ""
let running = mods.run({score: tick}, {bonus: 0})
next seen = text(map(running, m => "{m.name} {m.outputs.bonus} {m.error}"))
out seen)");
    write("mods/a.toco",
          "\xef\xbb\xbfin score: i32\r\nstate sum = 0\r\nnext sum = sum + score\r\nout bonus = sum\r\n");
    write("mods/b.toco", "use \"../game.toco\"\nout bonus = 1\n");
    write("mods/notes.txt", "not a mod");
  }

  const std::string play = " --headless --threads 1 --ticks 6 --print last";
};

TEST_F(Mods, TheyAreRecordedInputs) {
  const std::string played = result("toco run game.toco --record play.tocorec" + play);
  EXPECT_THAT(played,
              HasSubstr(R"([\"a.toco 6 \", \"b.toco 0 line 1, column 5: code that is run as a value)"));
  std::filesystem::remove_all(folder / "mods");
  EXPECT_EQ(result("toco replay play.tocorec --headless --print last"), played);
  EXPECT_THAT(result("toco run game.toco" + play), HasSubstr(R"("seen": "[]")"));
}

TEST_F(Mods, ABuiltGameRunsThemWithAnInstalledToco) {
  EXPECT_THAT(shell("toco build game.toco").err, HasSubstr("needs Toco"));
  const std::string expected = result("toco run game.toco" + play);
  EXPECT_EQ(result(R"(PATH="${TEST_BINARY%/*}" ./game)" + play), expected);
  EXPECT_THAT(result("PATH=\"$PWD/mods\" ./game" + play), HasSubstr("a.toco 0 this game needs Toco"));
  std::filesystem::create_symlink(TOCO_BINARY, folder / "toco");
  EXPECT_EQ(result("PATH=\"$PWD/mods\" ./game" + play), expected);
}

TEST_F(Mods, ValuesAreReadPrintedAndSaved) {
  write("any.toco", R"(use std.value
in any: event value
state all = value.NONE
next all = value.put(all, value.count(all), any)
out all)");
  write("any.jsonl", "{\"tick\": 0, \"any\": {\"b\": [1, 2.5], \"a\": {}}}\n{\"tick\": 1, \"any\": \"x\"}\n");
  const std::string all = R"("all": [{"b": [1, 2.5], "a": {}}, "x"])";
  EXPECT_THAT(result("toco run any.toco --headless --input any.jsonl --ticks 3 --print last --save s.snap"),
              HasSubstr(all));
  EXPECT_THAT(result("toco run any.toco --headless --load s.snap --ticks 1"), HasSubstr(all));
}

TEST_F(Mods, OnlyAGameStartsTheServer) {
  EXPECT_THAT(failure(1, "toco serve-graphs"), HasSubstr("a built game starts this command"));
}

}  // namespace
}  // namespace toco

// The window, its layout, and the files of a project.
#include "tests/editor/editing.h"

namespace toco {
namespace {

using testing::HasSubstr;

constexpr const char* constant = "let SPEED = 3\nout speed = SPEED\n";

TEST_F(Editing, TheStartScreenMakesCopiesAndRemembersProjects) {
  sandbox.write("pong.toco", "# mine\n");
  edit();
  click("start/example/pong");
  ASSERT_TRUE(has("files/name", "pong2"));
  fill("files/name", "pong");
  ASSERT_TRUE(has("files/fault", HasSubstr("is already there")));
  EXPECT_EQ(read("pong.toco"), "# mine\n");
  fill("files/name", "new folder/50% ##pong");
  ASSERT_TRUE(has("output/phase", "title"));
  ASSERT_TRUE(has("window", "50% ##pong.toco - Toco"));

  press("ctrl+w");
  click("start/game");
  press("Return");
  ASSERT_TRUE(has("output/score", "0"));
  press("ctrl+o");
  fill("files/name", "absent");
  ASSERT_TRUE(has("files/fault", HasSubstr("there is no file")));
  double_click("files/item/new folder");
  double_click("files/item/50% ##pong.toco");
  ASSERT_TRUE(has("output/phase", "title"));
  close();

  edit();
  click("start/recent/game.toco");
  ASSERT_TRUE(has("window", "game.toco - Toco"));
  close();
}

TEST_F(Editing, NewWritesAGameThatPassesItsTestAndOverwritesNothing) {
  EXPECT_THAT(run_toco({"new", "mine"}), HasSubstr("created 'mine.toco'"));
  EXPECT_THAT(run_toco({"test", "mine.toco"}), HasSubstr("1 passed"));
  EXPECT_THAT(run_toco({"new", "--empty", "mine.toco"}), HasSubstr("'mine.toco' is already there"));
  EXPECT_NE(read("mine.toco"), "");
  EXPECT_THAT(run_toco({"edit", "--scale", "nan"}), HasSubstr("--scale takes a number from 0.5 to 4"));
}

TEST_F(Editing, TheLayoutIsRememberedAndDamagedSettingsDoNoHarm) {
  std::filesystem::create_directories(sandbox.folder / ".config/toco");
  sandbox.write(".config/toco/editor.conf",
                "scale = nan\nwindow.width = -4\n\xff = \nlayout.size.left = 1e30\nrecent = ?");
  edit_source(constant);
  act("windowsize WINDOW 1200 700");
  ASSERT_TRUE(eventually([&] { return find("window").width == 1200; }));
  drag(at("splitter/left"), {300, 300});
  EXPECT_EQ(find("panel/Outline").width, 300);
  click("hide/Inspector");
  click("tab/Log");
  click("menu/View");
  click("menu/View/Text panel");
  close();

  edit({"game.toco"});
  EXPECT_EQ(find("window").width, 1200);
  EXPECT_EQ(find("panel/Outline").width, 300);
  EXPECT_TRUE(lacks("panel/Inspector"));
  EXPECT_TRUE(has("panel/Log"));
  EXPECT_TRUE(has("panel/Text"));
  press("ctrl+shift+p");
  type("reset lay\n");
  EXPECT_TRUE(has("panel/Inspector"));
  const int height = find("toolbar/undo").height;
  close();

  sandbox.environment["GDK_SCALE"] = "2";
  edit({"game.toco"});
  EXPECT_EQ(find("toolbar/undo").height, 2 * height);
  close();
}

TEST_F(Editing, SavingOutsideEditsAndConflicts) {
  edit_source(constant);
  ASSERT_TRUE(has("output/speed", "3"));
  sandbox.write("game.toco", "let SPEED = 4\nout speed = SPEED\n");
  ASSERT_TRUE(has("output/speed", "4"));

  click("outline/Constants/SPEED");
  fill("inspector/name", "PACE");
  ASSERT_TRUE(has("window", "*game.toco - Toco"));
  EXPECT_EQ(saved(), "let PACE = 4\nout speed = PACE\n");
  ASSERT_TRUE(has("window", "game.toco - Toco"));

  fill("inspector/name", "MINE");
  sandbox.write("game.toco", "out speed = 77\n");
  click("conflict/Later");
  press("ctrl+s");
  EXPECT_EQ(read(), "out speed = 77\n");
  click("conflict/Take the file's");
  ASSERT_TRUE(has("output/speed", "77"));
  int copies = 0;
  for (const auto& entry : std::filesystem::directory_iterator(sandbox.folder)) {
    if (entry.path().extension() == ".toco" &&
        read(entry.path().filename()).find("MINE") != std::string::npos)
      ++copies;
  }
  EXPECT_EQ(copies, 1);
  close();
}

TEST_F(Editing, TheGameHasTheKeyboardOnlyAfterAClick) {
  edit_source(R"(use std.draw
use std.input
state presses = 0
next presses = presses + 1 when input.pressed(input.Key.j)
out presses
out screen = [draw.canvas(vec2(16, 9), draw.hex(0x204060) when presses == 0 else draw.hex(0xff8000))]
)");
  ASSERT_TRUE(has("output/presses", "0"));
  // The screen shows the pointer in the middle.
  const Pixel beside{at("game").x - 40, at("game").y};
  ASSERT_TRUE(shows(beside.x, beside.y, 0x204060ff));
  press("j");
  click("game");
  ASSERT_TRUE(has("game", "keyboard"));
  press("j j j Escape j");
  ASSERT_TRUE(has("output/presses", "3"));
  ASSERT_TRUE(shows(beside.x, beside.y, 0xff8000ff));
  ASSERT_TRUE(has("game", ""));

  click("toolbar/pause");
  ASSERT_TRUE(has("toolbar/state", "Paused"));
  EXPECT_TRUE(has("output/presses", "3"));
  const int tick = std::stoi(find("toolbar/tick").text);
  press("F3");
  ASSERT_TRUE(has("toolbar/tick", std::to_string(tick + 1)));
  press("F6 shift+F5 ctrl+m");
  ASSERT_TRUE(has("output/presses", "0"));
  EXPECT_TRUE(lacks("panel/Outline"));
  ASSERT_TRUE(shows(300, 400, 0x204060ff));
  close();
}

TEST_F(Editing, ARunawayProgramCanBeMendedAndLeft) {
  edit_source(
      "state a = 1\nnext a = loop(2000000000, a, (x, i) => loop(2000000000, x, (y, j) => y * y + j + "
      "i))\nout a\n");
  ASSERT_TRUE(has("toolbar/state", "Stuck"));
  click("toolbar/text");
  click("text");
  press("ctrl+a");
  type("out a = 5");
  press("ctrl+Return");
  ASSERT_TRUE(has("output/a", "5"));
  press("ctrl+z");
  ASSERT_TRUE(has("toolbar/state", "Stuck"));
  close();
}

}  // namespace
}  // namespace toco

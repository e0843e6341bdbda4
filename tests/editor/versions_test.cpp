#include <fmt/core.h>

#include "tests/editor/editing.h"

namespace toco {
namespace {

using testing::HasSubstr;

constexpr const char* game = "let speed = 5\nlet spare = true\nout far = speed * 2\n";

TEST_F(Editing, VersionsAreNamedComparedOnTheCanvasAndRestored) {
  edit_source(game);
  press("ctrl+alt+s");
  type("start\n");
  ASSERT_TRUE(has("versions/row/start"));
  click("outline/Constants/spare");
  fill("inspector/name", "extra");
  ASSERT_TRUE(has("versions/change/0", "let spare → extra"));
  EXPECT_TRUE(lacks("change/extra"));
  click("versions/row/start");
  ASSERT_TRUE(has("change/extra", "renamed let spare → extra"));
  click("versions/restore");
  ASSERT_TRUE(has("outline/Constants/spare"));
  EXPECT_EQ(read(), game);
  press("ctrl+z");
  EXPECT_TRUE(has("outline/Constants/extra"));
  close();
}

TEST_F(Editing, FollowsTheCommandLineAndResolvesAConflict) {
  edit_source(game);
  const auto rename_speed = [&](const std::string& name) {
    click("outline/Constants/speed");
    fill("inspector/name", name);
    ASSERT_TRUE(has("outline/Constants/" + name));
  };
  run_toco({"branch", "game.toco", "ice"});
  rename_speed("pace");
  // That edit is not saved, and stays on its branch all the same.
  run_toco({"branch", "game.toco", "main"});
  rename_speed("rate");
  press("alt+v");
  click("versions/branch");
  click("versions/merge/ice");
  ASSERT_TRUE(has("change/rate", HasSubstr("conflict")));
  click("versions/conflict/0/theirs");
  ASSERT_TRUE(has("outline/Constants/pace"));
  EXPECT_TRUE(has("versions/row/Merge 'ice'"));
  EXPECT_THAT(read(), testing::StartsWith("let pace = 5\nlet spare = true\nout far = pace * 2\n"));
  close();
}

TEST_F(Editing, OneDefinitionsVersionsAreShownAndRestoredAndAMergeIsAborted) {
  const auto commit = [&](const std::string& name, int speed, int lives) {
    sandbox.write("game.toco", fmt::format("state speed = {}\nstate lives = {}\n", speed, lives));
    run_toco({"commit", "game.toco", name});
  };
  commit("start", 1, 1);
  run_toco({"branch", "game.toco", "ice"});
  commit("icy", 7, 1);
  run_toco({"branch", "game.toco", "main"});
  commit("faster", 2, 1);
  commit("safer", 2, 2);
  edit({"game.toco"});

  click("card/speed", Right);
  click("menu/Show its versions");
  ASSERT_TRUE(has("versions/since", "No changes to speed since safer"));
  EXPECT_TRUE(has("versions/row/faster"));
  EXPECT_TRUE(lacks("versions/row/safer"));
  click("versions/row/start");
  ASSERT_TRUE(has("versions/since", "Changes to speed since start"));
  EXPECT_TRUE(lacks("versions/change/1"));
  click("versions/restore");
  EXPECT_EQ(saved(), "state speed = 1\nstate lives = 2\n");

  click("versions/all");
  press("ctrl+z");
  click("versions/branch");
  click("versions/merge/ice");
  ASSERT_TRUE(has("change/speed", HasSubstr("conflict")));
  click("versions/abort");
  EXPECT_TRUE(lacks("versions/conflict/0"));
  EXPECT_THAT(read(), testing::StartsWith("state speed = 2\nstate lives = 2\n"));
  EXPECT_THAT(run_toco({"merge", "game.toco", "--abort"}), HasSubstr("no merge is under way"));

  click("outline/States/lives");
  fill("inspector/name", "hearts");
  ASSERT_TRUE(has("versions/change/0", "state lives → hearts"));
  close();
}

}  // namespace
}  // namespace toco

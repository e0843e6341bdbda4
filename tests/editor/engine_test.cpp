// Assets, builds and players' recordings in the editor.
#include "compiler/assets/stock.h"
#include "runtime/draw/png.h"
#include "tests/editor/drop.h"
#include "tests/editor/editing.h"

namespace toco {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;

class EditingAGame : public Editing {
 protected:
  [[nodiscard]] bool drop(const std::vector<fs::path>& files) {
    return drop_files(sandbox.environment["DISPLAY"], std::stoul(xdotool("getactivewindow")), files);
  }
};

TEST_F(EditingAGame, DroppedFilesAreImportedShownAndKept) {
  const Sandbox elsewhere;
  write_png({{2, 1}, {255, 0, 0, 255, 255, 0, 0, 255}}, elsewhere.folder / "My hero.png");
  sandbox.write("notes.png", "Remember the milk");
  edit_source("out n = tick\n");
  ASSERT_TRUE(drop({sandbox.folder / "notes.png", elsewhere.folder / "My hero.png"}));
  ASSERT_TRUE(has("assets/row/assets/My hero.png", "in use"));
  ASSERT_TRUE(has("assets/facts", "Image, 2 × 1"));
  const Pixel middle = at("assets/picture");
  ASSERT_TRUE(shows(middle.x, middle.y, 0xff0000ff));
  EXPECT_THAT(saved(), HasSubstr(R"(let my_hero = asset("assets/My hero.png"))"));
  EXPECT_THAT(assets::kept_assets(sandbox.folder / "game.tocodb"), ElementsAre("assets/My hero.png"));

  click("assets/row/notes.png");
  ASSERT_TRUE(has("assets/facts", HasSubstr("notes.png")));
  fs::remove(sandbox.folder / "assets/My hero.png");
  ASSERT_TRUE(has("assets/row/assets/My hero.png", "only in the project"));
  close();
}

TEST_F(EditingAGame, ThePictureFollowsItsSourceWhileTheGameIsPaused) {
  write_png({{1, 1}, {255, 0, 0, 255}}, sandbox.folder / "a.png");
  edit_source("use std.draw\nout screen = [draw.picture(asset(\"a.png\"), vec2(0, 0), vec2(1280, 720))]\n");
  ASSERT_TRUE(has("toolbar/state", "Running"));
  press("F6");
  const Pixel middle = at("game");
  ASSERT_TRUE(shows(middle.x, middle.y, 0xff0000ff));
  write_png({{1, 1}, {0, 0, 255, 255}}, sandbox.folder / "a.png");
  ASSERT_TRUE(shows(middle.x, middle.y, 0x0000ffff));
  close();
}

TEST_F(EditingAGame, TheButtonBuildsAGameWhoseRecordingOpensInTheTimeline) {
  edit_source("in add: event i32\nstate total = 0\nnext total = total + add\nout total\n");
  click("toolbar/build");
  ASSERT_TRUE(has("toast", HasSubstr("Built")));
  sandbox.write("in.jsonl", "{\"tick\": 3, \"add\": 41}\n");
  Process game(sandbox, {"env", "-C", sandbox.folder, "./game", "--headless", "--ticks", "9", "--input",
                         "in.jsonl", "--record", "bug"});
  ASSERT_EQ(game.wait(), 0);
  ASSERT_TRUE(drop({sandbox.folder / "bug"}));
  ASSERT_TRUE(has("output/total", "41"));
  ASSERT_TRUE(has("timeline/tick", "8"));
  close();
}

}  // namespace
}  // namespace toco

#include <filesystem>

#include "tests/editor/canvas_fixture.h"

namespace toco {
namespace {

using testing::HasSubstr;

TEST_F(Canvas, ALibraryIsAddedUsedUpdatedAndRemoved) {
  std::filesystem::create_directory(sandbox.folder / "shapes");
  sandbox.write("shapes/area.toco", "let side = 3\nlet corners = 4\n");
  open("out own = 1\n");
  press("alt+l");
  fill("libraries/source", "shaeps");
  ASSERT_TRUE(has("toast", HasSubstr("no folder or file")));
  fill("libraries/source", "shapes");
  ASSERT_TRUE(has("libraries/row/shapes"));
  search_at(spot(40, 40), "area.side");
  ASSERT_TRUE(has("libraries/row/shapes", "in use"));
  const std::string used = program();
  EXPECT_THAT(used, testing::AllOf(HasSubstr("use \"libraries/shapes/area.toco\""), HasSubstr("area.side")));

  sandbox.write("shapes/area.toco", "let corners = 4\n");
  click("libraries/update");
  ASSERT_TRUE(has("libraries/outlook", "1 new error"));
  EXPECT_TRUE(has("libraries/change/0", HasSubstr("let side")));
  click("libraries/decline");
  EXPECT_THAT(read("libraries/shapes/area.toco"), HasSubstr("side"));
  click("libraries/update");
  click("libraries/accept");
  ASSERT_TRUE(has("toolbar/state", HasSubstr("1 error")));

  click("libraries/remove");
  ASSERT_TRUE(has("libraries/accept"));
  click("libraries/accept");
  EXPECT_TRUE(lacks("libraries/row/shapes"));
  ASSERT_TRUE(has("toolbar/state", HasSubstr("2 errors")));
  EXPECT_EQ(program(), used);
  EXPECT_FALSE(std::filesystem::exists(sandbox.folder / "libraries"));
  close();
}

}  // namespace
}  // namespace toco

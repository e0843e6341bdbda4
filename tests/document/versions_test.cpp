// An open document, while commands for versions work on its project.
#include "compiler/versions/repository.h"
#include "tests/document/fixture.h"

namespace toco::editor {
namespace {

using testing::HasSubstr;

class Versioned : public Editing {
 protected:
  versions::Repository repository() {
    return versions::Repository({.project = folder / "game.tocodb", .text = folder / "game.toco"});
  }
};

TEST_F(Versioned, FollowsARestoreAndUndoesIt) {
  open_text("out o = 1\n");
  repository().commit("start");
  retype("out o = 2\n");
  repository().restore("start");
  ASSERT_TRUE(poll_until([&] { return code() == "out o = 1\n"; }));
  EXPECT_FALSE(document->unsaved());
  EXPECT_EQ(undo_title(), "Restore 'start'");
  document->undo();
  EXPECT_EQ(code(), "out o = 2\n");
}

TEST_F(Versioned, LeavesUnsavedWorkOnItsBranch) {
  open_text("out o = 1\n");
  repository().start_branch("ice");
  retype("out o = 2\n");
  repository().switch_branch("main");
  ASSERT_TRUE(poll_until([&] { return code() == "out o = 1\n"; }));
  repository().switch_branch("ice");
  ASSERT_TRUE(poll_until([&] { return code() == "out o = 2\n"; }));
  EXPECT_EQ(read("game.toco"), "out o = 2\n");
  EXPECT_EQ(document->conflict(), std::nullopt);
  EXPECT_FALSE(document->unsaved());
}

TEST_F(Versioned, IsNotTouchedWhileItDisagreesWithItsText) {
  open_text("out o = 1\n");
  repository().commit("start");
  retype("out o = 2\n");
  write("game.toco", "out o = 3\n");
  EXPECT_THAT([&] { repository().restore("start"); },
              testing::ThrowsMessage<Error>(HasSubstr("have changed")));
  EXPECT_EQ(stored_code() + read("game.toco"), "out o = 2\nout o = 3\n");
}

}  // namespace
}  // namespace toco::editor

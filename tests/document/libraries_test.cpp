// The editor's side of libraries, with no window.
#include <algorithm>

#include "graph-editor/libraries/library_desk.h"
#include "graph-editor/model/catalogue.h"
#include "tests/document/fixture.h"

namespace toco::editor {
namespace {

using testing::HasSubstr;

class WithLibrary : public Editing, public testing::WithParamInterface<const char*> {
 protected:
  void SetUp() override {
    std::filesystem::create_directory(folder / "shapes");
    write("shapes/area.toco", "fn square(x: f32) = x * x\nfn cube(x: f32) = x * x * x\n");
    open(GetParam());
    retype("let area = 1\n\nout o = area\n");
    desk = std::make_unique<LibraryDesk>(*document, nullptr);
    desk->add({.source = "shapes"});
    ASSERT_EQ(finish(), "Added the library 'shapes'");
  }

  /// Waits for the desk's job, and gives what it says.
  std::string finish() {
    std::string said;
    EXPECT_TRUE(eventually([&] {
      for (const LibraryDesk::Message& message : desk->poll()) said += message.text;
      return !desk->busy();
    }));
    return said;
  }

  /// As the search does.
  void add(const std::string& title) {
    const std::vector<Entry> entries = catalogue(document->revision()->project, {Project::main, {}}, nullptr);
    const auto entry = std::ranges::find(entries, title, &Entry::title);
    ASSERT_NE(entry, entries.end());
    const Outcome outcome =
        document->apply({"Add", {Project::main}, {AddText{.text = entry->text(), .at = {40, 80}}}});
    EXPECT_EQ(outcome.refusal.value_or(Refusal{}).reason, "");
  }

  [[nodiscard]] long errors() const {
    return std::ranges::count_if(analyse(document->revision()).diagnostics,
                                 [](const Diagnostic& each) { return !is_warning(each.code); });
  }
  /// With its ids and positions.
  [[nodiscard]] std::string main_text() const { return document->revision()->project[Project::main].source; }

  std::unique_ptr<LibraryDesk> desk;
};

INSTANTIATE_TEST_SUITE_P(Libraries, WithLibrary, testing::Values("game.toco", "game.tocodb"),
                         [](const auto& each) { return each.index == 0 ? "Text" : "Project"; });

TEST_P(WithLibrary, TheSearchAddsItsUseOnce) {
  add("shapes_area.square");
  add("shapes_area.cube");
  EXPECT_THAT(code(), testing::StartsWith("use \"libraries/shapes/area.toco\" as shapes_area\n\nlet area"));
  EXPECT_EQ(errors(), 0);
  EXPECT_TRUE(eventually([&] { return desk->list().size() == 1 && desk->list()[0].used.size() == 1; }));
}

TEST_P(WithLibrary, AnUpdateWaitsForItsAnswerAndCanBeUndone) {
  add("shapes_area.cube");
  const std::string before = main_text();
  write("shapes/area.toco", "fn square(x: f32) = x * x\n");
  desk->ask_to_update({.name = "shapes"});
  finish();
  ASSERT_NE(desk->offer(), nullptr);
  EXPECT_THAT(desk->offer()->differences.at(0).what, HasSubstr("fn cube"));
  EXPECT_EQ(desk->offer()->breaks.size(), 1U);
  EXPECT_EQ(errors(), 0);
  desk->accept();
  finish();
  EXPECT_EQ(errors(), 1);
  EXPECT_EQ(main_text(), before);
  EXPECT_EQ(undo_title(), "Update the library 'shapes'");
  document->undo();
  EXPECT_EQ(errors(), 0);
}

TEST_P(WithLibrary, ARemovedOneStaysAwayUntilItIsAddedAgain) {
  add("shapes_area.cube");
  desk->ask_to_remove("shapes");
  finish();
  desk->accept();
  finish();
  add("+");
  document->save();
  const std::string dangling = main_text();
  EXPECT_EQ(errors(), 2);
  desk->add({.source = "shapes"});
  EXPECT_EQ(finish(), "Added the library 'shapes'");
  EXPECT_EQ(errors(), 0);
  EXPECT_EQ(main_text(), dangling);
}

TEST_P(WithLibrary, AnEditOnTheCanvasIsKeptWhenItIsReplaced) {
  add("shapes_area.cube");
  retype("fn cube(x: f32) = x\n", ModuleId{2});
  desk->ask_to_update({.name = "shapes", .reset = true});
  finish();
  desk->accept();
  finish();
  EXPECT_THAT(read("libraries/shapes.edited/area.toco"), HasSubstr("fn cube(x: f32) = x\n"));
  EXPECT_THAT(code(ModuleId{2}), HasSubstr("x * x * x"));
  EXPECT_TRUE(poll_until([&] { return !document->conflict(); }));
}

}  // namespace
}  // namespace toco::editor

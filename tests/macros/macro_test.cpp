#include "graph-editor/macros/macro.h"

#include "graph-editor/document/document.h"
#include "graph-editor/model/cards.h"
#include "graph-editor/model/revision.h"
#include "tests/edit/support.h"
#include "vm/scratch_folder.h"
#include "vm/text_file.h"

namespace toco::editor {
namespace {

using testing::HasSubstr;

class Macros : public testing::Test {
 protected:
  Macros() { std::filesystem::create_directory(folder / "macros"); }

  void open(std::string_view source) {
    replace_file(folder / "game.toco", source);
    document = std::make_unique<Document>(folder / "game.toco");
  }

  [[nodiscard]] const Project& project() const { return document->revision()->project; }
  [[nodiscard]] std::string text() const {
    return without_section(syntax::print(project()[Project::main].graph));
  }

  /// Runs it on the cards of that name, or on all.
  Change run(const std::string& title, const std::string& name = "",
             std::chrono::milliseconds patience = std::chrono::minutes(5)) const {
    std::vector<StableId> chosen;
    const Cards cards(project(), Project::main);
    for (const Cards::Card& card : cards.all()) {
      const graph::Node& head = project()[Project::main].graph[card.head];
      if (name.empty() || head.name == name) chosen.push_back(head.id);
    }
    const std::vector<Macro> macros = find_macros({folder / "macros"});
    return run_macro(macros.at(std::ranges::find(macros, title, &Macro::title) - macros.begin()), project(),
                     {Project::main, {}}, chosen, patience);
  }

  std::string failure(std::string_view macro,
                      std::chrono::milliseconds patience = std::chrono::minutes(5)) const {
    replace_file(folder / "macros/mine.toco", macro);
    try {
      run("Mine", "", patience);
    } catch (const Error& error) {
      return error.what();
    }
    return "no error";
  }

  ScratchFolder folder;
  std::unique_ptr<Document> document;
};

TEST_F(Macros, AllTheSelectionChangesInOneStepOfUndo) {
  const std::string before =
      "state x = 1.0\nlet v = x * 1 + 2 * 3\nlet xs = map(range(3 + 0), i => i * 1 + i)\nout far = [v - "
      "-x]\nout xs\n";
  open(before);
  EXPECT_FALSE(document->apply(run("Simplify arithmetic")).refusal);
  EXPECT_EQ(text(),
            "state x = 1.0\nlet v = x + 6\nlet xs = map(range(3), i => i + i)\nout far = [v + x]\nout xs\n");
  EXPECT_TRUE(run("Simplify arithmetic").commands.empty());
  document->undo();
  EXPECT_EQ(text(), before);
}

TEST_F(Macros, OnlyTheSelectionChanges) {
  open("in p: vec2\nlet a = p.x * 2 + p.y\nlet b = p.x * 3\nout c = a + b\n");
  EXPECT_FALSE(document->apply(run("Swap x and y", "a")).refusal);
  EXPECT_EQ(text(), "in p: vec2\nlet a = p.y * 2 + p.x\nlet b = p.x * 3\nout c = a + b\n");
}

TEST_F(Macros, OneInTheFolderTakesThePlaceOfItsNamesake) {
  replace_file(folder / "macros/swap_x_and_y.toco",
               "use std.graph\nfn macro(g) = graph.call(\"ease.smooth\", [g])\nfn other() = 1");
  open("let a = dt * 2\nout a\n");
  EXPECT_EQ(find_macros({folder / "macros", folder / "missing"}).size(), 2);
  EXPECT_FALSE(document->apply(run("Swap x and y", "a")).refusal);
  EXPECT_THAT(text(),
              testing::AllOf(HasSubstr("use std.ease\n"), HasSubstr("let a = ease.smooth(dt * 2)\n")));
}

TEST_F(Macros, AFaultyOneSaysWhy) {
  open("let a = dt * 2\nout a\n");
  EXPECT_THAT(failure("fn macro(g) =\n  gg"),
              HasSubstr("The macro \"Mine\" failed: line 2, column 3: `gg` is not"));
  EXPECT_THAT(failure("fn other(g) = g"), HasSubstr("no function \"macro\""));
  EXPECT_THAT(failure("fn macro(g) = 3"), HasSubstr("must give a graph"));
  EXPECT_THAT(failure("fn macro(g) = g when loop(2000000000, len(text(g)), a => loop(2000000000, a, b => b * "
                      "b + 1)) == 0",
                      std::chrono::milliseconds(1)),
              HasSubstr("it took too long"));
}

}  // namespace
}  // namespace toco::editor

// data/format-1.tocodb.zst was written by the store of format 1, which cut no cell into runs. It was opened
// as `game.toco`, and its programs are `program(N)`:
//  - `main` has the versions "first" (1) and "second" (2), and `side` adds "third" (3) to the first;
//  - on `main`, 4 has been typed and saved, and 5 typed and undone.
#include <zstd.h>

#include "compiler/graph/project_file.h"
#include "compiler/text/load.h"
#include "compiler/upkeep/salvage.h"
#include "compiler/versions/files.h"
#include "sharing/branches.h"
#include "sharing/wares.h"
#include "tests/upkeep/fixture.h"

namespace toco::upkeep {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

class FormatOne : public Upkeep {
 protected:
  void SetUp() override {
    const std::string packed = read_file(TOCO_SOURCE_DIR "/tests/upkeep/data/format-1.tocodb.zst");
    std::string bytes(ZSTD_getFrameContentSize(packed.data(), packed.size()), '\0');
    ASSERT_EQ(ZSTD_decompress(bytes.data(), bytes.size(), packed.data(), packed.size()), bytes.size());
    write("game.tocodb", bytes);
    write("game.toco", program(4));
  }

  /// The third differs from the first in its last line, and the others in their first.
  static std::string program(int number) {
    std::string text = fmt::format("out a = {}\n", number == 3 ? 1 : number);
    for (int k = 0; k < 100; ++k) text += fmt::format("let v{} = tick * {}\n", k, k);
    return text + fmt::format("out b = {}\n", number == 3 ? 3 : 0);
  }

  [[nodiscard]] versions::Repository with_text() const {
    return versions::Repository(
        {.project = project, .text = folder / "game.toco", .is_art = assets::looks_like_asset});
  }

  [[nodiscard]] std::vector<std::string> version_names(const std::string& file = "game.tocodb") const {
    std::vector<std::string> names;
    for (const versions::Version& version : repository(file).overview(true).versions)
      names.push_back(version.name);
    std::ranges::sort(names);
    return names;
  }

  /// The programs from the current one back, with none twice in a row.
  std::vector<std::string> undo_all() {
    std::vector<std::string> programs{code()};
    while (document->undo()) {
      if (code() != programs.back()) programs.push_back(code());
    }
    return programs;
  }
};

TEST_F(FormatOne, OpensWithNoChange) {
  const std::string bytes = read("game.tocodb");
  verify(project);
  open("game.toco");
  EXPECT_EQ(code(), program(4));
  EXPECT_THAT(document->poll(), IsEmpty());
  EXPECT_FALSE(document->unsaved());
  EXPECT_THAT(version_names(), ElementsAre("first", "second", "third"));
  EXPECT_TRUE(read("game.tocodb") == bytes);
}

TEST_F(FormatOne, KeepsItsStepsThroughAnEditAndACollection) {
  open("game.toco");
  document->redo();
  EXPECT_EQ(code(), program(5));
  retype(program(6));
  remove_garbage(project, Steps::Keep);
  verify(project);
  EXPECT_THAT(undo_all(), ElementsAre(program(6), program(5), program(4), program(2), program(1)));
  while (document->redo()) {
  }
  EXPECT_EQ(stored_code(), program(6));
}

TEST_F(FormatOne, AProgramThatIsTypedAgainIsStillThatOfItsVersion) {
  open("game.toco");
  retype(program(2));
  document->save();
  with_text().switch_branch("side");
  EXPECT_EQ(read("game.toco"), program(3));
  with_text().switch_branch("main");
  EXPECT_EQ(read("game.toco"), program(2));
  EXPECT_THAT(version_names(), ElementsAre("first", "second", "third"));
}

TEST_F(FormatOne, ItsVersionsMergeAndAreRestored) {
  EXPECT_THAT(with_text().merge("side").conflicts, IsEmpty());
  EXPECT_THAT(read("game.toco"),
              testing::AllOf(testing::StartsWith("out a = 4\n"), testing::EndsWith("out b = 3\n")));
  with_text().restore("first");
  EXPECT_EQ(stored_code(), program(1));
  verify(project);
}

TEST_F(FormatOne, IsSavedWhole) {
  EXPECT_THAT(salvage(project, folder / "saved.tocodb").value_or(Salvage{.losses = {"all"}}).losses,
              IsEmpty());
  EXPECT_THAT(version_names("saved.tocodb"), ElementsAre("first", "second", "third"));
  open("saved.tocodb");
  EXPECT_THAT(undo_all(), ElementsAre(program(4), program(2), program(1)));
}

TEST_F(FormatOne, ItsVersionsAreMergedIntoAnotherFile) {
  Diagnostics diagnostics;
  write("base.tocodb", "");
  write_project(folder / "ours.tocodb", load_project(folder / "game.toco", diagnostics));
  EXPECT_THAT(versions::merge_files(folder / "base.tocodb", folder / "ours.tocodb", project), IsEmpty());
  verify(folder / "ours.tocodb");
  EXPECT_THAT(version_names("ours.tocodb"), ElementsAre("first", "second", "third"));
}

TEST_F(FormatOne, AProgramThatRunsIsKnownAsThatOfItsVersion) {
  Diagnostics diagnostics;
  write("game.toco", program(2));
  const sharing::Site site{.file = folder / "game.toco", .project = project};
  sharing::Wares wares = sharing::wares_of(site);
  add_running_program(wares, site, program_value(load_project(site.file, diagnostics)), std::nullopt);
  EXPECT_EQ(wares.branch, "main");
}

TEST_F(FormatOne, APlainCopyOfAVersionIsMovedForward) {
  Diagnostics diagnostics;
  write("game.toco", program(1));
  const store::Value copy = program_value(load_project(folder / "game.toco", diagnostics));
  store::Store(project, store::Store::Access::Write).write([&](store::Transaction& change) {
    const sharing::Offer offer{.branch = "main", .branches = versions::head_of(change).branches};
    versions::Head head;
    sharing::place_branches(change, head, versions::State{change.put(copy)}, offer, false, "game.toco");
    EXPECT_EQ(head.branches, offer.branches);
  });
}

}  // namespace
}  // namespace toco::upkeep

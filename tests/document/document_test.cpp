#include <fmt/core.h>
#include <sys/stat.h>

#include <array>
#include <csignal>

#include "tests/document/fixture.h"
#include "vm/file_stamp.h"
#include "vm/store/store.h"

namespace toco::editor {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::ThrowsMessage;
using Side = Document::Side;
using Steps = Editing;
using TextFile = Editing;
using Modules = Editing;
using Trouble = Editing;

constexpr ModuleId first_used{2};

std::string program(int number) { return fmt::format("out a = {}\n", number); }

store::Transaction::Totals totals_of(const fs::path& file) {
  store::Transaction::Totals totals;
  store::Store(file, store::Store::Access::Read).read([&](const store::Transaction& view) {
    totals = view.verify();
  });
  return totals;
}

TEST_F(Steps, AreUndoneAndRedoneAcrossRestarts) {
  open("game.tocodb");
  EXPECT_EQ(code(), "");
  EXPECT_FALSE(document->undo());
  // More than cells may nest.
  constexpr int steps = store::max_depth + 20;
  for (int k = 1; k <= steps; ++k) retype(program(k));
  EXPECT_EQ(stored_code(), program(steps));
  for (int k = steps - 1; k >= 1; --k) {
    if (k % 100 == 0) open("game.tocodb");
    ASSERT_TRUE(document->undo());
    ASSERT_EQ(code(), program(k));
  }
  open("game.tocodb");
  EXPECT_EQ(stored_code(), program(1));
  EXPECT_EQ(document->redo().value_or(Document::Step{}).title, "Type");
  EXPECT_EQ(code(), program(2));
  retype(program(0));
  EXPECT_FALSE(document->next_redo());
  EXPECT_FALSE(document->unsaved());
}

TEST_F(Steps, ThatChangeNothingOrAreRefusedAreNone) {
  open_text(program(1));
  const auto before = document->revision();
  const std::string bytes = read("game.tocodb");
  retype(program(1));
  EXPECT_TRUE(document->apply({"Type", {Project::main}, {ReplaceText{"out a = ("}}}).refusal);
  EXPECT_TRUE(document->apply({"Type", {Project::prelude}, {ReplaceText{""}}}).refusal);
  EXPECT_TRUE(document->apply({"Type", {ModuleId{9}}, {ReplaceText{""}}}).refusal);
  EXPECT_EQ(document->revision(), before);
  EXPECT_FALSE(document->next_undo());
  EXPECT_EQ(read("game.tocodb"), bytes);
}

TEST_F(Steps, StoreWhatChanged) {
  std::string text;
  for (int k = 0; k < 300; ++k) text += fmt::format("out v{} = (tick + {}) * 3 - min(tick, 7)\n", k, k);
  open_text(text + program(1));
  const auto before = totals_of(folder / "game.tocodb");
  retype(text + program(2));
  const auto after = totals_of(folder / "game.tocodb");
  EXPECT_LT(after.records - before.records, 10U);
  EXPECT_LT(after.bytes - before.bytes, before.bytes / 5);
}

TEST_F(Steps, SurviveAKillAtAnyMoment) {
  open_text(program(0));
  document.reset();
  int last = 0;
  for (int round = 0; round < 6; ++round) {
    std::array<int, 2> ends{};
    ASSERT_EQ(pipe(ends.data()), 0);
    const pid_t editor = spawn([&] {
      open("game.toco");
      for (int k = last + 1;; ++k) {
        retype(program(k));
        ASSERT_EQ(::write(ends[1], &k, sizeof k), ssize_t{sizeof k});
        if (k % 2 == 0) document->save();
      }
    });
    close(ends[1]);
    for (int k = 0; k <= round; ++k) ASSERT_EQ(::read(ends[0], &last, sizeof last), ssize_t{sizeof last});
    usleep(round * 700);
    kill(editor, SIGKILL);
    wait_for(editor);
    while (::read(ends[0], &last, sizeof last) > 0) {
    }
    close(ends[0]);
    open("game.toco");
    if (code() == program(last + 1)) ++last;
    ASSERT_EQ(code(), program(last));
    ASSERT_FALSE(document->conflict());
  }
  while (document->undo()) ASSERT_EQ(code(), program(--last));
  EXPECT_EQ(last, 0);
}

TEST_F(Steps, OfTwoEditorsAreAllKept) {
  open("game.tocodb");
  const auto type = [&](int first) {
    return spawn([&] {
      open("game.tocodb");
      for (int k = first; k < first + 20; ++k) retype(program(k));
    });
  };
  const std::array editors{type(100), type(200)};
  for (const pid_t editor : editors) EXPECT_EQ(wait_for(editor), 0);
  ASSERT_TRUE(told_of("Another program"));
  int steps = 0;
  while (document->undo()) ++steps;
  EXPECT_EQ(steps, 40);
}

TEST_F(Steps, IncludeAnImport) {
  open("game.tocodb");
  retype(program(1));
  import(program(2));
  retype(program(3));
  document.reset();
  import(program(4));
  open("game.tocodb");
  EXPECT_EQ(undo_title(), "Import");
  for (int k = 4; k >= 1; --k, document->undo()) EXPECT_EQ(code(), program(k));
}

TEST_F(TextFile, ThatIsUntouchedIsNeverWritten) {
  open_text("\xef\xbb\xbfout   a=1 # untidy\r\n");
  const FileStamp before = stamp_of(folder / "game.toco");
  document->save();
  retype(program(2));
  EXPECT_TRUE(document->unsaved());
  document->undo();
  EXPECT_FALSE(document->unsaved());
  document->save();
  EXPECT_EQ(stamp_of(folder / "game.toco"), before);
  EXPECT_THAT(document->poll(), testing::IsEmpty());
}

TEST_F(TextFile, IsSavedThroughItsLinkWithItsModeAndLineEnds) {
  write("real.toco", "\xef\xbb\xbfout a = 1\r\n");
  chmod((folder / "real.toco").c_str(), 0640);
  fs::create_symlink("real.toco", folder / "game.toco");
  open("game.toco");
  retype(program(2));
  open("game.toco");
  EXPECT_TRUE(document->unsaved());
  document->save();
  EXPECT_FALSE(document->unsaved());
  EXPECT_TRUE(fs::is_symlink(folder / "game.toco"));
  EXPECT_THAT(read("real.toco"), testing::StartsWith("\xef\xbb\xbfout a = 2\r\n"));
  EXPECT_EQ(fs::status(folder / "real.toco").permissions(), fs::perms{0640});
  open("game.toco");
  EXPECT_EQ(undo_title(), "Type");
}

TEST_F(TextFile, IsCreatedIfItIsNew) {
  open("game.toco");
  EXPECT_EQ(read("game.toco"), "");
  EXPECT_EQ(stored_code(), "");
  EXPECT_FALSE(document->unsaved());
  EXPECT_THAT([&] { open("none/game.toco"); }, ThrowsMessage<Error>(HasSubstr("there is no folder")));
  write("photo.png", "\x89PNG\r\n");
  EXPECT_THAT([&] { open("photo.png"); }, ThrowsMessage<Error>(HasSubstr("neither a Toco program")));
  EXPECT_FALSE(fs::exists(folder / "photo.tocodb"));
}

TEST_F(TextFile, EditsComeInAsStepsHoweverTheyAreSaved) {
  open_text(program(0));
  const auto arrives = [&](int k) { return poll_until([&] { return code() == program(k); }); };
  write("game.toco", program(1));
  ASSERT_TRUE(arrives(1));
  fs::rename(folder / "game.toco", folder / "game.toco~");
  document->poll();
  write("game.toco", program(2));
  ASSERT_TRUE(arrives(2));
  write("game.toco", "");
  document->poll();
  write("game.toco", "\xef\xbb\xbfout a = 3\r\n");
  ASSERT_TRUE(arrives(3));
  document.reset();
  replace_file(folder / "game.toco", program(4));
  open("game.toco");
  EXPECT_EQ(stored_code(), program(4));
  EXPECT_FALSE(document->unsaved());
  EXPECT_EQ(undo_title(), "Outside edit of game.toco");
  for (int k = 4; k >= 0; --k, document->undo()) EXPECT_EQ(code(), program(k));
  EXPECT_TRUE(document->unsaved());
}

TEST_F(TextFile, WithoutAClosingSectionKeepsIdsAndPositions) {
  open_text(
      "state s = 1\n\n#@ toco graph 1: ids and layout, kept by the editor\n#@ state:s id=5d1f0c7a9be24410 "
      "at=40,80\n");
  write("game.toco", "state s = 1\nout s\n");
  ASSERT_TRUE(told_of("Took in"));
  const StableId id = node_named(*document->revision(), "s").id;
  EXPECT_EQ(id, StableId{0x5d1f0c7a9be24410});
  EXPECT_EQ(document->revision()->project[Project::main].graph.placements.at(id).position, (Point{40, 80}));
  write("game.toco", "state s = 2\nout s\n");
  EXPECT_TRUE(poll_until([&] { return code() == "state s = 2\nout s\n"; }));
}

TEST_F(TextFile, WithASyntaxErrorWaits) {
  open_text("out b = 5\nout a = (\n");
  EXPECT_THAT(code(), HasSubstr("out b = 5"));
  ASSERT_TRUE(told_of("game.toco:"));
  document->save();
  EXPECT_EQ(read("game.toco"), "out b = 5\nout a = (\n");
  write("game.toco", program(1));
  ASSERT_TRUE(poll_until([&] { return code() == program(1); }));

  told.clear();
  write("game.toco", "out a = )");
  ASSERT_TRUE(told_of("game.toco:1:9"));
  EXPECT_THAT(document->poll(), testing::IsEmpty());
  retype(program(2));
  document->save();
  ASSERT_TRUE(document->conflict());
  EXPECT_THAT([&] { document->resolve(Side::File); }, ThrowsMessage<Error>(HasSubstr("Mend the file")));
  EXPECT_EQ(read_file(document->resolve(Side::Editor)), "out a = )");
}

TEST_F(TextFile, InConflictKeepsBothSides) {
  open_text(program(0));
  retype(program(1));
  write("game.toco", program(2));
  document->save();
  EXPECT_EQ(read("game.toco"), program(2));
  document->undo();
  open("game.toco");
  EXPECT_EQ(document->conflict(), folder / "game.toco");
  document->redo();
  EXPECT_EQ(document->resolve(Side::File), folder / "game.editor.toco");
  EXPECT_EQ(stored_code("game.editor.toco"), program(1));
  EXPECT_EQ(code(), program(2));
  EXPECT_FALSE(document->conflict() || document->unsaved());

  write("game.outside.toco", "# mine\n");
  document->undo();
  write("game.toco", program(3));
  ASSERT_TRUE(poll_until([&] { return document->conflict().has_value(); }));
  EXPECT_EQ(document->resolve(Side::Editor), folder / "game.outside-2.toco");
  EXPECT_EQ(read("game.outside-2.toco"), program(3));
  open("game.toco");
  EXPECT_FALSE(document->conflict());
  document->save();
  EXPECT_EQ(stored_code("game.toco"), program(1));
}

TEST_F(TextFile, ConflictEndsWhenTheFileGoesBack) {
  open_text(program(0));
  retype(program(1));
  write("game.toco", program(2));
  ASSERT_TRUE(poll_until([&] { return document->conflict().has_value(); }));
  write("game.toco", "out  a=0");
  ASSERT_TRUE(poll_until([&] { return !document->conflict(); }));
  EXPECT_EQ(code(), program(1));
}

TEST_F(TextFile, IsSharedByTwoEditors) {
  open_text(program(0));
  Document other(folder / "game.toco");
  retype(other, program(1));
  other.save();
  ASSERT_TRUE(poll_until([&] { return code() == program(1); }));
  EXPECT_FALSE(document->conflict() || document->unsaved());
  write("game.toco", program(2));
  other.save();
  document->save();
  document->undo();
  EXPECT_EQ(code(), program(1));
}

TEST_F(Modules, AreEditedSavedAndWatched) {
  fs::create_directory(folder / "lib");
  write("lib/foes.toco", "let speed = 1\n");
  open_text(program(0));
  retype("use \"lib/foes.toco\"\nout a = foes.speed\n");
  ASSERT_FALSE(has_errors(document->revision()->diagnostics));
  retype("let speed = 2\n", first_used);
  EXPECT_EQ(document->next_undo().value_or(Document::Step{}).canvas.module, first_used);
  retype(program(0));
  retype("use \"lib/foes.toco\"\nout a = foes.speed\n");
  open("game.toco");
  EXPECT_EQ(code(first_used), "let speed = 2\n");
  document->save();
  EXPECT_EQ(stored_code("lib/foes.toco"), "let speed = 2\n");
  write("lib/foes.toco", "let speed = 3\n");
  ASSERT_TRUE(poll_until([&] { return code(first_used) == "let speed = 3\n"; }));
  retype("let speed = 4\n", first_used);
  write("lib/foes.toco", "let speed = 5\n");
  document->save();
  EXPECT_EQ(document->conflict(), folder / "lib/foes.toco");
}

TEST_F(Modules, ThatAreMissingAreFoundLater) {
  open_text("use \"foes.toco\"\nout a = foes.speed\n");
  ASSERT_EQ(document->revision()->diagnostics.size(), 1U);
  EXPECT_TRUE(document->revision()->diagnostics[0].place.node);
  document->poll();
  write("foes.toco", "let speed = 1\nlet size = (");
  ASSERT_TRUE(told_of("foes.toco:2"));
  write("foes.toco", "let speed = 1\n");
  ASSERT_TRUE(poll_until([&] { return code(first_used) == "let speed = 1\n"; }));
  EXPECT_FALSE(document->unsaved());
}

TEST_F(Modules, AreCopiedIntoAProjectThatHasNoText) {
  write("foes.toco", "let speed = 1\n");
  open("game.tocodb");
  retype("use \"foes.toco\"\nuse std.draw\nout a = foes.speed\n");
  fs::remove(folder / "foes.toco");
  open("game.tocodb");
  retype("use \"foes.toco\"\nout a = foes.speed + 1\n");
  EXPECT_EQ(code(first_used), "let speed = 1\n");
}

TEST_F(Modules, OfTheLibraryAreTheBuiltInOnesBesideAText) {
  const std::string text = "use std.draw\n";
  Diagnostics diagnostics;
  Project old = load_source(text, diagnostics, folder / "game.toco");
  old.modules[2].graph = readable_part("let OLD = 1\n");
  write_project(folder / "game.tocodb", old);
  open("game.tocodb");
  retype(text + program(1));
  EXPECT_EQ(code(first_used), "let OLD = 1\n");
  document->undo();
  open_text(text);
  EXPECT_THAT(code(first_used), HasSubstr("fn circle"));
  EXPECT_FALSE(document->conflict() || document->unsaved());
}

TEST_F(Trouble, ADeletedTextIsWrittenAgainBySaving) {
  open_text(program(1));
  fs::remove(folder / "game.toco");
  ASSERT_TRUE(told_of("is gone"));
  open("game.toco");
  EXPECT_TRUE(document->unsaved());
  document->save();
  EXPECT_EQ(read("game.toco"), program(1));
  EXPECT_FALSE(document->unsaved());
}

TEST_F(Trouble, ADeletedOrReplacedProjectLosesNoProgram) {
  open_text(program(0));
  retype(program(1));
  fs::copy_file(folder / "game.tocodb", folder / "old");
  fs::remove(folder / "game.tocodb");
  retype(program(2));
  EXPECT_TRUE(told_of("was deleted"));
  EXPECT_EQ(stored_code(), program(2));
  fs::rename(folder / "old", folder / "game.tocodb");
  ASSERT_TRUE(poll_until([&] { return code() == program(1); }));
  document->undo();
  EXPECT_EQ(stored_code(), program(2));
}

TEST_F(Trouble, AnUnrelatedProjectIsAConflict) {
  import(program(1));
  open_text(program(2));
  ASSERT_TRUE(document->conflict());
  EXPECT_EQ(stored_code(), program(1));
  EXPECT_EQ(read_file(document->resolve(Side::File)), program(1));
  EXPECT_EQ(stored_code(), program(2));
}

TEST_F(Trouble, ADamagedOrForeignProjectIsLeftAlone) {
  import(program(1));
  for (const std::string& bytes : {read("game.tocodb").substr(0, 9000), std::string("SQLite format 3")}) {
    told.clear();
    write("game.tocodb", bytes);
    EXPECT_THAT([&] { open("game.tocodb"); }, ThrowsMessage<Error>(HasSubstr("game.tocodb")));
    open_text(program(2));
    EXPECT_TRUE(told_of("Changes and undo are kept in"));
    retype(program(3));
    EXPECT_EQ(read("game.tocodb"), bytes);
    fs::remove(folder / "game.tocodb");
    open("game.toco");
    EXPECT_EQ(document->project_file(), folder / "game.tocodb");
    EXPECT_EQ(stored_code(), program(3));
  }
}

TEST_F(Trouble, AReadOnlyFolderLosesNoChange) {
  fs::create_directory(folder / "locked");
  write("locked/game.toco", program(1));
  open("locked/other.tocodb");
  document.reset();
  chmod((folder / "").c_str(), 0777);
  for (const char* name : {"locked/game.toco", "locked/other.tocodb", "locked"})
    chmod((folder / name).c_str(), 0555);
  const pid_t user = spawn([&] {
    // Permissions do not hold for root.
    constexpr uid_t nobody = 65534;
    ASSERT_TRUE(getuid() != 0 || setuid(nobody) == 0);
    open("locked/game.toco");
    retype(program(2));
    EXPECT_THAT([&] { document->save(); }, ThrowsMessage<Error>(HasSubstr("cannot write")));
    open("locked/game.toco");
    EXPECT_EQ(code(), program(2));
    EXPECT_TRUE(document->unsaved());
    open("locked/other.tocodb");
    EXPECT_THAT([&] { retype(program(2)); }, ThrowsMessage<Error>(HasSubstr("read-only")));
    EXPECT_EQ(code(), "");
  });
  EXPECT_EQ(wait_for(user), 0);
  chmod((folder / "locked").c_str(), 0755);
}

TEST_F(Steps, InProgressDoNotStopTocoRun) {
  open_text("out a = 7\nlet _1 = ? + 1\n");
  const auto run = [&](const std::string& name) {
    return wait_for(spawn([&] {
      ASSERT_NE(std::freopen((folder / "out").c_str(), "w", stdout), nullptr);
      ASSERT_NE(std::freopen((folder / "err").c_str(), "w", stderr), nullptr);
      execl(TOCO_BINARY, "toco", "run", (folder / name).c_str(), "--headless", nullptr);
    }));
  };
  EXPECT_EQ(run("game.tocodb"), 0);
  EXPECT_THAT(read("out"), testing::ContainsRegex("\"a\": ?7"));
  EXPECT_THAT(read("err"), testing::AllOf(HasSubstr("error[hole]"), HasSubstr("runs without them")));
  EXPECT_NE(run("game.toco"), 0);
  retype("out a = ?\n");
  EXPECT_NE(run("game.tocodb"), 0);
}

}  // namespace
}  // namespace toco::editor

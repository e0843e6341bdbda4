#include <sys/resource.h>

#include <array>
#include <csignal>

#include "compiler/versions/files.h"
#include "tests/upkeep/fixture.h"

namespace toco::upkeep {
namespace {

namespace fs = std::filesystem;
using store::Store;
using store::Transaction;
using store::Value;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Pair;
using Collecting = Upkeep;

TEST_F(Collecting, ListsAndRemovesWhatWasReplaced) {
  import(function("fall", 1) + function("jump", 1) + "let a = 1\n");
  import(function("fall", 1) + function("jump", 2) + "let a = 1\n");
  const std::string last = function("fall", 1) + "let a = \"hero.png\"\n";
  import(last);
  put_asset("hero.png", noise(1, 200'000));
  put_asset("hero.png", noise(2, 1000));
  put_asset("tree.png", noise(3, 200'000));
  const std::string bytes = read("game.tocodb");
  const Garbage garbage = find_garbage(project, Steps::Keep);
  EXPECT_THAT(garbage.definitions, ElementsAre(Pair("fn jump", 2), Pair("let a", 1)));
  EXPECT_THAT(garbage.unused_assets, ElementsAre("tree.png"));
  EXPECT_THAT(garbage.old_assets, ElementsAre("hero.png"));
  EXPECT_EQ(garbage.programs, 2U);
  EXPECT_TRUE(read("game.tocodb") == bytes);

  const std::uint64_t records = verify(project).records;
  EXPECT_EQ(remove_garbage(project, Steps::Keep).records, garbage.records);
  EXPECT_EQ(verify(project).records, records - garbage.records);
  EXPECT_LT(fs::file_size(project), bytes.size() - 400'000);
  EXPECT_EQ(find_garbage(project, Steps::Keep).records, 0U);
  EXPECT_EQ(stored_code(), last);
  EXPECT_THAT(assets::kept_assets(project), ElementsAre("hero.png"));
  EXPECT_TRUE(form_of("hero.png") == noise(2, 1000));
}

TEST_F(Collecting, KeepsEveryStepAndItsAssetsUnlessAsked) {
  open("game.tocodb");
  retype("let a = \"hero.png\"\n");
  put_asset("hero.png", noise(1, 1000));
  for (int k = 1; k <= 6; ++k) retype(function("jump", k));
  document->undo();
  document->undo();
  remove_garbage(project, Steps::Keep);
  while (document->redo()) {
  }
  for (int k = 6; k >= 1; --k, document->undo()) ASSERT_EQ(code(), function("jump", k));
  EXPECT_TRUE(form_of("hero.png") == noise(1, 1000));

  document->redo();
  const Garbage garbage = remove_garbage(project, Steps::Drop);
  EXPECT_EQ(garbage.steps, 7U);
  EXPECT_THAT(garbage.unused_assets, ElementsAre("hero.png"));
  EXPECT_FALSE(document->undo());
  EXPECT_EQ(code(), function("jump", 1));
  EXPECT_EQ(find_garbage(project, Steps::Drop).records, 0U);
}

TEST_F(Collecting, KeepsAnAssetWhosePathIsPutTogether) {
  import("fn tile(n) = asset(\"tile{n}.png\")\n");
  put_asset("tile1.png", noise(1, 10));
  put_asset("step.wav", noise(2, 10));
  EXPECT_THAT(find_garbage(project, Steps::Keep).unused_assets, ElementsAre("step.wav"));
}

TEST_F(Collecting, KeepsBranchesAndRemovesDeletedOnes) {
  import(function("jump", 1));
  put_asset("hero.png", noise(1, 1000));
  repository().commit("start");
  for (const std::string branch : {"ice", "lava"}) {
    repository().start_branch(branch);
    import(function(branch, 1));
    put_asset(branch + ".png", noise(branch.size(), 1000));
    repository().commit(branch + " done");
    repository().switch_branch("main");
  }
  repository().delete_branch("lava");
  const Garbage garbage = remove_garbage(project, Steps::Drop);
  EXPECT_THAT(garbage.versions, ElementsAre(testing::Field(&versions::Version::name, "lava done")));
  EXPECT_THAT(garbage.definitions, ElementsAre(Pair("fn lava", 1)));
  EXPECT_THAT(garbage.unused_assets, ElementsAre("lava.png"));
  EXPECT_THAT(versions::diff(repository().content("start"), repository().working()), IsEmpty());
  repository().switch_branch("ice");
  EXPECT_EQ(stored_code(), function("ice", 1));
  EXPECT_TRUE(form_of("ice.png") == noise(3, 1000));
}

TEST_F(Collecting, KeepsTheAssetThatOnlyAConflictNames) {
  import("let a = \"hero.png\"\n");
  put_asset("hero.png", noise(1, 1000));
  fs::copy_file(project, folder / "base.tocodb");
  put_asset("hero.png", noise(2, 1000));
  fs::copy_file(project, folder / "theirs.tocodb");
  put_asset("hero.png", noise(3, 1000));
  ASSERT_EQ(versions::merge_files(folder / "base.tocodb", project, folder / "theirs.tocodb").size(), 1U);
  remove_garbage(project, Steps::Drop);
  repository().resolve([](const versions::Conflict&) { return true; }, versions::Side::Theirs);
  EXPECT_TRUE(form_of("hero.png") == noise(2, 1000));
}

TEST_F(Collecting, KeepsWhatAnUnknownRootNamesAndTheFilesLinkAndMode) {
  import("out a = 1\n");
  store::Hash named{};
  Store::update(project, [&](Transaction& change) {
    named = change.put(noise(1, 1000));
    change.set_root("other", change.put(Value::cell({{"", versions::hash_value(named)}})));
  });
  fs::permissions(project, fs::perms(0640));
  fs::create_symlink(project, folder / "link.tocodb");
  remove_garbage(folder / "link.tocodb", Steps::Drop);
  EXPECT_TRUE(fs::is_symlink(folder / "link.tocodb"));
  EXPECT_EQ(fs::status(project).permissions(), fs::perms(0640));
  Store(project, Store::Access::Read).read([&](const Transaction& view) {
    EXPECT_TRUE(view.get(named) == noise(1, 1000));
  });
}

TEST_F(Collecting, TheSameAssetTwiceIsOneCopy) {
  import("out a = 1\n");
  put_asset("hero.png", noise(1, 200'000));
  const std::uint64_t once = verify(project).bytes;
  put_asset("hero.png", noise(1, 200'000));
  EXPECT_EQ(verify(project).bytes, once);
  put_asset("twin.png", noise(1, 200'000));
  EXPECT_LT(verify(project).bytes, once + 300);
}

TEST_F(Collecting, TwoEditorsGoOnSeeingEachOther) {
  open("game.tocodb");
  editor::Document other(project);
  for (int k = 1; k <= 6; k += 2) {
    retype(function("jump", k));
    if (k > 1) remove_garbage(project, Steps::Keep);
    other.poll();
    EXPECT_EQ(editor::code_of(*other.revision()), function("jump", k));
    if (k > 1) remove_garbage(project, Steps::Keep);
    retype(other, function("jump", k + 1));
    document->poll();
    EXPECT_EQ(code(), function("jump", k + 1));
  }
  for (int k = 6; k >= 1; --k, document->undo()) EXPECT_EQ(code(), function("jump", k));
}

TEST_F(Collecting, LosesNoCommitOfWritersThatHaveTheFileOpen) {
  import("out a = 1\n");
  const auto count = [&] {
    Store store(project, Store::Access::Write);
    for (int k = 0; k < 40; ++k) {
      store.write([](Transaction& change) {
        const std::optional<store::Hash> old = change.root("count");
        change.set_root("count", change.put(Value::natural(old ? change.get(*old).as_natural() + 1 : 1)));
      });
      if (k % 4 == 0) remove_garbage(project, Steps::Keep);
    }
  };
  for (const pid_t writer : {spawn(count), spawn(count), spawn(count)}) EXPECT_EQ(wait_for(writer), 0);
  Store(project, Store::Access::Read).read([](const Transaction& view) {
    EXPECT_EQ(view.get(view.root("count").value_or(store::Hash{})).as_natural(), 120U);
  });
}

TEST_F(Collecting, GoesOnAfter130ReadersHaveDied) {
  import("out a = 1\n");
  std::array<int, 2> ends{};
  ASSERT_EQ(pipe(ends.data()), 0);
  std::vector<pid_t> readers(130);
  for (pid_t& reader : readers) {
    reader = spawn([&] {
      Store(project, Store::Access::Read).read([&](const Transaction&) {
        if (::write(ends[1], "r", 1) == 1) sleep(60);
      });
    });
    char sign = 0;
    ASSERT_EQ(::read(ends[0], &sign, 1), 1);
  }
  EXPECT_EQ(stored_code(), "out a = 1\n");
  for (const pid_t reader : readers) kill(reader, SIGKILL);
  for (const pid_t reader : readers) EXPECT_EQ(wait_for(reader), SIGKILL);
  for (const int end : ends) close(end);
  import("out a = 2\n");
  EXPECT_EQ(remove_garbage(project, Steps::Keep).programs, 1U);
  EXPECT_EQ(stored_code(), "out a = 2\n");
}

TEST_F(Collecting, OnAFullDiskChangesNothing) {
  import("let a = \"hero.png\"\n");
  put_asset("hero.png", noise(1, 400'000));
  const std::string bytes = read("game.tocodb");
  const pid_t child = spawn([&] {
    const rlimit limit{100'000, 100'000};
    setrlimit(RLIMIT_FSIZE, &limit);
    std::signal(SIGXFSZ, SIG_IGN);
    EXPECT_THAT([&] { remove_garbage(project, Steps::Keep); },
                testing::ThrowsMessage<Error>(HasSubstr("cannot write")));
  });
  EXPECT_EQ(wait_for(child), 0);
  EXPECT_TRUE(read("game.tocodb") == bytes);
  EXPECT_EQ(std::distance(fs::directory_iterator(folder / ""), {}), 1);
}

}  // namespace
}  // namespace toco::upkeep

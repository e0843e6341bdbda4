// Projects with long lists of definitions: what an edit adds to them, and how upkeep and versions take them.
#include <utility>

#include "compiler/upkeep/salvage.h"
#include "compiler/versions/ledger.h"
#include "tests/upkeep/fixture.h"
#include "vm/store/encoding_parts.h"
#include "vm/store/pieces.h"

namespace toco::upkeep {
namespace {

namespace fs = std::filesystem;
using store::Hash;
using store::Store;
using store::Transaction;
using store::Value;

class LargeProject : public Upkeep {
 protected:
  static std::string functions(int count) {
    std::string text;
    for (int k = 0; k < count; ++k) text += function(fmt::format("f{}", k), 100 + k);
    return text;
  }

  /// Gives the function with that number another.
  void edit(int from, int to) const {
    std::string text = code();
    const std::string old = fmt::format("v * {} ", from);
    retype(text.replace(text.find(old), old.size(), fmt::format("v * {} ", to)));
  }

  [[nodiscard]] Hash program_hash(const fs::path& file) const {
    Hash hash{};
    Store(file, Store::Access::Read).read([&](const Transaction& view) {
      hash = view.root(main_branch).value_or(hash);
    });
    return hash;
  }
};

/// Stores a value as format 1 did, in which no cell is cut into runs. Gives its encoding, or a link to it.
store::Record put_uncut(Transaction& change, const Value& value, bool top = false) {
  store::Record record;
  store::append_head(record.bytes, value);
  if (value.kind() == store::Kind::Cell) {
    for (const store::Item& item : value.items()) {
      const store::Record inner = put_uncut(change, item.value);
      store::append_count(record.bytes, item.key.size());
      record.bytes += item.key + inner.bytes;
      record.links.insert(record.links.end(), inner.links.begin(), inner.links.end());
    }
  }
  if (!top && record.bytes.size() < 256) return record;
  const Hash hash = change.put_record(record);
  return {.links = {hash}, .bytes = static_cast<char>(store::Tag::Link) + std::string(store::view(hash))};
}

TEST_F(LargeProject, AnEditAddsUnder16KBAndGivesTheHashOfAFreshImport) {
  import(functions(1000));
  open("game.tocodb");
  constexpr int edits = 20;
  const std::uint64_t size = fs::file_size(project);
  Store reader(project, Store::Access::Read);
  const auto stored_bytes = [&] {
    std::uint64_t bytes = 0;
    reader.read([&](const Transaction& view) { bytes = view.verify().bytes; });
    return bytes;
  };
  for (std::uint64_t k = 0, before = stored_bytes(); k < edits; ++k) {
    edit(100 + 50 * static_cast<int>(k), 7);
    const std::uint64_t after = stored_bytes();
    EXPECT_LT(after - std::exchange(before, after), 16'000);
  }
  EXPECT_LT((fs::file_size(project) - size) / edits, 16'000);
  write_project(folder / "fresh.tocodb", document->revision()->project);
  EXPECT_EQ(program_hash(project), program_hash(folder / "fresh.tocodb"));
}

TEST_F(LargeProject, TheSameAssetIsStoredOnceUnderAnyName) {
  import("let art = [\"hero.png\", \"twin.png\"]\n");
  put_asset("hero.png", noise(1, 500'000));
  const std::uint64_t once = verify(project).bytes;
  put_asset("hero.png", noise(1, 500'000));
  EXPECT_EQ(verify(project).bytes, once);
  put_asset("twin.png", noise(1, 500'000));
  EXPECT_LT(verify(project).bytes, once + 500);
  EXPECT_TRUE(form_of("twin.png") == noise(1, 500'000));
}

TEST_F(LargeProject, IsEditedOnWhileItIsCollected) {
  import(functions(300));
  open("game.tocodb");
  edit(100, 7);
  edit(399, 8);
  const Garbage garbage = remove_garbage(project, Steps::Drop);
  EXPECT_THAT(garbage.definitions, testing::ElementsAre(testing::Key("fn f0"), testing::Key("fn f299")));
  EXPECT_EQ(find_garbage(project, Steps::Drop).records, 0);
  edit(7, 100);
  edit(8, 399);
  verify(project);
  EXPECT_EQ(stored_code(), functions(300));
}

TEST_F(LargeProject, LosesOnlyOneRunOfDefinitionsWithItsRecord) {
  import(functions(300));
  Hash run{};
  Store(project, Store::Access::Read).read([&](const Transaction& view) {
    for (const Hash& hash : view.hashes()) {
      const store::Record record = view.get_record(hash);
      if (record.bytes.starts_with(static_cast<char>(store::Tag::Part)) && record.links.size() > 10)
        run = hash;
    }
  });
  std::string bytes = read("game.tocodb");
  bytes.at(bytes.find(std::string(store::view(run)) + "\1\x28\xb5") + 200) ^= 1;
  write("game.tocodb", bytes);
  ASSERT_THROW(verify(project), store::BrokenFile);
  const Salvage report = salvage(project, folder / "saved.tocodb").value_or(Salvage{});
  EXPECT_THAT(report.losses, testing::Contains(testing::HasSubstr("of its 300 definitions")));
  EXPECT_THAT(report.definitions, testing::AllOf(testing::Gt(170), testing::Lt(290)));
}

TEST_F(LargeProject, OfFormatOneDoesNotSeemChanged) {
  write("game.toco", functions(300));
  Diagnostics diagnostics;
  const Value program = program_value(load_project(folder / "game.toco", diagnostics));
  Hash old{};
  Store::update(project, [&](Transaction& change) {
    old = put_uncut(change, program, true).links.at(0);
    change.set_root(main_branch, old);
  });
  repository().commit("first");
  versions::Repository texts(
      {.project = project, .text = folder / "game.toco", .is_art = assets::looks_like_asset});
  open("game.toco");
  EXPECT_FALSE(document->unsaved());
  texts.start_branch("side");
  document->poll();
  EXPECT_EQ(undo_title(), "");

  edit(100, 7);
  EXPECT_TRUE(document->unsaved());
  document->undo();
  EXPECT_FALSE(document->unsaved());
  EXPECT_EQ(program_hash(project), old);
  edit(100, 7);
  edit(7, 100);
  EXPECT_NE(program_hash(project), old);
  texts.switch_branch("main");
  EXPECT_EQ(texts.overview(true).versions.size(), 1);
  EXPECT_EQ(document->conflict(), std::nullopt);
  remove_garbage(project, Steps::Drop);
  EXPECT_EQ(stored_code(), functions(300));
}

}  // namespace
}  // namespace toco::upkeep

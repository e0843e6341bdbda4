// Projects with long lists of definitions: what an edit adds to them, and how upkeep takes them.
#include <utility>

#include "compiler/upkeep/salvage.h"
#include "tests/upkeep/fixture.h"
#include "vm/store/encoding_parts.h"
#include "vm/store/record.h"
#include "vm/store/remains.h"

namespace toco::upkeep {
namespace {

namespace fs = std::filesystem;
using store::Hash;
using store::Store;
using store::Transaction;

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

}  // namespace
}  // namespace toco::upkeep

#include <set>
#include <tuple>

#include "compiler/upkeep/salvage.h"
#include "compiler/upkeep/shapes.h"
#include "tests/upkeep/fixture.h"
#include "vm/store/remains.h"

namespace toco::upkeep {
namespace {

namespace fs = std::filesystem;
using store::Hash;
using store::Store;
using store::Transaction;
using store::Value;
using testing::AllOf;
using testing::Contains;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

class Damage : public Upkeep {
 protected:
  static std::string program(int number) {
    return "type Hero = {x: f32, y: f32, speed: f32, lives: i32, name: text}\n"
           "type Team = {first: Hero, all: [Hero]}\n"
           "state lives = min(3 * 2 + 1, 4 - 2) * max(5, 3) + abs(7)\nnext lives = lives - 1\n" +
           function("jump", number) + function("fall", 1) +
           "fn x_of(hero: Hero) = hero.x\nlet art = [\"hero.png\", \"tree.png\"]\nout o = jump(1) + "
           "fall(2)\n";
  }

  Damage() {
    open("game.tocodb");
    put_asset("hero.png", noise(1, 9000));
    put_asset("tree.png", noise(2, 300));
    for (int k = 1; k <= 3; ++k) {
      retype(program(k));
      repository().commit(std::to_string(k));
    }
    document.reset();
  }

  /// Flips a byte in the newest record whose value is so.
  void damage(const std::function<bool(const Value&)>& is_chosen) const {
    Hash chosen{};
    Store(project, Store::Access::Read).read([&](const Transaction& view) {
      for (const Hash& hash : view.hashes()) {
        if (is_chosen(view.get(hash))) chosen = hash;
      }
    });
    std::string bytes = read("game.tocodb");
    for (const std::string& start : {std::string("\1\x28\xb5"), std::string("\0\0\0\7", 4)}) {
      const std::string head = std::string(store::view(chosen)) + start;
      for (std::size_t at = 0; (at = bytes.find(head, at)) != std::string::npos; ++at) bytes[at + 60] ^= 1;
    }
    write("game.tocodb", bytes);
    ASSERT_THROW(verify(project), store::BrokenFile);
  }

  void damage_definition(const std::string& name) const {
    damage([&](const Value& value) {
      const Value* found = is_definition(value) ? value.items()[0].value.find("name") : nullptr;
      return found != nullptr && found->as_text() == name;
    });
  }

  Salvage save() const {
    fs::remove(saved);
    Salvage report = salvage(project, saved).value_or(Salvage{});
    if (fs::exists(saved)) verify(saved);
    return report;
  }

  const fs::path saved = folder / "saved.tocodb";
};

TEST_F(Damage, OfNothingSavesEverything) {
  const Salvage report = save();
  EXPECT_THAT(report.losses, testing::IsEmpty());
  EXPECT_EQ(stored_code("saved.tocodb"), program(3));
  EXPECT_EQ(repository("saved.tocodb").overview(true).head.branches,
            repository().overview(true).head.branches);
  open("saved.tocodb");
  for (int k = 3; k >= 1; --k, document->undo()) EXPECT_EQ(code(), program(k));
  EXPECT_THAT([&] { salvage(project, saved); }, testing::ThrowsMessage<Error>(HasSubstr("exists already")));
}

TEST_F(Damage, OfOneDefinitionCostsOnlyThat) {
  damage_definition("jump");
  const std::string bytes = read("game.tocodb");
  EXPECT_THROW(remove_garbage(project, Steps::Keep), store::BrokenFile);
  const Salvage report = save();
  EXPECT_TRUE(read("game.tocodb") == bytes);
  EXPECT_THAT(report.losses, Contains("'game.toco' has lost 1 of its 9 definitions"));
  EXPECT_EQ(std::tuple(report.definitions, report.assets, report.versions, report.steps),
            std::tuple(8, 2, 3, 3));
  EXPECT_THAT(stored_code("saved.tocodb"), AllOf(Not(HasSubstr("jump")), HasSubstr(function("fall", 1)),
                                                 ContainsRegex("out o = lost_....\\(1\\) \\+ fall")));
  repository("saved.tocodb").restore("2", "jump");
  EXPECT_THAT(stored_code("saved.tocodb"), HasSubstr(function("jump", 2)));
}

TEST_F(Damage, OfATypeOrAStateLeavesItsUsers) {
  const std::string whole = read("game.tocodb");
  damage_definition("Hero");
  EXPECT_EQ(save().definitions, 8U);
  EXPECT_THAT(stored_code("saved.tocodb"), ContainsRegex("all: \\[lost_....\\].*hero: lost_"));
  write("game.tocodb", whole);
  damage_definition("lives");
  EXPECT_EQ(save().definitions, 8U);
  EXPECT_THAT(stored_code("saved.tocodb"), HasSubstr("next lost_"));
}

TEST_F(Damage, OfAnAssetCostsOnlyThat) {
  damage([](const Value& value) { return value == noise(1, 9000); });
  const Salvage report = save();
  EXPECT_THAT(report.losses, Contains("the asset 'hero.png' is lost"));
  EXPECT_EQ(stored_code("saved.tocodb"), program(3));
  EXPECT_TRUE(form_of("tree.png", "saved.tocodb") == noise(2, 300));
  EXPECT_EQ(repository("saved.tocodb").overview(false).versions.size(), 3U);
}

TEST_F(Damage, AnywhereIsHarmlessOrFoundAndMostIsSaved) {
  remove_garbage(project, Steps::Keep);
  const std::string whole = read("game.tocodb");
  std::mt19937_64 random(1);
  int found = 0;
  for (int round = 0; round < 200; ++round) {
    std::string bytes = whole;
    const std::size_t at = random() % (whole.size() / 4096) * 4096 + random() % (round % 4 == 0 ? 40 : 4096);
    bytes[at] ^= static_cast<char>(1 << random() % 8);
    write("game.tocodb", bytes);
    SCOPED_TRACE(at);
    try {
      verify(project);
      ASSERT_EQ(stored_code(), program(3));
    } catch (const store::BrokenFile&) {
      ++found;
      const Salvage report = save();
      ASSERT_GE(report.definitions, 8U);
      ASSERT_GE(report.assets, 1U);
      ASSERT_GE(report.versions, 2U);
      ASSERT_TRUE(stored_code("saved.tocodb") == program(3) || !report.losses.empty());
      ASSERT_EQ(repository("saved.tocodb").overview(true).versions.size(), report.versions);
    }
  }
  EXPECT_GT(found, 30);
}

TEST_F(Damage, ByACutLeavesTheDefinitionsBeforeIt) {
  fs::remove(project);
  std::string text;
  for (int k = 0; k < 100; ++k) text += function(fmt::format("f{}", k), k);
  import("use std.list\n" + text);
  const std::string whole = read("game.tocodb");
  std::set<std::size_t> counts;
  for (std::size_t size = 0; size < whole.size(); size += 6000) {
    write("game.tocodb", whole.substr(0, size));
    ASSERT_THROW(verify(project), store::BrokenFile) << size;
    counts.insert(save().definitions);
  }
  EXPECT_GT(counts.size(), 4U);
  write("game.tocodb", whole.substr(0, whole.size() * 3 / 4));
  EXPECT_THAT(save().losses, Contains(HasSubstr("no program is left")));
  const std::string left = stored_code("saved.tocodb");
  for (int k = 0; k < 100; ++k) EXPECT_THAT(left, HasSubstr(function(fmt::format("f{}", k), k)));
  EXPECT_THAT(left, Not(HasSubstr("min_by")));
}

}  // namespace
}  // namespace toco::upkeep

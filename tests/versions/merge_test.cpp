// Comparing and merging texts as people edit them by hand, and so with derived ids.
#include "compiler/versions/merge.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <random>

#include "compiler/text/print.h"
#include "compiler/versions/conflicts.h"
#include "compiler/versions/diff.h"
#include "compiler/versions/restore_definition.h"

namespace toco::versions {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using Texts = std::vector<std::string>;

Content program(const std::string& text) {
  return {{{.name = "game", .key = "game.toco", .graph = parse_whole(text, "game.toco")}}};
}
std::string text_of(const Content& content) { return syntax::print(content.modules[0].graph); }
std::string tidy(const std::string& text) { return text_of(program(text)); }

/// Also checks that it does not matter which side is which.
std::string merged(const std::string& base, const std::string& ours, const std::string& theirs) {
  std::string text = text_of(merge(program(base), program(ours), program(theirs)));
  EXPECT_EQ(text_of(merge(program(base), program(theirs), program(ours))), text);
  return text;
}

/// The merge with each conflict resolved for ours, and then for theirs.
Texts sides(const std::string& base, const std::string& ours, const std::string& theirs,
            std::size_t count = 1) {
  const Content both = program(text_of(merge(program(base), program(ours), program(theirs))));
  EXPECT_EQ(conflicts_in(both).size(), count) << text_of(both);
  Texts texts;
  for (const Side side : {Side::Ours, Side::Theirs}) {
    Content content = both;
    resolve_chosen(content, [](const Conflict&) { return true; }, side);
    texts.push_back(text_of(content));
  }
  return texts;
}

Texts changes(const std::string& before, const std::string& after) {
  Texts lines;
  for (const Difference& each : diff(program(before), program(after)))
    lines.push_back(fmt::format("{}|{}|{}", each.place, name_of(each.kind), each.what));
  return lines;
}

TEST(Diff, NamesEachKindOfChange) {
  EXPECT_THAT(changes("let a = 1\nlet b = 2\nfn f(x) = x * 2 + a\nout gone = true\n",
                      "let a = 1\nlet b = 2\nfn twice(x) = x * 3 + b\nstate s = [4]\n"),
              ElementsAre("|removed|out gone = true", "|renamed|fn f → twice", "fn twice|rewired|a → b",
                          "fn twice|changed|2 → 3", "|added|state s = [4]"));
  EXPECT_THAT(changes("out o = tick * 2\n", "out o = abs(tick * 2)\n"),
              ElementsAre("out o|added|tick * 2 → abs(tick * 2)"));
  EXPECT_THAT(changes("fn f(x) = x\nlet a = 1\nout a\nout o = f(a)\n",
                      "fn g(x) = x\nlet b = 1\nout b\nout o = g(min(b, 2))\n"),
              ElementsAre("|renamed|fn f → g", "|renamed|let a → b", "|renamed|out a → b",
                          "out o|added|a → min(b, 2)"));
  EXPECT_THAT(changes("out o = [1, 2, 3]\n", "out o = [0, 1, 2, 3]\n"), ElementsAre("out o|added|0"));
  EXPECT_THAT(changes("let a = 1\n", "# Why.\nlet a = 1\n"), ElementsAre("let a|comment|# Why."));
}

TEST(Diff, KeepsMovesApartAndIgnoresLayout) {
  const std::string section = "\n#@ toco graph 1: ids and layout, kept by the editor\n";
  EXPECT_THAT(
      changes("let a = 1\n" + section + "#@ let:a at=0,0\n", "let a = 1\n" + section + "#@ let:a at=40,8\n"),
      ElementsAre("let a|moved|0,0 → 40,8"));
  EXPECT_THAT(changes("let a = 1\nlet b = 2\n", "let b = 2\nlet a = 1\n"),
              ElementsAre("|moved|the order of definitions"));
  EXPECT_THAT(changes("out o = abs(1 + 2)\n", "\n\nout   o =\n  (1 + 2) |> abs()\n"), IsEmpty());
}

TEST(Merge, JoinsEditsToDifferentNodesOfOneLine) {
  EXPECT_EQ(merged("fn f(x) = x * 2 + 3\n", "fn f(x) = x * 5 + 3\n", "fn f(x) = x * 2 - 3\n"),
            "fn f(x) = x * 5 - 3\n");
  // The first side shifts the derived id of every later number.
  EXPECT_EQ(merged("fn f(x) = x * 2 + 3\n", "fn f(x) = min(9, x) * 2 + 3\n", "fn f(x) = x * 2 + 4\n"),
            "fn f(x) = min(9, x) * 2 + 4\n");
  EXPECT_EQ(merged("let a = [0, 0, 0]\n", "let a = [1, 0, 0]\n", "let a = [0, 0, 5, 6]\n"),
            "let a = [1, 0, 5, 6]\n");
  EXPECT_EQ(merged("let a = {x: 1}\n", "let a = {x: 1, z: 3}\n", "let a = {x: 2, y: 2}\n"),
            "let a = {x: 2, y: 2, z: 3}\n");
  EXPECT_EQ(merged("let a = 5\n", "let a = 5 + tick\n", "let a = 6\n"), "let a = 6 + tick\n");
  EXPECT_EQ(merged("let a = 5\n", "let a = abs(tick)\nlet b = 1\n", "let a = abs(tick)\nlet b = 1\n"),
            "let a = abs(tick)\nlet b = 1\n");
}

TEST(Merge, FollowsWhatOneSideHasMoved) {
  EXPECT_EQ(merged("fn f(x) = abs(x * 2) + 1\n", "fn f(x) {\n  let y = x * 2\n  return abs(y) + 1\n}\n",
                   "fn f(x) = abs(x * 7) + 1\n"),
            "fn f(x) {\n  let y = x * 7\n  return abs(y) + 1\n}\n");
  EXPECT_EQ(merged("fn f(x) = x * 2 + x / 3\n", "fn f(x) {\n  let a = x * 2\n  return a + x / 3\n}\n",
                   "fn f(x) {\n  let b = x / 3\n  return x * 2 + b\n}\n"),
            "fn f(x) {\n  let a = x * 2\n  let b = x / 3\n  return a + b\n}\n");
}

TEST(Merge, JoinsARenamingAndANewUseOfTheOldName) {
  EXPECT_EQ(merged("let speed = 5\n", "let pace = 5\n", "let speed = 5\nout o = speed\n"),
            "let pace = 5\nout o = pace\n");
  EXPECT_EQ(merged("let speed = 5\nout a = speed\n", "let pace = 6\nout a = pace\n",
                   "let speed = 5\nout a = speed\nout b = -speed\n"),
            "let pace = 6\nout a = pace\nout b = -pace\n");
  EXPECT_EQ(merged("fn f(by = 1) = by\n", "fn f(k = 1) = k\n", "fn f(by = 1) = by\nout o = f(by: 2)\n"),
            "fn f(k = 1) = k\nout o = f(k: 2)\n");
  EXPECT_EQ(merged("type E = enum {a, b}\n", "type E = enum {a, c}\n", "type E = enum {a, b}\nout o = E.b\n"),
            "type E = enum {a, c}\nout o = E.c\n");
  EXPECT_EQ(merged("let p = {hp: 1}\n", "let p = {life: 1}\n", "let p = {hp: 1}\nout o = p.hp\n"),
            "let p = {life: 1}\nout o = p.life\n");
  EXPECT_EQ(merged("fn f(a, b) = a - b\n", "fn f(b, a) = a - b\n", "fn f(a, b) = a - b\nout o = f(1, 2)\n"),
            "fn f(b, a) = a - b\nout o = f(a: 1, b: 2)\n");
}

TEST(Merge, FollowsARenamingInAnotherModule) {
  const auto with_library = [](const std::string& main, const std::string& library) {
    Content content = program("use \"lib.toco\"\n" + main);
    content.modules[0].uses[content.modules[0].graph.nodes[1].id] = "lib.toco";
    content.modules.push_back({.name = "lib", .key = "lib.toco", .graph = parse_whole(library, "lib.toco")});
    return content;
  };
  EXPECT_EQ(text_of(merge(with_library("", "fn f(x) = x\n"), with_library("", "fn g(y) = y\n"),
                          with_library("out o = lib.f(x: 1)\n", "fn f(x) = x\n"))),
            "use \"lib.toco\"\nout o = lib.g(y: 1)\n");
}

TEST(Merge, KeepsBothSidesOfAConflictWithAllThatAgrees) {
  const std::string base = "fn f(x) {\n  let a = x * 2 + 1\n  return a + 7\n}\n";
  const std::string ours = "fn f(x) {\n  let a = x * 3 + 1\n  return a + 7\n}\n";
  const std::string theirs = "fn f(x) {\n  let a = x * 4 - 1\n  return a + 8\n}\n";
  EXPECT_EQ(text_of(merge(program(base), program(ours), program(theirs))), R"(fn f(x) {
  #<<<<<<< conflict: both sides changed this; theirs is
  # let a = x * 4 - 1
  #>>>>>>> and ours is
  let a = x * 3 - 1
  return a + 8
}
)");
  EXPECT_THAT(sides(base, ours, theirs),
              ElementsAre("fn f(x) {\n  let a = x * 3 - 1\n  return a + 8\n}\n", theirs));
}

TEST(Merge, LosesNoEditToARemoval) {
  EXPECT_THAT(sides("let a = 1\nlet b = true\n", "let b = true\n", "let a = 2\nlet b = true\n"),
              ElementsAre("let b = true\n", "let a = 2\nlet b = true\n"));
  EXPECT_THAT(sides("let a = 1\n", "", "let a = 1\nout o = a\n"),
              ElementsAre("out o = a\n", "let a = 1\nout o = a\n"));
  EXPECT_THAT(sides("out o = [tick * 2]\n", "out o = true\n", "out o = [tick * 3]\n"),
              ElementsAre("out o = true\n", "out o = [tick * 3]\n"));
  EXPECT_THAT(sides("fn f(a, b) = a\n", "fn f(a) = a\n", "fn f(a, b) = a + b\n"),
              ElementsAre("fn f(a) = a\n", "fn f(a, b) = a + b\n"));
}

TEST(Merge, LetsNoNameMeanTwoThings) {
  EXPECT_THAT(sides("", "let a = 1\n", "let a = 2\n"), ElementsAre("let a = 1\n", "let a = 2\n"));
  EXPECT_THAT(sides("let a = 1\nout o = a\n", "let b = 1\nout o = b\n", "let c = 1\nout o = c\n"),
              ElementsAre("let b = 1\nout o = b\n", "let c = 1\nout o = c\n"));
  EXPECT_EQ(sides("let a = 1\n", "let k = 1\n", "let a = 1\nfn f(k) = k + a\n")[0],
            "let k = 1\nfn f(k_2) = k_2 + k\n");
  EXPECT_EQ(sides("let a = 1\n", "let k = 1\n", "let a = 1\nlet k = true\nout o = k\n")[0],
            "let k = 1\nlet k_2 = true\nout o = k_2\n");
}

TEST(Merge, TakesVeryLongChains) {
  std::string chain = "out o = 0";
  for (int k = 1; k < 5'000; ++k) chain += " + " + std::to_string(k);
  const auto edited = [](std::string text, const std::string& old) {
    return text.replace(text.find(old), old.size(), " - 1 ");
  };
  EXPECT_EQ(
      text_of(merge(program(chain), program(edited(chain, " + 7 ")), program(edited(chain, " + 4900 ")))),
      tidy(edited(edited(chain, " + 7 "), " + 4900 ")));
}

TEST(Restore, BringsBackOneDefinitionWithWhatItNeeds) {
  const Content old = program("let g = 9\nlet k = 2\nfn fall(v) = v + g * k\nout o = fall(1)\n");
  const Content now = program("let scale = 2\nfn drop(v) = v + scale\nout o = drop(1) + 5\n");

  EXPECT_EQ(text_of(restore_definition(now, old, "drop")),
            "let g = 9\nlet scale = 2\nfn drop(v) = v + g * scale\nout o = drop(1) + 5\n");
  EXPECT_THAT([&] { restore_definition(now, old, "rise"); },
              testing::ThrowsMessage<Error>(HasSubstr("no definition 'rise'")));
}

/// A program with many choices. Each edit makes one of them, so any two edits are independent.
class Choices {
 public:
  static constexpr int count = 48;

  explicit Choices(unsigned seed) : seed_(seed) {}

  [[nodiscard]] std::string text(const std::vector<bool>& made) const {
    std::mt19937 random(seed_);
    std::size_t next = 0;
    const auto choose = [&](const std::string& before, const std::string& after) {
      return made.at(next++) ? after : before;
    };
    const auto number = [&] { return std::to_string(random() % 4); };
    const auto term = [&](const std::string& name) {
      const std::string factor = number();
      const std::string use = choose(name, fmt::format("min({}, {})", number(), name));
      return use + " * " + choose(factor, factor + "1");
    };
    std::string text;
    for (int f = 0; f < count / 16; ++f) {
      const std::string name = choose(fmt::format("f{}", f), fmt::format("g{}", f));
      const std::string x = choose("x", "input");
      const std::string a = choose("a", "first");
      text += choose("", "# A comment on " + std::to_string(f) + ".\n");
      text += fmt::format("fn {}({}) {{\n  let {} = {}", name, x, a, term(x));
      text += choose(" + ", " - ");
      text += term("tick") + "\n";
      text += choose("", fmt::format("  let more = [{}, {}]\n", a, x));
      text += choose("  let spare = \"text\"\n", "");
      text += fmt::format("  return {{y: {}", term(a));
      text += choose("", ", z: " + x) + "}\n}\n";
      text += fmt::format("out o{} = {}({})\n", f, name, f);
      text += choose("", fmt::format("test \"t{}\" {{ expect {}(1).y > 0 }}\n", f, name));
      text += choose("", fmt::format("state s{} = {}(2)\n", f, name));
    }
    return tidy(text);
  }

 private:
  unsigned seed_;
};

TEST(MergeProperties, IndependentEditsGiveOneResultInAnyOrder) {
  for (unsigned seed = 0; seed < 300 && !HasFailure(); ++seed) {
    std::mt19937 random(seed);
    std::vector<bool> ours(Choices::count);
    std::vector<bool> theirs(Choices::count);
    std::vector<bool> both(Choices::count);
    for (int k = 0; k < Choices::count; ++k) {
      const auto lot = random() % 6;
      ours[k] = lot == 0;
      theirs[k] = lot == 1;
      both[k] = lot <= 1;
    }
    const Choices choices(seed);
    const std::string base = choices.text(std::vector<bool>(Choices::count));
    SCOPED_TRACE(fmt::format("seed {}\n{}\nours\n{}\ntheirs\n{}", seed, base, choices.text(ours),
                             choices.text(theirs)));
    EXPECT_EQ(merged(base, choices.text(ours), base), choices.text(ours));
    EXPECT_EQ(merged(base, choices.text(ours), choices.text(ours)), choices.text(ours));
    EXPECT_EQ(merged(base, choices.text(ours), choices.text(theirs)), choices.text(both));
  }
}

}  // namespace
}  // namespace toco::versions

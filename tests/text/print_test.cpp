#include <filesystem>
#include <random>
#include <set>
#include <sstream>

#include "compiler/graph/stored_graph.h"
#include "tests/text/support.h"
#include "vm/text_file.h"

namespace toco::testing {
namespace {

using namespace graph;
using ::testing::HasSubstr;
using ::testing::Not;

/// Makes programs of every construct, with line breaks and numbered comments between any two tokens.
class Generator {
 public:
  explicit Generator(unsigned seed) : random_(seed), noise_(seed % 3 == 0 ? 2000 : 40) {}

  std::string program() {
    for (int i = 0; i < 6; ++i) expand("ITEM", 5);
    return out_;
  }

  int comments = 0;

 private:
  void expand(const std::string& symbol, int depth) {
    // The first rule of each symbol ends the recursion.
    static const std::map<std::string, std::vector<std::string>> rules = {
        {"ITEM",
         {"DEF", "DEF", "DEF", "DEF", "use std . draw", "use \"a/b.toco\" as N", "type N = T",
          "in N : event T", "in N : T = E", "type N = enum { N , next : T , }",
          "test \"a b\" for 3 { expect E DEF }"}},
        {"DEF",
         {"out N", "let N = E", "let _7 : T = E", "local state N = E", "next N = E", "out N = E",
          "fn N ( N , N : T = E ) : T = E", "fn N ( ) { DEF DEF return E }", "fn N ( N ) { }"}},
        {"T", {"i32", "draw . Color", "[ T ]", "[ T , 2 ]", "{ N : T , state : T }"}},
        {"N", {"a", "b", "local", "speed", "a_rather_long_name_for_a_value"}},
        {"E",
         {"X", "X", "X when X else X", "X when X else X when X else X", "X and not X or X", "X < X",
          "X |> N ( L ) |> N ( )", "N => E", "( N , N ) => E", "( ) => E"}},
        {"X",
         {"A", "A", "A + A * A", "- - A", "A ++ A", "~ A | A", "N ( L )", "N ( E , N : E )",
          "N [ E ] . else"}},
        {"A",
         {"N", "N", "0x1F", "1.50", "true", "?", "( E )", "[ L ]", "{ }", "{ N , in : E }",
          "{ ( X ) with N , N . N : E }", "{ DEF return E }", R"("é\n{f(a,[1]):.2}{"x"}")", "N ( L )"}},
        {"L", {"", "E", "E , E ,", "1 , 2 , - 3 , 100000000000 , 200000000000 , 300000000000"}},
    };
    const auto rule = rules.find(symbol);
    if (rule == rules.end()) return emit(symbol);
    std::istringstream words(rule->second[depth <= 0 && symbol != "N" ? 0 : random_() % rule->second.size()]);
    for (std::string word; words >> word;) expand(word, depth - (symbol == "X" || symbol == "ITEM" ? 0 : 1));
  }

  void emit(const std::string& token) {
    out_ += token;
    switch (token == "\"a" ? -1 : static_cast<int>(random_() % noise_)) {
      case 0:
      case 1: out_ += "\n"; break;
      case 2: out_ += "\n\n\n"; break;
      case 3: out_ += " # <" + std::to_string(comments++) + ">\n"; break;
      case 4: out_ += "\n\n# <" + std::to_string(comments++) + ">\n\n"; break;
      default: out_ += " ";
    }
  }

  std::mt19937 random_;
  unsigned noise_;
  std::string out_;
};

TEST(Print, RandomProgramsSurviveTextAndStorage) {
  for (unsigned seed = 0; seed < 1500 && !HasFailure(); ++seed) {
    Generator generator(seed);
    const std::string source = generator.program();
    SCOPED_TRACE(source);
    const Graph graph = parsed(source);
    const std::string text = syntax::print(graph);
    ASSERT_TRUE(same_graph(parsed(text), graph)) << text;
    ASSERT_EQ(formatted(text), text);
    std::size_t at = 0;
    for (int i = 0; i < generator.comments; ++i) at = text.find("# <" + std::to_string(i) + ">", at);
    ASSERT_NE(at, std::string::npos) << text;
    const Graph stored = from_value(to_value(graph));
    ASSERT_TRUE(same_graph(stored, graph));
    ASSERT_EQ(syntax::print(stored), text);
  }
}

TEST(Print, MangledProgramsAreRefusedOrSurvive) {
  std::mt19937 random(7);
  for (unsigned seed = 0; seed < 1500; ++seed) {
    std::string source = Generator(seed).program();
    source.erase(random() % source.size(), random() % 6);
    source.insert(random() % source.size(), 1, "{}()[]\"\\#.,:=\n"[random() % 14]);
    SCOPED_TRACE(source);
    Diagnostics diagnostics;
    const Graph graph = syntax::parse(source, ModuleId{}, diagnostics);
    ASSERT_EQ(preorder(graph).size(), graph.nodes.size());
    if (is_incomplete(diagnostics)) continue;
    const std::string text = syntax::print_verified(graph);
    ASSERT_EQ(formatted(text), text);
  }
}

TEST(Print, TidiesSpacing) {
  EXPECT_EQ(
      formatted(
          "\n\nlet  a=[ 0xFF,1_0 , ]  out b=( ( a ) )[0]\n\n\n\nfn f( x:i32 ){let y=x return(x)=>y}\n\n"),
      "let a = [0xFF, 1_0]\nout b = (a)[0]\n\nfn f(x: i32) { let y = x  return x => y }\n");
  EXPECT_EQ(formatted("let a = {x: 1,\ny: 2} # one\nlet bb = 1 # two\nlet c = 100 # three"),
            "let a = {\n  x: 1,\n  y: 2,\n}            # one\nlet bb = 1   # two\nlet c = 100  # three\n");
  EXPECT_EQ(formatted(" \n"), "");
}

TEST(Print, BreaksLongLines) {
  const std::string name(40, 'n');
  EXPECT_EQ(formatted("let a = " + name + " when b else " + name + " when c else " + name),
            "let a =\n  " + name + " when b\n  else " + name + " when c\n  else " + name + "\n");
  EXPECT_EQ(formatted("let a = f(" + name + ", " + name + ", " + name + ")"),
            "let a = f(\n  " + name + ",\n  " + name + ",\n  " + name + ",\n)\n");
}

TEST(Print, KeepsWhatIsAlreadyTidy) {
  const std::string text = read_file(TOCO_SOURCE_DIR "/tests/text/data/sample.toco");
  EXPECT_EQ(formatted(text), text);
}

TEST(Print, AddsParenthesesAndNamesThatAnEditedGraphNeeds) {
  Graph graph = parsed("let _1 = 1\nlet t = (a + b) * (c * d) - (-(x => x)).y\nout o = t + t");
  for (Node& node : graph.nodes) for_each_wire(node, [](Wire& wire) { wire.parenthesized = false; });
  const NodeIndex shared = find(graph, NodeKind::Let, "t");
  graph[shared].name.clear();
  const std::string text = syntax::print(graph);
  EXPECT_THAT(text, ::testing::StartsWith(
                        "let _1 = 1\nlet _2 = (a + b) * (c * d) - (-(x => x)).y\nout o = _2 + _2\n"));
  EXPECT_EQ(parsed(text)[shared].name, "");
  EXPECT_EQ(parsed(text)[shared].id, graph[shared].id);
}

TEST(Print, LongChainsNeedNoStack) {
  std::string lets;
  for (int i = 0; i < 100'000; ++i)
    lets += "let a" + std::to_string(i) + " = a" + std::to_string(i + 1) + "\n";
  for (const std::string& source :
       {"out o = a" + repeated(" + a", 100'000), "out o = a" + repeated(" when b else c", 30'000),
        "out o = a" + repeated(" |> f()", 50'000), "out o = a" + repeated(".b(1)", 30'000), lets}) {
    const Graph graph = parsed(source);
    EXPECT_TRUE(same_graph(parsed(syntax::print(from_value(to_value(graph)))), graph));
  }
}

std::vector<StableId> ids_in(const Graph& graph, NodeKind kind, std::string_view name) {
  std::vector<StableId> ids;
  for (const NodeIndex index : preorder(graph, find(graph, kind, name))) ids.push_back(graph[index].id);
  return ids;
}

TEST(Ids, AreDerivedFromNames) {
  const Graph before = parsed("let a = timer(1) + timer(2)");
  const Graph after = parsed("let b = timer(0)\n# note\nlet a =\n  timer(1) + timer(2)\nout a");
  EXPECT_EQ(ids_in(before, NodeKind::Let, "a"), ids_in(after, NodeKind::Let, "a"));
  const Graph inserted = parsed("let a = edge(0) * timer(1) + timer(2)");
  EXPECT_THAT(ids_in(inserted, NodeKind::Let, "a"),
              ::testing::Contains(before[find(before, NodeKind::Call)].id));
  std::set<StableId> distinct;
  for (const Node& node : after.nodes) distinct.insert(node.id);
  EXPECT_EQ(distinct.size(), after.nodes.size());
}

/// A state renamed and placed, as the editor would leave it.
struct Edited : ::testing::Test {
  Edited() {
    graph[score].name = "points";
    graph.placements[graph[score].id].position = {-10, 20};
    graph.placements[graph[score].id].result = {5, -6};
    graph.placements[graph[score].id].references = {{graph[score].id, true}, {StableId{7}, false}};
    graph.placements[graph[find(graph, NodeKind::Call)].id].bypassed = true;
    graph.placements[graph[Graph::root].id].frames = {{"Rules \"{a}\"\n2", {1, 2}, {3, 4}}};
    text = syntax::print(graph);
  }

  std::string replaced(const std::string& from, const std::string& to) const {
    return std::string(text).replace(text.find(from), from.size(), to);
  }

  void expect_kept(const std::string& edited, std::string_view name) const {
    const Graph again = parsed(edited);
    EXPECT_EQ(again[find(again, NodeKind::State, name)].id, graph[score].id);
    EXPECT_EQ(again.placements, graph.placements);
    EXPECT_EQ(formatted(formatted(edited)), formatted(edited));
  }

  Graph graph = parsed("state score = 7\nlet shown = f(1)\n");
  NodeIndex score = find(graph, NodeKind::State, "score");
  std::string text;
};

TEST_F(Edited, SurvivesTextAndStorage) {
  EXPECT_TRUE(same_graph(parsed(text), graph));
  EXPECT_TRUE(same_graph(from_value(to_value(graph)), graph));
  EXPECT_EQ(formatted(text), text);
}

TEST_F(Edited, KeepsIdsByName) { expect_kept(replaced("= 7", "= 8 + 9"), "points"); }

TEST_F(Edited, KeepsIdsByUnchangedDefinition) {
  expect_kept(replaced("points", "total"), "total");
  expect_kept(replaced("shown", "seen"), "points");
}

TEST_F(Edited, GivesAReusedNameANewId) {
  expect_kept("state score = 0\n" + text, "points");
  const Graph again = parsed("state score = 0\n" + text);
  EXPECT_NE(again[find(again, NodeKind::State, "score")].id, graph[score].id);
}

TEST_F(Edited, CopesWithCodeAndJunkAfterTheSection) {
  expect_kept(text + "out more = 1\n#@ at=oops\n", "points");
  EXPECT_THAT(formatted(text + "#@ at=oops\n"), HasSubstr("#@ at=oops\n"));
  EXPECT_THAT(formatted(replaced("state points = 7", "")), Not(HasSubstr("points")));
}

}  // namespace
}  // namespace toco::testing

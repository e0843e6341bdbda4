#include <bit>

#include "compiler/graph/near_name.h"
#include "tests/text/support.h"

namespace toco::testing {
namespace {

using namespace graph;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::UnorderedElementsAre;

/// An expression with all its structure in sight. A wire from a definition shows that definition's line.
std::string shape(const Graph& graph, const Wire& wire) {
  const Node& node = graph[wire.from];
  std::string out = wire.label.empty() ? "" : wire.label + ":";
  if (is_member(node.kind)) return out + written_name(node) + "@" + std::to_string(node.location.line);
  if (node.inputs.empty()) return out + node.name + node.text;
  out += "(" + std::string(node.kind == NodeKind::Operator ? info(node.op).spelling : name_of(node.kind));
  for (const Wire& input : node.inputs) out += " " + shape(graph, input);
  return out + (node.name.empty() ? ")" : " " + node.name + ")");
}

std::string shape_of_out(const std::string& text) {
  const Graph graph = parsed(text);
  return shape(graph, graph[find(graph, NodeKind::Output, "o")].inputs[0]);
}

Diagnostics faults(std::string_view text) {
  Diagnostics diagnostics;
  syntax::parse(text, ModuleId{}, diagnostics);
  return diagnostics;
}

TEST(Parse, FollowsTheOperatorTable) {
  const std::pair<std::string, std::string> cases[] = {
      {"a when b or c else d else e", "(else (else (when a (or b c)) d) e)"},
      {"not a == b and c", "(and (not (== a b)) c)"},
      {"a | b ^ c & d << e + f * -g.h", "(| a (^ b (& c (<< d (+ e (* f (- (field g h))))))))"},
      {"a + 1 |> f(b, k: c) |> g() == 2", "(== (call g (call f (+ a 1) b k:c)) 2)"},
      {"map(a, x => x when b else c)", "(call map a (lambda (else (when x@1 b) c)))"},
      {"{r with pos.x: 1, y}", "(with r pos.x:1 y:y)"},
      {"{in: g[1, 2], next: p.state}", "(record in:(index g 1 2) next:(field p state))"},
      {R"("a{b:.2}\{{"c"}")", "(template a 2:b { c)"},
  };
  for (const auto& [text, expected] : cases) EXPECT_EQ(shape_of_out("out o = " + text), expected);
}

TEST(Parse, ReadsNumbersExactly) {
  const auto number = [](const std::string& text) { return parsed("out o = " + text).nodes.back().number; };
  EXPECT_EQ(number("0xffff_ffff_ffff_ffff"), ~std::uint64_t{0});
  EXPECT_EQ(number("1_000"), 1000);
  EXPECT_EQ(number("0x1e3"), 0x1e3);
  EXPECT_EQ(number("2e-3"), std::bit_cast<std::uint64_t>(2e-3));
  EXPECT_EQ(number("5e-324"), 1);
  EXPECT_EQ(number("1e-999"), 0);
  EXPECT_THAT(places(faults("out a = 18446744073709551616\nout b = 1e999")),
              ElementsAre("1:9 literal-range", "2:9 literal-range"));
}

TEST(Parse, ResolvesNamesByScope) {
  EXPECT_EQ(shape_of_out("out o\nlet o = 1"), "o@2");
  EXPECT_EQ(shape_of_out("let a = 1\nfn f(a) {\nlet a = 2\nout o = a }"), "a@3");
  EXPECT_EQ(shape_of_out("fn f(a) = a\nout o = a"), "a");
  EXPECT_EQ(shape_of_out("type A = enum {b}\nout o = [A.b, A]"), "(array (field A@1 b) A)");
  EXPECT_EQ(shape_of_out("type A = enum {b}\nlet A = {b: 1}\nout o = A.b"), "(field A@2 b)");

  const Graph graph = parsed("use std.draw\nlet a = 1\nfn f(a, b: draw.Color = a, c: no.T = 0) = b");
  const Node& b = graph[find(graph, NodeKind::Parameter, "b")];
  EXPECT_EQ(shape(graph, b.inputs[0]), "a@2");
  EXPECT_EQ(shape(graph, b.type.value_or(Wire{})), "(type-name draw@1 Color)");
  EXPECT_EQ(graph[b.owner].name, "f");
  EXPECT_TRUE(graph[find(graph, NodeKind::TypeName, "no.T")].inputs.empty());
}

TEST(Parse, ReportsEachKindOfDuplicate) {
  for (const char* text :
       {"let a = 1 state a = 2", "type A = i32 type A = f32", "out a = 1 out a = 2", "fn f(a, a) = 1",
        "let f = (a, a) => 1", "let r = {a: 1, a: 2}", "type A = {a: i32, a: i32}", "type A = enum {a, a}",
        "let x = f(a: 1, a: 2)", "let x = {r with a.b: 1, a.b: 2}", "use std.draw let draw = 1"}) {
    EXPECT_THAT(places(faults(text)), ElementsAre(HasSubstr("duplicate-name"))) << text;
  }
  EXPECT_TRUE(faults("let a = 1 type a = i32 out a out b = \"{a:.1}{a:.1}\"").empty());
}

TEST(Parse, GivesOneErrorWithItsFix) {
  struct Case {
    const char* text;
    const char* place;
    const char* fix;
  };
  const Case cases[] = {
      {"out a = if b then 1 else 0", "1:9", "a when condition else b"},
      {"fn f(x) {\n  if x > 0 { return 1 } else { return 2 }\n}", "2:3", "a when condition else b"},
      {"out a = b ? 1 : 0", "1:11", "a when c else b"},
      {"out a = b && c", "1:11", "`and`"},
      {"out a = b || c", "1:11", "`or`"},
      {"out a = !b", "1:9", "`not`"},
      {"out a = 1;", "1:10", "remove it"},
      {"// it's a note\nout a = 1", "1:1", "`#`"},
      {"out a = 1 when b = 2", "1:18", "`==`"},
      {"out a = 0 < b < 9", "1:15", "a < b and b < c"},
      {"out a = \u201Chi there\u201D", "1:9", "straight double quotes"},
      {"out a = .5", "1:9", "0.5"},
      {"out a = 5.", "1:9", "5.0"},
      {"out a = 1.5f", "1:9", "f32(1.5)"},
      {"out a = f(1, [2\nout b = 1", "1:14", "`]`"},
      {"out a = f(\"hi)\nout b = 1", "1:11", "same line"},
      {"out a = \"{\"", "1:9", "\\{"},
      {"out a = \"c:\\dir\"", "1:12", "backslash"},
      {"out a = \"\u00e9\" +\nout b = 1", "1:13", "write the value"},
      {"fn f() {\n  return 1\n\nout a = f()", "1:8", "`}`"},
      {"let r = {a: 1\nlet b = 2", "1:9", "`}`"},
      {"out a = b |> f", "1:14", "x |> f()"},
      {"out a = f(x: 1, 2)", "1:17", "name it too"},
      {"let state = 1\nout b = 2", "1:5", "state_"},
      {"let a = 1\nscore = 2", "2:1", "next score"},
      {"state a = 1\na += 2", "2:3", "next x = x + 1"},
      {"lte a = 1", "1:1", "`let`"},
      {"let gr\u00f6\u00dfe = 1\nout a = gr\u00f6\u00dfe", "1:5", "A to Z"},
      {"use \"my-lib.toco\"", "1:5", "as name"},
      {"fn f(x) { x + 1 }", "1:11", "return value"},
      {"fn f(xs) {\n  for x in xs { let y = x }\n  return 1\n}", "2:3", "map("},
  };
  for (const Case& each : cases) {
    const Diagnostics diagnostics = faults(each.text);
    ASSERT_THAT(places(diagnostics), ElementsAre(each.place + std::string(" syntax"))) << each.text;
    EXPECT_THAT(diagnostics[0].fix, HasSubstr(each.fix)) << each.text;
  }
}

TEST(Parse, RecoversAndKeepsTheNames) {
  Diagnostics diagnostics;
  const Graph graph =
      syntax::parse("let a = * 2\nfn f(x) {\n  let b = (1\n  return b +\n}\nfn g(, ) = 1\nout o = [a, f, g]",
                    ModuleId{}, diagnostics);
  EXPECT_THAT(places(diagnostics),
              UnorderedElementsAre("1:9 syntax", "3:11 syntax", "5:1 syntax", "6:6 syntax"));
  EXPECT_EQ(shape(graph, graph[find(graph, NodeKind::Output, "o")].inputs[0]), "(array a@1 f@2 g@6)");
  EXPECT_EQ(graph[graph[find(graph, NodeKind::Let, "b")].inputs[0].from].kind, NodeKind::Hole);
}

TEST(Parse, RefusesDeepNestingOnce) {
  for (const char* opener :
       {"(", "[", "-", "not ", "f(", "{a: ", "x => ", "{ return ", "{ fn f() ", "1 + ("}) {
    EXPECT_THAT(places(faults("out a = " + repeated(opener, 50'000))), ElementsAre(HasSubstr("limit")))
        << opener;
  }
  EXPECT_THAT(places(faults("type A = " + repeated("[", 50'000))), ElementsAre(HasSubstr("limit")));
  EXPECT_THAT(formatted("out a = " + repeated("[", 990) + repeated("]", 990)), HasSubstr("[]"));
}

TEST(Parse, RefusesWhatIsNotText) {
  EXPECT_THAT(places(faults("# caf\xe9 \xe9\nout a = 1")), ElementsAre("1:6 encoding"));
  EXPECT_THAT(places(faults(std::string("\x7f"
                                        "ELF\0\0",
                                        6))),
              ElementsAre("1:1 encoding"));
}

TEST(Report, ShowsPlaceLineCaretFixAndNotes) {
  Diagnostics diagnostics;
  const Project project = load_source("let a = \"\u65e5\"\tlet a = 2 # \x1b[2J", diagnostics);
  diagnostics.insert(diagnostics.begin(), {DiagCode::Unused, {Project::main, {}}, "late"});
  diagnostics.push_back(diagnostics.back());
  EXPECT_EQ(render(project, diagnostics),
            "main.toco:1:17: error[duplicate-name]: `a` is defined twice\n"
            "    1 | let a = \"\u65e5\"  let a = 2 # \uFFFD[2J\n"
            "      |                   ^\n"
            "  fix: rename one of them: definitions have no order, and a value never changes\n"
            "main.toco:1:5: note: the first is here\n"
            "    1 | let a = \"\u65e5\"  let a = 2 # \uFFFD[2J\n"
            "      |     ^\n"
            "main.toco:1:1: warning[unused]: late\n");
}

TEST(Report, StaysShort) {
  Diagnostics diagnostics;
  const Project project = load_source(repeated("let a = 1 ", 500), diagnostics);
  const std::string text = render(project, diagnostics);
  EXPECT_THAT(text, ::testing::EndsWith("... and 399 more\n"));
  EXPECT_THAT(text, Not(HasSubstr(repeated("let a = 1 ", 14))));
}

TEST(NearName, FindsSlipsButNotStrangers) {
  const std::vector<std::string> names{"x", "length", "RUN_SPEED", "score"};
  EXPECT_EQ(near_name("lenght", names), "length");
  EXPECT_EQ(near_name("runSpeed", names), "RUN_SPEED");
  EXPECT_EQ(near_name("scor", names), "score");
  EXPECT_EQ(near_name("y", names), std::nullopt);
  EXPECT_EQ(near_name("height", {"score"}), std::nullopt);
}

}  // namespace
}  // namespace toco::testing

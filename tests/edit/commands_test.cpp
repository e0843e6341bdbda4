#include <fmt/core.h>

#include <chrono>

#include "compiler/graph/walk.h"
#include "graph-editor/model/revision.h"
#include "tests/edit/support.h"
#include "vm/scratch_folder.h"
#include "vm/text_file.h"

namespace toco::editor {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using Kind = Inlet::Kind;
constexpr StableId top{};

struct Editing : ::testing::Test {
  void open(std::string text) {
    Diagnostics diagnostics;
    project = load_source(std::move(text), diagnostics);
  }

  /// The `nth` node with that name, sign, spelling, callee or kind.
  StableId id(std::string_view what, int nth = 0) const {
    const graph::Graph& graph = project[module].graph;
    for (const graph::Node& node : graph.nodes) {
      std::string key = node.name.empty() ? node.text : node.name;
      if (node.kind == graph::NodeKind::Name) continue;
      if (node.kind == graph::NodeKind::Operator) key = info(node.op).spelling;
      if (node.kind == graph::NodeKind::Call) key = graph[node.inputs[0].from].name + "()";
      if ((key.empty() ? name_of(node.kind) : key) == what && nth-- == 0) return node.id;
    }
    throw std::logic_error("no node " + std::string(what));
  }
  Inlet in(std::string_view what, int index = 0, int nth = 0) const {
    return {Kind::Input, id(what, nth), index};
  }
  std::string text() const { return syntax::print(project[module].graph); }

  /// The text afterward, or the reason for the refusal.
  std::string run(Command command) {
    const std::string before = text();
    outcome = execute(project, {"", {module, top}, {std::move(command)}});
    if (outcome.refusal) {
      EXPECT_EQ(text(), before);
      return outcome.refusal->reason;
    }
    project = make_revision(project)->project;
    return without_section(text());
  }

  std::vector<std::string> offers(Outlet from, Inlet to) {
    refusal = vet(project, {"", {module, top}, {Connect{std::move(from), std::move(to)}}});
    std::vector<std::string> titles;
    for (const Change& offer : refusal.value_or(Refusal{}).offers) titles.push_back(offer.title);
    return titles;
  }

  /// A machine that goes through the command, and back, gives what one gives that is left alone.
  std::string run_live(Command command) {
    const std::shared_ptr<Program> before = interpreted(project);
    Machine plain(before);
    Machine edited(before);
    EXPECT_EQ(outputs_of(edited, 3), outputs_of(plain, 3));
    std::string after = run(std::move(command));
    for (const std::shared_ptr<Program>& program : {interpreted(project), before}) {
      if (program == nullptr) return "errors in " + after;
      edited.change_program(program);
      EXPECT_EQ(outputs_of(edited, 3), outputs_of(plain, 3)) << after;
    }
    return after;
  }

  Project project;
  ModuleId module = Project::main;
  Outcome outcome;
  std::optional<Refusal> refusal;
};

TEST_F(Editing, ACardIsALetOnlyWhileItHasNoWireOrSeveral) {
  open("out a = ?\nout b = ?\n");
  EXPECT_EQ(run(AddText{top, "sin(dt)", {10, 20}}), "let _1 = sin(dt)\nout a = ?\nout b = ?\n");
  const StableId loose = outcome.made.at(0);
  EXPECT_EQ(run(Connect{{loose}, in("a")}), "out a = sin(dt)\nout b = ?\n");
  EXPECT_EQ(outcome.renamed.at(loose), id("sin()"));
  EXPECT_EQ(run(Connect{{id("sin()")}, in("b")}), "let _1 = sin(dt)\nout a = _1\nout b = _1\n");
  EXPECT_EQ(run(Disconnect{in("a")}), "out a = ?\nout b = sin(dt)\n");
  EXPECT_EQ(run(Disconnect{in("b")}), "out a = ?\nlet _1 = sin(dt)\nout b = ?\n");
  EXPECT_EQ(project[module].graph.placements.at(id("_1")).position, (Point{10, 20}));
}

TEST_F(Editing, WiresEnterFramesAndDoNotLeave) {
  open("let x = tick\nout a = map([1], x => x)\nout b = ?\nlet c = abs(?)\n");
  EXPECT_EQ(run(Connect{{id("x", 1)}, in("b")}),
            "A wire can leave a frame or a function only as its result.");
  EXPECT_EQ(run(Connect{{id("x", 1)}, in("abs()", 1)}),
            "let x = tick\nout a = map([1], x => {\n  let c = abs(x)\n  return x\n})\nout b = ?\n");
  EXPECT_EQ(run(Delete{{id("c")}}), "let x = tick\nout a = map([1], x => x)\nout b = ?\n");
  EXPECT_EQ(run(Connect{{id("x")}, {Kind::Result, id("lambda")}}),
            "let x = tick\nout a = map([1], x2 => x)\nout b = ?\n");
}

TEST_F(Editing, ABodyThatIsReplacedByABlockStaysInIt) {
  open("fn f(x) = x + 1\n");
  EXPECT_EQ(run(SetValue{{Kind::Result, id("f")}, "{\n  return 2\n}"}),
            "fn f(x) {\n  let _1 = x + 1\n  return 2\n}\n");
}

TEST_F(Editing, AddedTextGetsItsUsesAndFreeNames) {
  open("# Title\n\nlet a = length(vec2(1, 2))\n");
  EXPECT_EQ(run(AddText{top, "let a = draw.WHITE\r\nlet length = a"}),
            "# Title\n\nuse std.draw\n\nlet a = length(vec2(1, 2))\nlet a2 = draw.WHITE\nlet length2 = a2\n");
  EXPECT_THAT(run(AddText{top, "1 +"}), HasSubstr("This cannot be read: expected a value after `+`"));
  EXPECT_EQ(run(AddText{top, "next a = 1"}), "There is no state `a` here, so it can have no `next`.");
  EXPECT_EQ(run(AddText{top, "expect true"}), "An `expect` can stand only in a test.");
}

TEST_F(Editing, AddedTextGivesAnOldStateItsNextValue) {
  open("state a = 0\nstate b = 1\nout a\n");
  EXPECT_EQ(run(AddText{top, "next b = 2"}), "state a = 0\nstate b = 1\nnext b = 2\nout a\n");
  EXPECT_EQ(run(AddText{top, "next a = a + b"}),
            "state a = 0\nnext a = a + b\nstate b = 1\nnext b = 2\nout a\n");
  EXPECT_EQ(run(AddText{top, "next b = a"}), "state a = 0\nnext a = a + b\nstate b = 1\nnext b = a\nout a\n");
}

TEST_F(Editing, AnOutputTakesAFurtherItem) {
  const std::pair<std::string, std::string> cases[] = {
      {"[1]", "[1, a]"},
      {"?", "[a]"},
      {"range(2)", "range(2) ++ [a]"},
      {"range(2) ++ [1]", "range(2) ++ [1, a]"},
      {"[1] ++ range(2)", "[1] ++ range(2) ++ [a]"},
      {"[1] when a > 0 else []", "([1] when a > 0 else []) ++ [a]"}};
  for (const auto& [before, after] : cases) {
    open("let a = tick\nout o = " + before + "\n");
    EXPECT_EQ(run(Connect{{id("a")}, {Kind::Append, id("o")}}), "let a = tick\nout o = " + after + "\n");
  }
}

TEST_F(Editing, AnOutputTakesAFurtherArray) {
  const std::pair<std::string, std::string> cases[] = {
      {"?", "a"},
      {"[]", "a"},
      {"[1]", "[1] ++ a"},
      {"range(2) ++ [1]", "range(2) ++ [1] ++ a"},
      {"[1] when tick > 0 else []", "([1] when tick > 0 else []) ++ a"}};
  for (const auto& [before, after] : cases) {
    open("let a = [tick]\nout o = " + before + "\n");
    EXPECT_EQ(run(Connect{{id("a")}, {Kind::Append, id("o"), 0, "++"}}),
              "let a = [tick]\nout o = " + after + "\n");
  }
}

TEST_F(Editing, CopiedTextBringsWhatItNeedsOnce) {
  open("fn f(x) = x + 1\nlet a = tick\nlet b = f(a)\n");
  const std::string copied = copy_text(project, module, {id("b")});
  EXPECT_EQ(copied, "fn f(x) = x + 1\n\nlet b = f(a)\n");
  EXPECT_EQ(run(AddText{top, copied}), "fn f(x) = x + 1\nlet a = tick\nlet b = f(a)\nlet b2 = f(a)\n");
  open("state s = 0\nnext s = s + 1\n");
  EXPECT_EQ(run(Duplicate{{id("s"), id("+", 0)}}),
            "state s = 0\nnext s = s + 1\nstate s2 = 0\nnext s2 = s2 + 1\n");
}

TEST_F(Editing, DeletingKeepsHeadingsAndMayReconnect) {
  open("let a = tick\n\n# Part\n\n# About b\nlet b = 2 * a  # twice\nlet c = b\nout d = c.x\n");
  EXPECT_EQ(run(Delete{{id("b")}, true}), "let a = tick\n\n# Part\n\nlet c = a\nout d = c.x\n");
  EXPECT_EQ(run(Delete{{id("c")}}), "let a = tick\n\n# Part\n\nout d = ?\n");
}

TEST_F(Editing, SplicesReroutesAndNames) {
  open("let p = vec2(dt, dt)\nlet _1 = abs(?)\nout a = p.x\n");
  EXPECT_EQ(run(Splice{id("_1"), in("a")}), "let p = vec2(dt, dt)\nout a = abs(p.x)\n");
  EXPECT_EQ(run(Reroute{in("abs()", 1), {1, 2}}), "let p = vec2(dt, dt)\nlet _1 = p\nout a = abs(_1.x)\n");
  EXPECT_EQ(run(ShowByName{in("abs()", 1)}), "let p = vec2(dt, dt)\nlet value = p\nout a = abs(value.x)\n");
}

TEST_F(Editing, LiteralsKeepTheirIdsThroughSigns) {
  open("let a = tick - 1\n");
  const StableId literal = id("1");
  EXPECT_EQ(run(SetLiterals{{{literal, "-2.5"}}}), "let a = tick - -2.5\n");
  EXPECT_EQ(run(SetLiterals{{{literal, "3"}}}), "let a = tick - 3\n");
  EXPECT_EQ(run(SetLiterals{{{literal, "x"}}}), "`x` is not a number.");
  EXPECT_EQ(run(SetValue{in("-", 1), "4"}), "let a = tick - 4\n");
  EXPECT_EQ(id("4"), literal);
}

TEST_F(Editing, FormulasHaveVariables) {
  open("let t = tick\nlet f = counter(true) * 2 + t\n");
  EXPECT_EQ(run(SetFormula{id("f"), "a * a + k * k"}),
            "let t = tick\nlet _1 = counter(true)\nlet f = _1 * _1 + k * k\n");
  EXPECT_EQ(run(Connect{{id("t")}, {Kind::Variable, id("f"), 0, "k"}}),
            "let t = tick\nlet _1 = counter(true)\nlet f = _1 * _1 + t * t\n");
  run(Expand{id("f")});
  EXPECT_THAT(outcome.made, ElementsAre(id("*"), id("*", 1)));
  run(Collapse{{id("f")}});
  EXPECT_EQ(project[module].graph.placements.size(), 1U);
}

TEST_F(Editing, ABypassedFormulaGivesItsVariable) {
  open("let t = tick + 5\nlet f = t * 2 + 1\nout f\n");
  run(Bypass{{id("f")}});
  Machine machine(interpreted(project));
  EXPECT_EQ(outputs_of(machine, 1), "f=5\n");
  run(Bypass{{id("f")}, false});
  EXPECT_TRUE(project[module].graph.placements.empty());
}

TEST_F(Editing, SelectsHaveRows) {
  open("let s = 1 when tick > 0\n");
  EXPECT_EQ(run(SetValue{{Kind::Otherwise, id("s")}, "3"}), "let s = 1 when tick > 0 else 3\n");
  EXPECT_EQ(run(SetValue{{Kind::Append, id("s")}, "2"}), "let s = 1 when tick > 0 else 2 when ? else 3\n");
  EXPECT_EQ(run(ReorderInlet{in("when", 0, 1), -1}), "let s = 2 when ? else 1 when tick > 0 else 3\n");
  EXPECT_EQ(run(RemoveInlet{in("when", 1)}), "let s = 1 when tick > 0 else 3\n");
  EXPECT_EQ(run(SetValue{{Kind::Condition, id("s"), 1}, "true"}),
            "let s = 1 when tick > 0 else 3 when true\n");
}

TEST_F(Editing, ArgumentsStayWithTheirParameters) {
  open("fn f(a, b = 1, c = 2) = a\nlet r = 5 |> f(6, 7)\n");
  EXPECT_EQ(run(Disconnect{in("f()", 2)}), "fn f(a, b = 1, c = 2) = a\nlet r = 5 |> f(c: 7)\n");
  EXPECT_EQ(run(Rename{id("c"), "d"}), "fn f(a, b = 1, d = 2) = a\nlet r = 5 |> f(d: 7)\n");
  EXPECT_EQ(run(ReorderParameter{id("a"), 1}), "fn f(b = 1, a, d = 2) = a\nlet r = f(a: 5, d: 7)\n");
  EXPECT_EQ(run(AddParameter{id("f"), "e: f32"}),
            "fn f(b = 1, a, d = 2, e: f32) = a\nlet r = f(a: 5, d: 7, e: ?)\n");
  EXPECT_EQ(run(Delete{{id("a")}}), "fn f(b = 1, d = 2, e: f32) = ?\nlet r = f(d: 7, e: ?)\n");
}

TEST_F(Editing, DefinitionsHaveSettings) {
  open("in a: f32 = 1\ntest \"t\" { expect true }\n");
  run(SetFlag{id("a"), true});
  run(SetType{id("a"), "[vec2]"});
  run(SetTestTicks{id("t"), 9});
  EXPECT_EQ(run(SetComment{id("a"), "One\n\n@ two "}),
            "# One\n#\n# @ two\nin a: event [vec2]\ntest \"t\" for 9 { expect true }\n");
  EXPECT_EQ(run(SetType{id("a"), ""}), "This node needs a type.");
}

TEST_F(Editing, RenamingNeverChangesMeaning) {
  open("let a = 1\nlet b = abs(2)\nfn f(x) = x + a\nout a\n");
  EXPECT_EQ(run(Rename{id("a"), "b"}), "Something here is already called `b`.");
  EXPECT_EQ(run(Rename{id("a"), "x"}),
            "One `x` would hide another `x` where that is needed. Choose another name.");
  EXPECT_EQ(run(Rename{id("a"), "abs"}),
            "One `abs` would hide the built-in `abs` where that is needed. Choose another name.");
  EXPECT_EQ(run(Rename{id("a"), "when"}), "`when` is a reserved word. Choose another name.");
  EXPECT_EQ(run(Rename{id("a"), "c"}), "let c = 1\nlet b = abs(2)\nfn f(x) = x + c\nout a = c\n");
}

TEST_F(Editing, RenamingReachesOtherModules) {
  const ScratchFolder folder;
  replace_file(folder / "lib.toco", "fn f(x) = x\n");
  Diagnostics diagnostics;
  project = load_source("use \"lib.toco\"\nout a = lib.f(x: 1)\n", diagnostics, folder / "main.toco");
  module = ModuleId{2};
  run(Rename{id("f"), "g"});
  run(Rename{id("x"), "y"});
  module = Project::main;
  EXPECT_EQ(without_section(text()), "use \"lib.toco\"\nout a = lib.g(y: 1)\n");
}

TEST_F(Editing, RenamingKeepsRunningValues) {
  open(
      "type E = enum {a, b: i32}\nstate e = E.a\nnext e = E.b((e.b else 0) + 1)\n"
      "state p = {n: 0, m: 1}\nnext p = {p with n: p.n + 1}\nout o = (e.b else 0) + 100 * p.n\n");
  run_live(Rename{id("e"), "f"});
  run_live(Rename{id("b"), "c"});
  EXPECT_EQ(run_live(SetLabel{in("record"), "z"}),
            "type E = enum {a, c: i32}\nstate f = E.a\nnext f = E.c((f.c else 0) + 1)\n"
            "state p = {z: 0, m: 1}\nnext p = {p with z: p.z + 1}\nout o = (f.c else 0) + 100 * p.z\n");
  run(ReplaceText{"state s = 1\nnext s = s * 2\nout o = s\n"});
  run_live(ReplaceText{"state t = 1\nnext t = t * 2\nout o = t\n"});
}

TEST_F(Editing, GroupingACycleAndUngroupingIt) {
  const std::string source =
      "state s = 1\nlet a = s + counter(true)\nlet b = a + counter(tick > 1)\nnext s = b\nout a\n";
  open(source);
  EXPECT_EQ(run_live(Group{{id("s"), id("a"), id("counter()")}, "g"}),
            "fn g(b) {\n  state s = 1\n  next s = b\n  return s + counter(true)\n}\n\n"
            "let a = g(b)\nlet b = a + counter(tick > 1)\nout a\n");
  EXPECT_EQ(run_live(Ungroup{id("g()")}),
            "state s = 1\nnext s = b\nlet a = s + counter(true)\nlet b = a + counter(tick > 1)\nout a\n");
}

TEST_F(Editing, SeveralResultsBecomeOuts) {
  open("let a = counter(true)\nlet b = a when tick > 3\nout a\nout b\n");
  EXPECT_EQ(run_live(Group{{id("a"), id("b"), id(">"), id("a", 1)}}),
            "fn group() {\n  let a = counter(true)\n  let b = a when tick > 3\n  out a\n  out b\n}\n\n"
            "let _1 = group()\nout a = _1.a\nout b = _1.b\n");
  EXPECT_EQ(run_live(Ungroup{id("group()")}),
            "let a = counter(true)\nlet b = a when tick > 3\nout a\nout b\n");
}

TEST_F(Editing, UngroupingOneOfSeveralCallsKeepsEachState) {
  open(
      "fn f(k, g) {\n  state n = 0\n  next n = n + g(k, 0)\n"
      "  return n + counter(true) + sum(each([1, 2], x => x, x => counter(x > 1)))\n}\n"
      "out a = f(1, v => v)\nout b = f(10, v => v + counter(true))\nout c = f(100, abs)\n");
  for (int k = 0; k < 3; ++k) run_live(Ungroup{id("f()")});
  EXPECT_THAT(text(), ::testing::Not(HasSubstr("fn f")));
  run_live(Ungroup{id("counter()")});
}

TEST_F(Editing, VetOffersWhatWouldWork) {
  open("state n = 0\nstate v = vec2(0, 0)\nstate f = 0.0\nlet w = ? when ?\nlet c = ? + ?\nlet d = c * 2\n");
  EXPECT_THAT(offers({id("n")}, {Kind::Next, id("f")}), ElementsAre("Convert to f32", "Connect anyway"));
  EXPECT_THAT(offers({id("v")}, {Kind::Next, id("f")}),
              ElementsAre("Take its `x`", "Take its `y`", "Connect anyway"));
  EXPECT_THAT(offers({id("n")}, in("when", 1)), ElementsAre("Test that it is not 0", "Connect anyway"));
  EXPECT_THAT(offers({id("n")}, in("+")), ElementsAre());
  EXPECT_THAT(offers({id("d")}, in("+")), ElementsAre("Connect anyway"));
  EXPECT_THAT(offers({id("f")}, {Kind::Next, id("v")}),
              ElementsAre("Use it for both x and y", "Connect anyway"));
  EXPECT_THAT(run(refusal.value_or(Refusal{}).offers.at(0).commands.at(0)),
              HasSubstr("next v = vec2(f, f)\n"));
}

TEST_F(Editing, VetOffersANumberForEachPartOfAVector) {
  open("state n = 0\nstate f = 0.0\nstate v = vec2(0, 0)\nnext v = vec2(-1.5, 2)\n");
  EXPECT_THAT(offers({id("f")}, {Kind::Next, id("v")}),
              ElementsAre("Use it for x", "Use it for y", "Use it for both x and y", "Connect anyway"));
  EXPECT_THAT(offers({id("n")}, {Kind::Next, id("v")}),
              ElementsAre("Use it for x", "Use it for y", "Connect anyway"));
  EXPECT_THAT(run(refusal.value_or(Refusal{}).offers.at(1).commands.at(0)),
              HasSubstr("next v = vec2(-1.5, f32(n))\n"));
}

TEST_F(Editing, LargeGraphsAreNoTrouble) {
  constexpr int count = 5000;
  std::string source = "let v0 = tick\n";
  for (int k = 1; k < count; ++k) source += fmt::format("let v{} = v{} + {}\n", k, k - 1, k);
  open(source);
  Move move;
  for (const graph::NodeIndex item : project[module].graph[graph::Graph::root].members)
    move.cards.emplace_back(project[module].graph[item].id, Point{1, 2});
  for (const Command& command :
       {Command(move), Command(Connect{{id("v7")}, in("+", 1, 900)}), Command(Group{{id("v9")}})}) {
    const auto start = std::chrono::steady_clock::now();
    EXPECT_FALSE(execute(project, {"", {module, top}, {command}}).refusal);
    const auto time =
        std::chrono::duration_cast<std::chrono::milliseconds>(std::chrono::steady_clock::now() - start);
    RecordProperty(fmt::format("milliseconds_{}", command.index()), static_cast<int>(time.count()));
  }
  source = "let a = tick";
  for (int k = 0; k < 20 * count; ++k) source += " + 1";
  open(source);
  EXPECT_FALSE(execute(project, {"", {module, top}, {Rename{id("a"), "b"}}}).refusal);
}

}  // namespace
}  // namespace toco::editor

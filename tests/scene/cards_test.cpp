#include <gmock/gmock.h>

#include <random>

#include "compiler/text/parse.h"
#include "tests/scene/sample.h"

namespace toco::editor {
namespace {

using graph::NodeIndex;
using graph::NodeKind;
using testing::ElementsAre;

const std::string preamble = "use std.draw\ntype E = enum {p, q: f32}\nin u: f32\nin v: f32\nfn f(t) = t\n";

/// The kinds of the cards that `let it = value` makes.
std::vector<CardKind> kinds_of(const std::string& value) {
  Sample sample(preamble + "let it = " + value);
  const Cards cards = sample.cards();
  std::vector<CardKind> kinds;
  for (const Cards::Card& card : cards.all()) {
    if (card.head >= sample.index("it")) kinds.push_back(card.kind);
  }
  return kinds;
}

TEST(Cards, EachConstructHasItsKind) {
  using enum CardKind;
  const std::pair<std::string, std::vector<CardKind>> cases[] = {
      {"-1.5", {Value}},
      {"?", {Value}},
      {"u", {Value}},
      {"E.p", {Value}},
      {"draw.hex(0xff0000)", {Value}},
      {"[[1, 0], [0, 1]]", {Value}},
      {"u + -1", {Operator}},
      {"u.x * vec2(1, 2)", {Operator}},
      {"u * v + 1", {Formula}},
      {"clamp(u * 2, 0, 1).x", {Formula}},
      {"clamp(u, 0, 1)", {Call}},
      {"f(u) * 2 + 1", {Formula, Call}},
      {"f(pi / 2)", {Call}},
      {"f(u / 2)", {Call, Operator}},
      {"f(f(u).x)", {Call, Call}},
      {"f(u).x", {Field, Call}},
      {"u[v]", {Index}},
      {"1 when u > 0 else 2 when v else 3", {Select, Operator}},
      {"u else (v else 1)", {Select, Select}},
      {"[u, {x: v}]", {Array, Record}},
      {"{u with x: 1}", {With}},
      {"\"a{u}\"", {Template}},
      {"map(u, x => { let y = x + 1  return y })", {Call, Frame, Operator}},
      {"{ return u }", {Frame}},
  };
  for (const auto& [value, kinds] : cases) EXPECT_EQ(kinds_of(value), kinds) << value;
}

TEST(Cards, PositionsExpandAFormula) {
  Sample sample("in u: f32\nlet it = u * 2 + 1");
  const NodeIndex product = sample.graph()[sample.value("it")].inputs[0].from;
  sample.graph().placements[sample.graph()[product].id].position = Point{0, 0};
  const Cards cards = sample.cards();
  EXPECT_TRUE(cards.is_head(product));
  EXPECT_EQ(cards.card_of(sample.index("it"))->kind, CardKind::Operator);
  EXPECT_EQ(cards.formula(sample.value("it")).text, "a + 1");
}

TEST(Cards, ANextBelongsToItsStateUnlessItIsOneTooMany) {
  Sample sample("next n = 1\nstate n = 0\nnext n = 2");
  const Cards cards = sample.cards();
  const auto& items = sample.graph()[graph::Graph::root].members;
  EXPECT_EQ(cards.card_of(items[0]), cards.card_of(items[1]));
  EXPECT_EQ(cards.card_of(items[1])->kind, CardKind::State);
  EXPECT_EQ(cards.card_of(items[2])->kind, CardKind::Output);
}

TEST(Cards, ConstantsGoByForm) {
  Sample sample("let a = b * 2\nlet b = sqrt(dt)\nlet c = d + a\nlet d = tick\nstate s = 0\nlet e = s");
  const Cards cards = sample.cards();
  for (const char* name : {"a", "b"}) EXPECT_TRUE(cards.is_constant(sample.index(name))) << name;
  for (const char* name : {"c", "d", "e", "s"}) EXPECT_FALSE(cards.is_constant(sample.index(name))) << name;
}

TEST(Formula, LettersHideNothing) {
  Sample sample("fn f(t) = t\nlet a = 1\nlet it = f(1) * b + f(2) * a - a");
  const Cards::Formula formula = sample.cards().formula(sample.value("it"));
  EXPECT_EQ(formula.text, "c * b + d * a - a");
  std::vector<std::pair<std::string, bool>> variables;
  for (const auto& [name, from] : formula.variables) variables.emplace_back(name, from.has_value());
  EXPECT_THAT(variables, ElementsAre(std::pair("c", true), std::pair("b", false), std::pair("d", true),
                                     std::pair("a", true)));
}

/// Whether `parsed` has the nodes of the card, with any name for each of its wires.
bool same_nodes(const graph::Graph& graph, const Cards& cards, NodeIndex node, const graph::Graph& other,
                NodeIndex parsed, bool top) {
  const graph::Node& a = graph[node];
  const graph::Node& b = other[parsed];
  if (!top && cards.is_outside(node)) return b.kind == NodeKind::Name;
  if (std::tie(a.kind, a.op, a.flag, a.name, a.text) != std::tie(b.kind, b.op, b.flag, b.name, b.text))
    return false;
  return std::ranges::equal(a.inputs, b.inputs, [&](const graph::Wire& x, const graph::Wire& y) {
    return x.label == y.label && same_nodes(graph, cards, x.from, other, y.from, false);
  });
}

void expect_round_trips(Sample& sample) {
  const Cards cards = sample.cards();
  for (const Cards::Card& card : cards.all()) {
    if (card.kind >= CardKind::Frame || graph::is_member(sample.graph()[card.body].kind)) continue;
    const Cards::Formula formula = cards.formula(card.body);
    Diagnostics diagnostics;
    const graph::Graph parsed = syntax::parse("let _it_ = " + formula.text, {}, diagnostics);
    const NodeIndex value = parsed[parsed[graph::Graph::root].members.at(0)].inputs[0].from;
    EXPECT_TRUE(diagnostics.empty() && same_nodes(sample.graph(), cards, card.body, parsed, value, true))
        << formula.text;
    for (const auto& [node, start, length] : formula.numbers) {
      EXPECT_EQ(formula.text.substr(start, length), sample.graph()[node].text);
    }
  }
}

TEST(Formula, ParsesBackInEverySample) {
  for (const auto& file : sample_files()) {
    Sample sample = Sample::of_file(file);
    expect_round_trips(sample);
  }
}

std::string random_expression(std::mt19937& random, int depth) {
  const auto part = [&] { return "(" + random_expression(random, depth - 1) + ")"; };
  constexpr const char* leaves[] = {"u", "1", "2.5", "?", "true", R"("a\"\{\n")", "E.p", "pi"};
  if (depth == 0) return leaves[random() % std::size(leaves)];
  const graph::OpInfo& op = graph::op_table[random() % (static_cast<unsigned>(graph::Op::BitNot) + 1)];
  const std::string first = part();
  switch (random() % 9) {
    case 0: return first + ".x";
    case 1: return first + "[" + part() + "]";
    case 2: return first + " |> min(" + part() + ")";
    default: break;
  }
  const std::string sign = " " + std::string(op.spelling) + " ";
  return op.notation == graph::Notation::Prefix ? sign + first : first + sign + part();
}

TEST(Formula, GetsTheParenthesesThatItNeeds) {
  std::mt19937 random(5);
  std::string text = preamble;
  for (int i = 0; i < 500; ++i)
    text += "let v" + std::to_string(i) + " = " + random_expression(random, 4) + "\n";
  Sample sample(text);
  ASSERT_THAT(sample.revision().diagnostics, testing::IsEmpty());
  for (graph::Node& node : sample.graph().nodes) {
    for (graph::Wire& wire : node.inputs) wire.parenthesized = false;
  }
  expect_round_trips(sample);
}

TEST(Formula, MayBeAVeryLongChain) {
  std::string chain = "u";
  for (int i = 0; i < 50'000; ++i) chain += " + 1";
  Sample sample("in u: f32\nlet it = " + chain);
  EXPECT_EQ(sample.cards().formula(sample.value("it")).text, chain);
  EXPECT_LT(sample.scene().bounds.size().y, 400);
}

}  // namespace
}  // namespace toco::editor

// Expressions, by precedence climbing. Chains that lean left are read in loops, and so cost no stack.
#include <fmt/format.h>

#include <bit>
#include <charconv>

#include "compiler/text/parser.h"

namespace toco::syntax {
namespace {

using graph::Notation;
using graph::OpInfo;

constexpr unsigned most_decimals = 99;

const OpInfo* find_operator(const Token& token, Notation notation) {
  if (token.kind != TokenKind::Sign && token.kind != TokenKind::Keyword) return nullptr;
  for (const OpInfo& row : graph::op_table) {
    if (row.notation == notation && row.spelling == token.text) return &row;
  }
  return nullptr;
}

graph::Precedence tighter(graph::Precedence precedence) {
  return static_cast<graph::Precedence>(static_cast<int>(precedence) + 1);
}

/// Whether a float that f64 cannot hold is too small for it, and not too large.
bool underflows(const std::string& digits) {
  const std::size_t e = std::min(digits.find_first_of("eE"), digits.size());
  const auto point = static_cast<double>(std::min(digits.find('.'), e));
  const double exponent = e < digits.size() ? std::strtod(digits.c_str() + e + 1, nullptr) : 0;
  return point - static_cast<double>(digits.find_first_not_of("0.")) + exponent < 0;
}

}  // namespace

graph::Wire Parser::parse_expression() {
  return at_lambda() ? parse_lambda() : parse_operators(Precedence::Else);
}

bool Parser::at_lambda() const {
  if (peek().kind == TokenKind::Name) return peek(1).is("=>");
  if (!peek().is("(")) return false;
  std::size_t ahead = 1;
  while (peek(ahead).is_word() || peek(ahead).is(",")) ++ahead;
  const bool annotated = ahead > 1 && peek(ahead).is(":");
  return annotated || (peek(ahead).is(")") && peek(ahead + 1).is("=>"));
}

graph::Wire Parser::parse_lambda() {
  const Nested nested(*this);
  const NodeIndex node = add(NodeKind::Lambda, peek().location);
  const auto parse_parameter = [&](Gap gap) {
    const NodeIndex parameter = add(NodeKind::Parameter, {});
    name_node(parameter, NodeKind::Parameter, "the name of a parameter");
    if (peek().is(":")) {
      fail(peek().location, "the parameters before a `=>` take no types",
           "leave the type out, or define the function with `fn`; a record is written `{x: 1}`");
    }
    adopt(node, parameter, std::move(gap));
  };
  if (peek().is("(")) {
    parse_list(node, advance(), ")", parse_parameter);
  } else {
    parse_parameter({});
  }
  expect("=>", "write `(a, b) => value`");
  Gap gap = take_gap();
  connect(node, parse_expression(), std::move(gap));
  return wire_from(node);
}

graph::Wire Parser::parse_operators(Precedence loosest) {
  const Nested nested(*this);
  const Location start = peek().location;
  Wire left = parse_prefix(loosest);
  bool compared = false;
  while (true) {
    const Token& sign = peek();
    if (sign.is("=")) {
      fail(sign.location, "`=` only follows the name in a definition",
           "write `==` to compare, or `name: value` for a field or a named argument");
    }
    if (sign.is("=>")) {
      fail(sign.location, "only parameters can stand before `=>`",
           "write `x => value` or `(a, b) => value`, in parentheses if it follows an operator");
    }
    if (sign.is("|>") && loosest <= Precedence::Pipe) {
      left = parse_pipe(std::move(left));
      left.location = start;
      continue;
    }
    const OpInfo* row = find_operator(sign, Notation::Infix);
    if (row == nullptr || row->precedence < loosest) return left;
    if (compared && row->precedence == Precedence::Compare) {
      fail(sign.location, "comparisons do not chain", "write `a < b and b < c`");
    }
    compared = row->precedence == Precedence::Compare;
    advance();
    Gap gap = take_gap();
    gap.line_break |= sign.line_breaks > 0;
    const NodeIndex node = add(NodeKind::Operator, sign.location);
    graph_[node].op = row->op;
    graph_[node].inputs.reserve(2);
    connect(node, std::move(left));
    connect(node, parse_operators(tighter(row->precedence)), std::move(gap));
    left = {node, {}, start};
  }
}

graph::Wire Parser::parse_prefix(Precedence loosest) {
  const OpInfo* row = find_operator(peek(), Notation::Prefix);
  if (row == nullptr) return parse_postfix();
  if (row->precedence < loosest) {
    fail(peek().location, "`not` binds less tightly than the operator before it",
         "put it in parentheses: `(not x)`");
  }
  const NodeIndex node = add(NodeKind::Operator, advance().location);
  graph_[node].op = row->op;
  connect(node, parse_operators(row->precedence));
  return wire_from(node);
}

graph::Wire Parser::parse_pipe(Wire left) {
  const Token& sign = advance();
  Gap gap = take_gap();
  gap.line_break |= sign.line_breaks > 0;
  Wire right = parse_operators(tighter(Precedence::Pipe));
  graph::Node& call = graph_[right.from];
  if (call.kind != NodeKind::Call || call.flag) {
    const bool longer =
        call.kind == NodeKind::Operator || call.kind == NodeKind::Index || call.kind == NodeKind::Call;
    fail(
        right.location, "the right side of `|>` must be a call",
        longer ? "put the pipe in parentheses: `(x |> f()) + 1`" : "write `x |> f()`, or `(x |> f()).field`");
  }
  call.flag = true;
  call.inputs[0].gap = std::move(gap);
  call.inputs.insert(call.inputs.begin() + 1, std::move(left));
  return wire_from(right.from);
}

graph::Wire Parser::parse_postfix() {
  const Location start = peek().location;
  Wire left = parse_atom();
  while (peek().is("(") || peek().is("[") || peek().is(".")) {
    const NodeIndex node = add(NodeKind::Call, start);
    connect(node, std::move(left));
    if (peek().is("(")) {
      parse_arguments(node);
    } else if (accept(".")) {
      graph_[node].kind = NodeKind::Field;
      graph_[node].name = expect_field().text;
    } else {
      const Token& opener = advance();
      graph_[node].kind = NodeKind::Index;
      parse_list(node, opener, "]", [&](Gap gap) {
        connect(node, parse_expression(), std::move(gap));
        if (peek().is(":"))
          fail(peek().location, "an index cannot be a range", "write `slice(xs, from, to)`");
      });
      if (graph_[node].inputs.size() == 1) fail(opener.location, "this `[]` has no index", "write `xs[i]`");
    }
    left = wire_from(node);
  }
  return left;
}

void Parser::parse_arguments(NodeIndex call) {
  bool named = false;
  parse_list(call, advance(), ")", [&](Gap gap) {
    std::string_view label;
    if (peek().is_word() && peek(1).is(":")) {
      label = advance().text;
      advance();
      named = true;
    } else if (named) {
      fail(peek().location, "an argument without a name cannot follow a named one",
           "name it too, or move it forward");
    }
    Wire argument = parse_expression();
    argument.label = label;
    connect(call, std::move(argument), std::move(gap));
  });
}

graph::Wire Parser::parse_atom() {
  const Token& first = peek();
  if (first.kind == TokenKind::Name) return wire_from(add(NodeKind::Name, first.location, advance().text));
  if (first.kind == TokenKind::Integer || first.kind == TokenKind::Float) return parse_number();
  if (first.kind == TokenKind::OpenText) return parse_text();
  if (first.is("{")) return parse_braces();
  if (accept("?")) return wire_from(add(NodeKind::Hole, first.location));
  if (accept("true") || accept("false")) {
    const NodeIndex node = add(NodeKind::Bool, first.location);
    graph_[node].flag = first.is("true");
    return wire_from(node);
  }
  if (accept("(")) {
    Wire inner = parse_expression();
    expect_closer(first, ")", false);
    inner.parenthesized = true;
    return inner;
  }
  if (accept("[")) {
    const NodeIndex node = add(NodeKind::Array, first.location);
    parse_list(node, first, "]", [&](Gap gap) { connect(node, parse_expression(), std::move(gap)); });
    return wire_from(node);
  }
  if (first.kind == TokenKind::Keyword && first.line_breaks == 0 && starts_member(at_) &&
      (peek(1).kind != TokenKind::Name || peek(1).line_breaks > 0)) {
    advance();
    fail(first.location, fmt::format("`{}` is a reserved word, and cannot be a value", first.text),
         "choose another name; definitions stand at the top level, or in a block `{ ... }`");
  }
  fail_expecting("a value", first.is("when") ? "the value comes first: `a when condition else b`"
                                             : "write the value, or `?` to leave it open for now");
}

graph::Wire Parser::parse_number() {
  const Token& number = advance();
  const NodeIndex node =
      add(number.kind == TokenKind::Float ? NodeKind::Float : NodeKind::Integer, number.location);
  graph_[node].text = number.text;
  std::string digits(number.text);
  std::erase(digits, '_');
  const char* end = digits.data() + digits.size();
  if (number.kind == TokenKind::Float) {
    double value = 0;
    if (std::from_chars(digits.data(), end, value).ec != std::errc{} && !underflows(digits)) {
      report(number.location, "this number is too large for any type", "the largest `f64` is about 1.8e308",
             DiagCode::LiteralRange);
    }
    graph_[node].number = std::bit_cast<std::uint64_t>(value);
    return wire_from(node);
  }
  const bool hex = digits.find_first_of("xX") != std::string::npos;
  if (std::from_chars(digits.data() + (hex ? 2 : 0), end, graph_[node].number, hex ? 16 : 10).ec !=
      std::errc{}) {
    report(number.location, "this integer is too large for any type",
           "the largest `u64` is 18446744073709551615; add `.0` for a float", DiagCode::LiteralRange);
  }
  return wire_from(node);
}

graph::Wire Parser::parse_text() {
  const NodeIndex node = add(NodeKind::Text, advance().location);
  if (peek().kind == TokenKind::TextPiece && peek(1).kind == TokenKind::CloseText) {
    graph_[node].text = unescape(advance().text);
  }
  while (peek().kind == TokenKind::TextPiece || peek().kind == TokenKind::OpenSlot) {
    graph_[node].kind = NodeKind::Template;
    if (peek().kind == TokenKind::OpenSlot) {
      connect(node, parse_slot());
      continue;
    }
    const NodeIndex piece = add(NodeKind::Text, peek().location);
    graph_[piece].text = unescape(advance().text);
    connect(node, wire_from(piece));
  }
  if (peek().kind != TokenKind::CloseText) throw Failure{};  // A block in it went astray, and said so.
  advance();
  return wire_from(node);
}

graph::Wire Parser::parse_slot() {
  constexpr std::string_view fix =
      R"(write `{value}`, `{value:.2}` for two decimals, or `\{` for a `{` of the text)";
  const Token& opener = advance();
  if (peek().kind == TokenKind::CloseSlot) fail(opener.location, "this `{}` has no value in it", fix);
  Wire value = parse_expression();
  value.spelled_out = graph_[value.from].kind == NodeKind::Text;
  if (peek().kind == TokenKind::Decimals) {
    const Token& digits = advance();
    unsigned decimals = 0;
    const auto read = std::from_chars(digits.text.data(), digits.text.data() + digits.text.size(), decimals);
    if (read.ec != std::errc{} || decimals > most_decimals) {
      fail(digits.location, fmt::format("a number shows at most {} decimals", most_decimals), fix);
    }
    value.label = std::to_string(decimals);
  }
  if (peek().kind != TokenKind::CloseSlot) fail_expecting("`}`", fix);
  advance();
  return value;
}

graph::Wire Parser::parse_braces() {
  const bool record =
      peek(1).is("}") || (peek(1).is_word() && (peek(2).is(":") || peek(2).is(",") || peek(2).is("}")));
  if (!record && starts_member(at_ + 1)) return parse_block();
  const Token& opener = advance();
  const NodeIndex node = add(record ? NodeKind::Record : NodeKind::With, opener.location);
  if (!record) {
    Gap gap = take_gap();
    connect(node, parse_expression(), std::move(gap));
    expect("with", "write a record `{x: 1}`, a change `{r with x: 1}`, or a block `{ return value }`");
  }
  parse_list(node, opener, "}", [&](Gap gap) { parse_field(node, std::move(gap)); });
  return wire_from(node);
}

void Parser::parse_field(NodeIndex node, Gap gap) {
  const Token& first = expect_field();
  std::string label(first.text);
  while (graph_[node].kind == NodeKind::With && accept(".")) label += "." + std::string(expect_field().text);
  Wire value;
  if (label == first.text && first.kind == TokenKind::Name && !peek().is(":") && !peek().is("=") &&
      !peek().is(".")) {
    value = wire_from(add(NodeKind::Name, first.location, label));
  } else {
    expect(":", fmt::format("write `{}: value`", label));
    value = parse_expression();
    value.spelled_out = graph_[value.from].kind == NodeKind::Name && graph_[value.from].name == label;
  }
  value.label = std::move(label);
  connect(node, std::move(value), std::move(gap));
}

}  // namespace toco::syntax

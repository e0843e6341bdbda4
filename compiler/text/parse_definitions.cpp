// Items, blocks and types.
#include <fmt/format.h>

#include <utility>

#include "compiler/graph/near_name.h"
#include "compiler/text/parse.h"
#include "compiler/text/parser.h"

namespace toco::syntax {
namespace {

bool is_item_keyword(const Token& token) {
  return token.is("use") || token.is("type") || token.is("in") || token.is("test");
}

/// Whether it has the form that stands for a `let` with no name: `_7`.
bool is_placeholder(std::string_view name) {
  return name.size() > 1 && name[0] == '_' &&
         name.find_first_not_of("0123456789", 1) == std::string_view::npos;
}

/// Advice for a word that stands where a definition should start.
std::string advice_for(std::string_view word, const Token& following) {
  static constexpr std::pair<std::string_view, std::string_view> habits[] = {
      {"var", "write `let` for a value, or `state` for one that lasts from tick to tick"},
      {"const", "write `let`"},
      {"def", "write `fn`"},
      {"func", "write `fn`"},
      {"function", "write `fn`"},
      {"import", "write `use`"},
      {"input", "write `in name: type`"},
      {"output", "write `out`"},
      {"print", "write `out name = value`"},
      {"struct", "write `type Name = {field: type}`"},
      {"enum", "write `type Name = enum {a, b}`"},
      {"for", "loops are functions: `map(xs, x => e)`, `fold` and `loop`"},
      {"while", "loops are functions: `loop(limit, start, acc => e when c)`"},
      {"local", "write `local state name = value`"},
  };
  if (following.is("=")) {
    return fmt::format("write `let {0} = ...` to define it, or `next {0} = ...` to update a state", word);
  }
  for (const auto& [written, fix] : habits) {
    if (word == written) return std::string(fix);
  }
  const auto near =
      near_name(word, {"let", "fn", "state", "next", "out", "return", "use", "type", "in", "test", "expect"});
  return near && following.kind == TokenKind::Name ? fmt::format("did you mean `{}`?", *near) : "";
}

}  // namespace

void Parser::parse_member(NodeIndex scope) {
  const bool in_block = scope != graph::Graph::root;
  const std::size_t start = at_;
  Gap gap = take_gap();
  const NodeIndex node = add(NodeKind::Hole, peek().location);
  try {
    parse_definition(node, in_block);
    const bool ends =
        peek().line_breaks > 0 || peek().kind == TokenKind::End || peek().is("}") || starts_member(at_);
    if (!ends) {
      fail_expecting("an operator or the next definition",
                     is_name(peek().text) || peek().kind != TokenKind::Sign
                         ? "put an operator between the two values"
                         : "remove it");
    }
  } catch (const Failure&) {
    if (too_deep_ && in_block) throw;
    too_deep_ = false;
    skip_member(start, in_block);
    if (!mend(node)) return;
  }
  adopt(scope, node, std::move(gap));
}

// Leaves what can be trusted of a definition that failed: its name. False if there is none.
bool Parser::mend(NodeIndex node) {
  const NodeKind kind = graph_[node].kind;
  if (kind == NodeKind::Hole || kind == NodeKind::Test) return false;
  const Location location = graph_[node].location;
  const Wire hole = wire_from(add(NodeKind::Hole, location));
  graph_[node].inputs.clear();
  graph_[node].members.clear();
  graph_[node].type.reset();
  if (kind == NodeKind::TypeAlias) {
    graph_[node].type = hole;
    return true;
  }
  connect(node, hole);
  if (kind == NodeKind::Next) {
    const std::string target = std::exchange(graph_[node].name, {});
    if (target.empty()) return false;
    connect(node, wire_from(add(NodeKind::Name, location, target)));
  }
  // Calls of a function with half its parameters would only give further errors.
  if (kind == NodeKind::Function || kind == NodeKind::Input || kind == NodeKind::Use) {
    graph_[node].kind = NodeKind::Let;
    graph_[node].flag = false;
  }
  return true;
}

void Parser::name_node(NodeIndex node, NodeKind kind, std::string_view what) {
  const Token& name = expect_name(what);
  graph_[node].kind = kind;
  graph_[node].name = name.text;
  graph_[node].location = name.location;
}

void Parser::parse_definition(NodeIndex node, bool in_block) {
  const Token& first = peek();
  if (in_block && is_item_keyword(first)) {
    fail(first.location, fmt::format("`{}` cannot stand inside a block", first.text),
         "move it to the top level of the file");
  }
  if (accept("use")) {
    parse_use(node);
  } else if (accept("type")) {
    parse_type_alias(node);
  } else if (accept("in")) {
    parse_input(node);
  } else if (accept("test")) {
    parse_test(node);
  } else if (accept("fn")) {
    parse_function(node);
  } else if (accept("out")) {
    parse_output(node);
  } else if (accept("let")) {
    name_node(node, NodeKind::Let, "the name of a value");
    if (is_placeholder(graph_[node].name)) graph_[node].text = std::exchange(graph_[node].name, {});
    parse_annotation(node);
    parse_value(node, "write `let name = value`");
  } else if (first.is("state") || (peek(1).is("state") && accept_word("local"))) {
    graph_[node].flag = !first.is("state");
    advance();
    name_node(node, NodeKind::State, "the name of a state");
    parse_annotation(node);
    parse_value(node, "a state needs its initial value: `state name = 0`");
  } else if (accept("next")) {
    name_node(node, NodeKind::Next, "the name of a state");
    parse_value(node, "`next` gives the whole state: `next p = {p with x: 1}`, `next xs = set(xs, i, v)`");
    const std::string target = std::exchange(graph_[node].name, {});
    connect(node, wire_from(add(NodeKind::Name, graph_[node].location, target)));
  } else if (first.is("return") || first.is("expect")) {
    if (!in_block && !fragment_) {
      fail(first.location, fmt::format("`{}` stands only inside a block", first.text),
           first.is("return") ? "a program sends a value with `out name = value`"
                              : "put it in a test: `test \"name\" { expect ... }`");
    }
    graph_[node].kind = advance().is("return") ? NodeKind::Return : NodeKind::Expect;
    Gap gap = take_gap();
    connect(node, parse_expression(), std::move(gap));
  } else {
    fail_at_stray_token();
  }
}

void Parser::fail_at_stray_token() {
  const Token& found = peek();
  if (found.is(")") || found.is("]") || found.is("}")) {
    fail(found.location, fmt::format("this `{}` closes nothing", found.text),
         "remove it, or add the bracket that it closes");
  }
  // The lexer has already explained `x += 1`.
  if (peek(1).kind == TokenKind::Invalid && peek(1).line_breaks == 0) throw Failure{};
  std::string fix = found.kind == TokenKind::Name ? advice_for(found.text, peek(1)) : "";
  if (fix.empty()) {
    fix = depth_ > 0 ? "a block gives its value with `return value`"
                     : "start it with `let`, `fn`, `state`, `next`, `in`, `out`, `type`, `use` or `test`";
  }
  fail_expecting("a definition", fix);
}

void Parser::parse_value(NodeIndex node, std::string_view example) {
  expect("=", example);
  Gap gap = take_gap();
  connect(node, parse_expression(), std::move(gap));
}

void Parser::parse_annotation(NodeIndex node) {
  if (!accept(":")) return;
  Wire type = parse_type();
  graph_[node].type = std::move(type);
}

std::string Parser::parse_plain_text(std::string_view what) {
  if (peek().kind != TokenKind::OpenText) fail_expecting(what, "write it between double quotes");
  advance();
  std::string text = peek().kind == TokenKind::TextPiece ? unescape(advance().text) : "";
  if (peek().kind != TokenKind::CloseText) {
    fail(peek().location, fmt::format("{} cannot hold an expression", what), "write `\\{` for a `{`");
  }
  advance();
  return text;
}

void Parser::parse_use(NodeIndex node) {
  graph::Node& use = graph_[node];
  use.location = peek().location;
  use.flag = peek().kind == TokenKind::OpenText;
  if (use.flag) {
    use.text = parse_plain_text("the path of a module");
  } else {
    if (peek().kind != TokenKind::Name)
      fail_expecting("a module", "write `use std.draw` or `use \"file.toco\"`");
    use.text = advance().text;
    while (accept(".")) use.text += "." + std::string(expect_name("the name of a module").text);
  }
  use.name = accept_word("as") ? std::string(expect_name("the name of a module").text) : default_binding(use);
  if (!is_name(use.name)) {
    fail(use.location, fmt::format("this module needs a name, since `{}` cannot be one", use.name),
         "add `as name` after the path");
  }
  use.kind = NodeKind::Use;
}

void Parser::parse_type_alias(NodeIndex node) {
  name_node(node, NodeKind::TypeAlias, "the name of a type");
  expect("=", "write `type Name = {field: type}` or `type Name = enum {a, b}`");
  const Location start = peek().location;
  if (!peek(1).is("{") || !accept_word("enum")) {
    Wire type = parse_type();
    graph_[node].type = std::move(type);
    return;
  }
  const NodeIndex type = add(NodeKind::EnumType, start);
  parse_list(type, advance(), "}", [&](Gap gap) {
    const Token& name = expect_field();
    const NodeIndex choice = add(NodeKind::EnumCase, name.location, name.text);
    if (peek().is("("))
      fail(peek().location, "a case's payload follows a `:`", fmt::format("write `{}: type`", name.text));
    parse_annotation(choice);
    adopt(type, choice, std::move(gap));
  });
  if (graph_[type].members.empty()) fail(start, "an enum needs at least one case", "write `enum {a, b}`");
  graph_[node].type = wire_from(type);
}

void Parser::parse_input(NodeIndex node) {
  name_node(node, NodeKind::Input, "the name of an input");
  expect(":", "an input needs its type: `in name: f32`");
  const bool type_follows = peek(1).kind == TokenKind::Name || peek(1).is("[") || peek(1).is("{");
  graph_[node].flag = type_follows && !starts_member(at_ + 1) && accept_word("event");
  Wire type = parse_type();
  graph_[node].type = std::move(type);
  if (peek().is("=")) parse_value(node, "");
}

void Parser::parse_test(NodeIndex node) {
  graph_[node].kind = NodeKind::Test;
  graph_[node].text = parse_plain_text("the name of a test");
  graph_[node].number = 1;
  if (accept_word("for")) {
    if (peek().kind != TokenKind::Integer) fail_expecting("a count of ticks", "write `for 120`");
    const Wire ticks = parse_number();
    graph_[node].number = graph_[ticks.from].number;
  }
  if (!peek().is("{")) fail_expecting("`{`", "write `test \"name\" for 120 { expect ... }`");
  connect(node, parse_block());
}

void Parser::parse_function(NodeIndex node) {
  name_node(node, NodeKind::Function, "the name of a function");
  parse_list(node, expect("(", "write `fn name(a, b) = value`"), ")", [&](Gap gap) {
    const NodeIndex parameter = add(NodeKind::Parameter, {});
    name_node(parameter, NodeKind::Parameter, "the name of a parameter");
    parse_annotation(parameter);
    if (peek().is("=")) parse_value(parameter, "");
    adopt(node, parameter, std::move(gap));
  });
  parse_annotation(node);
  if (peek().is("{")) {
    connect(node, parse_block());
    return;
  }
  parse_value(node, "write `fn name(a) = value` or `fn name(a) { return value }`");
  Wire& body = graph_[node].inputs[0];
  body.spelled_out = graph_[body.from].kind == NodeKind::Block;
}

void Parser::parse_output(NodeIndex node) {
  name_node(node, NodeKind::Output, "the name of an output");
  if (peek().is("=") || peek().is(":") || peek().is(".")) {
    parse_value(node, "write `out name = value`; its type is that of the value");
    Wire& value = graph_[node].inputs[0];
    value.spelled_out =
        graph_[value.from].kind == NodeKind::Name && graph_[value.from].name == graph_[node].name;
  } else {
    const std::string name = graph_[node].name;
    connect(node, wire_from(add(NodeKind::Name, graph_[node].location, name)));
  }
}

graph::Wire Parser::parse_block() {
  const Nested nested(*this);
  const std::uint32_t indent = unclosed_braces_ > 0 ? indent_at(at_) : 0;
  const Token& opener = advance();
  const NodeIndex block = add(NodeKind::Block, opener.location);
  const bool indented = peek().location.column > indent;
  while (!peek().is("}")) {
    const bool outdented = unclosed_braces_ > 0 && indented && peek().line_breaks > 0 &&
                           peek().location.column <= indent && starts_member(at_);
    if (outdented || peek().kind == TokenKind::End || peek().kind == TokenKind::CloseSlot) {
      report(opener.location, "this `{` is never closed", "add the `}`");
      --unclosed_braces_;
      return wire_from(block);
    }
    parse_member(block);
  }
  graph_[block].closing = take_gap();
  advance();
  return wire_from(block);
}

graph::Wire Parser::parse_type() {
  const Nested nested(*this);
  const Token& first = peek();
  if (accept("[")) {
    const NodeIndex node = add(NodeKind::ArrayType, first.location);
    connect(node, parse_type());
    graph_[node].number = 1;
    if (accept(",") && !peek().is("]")) {
      if (peek().kind != TokenKind::Integer || (peek().text != "2" && peek().text != "3")) {
        fail_expecting("`2` or `3`", "this is a grid's count of dimensions; an array of any length is `[T]`");
      }
      graph_[node].number = advance().text == "2" ? 2 : 3;
      accept(",");
    }
    expect_closer(first, "]", false);
    return wire_from(node);
  }
  if (accept("{")) {
    const NodeIndex node = add(NodeKind::RecordType, first.location);
    parse_list(node, first, "}", [&](Gap gap) {
      const Token& name = expect_field();
      expect(":", "each field needs its type: `{x: f32}`");
      Wire field = parse_type();
      field.label = name.text;
      connect(node, std::move(field), std::move(gap));
    });
    return wire_from(node);
  }
  if (first.kind != TokenKind::Name)
    fail_expecting("a type", "write one such as `i32`, `[f32]` or `{x: f32}`");
  if (first.text == "enum" && peek(1).is("{") && !starts_member(at_ + 2)) {
    fail(first.location, "an enum needs a name of its own",
         "write `type Name = enum {...}`, and `Name` here");
  }
  std::string name(advance().text);
  while (accept(".")) name += "." + std::string(expect_name("the name of a type").text);
  return wire_from(add(NodeKind::TypeName, first.location, name));
}

}  // namespace toco::syntax

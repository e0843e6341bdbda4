#include "compiler/text/parse.h"

#include <fmt/format.h>

#include "compiler/graph/walk.h"
#include "compiler/text/closing_section.h"
#include "compiler/text/parser.h"
#include "compiler/text/resolve.h"

namespace toco::syntax {
namespace {

std::string describe(const Token& token) {
  if (token.kind == TokenKind::End) return "the end of the file";
  if (token.kind == TokenKind::OpenText) return "a text";
  return fmt::format("`{}`", token.text.substr(0, 60));
}

bool is_closer(const Token& token) {
  return token.is(")") || token.is("]") || token.is("}") || token.kind == TokenKind::CloseSlot;
}

graph::Graph graph_of(std::string_view source, ModuleId module, bool fragment, Diagnostics& diagnostics) {
  Tokens tokens = lex(source, module, diagnostics);
  const std::vector<SectionEntry> section = take_closing_section(tokens.comments);
  graph::Graph graph = Parser(tokens, module, diagnostics).run(fragment);
  resolve(graph, module, diagnostics);
  graph::renumber(graph);
  assign_ids(graph, section);
  return graph;
}

}  // namespace

Parser::Parser(const Tokens& tokens, ModuleId module, Diagnostics& diagnostics)
    : tokens_(tokens.tokens), comments_(tokens.comments), module_(module), diagnostics_(diagnostics) {
  for (const Token& each : tokens_) unclosed_braces_ += (each.is("{") ? 1 : 0) - (each.is("}") ? 1 : 0);
}

graph::Graph Parser::run(bool fragment) && {
  fragment_ = fragment;
  graph_.nodes.reserve(tokens_.size() * 3 / 4);
  const NodeIndex root = add(NodeKind::Module, {1, 1});
  while (peek().kind != TokenKind::End) parse_member(root);
  graph_[root].closing = take_gap();
  return std::move(graph_);
}

Parser::Nested::Nested(Parser& parser) : parser_(parser) {
  if (parser.depth_ >= max_nesting) {
    parser.report(parser.peek().location, fmt::format("this is nested more than {} levels deep", max_nesting),
                  "name the inner parts with `let`", DiagCode::Limit);
    parser.too_deep_ = true;
    throw Failure{};
  }
  ++parser.depth_;
}

bool Parser::accept(std::string_view spelling) {
  if (!peek().is(spelling)) return false;
  ++at_;
  return true;
}

bool Parser::accept_word(std::string_view word) {
  if (peek().kind != TokenKind::Name || peek().text != word) return false;
  ++at_;
  return true;
}

const Token& Parser::expect(std::string_view spelling, std::string_view fix) {
  if (!peek().is(spelling)) fail_expecting(fmt::format("`{}`", spelling), fix);
  return advance();
}

const Token& Parser::expect_name(std::string_view what) {
  if (peek().kind == TokenKind::Keyword && peek().line_breaks == 0) {
    const Token& word = advance();
    fail(word.location, fmt::format("`{}` is a reserved word, and cannot be {}", word.text, what),
         fmt::format("choose another, such as `{}_`", word.text));
  }
  if (peek().kind != TokenKind::Name) fail_expecting(what, "a name starts with a letter or `_`");
  return advance();
}

const Token& Parser::expect_field() {
  // A field may be called `let`, but on a new line before a name that is the next definition.
  const bool definition = peek().line_breaks > 0 && starts_member(at_);
  if (!peek().is_word() || definition)
    fail_expecting("the name of a field", "a name starts with a letter or `_`");
  return advance();
}

void Parser::expect_closer(const Token& opener, std::string_view closer, bool in_list) {
  if (accept(closer)) return;
  if (peek().kind == TokenKind::End || starts_member(at_) || is_closer(peek())) {
    report(opener.location, fmt::format("this `{}` is never closed", opener.text),
           fmt::format("add the `{}`", closer));
    if (peek().kind != TokenKind::End) {
      diagnostics_.back().notes.push_back({{module_, peek().location}, "it should be closed before this"});
    }
    throw Failure{};
  }
  if (in_list) fail_expecting(fmt::format("`,` or `{}`", closer), "put a comma between the items");
  fail_expecting(fmt::format("`{}`", closer),
                 peek().is(",") ? "there are no tuples: write a record `{a, b}` or an array `[a, b]`"
                                : "add the bracket, or an operator");
}

// A comment where the graph has no gap, such as after `let`, waits for the next gap.
graph::Gap Parser::take_gap() {
  // Parentheses are no nodes, so comments just inside them go before them.
  std::size_t first = at_;
  while (token(first).is("(") && first - at_ < max_nesting) ++first;
  Gap gap;
  for (; next_comment_ < token(first).comments_before; ++next_comment_) {
    const Comment& comment = comments_[next_comment_];
    if (comment.text.empty()) continue;
    if (gap.lines.empty() && !comment.own_line) gap.trailing = true;
    if (comment.after_blank_line) gap.lines.emplace_back();
    gap.lines.emplace_back(comment.text);
  }
  if (peek().line_breaks > 1) gap.lines.emplace_back();
  gap.line_break = peek().line_breaks > 0 || !gap.lines.empty();
  return gap;
}

void Parser::report(Location location, std::string message, std::string_view fix, DiagCode code) {
  diagnostics_.push_back({code, {module_, location}, std::move(message), std::string(fix)});
}

void Parser::fail(Location location, std::string message, std::string_view fix) {
  report(location, std::move(message), fix);
  throw Failure{};
}

void Parser::fail_expecting(std::string_view what, std::string_view fix) {
  const Token& found = peek();
  if (found.kind == TokenKind::Invalid) throw Failure{};
  if (found.is("if") || (found.kind == TokenKind::Name && found.text == "then")) {
    fail(found.location, fmt::format("Toco has no `{}`", found.text), "write `a when condition else b`");
  }
  if (found.is("?") && found.line_breaks == 0) {
    fail(found.location, "Toco has no `c ? a : b`", "write `a when c else b`");
  }
  if (at_ > 0 && (found.kind == TokenKind::End || (found.line_breaks > 0 && starts_member(at_)))) {
    // The next definition is not at fault: the one before it stops short.
    const Token& last = token(at_ - 1);
    fail(last.location, fmt::format("expected {} after {}", what, describe(last)), fix);
  }
  fail(found.location, fmt::format("expected {}, but found {}", what, describe(found)), fix);
}

bool Parser::starts_member(std::size_t index) const {
  static constexpr std::string_view starters[] = {"let",    "fn",  "state", "next", "out", "return",
                                                  "expect", "use", "type",  "in",   "test"};
  const Token& first = token(index);
  const Token& second = token(index + 1);
  if (first.kind == TokenKind::Name) return first.text == "local" && second.is("state");
  if (first.kind != TokenKind::Keyword || std::ranges::find(starters, first.text) == std::end(starters))
    return false;
  // These words may also be the names of fields.
  const bool picked =
      index > 0 && token(index - 1).is(".") && (first.line_breaks == 0 || second.kind != TokenKind::Name);
  return !picked && !second.is(":") && !second.is(",") && !second.is("}") && !second.is(".");
}

std::uint32_t Parser::indent_at(std::size_t index) const {
  // The search is bounded so that one endless line is not quadratic.
  const std::size_t stop = index > 500 ? index - 500 : 0;
  while (index > stop && token(index).line_breaks == 0) --index;
  return token(index).location.column;
}

// Goes to the next member of the same scope, or to the `}` that ends the scope.
void Parser::skip_member(std::size_t start, bool in_block) {
  const std::size_t earliest = std::max(at_, start + 1);
  std::vector<bool> opens_block;
  std::size_t blocks = 0;
  for (at_ = start; peek().kind != TokenKind::End; ++at_) {
    if (at_ >= earliest && starts_member(at_)) {
      const bool outdented = peek().line_breaks > 0 && peek().location.column <= token(start).location.column;
      const bool fits = in_block || (!peek().is("return") && !peek().is("expect"));
      // On the line of the fault, `in` is more likely a part of `for x in xs`.
      const bool likely =
          peek().line_breaks > 0 || !(peek().is("in") || peek().is("type") || peek().is("test"));
      if (fits && likely && (blocks == 0 || (outdented && unclosed_braces_ > 0))) break;
    }
    if (peek().is("{")) {
      opens_block.push_back(starts_member(at_ + 1));
      blocks += opens_block.back() ? 1 : 0;
    } else if (peek().is("}") && !opens_block.empty()) {
      blocks -= opens_block.back() ? 1 : 0;
      opens_block.pop_back();
    } else if (peek().is("}") && in_block && at_ >= earliest) {
      break;
    }
  }
  unclosed_braces_ -= std::ssize(opens_block);
}

graph::NodeIndex Parser::add(NodeKind kind, Location location, std::string_view name) {
  graph::Node& node = graph_.nodes.emplace_back();
  node.kind = kind;
  node.location = location;
  node.name = name;
  return static_cast<NodeIndex>(graph_.nodes.size() - 1);
}

void Parser::connect(NodeIndex node, Wire wire, Gap gap) {
  wire.gap = std::move(gap);
  graph_[node].inputs.push_back(std::move(wire));
}

void Parser::adopt(NodeIndex owner, NodeIndex member, Gap gap) {
  graph_[member].gap = std::move(gap);
  graph_[owner].members.push_back(member);
}

std::string default_binding(const graph::Node& use) {
  if (!use.flag) return use.text.substr(use.text.rfind('.') + 1);
  const std::string file = use.text.substr(use.text.find_last_of("/\\") + 1);
  return file.substr(0, file.rfind('.'));
}

graph::Graph parse(std::string_view source, ModuleId module, Diagnostics& diagnostics) {
  return graph_of(source, module, false, diagnostics);
}

graph::Graph parse_fragment(std::string_view source, Diagnostics& diagnostics) {
  return graph_of(source, ModuleId{}, true, diagnostics);
}

}  // namespace toco::syntax

// The parser's state, shared by parse.cpp (tokens, recovery), parse_definitions.cpp and
// parse_expressions.cpp.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>

#include "compiler/graph/diagnostic.h"
#include "compiler/text/lexer.h"

namespace toco::syntax {

/// Makes a tree in which each use of a name is still a `Name` or `TypeName` node.
class Parser {
 public:
  Parser(const Tokens& tokens, ModuleId module, Diagnostics& diagnostics);

  /// In a `fragment`, `return` and `expect` may stand outside a block.
  graph::Graph run(bool fragment) &&;

 private:
  using Gap = graph::Gap;
  using Location = graph::Location;
  using NodeIndex = graph::NodeIndex;
  using NodeKind = graph::NodeKind;
  using Precedence = graph::Precedence;
  using Wire = graph::Wire;

  /// Unwinds to the definition being read, once its fault is reported.
  struct Failure {};

  /// Counts one level of nesting while it lives.
  class Nested {
   public:
    explicit Nested(Parser& parser);
    Nested(const Nested&) = delete;
    Nested& operator=(const Nested&) = delete;
    ~Nested() { --parser_.depth_; }

   private:
    Parser& parser_;
  };

  // parse.cpp
  const Token& token(std::size_t index) const { return tokens_[std::min(index, tokens_.size() - 1)]; }
  const Token& peek(std::size_t ahead = 0) const { return token(at_ + ahead); }
  const Token& advance() { return token(at_++); }
  bool accept(std::string_view spelling);
  bool accept_word(std::string_view word);
  const Token& expect(std::string_view spelling, std::string_view fix);
  const Token& expect_name(std::string_view what);
  const Token& expect_field();
  void expect_closer(const Token& opener, std::string_view closer, bool in_list);
  Gap take_gap();
  void report(Location location, std::string message, std::string_view fix, DiagCode code = DiagCode::Syntax);
  [[noreturn]] void fail(Location location, std::string message, std::string_view fix);
  [[noreturn]] void fail_expecting(std::string_view what, std::string_view fix);
  bool starts_member(std::size_t index) const;
  std::uint32_t indent_at(std::size_t index) const;
  void skip_member(std::size_t start, bool in_block);
  NodeIndex add(NodeKind kind, Location location, std::string_view name = {});
  Wire wire_from(NodeIndex node) const { return {node, {}, graph_[node].location}; }
  void connect(NodeIndex node, Wire wire, Gap gap = {});
  void adopt(NodeIndex owner, NodeIndex member, Gap gap);

  /// Reads the items of `node` and the closing bracket. `item` reads one, and gets the gap before it.
  template <class Item>
  void parse_list(NodeIndex node, const Token& opener, std::string_view closer, const Item& item) {
    while (!peek().is(closer) && peek().kind != TokenKind::End && !starts_member(at_)) {
      item(take_gap());
      if (!accept(",")) break;
    }
    if (peek().is(closer)) graph_[node].closing = take_gap();
    expect_closer(opener, closer, true);
  }

  // parse_definitions.cpp
  void parse_member(NodeIndex scope);
  void parse_definition(NodeIndex node, bool in_block);
  [[noreturn]] void fail_at_stray_token();
  bool mend(NodeIndex node);
  void name_node(NodeIndex node, NodeKind kind, std::string_view what);
  void parse_use(NodeIndex node);
  void parse_type_alias(NodeIndex node);
  void parse_input(NodeIndex node);
  void parse_test(NodeIndex node);
  void parse_function(NodeIndex node);
  void parse_output(NodeIndex node);
  void parse_annotation(NodeIndex node);
  void parse_value(NodeIndex node, std::string_view example);
  std::string parse_plain_text(std::string_view what);
  Wire parse_block();
  Wire parse_type();

  // parse_expressions.cpp
  Wire parse_expression();
  bool at_lambda() const;
  Wire parse_lambda();
  Wire parse_operators(Precedence loosest);
  Wire parse_prefix(Precedence loosest);
  Wire parse_pipe(Wire left);
  Wire parse_postfix();
  void parse_arguments(NodeIndex call);
  Wire parse_atom();
  Wire parse_number();
  Wire parse_text();
  Wire parse_slot();
  Wire parse_braces();
  void parse_field(NodeIndex node, Gap gap);

  const std::vector<Token>& tokens_;
  const std::vector<Comment>& comments_;
  ModuleId module_;
  Diagnostics& diagnostics_;
  graph::Graph graph_;
  std::size_t at_ = 0;
  std::size_t next_comment_ = 0;
  int depth_ = 0;
  bool fragment_ = false;
  bool too_deep_ = false;               ///< The failure under way gives up the whole top-level item.
  std::ptrdiff_t unclosed_braces_ = 0;  ///< While positive, indentation tells where a block should end.
};

}  // namespace toco::syntax

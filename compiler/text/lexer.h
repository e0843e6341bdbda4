// Text to tokens.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/graph/diagnostic.h"

namespace toco::syntax {

enum class TokenKind : std::uint8_t {
  Name,
  Keyword,
  Sign,  ///< An operator, a bracket or other punctuation.
  Integer,
  Float,
  OpenText,
  TextPiece,  ///< With its escapes as written.
  OpenSlot,   ///< The `{` of an expression in a text.
  Decimals,   ///< The digits of `:.2`.
  CloseSlot,
  CloseText,
  Invalid,  ///< Something that the lexer has reported.
  End,
};

struct Token {
  TokenKind kind = TokenKind::End;
  std::uint8_t line_breaks = 0;       ///< Since the token or comment before; 2 stands for more as well.
  std::uint32_t comments_before = 0;  ///< In the whole file; 0 inside a text, where none can stand.
  std::string_view text;
  graph::Location location;

  /// Whether it is this keyword or sign.
  bool is(std::string_view spelling) const {
    return (kind == TokenKind::Sign || kind == TokenKind::Keyword) && text == spelling;
  }
  bool is_word() const { return kind == TokenKind::Name || kind == TokenKind::Keyword; }
};

struct Comment {
  std::string_view text;  ///< From its `#`, without white space at the end.
  bool own_line = false;
  bool after_blank_line = false;
};

/// A module with more is refused.
inline constexpr std::size_t max_tokens = 4'000'000;

struct Tokens {
  std::vector<Token> tokens;  ///< The last is `End`.
  std::vector<Comment> comments;
};

/// Splits UTF-8 text with `\n` line ends. The result points into `source`. A habit from another language,
/// such as `&&`, is reported and then read as what it stands for.
Tokens lex(std::string_view source, ModuleId module, Diagnostics& diagnostics);

/// Whether a definition can be called this.
bool is_name(std::string_view text);

/// The bytes that a `TextPiece` stands for.
std::string unescape(std::string_view piece);

/// The `TextPiece` that stands for these bytes.
std::string escape(std::string_view bytes);

}  // namespace toco::syntax

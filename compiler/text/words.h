// The words of the language, but for those of graph/op.h. The lexer and the grammars of text editors read
// these.
#pragma once

#include <algorithm>
#include <array>
#include <string_view>

namespace toco::syntax {

/// No definition can have one for its name.
inline constexpr auto keywords = std::to_array<std::string_view>(
    {"use",    "type", "in",   "test", "let", "fn",  "state", "next", "out",   "return",
     "expect", "when", "else", "and",  "or",  "not", "with",  "true", "false", "if"});

constexpr bool is_keyword(std::string_view word) {
  return std::ranges::find(keywords, word) != keywords.end();
}

/// A word that is a name, except before something of a certain kind.
struct SoftKeyword {
  std::string_view word;
  std::string_view before;  ///< The characters that can start that, as a class of a regular expression.
};
inline constexpr auto soft_keywords = std::to_array<SoftKeyword>(
    {{"as", "A-Za-z_"}, {"enum", "{"}, {"event", "A-Za-z_{["}, {"for", "0-9"}, {"local", "s"}});

inline constexpr auto type_names = std::to_array<std::string_view>(
    {"bool", "u8", "i32", "u32", "i64", "u64", "f32", "f64", "text", "shader", "asset", "value"});

}  // namespace toco::syntax

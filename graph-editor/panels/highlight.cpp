#include "graph-editor/panels/highlight.h"

#include <algorithm>
#include <functional>

#include "compiler/text/lexer.h"
#include "graph-editor/ui/theme.h"

namespace toco::editor {
namespace {

using syntax::Token;
using syntax::TokenKind;

constexpr ImU32 keyword = IM_COL32(0xc0, 0x9b, 0xf5, 0xff);
constexpr ImU32 number = IM_COL32(0xf0, 0xb0, 0x6c, 0xff);
constexpr ImU32 quoted = IM_COL32(0x98, 0xd0, 0x8a, 0xff);
constexpr ImU32 called = IM_COL32(0x7d, 0xb9, 0xff, 0xff);
constexpr ImU32 capitalised = IM_COL32(0x6f, 0xd0, 0xcc, 0xff);
constexpr ImU32 sign = IM_COL32(0xa5, 0xad, 0xbc, 0xff);
constexpr ImU32 remark = IM_COL32(0x7b, 0x84, 0x95, 0xff);

ImU32 color_of(const Token& token, const Token& next) {
  switch (token.kind) {
    case TokenKind::Name:
      if (next.is("(")) return called;
      return token.text[0] >= 'A' && token.text[0] <= 'Z' ? capitalised : theme::text;
    case TokenKind::Keyword: return keyword;
    case TokenKind::Integer:
    case TokenKind::Float:
    case TokenKind::Decimals: return number;
    case TokenKind::OpenText:
    case TokenKind::TextPiece:
    case TokenKind::CloseText: return quoted;
    case TokenKind::Invalid: return theme::error;
    case TokenKind::Sign:
    case TokenKind::OpenSlot:
    case TokenKind::CloseSlot:
    case TokenKind::End: break;
  }
  return sign;
}

}  // namespace

std::vector<ImU32> highlight(std::string_view source) {
  std::vector<ImU32> colors(source.size(), theme::text);
  const auto paint = [&](std::string_view part, ImU32 color) {
    // The lexer gives its own spelling for a habit from another language.
    const std::less<> before;
    if (before(part.data(), source.data()) || before(source.end(), part.end())) return;
    std::fill_n(colors.begin() + (part.data() - source.data()), part.size(), color);
  };
  Diagnostics ignored;
  const auto [tokens, comments] = syntax::lex(source, {}, ignored);
  for (std::size_t i = 0; i + 1 < tokens.size(); ++i)
    paint(tokens[i].text, color_of(tokens[i], tokens[i + 1]));
  for (const syntax::Comment& comment : comments) paint(comment.text, remark);
  return colors;
}

}  // namespace toco::editor

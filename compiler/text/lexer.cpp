#include "compiler/text/lexer.h"

#include <fmt/format.h>
#include <utf8proc.h>

#include <algorithm>
#include <unordered_set>
#include <utility>

#include "compiler/text/words.h"

namespace toco::syntax {
namespace {

using graph::Location;

constexpr std::size_t most_faults = 10'000;

constexpr std::string_view punctuation[] = {"=>", "|>", "(", ")", "[", "]", "{",
                                            "}",  ",",  ":", ".", "=", "?"};

/// A sign that people bring from elsewhere.
struct Habit {
  std::string_view written;
  std::string_view meant;  ///< Empty if the rest of the definition cannot be understood.
  std::string_view fix;
};

constexpr std::string_view update_fix =
    "values never change: give a state its next value, as in `next x = x + 1`";
constexpr Habit habits[] = {
    {"===", "==", "write `==`"},
    {"!==", "!=", "write `!=`"},
    {"&&", "and", "write `and`"},
    {"||", "or", "write `or`"},
    {"<>", "!=", "write `!=`"},
    {":=", "=", "write `=`"},
    {"->", "", "write `x => e` for a function, and `fn f(x): T` for the type of a result"},
    {"**", "", "write `pow(x, y)`"},
    {"..", "", "write `range(n)` or `slice(xs, from, to)`"},
    {"+=", "", update_fix},
    {"-=", "", update_fix},
    {"*=", "", update_fix},
    {"/=", "", update_fix},
    {"!", "not", "write `not`"},
    {"\u2212", "-", "write the plain `-`"},
    {"\u2013", "-", "write the plain `-`"},
    {"\u2014", "-", "write the plain `-`"},
    {"\u00D7", "*", "write `*`"},
    {"\u00F7", "/", "write `/`"},
    {"\u2264", "<=", "write `<=`"},
    {"\u2265", ">=", "write `>=`"},
    {"\u2260", "!=", "write `!=`"},
};
constexpr std::string_view other_quotes[] = {"'", "`", "\u201C", "\u201D", "\u201E", "\u2018", "\u2019"};

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_hex_digit(char c) { return is_digit(c) || (c >= 'a' && c <= 'f') || (c >= 'A' && c <= 'F'); }
bool is_word_start(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_'; }
bool is_word_part(char c) { return is_word_start(c) || is_digit(c); }

struct Character {
  utf8proc_int32_t code;  ///< Negative for a byte that is not UTF-8.
  std::size_t length;
};

Character first_character(std::string_view text) {
  if (static_cast<unsigned char>(text[0]) < 0x80) return {text[0], 1};
  utf8proc_int32_t code = -1;
  const auto length = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                                       static_cast<utf8proc_ssize_t>(text.size()), &code);
  return length > 0 ? Character{code, static_cast<std::size_t>(length)} : Character{-1, 1};
}

/// With no-break and zero-width spaces, which come along with text copied from a page or a chat.
bool is_space(utf8proc_int32_t code) {
  if (code < 0x80) return code == ' ' || code == '\t' || code == '\f' || code == '\v' || code == '\r';
  const utf8proc_category_t category = utf8proc_category(code);
  return (category >= UTF8PROC_CATEGORY_ZS && category <= UTF8PROC_CATEGORY_ZP) || code == 0xfeff ||
         code == 0x200b || code == 0x2060;
}

bool is_foreign_letter(utf8proc_int32_t code) {
  return code >= 0x80 && utf8proc_category(code) >= UTF8PROC_CATEGORY_LU &&
         utf8proc_category(code) <= UTF8PROC_CATEGORY_ME;
}

class Lexer {
 public:
  Lexer(std::string_view source, ModuleId module, Diagnostics& diagnostics)
      : rest_(source), module_(module), diagnostics_(diagnostics) {}

  Tokens run() && {
    const std::size_t first_diagnostic = diagnostics_.size();
    if (rest_.find('\0') != std::string_view::npos) {
      report(DiagCode::Encoding, "this is not a text file: it has zero bytes", "save it as UTF-8 text");
      rest_ = {};
    }
    while (!rest_.empty() || !texts_.empty()) {
      if (result_.tokens.size() > max_tokens || diagnostics_.size() > first_diagnostic + most_faults) {
        give_up();
        break;
      }
      if (!texts_.empty() && (rest_.empty() || rest_[0] == '\n')) {
        abandon_text();
      } else if (!texts_.empty() && !texts_.back().in_slot) {
        lex_in_text();
      } else {
        lex_in_code();
      }
    }
    emit(TokenKind::End, 0);
    return std::move(result_);
  }

 private:
  /// A text whose closing quote has not come yet. Texts nest through their `{...}`.
  struct OpenText {
    std::size_t token;
    std::size_t diagnostics;
    bool in_slot = false;
    std::size_t braces = 0;
  };

  char at(std::size_t offset) const { return offset < rest_.size() ? rest_[offset] : '\0'; }
  std::string_view line() const { return rest_.substr(0, rest_.find('\n')); }

  void report(DiagCode code, std::string message, std::string_view fix) {
    diagnostics_.push_back({code, {module_, here_}, std::move(message), std::string(fix)});
  }

  void give_up() {
    if (result_.tokens.size() > max_tokens) {
      report(DiagCode::Limit, fmt::format("this file has more than {} words and signs", max_tokens),
             "split it into modules");
    } else {
      report(DiagCode::Limit, "this file has too many faults to read on", "check that it is a Toco program");
    }
    result_ = {};
  }

  void skip(std::size_t bytes) {
    for (const char* end = rest_.data() + bytes; rest_.data() < end;) {
      const Character character = first_character(rest_);
      if (character.code < 0 && !std::exchange(reported_encoding_, true)) {
        report(DiagCode::Encoding, "this character is not valid UTF-8", "save the file as UTF-8");
      }
      here_ = character.code == '\n' ? Location{here_.line + 1, 1} : Location{here_.line, here_.column + 1};
      rest_.remove_prefix(character.length);
    }
  }

  void emit(TokenKind kind, std::size_t bytes) {
    const bool inside_text = !texts_.empty() && texts_.front().token < result_.tokens.size();
    const auto comments = static_cast<std::uint32_t>(inside_text ? 0 : result_.comments.size());
    result_.tokens.push_back({kind, std::exchange(line_breaks_, 0), comments, rest_.substr(0, bytes), here_});
    skip(bytes);
  }

  void lex_in_code() {
    const Character character = first_character(rest_);
    if (character.code == '\n') {
      if (line_breaks_ < 2) ++line_breaks_;
      skip(1);
    } else if (is_space(character.code) || (rest_ == "\x1a")) {
      skip(character.length);
    } else if (is_word_start(at(0)) || is_foreign_letter(character.code)) {
      lex_word();
    } else if (is_digit(at(0)) || (at(0) == '.' && is_digit(at(1)))) {
      lex_number();
    } else if (at(0) == '"') {
      texts_.push_back({result_.tokens.size(), diagnostics_.size()});
      emit(TokenKind::OpenText, 1);
    } else if (!(texts_.empty() ? lex_comment() : lex_slot_end()) && !lex_habit() && !lex_sign()) {
      lex_stray(character);
    }
  }

  bool lex_comment() {
    if (at(0) == '#') {
      std::string_view text = line();
      text = text.substr(0, text.find_last_not_of(" \t\r\f\v") + 1);
      result_.comments.push_back({text, line_breaks_ > 0 || result_.tokens.empty(), line_breaks_ > 1});
      line_breaks_ = 0;
      skip(text.size());
    } else if (rest_.starts_with("//")) {
      report(DiagCode::Syntax, "`//` does not start a comment", "write `#` for a comment, or `/` to divide");
      skip(line().size());
    } else if (rest_.starts_with("/*")) {
      report(DiagCode::Syntax, "`/*` does not start a comment", "start each line of the comment with `#`");
      const std::size_t end = rest_.find("*/", 2);
      skip(end == std::string_view::npos ? rest_.size() : end + 2);
    } else {
      return false;
    }
    return true;
  }

  void lex_word() {
    std::size_t length = 0;
    bool foreign = false;
    while (length < rest_.size()) {
      const Character character = first_character(rest_.substr(length));
      if (!is_word_part(at(length)) && !is_foreign_letter(character.code)) break;
      foreign |= character.code >= 0x80;
      length += character.length;
    }
    const std::string_view word = rest_.substr(0, length);
    if (foreign && foreign_words_.insert(word).second) {
      report(DiagCode::Syntax, fmt::format("`{}` cannot be a name", word),
             "use only A to Z, a to z, digits and `_`");
    }
    emit(is_keyword(word) ? TokenKind::Keyword : TokenKind::Name, length);
  }

  /// Past the digits at `offset`, and the underscores among them.
  std::size_t past_digits(std::size_t offset, bool (*digit)(char) = is_digit) const {
    while (digit(at(offset)) || (at(offset) == '_' && digit(at(offset + 1)))) ++offset;
    return offset;
  }

  void lex_number() {
    const bool hex = at(0) == '0' && (at(1) == 'x' || at(1) == 'X') && is_hex_digit(at(2));
    const std::size_t whole = hex ? past_digits(2, is_hex_digit) : past_digits(0);
    std::size_t length = whole;
    if (!hex && at(length) == '.' && is_digit(at(length + 1))) length = past_digits(length + 1);
    if (!hex && (at(length) == 'e' || at(length) == 'E')) {
      const std::size_t digits = length + (at(length + 1) == '+' || at(length + 1) == '-' ? 2 : 1);
      if (is_digit(at(digits))) length = past_digits(digits);
    }
    const std::string_view number = rest_.substr(0, length);
    if (whole == 0) {
      report(DiagCode::Syntax, "a number needs a digit before its point",
             fmt::format("write `0{}`; an array's item is `xs[i]`", number));
    } else if (!hex && length == whole && at(length) == '.' && at(length + 1) != '.') {
      report(DiagCode::Syntax, "a number needs a digit after its point", fmt::format("write `{}.0`", number));
    } else if (is_word_part(at(length))) {
      while (is_word_part(at(length))) ++length;
      report(
          DiagCode::Syntax, fmt::format("`{}` is not a number", rest_.substr(0, length)),
          "write `12`, `0xff`, `1_000`, `1.5` or `2e-3`; give it a type with a conversion, as in `f32(1.5)`");
    } else {
      emit(length == whole ? TokenKind::Integer : TokenKind::Float, length);
      return;
    }
    emit(TokenKind::Invalid, length + (at(length) == '.' ? 1 : 0));
  }

  bool lex_habit() {
    if (at(0) == ';') {
      report(DiagCode::Syntax, "Toco has no `;`", "remove it: a definition ends where the next one starts");
      skip(1);
      return true;
    }
    for (const Habit& habit : habits) {
      if (!rest_.starts_with(habit.written) || (habit.written == "!" && at(1) == '=')) continue;
      report(DiagCode::Syntax, fmt::format("Toco has no `{}`", habit.written), habit.fix);
      emit(habit.meant.empty() ? TokenKind::Invalid : TokenKind::Sign, habit.written.size());
      if (!habit.meant.empty()) result_.tokens.back().text = habit.meant;
      return true;
    }
    return false;
  }

  bool lex_sign() {
    std::size_t length = 0;
    const auto consider = [&](std::string_view sign) {
      if (sign[0] == at(0) && rest_.starts_with(sign)) length = std::max(length, sign.size());
    };
    for (const std::string_view sign : punctuation) consider(sign);
    for (const graph::OpInfo& row : graph::op_table) consider(row.spelling);
    if (length == 0) return false;
    if (!texts_.empty() && at(0) == '{') ++texts_.back().braces;
    if (!texts_.empty() && at(0) == '}') --texts_.back().braces;
    emit(TokenKind::Sign, length);
    return true;
  }

  static std::size_t quote_length(std::string_view text) {
    for (const std::string_view quote : other_quotes) {
      if (text.starts_with(quote)) return quote.size();
    }
    return 0;
  }

  void lex_stray(Character character) {
    std::size_t length = character.length;
    if (texts_.empty() && quote_length(rest_) > 0) {
      report(DiagCode::Syntax, fmt::format("a text cannot start with {}", rest_.substr(0, length)),
             "put it between straight double quotes: \"text\"");
      while (at(length) != '\0' && at(length) != '\n' && at(length) != '"' &&
             quote_length(rest_.substr(length)) == 0) {
        ++length;
      }
      length += at(length) == '"' ? 1 : quote_length(rest_.substr(length));
    } else if (character.code >= 0) {
      report(DiagCode::Syntax,
             fmt::format("the character `{}` (U+{:04X}) has no meaning here", rest_.substr(0, length),
                         character.code),
             texts_.empty() ? "remove it" : "write `\\{` for a `{` that is part of the text");
    }
    emit(TokenKind::Invalid, length);
  }

  bool lex_slot_end() {
    if (texts_.back().braces > 0) return false;
    if (at(0) == '}') {
      texts_.back().in_slot = false;
      emit(TokenKind::CloseSlot, 1);
      return true;
    }
    if (!rest_.starts_with(":.") || !is_digit(at(2))) return false;
    skip(2);
    std::size_t length = 0;
    while (is_digit(at(length))) ++length;
    emit(TokenKind::Decimals, length);
    return true;
  }

  void lex_in_text() {
    if (at(0) == '"') {
      texts_.pop_back();
      emit(TokenKind::CloseText, 1);
      return;
    }
    if (at(0) == '{') {
      texts_.back().in_slot = true;
      emit(TokenKind::OpenSlot, 1);
      return;
    }
    emit(TokenKind::TextPiece, 0);
    const char* start = rest_.data();
    while (!rest_.empty() && at(0) != '"' && at(0) != '{' && at(0) != '\n') {
      const bool escaped = at(0) == '\\' && std::string_view("nt\"\\{").find(at(1)) != std::string_view::npos;
      if (at(0) == '\\' && !escaped) {
        report(DiagCode::Syntax, "this `\\` starts no escape",
               at(1) == '}' ? "write `}` alone"
                            : R"(the escapes are \n \t \" \\ and \{; write \\ for a backslash)");
      }
      skip(escaped ? 2 : 1);
    }
    result_.tokens.back().text = {start, rest_.data()};
  }

  /// Makes one invalid token of a text that its line does not close. What seemed wrong inside it may not be.
  void abandon_text() {
    const OpenText outermost = texts_.front();
    texts_.clear();
    result_.tokens.resize(outermost.token + 1);
    result_.tokens.back().kind = TokenKind::Invalid;
    diagnostics_.resize(outermost.diagnostics);
    diagnostics_.push_back(
        {DiagCode::Syntax,
         {module_, result_.tokens.back().location},
         outermost.in_slot ? "a `{` in this text is never closed" : "this text is never closed",
         outermost.in_slot ? "close it with `}`, or write `\\{` for a `{` that is part of the text"
                           : "end it with a straight `\"` on the same line; write `\\n` for a line break"});
  }

  std::string_view rest_;
  ModuleId module_;
  Diagnostics& diagnostics_;
  Tokens result_;
  Location here_{1, 1};
  std::uint8_t line_breaks_ = 0;
  std::vector<OpenText> texts_;
  std::unordered_set<std::string_view> foreign_words_;
  bool reported_encoding_ = false;
};

}  // namespace

Tokens lex(std::string_view source, ModuleId module, Diagnostics& diagnostics) {
  return Lexer(source, module, diagnostics).run();
}

bool is_name(std::string_view text) {
  return !text.empty() && is_word_start(text[0]) && std::ranges::all_of(text, is_word_part) &&
         !is_keyword(text);
}

std::string unescape(std::string_view piece) {
  std::string bytes;
  for (std::size_t i = 0; i < piece.size(); ++i) {
    if (piece[i] != '\\' || i + 1 == piece.size()) {
      bytes += piece[i];
      continue;
    }
    const char c = piece[++i];
    bytes += c == 'n' ? '\n' : (c == 't' ? '\t' : c);
  }
  return bytes;
}

std::string escape(std::string_view bytes) {
  std::string piece;
  for (const char c : bytes) {
    if (c == '\n' || c == '\t' || c == '"' || c == '\\' || c == '{') piece += '\\';
    piece += c == '\n' ? 'n' : (c == '\t' ? 't' : c);
  }
  return piece;
}

}  // namespace toco::syntax

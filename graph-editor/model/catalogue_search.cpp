#include <algorithm>
#include <array>
#include <cctype>
#include <utility>

#include "graph-editor/model/catalogue.h"

namespace toco::editor {
namespace {

char lower(char c) { return static_cast<char>(std::tolower(static_cast<unsigned char>(c))); }
bool is_letter(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0; }

bool starts_word(std::string_view text, std::size_t at) {
  if (at == 0 || !is_letter(text[at - 1])) return true;
  return lower(text[at]) != text[at] && lower(text[at - 1]) == text[at - 1];
}

bool equal_but_for_case(std::string_view a, std::string_view b) {
  return std::ranges::equal(a, b, {}, lower, lower);
}

bool has_word_starting(std::string_view text, std::string_view start) {
  for (std::size_t at = 0; at + start.size() <= text.size(); ++at) {
    if (starts_word(text, at) && equal_but_for_case(text.substr(at, start.size()), start)) return true;
  }
  return false;
}

std::optional<int> relevance(const Entry& entry, std::string_view query) {
  if (query.empty()) return 0;
  std::optional<int> best = fuzzy_score(query, entry.title);
  if (entry.title == query) *best += 40;
  const auto length = static_cast<int>(query.size());
  if (const std::size_t dot = entry.title.rfind('.'); best && dot != std::string::npos) {
    if (const auto last = fuzzy_score(query, entry.title.substr(dot + 1))) best = std::max(*best, *last - 5);
  }
  // A whole keyword beats the same word after a module's name: "add" is `+` before it is `interval.add`.
  const bool whole = has_word_starting(entry.keywords + " ", std::string(query) + " ");
  if (has_word_starting(entry.keywords, query)) {
    return std::max(best.value_or(0), 14 * length + (whole ? 50 : 20));
  }
  if (length <= 2) return best;
  // What the doc begins by saying beats letters that are scattered through a title.
  const std::string_view summary = std::string_view(entry.doc).substr(0, entry.doc.find(". "));
  if (has_word_starting(summary, query)) return std::max(best.value_or(0), 12 * length);
  if (!best && has_word_starting(entry.doc, query)) return -50;
  return best;
}

/// For a query of several words, which may come in any order: "play a sound" finds `sound.play`. The title
/// must have one of them, and the keywords or the doc the rest.
std::optional<int> relevance_by_words(const Entry& entry, std::string_view query) {
  constexpr std::array<std::string_view, 7> fillers{"a", "an", "the", "this", "of", "on", "to"};
  if (query.find(' ') == std::string_view::npos) return std::nullopt;
  if (!std::ranges::all_of(query, [](char c) { return c == ' ' || is_letter(c); })) return std::nullopt;
  int score = 0;
  bool named = false;
  while (!query.empty()) {
    const std::string_view word = query.substr(0, query.find(' '));
    query.remove_prefix(std::min(word.size() + 1, query.size()));
    if (word.empty() || std::ranges::count(fillers, word) != 0) continue;
    const bool in_title = has_word_starting(entry.title, word);
    if (!in_title && !has_word_starting(entry.keywords, word) && !has_word_starting(entry.doc, word)) {
      return std::nullopt;
    }
    named = named || in_title;
    score += static_cast<int>(word.size()) * (in_title ? 12 : 5);
  }
  return named ? std::optional(score) : std::nullopt;
}

int fitness(const Entry& entry, const Wanted& wanted) {
  switch (wanted.end) {
    case Wanted::End::None: return 1;
    case Wanted::End::Result:
      if (!entry.result) return 0;
      return wanted.type == nullptr ? 1 : entry.result->score(*wanted.type, wanted.untyped);
    case Wanted::End::Operand: break;
  }
  if (entry.group == Entry::Group::Part) return 5;
  const auto operand = entry.operand_for(wanted.type, wanted.untyped);
  if (!operand) return 0;
  return wanted.type == nullptr ? 1 : entry.operands[*operand].fit.score(*wanted.type, wanted.untyped);
}

}  // namespace

std::optional<int> fuzzy_score(std::string_view query, std::string_view candidate) {
  constexpr int none = -1'000'000;
  // The best score of the letters so far, by the place after the last of them.
  std::vector<int> row(candidate.size() + 1, none);
  row[0] = 0;
  std::size_t letters = 0;
  for (const char letter : query) {
    if (letter == ' ') continue;
    int earlier = none;
    int adjacent = std::exchange(row[0], none);
    for (std::size_t at = 0; at < candidate.size(); ++at) {
      const int reach = std::max(adjacent + 10, earlier - 4);
      const bool matches = reach > none / 2 && lower(candidate[at]) == lower(letter);
      earlier = std::max(earlier, adjacent);
      adjacent = std::exchange(row[at + 1], matches ? reach + (starts_word(candidate, at) ? 16 : 4) : none);
    }
    ++letters;
  }
  if (letters == 0) return 0;
  const int best = *std::ranges::max_element(row);
  if (best < none / 2) return std::nullopt;
  const auto left_over = static_cast<int>(std::min<std::size_t>(candidate.size() - letters, 20));
  return best + (left_over == 0 ? 40 : -left_over / 2);
}

Fit Fit::exactly(const Type& type) {
  const auto kinds = [&] {
    switch (type.kind) {
      case TypeKind::Bool: return Bool;
      case TypeKind::U8:
      case TypeKind::I32:
      case TypeKind::U32:
      case TypeKind::I64:
      case TypeKind::U64: return Integer;
      case TypeKind::F32:
      case TypeKind::F64: return Float;
      case TypeKind::Text: return Text;
      case TypeKind::Enum: return Enum;
      case TypeKind::Array: return type.rank == 1 ? Array : Grid;
      case TypeKind::Record: break;
    }
    const auto is_number = [](const Field& field) { return field.type->is_number(); };
    return std::ranges::all_of(type.fields, is_number) ? Vector : Record;
  };
  return {kinds(), to_string(type)};
}

int Fit::score(const Type& candidate, bool untyped) const {
  const Fit other = exactly(candidate);
  if (type == other.type) return 4;
  const bool converts = untyped && (kinds & (other.kinds == Integer ? int{Number} : int{other.kinds})) != 0;
  if (!converts && (!type.empty() || (kinds & other.kinds) == 0)) return 0;
  return kinds == Any ? 1 : 3;
}

std::string Entry::text(std::optional<std::size_t> fed) const {
  std::string result = use.empty() ? "" : use + "let _1 = ";
  std::size_t next = 0;
  for (const char c : pattern) {
    if (c != '$') {
      result += c;
      continue;
    }
    result += next == fed ? "?" : operands[next].start;
    ++next;
  }
  return result;
}

std::optional<std::size_t> Entry::operand_for(const Type* type, bool untyped) const {
  std::optional<std::size_t> best;
  int best_score = 0;
  for (std::size_t i = 0; i < operands.size(); ++i) {
    const int score = type == nullptr ? 1 : operands[i].fit.score(*type, untyped);
    if (score > best_score) {
      best = i;
      best_score = score;
    }
    if (operands[i].start.find('?') != std::string::npos) break;
  }
  return best;
}

std::vector<std::size_t> search(const std::vector<Entry>& entries, std::string_view query,
                                const Wanted& wanted) {
  while (query.starts_with(' ')) query.remove_prefix(1);
  while (query.ends_with(' ')) query.remove_suffix(1);
  std::vector<std::pair<int, std::size_t>> ranked;
  for (std::size_t i = 0; i < entries.size(); ++i) {
    const std::optional<int> score =
        std::max(relevance(entries[i], query), relevance_by_words(entries[i], query));
    if (const int fit = score ? fitness(entries[i], wanted) : 0; fit > 0) {
      ranked.emplace_back(-(*score + 2 * fit), i);
    }
  }
  std::ranges::sort(ranked);
  std::vector<std::size_t> found;
  found.reserve(ranked.size());
  for (const auto& [score, position] : ranked) found.push_back(position);
  return found;
}

}  // namespace toco::editor

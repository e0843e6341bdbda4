#include "compiler/graph/report.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <tuple>

namespace toco {
namespace {

constexpr std::size_t most_diagnostics = 100;
constexpr std::size_t most_notes = 12;
constexpr std::size_t shown_characters = 120;
constexpr std::size_t longest_message = 2000;

/// A message may quote a name of any length.
std::string sentence(std::string_view text) {
  return harmless(text.substr(0, longest_message)) + (text.size() > longest_message ? "..." : "");
}

class Renderer {
 public:
  explicit Renderer(const Project& project) : project_(project) {}

  std::string render(const Diagnostic& diagnostic) {
    std::string out = fmt::format("{}: {}[{}]: {}\n{}", where(diagnostic.place),
                                  is_warning(diagnostic.code) ? "warning" : "error", name_of(diagnostic.code),
                                  sentence(diagnostic.message), excerpt(diagnostic.place));
    if (!diagnostic.fix.empty()) out += fmt::format("  fix: {}\n", sentence(diagnostic.fix));
    const std::size_t count = diagnostic.notes.size();
    for (std::size_t i = 0; i < count; ++i) {
      // Both ends of a long chain of calls matter more than its middle.
      if (count > most_notes + 1 && i == most_notes / 2) {
        out += fmt::format("  ... {} more notes ...\n", count - most_notes);
        i = count - most_notes / 2;
      }
      const Note& note = diagnostic.notes[i];
      out += fmt::format("{}: note: {}\n{}", where(note.place), sentence(note.message), excerpt(note.place));
    }
    return out;
  }

 private:
  std::string where(const Place& place) const {
    return fmt::format("{}:{}:{}", harmless(project_[place.module].path), std::max(place.location.line, 1U),
                       std::max(place.location.column, 1U));
  }

  const std::vector<std::string_view>& lines_of(ModuleId module) {
    std::vector<std::string_view>& lines = lines_[module];
    if (!lines.empty()) return lines;
    const std::string_view source = project_[module].source;
    for (std::size_t start = 0; start <= source.size();) {
      lines.push_back(source.substr(start, source.find('\n', start) - start));
      start += lines.back().size() + 1;
    }
    return lines;
  }

  /// The source line, cut to a window around the column, over a caret.
  std::string excerpt(const Place& place) {
    const std::vector<std::string_view>& lines = lines_of(place.module);
    const auto [line, column] = place.location;
    if (line == 0 || line > lines.size() || lines[line - 1].empty()) return "";
    std::string_view rest = lines[line - 1];
    const std::size_t first = column > shown_characters - 10 ? column - shown_characters / 2 : 1;
    std::string shown = first > 1 ? "..." : "";
    std::size_t caret = shown.size();
    for (std::size_t at = 1; !rest.empty() && at < first + shown_characters; ++at) {
      const ShownCharacter glyph = take_character(rest);
      if (at < first) continue;
      shown += glyph.shown;
      if (at < column) caret += glyph.width;
    }
    if (!rest.empty()) shown += "...";
    const std::string number = fmt::format("{:5}", line);
    return fmt::format("{} | {}\n{:{}} | {:>{}}\n", number, shown, "", number.size(), "^", caret + 1);
  }

  const Project& project_;
  std::map<ModuleId, std::vector<std::string_view>> lines_;
};

}  // namespace

std::string_view name_of(DiagCode code) {
  switch (code) {
    case DiagCode::Syntax: return "syntax";
    case DiagCode::Encoding: return "encoding";
    case DiagCode::Limit: return "limit";
    case DiagCode::MissingModule: return "missing-module";
    case DiagCode::ImportCycle: return "import-cycle";
    case DiagCode::DuplicateName: return "duplicate-name";
    case DiagCode::UnknownName: return "unknown-name";
    case DiagCode::UnknownType: return "unknown-type";
    case DiagCode::UnknownField: return "unknown-field";
    case DiagCode::Misplaced: return "misplaced";
    case DiagCode::Hole: return "hole";
    case DiagCode::NextWithoutState: return "next-without-state";
    case DiagCode::DuplicateNext: return "duplicate-next";
    case DiagCode::BlockResult: return "block-result";
    case DiagCode::Cycle: return "cycle";
    case DiagCode::Recursion: return "recursion";
    case DiagCode::Arguments: return "arguments";
    case DiagCode::NotAFunction: return "not-a-function";
    case DiagCode::NotAValue: return "not-a-value";
    case DiagCode::TypeMismatch: return "type-mismatch";
    case DiagCode::LiteralRange: return "literal-range";
    case DiagCode::InexactQuotient: return "inexact-quotient";
    case DiagCode::CanBeAbsent: return "can-be-absent";
    case DiagCode::PresenceVaries: return "presence-varies";
    case DiagCode::StateInLoop: return "state-in-loop";
    case DiagCode::NotForGpu: return "not-for-gpu";
    case DiagCode::NotConstant: return "not-constant";
    case DiagCode::LocalLeak: return "local-leak";
    case DiagCode::UngatedEvent: return "ungated-event";
    case DiagCode::MixedPresence: return "mixed-presence";
    case DiagCode::MissingCases: return "missing-cases";
    case DiagCode::ShiftCount: return "shift-count";
    case DiagCode::Unused: return "unused";
    case DiagCode::BadAsset: return "bad-asset";
    case DiagCode::UntypedEmpty: return "untyped-empty";
  }
  return "unknown";
}

std::string render(const Project& project, const Diagnostics& diagnostics) {
  const auto key = [](const Diagnostic* d) {
    return std::tuple(is_warning(d->code), d->place.module, d->place.location, d->code,
                      std::string_view(d->message));
  };
  std::vector<const Diagnostic*> sorted;
  sorted.reserve(diagnostics.size());
  for (const Diagnostic& diagnostic : diagnostics) sorted.push_back(&diagnostic);
  std::ranges::sort(sorted, {}, [&](const Diagnostic* d) { return std::pair(key(d), d); });
  sorted.erase(std::ranges::unique(sorted, {}, key).begin(), sorted.end());

  Renderer renderer(project);
  std::string out;
  for (std::size_t i = 0; i < std::min(sorted.size(), most_diagnostics); ++i)
    out += renderer.render(*sorted[i]);
  if (sorted.size() > most_diagnostics)
    out += fmt::format("... and {} more\n", sorted.size() - most_diagnostics);
  return out;
}

}  // namespace toco

#include "graph-editor/canvas/pasted_text.h"

#include <algorithm>
#include <utility>

namespace toco::editor::canvas {
namespace {

constexpr std::string_view fence = "```";
constexpr std::pair<std::string_view, std::string_view> odd_spaces[] = {
    {"\u00a0", " "}, {"\u202f", " "}, {"\u2007", " "}, {"\u200b", ""}, {"\ufeff", ""}};

std::string replaced(std::string_view text, std::string_view old, std::string_view by) {
  std::string result;
  for (std::size_t at = text.find(old); at != std::string_view::npos; at = text.find(old)) {
    result.append(text.substr(0, at)).append(by);
    text.remove_prefix(at + old.size());
  }
  return result.append(text);
}

/// A fence counts at the start of a line. The rest of an opening one's line names a language.
std::string unfenced(std::string_view text) {
  std::string code;
  bool inside = false;
  bool fenced = false;
  for (std::string_view rest = text; !rest.empty();) {
    std::string_view line = rest.substr(0, rest.find('\n'));
    rest.remove_prefix(std::min(line.size() + 1, rest.size()));
    const std::string_view bare = line.substr(std::min(line.find_first_not_of(" \t"), line.size()));
    if (bare.starts_with(fence)) {
      fenced = true;
      const bool one_line = bare.size() > 2 * fence.size() && bare.ends_with(fence);
      if (one_line) code.append(bare.substr(fence.size(), bare.size() - 2 * fence.size())) += '\n';
      inside = !inside && !one_line;
    } else if (inside) {
      inside = !line.ends_with(fence);
      code.append(line.substr(0, line.size() - (inside ? 0 : fence.size()))) += '\n';
    }
  }
  return fenced ? code : std::string(text);
}

std::string with_plain_spaces(std::string_view text) {
  std::string result;
  bool quoted = false;
  while (!text.empty()) {
    const auto* odd =
        std::ranges::find_if(odd_spaces, [&](const auto& pair) { return text.starts_with(pair.first); });
    if (!quoted && odd != std::end(odd_spaces)) {
      result += odd->second;
      text.remove_prefix(odd->first.size());
      continue;
    }
    if (text.front() == '"' || text.front() == '\n') quoted = !quoted && text.front() == '"';
    const std::string_view piece = text.substr(0, quoted && text.front() == '\\' ? 2 : 1);
    result += piece;
    text.remove_prefix(piece.size());
  }
  return result;
}

}  // namespace

std::string clean_pasted(std::string_view pasted) {
  std::string text = replaced(replaced(pasted, "\r\n", "\n"), "\r", "\n");
  if (text.find('"') == std::string::npos) text = replaced(replaced(text, "“", "\""), "”", "\"");
  return unfenced(with_plain_spaces(text));
}

}  // namespace toco::editor::canvas

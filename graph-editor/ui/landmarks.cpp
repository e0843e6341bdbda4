#include "graph-editor/ui/landmarks.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "compiler/graph/report.h"

namespace toco::editor {
namespace {

bool wanted = false;
std::string entries;
std::unordered_map<std::string, int> uses;

std::string json_text(std::string_view text) {
  std::string result = "\"";
  for (std::size_t start = 0; start <= text.size();) {
    const std::size_t end = std::min(text.find('\n', start), text.size());
    if (start > 0) result += "\\n";
    for (const char byte : harmless(text.substr(start, end - start))) {
      if (byte == '"' || byte == '\\') result += '\\';
      result += byte >= 0 && byte < ' ' ? ' ' : byte;
    }
    start = end + 1;
  }
  return result + '"';
}

}  // namespace

bool wants_landmarks() { return wanted; }

void collect_landmarks() { wanted = true; }

void landmark(std::string_view name, ImVec2 min, ImVec2 max, std::string_view text) {
  if (!wanted) return;
  std::string key(name);
  if (const int count = ++uses[key]; count > 1) key += fmt::format("#{}", count);
  entries +=
      fmt::format(R"({}{}: {{"x": {}, "y": {}, "width": {}, "height": {}, "text": {}}})",
                  entries.empty() ? "\n" : ",\n", json_text(key), std::lround(min.x), std::lround(min.y),
                  std::lround(max.x - min.x), std::lround(max.y - min.y), json_text(text));
}

void landmark(std::string_view name, std::string_view text) {
  if (!wanted || !ImGui::IsItemVisible()) return;
  const ImDrawList& list = *ImGui::GetWindowDrawList();
  const auto clip = [low = list.GetClipRectMin(), high = list.GetClipRectMax()](ImVec2 at) {
    return ImVec2(std::min(std::max(at.x, low.x), high.x), std::min(std::max(at.y, low.y), high.y));
  };
  landmark(name, clip(ImGui::GetItemRectMin()), clip(ImGui::GetItemRectMax()), text);
}

void forget_landmarks() {
  uses.clear();
  entries.clear();
}

std::string landmarks_json(std::uint64_t frame, std::int64_t settled) {
  return fmt::format("{{\"frame\": {}, \"settled\": {}, \"landmarks\": {{{}\n}}}}\n", frame, settled,
                     entries);
}

}  // namespace toco::editor

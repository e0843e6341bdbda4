#include "runtime/overlay/overlay.h"

#include <algorithm>
#include <cmath>

#include "runtime/draw/lines.h"

namespace toco {
namespace {

/// More than fills a line of the widest panel.
constexpr std::size_t longest_line = 400;

bool continues_character(char byte) { return (static_cast<unsigned char>(byte) & 0xc0U) == 0x80; }

}  // namespace

void Overlay::clear(PixelSize window) {
  picture_.canvas = {static_cast<double>(window.width), static_cast<double>(window.height)};
  picture_.commands.clear();
  picture_.texts.clear();
  scale_ = std::max(1.0, std::floor(4 * std::min(window.width / 1440.0, window.height / 810.0)) / 4);
}

void Overlay::rect(Vec2 at, Vec2 size, Rgba color, double radius) {
  const Vec2 corner{std::round(at.x * scale_), std::round(at.y * scale_)};
  picture_.commands.push_back(
      {.at = corner, .size = size * scale_, .color = color, .radius = radius * scale_});
}

void Overlay::panel(Vec2 at, Vec2 size, Rgba edge) {
  rect(at, size, edge, 8);
  rect(at + Vec2{1, 1}, size - Vec2{2, 2}, panel_color, 7);
}

void Overlay::text(std::string_view line, Vec2 at, Rgba color, double anchor) {
  picture_.commands.push_back({.shape = Picture::Shape::Text,
                               .at = at * scale_,
                               .size = {0, font_size * scale_},
                               .color = color,
                               .index = picture_.texts.size()});
  picture_.texts.push_back({.content = std::string(line), .anchor = {anchor, 0.5}});
}

double Overlay::width_of(std::string_view line) const {
  return toco::width_of(line, assets::built_in_measures(false)) * font_size;
}

std::size_t Overlay::fitting_bytes(std::string_view line, double width) const {
  std::size_t bytes = std::min(line.size(), longest_line);
  for (double taken = 0; bytes > 1 && (taken = width_of(line.substr(0, bytes))) > width;) {
    const double share = std::max(width, 0.0) / taken;
    bytes =
        std::clamp<std::size_t>(static_cast<std::size_t>(static_cast<double>(bytes) * share), 1, bytes - 1);
  }
  if (bytes == line.size()) return bytes;
  if (const std::size_t space = line.rfind(' ', bytes); space != std::string_view::npos && space > bytes / 2)
    return space + 1;
  while (bytes > 1 && continues_character(line[bytes])) --bytes;
  return bytes;
}

std::vector<std::string> Overlay::wrap(std::string_view text, double width, std::size_t most) const {
  std::vector<std::string> lines;
  while (!text.empty() && lines.size() < most) {
    const std::size_t bytes = fitting_bytes(text.substr(0, text.find('\n')), width);
    lines.emplace_back(text.substr(0, bytes));
    text.remove_prefix(bytes);
    if (text.starts_with('\n')) text.remove_prefix(1);
  }
  if (!text.empty() && !lines.empty()) lines.back() = "…";
  return lines;
}

}  // namespace toco

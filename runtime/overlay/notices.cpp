#include "runtime/overlay/notices.h"

#include <algorithm>
#include <utility>

namespace toco {
namespace {

constexpr double margin = 12;
constexpr double padding = 12;
constexpr double line_height = 19;
constexpr double widest = 900;
constexpr std::size_t most_notices = 4;
constexpr std::size_t most_lines = 10;

/// Draws a panel at the right, and gives the height at which the next one goes.
double draw_panel(Overlay& overlay, double top, std::string_view text, Rgba first_color, Rgba edge) {
  const double room = std::min(widest, overlay.size().x - 2 * (margin + padding));
  const std::vector<std::string> lines = overlay.wrap(text, room, most_lines);
  double width = 0;
  for (const std::string& line : lines) width = std::max(width, overlay.width_of(line));
  const Vec2 size{width + 2 * padding, static_cast<double>(lines.size()) * line_height + padding};
  const Vec2 corner{overlay.size().x - margin - size.x, top};
  overlay.panel(corner, size, edge);
  Vec2 at = corner + Vec2{padding, (padding + line_height) / 2};
  for (const std::string& line : lines) {
    overlay.text(line, at, &line == &lines.front() ? first_color : Overlay::text_color);
    at.y += line_height;
  }
  return top + size.y + margin / 2;
}

}  // namespace

void Notices::add(std::string message, Tone tone) {
  std::erase_if(notices_, [&](const Notice& notice) { return notice.message == message; });
  if (notices_.size() == most_notices) notices_.pop_front();
  notices_.push_back({std::move(message), tone, Seconds(tone == Tone::Plain ? 2.5 : 8)});
}

void Notices::set_error(std::string heading, std::string_view error) {
  heading_ = std::move(heading);
  error_.clear();
  while (!error.empty()) {
    const std::string_view line = error.substr(0, error.find('\n'));
    error.remove_prefix(std::min(line.size() + 1, error.size()));
    // A caret under a line of source points at the wrong place in a font whose letters differ in width.
    if (line.find_first_not_of(" \t|^~") != std::string_view::npos) error_.append(line) += '\n';
  }
}

void Notices::pass(Seconds elapsed) {
  for (Notice& notice : notices_) notice.left -= elapsed;
  std::erase_if(notices_, [](const Notice& notice) { return notice.left <= Seconds(0); });
}

void Notices::draw(Overlay& overlay) const {
  double top = margin;
  if (!error_.empty())
    top = draw_panel(overlay, top, heading_ + "\n" + error_, Overlay::error_color, Overlay::error_color);
  for (const Notice& notice : notices_) {
    const bool plain = notice.tone == Tone::Plain;
    top = draw_panel(overlay, top, notice.message, plain ? Overlay::text_color : Overlay::warning_color,
                     plain ? Overlay::line_color : Overlay::warning_color);
  }
}

}  // namespace toco

#include "runtime/rollback/panel.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

namespace toco::rollback {
namespace {

/// Each is the number of its function key.
enum NetworkKey : std::uint8_t { Figures = 1, LessDelay, MoreDelay, LastTimeKey = 10 };

constexpr double margin = 12;
constexpr double line_height = 19;
constexpr double widest = 640;
constexpr std::size_t most_lines = 10;

}  // namespace

bool Panel::function_key(int number, bool /*shift*/, bool repeat) {
  if (number == Figures) {
    shows_figures_ = shows_figures_ != !repeat;
  } else if (number == LessDelay || number == MoreDelay) {
    peer_->set_delay(peer_->delay() + (number == MoreDelay ? 1 : -1));
    shows_figures_ = true;
  } else if (answers_time_keys_ && number <= LastTimeKey) {
    notices_.add("The time keys and quick saves are off in a network game");
  } else {
    return false;
  }
  return true;
}

const Picture& Panel::draw(PixelSize window) {
  overlay_.clear(window);
  if (peer_->ended() && !peer_->ending().empty()) {
    std::string text = peer_->ending() + ".\nClose the window to quit.";
    text.front() = static_cast<char>(std::toupper(static_cast<unsigned char>(text.front())));
    draw_banner(text, peer_->failed() ? Overlay::error_color : Overlay::accent_color);
  } else if (const std::string waiting = peer_->waiting_for(); !waiting.empty()) {
    draw_banner(waiting + "…", Overlay::accent_color);
  }
  if (shows_figures_) draw_figures();
  notices_.draw(overlay_);
  return overlay_.picture();
}

void Panel::draw_banner(const std::string& text, Rgba edge) {
  const std::vector<std::string> lines =
      overlay_.wrap(text, std::min(widest, overlay_.size().x - 6 * margin), most_lines);
  Vec2 size{0, static_cast<double>(lines.size()) * line_height + 2 * margin};
  for (const std::string& line : lines) size.x = std::max(size.x, overlay_.width_of(line) + 4 * margin);
  const Vec2 corner = (overlay_.size() - size) * 0.5;
  overlay_.panel(corner, size, edge);
  Vec2 at = corner + Vec2{2 * margin, margin + line_height / 2};
  for (const std::string& line : lines) {
    overlay_.text(line, at, Overlay::text_color);
    at.y += line_height;
  }
}

void Panel::draw_figures() {
  const std::string line =
      fmt::format("{}  ·  ping {} ms  ·  input delay {} (F2, F3)  ·  {} ticks predicted  ·  {} rollbacks",
                  peer_->seat() != no_seat ? fmt::format("Player {}", peer_->seat() + 1) : "Watching",
                  peer_->round_trip().count() / 1000, peer_->delay(),
                  std::max(peer_->head() - peer_->confirmed(), 0), predictor_->figures().rollbacks);
  const Vec2 size{overlay_.width_of(line) + 2 * margin, line_height + margin};
  const Vec2 corner{margin, overlay_.size().y - margin - size.y};
  overlay_.panel(corner, size);
  overlay_.text(line, corner + Vec2{margin, size.y / 2}, Overlay::text_color);
}

}  // namespace toco::rollback

#pragma once

#include <chrono>
#include <cstdint>
#include <deque>
#include <string>
#include <string_view>

#include "runtime/overlay/overlay.h"

namespace toco {

/// Messages at the top of a game's window.
class Notices {
 public:
  using Seconds = std::chrono::duration<double>;
  enum class Tone : std::uint8_t { Plain, Warning };

  /// Shows a message for a few seconds.
  void add(std::string message, Tone tone = Tone::Plain);
  /// Shows an error under its heading, until the next call. An empty one hides it.
  void set_error(std::string heading, std::string_view error);
  [[nodiscard]] const std::string& error() const { return error_; }

  void pass(Seconds elapsed);
  void draw(Overlay& overlay) const;

 private:
  struct Notice {
    std::string message;
    Tone tone;
    Seconds left;
  };

  std::deque<Notice> notices_;
  std::string heading_;
  std::string error_;
};

}  // namespace toco

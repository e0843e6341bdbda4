#include "player/console.h"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <system_error>
#include <utility>

#include "vm/harmless.h"

namespace toco::player {
namespace {

constexpr std::string_view clear_line = "\r\x1b[K";

std::atomic<bool> progress_is_shown = false;

bool is_terminal(int descriptor) {
  const char* kind = std::getenv("TERM");
  return isatty(descriptor) == 1 && kind != nullptr && std::string_view(kind) != "dumb";
}

bool has_colour(int descriptor) {
  const char* refusal = std::getenv("NO_COLOR");
  return (refusal == nullptr || *refusal == '\0') && is_terminal(descriptor);
}

std::string in_colour(std::string_view text, Colour colour) {
  return fmt::format("\x1b[1;3{}m{}\x1b[0m", static_cast<char>(colour), text);
}

/// A label starts its line, or follows the place of a diagnostic. Quoted source lines are indented.
std::string with_coloured_label(const std::string& line) {
  constexpr std::array<std::pair<std::string_view, Colour>, 3> labels{
      {{"error", Colour::Red}, {"warning", Colour::Yellow}, {"note", Colour::Cyan}}};
  const std::size_t first_end = line.find(": ");
  if (first_end == std::string::npos || line.starts_with(' ')) return line;
  for (const std::size_t start : {std::size_t{0}, first_end + 2}) {
    const std::size_t end = line.find(": ", start);
    if (end == std::string::npos) break;
    const std::string label = line.substr(start, end - start);
    for (const auto& [word, colour] : labels) {
      if (label.substr(0, label.find('[')) == word)
        return line.substr(0, start) + in_colour(label, colour) + line.substr(end);
    }
  }
  return line;
}

[[noreturn]] void fail_to_write() {
  if (errno == EPIPE) throw OutputClosed();
  throw Error("cannot write to standard output: " + std::generic_category().message(errno));
}

void print_message(std::string_view text) {
  std::fflush(stdout);
  if (progress_is_shown.exchange(false)) std::fwrite(clear_line.data(), 1, clear_line.size(), stderr);
  std::fwrite(text.data(), 1, text.size(), stderr);
}

}  // namespace

void print_result(std::string_view bytes) {
  if (progress_is_shown) print_message("");
  if (std::fwrite(bytes.data(), 1, bytes.size(), stdout) != bytes.size()) fail_to_write();
}

void flush_results() {
  if (std::fflush(stdout) != 0) fail_to_write();
}

void print_error(const Error& error) {
  print_note(std::string(dynamic_cast<const PlacedError*>(&error) != nullptr ? "" : "error: ") +
             error.what());
}

void print_note(std::string_view lines) {
  const bool colour = has_colour(STDERR_FILENO);
  std::string message;
  for (std::string_view rest = lines; !rest.empty();) {
    const std::string_view line = rest.substr(0, rest.find('\n'));
    message += (colour ? with_coloured_label(harmless(line)) : harmless(line)) + '\n';
    rest.remove_prefix(std::min(line.size() + 1, rest.size()));
  }
  print_message(message);
}

void print_warning(std::string_view sentence) { print_note(fmt::format("warning: {}", sentence)); }

std::string coloured_result(std::string_view text, Colour colour) {
  return has_colour(STDOUT_FILENO) ? in_colour(text, colour) : std::string(text);
}

bool shows_progress() { return is_terminal(STDERR_FILENO); }

void show_progress(std::string_view text) {
  if (!shows_progress()) return;
  // A line that wraps could not be replaced.
  winsize size{};
  int room = (ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80) - 1;
  std::string line;
  while (!text.empty()) {
    const ShownCharacter character = take_character(text);
    room -= character.width;
    if (room < 0) break;
    line += character.shown;
  }
  print_message(line);
  progress_is_shown = !line.empty();
}

}  // namespace toco::player

#include "cli/console.h"

#include <fmt/core.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <string>
#include <system_error>

#include "compiler/graph/report.h"

namespace toco::cli {
namespace {

[[noreturn]] void fail_to_write() {
  if (errno == EPIPE) throw OutputClosed();
  throw Error("cannot write to standard output: " + std::generic_category().message(errno));
}

void print_message(std::string_view text) {
  std::fflush(stdout);
  std::fwrite(text.data(), 1, text.size(), stderr);
}

}  // namespace

void print_result(std::string_view bytes) {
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
  std::string message;
  for (std::string_view rest = lines; !rest.empty();) {
    const std::string_view line = rest.substr(0, rest.find('\n'));
    message += harmless(line) + '\n';
    rest.remove_prefix(std::min(line.size() + 1, rest.size()));
  }
  print_message(message);
}

void print_warning(std::string_view sentence) { print_note(fmt::format("warning: {}", sentence)); }

int print_diagnostics(const Project& project, const Diagnostics& diagnostics) {
  if (!diagnostics.empty()) print_message(render(project, diagnostics));
  return has_errors(diagnostics) ? 1 : 0;
}

}  // namespace toco::cli

#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <memory>
#include <string>

#include "tests/cli/command_line.h"
#include "tests/runtime/process.h"

namespace toco {

/// Separate processes of `toco`, each with a folder of its own. `a/game.toco` is there from the start.
class Sharing : public CommandLine {
 protected:
  static constexpr std::string_view first = "let speed = 5\nfn jump(v) = v * 2 + speed\nout o = jump(1)\n";
  static constexpr std::string_view token = "a token that is long enough";

  Sharing() {
    unsetenv("TOCO_TOKEN");
    for (const char* side : {"a", "b"}) std::filesystem::create_directory(folder / side);
    write("a/game.toco", first);
    write("token", token);
  }

  [[nodiscard]] std::string read(const std::string& name) const { return read_file(folder / name); }
  [[nodiscard]] bool exists(const std::string& name) const { return std::filesystem::exists(folder / name); }

  /// Runs a line of shell that must succeed, and gives what it prints.
  std::string run(const std::string& line) const {
    const Outcome outcome = shell(line);
    EXPECT_EQ(outcome.status, 0) << line << "\n" << outcome.out << outcome.err;
    return outcome.out;
  }

  /// Starts `toco` with these words.
  [[nodiscard]] std::unique_ptr<Process> start(const std::string& words) const {
    return std::make_unique<Process>(
        sandbox,
        std::vector<std::string>{"sh", "-c", R"(cd "$1" && exec "$0" )" + words, TOCO_BINARY, folder / ""});
  }

  /// The port in the line of a process that starts with `verb`, once that is printed.
  static std::uint16_t port_of(Process& process, const std::string& verb) {
    std::string text;
    const auto line = [&] { return text.find(verb + " "); };
    EXPECT_TRUE(eventually([&] {
      const bool ended = !process.running();
      text = process.output() + process.errors();
      return ended || text.find('\n', line()) != std::string::npos;
    }));
    const std::size_t host = text.find("127.0.0.1:", line());
    if (host == std::string::npos) throw std::runtime_error("no address in: " + text);
    return static_cast<std::uint16_t>(std::stoi(text.substr(text.find(':', host) + 1)));
  }

  /// Starts the server, and leaves its port in `$PORT` too.
  void serve(const std::string& words = "serve a/game.toco --token-file token") {
    server = start(words);
    port = port_of(*server, "Serving");
    setenv("PORT", std::to_string(port).c_str(), 1);
  }

  /// The names of a program's branches.
  [[nodiscard]] std::string branches(const std::string& file) const {
    return run("toco branch " + file + " | cut -c3- | cut -d' ' -f1 | xargs echo -n");
  }

  Sandbox sandbox;
  std::unique_ptr<Process> server;
  std::uint16_t port = 0;
};

}  // namespace toco

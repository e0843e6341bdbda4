#pragma once

#include <gtest/gtest.h>

#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <vector>

#include "runtime/draw/picture.h"
#include "runtime/geometry.h"
#include "tests/runtime/process.h"

namespace toco {

/// A private X server with a window manager, on which `toco run` is played with real key and mouse events.
class Desktop : public testing::Test {
 protected:
  static constexpr PixelSize screen{1600, 900};

  struct Area {
    int x = 0;
    int y = 0;
    PixelSize size;
  };

  void SetUp() override;

  /// Starts `toco VERB FILE --print all OPTIONS`, and waits until its window has the keyboard.
  void launch(const std::string& file, const std::vector<std::string>& options = {},
              const std::string& verb = "run");
  /// The same for any command.
  void start(const std::vector<std::string>& command);
  Process& process() { return game_.value(); }
  /// Closes the window as a user would. The game must end well, with no word from the validation layer.
  void close();

  /// Sends Ctrl+C's signal, and gives the exit status.
  int interrupt();

  /// Runs xdotool with these words, where `WINDOW` is the game's, and gives its output.
  std::string xdotool(const std::string& words);
  /// Moves the mouse to a pixel of the window.
  void point_at(int x, int y);

  /// Reads on through the game's printed ticks until one passes the test, so a brief state is never missed.
  [[nodiscard]] testing::AssertionResult prints(const std::function<bool(const nlohmann::json&)>& test);
  /// Waits until the game prints that value for the output at that JSON pointer.
  [[nodiscard]] testing::AssertionResult prints(const std::string& pointer, const nlohmann::json& value);
  /// Waits until the X server shows that colour at a pixel of the window.
  [[nodiscard]] testing::AssertionResult shows(int x, int y, Rgba color);
  [[nodiscard]] testing::AssertionResult has_size(PixelSize size);

  /// Waits until the game has written the text to standard error, after what the last call found.
  [[nodiscard]] testing::AssertionResult says(const std::string& text);
  /// All the ticks that it has printed.
  [[nodiscard]] std::string printed() const { return game_.value().output(); }

  /// Passes over the ticks that are printed so far.
  void skip_printed();

  Sandbox sandbox;

 private:
  Area window_area();

  std::optional<Process> server_;
  std::optional<Process> manager_;
  std::optional<Process> game_;
  std::string window_;
  std::size_t seen_ = 0;   ///< How much of the game's output `prints` has read.
  std::size_t heard_ = 0;  ///< The same for its errors and `says`.
};

}  // namespace toco

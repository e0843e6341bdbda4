#pragma once

#include <gmock/gmock.h>

#include <map>
#include <string>

#include "tests/runtime/desktop.h"

namespace toco {

/// `toco edit` on a private X server, worked with real key and mouse events.
///
/// Each step returns when the editor has shown all that came of it, but for compiling. A step that cannot be
/// taken throws, with a list of what is on the screen, which ends the test.
class Editing : public Desktop {
 protected:
  struct Pixel {
    int x = 0;
    int y = 0;
    friend Pixel operator+(Pixel a, Pixel b) { return {a.x + b.x, a.y + b.y}; }
  };
  struct Landmark {
    int x = 0;
    int y = 0;
    int width = 0;
    int height = 0;
    std::string text;
    [[nodiscard]] Pixel center() const { return {x + width / 2, y + height / 2}; }
  };
  enum Button : std::uint8_t { Left = 1, Middle, Right, WheelUp, WheelDown };
  using Text = testing::Matcher<const std::string&>;

  /// Starts `toco edit ARGUMENTS` in the sandbox's folder. An editor that is still running is ended first.
  void edit(const std::vector<std::string>& arguments = {});
  /// Writes `game.toco`, and opens it.
  void edit_source(const std::string& source);
  /// Ends it with SIGKILL.
  void kill_editor();

  /// All that the latest frame has.
  const std::map<std::string, Landmark>& landmarks();
  /// These wait for it.
  Landmark find(const std::string& name);
  Pixel at(const std::string& name) { return find(name).center(); }
  [[nodiscard]] testing::AssertionResult has(const std::string& name, const Text& text = testing::_);
  [[nodiscard]] testing::AssertionResult lacks(const std::string& name);

  /// `held` is a modifier, as xdotool names it: `ctrl`, `shift`, `ctrl+alt`, `space`.
  void click(Pixel pixel, Button button = Left, const std::string& held = "");
  void click(const std::string& name, Button button = Left, const std::string& held = "");
  void double_click(Pixel pixel);
  void double_click(const std::string& name) { double_click(at(name)); }
  void drag(Pixel from, Pixel to, Button button = Left, const std::string& held = "");
  void drag(const std::string& from, const std::string& to) { drag(at(from), at(to)); }
  void hover(Pixel pixel);
  /// Presses chords, with no delay between them: `ctrl+a Delete`.
  void press(const std::string& chords);
  /// A line break is Enter.
  void type(const std::string& text);
  /// Types over a field, and presses Enter.
  void fill(const std::string& name, const std::string& text);
  /// Runs any xdotool commands.
  void act(const std::string& words);

  /// Of a file in the sandbox.
  [[nodiscard]] std::string read(const std::string& name = "game.toco") const;
  /// Presses Ctrl+S, and gives the program in `game.toco` without its comments.
  std::string saved();
  /// Runs `toco ARGUMENTS` in the sandbox's folder, and gives its output and errors.
  std::string run_toco(const std::vector<std::string>& arguments);

 private:
  void settle();
  testing::AssertionResult await(const std::string& what, const std::function<bool()>& holds);

  std::map<std::string, Landmark> landmarks_;
  std::int64_t settled_ = 0;
};

}  // namespace toco

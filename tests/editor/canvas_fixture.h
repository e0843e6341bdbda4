#pragma once

#include <fmt/core.h>

#include "tests/editor/editing.h"

namespace toco {

class Canvas : public Editing {
 protected:
  /// Opens it, and waits until it runs or has failed, since the types come with that.
  void open(const std::string& source) {
    edit_source(source);
    await_types();
  }
  void await_types() { ASSERT_TRUE(has("toolbar/state", testing::Ne("Compiling"))); }

  /// Counts from the canvas's corner.
  Pixel spot(int x, int y) {
    const Landmark canvas = find("canvas");
    return {canvas.x + x, canvas.y + y};
  }
  void search_at(Pixel pixel, const std::string& query) {
    click(pixel, Right);
    type(query + "\n");
    await_types();
  }
  void drop_and_search(const std::string& pin, Pixel pixel, const std::string& query) {
    drag(at(pin), pixel);
    type(query + "\n");
    await_types();
  }
  /// Drags, and keeps the button down.
  void hold(Pixel from, Pixel to) {
    act(fmt::format("mousemove --window WINDOW {} {} mousedown 1 mousemove --window WINDOW {} {}", from.x,
                    from.y, to.x, to.y));
  }
  void release() { act("mouseup 1"); }

  /// As `saved`, with one space for any white space.
  std::string program() {
    std::string line;
    for (const char c : saved()) {
      const bool blank = c == ' ' || c == '\n';
      if (!blank || !(line.empty() || line.ends_with(' '))) line += blank ? ' ' : c;
    }
    return line.substr(0, line.find_last_not_of(' ') + 1);
  }
};

}  // namespace toco

#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "compiler/compile.h"
#include "compiler/graph/report.h"
#include "compiler/text/load.h"
#include "runtime/draw/painter.h"
#include "runtime/game.h"
#include "tests/runtime/canvas.h"
#include "vm/assets/image.h"
#include "vm/error.h"
#include "vm/scratch_folder.h"

namespace toco {

/// Draws Toco expressions on a black canvas of 100 by 100, beside assets in a folder of its own.
class Drawing : public Canvas {
 protected:
  static constexpr Rgba red = 0xff0000ff;
  static constexpr Rgba green = 0x00ff00ff;
  static constexpr Rgba blue = 0x0000ffff;
  static constexpr Rgba magenta = 0xff00ffff;

  Drawing() {
    Streamer::shared().set_warn([this](const std::string& message) { complaints.push_back(message); });
  }
  ~Drawing() override { Streamer::shared().set_warn({}); }

  void write(const std::string& name, const std::string& bytes) { std::ofstream(folder / name) << bytes; }

  void write_image(const std::string& name, int width, int height,
                   const std::function<Rgba(int, int)>& color) {
    std::vector<std::uint8_t> bytes;
    for (int k = 0; k < width * height; ++k) {
      for (const unsigned shift : {24U, 16U, 8U, 0U}) bytes.push_back(color(k % width, k / width) >> shift);
    }
    write(name, assets::write_image(width, height, bytes));
  }

  /// The picture of an array of commands, which may use `definitions`, `v` for `vec2`, and `W`, `R`, `G` and
  /// `B`.
  Picture picture_of(const std::string& commands, const std::string& definitions = "") {
    Diagnostics diagnostics;
    const Project project = load_source(
        "use std.draw\nlet v = vec2\nlet W = draw.WHITE\nlet R = draw.rgb(1, 0, 0)\nlet G = draw.rgb(0, 1, "
        "0)\n"
        "let B = draw.rgb(0, 0, 1)\n" +
            definitions + "\nout screen = (" + commands + ") ++ [draw.canvas(v(100, 100))]",
        diagnostics, folder / "main.toco");
    const std::shared_ptr<Program> program = compile(project, {.backend = Backend::Interpreter}, diagnostics);
    if (program == nullptr) throw Error(toco::render(project, diagnostics));
    Machine machine(program, {.threads = 1});
    Game game(machine);
    game.run(1, {100, 100}, true);
    return game.picture();
  }

  Bitmap draw(const std::string& commands, const std::string& definitions = "") {
    return render(picture_of(commands, definitions));
  }

  ScratchFolder scratch;
  std::filesystem::path folder = scratch.path();
  std::vector<std::string> complaints;
};

/// The box around the pixels that are not black.
inline Box inked(const Bitmap& bitmap) {
  Box box = Box::nothing();
  for (int y = 0; y < bitmap.size.height; ++y) {
    for (int x = 0; x < bitmap.size.width; ++x) {
      if (pixel(bitmap, x, y) != 0xff) box = box.with(to_vec2({x, y})).with(to_vec2({x + 1, y + 1}));
    }
  }
  return box;
}

inline void PrintTo(const Box& box, std::ostream* out) {
  *out << box.low.x << ", " << box.low.y << " to " << box.high.x << ", " << box.high.y;
}

/// The most that any channel of two colours differs.
inline int distance(Rgba a, Rgba b) {
  int most = 0;
  for (const unsigned shift : {24U, 16U, 8U, 0U})
    most =
        std::max(most, std::abs(static_cast<int>(a >> shift & 0xffU) - static_cast<int>(b >> shift & 0xffU)));
  return most;
}

}  // namespace toco

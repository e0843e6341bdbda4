// Resizes and minimises real windows, under the validation layer.
#include <fmt/core.h>

#include "tests/editor/editing.h"
#include "tests/soak/soak.h"
#include "vm/text_file.h"

namespace toco::soak {
namespace {

/// A scene has render targets that depend on the window's size.
constexpr const char* program = R"(
  use std.draw
  use std.mesh
  use std.post
  use std.scene
  let eye = scene.camera(vec3(4, 3, 6), vec3(0, 1, 0))
  let ring = scene.mesh(mesh.torus(1, 0.3), scene.at(vec3(0, sin(f32(tick / 10)), 0)))
  out screen = [
    draw.canvas(vec2(64, 64)),
    scene.view(eye, [scene.sky(), scene.sun(vec3(-1, -2, -1), shadows: 0), ring, post.bloom()]),
    draw.text("{tick}", vec2(2, 2), 12, draw.WHITE),
    draw.rect(vec2(60, 60), vec2(4, 4), draw.hex(0x3fe0c5)),
  ]
)";

class WindowSoak : public Editing {
 protected:
  /// Each round resizes the window twice at once, and minimises it; some resize it while it is minimised.
  /// `follows` waits until the program has taken up a size.
  void shake(PixelSize least, PixelSize most,
             const std::function<testing::AssertionResult(PixelSize)>& follows) {
    Dice dice;
    const auto resize = [&] {
      const auto any = [&] {
        return PixelSize{dice.between(least.width, most.width), dice.between(least.height, most.height)};
      };
      const PixelSize passing = any();
      const PixelSize size = any();
      xdotool(fmt::format("windowsize WINDOW {} {} windowsize WINDOW {} {}", passing.width, passing.height,
                          size.width, size.height));
      return size;
    };
    xdotool("windowmove WINDOW 0 0");
    std::vector<double> resident;
    for (int round = length(100, 3); round > 0; --round) {
      PixelSize size = resize();
      ASSERT_TRUE(has_size(size));
      ASSERT_TRUE(follows(size)) << size.width << " x " << size.height;
      xdotool("windowminimize --sync WINDOW");
      if (round % 3 == 0) size = resize();
      xdotool("windowactivate --sync WINDOW");
      ASSERT_TRUE(has_size(size));
      ASSERT_TRUE(follows(size)) << size.width << " x " << size.height << ", after it was minimised";
      resident.push_back(resident_bytes(process().id()));
    }
    expect_level("Resident", resident, 16 * mebibyte);
    close();
  }
};

TEST_F(WindowSoak, Game) {
  ASSERT_NO_FATAL_FAILURE(start({TOCO_BINARY, "run", sandbox.write("ring.toco", program)}));
  shake({64, 64}, {320, 240}, [&](PixelSize size) {
    // The square in the canvas's corner.
    const int from_middle = std::min(size.width, size.height) * 30 / 64;
    return shows(size.width / 2 + from_middle, size.height / 2 + from_middle, 0x3fe0c5ff);
  });
}

TEST_F(WindowSoak, Editor) {
  edit_source(read_file(TOCO_SOURCE_DIR "/examples/starter.toco"));
  ASSERT_TRUE(has("toolbar/state", "Running"));
  shake({480, 320}, {900, 600}, [&](PixelSize size) {
    const bool laid_out = eventually([&] {
      const Landmark window = find("window");
      return PixelSize{window.width, window.height} == size;
    });
    if (!laid_out) return testing::AssertionFailure() << "the layout has another size";
    // The right end of the toolbar.
    return shows(size.width - 2, 2, 0x1f2229ff);
  });
}

}  // namespace
}  // namespace toco::soak

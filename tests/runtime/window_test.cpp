#include <stb_image.h>

#include <nlohmann/json.hpp>

#include "tests/runtime/desktop.h"

namespace toco {
namespace {

using nlohmann::json;

constexpr Rgba teal = 0x3fe0c5ff;
constexpr Rgba night = 0x0d1322ff;

TEST_F(Desktop, PlaysPong) {
  const std::string screenshot = sandbox.folder / "pong.png";
  ASSERT_NO_FATAL_FAILURE(launch(TOCO_SOURCE_DIR "/examples/pong.toco", {"--screenshot", screenshot}));
  ASSERT_TRUE(prints("/phase", "title"));
  ASSERT_TRUE(has_size({1280, 720}));
  ASSERT_TRUE(shows(60, 360, teal));

  xdotool("key --delay 0 space keydown w");
  ASSERT_TRUE(prints("/player/y", 84));
  ASSERT_TRUE(shows(60, 84, teal));
  ASSERT_TRUE(shows(60, 360, night));
  xdotool("keyup w key r keydown Down");
  ASSERT_TRUE(prints("/player/y", 636));
  xdotool("keyup Down");
  // From the corner the player misses the serves.
  ASSERT_TRUE(prints([](const json& tick) { return tick["score"]["computer"] > 0; }));
  xdotool("key r");
  ASSERT_TRUE(prints("/score", {{"computer", 0}, {"player", 0}}));

  // The court is half its size, between bars.
  xdotool("windowsize WINDOW 640 560");
  ASSERT_TRUE(shows(30, 100 + 318, teal));
  xdotool("key alt+Return");
  ASSERT_TRUE(has_size(screen));
  ASSERT_TRUE(shows(75, 795, teal));
  xdotool("key alt+Return");
  ASSERT_TRUE(has_size({640, 560}));
  ASSERT_TRUE(shows(30, 100 + 318, teal));
  close();

  PixelSize size;
  ASSERT_EQ(stbi_info(screenshot.c_str(), &size.width, &size.height, nullptr), 1);
  EXPECT_EQ(size, (PixelSize{640, 560}));
}

TEST_F(Desktop, PaintsInLife) {
  constexpr Rgba mint = 0x8df5c9ff;
  ASSERT_NO_FATAL_FAILURE(launch(TOCO_SOURCE_DIR "/examples/life.toco"));
  ASSERT_TRUE(prints([](const json& tick) { return tick["generation"] > 1 && tick["population"] > 100; }));
  xdotool("key space");
  ASSERT_TRUE(prints("/paused", true));
  xdotool("key c");
  ASSERT_TRUE(prints("/population", 0));

  // One jump of the mouse paints all the cells on its way.
  point_at(105, 205);
  xdotool("mousedown 1");
  point_at(305, 205);
  ASSERT_TRUE(prints("/population", 21));
  xdotool("mouseup 1");
  ASSERT_TRUE(shows(205, 205, mint));

  // At half the size, the mouse still finds the cell under it.
  xdotool("windowsize WINDOW 640 560");
  ASSERT_TRUE(shows(102, 100 + 102, mint));
  point_at(52, 100 + 102);
  xdotool("click 3");
  ASSERT_TRUE(prints("/population", 20));

  // A row of 20 becomes three rows of 18.
  xdotool("key n");
  ASSERT_TRUE(prints("/population", 54));
  close();
}

TEST_F(Desktop, FeedsKeysAndTheWheelAndRunsWhileMinimised) {
  ASSERT_NO_FATAL_FAILURE(launch(sandbox.write("keys.toco", R"(
    use std.draw
    use std.input
    state taps = 0
    next taps = taps + 1 when input.pressed(input.Key.enter)
    state turned = 0.0
    next turned = turned + input.wheel().y
    out taps
    out turned
    out held = input.held(input.Key.a)
    out screen = [draw.canvas(vec2(64, 36), draw.hex(0x3fe0c5))] when tick == 0
  )")));
  ASSERT_TRUE(shows(10, 10, teal));
  // One at a time, since X11 cannot tell a press within 2 ms of a release from the key repeating.
  for (int taps = 1; taps <= 3; ++taps) {
    xdotool("key --delay 0 Return");
    ASSERT_TRUE(prints("/taps", taps));
  }
  point_at(10, 10);
  xdotool("click 5 click 4 click 4");
  ASSERT_TRUE(prints("/turned", 1));

  xdotool("keydown a");
  ASSERT_TRUE(prints("/held", true));
  xdotool("windowminimize --sync WINDOW");
  ASSERT_TRUE(prints("/held", false));
  skip_printed();
  int ticks_while_minimised = 0;
  ASSERT_TRUE(prints([&](const json& /*tick*/) { return ++ticks_while_minimised == 30; }));
  xdotool("keyup a windowactivate --sync WINDOW");
  ASSERT_TRUE(shows(10, 10, teal));

  // The window keeps Alt+Enter to itself.
  xdotool("key alt+Return");
  ASSERT_TRUE(has_size(screen));
  ASSERT_TRUE(shows(screen.width - 1, screen.height - 1, teal));
  skip_printed();
  ASSERT_TRUE(prints("/taps", 3));
  close();
}

TEST_F(Desktop, StopsAfterTheGivenTicks) {
  Process run(sandbox, {TOCO_BINARY, "run", sandbox.write("a.toco", "in n: i32\nout n"), "--ticks", "20",
                        "--print", "last", "--input", sandbox.write("a.jsonl", R"({"tick": 3, "n": 7})")});
  ASSERT_EQ(run.wait(), 0) << run.errors();
  EXPECT_EQ(json::parse(run.output()), (json{{"tick", 19}, {"n", 7}}));
}

TEST_F(Desktop, SaysWhatToDoWithNoVulkanDriver) {
  sandbox.environment["VK_ICD_FILENAMES"] = sandbox.folder / "missing.json";
  Process run(sandbox, {TOCO_BINARY, "run", TOCO_SOURCE_DIR "/examples/pong.toco"});
  EXPECT_EQ(run.wait(), 1);
  EXPECT_NE(run.errors().find("apt install mesa-vulkan-drivers"), std::string::npos) << run.errors();
}

}  // namespace
}  // namespace toco

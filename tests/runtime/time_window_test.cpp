// Rewinding, replaying and hot reload, in a real window.
#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "tests/runtime/desktop.h"
#include "vm/text_file.h"

namespace toco {
namespace {

using nlohmann::json;

constexpr Rgba red = 0xff0000ff;
constexpr Rgba green = 0x00ff00ff;
constexpr Rgba blue = 0x0000ffff;
constexpr Rgba panel = 0x11151fff;

constexpr const char* endless =
    "out stuck = loop(2000000000, tick, a => loop(2000000000, a, (b, i) => b * 31 + (i ^ b >> 3)))";

/// Counts the presses of Space, and is red until the first.
std::string counter(const std::string& color, const std::string& more = "") {
  return fmt::format(R"(
    use std.draw
    use std.input
    state taps = 0
    next taps = taps + 1 when input.pressed(input.Key.space)
    out taps
    out screen = [draw.canvas(vec2(1280, 720), draw.hex(0xff0000 when taps == 0 else {}))]
    {})",
                     color, more);
}

class TimeDesktop : public Desktop {
 protected:
  /// Whether the panel of the timeline is seen, or else the game in that colour.
  testing::AssertionResult foot_is(Rgba color) { return shows(96, 690, color); }

  /// Runs `toco` to its end, and gives what it printed.
  std::string toco(std::vector<std::string> words) {
    words.insert(words.begin(), TOCO_BINARY);
    Process process(sandbox, words);
    EXPECT_EQ(process.wait(), 0) << process.errors();
    return process.output();
  }

  std::string file = sandbox.write("game.toco", counter("0x00ff00"));
  std::string recording = sandbox.folder / "game.tocorec";
};

TEST_F(TimeDesktop, RewindsAcrossAnEditBranchesAndReplaysItAll) {
  ASSERT_NO_FATAL_FAILURE(launch(file, {"--record", recording, "--hash"}));
  ASSERT_TRUE(prints("/tick", 10));
  xdotool("key space");
  ASSERT_TRUE(shows(20, 300, green));
  replace_file(file, counter("0x0000ff"));
  ASSERT_TRUE(shows(20, 300, blue));
  xdotool("key F5 F6");
  ASSERT_TRUE(says("Saved to"));
  ASSERT_TRUE(foot_is(panel));

  // The timeline's two ends.
  point_at(95, 665);
  xdotool("click 1");
  ASSERT_TRUE(shows(20, 300, red));
  point_at(1185, 665);
  xdotool("click 1");
  ASSERT_TRUE(shows(20, 300, blue));
  xdotool("key F7");
  ASSERT_TRUE(shows(20, 300, red));

  // A new branch, in which Space was never pressed, runs the edited program. The tick of the press is red
  // too.
  skip_printed();
  xdotool("key F2 F6");
  ASSERT_TRUE(prints("/taps", 0));
  ASSERT_TRUE(foot_is(red));
  xdotool("key F4 F8");
  ASSERT_TRUE(shows(20, 300, blue));
  xdotool("key F9 F6 space");
  ASSERT_TRUE(says("Loaded"));
  ASSERT_TRUE(prints("/taps", 2));
  xdotool("key F10");
  ASSERT_TRUE(says("play-1.tocorec"));
  close();

  const std::string played = printed();
  EXPECT_EQ(toco({"replay", recording, "--headless", "--hash"}), played);
  EXPECT_TRUE(toco({"test", file}).ends_with("1 passed, 0 failed\n"));
}

TEST_F(TimeDesktop, ReplaysInAWindowFromAGivenTick) {
  toco({"run", file, "--headless", "--ticks", "90", "--record", recording, "--input",
        sandbox.write("in.jsonl", R"({"tick": 40, "input.keys": [["space"]]})")});
  ASSERT_NO_FATAL_FAILURE(launch(recording, {"--at", "40"}, "replay"));
  ASSERT_TRUE(prints("/tick", 40));
  ASSERT_TRUE(shows(20, 300, red));
  xdotool("key F3");
  ASSERT_TRUE(shows(20, 300, green));
  xdotool("key F2");
  ASSERT_TRUE(shows(20, 300, red));
  point_at(1185, 665);
  xdotool("click 1");
  ASSERT_TRUE(prints("/tick", 89));
  ASSERT_TRUE(shows(20, 300, green));
  close();
}

TEST_F(TimeDesktop, KeepsItsStateThroughGoodFaultyAndEndlessEdits) {
  ASSERT_NO_FATAL_FAILURE(launch(file));
  xdotool("key space");
  ASSERT_TRUE(shows(20, 300, green));

  // A module that does not exist yet is watched too.
  sandbox.write("game.toco", counter("colors.MAIN", "use \"lib/colors.toco\""));
  ASSERT_TRUE(says("error[missing-module]"));
  ASSERT_TRUE(shows(1262, 40, panel));
  xdotool("key space");
  ASSERT_TRUE(prints("/taps", 2));
  create_directory(sandbox.folder / "lib");
  sandbox.write("lib/colors.toco", "let MAIN = 0x0000ff");
  ASSERT_TRUE(shows(1262, 100, blue));

  // An editor that moves the old file away, and writes a new one.
  rename(sandbox.folder / "lib/colors.toco", sandbox.folder / "lib/colors.toco~");
  sandbox.write("lib/colors.toco", "let MAIN = 0x00ff00\r\n");
  ASSERT_TRUE(says("Reloaded"));
  ASSERT_TRUE(says("Reloaded"));
  ASSERT_TRUE(shows(20, 300, green));

  replace_file(file, counter("0x00ff00", endless));
  ASSERT_TRUE(says("Reloaded"));
  replace_file(file, counter("0x0000ff"));
  ASSERT_TRUE(shows(20, 300, blue));
  skip_printed();
  ASSERT_TRUE(prints("/taps", 2));
  close();
}

TEST_F(TimeDesktop, CtrlCInAnEndlessTickKeepsTheSnapshotAndTheRecording) {
  const std::string snapshot = sandbox.folder / "snapshot";
  ASSERT_NO_FATAL_FAILURE(launch(file, {"--record", recording, "--save", snapshot}));
  xdotool("key space");
  ASSERT_TRUE(prints("/taps", 1));
  replace_file(file, counter("0x00ff00", endless));
  ASSERT_TRUE(says("Reloaded"));
  EXPECT_EQ(interrupt(), 130);
  EXPECT_EQ(toco({"replay", recording, "--headless"}), printed());
  replace_file(file, counter("0x00ff00"));
  EXPECT_EQ(json::parse(toco({"run", file, "--headless", "--load", snapshot}))["taps"], 1);
}

TEST_F(TimeDesktop, ReloadsAProjectAndLeavesTheFunctionKeysAloneWithoutHistory) {
  const std::string project = sandbox.folder / "game.tocodb";
  toco({"import", file, project});
  ASSERT_NO_FATAL_FAILURE(launch(project, {"--history", "off"}));
  xdotool("key space");
  ASSERT_TRUE(shows(20, 300, green));
  toco({"import", sandbox.write("game.toco", counter("0x0000ff", "out f6 = input.held(input.Key.f6)")),
        project});
  ASSERT_TRUE(shows(20, 300, blue));
  xdotool("key F6");
  ASSERT_TRUE(prints("/f6", true));
  close();
}

}  // namespace
}  // namespace toco

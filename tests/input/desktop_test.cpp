#include "tests/runtime/desktop.h"

#include <gmock/gmock.h>

#include <filesystem>
#include <nlohmann/json.hpp>

#include "vm/text_file.h"

namespace toco {
namespace {

using nlohmann::json;

class InputDesktop : public Desktop {};

TEST_F(InputDesktop, TypesEditsAndPastes) {
  ASSERT_NO_FATAL_FAILURE(launch(sandbox.write("a.toco", R"(
    use std.typing
    use std.window
    state field = typing.field("")
    next field = typing.edit(field)
    out window = [window.resize(ivec2(200, 100)), window.copy(typing.copied(field))]
    out typed = field.text
  )")));
  ASSERT_TRUE(prints([](const json& tick) { return tick["tick"] > 2; }));
  xdotool("type Hi,you");
  ASSERT_TRUE(prints("/typed", "Hi,you"));
  xdotool("key ctrl+shift+Left ctrl+x");
  ASSERT_TRUE(prints("/typed", "Hi,"));
  skip_printed();
  int later = 0;
  ASSERT_TRUE(prints([&](const json& /*tick*/) { return ++later == 20; }));
  xdotool("key Home ctrl+v End");
  ASSERT_TRUE(prints("/typed", "youHi,"));
  xdotool("keydown BackSpace");
  ASSERT_TRUE(prints("/typed", ""));
  xdotool("keyup BackSpace");
  close();
}

TEST_F(InputDesktop, SavesARebindingAndFollowsAnEditOfTheFile) {
  sandbox.environment["XDG_CONFIG_HOME"] = sandbox.folder / "config";
  const std::filesystem::path file = sandbox.folder / "config/toco/controls/a/player1.conf";
  ASSERT_NO_FATAL_FAILURE(launch(sandbox.write("a.toco", R"(
    use std.actions
    use std.input
    use std.window
    let JUMP = actions.button("Jump", [input.Key.space])
    out controls = actions.rebind(JUMP) when actions.label(JUMP) == "Space"
    out window = window.resize(ivec2(200, 100))
    out keys = actions.label(JUMP)
    out jumps = counter(actions.pressed(JUMP))
  )")));
  xdotool("key j");
  ASSERT_TRUE(prints("/keys", "J"));
  ASSERT_TRUE(eventually([&] { return exists(file); }));
  replace_file(file, "Jump = K\nJump.treshold = 1\n");
  ASSERT_TRUE(says(R"(player1.conf:2: the line is passed over: there is no part "treshold")"));
  ASSERT_TRUE(prints("/keys", "K"));
  xdotool("key k");
  ASSERT_TRUE(prints("/jumps", 1));
  close();
}

TEST_F(InputDesktop, DoesWhatTheProgramAsksOfTheWindow) {
  ASSERT_NO_FATAL_FAILURE(launch(sandbox.write("a.toco", R"(
    use std.input
    use std.window
    type Key = input.Key
    let captured = input.held(Key.c)
    state moved = 0.0
    next moved = moved + input.motion().x when captured
    out window = [
      window.title("Über {counter(input.pressed(Key.t))}"),
      window.resize(ivec2(200, 100)),
      window.monitor(7),
      window.full_screen(not window.is_full_screen()) when input.pressed(Key.f),
      window.cursor(window.Cursor.captured when captured else window.Cursor.hand),
      window.quit() when input.pressed(Key.q),
    ]
    out full = window.is_full_screen()
    out captured
    out moved
  )")));
  ASSERT_TRUE(has_size({200, 100}));
  xdotool("key t");
  ASSERT_TRUE(eventually([&] { return xdotool("getwindowname WINDOW").ends_with("ber 1\n"); }));
  xdotool("key f");
  ASSERT_TRUE(has_size(screen));
  ASSERT_TRUE(prints("/full", true));
  xdotool("key alt+Return");
  ASSERT_TRUE(has_size({200, 100}));

  // Captured, the mouse goes on further than the screen is wide.
  point_at(50, 50);
  xdotool("keydown c");
  ASSERT_TRUE(prints("/captured", true));
  ASSERT_TRUE(prints([&](const json& tick) {
    if (tick["moved"] > screen.width) return true;
    if (tick["tick"].get<int>() % 10 == 0) xdotool("mousemove_relative 90 0");
    return false;
  }));
  xdotool("keyup c key q");
  EXPECT_EQ(process().wait(), 0);
}

TEST_F(InputDesktop, DrawsBetweenTicksOnAFasterDisplay) {
  ASSERT_NO_FATAL_FAILURE(launch(sandbox.write("a.toco", R"(
    use std.draw
    use std.frames
    use std.window
    out window = [window.tick_rate(2), window.resize(ivec2(128, 72))]
    out screen = [draw.canvas(vec2(128, 72), draw.hex(0x3fe0c5) when frames.fraction() < 1 else draw.BLACK)]
    out fraction = frames.fraction()
  )"),
                                 {"--frame-rate", "20"}));
  ASSERT_TRUE(shows(10, 10, 0x3fe0c5ff));
  ASSERT_TRUE(prints("/tick", 2));
  close();
  EXPECT_THAT(printed(), testing::Not(testing::HasSubstr("\"fraction\": 0")));
}

}  // namespace
}  // namespace toco

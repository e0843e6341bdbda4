#include <SDL.h>
#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "runtime/game.h"
#include "runtime/input/controllers.h"
#include "tests/runtime/compiled.h"

namespace toco {
namespace {

using nlohmann::json;
using testing::ElementsAre;

constexpr PixelSize target{1280, 720};

#if SDL_VERSION_ATLEAST(2, 24, 0)

/// A game that is played with SDL's virtual joysticks.
class Pads : public testing::Test {
 protected:
  void SetUp() override {
    SDL_SetHint(SDL_HINT_JOYSTICK_ALLOW_BACKGROUND_EVENTS, "1");
    // The machine's real controllers stay out of it.
    SDL_SetHint(SDL_HINT_GAMECONTROLLER_IGNORE_DEVICES_EXCEPT, "0x1209/0x0001");
    controllers.listen(true);
  }

  SDL_Joystick* plug(const char* name) {
    const SDL_VirtualJoystickDesc description{.version = SDL_VIRTUAL_JOYSTICK_DESC_VERSION,
                                              .type = SDL_JOYSTICK_TYPE_GAMECONTROLLER,
                                              .naxes = SDL_CONTROLLER_AXIS_MAX,
                                              .nbuttons = SDL_CONTROLLER_BUTTON_DPAD_RIGHT + 1,
                                              .vendor_id = 0x1209,
                                              .product_id = 1,
                                              .name = name};
    SDL_Joystick* joystick = SDL_JoystickOpen(SDL_JoystickAttachVirtualEx(&description));
    EXPECT_NE(joystick, nullptr) << SDL_GetError();
    SDL_JoystickSetVirtualAxis(joystick, SDL_CONTROLLER_AXIS_TRIGGERLEFT, SDL_JOYSTICK_AXIS_MIN);
    SDL_JoystickSetVirtualAxis(joystick, SDL_CONTROLLER_AXIS_TRIGGERRIGHT, SDL_JOYSTICK_AXIS_MIN);
    poll();
    return joystick;
  }

  void unplug(SDL_Joystick* joystick) {
    for (int index = 0; index < SDL_NumJoysticks(); ++index) {
      if (SDL_JoystickGetDeviceInstanceID(index) == SDL_JoystickInstanceID(joystick))
        SDL_JoystickDetachVirtual(index);
    }
    SDL_JoystickClose(joystick);
    poll();
  }

  void press(SDL_Joystick* joystick, bool down) {
    SDL_JoystickSetVirtualButton(joystick, SDL_CONTROLLER_BUTTON_A, down ? 1 : 0);
    poll();
  }

  void move(SDL_Joystick* joystick, int axis, std::int16_t to) {
    SDL_JoystickSetVirtualAxis(joystick, axis, to);
    poll();
  }

  void poll() {
    for (SDL_Event event; SDL_PollEvent(&event) != 0;) controllers.handle(event);
    for (const PadEvent& event : controllers.take()) game.input().apply(event);
  }

  /// Runs a tick, and gives one of its outputs.
  json next(std::string_view name) {
    game.run(1, target, false);
    return output(machine, name);
  }

  Controllers controllers;
  Machine machine{compiled(R"(
    use std.actions
    use std.input
    let JUMP = actions.button("Jump", [input.Key.pad_a])
    let FIRE = actions.button("Fire", [input.Key.pad_right_trigger], threshold: 0.9)
    let MOVE = actions.stick("Move", [actions.LEFT_STICK])
    out names = map(range(3), p => input.pad(p).name when input.pad(p).connected else "-")
    out jump = map(range(2), p => "pressed" when actions.pressed(JUMP, p) else "released" when actions.released(JUMP, p)
      else "held" when actions.held(JUMP, p) else "up")
    out fire = actions.pressed(FIRE)
    out move = [actions.direction(MOVE).x, actions.direction(MOVE).y]
  )")};
  Game game{machine};
};

TEST_F(Pads, OneThatIsUnpluggedReleasesItsButtonsAndComesBackAsTheSamePlayer) {
  SDL_Joystick* red = plug("Red");
  SDL_Joystick* blue = plug("Blue");
  press(blue, true);
  move(red, SDL_CONTROLLER_AXIS_LEFTY, SDL_JOYSTICK_AXIS_MIN);
  EXPECT_EQ(next("jump"), (json{"up", "pressed"}));
  EXPECT_EQ(output(machine, "move"), (json{0, -1}));
  EXPECT_EQ(next("names"), (json{"Red", "Blue", "-"}));

  unplug(red);
  unplug(blue);
  EXPECT_EQ(next("jump"), (json{"up", "released"}));
  EXPECT_EQ(output(machine, "move"), (json{0, 0}));
  EXPECT_EQ(next("names"), (json{"-", "-", "-"}));

  blue = plug("Blue");
  EXPECT_EQ(next("names"), (json{"-", "Blue", "-"}));
  EXPECT_EQ(output(machine, "jump"), (json{"up", "up"}));
  press(blue, true);
  EXPECT_EQ(next("jump"), (json{"up", "pressed"}));
}

TEST_F(Pads, AStrangerStandsInUntilTheOwnerIsBack) {
  unplug(plug("Red"));
  plug("Green");
  EXPECT_EQ(next("names"), (json{"Green", "-", "-"}));
  plug("Red");
  EXPECT_EQ(next("names"), (json{"Red", "Green", "-"}));
}

TEST_F(Pads, OneOfTwoAlikeTakesTheEmptyPlace) {
  SDL_Joystick* first = plug("Twin");
  SDL_Joystick* second = plug("Twin");
  unplug(first);
  press(second, true);
  plug("Twin");
  EXPECT_EQ(next("names"), (json{"Twin", "Twin", "-"}));
  EXPECT_EQ(output(machine, "jump"), (json{"up", "pressed"}));
}

TEST_F(Pads, TapsInsideOneTickAreAllSeen) {
  SDL_Joystick* pad = plug("Red");
  for (const bool down : {true, false, true, false}) press(pad, down);
  for (const char* seen : {"pressed", "released", "pressed", "released", "up"})
    EXPECT_EQ(next("jump")[0], seen);

  for (const int to : {1000, 32767, 20000, -32768, 32767, -32768})
    move(pad, SDL_CONTROLLER_AXIS_TRIGGERRIGHT, static_cast<std::int16_t>(to));
  for (const bool pressed : {true, false, true, false, false}) EXPECT_EQ(next("fire"), pressed);

  for (const int to : {0, -32768, 32767, 0})
    move(pad, SDL_CONTROLLER_AXIS_LEFTX, static_cast<std::int16_t>(to));
  for (const int x : {-1, 1, 0}) EXPECT_EQ(next("move")[0], x);
}

#endif

TEST(PadQueue, AShakyStickIsOnePressAndDoesNotLag) {
  PadQueue queue;
  const auto move = [&](float to) { queue.apply({PadEvent::Kind::Axis, 0, 0, to}); };
  for (int i = 0; i < 1000; ++i) move(i % 2 == 0 ? 0.55F : 0.45F);
  for (int i = 0; i < 2; ++i) {
    const Pad& pad = queue.next_tick();
    EXPECT_THAT(pad.held, ElementsAre(key_named("left_stick_right")));
    EXPECT_EQ(pad.axes[0], 0.45F);
  }
}

TEST(Mouse, MotionAddsUpAndTheWheelIsAKey) {
  Machine machine(compiled("use std.input\nout moved = input.motion().x\nout keys = input.held_keys()"));
  Game game(machine);
  game.input().add_motion({3, 0});
  game.input().add_motion({4, 0});
  game.input().turn_wheel({0, 1});
  game.run(1, target, false);
  EXPECT_EQ(output(machine, "moved"), 7);
  EXPECT_EQ(output(machine, "keys"), json{"wheel_up"});
  game.run(1, target, false);
  EXPECT_EQ(output(machine, "moved"), 0);
  EXPECT_EQ(output(machine, "keys"), json::array());
}

TEST(Typing, PastedTextIsMadePlainAndBounded) {
  EXPECT_EQ(insertion("a\r\nb\rc\x1b\xff").text, "a\nb\nc\uFFFD");
  std::string long_text = "x";
  while (long_text.size() <= max_paste_bytes) long_text += "é";
  EXPECT_EQ(insertion(long_text).text, long_text.substr(0, max_paste_bytes - 1));
}

TEST(Typing, ShortcutsFollowTheLayout) {
  EXPECT_EQ(edit_of_key(SDL_SCANCODE_Q, 'a', true, false), TextEdit{"select_all"});
  EXPECT_EQ(edit_of_key(SDL_SCANCODE_C, 0x441, true, false), TextEdit{"copy"});
  EXPECT_EQ(edit_of_key(SDL_SCANCODE_LEFT, SDLK_LEFT, true, true), (TextEdit{"left", "", true, true}));
  EXPECT_EQ(edit_of_key(SDL_SCANCODE_C, 'c', false, false), std::nullopt);
}

}  // namespace
}  // namespace toco

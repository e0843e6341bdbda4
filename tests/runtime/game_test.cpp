#include "runtime/game.h"

#include <gmock/gmock.h>

#include "tests/runtime/compiled.h"
#include "tests/runtime/process.h"

namespace toco {
namespace {

using nlohmann::json;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr PixelSize target{1280, 720};

Key key(std::string_view name) { return key_named(name).value(); }

TEST(Game, OnlyTheLastTickOfAFrameDraws) {
  Machine machine(compiled("use std.draw\nout screen = [draw.circle(vec2(0, 0), f32(tick), draw.WHITE)]"));
  std::vector<bool> drawn;
  Game game(machine, {}, [&] { drawn.push_back(machine.read(*machine.find_output("screen")) != nullptr); });
  game.run(3, target, true);
  game.run(2, target, false);
  EXPECT_THAT(drawn, ElementsAre(false, false, true, false, false));
  EXPECT_EQ(game.picture().commands.at(0).radius, 2);
}

TEST(Game, ThePictureStaysWhileScreenIsAbsent) {
  Machine machine(
      compiled("use std.draw\nout screen = [draw.circle(vec2(0, 0), f32(tick), draw.WHITE)] when tick == 0 "
               "or tick == 3"));
  Game game(machine);
  game.run(1, target, true);
  game.run(1, target, true);
  EXPECT_EQ(game.picture().commands.at(0).radius, 0);
  game.run(4, target, true);
  EXPECT_EQ(game.picture().commands.at(0).radius, 3);
}

TEST(Game, ATapIsPressedOnOneTickAndReleasedOnTheNext) {
  Machine machine(compiled(R"(
    use std.input
    let key = input.Key.space
    out seen = [input.held(key), input.pressed(key), input.released(key), input.held(key, 1)]
  )"));
  std::vector<json> seen;
  Game game(machine, {}, [&] { seen.push_back(output(machine, "seen")); });
  game.input().set_key(key("space"), true);
  game.input().set_key(key("space"), false);
  game.run(3, target, true);
  game.input().set_key(key("space"), true);
  game.run(2, target, true);
  EXPECT_THAT(seen, ElementsAre(json{true, true, false, false}, json{false, false, true, false},
                                json{false, false, false, false}, json{true, true, false, false},
                                json{true, false, false, false}));
}

TEST(Game, TheMouseIsInCanvasUnitsAndTheWheelLastsOneTick) {
  Machine machine(compiled(R"(
    use std.draw
    use std.input
    out mouse = input.mouse()
    out wheel = input.wheel().y
    out screen = [draw.canvas(vec2(10, 10))]
  )"));
  Game game(machine);
  game.run(1, {400, 200}, true);
  game.input().move_pointer({150, 100});
  game.input().turn_wheel({0, -2});
  game.run(1, {400, 200}, true);
  EXPECT_EQ(output(machine, "mouse"), (json{{"x", 2.5}, {"y", 5}}));
  EXPECT_EQ(output(machine, "wheel"), -2);
  game.run(1, {400, 200}, true);
  EXPECT_EQ(output(machine, "wheel"), 0);
}

TEST(Game, EveryKeyOfTheModuleIsADifferentKeyOfTheRuntime) {
  const auto program = compiled("use std.input\nout key = input.Key.none");
  const std::vector<Field>& cases = program->info().outputs.at(0).type->fields;
  std::set<Key> keys;
  for (const Field& option : cases) {
    const std::optional<Key> found = key_named(option.name);
    EXPECT_EQ(found.has_value(), option.name != "none") << option.name;
    if (found) keys.insert(*found);
  }
  EXPECT_EQ(keys.size(), cases.size() - 1);
}

TEST(Game, MatchesTheKeysOfAnotherReleaseByName) {
  const Sandbox sandbox;
  sandbox.write("input.toco", "type Key = enum {pedal, z, a}\nin keys: [[Key]]\nlet first = keys[0]");
  Machine machine(compiled("use \"input.toco\"\nout keys = input.first", sandbox.folder / "main.toco"));
  Game game(machine);
  game.input().set_key(key("a"), true);
  game.input().set_key(key("b"), true);
  game.run(1, target, true);
  EXPECT_EQ(output(machine, "keys"), json{"a"});
}

TEST(Game, LeavesAnUnrelatedPortOfTheSameNameAlone) {
  const Sandbox sandbox;
  sandbox.write("input.toco", "in keys: i32 = 3\nlet count = keys");
  Machine machine(compiled("use \"input.toco\"\nout keys = input.count", sandbox.folder / "main.toco"));
  testing::internal::CaptureStderr();
  Game game(machine);
  EXPECT_THAT(testing::internal::GetCapturedStderr(), HasSubstr("`input.keys` is i32"));
  game.input().set_key(key("a"), true);
  game.run(1, target, true);
  EXPECT_EQ(output(machine, "keys"), 3);
}

/// A program whose `screen` is one `rect`, from a copy of std.draw with these cases and an extra field.
std::string screen_with_shapes(const std::string& cases) {
  return "type Shape = enum {" + cases + R"(}
    out screen = [{shape: Shape.rect, angle: 9.0, at: vec2(1, 2), size: vec2(3, 4), color: u32(5), radius: 6.0, stroke: 7.0}])";
}

TEST(Game, FindsTheFieldsOfAnotherReleaseByName) {
  Machine machine(compiled(screen_with_shapes("line, rect")));
  Game game(machine);
  game.run(1, target, true);
  const Picture::Command command = game.picture().commands.at(0);
  EXPECT_EQ(command.shape, Picture::Shape::Rect);
  EXPECT_EQ(command.at, (Vec2{1, 2}));
  EXPECT_EQ(command.size, (Vec2{3, 4}));
  EXPECT_EQ(command.color, 5U);
  EXPECT_EQ(command.radius, 6);
  EXPECT_EQ(command.stroke, 7);
}

TEST(Game, AnEmptyArrayIsABlankPicture) {
  Machine machine(compiled("out screen = []"));
  Game game(machine);
  game.run(1, target, true);
  EXPECT_TRUE(game.picture().commands.empty());
}

TEST(Game, RefusesAPictureThatPassesTheLimits) {
  Machine machine(compiled(R"(
    use std.draw
    let image = draw.image(grid(100, 100, (x, y) => draw.WHITE), vec2(0, 0), vec2(1, 1))
    out screen = map(range(4000), i => image)
  )"));
  Game game(machine);
  EXPECT_THAT([&] { game.run(1, target, true); }, ThrowsMessage<Error>(HasSubstr("33554432 cells")));
}

TEST(Game, RefusesAScreenThatItCannotDraw) {
  const auto start = [](const std::string& source) {
    return [source] {
      Machine machine(compiled(source));
      const Game game(machine);
    };
  };
  EXPECT_THAT(start("out screen = \"hello\""), ThrowsMessage<Error>(HasSubstr("but it is text")));
  EXPECT_THAT(start("out screen = [vec2(1, 2)]"),
              ThrowsMessage<Error>(HasSubstr("but it is [{x: f32, y: f32}]")));
  EXPECT_THAT(start(screen_with_shapes("rect, hologram")), ThrowsMessage<Error>(HasSubstr("newer Toco")));
  EXPECT_THAT(start(screen_with_shapes("rect, image: f32")),
              ThrowsMessage<Error>(HasSubstr("`image: [u32, 2]`")));
  EXPECT_THAT(start(screen_with_shapes("rect, text")), ThrowsMessage<Error>(HasSubstr("`text`")));
}

}  // namespace
}  // namespace toco

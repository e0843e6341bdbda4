// Values, questions and the profile, worked with real events and compared with the interpreter.
#include <fmt/core.h>

#include <sstream>

#include "tests/editor/editing.h"

namespace toco {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

class Debugging : public Editing {
 protected:
  /// Opens it paused, with tick 59 on view.
  void open(const std::string& source) {
    edit_source(source_ = source);
    if (!has("toolbar/state", "Running")) throw std::runtime_error("the game did not start");
    press("alt+1 F6 shift+F5");
    if (!has("toolbar/tick", "0")) throw std::runtime_error("the game did not restart");
    press("shift+F3");
    if (!has("values/tick", "59")) throw std::runtime_error("the game did not step");
  }

  /// What the interpreter makes of an expression on a tick, as an output of the same program.
  std::string expected(const std::string& expression, int tick) {
    sandbox.write("reference.toco",
                  fmt::format("{}\nout reference = text({}) else \"absent\"\n", source_, expression));
    std::istringstream lines(run_toco({"run", "reference.toco", "--headless", "--backend", "interp",
                                       "--print", "all", "--ticks", std::to_string(tick + 1)}));
    std::string last;
    for (std::string line; std::getline(lines, line);) {
      if (line.starts_with('{')) last = line;
    }
    const std::size_t start = last.find('"', last.find("\"reference\"") + 11) + 1;
    std::string text = last.substr(start, last.rfind('"') - start);
    std::erase(text, '\\');
    return text;
  }

  /// Selects a card, wherever it is.
  void select(const std::string& group, const std::string& name) { click("outline/" + group + "/" + name); }

 private:
  std::string source_;
};

TEST_F(Debugging, WiresShowTheInterpretersValuesOnAnyTick) {
  open(R"(state ball = vec2(0, 1)
let wave = sin(f32(tick) / 7) * ball.y
let beat = wave when tick % 20 == 0
next ball = ball + vec2(wave, 0.25)
out beat
)");
  for (const int tick : {59, 60, 0}) {
    EXPECT_TRUE(has("values/tick", std::to_string(tick)));
    for (const char* name : {"ball", "wave", "beat"})
      EXPECT_TRUE(has(std::string("value/") + name, expected(name, tick)));
    press(tick == 59 ? "F3" : "shift+F2");
  }
  hover(at("value/wave"));
  EXPECT_TRUE(has("hover/plot", StartsWith("61 of ticks 0 to 60,")));
  press("F6");
  EXPECT_TRUE(has("flash/value/beat"));

  press("F6 v");
  ASSERT_TRUE(lacks("value/wave"));
  ASSERT_TRUE(has("values/tick", ""));
  const std::string inspected = find("values/inspected").text;
  const std::string tick = find("toolbar/tick").text;
  press("shift+F3");
  ASSERT_TRUE(has("toolbar/tick", testing::Ne(tick)));
  EXPECT_EQ(find("values/inspected").text, inspected);
  close();
}

TEST_F(Debugging, WatchesPreviewEachTypeAndAreRemembered) {
  open(R"(use std.draw
state crowd = map(range(1000000), i => {id: i, at: vec2(f32(i) / 4, 1)})
state field = grid(8, 4, (x, y) => x * y)
state tint = draw.hex(0x336699)
state shapes = [draw.circle(vec2(99, 99), 50, draw.WHITE)]
state hero = {name: "100% ##sure", bag: [3, 4]}
out sizes = len(crowd) + len(field) + len(shapes) + len(hero.bag) + i32(tint.a)
)");
  press("alt+1");
  click("tab/Watches");
  select("States", "field");
  ASSERT_TRUE(has("selected/picture", "8 × 4, from 0 (dark) to 21"));
  const Landmark grid = find("selected/picture");
  hover({grid.x + grid.width * 11 / 16, grid.y + grid.height * 3 / 8});
  EXPECT_TRUE(has("selected/caption", "[5, 1] = " + expected("field[5, 1]", 0)));
  select("States", "shapes");
  ASSERT_TRUE(has("selected/picture", "1 shapes"));
  const Landmark drawing = find("selected/picture");
  EXPECT_TRUE(
      shows(drawing.x + drawing.width * 99 / 1280, drawing.y + drawing.height * 99 / 720, 0xffffffff));
  select("States", "tint");
  EXPECT_TRUE(has("selected/swatch", "#336699"));
  select("States", "hero");
  EXPECT_TRUE(has("selected/name", "100% ##sure"));
  click("selected/bag");
  EXPECT_TRUE(has("selected/bag/row/1", "4"));

  select("States", "crowd");
  click("selected/pin");
  click("maximise/Watches");
  ASSERT_TRUE(has("watch/crowd/table", "1000000"));
  const Landmark bar = find("watch/crowd/bar");
  drag(Pixel{bar.center().x, bar.y + 4}, Pixel{bar.center().x, bar.y + bar.height + 20});
  ASSERT_TRUE(has("watch/crowd/row/999999", expected("crowd[999999]", 0)));
  click("watch/crowd/table", WheelUp);
  EXPECT_TRUE(has("watch/crowd/row/999987"));
  EXPECT_TRUE(lacks("watch/crowd/row/999997"));
  fill("watch/crowd/go", "123456");
  EXPECT_TRUE(has("watch/crowd/row/123456", HasSubstr(": 123456")));
  close();
  edit({"game.toco"});
  EXPECT_TRUE(has("watch/crowd", "1000000 items"));
  close();
}

TEST_F(Debugging, ItemsAndCallsCanBeChosen) {
  open(R"(fn grow(n: i32) = {
  let doubled = n * 2 + tick
  return doubled
}
let first = grow(100)
let all = map(range(9), k => grow(k * k))
out total = first + sum(all)
)");
  ASSERT_TRUE(has("item/Function", "item 0 of 0–8"));
  click("item/Function/next");
  ASSERT_TRUE(has("value/Function/k", "1"));
  click("item/Function");
  type("7\n");
  ASSERT_TRUE(has("value/grow", expected("all[7]", 59)));
  double_click("card/grow#2");
  ASSERT_TRUE(has("item/canvas", "item 7 of 0–8"));
  ASSERT_TRUE(has("value/doubled", expected("all[7]", 59)));
  click("item/canvas/previous");
  ASSERT_TRUE(has("value/doubled", expected("all[6]", 59)));
  click("crumb/game");
  double_click("card/first");
  ASSERT_TRUE(has("call/canvas", HasSubstr("grow(100)")));
  EXPECT_TRUE(has("value/doubled", expected("first", 59)));
  EXPECT_TRUE(lacks("item/canvas"));
  close();
}

TEST_F(Debugging, QuestionsLeadToGatesAndTicks) {
  open(R"(let level = tick / 25
let armed = 1 when level > 5
let shot = armed + 1 when tick % 2 == 0
out shot
)");
  click("card/shot", Right);
  click("choice/Why is this absent?");
  ASSERT_TRUE(has("debug/answer", "On tick 59, `shot` is absent, because:"));
  EXPECT_THAT((std::array{find("debug/gate/0").text, find("debug/gate/1").text}),
              testing::UnorderedElementsAre("`level > 5` is not true", "`tick % 2 == 0` is not true"));
  EXPECT_TRUE(has("gate/armed"));
  press("comma");
  ASSERT_TRUE(lacks("debug/gate/1"));
  click("debug/gate/0");
  EXPECT_TRUE(has("card/armed", "selected"));

  click("card/level");
  press("shift+y");
  ASSERT_TRUE(has("debug/answer", "`level` last changed on tick 50"));
  EXPECT_TRUE(has("values/tick", "50"));
  click("debug/Earlier");
  ASSERT_TRUE(has("values/tick", "25"));
  press("ctrl+shift+f");
  type("level == 1 and tick % 7 == 3\n");
  ASSERT_TRUE(has("values/tick", "31"));
  fill("debug/formula", "levle > 1");
  EXPECT_TRUE(has("debug/answer", AllOf(HasSubstr("Cannot search"), HasSubstr("`level`"))));
  fill("debug/formula", "loop(400000, tick, (a, i) => a + 1) < 0");
  click("debug/Cancel");
  EXPECT_TRUE(lacks("debug/answer"));
  close();
}

TEST_F(Debugging, BreakpointsPauseOnTheirTick) {
  open(R"(let due = tick when tick % 100 == 70
state rates = [0.0, 0.0, 0.0, 0.0]
next rates = map(rates, (old, i) => {
  let root = sqrt(f32(100 - tick - i * i % 5))
  return root + 1
})
out due
out rates
)");
  click("card/due");
  press("b shift+b F6");
  ASSERT_TRUE(has("debug/answer", "Paused on tick 70: `due` fired"));
  EXPECT_TRUE(has("value/due", "70"));
  press("F6");
  ASSERT_TRUE(has("debug/answer", "Paused on tick 97: a NaN reached `rates[2]`"));
  EXPECT_TRUE(has("debug/site", AllOf(StartsWith("made by `sqrt("), HasSubstr("item 2"))));
  EXPECT_TRUE(has("card/root", "selected"));
  EXPECT_TRUE(has("item/Function", "item 2 of 0–3"));
  EXPECT_TRUE(has("value/root", "nan"));
  close();
}

TEST_F(Debugging, AClickOnThePictureSelectsWhatDrewIt) {
  open(R"(use std.draw
fn dot_at(x: f32) = {
  let disc = draw.circle(vec2(x, 45), 12, draw.WHITE)
  return disc
}
let title = draw.text("Hello", vec2(80, 12), 14, draw.WHITE, anchor: draw.CENTER)
out screen = [draw.canvas(vec2(160, 90)), dot_at(15), title] ++ map(range(4), i => dot_at(f32(50 + i * 30)))
)");
  const Landmark game = find("game");
  const auto place = [&](int x, int y) {
    return Pixel{game.x + x * game.width / 160, game.y + y * game.height / 90};
  };
  click(place(110, 45));
  ASSERT_TRUE(has("card/disc", "selected"));
  EXPECT_TRUE(has("value/Parameters/x", "110.0"));
  EXPECT_TRUE(has("item/canvas", "item 2 of 0–3"));
  click(place(15, 45));
  EXPECT_TRUE(has("value/Parameters/x", "15.0"));
  press("F6");
  ASSERT_TRUE(has("toolbar/state", "Running"));
  click(place(80, 12), Left, "ctrl+shift");
  EXPECT_TRUE(has("card/title", "selected"));
  press("F6");
  ASSERT_TRUE(has("toolbar/state", "Running"));
  click(place(140, 45), Left, "alt");
  EXPECT_TRUE(has("value/Parameters/x", "140.0"));
  press("F6");
  click("game/pick");
  click(place(50, 45));
  EXPECT_TRUE(has("value/Parameters/x", "50.0"));
  close();
}

TEST_F(Debugging, AClickOnAShaderShowsItsWiresForThatPixel) {
  open(R"(use std.draw
fn paint(at: vec2) = {
  let cell = i32(at.x / 40) + 10 * i32(at.y / 30)
  return draw.rgb(f32(cell) / 30, 0, 0)
}
out screen = [draw.canvas(vec2(160, 90)), draw.fill(shader(paint))]
)");
  const Landmark game = find("game");
  click(Pixel{game.x + game.width * 5 / 8, game.y + game.height / 2});
  ASSERT_TRUE(has("card/shader", "selected"));
  double_click("card/paint");
  EXPECT_TRUE(has("value/cell", "12"));
  click(Pixel{game.x + game.width / 8, game.y + game.height * 5 / 6});
  ASSERT_TRUE(has("card/shader", "selected"));
  double_click("card/paint");
  EXPECT_TRUE(has("value/cell", "20"));
  close();
}

TEST_F(Debugging, TheProfileMarksTimeActivityCopiesAndStrayReads) {
  open(R"(state cells = range(5000)
let changed = set(cells, tick, 1)
let rare = sum(map(changed, c => c * tick)) when tick % 10 == 0
let peek = cells[4960 + tick]
next cells = changed
out rare
out peek
out old = cells
)");
  press("p");
  EXPECT_TRUE(has("time/sum", HasSubstr("a tick on average")));
  EXPECT_TRUE(has("active/sum", "It ran on 5 of 59 ticks"));
  EXPECT_TRUE(has("copy/changed", HasSubstr("copies 20000 bytes")));
  EXPECT_TRUE(has("stray/peek", HasSubstr("out of range on tick 59")));
  click("tab/Profile");
  EXPECT_TRUE(has("profile/summary", HasSubstr("ticks 1 to 59")));
  EXPECT_TRUE(has("profile/kernel/0", HasSubstr("PU")));
  click("profile/copy/0");
  EXPECT_TRUE(has("card/changed", "selected"));
  close();
}

}  // namespace
}  // namespace toco

// Frames between ticks, the tick rate, and quitting.
#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "runtime/time_step.h"
#include "runtime/transport.h"
#include "tests/runtime/compiled.h"
#include "tests/runtime/process.h"
#include "vm/redraw.h"
#include "vm/state_hash.h"
#include "vm/tick_rate.h"

namespace toco {
namespace {

using nlohmann::json;
using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr PixelSize target{1280, 720};

/// Its picture is numbers. It shows an array after its update, which a tick does in place.
constexpr const char* blending = R"(
  use std.frames
  in kick: event f32
  state x = 0.0
  state cells = map(range(1000), i => 0)
  state names: [text] = []
  let marked = set(cells, tick, tick + 1)
  next x = x + 10 + (kick else 0)
  next cells = marked
  next names = names ++ ["n{tick}"]
  out label = "t{tick}"
  out screen = [frames.blend(x), f32(sum(marked)), kick else 0] ++ frames.blend_each(range(tick), i => i, i => x)
)";

std::shared_ptr<Program> built(const char* source, Backend backend) {
  Diagnostics diagnostics;
  return compile(load_source(source, diagnostics, "main.toco"), {.backend = backend, .cache = false},
                 diagnostics);
}

TEST(Redraw, ShowsTheWayToTheComingTickAndChangesNothing) {
  for (const Backend backend : {Backend::Interpreter, Backend::Cpu}) {
    const std::shared_ptr<Program> program = built(blending, backend);
    Machine plain(program, {.threads = 1});
    Machine drawn(program, {.threads = 1});
    Session session(drawn, {}, false, {.history = true});
    const OutputSlot& screen = *drawn.find_output("screen");
    for (int tick = 0; tick < 20; ++tick) {
      const auto kick = [&](Machine& machine) {
        if (tick == 2) machine.set_input(*machine.find_input("kick"), std::array{to_word(1.0F)});
      };
      kick(plain);
      plain.step();
      session.step([&](bool /*jumped*/) {
        kick(drawn);
        redraw(drawn, screen, 0.25F);
        if (tick != 2) return;
        EXPECT_EQ(output(drawn, "screen"), (json{12.5, 6, 1, 12.5, 20}));
        EXPECT_EQ(output(drawn, "label"), "t1");
      });
      EXPECT_EQ(output(drawn, "screen"), output(plain, "screen"));
      redraw(drawn, screen, 0.5F);
      const std::size_t held = drawn.heap().live_bytes();
      redraw(drawn, screen, 0.75F);
      EXPECT_EQ(drawn.heap().live_bytes(), held);
      EXPECT_EQ(StateHasher(drawn).hash(), StateHasher(plain).hash());
    }
    session.seek(3);
    EXPECT_EQ(output(drawn, "screen"), (json{20, 6, 1, 20, 20}));
  }
}

TEST(Redraw, OneThatFailsLeavesTheMachineWhole) {
  Machine machine(compiled(R"(
    use std.frames
    state xs = [1]
    next xs = xs ++ [2]
    out xs
    out screen = range(2000000000 when frames.fraction() < 1 else 1)
  )"),
                  {.memory_limit = 1 << 20});
  machine.step();
  EXPECT_THROW(redraw(machine, *machine.find_output("screen"), 0.5F), Error);
  machine.step();
  EXPECT_EQ(output(machine, "xs"), (json{1, 2}));
}

TEST(Redraw, TheFractionCannotReachSharedState) {
  EXPECT_THAT([] { compiled("use std.frames\nstate x = 0.0\nnext x = frames.time()\nout x"); },
              ThrowsMessage<Error>(HasSubstr("local-leak")));
}

TEST(Redraw, FramesOfAFastDisplayAreEvenlySpaced) {
  for (const int rate : {75, 120, 144, 240}) {
    const TimeStep::Seconds frame(1.0 / rate);
    TimeStep time(TimeStep::Seconds(1.0 / 60));
    int ran = 0;
    for (int frames = 0; frames < 500; ++frames) {
      const int ticks = time.advance(frame);
      ran += ticks;
      const double shown = ran - (ticks > 0 ? 1 : 0) + static_cast<double>(time.fraction(frame, ticks > 0));
      ASSERT_NEAR(shown, frames * 60.0 / rate, 1e-4) << rate;
    }
  }
}

TEST(Redraw, AGameDrawsATicksOwnFrameBeforeThatTickRuns) {
  Machine machine(compiled(R"(
    use std.draw
    use std.frames
    out screen = [draw.canvas(vec2(frames.blend(f32(tick) * 100 + 100), 1))]
  )"));
  Game game(machine);
  game.run(1, target, true);
  ASSERT_TRUE(game.redraw(0.25F));
  EXPECT_EQ(game.picture().canvas.x, 125);
  game.set_fraction(0.75F);
  game.run(1, target, true);
  EXPECT_EQ(game.picture().canvas.x, 175);
  EXPECT_EQ(machine.tick(), 2);
}

TEST(TickRate, IsOneConstantInRange) {
  const auto rate = [](const std::string& requests) {
    return tick_rate_of(compiled("use std.window\nout window = [" + requests + "]")->info());
  };
  EXPECT_EQ(rate("window.quit()"), 60);
  EXPECT_EQ(rate("window.tick_rate(60 * 2)"), 120);
  EXPECT_THAT([&] { rate("window.tick_rate(0)"); }, ThrowsMessage<Error>(HasSubstr("from 1 to 1000")));
  EXPECT_THAT([&] { rate("window.tick_rate(tick)"); }, ThrowsMessage<Error>(HasSubstr("needs a constant")));
  EXPECT_THAT([&] { rate("window.tick_rate(30), window.tick_rate(50)"); },
              ThrowsMessage<Error>(HasSubstr("both")));
}

std::string toco(const Sandbox& sandbox, std::vector<std::string> words) {
  words.insert(words.begin(), TOCO_BINARY);
  Process process(sandbox, words);
  EXPECT_EQ(process.wait(), 0) << process.errors();
  return process.output();
}

TEST(TickRate, RunsTestsAndRecordingsHonourItAndQuitEndsAHeadlessRun) {
  const Sandbox sandbox;
  const std::string game = sandbox.write("a.toco", R"(
    use std.window
    out window = [window.tick_rate(8), window.quit() when tick == 3]
    out step = dt
    test "eight" { expect dt == 0.125 }
  )");
  const std::string recording = sandbox.folder / "a.tocorec";
  EXPECT_EQ(toco(sandbox, {"run", game, "--headless", "--ticks", "99", "--print", "last"}),
            "{\"tick\": 3, \"step\": 0.125}\n");
  const std::string lines =
      toco(sandbox, {"run", game, "--headless", "--ticks", "99", "--tick-rate", "4", "--record", recording});
  EXPECT_THAT(lines, testing::EndsWith("{\"tick\": 3, \"step\": 0.25}\n"));
  EXPECT_EQ(toco(sandbox, {"replay", recording, "--headless"}), lines);
  EXPECT_THAT(toco(sandbox, {"test", game}), HasSubstr("1 passed"));
}

TEST(WindowPort, AProgramsOwnOutputOfThatNameIsPrinted) {
  const Sandbox sandbox;
  const std::string game =
      sandbox.write("a.toco", "type W = enum {quit}\nout window = [W.quit]\nout controls = 3");
  EXPECT_EQ(toco(sandbox, {"run", game, "--headless", "--ticks", "2", "--print", "last"}),
            "{\"tick\": 1, \"window\": [\"quit\"], \"controls\": 3}\n");
}

TEST(WindowPort, AStandingRequestActsOnceAndQuitEndsAFrame) {
  Machine machine(compiled(R"(
    use std.window
    out window = [window.full_screen(), window.title("{tick / 2}"), window.quit() when tick == 4]
  )"));
  Session session(machine, {}, false, {});
  Transport transport(session, {});
  transport.advance(1, target, true);
  EXPECT_EQ(transport.game().window().take_changes().full_screen, true);
  transport.advance(2, target, true);
  const WindowChanges changes = transport.game().window().take_changes();
  EXPECT_EQ(changes.full_screen, std::nullopt);
  EXPECT_EQ(changes.title, "1");
  transport.advance(8, target, true);
  EXPECT_TRUE(transport.finished());
  EXPECT_EQ(machine.tick(), 5);
}

TEST(Devices, RestWhileTheGameIsPaused) {
  struct Watcher final : PortDevice {
    void feed(Machine& /*machine*/, bool /*jumped*/) override { resting = false; }
    void take(Machine& /*machine*/) override {}
    void rest() override { resting = true; }
    bool resting = false;
  };
  Machine machine(compiled("out n = tick"));
  Session session(machine, {}, false, {.history = true});
  const auto watcher = std::make_shared<Watcher>();
  session.attach(watcher);
  Transport transport(session, {});
  transport.advance(1, target, true);
  EXPECT_FALSE(watcher->resting);
  transport.step(1);
  transport.advance(1, target, true);
  EXPECT_EQ(machine.tick(), 2);
  EXPECT_TRUE(watcher->resting);
}

}  // namespace
}  // namespace toco

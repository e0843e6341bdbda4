// Plays the example games at random, through all that a window has but its Vulkan, and travels in time.
#include <fmt/core.h>
#include <unistd.h>

#include <map>

#include "compiler/compile.h"
#include "compiler/graph/report.h"
#include "compiler/text/load.h"
#include "runtime/devices.h"
#include "runtime/draw/painter.h"
#include "runtime/input/controls_device.h"
#include "runtime/time_controls.h"
#include "runtime/time_step.h"
#include "tests/soak/soak.h"
#include "vm/format.h"
#include "vm/state_hash.h"
#include "vm/text_file.h"

namespace toco::soak {
namespace {

namespace fs = std::filesystem;
using Mode = Transport::Mode;

constexpr PixelSize window{1280, 720};
/// As when drawing is slow. Only a frame's last tick computes its picture.
constexpr int ticks_in_a_frame = 6;
constexpr int samples = 20;

enum FunctionKey : std::uint8_t { StepBack = 2, Branch = 4, Save, Pause, Rewind, Forward, Load };

struct Example {
  std::string name;
  std::string state;    ///< The enum that tells the menus from the game.
  std::string playing;  ///< Its case in the game.
  std::vector<std::string_view> keys;
  std::string_view rare_key;  ///< It pauses or starts again.
};

std::shared_ptr<Program> compiled(const fs::path& file) {
  Diagnostics diagnostics;
  const Project project = load_source(read_file(file), diagnostics, file);
  auto program = compile(project, {.backend = Backend::Cpu}, diagnostics);
  if (program == nullptr) throw Error(render(project, diagnostics));
  return program;
}

class Player {
 public:
  Player(Example example, const fs::path& folder)
      : example_(std::move(example)),
        file_(fs::path(TOCO_SOURCE_DIR) / "examples" / (example_.name + ".toco")),
        machine_(compiled(file_), {.threads = 1}),
        session_(machine_, {}, false, {.history = true}),
        transport_(
            session_,
            {.after_tick = [this] { ++ticks_; }, .quick_save = folder / "quick", .outlives_quit = true}) {
    const auto warn = [](const std::string& news) { ADD_FAILURE() << news; };
    session_.attach(controls_device(folder / "controls", warn));
    attach_devices(session_, {.live = true, .files = default_access(file_), .warn = warn});
  }

  /// Until so many new ticks have run in all.
  void play(int ticks) {
    while (ticks_ < ticks) {
      move_hands();
      transport_.set_mode(Mode::Live);
      frame();
      if (is_playing()) played_ += ticks_in_a_frame;
      if (dice_.one_in(80)) travel();
    }
  }

  [[nodiscard]] int played() const { return played_; }
  [[nodiscard]] int travels() const { return travels_; }
  [[nodiscard]] const History& history() const { return *session_.history(); }
  void finish() { session_.finish_devices(); }

 private:
  [[nodiscard]] bool is_playing() const {
    const StateSlot& state = *std::ranges::find(machine_.info().states, example_.state, &StateSlot::name);
    std::string text;
    append_json(text, *state.type, machine_.read(state));
    return text == '"' + example_.playing + '"';
  }

  void move_hands() {
    InputQueue& input = transport_.game().input();
    const auto tap = [&](std::string_view name) {
      for (const bool down : {true, false}) input.set_key(key_named(name).value(), down);
    };
    input.set_key(key_named(dice_.pick(example_.keys)).value(), dice_.one_in(2));
    if (dice_.one_in(4))
      input.move_pointer({1.0 * dice_.below(window.width), 1.0 * dice_.below(window.height)});
    if (dice_.one_in(10)) tap("enter");
    if (dice_.one_in(300)) tap(example_.rare_key);
  }

  void frame() {
    transport_.notices().pass(TimeStep::Seconds(ticks_in_a_frame * machine_.dt()));
    transport_.advance(ticks_in_a_frame, window, true);
    if (dice_.one_in(20)) painter_.paint(transport_.game().picture(), window, controls_.draw(window));
    Confinement::report_progress();
  }

  void press(FunctionKey key) { controls_.function_key(key, false, false); }

  /// Most journeys end in the past, so that play goes on in a new branch. The others must come back to the
  /// state that they left.
  void travel() {
    ++travels_;
    const BranchId branch = history().branch().id;
    const std::int32_t tick = machine_.tick();
    const std::uint64_t hash = StateHasher(machine_).hash();
    press(Rewind);
    for (int frames = dice_.between(1, 12); frames > 0; --frames) frame();
    switch (dice_.below(12)) {
      case 0: return press(Save);
      case 1: return press(Load);
      case 2: return press(StepBack);
      case 3:
        press(Branch);
        transport_.go_to(history().branch().id, dice_.between(history().first(), history().end()));
        frame();
        transport_.go_to(branch, tick);
        break;
      case 4:
      case 5:
        for (press(Forward); transport_.mode() == Mode::Forward;) frame();
        break;
      default: return;
    }
    // A history that is full may have given that branch up meanwhile.
    if (history().branch().id != branch) return;
    EXPECT_EQ(machine_.tick(), tick);
    EXPECT_EQ(StateHasher(machine_).hash(), hash) << "back on tick " << tick;
  }

  Example example_;
  fs::path file_;
  Dice dice_;
  int ticks_ = 0;
  int played_ = 0;
  int travels_ = 0;
  Machine machine_;
  Session session_;
  Transport transport_;
  TimeControls controls_{transport_};
  Painter painter_{Patience::Stream};
};

void soak(const Example& example) {
  const Confinement confinement;
  const int ticks = length(100'000, 6'000);
  Player player(example, confinement.sandbox.folder);
  std::vector<double> history;
  std::vector<double> allocated;
  std::vector<double> resident;
  for (int sample = 1; sample <= samples; ++sample) {
    player.play(ticks / samples * sample);
    ASSERT_LE(player.history().bytes(), default_history_budget);
    history.push_back(static_cast<double>(player.history().bytes()));
    allocated.push_back(allocated_bytes() - history.back());
    resident.push_back(resident_bytes(getpid()) - history.back());
    if (!is_long()) continue;
    fmt::print("tick {:>7}: history {:6.1f} MiB, and beside it {:6.1f} allocated, {:6.1f} resident\n",
               ticks / samples * sample, history.back() / mebibyte, allocated.back() / mebibyte,
               resident.back() / mebibyte);
  }
  player.finish();
  fmt::print("{} of {} ticks were outside the menus; {} journeys in time left {} branches\n", player.played(),
             ticks, player.travels(), player.history().branches().size());
  EXPECT_GT(player.played(), ticks / 4);
  // History knows its own size only roughly.
  const double error = std::max(0.0, rise(history)) / 100;
  expect_level("Allocated beside history", allocated, 2 * mebibyte + error);
  expect_level("Resident beside history", resident, 32 * mebibyte + error);
}

/// The larger games take long to compile.
class LongSoak : public testing::Test {
  void SetUp() override {
    if (!is_long()) GTEST_SKIP() << "`./dev soak` runs it";
  }
};

TEST(Soak, Pong) { soak({"pong", "phase", "rally", {"w", "s", "up", "down", "space"}, "r"}); }

TEST_F(LongSoak, Platformer) {
  soak({"platformer", "page", "playing", {"right", "d", "a", "space", "w", "s"}, "escape"});
}

TEST_F(LongSoak, Shooter) {
  soak({"shooter",
        "mode",
        "playing",
        {"w", "a", "s", "d", "up", "down", "left", "right", "space", "mouse_left", "n", "t", "i"},
        "escape"});
}

TEST_F(LongSoak, Flight) { soak({"flight", "mode", "flying", {"w", "a", "s", "d", "space"}, "p"}); }

}  // namespace
}  // namespace toco::soak

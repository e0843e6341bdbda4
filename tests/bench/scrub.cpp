// Measures scrubbing through ten minutes of Pong, and drawing their timeline. docs/timeline.md has the
// method.
#include <SDL_scancode.h>
#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <cstdio>
#include <cstdlib>
#include <future>
#include <random>

#include "graph-editor/live/live_game.h"
#include "graph-editor/time_views/timeline_panel.h"
#include "graph-editor/ui/font_atlas.h"
#include "graph-editor/ui/widgets.h"
#include "tests/bench/measure.h"
#include "vm/scratch_folder.h"

namespace toco::editor::time {
namespace {

using Samples = std::vector<double>;

constexpr int ticks = 36'000;
constexpr int seeks = 1000;
constexpr double frame_milliseconds = 1000.0 / 60;
const ImVec2 strip{1920, 132};

/// The target is for the 95th percentile.
void report(std::string_view what, const Samples& samples, double target) {
  const double high = percentile(samples, 95);
  fmt::print("{:<48}{:>9.2f}{:>9.2f}{:>9.2f}   target {:<5.1f}{}\n", what, median(samples), high,
             std::ranges::max(samples), target, high <= target ? "met" : "MISSED");
  std::fflush(stdout);
}

/// The editor's side of a project, which sleeps until the game's thread has news, as the window does.
class Bench {
 public:
  explicit Bench(const std::filesystem::path& file)
      : workspace_(file,
                   [this] {
                     const std::scoped_lock lock(mutex_);
                     has_news_ = true;
                     news_.notify_one();
                   }),
        helm_(workspace_, [] {}) {
    await([this] { return runner().status().has_program; });
    runner().set_paused(true);
    runner().restart();
  }

  /// The keys change on about every tenth tick, and the pointer moves on each.
  void play() {
    std::promise<void> done;
    runner().post_to_game([&](live::LiveGame& game) {
      constexpr std::array keys{SDL_SCANCODE_W, SDL_SCANCODE_S, SDL_SCANCODE_SPACE};
      std::mt19937 random(1);
      InputQueue& input = game.transport().game().input();
      game.transport().set_mode(Transport::Mode::Live);
      for (int tick = 0; tick < ticks; ++tick) {
        if (random() % 5 == 0) input.set_key(keyboard_key(keys[random() % keys.size()]), random() % 2 == 0);
        input.move_pointer({static_cast<double>(tick % 1280), 100});
        game.advance(1, {1280, 720});
      }
      game.transport().set_mode(Transport::Mode::Paused);
      done.set_value();
    });
    done.get_future().wait();
    await_tick(ticks - 1);
  }

  Samples seek(const std::function<int(int)>& tick_of) {
    Samples samples;
    for (int k = 0; k < seeks; ++k) {
      samples.push_back(milliseconds_for([&, tick = tick_of(k)] {
        helm_.seek(runner().desk().overview().current, tick);
        await_tick(tick);
      }));
    }
    return samples;
  }

  double replay() {
    runner().seek({}, 0);
    await_tick(0);
    return milliseconds_for([this] {
      runner().travel([](Traveller& traveller) { traveller.replay(); });
      await([this] { return runner().desk().overview().has_ghost; });
    });
  }

  Samples draw(double zoom) {
    TimelinePanel panel(helm_);
    Samples samples;
    for (int frame = 0; frame < 300; ++frame) {
      if (frame == 1) panel.zoom(zoom);
      workspace_.update();
      samples.push_back(milliseconds_for([&] {
        ImGui::NewFrame();
        helm_.begin_frame();
        widgets::begin_area("strip", {}, strip);
        panel.draw();
        ImGui::End();
        ImGui::Render();
      }));
      FontAtlas::shared().supply(*ImGui::GetDrawData());
    }
    return samples;
  }

  void show_states() { runner().desk().set_wishes({.states = Unfolded()}); }

 private:
  Runner& runner() { return workspace_.runner(); }

  void await(const std::function<bool()>& holds) {
    while (!holds()) {
      std::unique_lock lock(mutex_);
      if (!news_.wait_for(lock, std::chrono::minutes(1), [this] { return std::exchange(has_news_, false); }))
        throw Error("the game does not answer");
    }
  }
  /// The overview is the last that the game's thread hands over, but for the table of states.
  void await_tick(int tick) {
    await([&] {
      const std::shared_ptr<const StateTable> states = runner().desk().states();
      return runner().desk().overview().tick == tick && (!states || states->tick == tick);
    });
  }

  std::mutex mutex_;
  std::condition_variable news_;
  bool has_news_ = false;
  Workspace workspace_;
  Helm helm_;
};

void run() {
  const ScratchFolder folder;
  for (const char* variable : {"XDG_CACHE_HOME", "XDG_STATE_HOME"})
    setenv(variable, (folder / "home").c_str(), 1);
  std::filesystem::copy_file(TOCO_SOURCE_DIR "/examples/pong.toco", folder / "pong.toco");
  ImGui::CreateContext();
  ImGui::GetIO().IniFilename = nullptr;
  ImGui::GetIO().DisplaySize = strip;
  theme::apply(1);

  Bench bench(folder / "pong.toco");
  bench.play();
  std::mt19937 random(2);
  const auto anywhere = [&](int) { return static_cast<int>(random() % ticks); };
  fmt::print("{:<48}{:>9}{:>9}{:>9}\n", "Milliseconds", "median", "95%", "worst");
  report("seek to picture, dragging backward",
         bench.seek([](int k) { return ticks - 2 - k * (ticks / seeks); }), frame_milliseconds);
  report("seek to picture, dragging forward", bench.seek([](int k) { return k * (ticks / seeks); }),
         frame_milliseconds);
  report("seek to picture, at random", bench.seek(anywhere), frame_milliseconds);
  report("drawing the timeline, all of it", bench.draw(1), 2);
  report("drawing the timeline, zoomed 8 times", bench.draw(8), 2);
  const double replay = bench.replay();
  bench.show_states();
  report("seek at random, with the ghost and the states", bench.seek(anywhere), frame_milliseconds);
  fmt::print("{:<48}{:>9.0f}\n", "replaying all of it beside its ghost", replay);
}

}  // namespace
}  // namespace toco::editor::time

int main() {
  int status = 0;
  try {
    toco::editor::time::run();
  } catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    status = 1;
  }
  std::fflush(nullptr);
  std::quick_exit(status);
}

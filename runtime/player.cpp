#include "runtime/player.h"

#include <algorithm>
#include <chrono>
#include <thread>
#include <utility>

#include "runtime/draw/painter.h"
#include "runtime/draw/png.h"
#include "runtime/draw/viewport.h"
#include "runtime/graphics.h"
#include "runtime/time_controls.h"
#include "runtime/time_step.h"
#include "runtime/vulkan/offscreen.h"
#include "runtime/window.h"
#include "vm/error.h"

namespace toco {
namespace {

using Clock = std::chrono::steady_clock;

/// However slowly a game ticks, its window answers this often.
constexpr TimeStep::Seconds longest_sleep{0.05};
/// A device that takes the place of a failed one, and fails within this time itself, ends the run.
constexpr std::chrono::seconds device_trial{5};

/// The game goes on on the CPU, and is drawn by a new device.
void replace_device(Session& session, Graphics& graphics, const DeviceFailure& failure, const GpuWish& wish) {
  if (session.machine().gpu() != nullptr) {
    session.machine().lose_gpu(failure);
  } else if (wish.warn) {
    wish.warn(std::string(failure.what()) + "; starting it again");
  }
  session.use_gpu(nullptr);
  graphics.restart();
}

const OutputSlot& screen_for_screenshot(const Machine& machine) {
  const OutputSlot* screen = machine.find_output("screen");
  if (screen == nullptr) {
    throw Error("there is nothing to take a screenshot of: the program has no `out screen` (see std.draw)");
  }
  return *screen;
}

}  // namespace

void play(Session& session, const PlayOptions& options) {
  const Machine& machine = session.machine();
  if (options.screenshot) screen_for_screenshot(machine);
  Transport transport(session, options.transport);
  TimeControls controls(transport);
  Game& game = transport.game();
  Window window(
      options.title,
      ", or add --headless --ticks N to run with no window, and --screenshot FILE.png to see the picture");
  Graphics graphics(window);
  choose_gpu(session, {options.gpu.forced, options.gpu.warn, graphics.device()});
  game.draw_on(graphics.device().get());
  Painter painter;

  // The first picture gives the window its proportions.
  const auto interrupted = [&] { return options.interrupted && options.interrupted(); };
  for (bool drawn = false; !drawn;) {
    try {
      transport.advance(1, window.pixels(), true);
      drawn = true;
    } catch (const Cancelled&) {
      if (session.history() == nullptr || interrupted()) throw;
    }
  }
  if (options.paused) transport.set_mode(Transport::Mode::Paused);
  window.show(natural_size(game.picture().canvas));

  TimeStep time_step(TimeStep::Seconds(machine.dt()));
  Clock::time_point last = Clock::now();
  Clock::time_point on_trial_until = last;
  while (!transport.finished() && !window.closed() && !interrupted()) {
    // Sleeping sets the pace, since presenting does not wait when there is no vsync or nothing to show.
    std::this_thread::sleep_for(std::min(time_step.until_next_tick(), longest_sleep) - (Clock::now() - last));
    try {
      window.poll(game.input(), controls);
      controls.follow_pointer();
      const Clock::time_point now = Clock::now();
      const TimeStep::Seconds elapsed = now - std::exchange(last, now);
      transport.notices().pass(elapsed);
      transport.advance(time_step.advance(elapsed), window.pixels(),
                        window.visible() || options.screenshot.has_value());
    } catch (const Cancelled&) {
      if (!machine.is_whole() && (session.history() == nullptr || interrupted())) throw;
      if (!machine.is_whole()) session.seek(machine.tick());
    }

    if (!window.visible()) continue;
    try {
      const PixelSize size = graphics.presenter().prepare(window.pixels());
      if (!size.empty())
        graphics.presenter().present(painter.paint(game.picture(), size, controls.draw(size)));
    } catch (const DeviceFailure& failure) {
      if (Clock::now() < std::exchange(on_trial_until, Clock::now() + device_trial)) throw;
      game.draw_on(nullptr);
      replace_device(session, graphics, failure, options.gpu);
    }
  }

  if (options.screenshot) {
    write_png(vulkan::draw_offscreen(*graphics.device(), painter.paint(game.picture(), window.pixels())),
              *options.screenshot);
  }
  // Some drivers cannot end a device once its display is closed.
  session.use_gpu(nullptr);
}

void save_screenshot(const Machine& machine, const std::filesystem::path& path) {
  const OutputSlot& screen = screen_for_screenshot(machine);
  Picture picture;
  if (!read_screen(machine, screen, ScreenPort(*screen.type, machine.info().shaders), device_of(machine),
                   picture)) {
    throw Error(
        "there is nothing to take a screenshot of: `screen` was absent on the last tick; change --ticks");
  }
  Painter painter;
  const DrawList& list = painter.paint(picture, natural_size(picture.canvas));
  if (const vulkan::Device* own = device_of(machine))
    return write_png(vulkan::draw_offscreen(*own, list), path);
  const vulkan::Instance instance;
  write_png(vulkan::draw_offscreen(vulkan::Device(instance), list), path);
}

}  // namespace toco

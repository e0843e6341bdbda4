#include "runtime/player.h"

#include <algorithm>
#include <chrono>
#include <exception>
#include <optional>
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
/// A display with fewer frames than this to a tick counts as having the game's own rate.
constexpr double least_blended_ratio = 1.1;
/// The part of a frame's time that is slept. Where there is vsync, that takes the rest and sets the pace.
constexpr double slept_part = 0.95;

/// Some drivers cannot end a device once its display is closed. This takes the window's device from the
/// session before then, also when an error ends the run.
class DeviceLoan {
 public:
  DeviceLoan(Session& session, const GpuWish& wish) : session_(&session) { choose_gpu(session, wish); }
  DeviceLoan(const DeviceLoan&) = delete;
  DeviceLoan& operator=(const DeviceLoan&) = delete;
  ~DeviceLoan() {
    try {
      if (session_ != nullptr) end();
    } catch (const std::exception&) {
      // The error that ends the run is the one to report.
    }
  }

  /// @throws what `Session::use_gpu` does.
  void end() { std::exchange(session_, nullptr)->use_gpu(nullptr); }

 private:
  Session* session_;
};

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

/// The time from one frame to the next, if there are to be frames between the ticks.
std::optional<TimeStep::Seconds> blended_frame(Transport& transport, const Window& window,
                                               const PlayOptions& options) {
  // A screenshot is of a tick, and a recording has its pictures as they were computed.
  if (!transport.game().can_blend() || transport.mode() != Transport::Mode::Live || !window.visible() ||
      options.screenshot || options.transport.replay != nullptr)
    return std::nullopt;
  const int rate = options.frame_rate ? *options.frame_rate : window.refresh_rate();
  if (rate * static_cast<double>(transport.session().machine().dt()) < least_blended_ratio)
    return std::nullopt;
  return TimeStep::Seconds(1.0 / rate);
}

/// Makes the window what the program asks for. The user has the mouse back whenever it is not being played.
void follow_requests(Transport& transport, Window& window) {
  Game& game = transport.game();
  const bool recorded = transport.options().replay != nullptr;
  WindowChanges changes = game.window().take_changes();
  window.change(recorded ? WindowChanges{.title = std::move(changes.title)} : changes);
  const bool played = !recorded && transport.mode() == Transport::Mode::Live;
  window.set_cursor(played ? std::string_view(game.window().cursor()) : "arrow");
  window.set_typing(played && game.takes_text());
  if (!recorded && game.takes_pads()) window.controllers().listen(true);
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
  DeviceLoan loan(session, {options.gpu.forced, options.gpu.warn, graphics.device()});
  game.draw_on(graphics.device().get());
  Painter painter(Patience::Stream);

  game.set_window_status({.monitors = window.status().monitors});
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
  window.show(natural_size(game.picture().canvas),
              options.transport.replay == nullptr ? game.window().take_changes() : WindowChanges());

  TimeStep time_step(TimeStep::Seconds(machine.dt()));
  Clock::time_point last = Clock::now();
  Clock::time_point on_trial_until = last;
  while (!transport.finished() && !window.closed() && !interrupted()) {
    // A snapshot brings its own rate.
    if (const TimeStep::Seconds tick(machine.dt()); tick != time_step.tick()) time_step = TimeStep(tick);
    // Sleeping sets the pace, since presenting does not wait when there is no vsync or nothing to show.
    const std::optional<TimeStep::Seconds> frame = blended_frame(transport, window, options);
    const TimeStep::Seconds wait = frame ? *frame * slept_part : time_step.until_next_tick();
    std::this_thread::sleep_for(std::min(wait, longest_sleep) - (Clock::now() - last));
    try {
      follow_requests(transport, window);
      window.poll(game.input(), controls);
      game.set_window_status(window.status());
      controls.follow_pointer();
      const Clock::time_point now = Clock::now();
      const TimeStep::Seconds elapsed = now - std::exchange(last, now);
      transport.notices().pass(elapsed);
      const int ticks = time_step.advance(elapsed);
      const bool blends = frame && transport.mode() == Transport::Mode::Live;
      game.set_fraction(blends ? time_step.fraction(*frame, true) : 1);
      transport.advance(ticks, window.pixels(), window.visible() || options.screenshot.has_value());
      if (blends && ticks == 0) game.redraw(time_step.fraction(*frame, false));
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
    write_png(vulkan::draw_offscreen(*graphics.device(), Painter().paint(game.picture(), window.pixels())),
              *options.screenshot);
  }
  loan.end();
}

void save_screenshot(const Machine& machine, const std::filesystem::path& path) {
  const OutputSlot& screen = screen_for_screenshot(machine);
  Picture picture;
  if (!read_screen(machine, screen, ScreenPort(*screen.type, machine.info().shaders, machine.info().assets),
                   device_of(machine), picture)) {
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

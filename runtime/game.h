#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>

#include "runtime/draw/picture.h"
#include "runtime/input/input_ports.h"
#include "runtime/input/input_queue.h"
#include "runtime/screen.h"
#include "runtime/window_ports.h"
#include "vm/machine.h"

namespace toco {

/// A machine joined to input events and to a picture. It needs no window, clock or Vulkan, so it can be shown
/// in a window of its own or in a texture. It follows the machine from one program to another.
class Game {
 public:
  using Hook = std::function<void()>;
  /// Runs one new tick. It is given a function that sets the inputs, as `Session::step` is.
  using Stepper = std::function<void(const std::function<void(bool jumped)>&)>;

  /// `machine` must outlive the game. The hooks, which may be empty, run just before and after each `step`.
  /// @throws Error if `screen` has the wrong type.
  explicit Game(Machine& machine, Hook before_tick = {}, Hook after_tick = {});

  /// @throws Error if the program has a `screen` that cannot be drawn.
  static void check_screen(const ProgramInfo& program);

  /// Where the host puts its events. Positions are in the pixels of `run`'s `target`.
  InputQueue& input() { return input_; }

  /// Whether the program has a use for controllers, and for typed text now.
  [[nodiscard]] bool takes_pads() const { return ports_.takes_pads(); }
  [[nodiscard]] bool takes_text() const { return ports_.takes_text() && window_.allows_typing(); }

  /// What new ticks have asked of the window, and what later ones are told of it.
  WindowRequests& window() { return window_; }
  void set_window_status(const WindowStatus& status) { status_ = status; }

  /// From now on, arrays that this device has stay there, and pictures are for it and this thread alone.
  void draw_on(const vulkan::Device* device) { drawer_ = device; }

  /// Runs one frame's ticks. Only the last computes `screen`, and only if `draw` is set. But once `screen`
  /// has been absent every tick computes it, since any of them may give the picture that stays.
  /// Without `stepper`, it steps the machine itself. A tick that quits is the last.
  void run(std::int64_t ticks, PixelSize target, bool draw, const Stepper& stepper = {});

  /// Whether the program has pictures between its ticks; see std.frames.
  [[nodiscard]] bool can_blend() const;
  /// Has the last tick of each `run` drawn as it is that far on its way from the tick before. At 1, or if the
  /// program cannot blend, the picture is the tick's own.
  void set_fraction(float fraction) { fraction_ = fraction; }
  /// Takes the picture that far on the way to the coming tick, and changes nothing else. False if there is
  /// none.
  bool redraw(float fraction);

  /// Takes the picture of the past tick that `move` puts the machine after. No hook runs.
  void revisit(const Hook& move);

  /// The last `screen` that was present; a notice if the program has no such output.
  [[nodiscard]] const Picture& picture() const { return picture_; }
  /// Changes whenever `picture` is replaced.
  [[nodiscard]] std::uint64_t picture_version() const { return picture_version_; }

 private:
  void follow_program();
  void want_screen(bool wanted);
  bool read_screen();

  Machine* machine_;
  Hook before_tick_;
  Hook after_tick_;
  InputQueue input_;
  InputPorts ports_;
  std::shared_ptr<Program> program_;  ///< The one that `screen_` is of.
  const OutputSlot* screen_ = nullptr;
  std::optional<ScreenPort> reader_;
  const vulkan::Device* drawer_ = nullptr;
  Picture picture_;
  std::uint64_t picture_version_ = 0;
  bool screen_was_absent_ = false;
  WindowRequests window_;
  WindowStatus status_;
  float fraction_ = 1;
  bool blends_ = false;  ///< The program uses std.frames, and no redraw of it has failed.
};

}  // namespace toco

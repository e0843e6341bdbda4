// What live runs and replays share.
#pragma once

#include <cstdint>
#include <functional>

#include "player/run_options.h"
#include "runtime/devices.h"
#include "runtime/player.h"

namespace toco::player {

/// Has the machine compute the outputs that are printed, or not, and the same for `screen`. It computes no
/// other.
void want_outputs(Machine& machine, bool printed, bool screen);

/// Finds what would stop the files of the options from being written, before a run that may be long.
/// @throws Error
void check_outputs(const RunOptions& options);

/// What the options ask of the GPU.
GpuWish gpu_wish(const RunOptions& options);

/// What the options ask of sound and the log. It has no files, which only a live run may use.
DeviceOptions device_options(const RunOptions& options);

/// Calls `step` for each of the ticks, prints their lines, and takes the screenshot. With
/// `ends_at_quit` it stops after a tick that quits, and `step` must not change the program.
void play_headless(const RunOptions& options, Session& session, std::int64_t ticks,
                   const std::function<void()>& step, bool ends_at_quit = false);

/// Plays in a window, and prints the lines of new ticks.
void play_in_window(const RunOptions& options, Session& session, PlayOptions play_options);

/// Calls `play`, which Ctrl+C may stop, and then saves the snapshot and finishes the recording and the
/// devices. Gives the exit status.
int play_and_finish(const RunOptions& options, Session& session, const std::function<void()>& play);

}  // namespace toco::player

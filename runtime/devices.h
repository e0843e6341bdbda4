// The devices that every host gives a game: sound, files and the log.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>

#include "runtime/files/access.h"
#include "runtime/log_device.h"

namespace toco {

class Session;
struct ProgramInfo;

struct DeviceOptions {
  /// Someone is playing, in real time: sound goes to the speakers, and no tick waits for a file or an asset.
  /// Otherwise nothing depends on timing.
  bool live = false;
  /// False if another machine has the speakers, as the predicted one of a network game does.
  bool speakers = true;
  /// Where to write the mix of `out sound`.
  std::optional<std::filesystem::path> wav;
  /// What `out files` may reach. A replay has none, since its recording holds what was read.
  std::optional<FileAccess> files;
  /// Takes the entries of `out log`. May be empty.
  LogSink log;
  /// Hears of faults that the run outlives, in a sentence with no full stop. May be empty. Like `log`, it is
  /// called on the thread that runs the ticks.
  std::function<void(const std::string&)> warn;
  /// How many ticks a sync test rolls back, if there is one; see sync_test.h.
  std::optional<std::int32_t> sync_test;
};

/// Attaches them. They cost next to nothing until a program has their ports, which an edit may add. The host
/// ends the run with `Session::finish_devices`.
/// @throws Error if `wav` cannot be created, or a path that `files` allows does not exist.
void attach_devices(Session& session, const DeviceOptions& options);

/// False if they would have nothing to do, so that a run of this one program can do without a `Session`.
bool needs_devices(const ProgramInfo& program, const DeviceOptions& options);

}  // namespace toco

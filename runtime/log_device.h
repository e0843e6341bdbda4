#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>

#include "runtime/device.h"

namespace toco {

/// One item of `out log`; see std.log.
struct LogEntry {
  enum class Level : std::uint8_t { Info, Warning, Error };
  Level level = Level::Info;
  std::int32_t tick = 0;
  std::string message;  ///< Any bytes.
};

using LogSink = std::function<void(const LogEntry&)>;

/// For a terminal: `[tick 12] warning: no ground`. It has no line end.
std::string to_string(const LogEntry& entry);

/// The device of `out log`. Of one tick's entries it passes on the first 100, and then how many were left.
std::shared_ptr<PortDevice> make_log_device(LogSink sink);

}  // namespace toco

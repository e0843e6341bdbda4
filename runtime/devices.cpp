#include "runtime/devices.h"

#include "runtime/session.h"
#include "vm/std_ports.h"

namespace toco {

void attach_devices(Session& session, const DeviceOptions& options) {
  if (options.log) session.attach(make_log_device(options.log));
}

bool needs_devices(const ProgramInfo& program, const DeviceOptions& options) {
  const auto has = [&](std::string_view port) { return find_std_port(program, port) != nullptr; };
  return options.wav || (options.live && has("sound")) || (options.files && has("files")) ||
         (options.log && has("log"));
}

}  // namespace toco

#include "runtime/devices.h"

#include <algorithm>

#include "runtime/files/files_device.h"
#include "runtime/session.h"
#include "runtime/sound/speakers.h"
#include "runtime/sound/wav.h"
#include "runtime/sync_test.h"
#include "vm/std_ports.h"

namespace toco {
namespace {

/// Whether it is one request of std.files or std.log, where the device takes an array of them.
bool lacks_brackets(const OutputSlot& output) {
  return (output.name == "files" || output.name == "log") &&
         output.type->find("std_" + output.name) != nullptr;
}

}  // namespace

void attach_devices(Session& session, const DeviceOptions& options) {
  for (const OutputSlot& output : session.machine().info().outputs) {
    if (lacks_brackets(output) && options.warn)
      options.warn("`out " + output.name + "` does nothing, since it is one request; put `[ ]` around it");
  }
  // First what may be refused, so that no file is made in vain.
  if (options.files) session.attach(files::make_device(*options.files, options.live, options.warn));
  if (options.wav) session.attach(sound::make_wav_writer(*options.wav, options.warn));
  if (options.live && options.speakers) session.attach(sound::make_speakers(options.warn));
  if (options.log) session.attach(make_log_device(options.log));
  // Last, so that the others have taken the tick on which it fails.
  if (options.sync_test) attach_sync_test(session, *options.sync_test);
}

bool needs_devices(const ProgramInfo& program, const DeviceOptions& options) {
  const auto has = [&](std::string_view port) { return find_std_port(program, port) != nullptr; };
  return options.wav || options.sync_test || (options.live && has("sound")) ||
         (options.files && has("files")) || (options.log && has("log")) ||
         std::ranges::any_of(program.outputs, lacks_brackets);
}

}  // namespace toco

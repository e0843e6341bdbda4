#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <string>

#include "runtime/device.h"

namespace toco::sound {

/// The device that writes the mix of `out sound` to a WAV file: 16-bit stereo, with each new tick's frames
/// and no others. Its bytes depend only on the ticks. `warn` may be empty.
/// @throws Error if the file cannot be created. `take` and `finish` throw if it cannot be written.
std::shared_ptr<PortDevice> make_wav_writer(const std::filesystem::path& path,
                                            const std::function<void(const std::string&)>& warn);

}  // namespace toco::sound

#pragma once

#include <functional>
#include <memory>
#include <string>

#include "runtime/device.h"

namespace toco::sound {

/// The device that plays `out sound` on the sound card, which it opens when a program first has that output.
/// If there is none, `warn` hears so once, and the game runs silent. `warn` may be empty.
std::shared_ptr<PortDevice> make_speakers(const std::function<void(const std::string&)>& warn);

/// The same for a machine that predicts, and rolls back. It must be given every tick, also those that run
/// again, and no sound is then doubled or lost; see `Conductor::read_predicted`. It takes no notice of
/// `jumped`.
std::shared_ptr<PortDevice> make_predicting_speakers(const std::function<void(const std::string&)>& warn);

}  // namespace toco::sound

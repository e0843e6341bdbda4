#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <string>

#include "runtime/device.h"

namespace toco {

/// The device of std.actions. It carries out `out controls`, keeps each player's profile, and feeds them to
/// `actions.settings`. That input is recorded like any other, so a replay needs no profile.
///
/// The profiles are files in `folder`, which it follows as they are edited. With an empty `folder` they last
/// for the run. `warn` hears of faults, in a sentence with no full stop.
///
/// A network game gives `seat`, which tells this machine's player or is negative. That player has the first
/// profile and the first item of `actions.settings`, and requests for the others are passed over.
std::shared_ptr<PortDevice> controls_device(std::filesystem::path folder,
                                            std::function<void(const std::string&)> warn,
                                            std::function<int()> seat = {});

}  // namespace toco

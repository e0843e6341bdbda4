#pragma once

#include <functional>
#include <string>

#include "player/options.h"

namespace toco::player {

/// All of a `main`: reads the command line by the table that `describe` gives, runs what it asks for, prints
/// what that throws, and ends the process. `version` is the line that `--version` prints.
///
/// An option whose value is called `[N]` takes the next word only if that is a number, and otherwise reads an
/// empty one.
[[noreturn]] void run_main(int argc, char** argv, const std::string& version,
                           const std::function<Command()>& describe);

}  // namespace toco::player

#pragma once

#include "vm/error.h"

namespace toco::suite {

/// A test ran, and saw something else than it should. `what()` may have several lines. Any other `Error`
/// means that it could not run, which `--update` does not mend.
class Failure : public Error {
 public:
  using Error::Error;
};

}  // namespace toco::suite

#pragma once

#include <cstdint>
#include <string>

#include "vm/error.h"

namespace toco::files {

/// As `Status` in std.files.
enum class Status : std::uint8_t { Ok, Missing, Denied, Malformed, Failed };

/// Why a request failed. `what()` is the cause alone, without the path.
class Failure : public Error {
 public:
  Failure(Status kind, const std::string& cause) : Error(cause), status(kind) {}
  Status status;
};

}  // namespace toco::files

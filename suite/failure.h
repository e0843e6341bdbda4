#pragma once

#include <cstdint>
#include <optional>

#include "compiler/compile.h"
#include "vm/error.h"

namespace toco::suite {

/// A test ran, and saw something else than it should. `what()` may have several lines. Any other `Error`
/// means that it could not run, which `--update` does not mend.
class Failure : public Error {
 public:
  explicit Failure(const std::string& message, std::optional<std::int32_t> on = {},
                   std::optional<NodeRef> where = {})
      : Error(message), tick(on), expect(where) {}

  std::optional<std::int32_t> tick;
  std::optional<NodeRef> expect;  ///< The first that failed.
};

}  // namespace toco::suite

#pragma once

#include <cstddef>
#include <set>
#include <string>

#include "vm/asset.h"
#include "vm/store/recording.h"

namespace toco {

/// The assets that a recording carries, so that it plays anywhere. Each is there once, under the key `assets`
/// of the first program that names it.
class Luggage {
 public:
  /// Assets past this are left out, and a replay looks for them beside the recording.
  static constexpr std::size_t max_bytes = std::size_t{256} << 20;

  /// The stored program, with those of its assets that are not in the recording yet and can be read.
  /// A program that is stored as no more than its hash gets none.
  store::Value pack(const store::Value& program, const Assets& assets);

  /// A cell of all the compiled forms in a recording, by path.
  static store::Value unpack(const Recording& recording);
  static store::Value without(const store::Value& program);

 private:
  std::set<std::string> packed_;
  std::size_t bytes_ = 0;
};

}  // namespace toco

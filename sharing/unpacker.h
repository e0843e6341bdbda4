#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <vector>

#include "sharing/site.h"
#include "sharing/spool.h"

namespace toco::sharing {

/// Reads values that a stranger has sent, from a spool and the project. A few records can stand for a value
/// of any size, by linking to one many times, so it counts what a value would take before that is decoded.
class Unpacker {
 public:
  /// The most memory that one value may take, with each of its parts counted as often as it occurs.
  static constexpr std::uint64_t largest_value = std::uint64_t{4} << 30;

  Unpacker(Holdings& holdings, const Spool& spool) : holdings_(holdings), spool_(spool) {}

  /// @throws Error if it is incomplete, malformed, too large or too deep, or if a record lists other links
  /// than its bytes have.
  store::Value get(const store::Hash& hash);

  /// The records of those values that the project lacks, each after all that it links to.
  [[nodiscard]] const std::vector<store::Hash>& new_records() const { return new_records_; }

 private:
  struct Piece {
    store::Value value;
    std::uint64_t weight = 0;
  };

  store::Value piece(const store::Hash& hash, int depth);
  void weigh(std::uint64_t weight);

  Holdings& holdings_;
  const Spool& spool_;
  std::map<store::Hash, Piece> pieces_;  ///< Kept for the next value, since versions have most in common.
  std::uint64_t kept_weight_ = 0;
  std::uint64_t weight_ = 0;  ///< Of the value that is being read, so far.
  std::set<store::Hash> listed_;
  std::vector<store::Hash> new_records_;
};

}  // namespace toco::sharing

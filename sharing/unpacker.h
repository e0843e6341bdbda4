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
  /// `largest_value` is as in `Site`.
  Unpacker(Holdings& holdings, const Spool& spool, std::uint64_t largest_value)
      : holdings_(holdings), spool_(spool), largest_value_(largest_value) {}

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
  std::uint64_t largest_value_;
  std::map<store::Hash, Piece> pieces_;  ///< Kept for the next value, since versions have most in common.
  std::uint64_t kept_weight_ = 0;
  std::uint64_t weight_ = 0;  ///< Of the value that is being read, so far.
  std::set<store::Hash> listed_;
  std::vector<store::Hash> new_records_;
};

}  // namespace toco::sharing

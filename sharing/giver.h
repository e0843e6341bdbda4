// The sending side of a transfer.
#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <set>

#include "sharing/channel.h"
#include "sharing/wares.h"

namespace toco::sharing {

/// How far a transfer is, in records and in their bytes as they are sent.
struct Traffic {
  std::uint64_t records = 0;
  std::uint64_t bytes = 0;
};
/// Hears of each step. May be empty.
using Progress = std::function<void(const Traffic&)>;

/// Sends each record at most once, and none that its wares do not lead to.
class Giver {
 public:
  /// Finds what a receiver that has `have` may lack.
  /// @throws Error as `refuse_outside` does.
  Giver(Wares wares, const Have& have);

  /// To be sent before `serve`.
  [[nodiscard]] const Offer& offer() const { return offer_; }
  [[nodiscard]] const Traffic& traffic() const { return traffic_; }

  /// Answers the receiver until it says `Done`.
  /// @throws Closed, or Error if it breaks the protocol.
  Done serve(Channel& channel, const Progress& progress = {});

 private:
  store::Record record(const Hash& hash);
  void list(std::deque<Hash> pending, const std::set<Hash>& known, std::uint64_t unasked_bytes);
  void take(Message message);

  Wares wares_;
  Holdings holdings_;
  Offer offer_;
  std::map<Hash, bool> is_due_;  ///< All that is offered; true once it has been put in `due_`.
  std::deque<Hash> due_;
  Traffic traffic_;
  std::uint64_t got_ = 0;
};

}  // namespace toco::sharing

#include "runtime/rollback/inquiry.h"

#include <fmt/core.h>

#include "runtime/rollback/shared_state.h"
#include "vm/state_hash.h"
#include "vm/store/snapshot.h"
#include "vm/store/snapshot_difference.h"

namespace toco::rollback {

Inquiry::Inquiry(const Journal& journal, Machine& host, std::int32_t tick)
    : tick_(tick),
      hash_(journal.hash_after(tick).value()),
      take_(journal.take_from(tick)),
      present_(store::take_snapshot(host)),
      machine_(host.program(), {.threads = 1, .memory_limit = host.heap().limit()}),
      feeder_(take_) {
  store::restore_snapshot(machine_, take_.snapshot);
  machine_.mute(true);
}

std::optional<Inquiry::Result> Inquiry::step() {
  feeder_.feed(machine_);
  machine_.step();
  if (machine_.tick() == tick_ + 1 && static_cast<std::uint32_t>(StateHasher(machine_).hash()) == hash_)
    return Result{.packed_state = pack_shared_state(machine_)};
  if (machine_.tick() < take_.end) return std::nullopt;
  // The host is the one that went wrong, and only its present state is left to show how.
  std::string finding = "the host's state does not follow from its inputs";
  if (const auto found = store::first_state_difference(present_, store::take_snapshot(machine_))) {
    finding += fmt::format("; after tick {}, `{}` is {} on the host and {} in a replay", take_.end - 1,
                           found->path, found->left, found->right);
  }
  return Result{.finding = finding};
}

}  // namespace toco::rollback

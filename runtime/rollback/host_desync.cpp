// The part of `Host` that answers a guest whose state differs. That may be a lie, so it costs the others
// little, and the host never reads a guest's state.
#include <fmt/core.h>

#include <utility>

#include "runtime/rollback/host.h"

namespace toco::rollback {
namespace {

using namespace std::chrono_literals;

constexpr int most_recordings = 4;
/// What an inquiry takes at a time.
constexpr Time slice = 1ms;
constexpr int most_ticks = 64;

}  // namespace

void Host::take_desync(PeerId id, Guest& guest, std::int32_t tick) {
  enter(guest, Stage::Differing);
  guest.desync = tick;
  release_seat(guest, false);
  if (!journal_.hash_after(tick)) return conclude(id, guest, "the host does not have that tick", false);
  if (recordings_++ < most_recordings) save_evidence(tick, "host");
  differing_.push_back(id);
}

void Host::inquire() {
  const auto is_over = [this](PeerId id) {
    const auto found = guests_.find(id);
    return found == guests_.end() || found->second.stage != Stage::Differing;
  };
  if (!differing_.empty() && is_over(differing_.front())) inquiry_.reset();
  std::erase_if(differing_, is_over);
  if (differing_.empty()) return;

  const PeerId id = differing_.front();
  Guest& guest = guests_.at(id);
  std::optional<Inquiry::Result> result;
  try {
    if (!inquiry_ && !journal_.hash_after(guest.desync)) throw Error("the host no longer has that tick");
    if (!inquiry_) inquiry_.emplace(journal_, session_->machine(), guest.desync);
    const Time until = now() + slice;
    for (int tick = 0; !result && tick < most_ticks && now() <= until; ++tick) result = inquiry_->step();
  } catch (const Error& error) {
    result = {.finding = error.what()};
  }
  if (!result) return;
  inquiry_.reset();
  differing_.pop_front();
  if (!result->finding.empty()) return conclude(id, guest, result->finding, false);
  guest.upload = Upload(std::make_shared<std::string>(std::move(result->packed_state)));
}

void Host::conclude(PeerId id, Guest& guest, const std::string& finding, bool its_own) {
  complain(fmt::format("desync: {} reports another state than the host's, first after tick {}: {}",
                       guest.name, guest.desync, finding));
  if (!its_own) link_->send(id, network::Lane::Control, write_message(Finding{finding}));
  dismiss(id, guest, Farewell::Kind::Refused, "the states differ");
}

}  // namespace toco::rollback

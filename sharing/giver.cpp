#include "sharing/giver.h"

#include <algorithm>
#include <iterator>
#include <limits>
#include <utility>

#include "sharing/outside.h"

namespace toco::sharing {
namespace {

using versions::Version;

/// The bytes that `Appetite::Little` stands for: the records of a few edits.
constexpr std::uint64_t little = std::uint64_t{64} << 10;

}  // namespace

Giver::Giver(Wares wares, const Have& have)
    : wares_(std::move(wares)),
      holdings_(wares_.project),
      offer_{.branch = wares_.branch, .branches = wares_.branches, .state = wares_.state} {
  std::vector<Version> ours;
  std::vector<Version> theirs;
  holdings_.read([&](const store::Transaction& view) {
    std::vector<Hash> tips;
    for (const auto& [name, tip] : wares_.branches) tips.push_back(tip);
    ours = versions::history(view, tips);
    std::vector<Hash> common;
    std::ranges::copy_if(have.versions, std::back_inserter(common),
                         [&](const Hash& id) { return versions::has_version(view, id); });
    theirs = versions::history(view, common);
    std::set<Hash> their_ids;
    for (const Version& version : theirs) their_ids.insert(version.id);
    std::erase_if(ours, [&](const Version& version) { return their_ids.contains(version.id); });
    if (!wares_.allow_outside) refuse_outside(view, ours);
  });

  std::set<Hash> named;
  std::vector<Hash> their_programs;
  std::vector<Hash> their_assets;
  const auto name = [&](const Hash& hash, std::vector<Hash>& list) {
    const bool is_new = named.insert(hash).second;
    if (is_new) list.push_back(hash);
    return is_new;
  };
  for (const Version& version : theirs) {
    name(version.state.program, their_programs);
    for (const auto& [path, asset] : version.state.assets) name(asset, their_assets);
  }
  bool has_new_assets = false;
  for (const Version& version : ours) {
    name(version.id, offer_.values);
    name(version.state.program, offer_.values);
    for (const auto& [path, asset] : version.state.assets) has_new_assets |= name(asset, offer_.values);
  }

  // Their values are read only where new ones may have parts in common with them.
  std::vector<Hash> pending = offer_.values.empty() ? std::vector<Hash>{} : std::move(their_programs);
  if (has_new_assets) pending.insert(pending.end(), their_assets.begin(), their_assets.end());
  std::set<Hash> known;
  while (!pending.empty()) {
    const Hash hash = pending.back();
    pending.pop_back();
    if (known.insert(hash).second) std::ranges::copy(record(hash).links, std::back_inserter(pending));
  }

  // With no version in common, or of a state, there is no telling what they have.
  const std::uint64_t all =
      have.appetite == Have::Appetite::All ? std::numeric_limits<std::uint64_t>::max() : 0;
  list({offer_.values.begin(), offer_.values.end()}, known,
       have.appetite == Have::Appetite::Little && !theirs.empty() ? little : all);
  if (wares_.state) list({*wares_.state}, known, all);
  offer_.unasked = due_.size();
}

store::Record Giver::record(const Hash& hash) {
  const auto loose = wares_.loose.find(hash);
  return loose != wares_.loose.end() ? loose->second : holdings_.get(hash);
}

/// Offers these and all below them. Breadth first, so that each is due after a record that links to it.
void Giver::list(std::deque<Hash> pending, const std::set<Hash>& known, std::uint64_t unasked_bytes) {
  for (; !pending.empty(); pending.pop_front()) {
    const Hash hash = pending.front();
    if (known.contains(hash) || is_due_.contains(hash)) continue;
    const store::Record found = record(hash);
    offer_.bytes += size_of(found);
    const bool unasked = offer_.bytes <= unasked_bytes;
    is_due_[hash] = unasked;
    if (unasked) due_.push_back(hash);
    pending.insert(pending.end(), found.links.begin(), found.links.end());
  }
}

void Giver::take(Message message) {
  if (const Got* got = std::get_if<Got>(&message)) {
    if (got->bytes <= got_ || got->bytes > traffic_.bytes) throw Error("a receipt is for what was not sent");
    got_ = got->bytes;
    return;
  }
  const Want want = expect<Want>(std::move(message));
  if (want.hashes.empty()) throw Error("nothing was asked for");
  for (const Hash& hash : want.hashes) {
    const auto offered = is_due_.find(hash);
    if (offered == is_due_.end()) throw Error("a value was asked for that is not offered");
    if (std::exchange(offered->second, true)) throw Error("a value was asked for twice");
    due_.push_back(hash);
  }
}

Done Giver::serve(Channel& channel, const Progress& progress) {
  while (true) {
    const bool may_send = !due_.empty() && traffic_.bytes - got_ < parcel_window;
    if (!may_send || channel.has_message()) {
      Message message = channel.receive();
      if (Done* done = std::get_if<Done>(&message)) return std::move(*done);
      take(std::move(message));
      continue;
    }
    Parcel parcel{store::seal(due_.front(), record(due_.front()).content())};
    due_.pop_front();
    ++traffic_.records;
    traffic_.bytes += parcel.sealed.size();
    channel.send(std::move(parcel));
    if (progress) progress(traffic_);
  }
}

}  // namespace toco::sharing

#include "sharing/wares.h"

#include <algorithm>
#include <span>
#include <vector>

#include "vm/store/memo.h"
#include "vm/store/pieces.h"

namespace toco::sharing {
namespace {

using store::Hash;
using store::Transaction;
using store::Value;
using versions::Version;

/// The first of the versions that has this program. Their hashes do not tell, as for `store::are_equal`.
std::size_t position_of(const Transaction& view, std::span<const Version> versions, const Value& program) {
  store::Memo memo;
  const auto found = std::ranges::find_if(
      versions, [&](const Version& each) { return memo.get(view, each.state.program) == program; });
  return static_cast<std::size_t>(found - versions.begin());
}

}  // namespace

void keep_work(const Site& site) { site.open().keep("Shared"); }

Wares wares_of(const Site& site) {
  versions::Head head;
  store::Store(site.project, store::Store::Access::Read).read([&](const Transaction& view) {
    head = versions::head_of(view);
  });
  if (!head.tip()) throw Error("the current branch has no version yet; `toco commit` makes one");
  return {.project = site.project,
          .branch = std::move(head.branch),
          .branches = std::move(head.branches),
          .allow_outside = site.allow_outside};
}

void add_running_program(Wares& wares, const Site& site, const Value& program,
                         const std::optional<Hash>& earlier) {
  store::Store store(site.project, store::Store::Access::Write);
  const Hash tip = wares.branches.at(wares.branch);
  std::vector<Version> known;
  Version parent;
  store.read([&](const Transaction& view) {
    parent = versions::version_of(view, earlier && versions::has_version(view, *earlier) ? *earlier : tip);
    known = versions::history(view, {tip});
    known.push_back(parent);
  });
  std::size_t found = known.size();
  const auto look_for = [&](const Value& value) {
    store.read(
        [&](const Transaction& view) { found = position_of(view, std::span(known).first(found), value); });
  };
  // A project holds a text as it is after formatting.
  look_for(versions::program_of(modules_of(program), site.file));
  look_for(program);
  if (found == 0) return;

  wares.branch = "running";
  while (wares.branches.contains(wares.branch)) wares.branch += "-now";
  Hash& running = wares.branches[wares.branch];
  if (found < known.size()) {
    running = known[found].id;
    return;
  }
  store.write([&](Transaction& change) {
    running = versions::put_version(change, {.name = "Running",
                                             .automatic = true,
                                             .author = known[0].author,
                                             .time = known[0].time,
                                             .parents = {parent.id},
                                             .state = {change.put(program), known[0].state.assets}});
  });
}

void add_state(Wares& wares, const Value& snapshot) {
  tick_of(snapshot);
  const auto put = [&](const store::Record& record) {
    return wares.loose.emplace(store::hash_of(record.content()), record).first->first;
  };
  wares.state =
      store::encode_pieces(snapshot, [&](std::string_view bytes, std::span<const std::size_t> links) {
        return store::put_chunks(bytes, links, put);
      });
}

std::uint64_t tick_of(const Value& snapshot) {
  if (snapshot.kind() != store::Kind::Cell || snapshot.find("snapshot") == nullptr)
    throw store::Damaged("the state is no snapshot");
  return snapshot.at("tick").as_natural();
}

}  // namespace toco::sharing

#include "sharing/wares.h"

#include <algorithm>
#include <vector>

#include "vm/store/pieces.h"

namespace toco::sharing {
namespace {

using store::Hash;
using store::Transaction;
using store::Value;
using versions::Version;

Hash hash_of_value(const Value& value, std::map<Hash, store::Record>* records = nullptr) {
  const auto put = [&](const store::Record& record) {
    const Hash hash = store::hash_of(record.content());
    if (records != nullptr) records->emplace(hash, record);
    return hash;
  };
  return store::encode_pieces(value, [&](std::string_view bytes, std::span<const std::size_t> links) {
    return store::put_chunks(bytes, links, put);
  });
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
  const auto version_with = [&](const Value& value) {
    return std::ranges::find(known, hash_of_value(value),
                             [](const Version& each) { return each.state.program; });
  };
  auto found = version_with(program);
  // A project holds a text as it is after formatting.
  if (found != known.begin())
    found = std::min(found, version_with(versions::program_of(modules_of(program), site.file)));
  if (found == known.begin()) return;

  wares.branch = "running";
  while (wares.branches.contains(wares.branch)) wares.branch += "-now";
  Hash& running = wares.branches[wares.branch];
  if (found != known.end()) {
    running = found->id;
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
  wares.state = hash_of_value(snapshot, &wares.loose);
}

std::uint64_t tick_of(const Value& snapshot) {
  if (snapshot.kind() != store::Kind::Cell || snapshot.find("snapshot") == nullptr)
    throw store::Damaged("the state is no snapshot");
  return snapshot.at("tick").as_natural();
}

}  // namespace toco::sharing

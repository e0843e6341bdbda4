#include "sharing/land.h"

#include <fmt/core.h>

#include <span>

#include "compiler/graph/walk.h"
#include "compiler/versions/pins.h"
#include "sharing/branches.h"
#include "sharing/inspect.h"
#include "vm/file_stamp.h"
#include "vm/text_file.h"

namespace toco::sharing {
namespace {

namespace fs = std::filesystem;
using store::Transaction;
using versions::State;

/// The latest state that came stays in the store, so that the next one needs only the chunks that differ.
constexpr std::string_view state_root = "shared/state";

void store_delivery(Transaction& change, const Delivery& delivery, const Spool& spool) {
  const auto require = [&](const Hash& hash) {
    if (!change.contains(hash)) throw Error("the project's garbage was removed meanwhile; try again");
  };
  for (const Hash& hash : delivery.records) {
    const store::Record record = spool.get(hash);
    for (const Hash& link : record.links) require(link);
    change.put_record(record);
  }
  for (const versions::Version& version : delivery.versions)
    versions::list_version(change, version.id, version.state);
}

/// The main text and a module cannot both have one file.
void refuse_taken_name(const Site& site, const std::set<std::string>& modules) {
  if (site.file == site.project || !modules.contains(site.file.filename().string())) return;
  throw Error(fmt::format("the program has a module '{}', so its main file needs another name",
                          site.file.filename().string()));
}

/// A new text must not take over the modules or libraries of a program that is in its folder already.
void refuse_clashes(const Transaction& view, const Site& site, const State& state) {
  const auto in_the_way = [](const fs::path& file) {
    return Error(
        fmt::format("'{}' is in the way; pull into an empty folder, or into a .tocodb", file.string()));
  };
  for (const auto& [name, library] : versions::libraries_in(view, state.assets)) {
    const fs::path lock = site.file.parent_path() / libraries::lock_of(name);
    if (stamp_of(lock).exists() && libraries::read_lock(read_file(lock), lock) != library.pin)
      throw in_the_way(lock);
  }
  const std::vector<StoredModule> modules = modules_of(view.get(state.program));
  for (const StoredModule& module : std::span(modules).subspan(1)) {
    const fs::path file = site.file.parent_path() / module.key;
    if (module.standard || !stamp_of(file).exists()) continue;
    if (!graph::same_graph(versions::parse_whole(decode_text(read_file(file)), file), module.graph))
      throw in_the_way(file);
  }
}

/// The name says which version and tick it is of, and is never that of another file.
fs::path save_state(const Site& site, const Hash& version, const Delivery::State& state) {
  for (int k = 1;; ++k) {
    fs::path file = site.file;
    file.replace_extension(fmt::format(".{}.{}{}.snapshot", versions::short_id(version), state.tick,
                                       k == 1 ? "" : fmt::format("-{}", k)));
    if (!stamp_of(file).exists()) {
      replace_file(file, state.bytes);
    } else if (read_file(file) != state.bytes) {
      continue;
    }
    return file;
  }
}

}  // namespace

Landing land(const Offer& offer, const Site& site, Spool& spool, bool apart) {
  Delivery delivery;
  try {
    delivery = inspect(offer, site, spool);
  } catch (const Error& fault) {
    spool.spend();
    throw Error(fmt::format("what was sent is refused: {}", fault.what()));
  }

  refuse_taken_name(site, delivery.modules);

  const std::string file = site.file.string();
  Placing placing;
  const auto intake = [&](Transaction& change, versions::Head& head, const std::optional<State>& working) {
    store_delivery(change, delivery, spool);
    if (offer.state) change.set_root(state_root, *offer.state);
    placing = place_branches(change, head, working, offer, apart, file);
    if (!working && site.file != site.project) refuse_clashes(change, site, *placing.state);
    return placing.state;
  };
  Landing landing{.warnings = site.open().take_in("Take in shared work", intake).notes};
  spool.spend();
  landing.lines = std::move(placing.lines);
  if (!delivery.state) {
    if (landing.lines.empty()) landing.lines.emplace_back("Nothing is new");
    return landing;
  }

  landing.snapshot = save_state(site, offer.branches.at(offer.branch), *delivery.state);
  landing.is_current = placing.branch_of_state.empty();
  const std::string first = landing.is_current ? ""
                                               : fmt::format("`toco branch {} {}` and ", shell_word(file),
                                                             shell_word(placing.branch_of_state));
  landing.lines.push_back(fmt::format("Go on from tick {} with {}`toco run {} --load {}`",
                                      delivery.state->tick, first, shell_word(file),
                                      shell_word(landing.snapshot->string())));
  return landing;
}

}  // namespace toco::sharing

// What a side has to give.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>

#include "sharing/site.h"

namespace toco::sharing {

/// Branches, and perhaps a state. Only what these lead to is ever sent.
struct Wares {
  std::filesystem::path project;
  std::string branch;  ///< The one that is being worked on, or that runs.
  versions::Hashes branches;
  std::optional<store::Hash> state;
  std::map<store::Hash, store::Record> loose;  ///< The records of the state, which the project lacks.
  bool allow_outside = false;                  ///< As in `Site`.
};

/// Makes an automatic version of the site's unnamed changes. Both sides then have that version, which is the
/// base of their next merge.
void keep_work(const Site& site);

/// The branches of the site's project as they stand.
Wares wares_of(const Site& site);

/// Makes `branch` one whose newest version has this program. Unless the current one does, that is a branch
/// `running`, which only these wares have. A version that has to be made for it follows `earlier`.
void add_running_program(Wares& wares, const Site& site, const store::Value& program,
                         const std::optional<store::Hash>& earlier);

/// @throws Error if it is no snapshot.
void add_state(Wares& wares, const store::Value& snapshot);

/// The tick of a snapshot.
/// @throws store::Damaged if it is none.
std::uint64_t tick_of(const store::Value& snapshot);

}  // namespace toco::sharing

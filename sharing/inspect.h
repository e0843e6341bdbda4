#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "sharing/messages.h"
#include "sharing/site.h"
#include "sharing/spool.h"

namespace toco::sharing {

/// What a transfer has brought, fit to be stored.
struct Delivery {
  struct State {
    std::uint64_t tick = 0;
    std::string bytes;  ///< Of a snapshot's file.
  };

  std::vector<Hash> records;                ///< In the spool, each after all that it links to.
  std::vector<versions::Version> versions;  ///< Those that the project lacks.
  std::set<std::string> modules;            ///< The keys of those that the new branches use.
  std::optional<State> state;
};

/// Checks the branches of an offer, before any of its records is fetched.
/// @throws Error
void check_branches(const Offer& offer);

/// Reads all that the offer's branches and state lead to, and stores nothing.
/// @throws Error if a version, program, asset or snapshot is missing or malformed, if a name could steer a
/// terminal, or if a path leaves the site's folder.
Delivery inspect(const Offer& offer, const Site& site, const Spool& spool);

}  // namespace toco::sharing

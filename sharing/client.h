// Pulling from a server, and pushing to one.
#pragma once

#include <optional>

#include "runtime/network/address.h"
#include "sharing/giver.h"
#include "sharing/land.h"
#include "sharing/token.h"

namespace toco::sharing {

struct Transfer {
  Traffic traffic;
  Landing landing;  ///< Of a push, only the server's `lines`.
};

/// Brings the server's branches, and its state if it runs, to the site.
/// @throws Error. The same call then goes on from what has arrived.
Transfer pull(const network::Address& address, const Site& site, const Progress& progress = {});

/// Brings the site's branches to the server. With a snapshot, the current one arrives apart from the
/// server's.
/// @throws Error. The same call then goes on from what has arrived.
Transfer push(const Site& site, const network::Address& address, const Token& token,
              const std::optional<store::Value>& snapshot, const Progress& progress = {});

}  // namespace toco::sharing

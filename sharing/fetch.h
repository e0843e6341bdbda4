// The receiving side of a transfer, up to where all has arrived.
#pragma once

#include "sharing/giver.h"
#include "sharing/spool.h"

namespace toco::sharing {

/// What tells a sender how much of its history the site has.
Have have_of(const Site& site);

/// Brings all records of the offer that the project lacks into the spool. It takes only those that the offer
/// or an earlier record names, each checked by that hash.
/// @throws Closed, or Error if the sender breaks the protocol or passes a limit. The spool keeps what came.
Traffic fetch(Channel& channel, const Offer& offer, const Site& site, Spool& spool,
              const Progress& progress = {});

}  // namespace toco::sharing

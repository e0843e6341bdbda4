#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "sharing/messages.h"
#include "sharing/site.h"
#include "sharing/spool.h"

namespace toco::sharing {

/// What a transfer has changed.
struct Landing {
  std::vector<std::string> lines;  ///< Sentences, with no full stop.
  std::vector<std::string> warnings;
  std::optional<std::filesystem::path> snapshot;  ///< The file of the state, if one came.
  bool is_current = false;                        ///< The site's program is now that of the state.
};

/// Checks what `fetch` has brought, stores it and moves the branches in one transaction, and then writes the
/// files. A state becomes a new file beside the project. `apart` is as for `place_branches`.
/// @throws Error. If what came is at fault, the project is as it was, and the spool is spent.
Landing land(const Offer& offer, const Site& site, Spool& spool, bool apart);

}  // namespace toco::sharing

#pragma once

#include <optional>
#include <string>
#include <vector>

#include "compiler/versions/ledger.h"
#include "sharing/messages.h"

namespace toco::sharing {

/// What has become of an offer's branches.
struct Placing {
  /// What to go on with. There is none unless that is the sender's current version.
  std::optional<versions::State> state;
  /// For an offer with a state, if `state` is none: a branch whose newest version has the state's program.
  std::string branch_of_state;
  std::vector<std::string> lines;  ///< A sentence for each change, with no full stop.
};

/// Moves the branches of `head` by those of an offer, whose versions are in the store. A branch moves only
/// forward, and the current one only if all that is `working` is in a version. What cannot go there becomes
/// `NAME-theirs`; such a branch is used again once the new one has all of it, or it has been merged.
///
/// With `apart`, the offer's current branch always comes as such a branch. `file` is for the sentences.
Placing place_branches(const store::Transaction& view, versions::Head& head,
                       const std::optional<versions::State>& working, const Offer& offer, bool apart,
                       const std::string& file);

/// The word as a shell takes it.
std::string shell_word(const std::string& word);

}  // namespace toco::sharing

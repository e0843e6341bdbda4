// What has changed between two versions of a program, by meaning.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "compiler/versions/content.h"

namespace toco::versions {

struct Difference {
  /// `Commented` and `Moved` leave what the program does as it was.
  enum class Kind : std::uint8_t { Added, Removed, Rewired, Renamed, Changed, Commented, Moved };

  Kind kind = Kind::Changed;
  std::string module;  ///< Its key. Empty for an asset, and `libraries` for a library as a whole.
  std::string place;   ///< `fn slide / let front`. Empty at the top of a module.
  std::string what;    ///< `0.5 → 0.75`
  /// In the newer graph: the node that has changed or, if it is gone, the nearest that is left of those
  /// around it.
  graph::StableId node{};
  std::vector<graph::StableId> added;  ///< The nodes that are new with it.
  /// The statements that it concerns, from the outermost in, each by its index in the graph that has it.
  std::vector<graph::NodeIndex> old_statements;
  std::vector<graph::NodeIndex> new_statements;
  std::optional<graph::Point> old_position;  ///< Of a card that was moved or removed.
};

/// `added`, `removed` and so on.
std::string_view name_of(Difference::Kind kind);

/// In the order of the newer text. Layout of the text, and ids, make no difference.
std::vector<Difference> diff(const graph::Graph& before, const graph::Graph& after);
/// The same for each module, and then the assets. A standard module counts as a whole.
std::vector<Difference> diff(const Content& before, const Content& after);

}  // namespace toco::versions

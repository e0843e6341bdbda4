// The conflicts that a merge has left in a program.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "compiler/versions/conflict_marks.h"
#include "compiler/versions/content.h"
#include "compiler/versions/side.h"

namespace toco::versions {

struct Conflict {
  ConflictMark::Kind kind = ConflictMark::Kind::BothChanged;
  std::string module;  ///< Its key.
  graph::StableId node{};
  std::string title;  ///< `fn slide / let front`, or an asset's path.
  std::string name;   ///< `slide.front`, or an asset's path.
  /// Each side as text, or in words. Empty for one that has removed it.
  std::string ours;
  std::string theirs;
  friend bool operator==(const Conflict&, const Conflict&) = default;
};

/// In the order of the text.
std::vector<Conflict> conflicts_in(const graph::Graph& graph, const std::string& module);
std::vector<Conflict> conflicts_in(const Content& content);

/// Goes on with one side of each conflict that `chosen` is true of, and drops the other. Gives a sentence
/// that says so.
/// @throws Error if none is chosen, or if the text of their side has been edited and can no longer be read.
std::string resolve_chosen(Content& content, const std::function<bool(const Conflict&)>& chosen, Side side);

}  // namespace toco::versions

// Stable ids, and the comments at the end of a text that carry what cannot be derived from it.
//
// A node's address is the keys of the definitions around it, and its own: `fn:slide let:front call:dot~1`
// is the second call of `dot` in that `let`. Its derived id is a hash of its key and of the id of the nearest
// definition around it. Saved states are keyed by these ids, so keys and hashes must never change.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "compiler/graph/graph.h"
#include "compiler/graph/stretch.h"
#include "compiler/text/lexer.h"

namespace toco::syntax {

/// One line of a closing section.
struct SectionEntry {
  std::vector<std::string> address;
  std::optional<graph::StableId> id;
  std::optional<std::uint32_t> sum;  ///< Of a definition without its names; finds it after it was renamed.
  graph::Placement placement;
};

/// Reads the section's lines, wherever code has been added around them, and empties those comments.
/// A line that cannot be read stays an ordinary comment.
std::vector<SectionEntry> take_closing_section(std::vector<Comment>& comments);

/// Gives each node its id and placement: from its entry if one matches, and otherwise derived.
void assign_ids(graph::Graph& graph, const std::vector<SectionEntry>& section);

/// Gives the nodes for which `lacks_id` is true their derived ids, or others where those are taken.
void derive_ids(graph::Graph& graph, const std::vector<bool>& lacks_id);

/// The graph's section; empty if all ids are the derived ones and nothing is placed.
/// With `every_definition` each has a line, so that it is found even if the text renames it.
std::string closing_section(const graph::Graph& graph, bool every_definition = false);

/// The same, for a graph that differs only in `changed` from `old`, whose section is `old_section`.
std::string closing_section_after(const graph::Graph& old, std::string_view old_section,
                                  const graph::Graph& graph, graph::Stretch changed);

/// The code and the closing section of what `print` gave, without the blank line between them.
std::pair<std::string_view, std::string_view> split_at_section(std::string_view text);

}  // namespace toco::syntax

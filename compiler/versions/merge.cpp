#include "compiler/versions/merge.h"

#include <algorithm>

#include "compiler/libraries/library.h"
#include "compiler/versions/conflict_marks.h"
#include "compiler/versions/follow_renames.h"
#include "compiler/versions/merge_graphs.h"
#include "compiler/versions/tree.h"

namespace toco::versions {
namespace {

/// A `use` goes on meaning the module that it meant on the side that wrote its path.
void relink(StoredModule& merged, const StoredModule& ours, const StoredModule& theirs) {
  std::map<std::pair<bool, std::string>, std::string> keys;
  for (const StoredModule* side : {&ours, &theirs}) {
    for (const NodeIndex item : side->graph[Graph::root].members) {
      const Node& use = side->graph[item];
      if (side->uses.contains(use.id)) keys.emplace(std::pair(use.flag, use.text), side->uses.at(use.id));
    }
  }
  for (const NodeIndex item : merged.graph[Graph::root].members) {
    const Node& use = merged.graph[item];
    const auto key = keys.find({use.flag, use.text});
    if (use.kind == NodeKind::Use && key != keys.end()) merged.uses[use.id] = key->second;
  }
}

StoredModule merge_module(const StoredModule* base, const StoredModule& ours, const StoredModule* theirs) {
  if (theirs == nullptr) return ours;
  StoredModule merged{ours.name, ours.key, ours.standard};
  if (ours.standard) {
    merged.graph = base != nullptr && same_graph(base->graph, ours.graph) ? theirs->graph : ours.graph;
  } else {
    merged.graph = merge_graphs(graph_of(base), ours.graph, theirs->graph);
  }
  relink(merged, ours, *theirs);
  return merged;
}

std::optional<store::Hash> asset_of(const Content& content, const std::string& path) {
  const auto found = content.assets.find(path);
  return found == content.assets.end() ? std::nullopt : std::optional(found->second);
}

/// An asset that one side has dropped stays, since the other may have a new use for it.
void merge_assets(Content& merged, const Content& base, const Content& ours, const Content& theirs) {
  merged.assets = ours.assets;
  for (const auto& [path, hash] : theirs.assets) {
    const std::optional<store::Hash> old = asset_of(base, path);
    const std::optional<store::Hash> own = asset_of(ours, path);
    if (!own || own == old) {
      merged.assets[path] = hash;
    } else if (own != hash && old != hash) {
      add_mark(merged.modules[0].graph[Graph::root].closing,
               {ConflictMark::Kind::Asset, path + "\n" + hex_of(hash) + "\n"});
    }
  }
}

/// A library that one side has removed goes, unless the other has changed it. Uses of it then dangle.
void drop_removed_libraries(Content& merged, const Content& base, const Content& ours,
                            const Content& theirs) {
  for (const auto& [path, hash] : base.assets) {
    const bool removed = !ours.assets.contains(path) || !theirs.assets.contains(path);
    if (removed && libraries::name_of_lock(path) && asset_of(merged, path) == hash) merged.assets.erase(path);
  }
}

bool same_modules(const Content& one, const Content& two) {
  return std::ranges::equal(one.modules, two.modules, [](const StoredModule& a, const StoredModule& b) {
    return same_graph(a.graph, b.graph);
  });
}

}  // namespace

Content merge(const Content& base, const Content& ours, const Content& theirs) {
  Content merged;
  for (const StoredModule& module : ours.modules)
    merged.modules.push_back(
        merge_module(base.counterpart(ours, module), module, theirs.counterpart(ours, module)));
  for (const StoredModule& module : theirs.modules) {
    if (ours.counterpart(theirs, module) == nullptr) merged.modules.push_back(module);
  }
  // An old name that one side alone has left standing is that side's own doing.
  if (!same_modules(base, ours) && !same_modules(base, theirs)) follow_renames(merged, base, ours, theirs);
  merge_assets(merged, base, ours, theirs);
  drop_removed_libraries(merged, base, ours, theirs);
  return merged;
}

}  // namespace toco::versions

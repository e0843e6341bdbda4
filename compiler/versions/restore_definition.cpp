#include "compiler/versions/restore_definition.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

#include "compiler/libraries/library.h"
#include "compiler/versions/match.h"
#include "compiler/versions/pins.h"
#include "compiler/versions/sketch.h"

namespace toco::versions {
namespace {

class Restorer {
 public:
  Restorer(const Graph& old, const Graph& now)
      : old_(old), now_(now), pairs_(match(old_, now_)), sketch_(now) {}

  [[nodiscard]] std::optional<NodeIndex> old_of(NodeIndex node) const { return pairs_.old_of(node); }

  /// The old `use`s that are among what `run` has brought back, or that this names.
  [[nodiscard]] const std::set<NodeIndex>& uses() const { return uses_; }

  /// Call it once.
  Graph run(std::vector<NodeIndex> wanted) {
    std::map<NodeIndex, NodeIndex> brought;
    const std::vector<bool> derived = derived_ids(old_.graph());
    // A definition that is gone is used by its name, and is copied in its turn.
    const auto outside = [&](NodeIndex source) -> std::optional<NodeIndex> {
      if (old_[source].kind == NodeKind::Use) uses_.insert(source);
      if (const std::optional<NodeIndex> kept = pairs_.new_of(source)) return kept;
      if (!is_statement(old_[source].kind) || !pairs_.new_of(old_.parent(source))) return std::nullopt;
      if (std::ranges::count(wanted, source) == 0) wanted.push_back(source);
      want_next_of(source, wanted);
      return std::nullopt;
    };
    for (std::size_t k = 0; k < wanted.size(); ++k) {
      const NodeIndex definition = wanted[k];
      if (old_[definition].kind == NodeKind::Use) uses_.insert(definition);
      const NodeIndex fresh = brought[definition] = sketch_.copy(old_, definition, outside);
      for (std::size_t part = 0; part < old_.size(definition); ++part) {
        if (derived[slot(definition) + part]) sketch_.extras(node_at(slot(fresh) + part)).id.reset();
      }
    }
    for (const auto& [definition, fresh] : brought) place(definition, fresh, brought);
    std::optional<Graph> graph = reread(std::move(sketch_).finish());
    if (!graph) throw Error("the old definition does not fit into the program as it is now");
    return std::move(*graph);
  }

 private:
  /// A state is of no use without its `next`.
  void want_next_of(NodeIndex state, std::vector<NodeIndex>& wanted) const {
    for (const NodeIndex member : old_[old_.parent(state)].members) {
      if (old_[member].kind == NodeKind::Next && old_[member].inputs[1].from == state &&
          std::ranges::count(wanted, member) == 0)
        wanted.push_back(member);
    }
  }

  void place(NodeIndex definition, NodeIndex fresh, const std::map<NodeIndex, NodeIndex>& brought) {
    if (const std::optional<NodeIndex> present = pairs_.new_of(definition)) {
      sketch_[fresh].name = now_[*present].name;
      if (now_[*present].kind == NodeKind::Let || now_[*present].kind == NodeKind::Test)
        sketch_[fresh].text = now_[*present].text;
      sketch_.extras(fresh).placement.position = sketch_.extras(*present).placement.position;
      return sketch_.replace(*present, fresh);
    }
    const std::optional<NodeIndex> scope = pairs_.new_of(old_.parent(definition));
    if (!scope) {
      throw Error(fmt::format("what held '{}' is gone; restore '{}'", old_.path(definition),
                              old_.path(old_.parent(definition))));
    }
    // It goes after the last of its old forerunners that is there.
    std::vector<NodeIndex>& members = sketch_[*scope].members;
    auto place = members.begin();
    for (const NodeIndex sibling : old_[old_.parent(definition)].members) {
      if (sibling == definition) break;
      const std::optional<NodeIndex> there =
          brought.contains(sibling) ? brought.at(sibling) : pairs_.new_of(sibling);
      if (const auto found = std::ranges::find(members, there); found != members.end()) place = found + 1;
    }
    graph::Gap& gap = sketch_[fresh].gap;
    if (std::exchange(gap.trailing, false)) gap.lines.erase(gap.lines.begin());
    members.insert(place, fresh);
  }

  Tree old_;
  Tree now_;
  Matching pairs_;
  Sketch sketch_;
  std::set<NodeIndex> uses_;
};

/// Adds the modules of these keys that `now` lacks, and those that they use. A library comes back whole and
/// with its pin, unless there is one of its name: that stays as it is, and gives the module.
void bring_modules(Content& now, const Content& old, std::vector<std::string> keys) {
  const Hashes present = now.assets;
  while (!keys.empty()) {
    const StoredModule* module = old.find(keys.back());
    keys.pop_back();
    if (module == nullptr || now.counterpart(old, *module) != nullptr) continue;
    if (const std::optional<std::string> library = libraries::name_around(module->key)) {
      const std::string lock = libraries::lock_of(*library);
      if (present.contains(lock)) continue;
      for (const auto& [path, hash] : old.assets) {
        if (path == lock || libraries::name_around(path) == library) now.assets[path] = hash;
      }
    }
    now.modules.push_back(*module);
    for (const auto& [use, key] : module->uses) keys.push_back(key);
  }
}

}  // namespace

Content restore_definition(Content now, const Content& old, std::string_view name) {
  const std::vector<Definition> then = find_definitions(old, name);
  const std::vector<Definition> today = find_definitions(now, name);
  const std::string missing = fmt::format("that version has no definition '{}'", name);
  if (then.empty() && today.empty()) throw Error(missing);
  const StoredModule* source =
      then.empty() ? old.counterpart(now, now.modules[today[0].module]) : &old.modules[then[0].module];
  if (source == nullptr) throw Error(missing);
  const StoredModule* target = now.counterpart(old, *source);
  if (target == nullptr)
    throw Error(fmt::format("'{}' is in '{}', which the program no longer uses", name, source->key));

  Restorer restorer(source->graph, target->graph);
  std::vector<NodeIndex> wanted;
  wanted.reserve(then.size());
  for (const Definition& definition : then) wanted.push_back(definition.node);
  for (const Definition& definition : then.empty() ? today : std::vector<Definition>{}) {
    if (const std::optional<NodeIndex> was = restorer.old_of(definition.node)) wanted.push_back(*was);
  }
  if (wanted.empty()) throw Error(missing);
  Graph restored = restorer.run(std::move(wanted));
  now.modules[static_cast<std::size_t>(target - now.modules.data())].graph = std::move(restored);

  // A `use` or an asset's name may have come back with it.
  std::vector<std::string> keys;
  for (const NodeIndex use : restorer.uses()) {
    if (const auto key = source->uses.find(source->graph[use].id); key != source->uses.end())
      keys.push_back(key->second);
  }
  bring_modules(now, old, std::move(keys));
  for (const auto& [path, hash] : old.assets) {
    if (!is_of_library(old.assets, path) && mentions(now.modules, path)) now.assets.emplace(path, hash);
  }
  return now;
}

}  // namespace toco::versions

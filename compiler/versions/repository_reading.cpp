#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

#include "compiler/libraries/copies.h"
#include "compiler/versions/match.h"
#include "compiler/versions/pins.h"
#include "compiler/versions/repository.h"
#include "vm/file_stamp.h"

namespace toco::versions {
namespace {

using store::Hash;
using store::Transaction;

/// Some definitions of one module, followed back through its versions.
class Trail {
 public:
  explicit Trail(const std::string& name) : name_(name) {}

  [[nodiscard]] bool was_found() const { return found_; }

  /// What happened to them from `before` to `after`. Each call takes the `before` of the last for its
  /// `after`.
  std::vector<Difference> step(const Content& before, const Content& after) {
    if (nodes_.empty()) find_in(after);
    const StoredModule* module = key_.empty() ? after.modules.data() : after.find(key_);
    if (nodes_.empty() || module == nullptr) return removal(before, after);
    const Graph& old = graph_of(before.counterpart(after, *module));
    if (same_graph(old, module->graph)) return {};
    const Matching pairs = match(Tree(old), Tree(module->graph));
    const std::set<NodeIndex> newer = std::exchange(nodes_, {});
    for (const NodeIndex node : newer) {
      if (const std::optional<NodeIndex> was = pairs.old_of(node)) nodes_.insert(*was);
    }
    return concerning(old, *module, newer);
  }

 private:
  void find_in(const Content& content) {
    for (const Definition& definition : find_definitions(content, name_)) {
      key_ = definition.module == 0 ? "" : content.modules[definition.module].key;
      nodes_.insert(definition.node);
      found_ = true;
    }
  }

  /// For a step after which they are gone.
  std::vector<Difference> removal(const Content& before, const Content& after) {
    nodes_.clear();
    find_in(before);
    const StoredModule* module = key_.empty() ? after.modules.data() : after.find(key_);
    if (nodes_.empty() || module == nullptr) return {};
    return concerning(graph_of(before.counterpart(after, *module)), *module, {});
  }

  [[nodiscard]] std::vector<Difference> concerning(const Graph& old, const StoredModule& module,
                                                   const std::set<NodeIndex>& newer) const {
    const auto meets = [](const std::vector<NodeIndex>& statements, const std::set<NodeIndex>& nodes) {
      return std::ranges::any_of(statements, [&](NodeIndex node) { return nodes.contains(node); });
    };
    const auto brings = [&](const Difference& difference) {
      return std::ranges::any_of(newer, [&](NodeIndex node) {
        return std::ranges::count(difference.added, module.graph[node].id) > 0;
      });
    };
    std::vector<Difference> differences = diff(old, module.graph);
    std::erase_if(differences, [&](const Difference& each) {
      return each.kind == Difference::Kind::Moved ||
             !(meets(each.old_statements, nodes_) || meets(each.new_statements, newer) || brings(each));
    });
    for (Difference& difference : differences) difference.module = module.key;
    return differences;
  }

  const std::string& name_;
  std::string key_;  ///< Empty for the main module.
  std::set<NodeIndex> nodes_;
  bool found_ = false;
};

}  // namespace

void Repository::read(const std::function<void(const Transaction&)>& look) const {
  if (place_.text && !stamp_of(place_.project).exists()) return;
  store::Store(place_.project, store::Store::Access::Read).read(look);
}

Repository::Overview Repository::overview(bool all) const {
  Overview overview;
  read([&](const Transaction& view) {
    overview.head = head_of(view);
    std::vector<Hash> tips;
    for (const auto& [name, tip] : overview.head.branches) {
      if (all || name == overview.head.branch) tips.push_back(tip);
    }
    overview.versions = history(view, tips);
  });
  return overview;
}

Content Repository::working() const {
  Content content;
  libraries::Libraries stored;
  read([&](const Transaction& view) {
    const State state = working_state(view, head_of(view));
    if (place_.text) stored = libraries_in(view, state.assets);
    content = place_.text ? Content{modules_of(TextFiles(*place_.text).read(&view).program), state.assets}
                          : content_of(view, state);
  });
  if (content.modules.empty() && place_.text)
    content.modules = modules_of(TextFiles(*place_.text).read(nullptr).program);
  // Any hash will do that no stored asset has.
  for (const auto& [path, asset] : place_.fresh_assets) content.assets[path] = store::hash_of(path);
  if (!place_.text) return content;
  const libraries::Libraries beside = libraries::libraries_of(*place_.text);
  for (const auto& [name, library] : stored) {
    if (!beside.contains(name)) content.assets.erase(libraries::lock_of(name));
  }
  for (const auto& [name, library] : beside) {
    if (stored[name] != library) content.assets[libraries::lock_of(name)] = store::hash_of(name);
  }
  return content;
}

Content Repository::content(const std::string& version) const {
  Content content;
  read([&](const Transaction& view) {
    content = content_of(view, find_version(view, head_of(view), version).state);
  });
  if (content.modules.empty()) throw Error("there are no versions yet; `toco commit` makes one");
  return content;
}

std::vector<Repository::Touch> Repository::history_of(const std::string& definition) const {
  std::vector<Touch> touches;
  Trail trail(definition);
  Content after = working();
  std::optional<Version> later;
  const auto step = [&](Content before, std::optional<Version> version) {
    std::vector<Difference> differences = trail.step(before, after);
    if (!differences.empty()) touches.push_back({later, std::move(differences)});
    after = std::move(before);
    later = std::move(version);
  };
  read([&](const Transaction& view) {
    for (std::optional<Hash> id = head_of(view).tip(); id;) {
      const Version version = version_of(view, *id);
      id = version.parents.empty() ? std::nullopt : std::optional(version.parents[0]);
      if (later && later->state.program == version.state.program) {
        later = version;
      } else {
        step(content_of(view, version.state), version);
      }
    }
  });
  step({}, {});
  if (!trail.was_found())
    throw Error(fmt::format("no version on this branch has a definition '{}'", definition));
  return touches;
}

}  // namespace toco::versions

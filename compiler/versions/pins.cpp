#include "compiler/versions/pins.h"

#include <algorithm>
#include <set>

#include "compiler/graph/roots.h"
#include "compiler/graph/walk.h"
#include "compiler/libraries/copies.h"

namespace toco::versions {
namespace {

using libraries::Libraries;
using libraries::Library;

std::optional<store::Hash> find_in(const Hashes& assets, const std::string& path) {
  const auto found = assets.find(path);
  return found == assets.end() ? std::nullopt : std::optional(found->second);
}

/// The names of the libraries that are not the same in both.
std::set<std::string> differing(const Hashes& one, const Hashes& two) {
  std::set<std::string> names;
  for (const Hashes* assets : {&one, &two}) {
    for (const auto& [path, hash] : *assets) {
      const std::optional<std::string> name = libraries::name_of_lock(path);
      if (name && find_in(one, path) != find_in(two, path)) names.insert(*name);
    }
  }
  return names;
}

Content modules_of_library(const store::Transaction& view, const Hashes& assets, const std::string& name) {
  const std::optional<store::Hash> hash = find_in(assets, libraries::lock_of(name));
  return hash ? Content{libraries::library_from(name, view.get(*hash)).modules()} : Content{};
}

}  // namespace

Libraries libraries_in(const store::Transaction& view, const Hashes& assets) {
  Libraries found;
  for (const std::string& name : differing(assets, {}))
    found[name] = libraries::library_from(name, view.get(assets.at(libraries::lock_of(name))));
  return found;
}

bool is_of_library(const Hashes& assets, const std::string& path) {
  const std::optional<std::string> name = libraries::name_around(path);
  return assets.contains(name ? libraries::lock_of(*name) : path) && (name || libraries::name_of_lock(path));
}

void take_libraries(store::Transaction& change, Hashes& assets, const std::filesystem::path& text) {
  std::erase_if(assets, [](const auto& asset) { return libraries::name_of_lock(asset.first).has_value(); });
  for (const auto& [name, library] : libraries::libraries_of(text))
    assets[libraries::lock_of(name)] = change.put(libraries::to_value(library));
}

void write_libraries(store::Store& store, const std::filesystem::path& text, const Hashes& before,
                     const Hashes& after, std::vector<std::string>& notes) {
  for (const std::string& name : differing(before, after)) {
    const std::optional<store::Hash> old = find_in(before, libraries::lock_of(name));
    const std::optional<store::Hash> now = find_in(after, libraries::lock_of(name));
    std::optional<Library> library;
    bool in_a_version = false;
    store.read([&](const store::Transaction& view) {
      if (now) library = libraries::library_from(name, view.get(*now));
      in_a_version = old && view.root(std::string(kept_prefix) + hex_of(*old));
    });
    if (std::optional<std::string> note =
            libraries::write_copy(text.parent_path(), name, library ? &*library : nullptr, in_a_version))
      notes.push_back(std::move(*note));
  }
}

store::Value pinned_program(const store::Transaction& view, Content content,
                            const std::vector<const Content*>& sides, const std::filesystem::path& file) {
  std::set<std::string> names = differing(content.assets, {});
  for (const Content* side : sides) names.merge(differing(side->assets, {}));
  std::vector<std::string> prefixes;
  for (const std::string& name : names) {
    const std::string& prefix = prefixes.emplace_back(libraries::prefix_of(name));
    std::set<std::string> edited;
    for (const Content* side : sides) {
      const Content pinned = modules_of_library(view, side->assets, name);
      for (const StoredModule& module : side->modules) {
        if (module.key.starts_with(prefix) && !same_graph(graph_of(pinned.find(module.key)), module.graph))
          edited.insert(module.key);
      }
    }
    std::erase_if(content.modules, [&](const StoredModule& module) {
      return module.key.starts_with(prefix) && !edited.contains(module.key);
    });
    for (StoredModule& module : modules_of_library(view, content.assets, name).modules) {
      if (content.find(module.key) == nullptr) content.modules.push_back(std::move(module));
    }
  }
  return program_of(std::move(content.modules), file, prefixes);
}

}  // namespace toco::versions

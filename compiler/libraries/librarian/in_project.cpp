#include "compiler/libraries/librarian/in_project.h"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <utility>

#include "compiler/assets/stock.h"
#include "compiler/graph/walk.h"
#include "compiler/libraries/copies.h"
#include "compiler/text/load.h"
#include "compiler/text/print.h"
#include "compiler/versions/pins.h"
#include "compiler/versions/working_files.h"
#include "vm/scratch_folder.h"
#include "vm/text_file.h"

namespace toco::libraries {
namespace {

namespace fs = std::filesystem;
using store::Transaction;

bool has_graph(const Library* library, const std::string& path, const graph::Graph& graph) {
  return library != nullptr && library->files.contains(path) &&
         graph::same_graph(readable_part(decode_text(library->files.at(path))), graph);
}

void put_library(Transaction& change, versions::State& state, const std::string& name, const Values& values) {
  std::erase_if(state.assets, [&](const auto& asset) {
    return asset.first == lock_of(name) || asset.first.starts_with(prefix_of(name));
  });
  for (const auto& [path, value] : values) state.assets[path] = change.put(value);
}

/// With what has changed in the texts, if they can be read.
std::vector<StoredModule> latest_modules(const Transaction& view, const store::Hash& program,
                                         const std::optional<fs::path>& text) {
  try {
    return modules_of(text ? versions::TextFiles(*text).read(&view).program : view.get(program));
  } catch (const Error&) {
    return modules_of(view.get(program));
  }
}

void put_program(Transaction& change, versions::Head& head, versions::State state,
                 const store::Value& program, const std::string& title) {
  if (const store::Hash hash = change.put(program); hash != state.program) {
    state.program = head.last_program = hash;
    head.last_title = title;
  }
  put_working_state(change, head, state);
  put_head(change, head);
}

}  // namespace

Values values_of(const Library& library, std::vector<std::string>& warnings) {
  Values values{{lock_of(library.name), to_value(library)}};
  std::optional<ScratchFolder> unpacked;
  for (const auto& [path, bytes] : library.files) {
    if (!assets::looks_like_asset(path)) continue;
    if (!unpacked) write_folder(unpacked.emplace().path(), library.files);
    try {
      const assets::Imported asset = assets::import_asset(unpacked->path() / path, true);
      for (const assets::Imported::Source& source : asset.sources) {
        if (source.copy &&
            !is_plain_path((fs::path(path).parent_path() / source.path).lexically_normal().string()))
          throw Error("it needs a file outside the library");
      }
      values[prefix_of(library.name) + path] = assets::to_value(asset);
    } catch (const Error& error) {
      warnings.push_back(
          fmt::format("the asset '{}{}' was not imported: {}", prefix_of(library.name), path, error.what()));
    }
  }
  return values;
}

Libraries libraries_as_used(const Project& program) {
  Libraries all = libraries_of(program[Project::main].path);
  for (const Module& module : program.modules) {
    const auto found = all.find(name_around(module.key).value_or(""));
    if (found == all.end()) continue;
    const std::string path = module.key.substr(prefix_of(found->first).size());
    if (is_plain_path(path) && !has_graph(&found->second, path, module.graph))
      found->second.files[path] = module.source;
  }
  return all;
}

std::vector<std::string> replace_in_project(const fs::path& project, const std::optional<fs::path>& text,
                                            const Replacement& replacement, const Library* old) {
  const std::string prefix = prefix_of(replacement.name);
  std::vector<std::string> warnings;
  Values values = replacement.values;
  if (values.empty() && replacement.library != nullptr) values = values_of(*replacement.library, warnings);
  bool kept = false;
  store::Store(project, store::Store::Access::Write).write([&](Transaction& change) {
    versions::Head head = versions::head_of(change);
    versions::State state = working_state(change, head);
    Files edited;
    if (!text && old != nullptr) {
      for (const std::string& path : old->edited()) {
        if (old->files.contains(path)) edited[path] = old->files.at(path);
      }
    }
    for (const StoredModule& module : latest_modules(change, state.program, text)) {
      if (!module.key.starts_with(prefix)) continue;
      const std::string path = module.key.substr(prefix.size());
      if (is_plain_path(path) && !has_graph(old, path, module.graph) &&
          !has_graph(replacement.library, path, module.graph))
        edited[path] = syntax::print(module.graph);
    }
    // The transaction may run again.
    if (!edited.empty() && !std::exchange(kept, true))
      warnings.push_back(keep_aside(text.value_or(project).parent_path(), replacement.name, edited));

    std::vector<StoredModule> modules = modules_of(change.get(state.program));
    std::erase_if(modules, [&](const StoredModule& module) { return module.key.starts_with(prefix); });
    if (replacement.library != nullptr)
      std::ranges::move(replacement.library->modules(), std::back_inserter(modules));
    put_library(change, state, replacement.name, values);
    put_program(change, head, state,
                versions::program_of(std::move(modules), text.value_or(project), {prefix}),
                replacement.title);
  });
  return warnings;
}

std::vector<std::string> import_libraries(const Libraries& libraries, const fs::path& project) {
  std::vector<std::string> warnings;
  std::map<std::string, Values> incoming;
  const Libraries present = libraries_of(project);
  for (const auto& [name, library] : libraries) {
    if (!present.contains(name) || present.at(name) != library) incoming[name] = values_of(library, warnings);
  }
  if (incoming.empty() && present.empty()) return warnings;
  store::Store(project, store::Store::Access::Write).write([&](Transaction& change) {
    versions::Head head = versions::head_of(change);
    versions::State state = working_state(change, head);
    for (const auto& [name, values] : incoming) put_library(change, state, name, values);
    const versions::Content content = content_of(change, state);
    put_program(change, head, state, pinned_program(change, content, {&content}, project), "Import");
  });
  return warnings;
}

std::vector<std::string> export_libraries(const Project& program, const fs::path& folder) {
  std::vector<std::string> warnings;
  for (const auto& [name, library] : libraries_as_used(program)) {
    const fs::path lock = folder / lock_of(name);
    const fs::path copy = (folder / prefix_of(name)).parent_path();
    std::error_code ignored;
    if (!fs::exists(fs::symlink_status(lock, ignored)) && !fs::exists(fs::symlink_status(copy, ignored))) {
      write_copy(folder, name, &library, false);
    } else if (!fs::is_regular_file(lock, ignored) ||
               decode_text(read_file(lock)) != lock_text(library.pin)) {
      warnings.push_back(fmt::format("'{}' has another pin than the project's library, and was left as it is",
                                     copy.string()));
    }
  }
  return warnings;
}

bool is_dangling(const Project& program, const Diagnostic& diagnostic) {
  if (diagnostic.code != DiagCode::MissingModule || !diagnostic.place.node) return false;
  const Module& module = program[diagnostic.place.module];
  const graph::Node& node = module.graph[*diagnostic.place.node];
  if (node.kind != graph::NodeKind::Use) return true;
  return node.flag &&
         name_around((fs::path(module.key).parent_path() / node.text).lexically_normal().string());
}

}  // namespace toco::libraries

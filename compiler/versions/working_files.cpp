#include "compiler/versions/working_files.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "compiler/assets/source_format.h"
#include "compiler/graph/roots.h"
#include "compiler/graph/stored_graph.h"
#include "compiler/text/print.h"
#include "vm/text_file.h"

namespace toco::versions {
namespace {

namespace fs = std::filesystem;
using store::Hash;
using store::Item;
using store::Value;

Hash hash_of_graph(const graph::Graph& graph) {
  return store::hash_of(store::to_stream(graph::to_value(graph)));
}

std::optional<std::string> bytes_of(const fs::path& file) {
  std::error_code ignored;
  return fs::exists(file, ignored) ? std::optional(read_file(file)) : std::nullopt;
}

/// As the project would hold it, which is after a trip through its own text.
graph::Graph graph_in(const std::string& text, const fs::path& file) {
  return parse_whole(syntax::print(parse_whole(text, file)), file);
}

bool says(const std::string& text, const Hash& graph) {
  try {
    return hash_of_graph(graph_in(text, {})) == graph;
  } catch (const Unreadable&) {
    return false;
  }
}

fs::path free_name_beside(const fs::path& file) {
  for (int k = 1;; ++k) {
    fs::path name = file;
    name.replace_extension(k == 1 ? ".outside.toco" : fmt::format(".outside-{}.toco", k));
    if (std::error_code ignored; !fs::exists(fs::symlink_status(name, ignored))) return name;
  }
}

void create_file(const fs::path& file, std::string_view bytes) {
  std::error_code ignored;
  fs::create_directories(file.parent_path(), ignored);
  replace_file(file, bytes);
}

/// The paths in a project are its author's choice, so they may not reach just anywhere.
bool is_open_place(const fs::path& file, const fs::path& folder) {
  std::error_code fault;
  const fs::path inside =
      fs::weakly_canonical(file, fault).lexically_relative(fs::weakly_canonical(folder, fault));
  return !inside.empty() &&
         std::ranges::none_of(inside, [](const fs::path& part) { return part.string().starts_with('.'); });
}

}  // namespace

std::string encoded_like(std::string_view old_bytes, std::string_view text) {
  constexpr std::string_view mark = "\xEF\xBB\xBF";
  const bool crlf = old_bytes.find("\r\n") != std::string_view::npos;
  std::string bytes(old_bytes.starts_with(mark) ? mark : "");
  for (const char letter : text) bytes += crlf && letter == '\n' ? "\r\n" : std::string_view(&letter, 1);
  return bytes;
}

fs::path TextFiles::path_of(const StoredModule& module, bool main) const {
  return main ? main_ : (main_.parent_path() / module.key).lexically_normal();
}

std::string TextFiles::key_of(const StoredModule& module, bool main) const {
  return main ? main_.filename().string() : module.key;
}

/// Whether the module has changed.
bool TextFiles::take_in(StoredModule& module, bool main, Reading& reading) {
  const fs::path file = path_of(module, main);
  const std::string key = key_of(module, main);
  const std::optional<std::string> bytes = bytes_of(file);
  if (!bytes) return false;
  const std::string text = decode_text(*bytes);
  const auto known = before_.find(key);
  if (known != before_.end() && known->second.text == store::hash_of(text)) return false;
  graph::Graph graph = graph_in(text, file);
  const Hash written = hash_of_graph(graph);
  const Hash stored = hash_of_graph(module.graph);
  agreed_[key] = {store::hash_of(text), written};
  if (written == stored || (known != before_.end() && known->second.graph == written)) return false;
  if (known == before_.end()) {
    reading.displaces = true;
  } else if (known->second.conflict || known->second.graph != stored) {
    throw Error(fmt::format("both '{0}' and its project have changed; choose one with `toco edit {1}`",
                            file.string(), main_.string()));
  }
  module.graph = std::move(graph);
  return true;
}

TextFiles::Reading TextFiles::read(const store::Transaction* view) {
  before_.clear();
  agreed_.clear();
  Reading reading;
  std::vector<StoredModule> modules;
  if (const std::optional<Hash> program = view != nullptr ? view->root(main_branch) : std::nullopt) {
    reading.program = view->get(*program);
    modules = modules_of(reading.program);
    if (const std::optional<Hash> root = view->root(editor_root)) {
      const Value editor = view->get(*root);
      for (const auto& [unnamed, file] : editor.at("files").items()) {
        before_[file.at("key").as_text()] = {hash_in(file.at("text")), hash_in(file.at("graph")),
                                             file.at("conflict").as_bool()};
      }
    }
  }
  bool changed = modules.empty();
  std::set<std::string> seen;
  if (changed) modules.push_back({.graph = graph_in(decode_text(read_file(main_)), main_)});
  for (StoredModule& module : modules) {
    if (module.standard) continue;
    changed = take_in(module, &module == modules.data(), reading) || changed;
    seen.insert(key_of(module, &module == modules.data()));
  }
  if (!changed) return reading;
  reading.program = program_of(std::move(modules), main_);
  // Modules that are new have been read as far as they could be, which must be to their ends.
  for (const StoredModule& module : modules_of(reading.program)) {
    if (module.standard || seen.contains(module.key)) continue;
    const std::string text = decode_text(read_file(path_of(module, false)));
    agreed_[module.key] = {store::hash_of(text), hash_of_graph(graph_in(text, path_of(module, false)))};
  }
  return reading;
}

void TextFiles::write(const std::vector<StoredModule>& modules, std::vector<std::string>& notes) {
  for (const StoredModule& module : modules) {
    if (module.standard) continue;
    const bool main = &module == modules.data();
    const fs::path file = path_of(module, main);
    const std::string key = key_of(module, main);
    const std::optional<std::string> bytes = bytes_of(file);
    const std::string old_text = decode_text(bytes.value_or(""));
    const Agreement present{store::hash_of(old_text), hash_of_graph(module.graph)};
    if (bytes && says(old_text, present.graph)) {
      agreed_[key] = present;
      continue;
    }
    const auto has = [&](const auto& known) {
      return known.contains(key) && known.at(key).text == present.text;
    };
    const bool known = bytes && (has(agreed_) || has(before_));
    if (!main && !known && file.extension() != ".toco") {
      notes.push_back(
          fmt::format("'{}' was not written, since its name does not end in .toco", file.string()));
      continue;
    }
    if (bytes && !known) {
      const fs::path copy = free_name_beside(file);
      replace_file(copy, *bytes);
      notes.push_back(fmt::format("'{}' was in no version, and is now '{}'", file.string(), copy.string()));
    }
    const std::string text = syntax::print(module.graph);
    create_file(file, encoded_like(bytes.value_or(""), text));
    agreed_[key] = {store::hash_of(text), present.graph};
  }
}

void TextFiles::record(store::Transaction& change) const {
  const std::optional<Hash> program = change.root(main_branch);
  if (agreed_.empty() || !program) return;
  const std::optional<Hash> root = change.root(editor_root);
  const Value editor =
      root ? change.get(*root)
           : Value::cell(
                 {{"program", hash_value(*program)}, {"undo", {}}, {"redo", {}}, {"files", Value::cell({})}});
  std::map<std::string, Value> files;
  for (const auto& [unnamed, file] : editor.at("files").items()) files[file.at("key").as_text()] = file;
  for (const auto& [key, agreement] : agreed_) {
    files[key] = Value::cell({{"key", Value::text(key)},
                              {"text", hash_value(agreement.text)},
                              {"graph", hash_value(agreement.graph)},
                              {"conflict", Value::boolean(false)}});
  }
  std::vector<Item> listed;
  listed.reserve(files.size());
  for (const auto& [key, file] : files) listed.push_back({"", file});
  std::vector<Item> items = editor.items();
  std::ranges::find(items, "files", &Item::key)->value = Value::cell(std::move(listed));
  change.set_root(editor_root, change.put(Value::cell(std::move(items))));
}

void write_sources(const fs::path& folder, const std::string& path, const std::optional<Value>& old,
                   const Value& now, bool create, const IsArt& is_art, std::vector<std::string>& notes) {
  const auto has_copy = [&](const std::string& bytes) {
    return old && std::ranges::count(old->at("sources").items(), Value::blob(bytes),
                                     [](const Item& source) { return source.value.at("copy"); }) > 0;
  };
  for (const auto& [unnamed, source] : now.at("sources").items()) {
    const Value& copy = source.at("copy");
    if (copy.kind() != store::Kind::Blob) continue;
    const fs::path file = ((folder / path).parent_path() / source.at("path").as_text()).lexically_normal();
    const std::optional<std::string> bytes = bytes_of(file);
    if (bytes ? *bytes == copy.as_blob() : !create) continue;
    if (bytes && !has_copy(*bytes)) {
      notes.push_back(fmt::format(
          "'{}' is in no version, so it was left as it is, and the game goes on using it", file.string()));
    } else if (!is_open_place(file, folder) || !(is_art(file) || assets::looks_like_part_of_model(file))) {
      notes.push_back(fmt::format(
          "'{}' was not written: only images, fonts, sounds and models in the project's folder are",
          file.string()));
    } else {
      create_file(file, copy.as_blob());
    }
  }
}

}  // namespace toco::versions

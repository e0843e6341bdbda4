#include "compiler/libraries/copies.h"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <map>
#include <mutex>

#include "compiler/graph/roots.h"
#include "vm/store/store.h"
#include "vm/text_file.h"

namespace toco::libraries {
namespace {

namespace fs = std::filesystem;

/// Of a folder, with those that are not wanted.
constexpr std::size_t max_entries = 200'000;

using Wanted = std::function<bool(const std::string&)>;

/// The editor makes a project beside a module that is opened alone.
bool is_part_of_copy(const std::string& path) { return !path.ends_with(".tocodb"); }

fs::path copy_folder(const fs::path& folder, const std::string& name) {
  return (folder / prefix_of(name)).parent_path();
}

std::optional<Pin> pin_beside(const fs::path& folder, const std::string& name) {
  const fs::path lock = folder / lock_of(name);
  std::error_code ignored;
  return fs::is_regular_file(lock, ignored) ? read_lock(read_file(lock), lock) : std::nullopt;
}

Files files_beside(const fs::path& folder, const std::string& name, const Wanted& wanted) {
  std::vector<std::string> left_out;
  std::error_code ignored;
  const fs::path copy = copy_folder(folder, name);
  return fs::is_directory(copy, ignored) ? read_folder(copy, wanted, left_out) : Files{};
}

std::vector<std::string> names_beside(const fs::path& folder) {
  std::vector<std::string> names;
  std::error_code fault;
  for (fs::directory_iterator entry(folder / "libraries", fault); !fault && entry != fs::directory_iterator();
       entry.increment(fault)) {
    const std::optional<std::string> name = name_of_lock("libraries/" + entry->path().filename().string());
    if (name && has_lock(folder, *name)) names.push_back(*name);
  }
  std::ranges::sort(names);
  return names;
}

/// By name. No root is ever removed, so a library that has gone is listed among the strays.
std::map<std::string, store::Hash> roots_of_libraries(const store::Transaction& view) {
  const std::optional<store::Hash> head = view.root(versions_root);
  const store::Value strays = head ? view.get(*head).at("strays") : store::Value::cell({});
  std::map<std::string, store::Hash> found;
  for (const auto& [root, hash] : view.roots()) {
    if (!root.starts_with(asset_prefix)) continue;
    const std::string path = root.substr(asset_prefix.size());
    const std::optional<std::string> name = name_of_lock(path);
    const store::Value* stray = name ? strays.find(path) : nullptr;
    if (name && (stray == nullptr || stray->as_blob() != store::view(hash))) found[*name] = hash;
  }
  return found;
}

/// A library is one value, so its modules cannot be read without its assets. They are kept for the next time.
std::vector<StoredModule> modules_in_project(const fs::path& project) {
  struct Cache {
    std::mutex mutex;
    std::map<std::string, store::Hash> roots;
    std::vector<StoredModule> modules;
  };
  // Never destroyed, since a compiler may still be at work as the process ends.
  static Cache& cache = *new Cache();
  const std::scoped_lock lock(cache.mutex);
  store::Store(project, store::Store::Access::Read).read([](const store::Transaction& view) {
    std::map<std::string, store::Hash> roots = roots_of_libraries(view);
    if (roots == cache.roots) return;
    std::vector<StoredModule> modules;
    for (const auto& [name, hash] : roots)
      std::ranges::move(library_from(name, view.get(hash)).modules(), std::back_inserter(modules));
    cache.roots = std::move(roots);
    cache.modules = std::move(modules);
  });
  return cache.modules;
}

void refuse_links(const fs::path& folder, const fs::path& path) {
  fs::path place = folder;
  for (const fs::path& part : path) {
    place /= part;
    if (std::error_code ignored; fs::is_symlink(place, ignored))
      throw Error(fmt::format("'{}' is a link, and a library is not written through one", place.string()));
  }
}

/// Also removes the folders that this leaves empty, up to `folder`.
void remove_file(const fs::path& folder, const fs::path& path) {
  std::error_code fault;
  fs::remove(folder / path, fault);
  if (fault) throw Error(fmt::format("cannot remove '{}': {}", (folder / path).string(), fault.message()));
  for (fs::path above = path.parent_path(); !above.empty(); above = above.parent_path()) {
    if (fs::is_symlink(folder / above, fault) || !fs::remove(folder / above, fault)) return;
  }
}

}  // namespace

Files read_folder(const fs::path& folder, const Wanted& wanted, std::vector<std::string>& left_out) {
  Tally tally(folder.string());
  std::vector<std::string> paths;
  std::size_t entries = 0;
  std::error_code fault;
  for (fs::recursive_directory_iterator entry(folder, fault);
       !fault && entry != fs::recursive_directory_iterator(); entry.increment(fault)) {
    if (++entries > max_entries)
      throw Error(
          fmt::format("'{}' is too large: it holds more than {} files", folder.string(), max_entries));
    std::error_code ignored;
    std::string path = entry->path().lexically_relative(folder).generic_string();
    if (entry->path().filename().string().starts_with('.')) {
      entry.disable_recursion_pending();
    } else if (entry->is_symlink(ignored)) {
      left_out.push_back(std::move(path));
    } else if (entry->is_regular_file(ignored) && wanted(path)) {
      if (is_plain_path(path)) tally.add(entry->file_size(ignored));
      (is_plain_path(path) ? paths : left_out).push_back(std::move(path));
    }
  }
  if (fault) throw Error(fmt::format("cannot read '{}': {}", folder.string(), fault.message()));
  Files files;
  for (const std::string& path : paths) files[path] = read_file(folder / path);
  return files;
}

void write_folder(const fs::path& folder, const Files& files) {
  for (const auto& [path, bytes] : files) {
    std::error_code ignored;
    fs::create_directories((folder / path).parent_path(), ignored);
    replace_file(folder / path, bytes);
  }
}

bool has_lock(const fs::path& folder, const std::string& name) {
  try {
    return is_name(name) && pin_beside(folder, name).has_value();
  } catch (const Error&) {
    return true;
  }
}

Libraries libraries_of(const fs::path& file) {
  Libraries found;
  if (is_project_file(file)) {
    store::Store(file, store::Store::Access::Read).read([&](const store::Transaction& view) {
      for (const auto& [name, hash] : roots_of_libraries(view))
        found[name] = library_from(name, view.get(hash));
    });
    return found;
  }
  const fs::path folder = file.parent_path();
  for (const std::string& name : names_beside(folder)) {
    if (std::optional<Pin> pin = pin_beside(folder, name))
      found[name] = {name, std::move(*pin), files_beside(folder, name, is_part_of_copy)};
  }
  return found;
}

std::vector<StoredModule> library_modules(const fs::path& file) {
  std::vector<StoredModule> modules;
  try {
    if (is_project_file(file)) return modules_in_project(file);
    for (const std::string& name : names_beside(file.parent_path())) {
      const Library library{.name = name, .files = files_beside(file.parent_path(), name, is_module_path)};
      std::ranges::move(library.modules(), std::back_inserter(modules));
    }
  } catch (const Error&) {
    return modules;
  }
  return modules;
}

std::string keep_aside(const fs::path& folder, const std::string& name, const Files& files) {
  for (int k = 1;; ++k) {
    fs::path aside = copy_folder(folder, name);
    aside += k == 1 ? ".edited" : fmt::format(".edited-{}", k);
    if (std::error_code ignored; fs::exists(fs::symlink_status(aside, ignored))) continue;
    write_folder(aside, files);
    return fmt::format("the edited files of the library '{}' are now in '{}'", name, aside.string());
  }
}

std::optional<std::string> write_copy(const fs::path& folder, const std::string& name, const Library* library,
                                      bool edits_are_safe) {
  const std::string prefix = prefix_of(name);
  const Files none;
  const Files& wanted = library != nullptr ? library->files : none;
  refuse_links(folder, lock_of(name));
  refuse_links(folder, fs::path(prefix).parent_path());
  for (const auto& [path, bytes] : wanted) refuse_links(folder, prefix + path);
  if (std::error_code ignored; fs::exists(folder / lock_of(name), ignored) && !has_lock(folder, name))
    throw Error(
        fmt::format("'{}' is in the way of a library's lock file", (folder / lock_of(name)).string()));

  const Library old{name, pin_beside(folder, name).value_or(Pin{}),
                    files_beside(folder, name, is_part_of_copy)};
  const auto stays = [&](const std::string& path) {
    return wanted.contains(path) && old.files.contains(path) && wanted.at(path) == old.files.at(path);
  };
  Files edited;
  for (const std::string& path : old.edited()) {
    if (!edits_are_safe && old.files.contains(path) && !stays(path)) edited[path] = old.files.at(path);
  }
  std::optional<std::string> note;
  if (!edited.empty()) note = keep_aside(folder, name, edited);

  for (const auto& [path, bytes] : old.files) {
    if (!wanted.contains(path)) remove_file(folder, prefix + path);
  }
  for (const auto& [path, bytes] : wanted) {
    if (!stays(path)) write_folder(folder, {{prefix + path, bytes}});
  }
  if (library == nullptr) {
    remove_file(folder, lock_of(name));
  } else {
    write_folder(folder, {{lock_of(name), lock_text(library->pin)}});
  }
  return note;
}

}  // namespace toco::libraries

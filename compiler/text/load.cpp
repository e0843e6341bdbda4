#include "compiler/text/load.h"

#include <fmt/format.h>

#include <algorithm>
#include <memory>
#include <mutex>
#include <set>

#include "compiler/graph/near_name.h"
#include "compiler/graph/project_file.h"
#include "compiler/graph/value_reuse.h"
#include "compiler/libraries/copies.h"
#include "compiler/text/parse.h"
#include "compiler/text/print.h"
#include "compiler/text/reload.h"
#include "stdlib/embedded.h"
#include "vm/error.h"
#include "vm/text_file.h"

namespace toco {
namespace {

namespace fs = std::filesystem;
using graph::NodeIndex;

constexpr std::size_t max_source_bytes = std::size_t{64} << 20;
constexpr std::size_t max_use_depth = 200;

/// Why a `use` finds nothing.
struct Missing {
  std::string message;
  std::string fix;
};

std::string identity_of(const fs::path& file) {
  std::error_code error;
  const fs::path canonical = fs::weakly_canonical(fs::absolute(file, error), error);
  return "file " + (error ? file : canonical).string();
}

std::string fix_for_path(const fs::path& file, const std::string& written) {
  std::vector<std::string> neighbours;
  std::error_code error;
  fs::directory_iterator entry(file.has_parent_path() ? file.parent_path() : ".", error);
  for (; !error && entry != fs::directory_iterator(); entry.increment(error)) {
    if (entry->path().extension() == ".toco") neighbours.push_back(entry->path().stem().string());
  }
  std::ranges::sort(neighbours);
  const std::string stem = file.stem().string();
  const auto near = std::ranges::binary_search(neighbours, stem) ? stem : near_name(stem, neighbours);
  if (near && *near + ".toco" != file.filename()) {
    return fmt::format("did you mean \"{}\"?", fs::path(written).replace_filename(*near + ".toco").string());
  }
  return "the path is relative to the file that uses it, with `/` between folders";
}

std::string fix_for_standard(const std::string& name) {
  std::vector<std::string> names;
  for (const EmbeddedModule& module : embedded_modules()) {
    if (module.key == "std." + name) return fmt::format("write `use {}`", module.key);
    if (module.key.starts_with("std.")) names.emplace_back(module.key);
  }
  if (name == "prelude" || name == "std.prelude") return "remove this line: the prelude is always in scope";
  if (const auto near = near_name(name, names)) return fmt::format("did you mean `{}`?", *near);
  if (name.starts_with("std")) return fmt::format("the standard modules are {}", fmt::join(names, ", "));
  std::string path = name.ends_with(".toco") ? name.substr(0, name.size() - 5) : name;
  std::ranges::replace(path, '.', '/');
  return fmt::format("for a file of your own, write `use \"{}.toco\"`", path);
}

std::string read_module(const fs::path& file, const std::string& written) {
  std::error_code error;
  if (!fs::is_regular_file(file, error)) {
    throw Missing{fmt::format("there is no module file '{}'", file.string()), fix_for_path(file, written)};
  }
  try {
    return decode_text(read_file(file));
  } catch (const Error& failure) {
    throw Missing{failure.what(), "check the file and its permissions"};
  }
}

/// Every edit loads the whole program again, and most of a game's text is the library's, which stays the
/// same.
graph::Graph parse_standard(const Module& module, ModuleId id, Diagnostics& diagnostics) {
  struct Parsed {
    std::string source;
    graph::Graph graph;
  };
  struct Cache {
    std::mutex mutex;
    std::map<std::string, std::shared_ptr<const Parsed>> by_key;
  };
  // Never destroyed, since a compiler may still be at work as the process ends.
  static Cache& cache = *new Cache();
  std::unique_lock lock(cache.mutex);
  const auto [known, is_first] = cache.by_key.try_emplace(module.key);
  const std::shared_ptr<const Parsed> parsed = known->second;
  lock.unlock();
  if (parsed != nullptr && parsed->source == module.source) return parsed->graph;

  const std::size_t faults = diagnostics.size();
  graph::Graph graph = syntax::parse(module.source, id, diagnostics);
  // A run that loads it only once does not pay for a copy.
  if (is_first || diagnostics.size() != faults) return graph;
  auto fresh = std::make_shared<const Parsed>(Parsed{module.source, graph});
  lock.lock();
  known->second = std::move(fresh);
  return graph;
}

Missing missing_from_library(const std::string& key, const std::string& library) {
  return {fmt::format("there is no module \"{}\" in a library `{}`",
                      key.substr(libraries::prefix_of(library).size()), library),
          "`toco lib list` shows the libraries and their modules, and `toco lib add` adds one"};
}

/// Loads one program.
class Loader {
 public:
  explicit Loader(Diagnostics& diagnostics) : diagnostics_(diagnostics) {}
  /// It does not look into a project for libraries, nor for files whose keys start with one of `closed`.
  Loader(Diagnostics& diagnostics, std::vector<std::string> closed)
      : diagnostics_(diagnostics), closed_(std::move(closed)), reads_libraries_(false) {}

  Project load_text(std::string_view bytes, const fs::path& file, bool alone) && {
    add_prelude(alone ? "" : standard_source("prelude").value_or(""));
    add(identity_of(file),
        {file.stem().string(), file.filename().string(), file.string(), decode_text(bytes)});
    if (!alone) follow_uses(Project::main);
    return std::move(project_);
  }

  Project load_stored(std::vector<StoredModule> modules, const fs::path& file) {
    stored_ = std::move(modules);
    add_prelude(standard_source("prelude").value_or(""));
    add_stored(stored_.front(), file.string());
    follow_uses(Project::main);
    return std::move(project_);
  }

  Project load_edited(std::vector<StoredModule> modules, const fs::path& file) {
    editing_ = true;
    if (is_project_file(file)) return load_stored(std::move(modules), file);
    beside_text_ = true;
    stored_ = std::move(modules);
    add_prelude(standard_source("prelude").value_or(""));
    add(identity_of(file), {file.stem().string(), file.filename().string(), file.string(),
                            syntax::print(stored_.front().graph)});
    StoredModule main = std::move(stored_.front());
    stored_.erase(stored_.begin());
    follow_uses(Project::main);
    stored_.insert(stored_.begin(), std::move(main));
    return std::move(project_);
  }

  /// After loading: the modules that it was given, in their order, and then any that it has read.
  [[nodiscard]] const std::vector<StoredModule>& stored() const { return stored_; }

 private:
  Module& at(ModuleId id) { return project_.modules[static_cast<std::size_t>(id)]; }

  void add_prelude(std::string_view source) {
    add("prelude", {.name = "prelude",
                    .key = "prelude",
                    .path = "<prelude>",
                    .source = std::string(source),
                    .standard = true});
  }

  ModuleId add(const std::string& identity, Module module) {
    const auto id = static_cast<ModuleId>(project_.modules.size());
    if (module.source.size() > max_source_bytes) {
      diagnostics_.push_back({DiagCode::Limit,
                              {id, {1, 1}},
                              fmt::format("this file has more than {} MiB of text", max_source_bytes >> 20),
                              "split it into modules"});
      module.source.clear();
    }
    module.graph = module.standard ? parse_standard(module, id, diagnostics_)
                                   : syntax::parse(module.source, id, diagnostics_);
    // Two files can have one relative path where `..` leaves a linked folder.
    while (!keys_.insert(module.key).second) module.key.insert(0, "./");
    loaded_.emplace(identity, id);
    project_.modules.push_back(std::move(module));
    return id;
  }

  /// A stored graph has no lines and columns. It gets them from its text view, which diagnostics show.
  ModuleId add_stored(const StoredModule& stored, std::string path) {
    return add("stored " + stored.key, {.name = stored.name,
                                        .key = stored.key,
                                        .path = std::move(path),
                                        .source = syntax::print(stored.graph),
                                        .standard = stored.standard});
  }

  const StoredModule* find_stored(std::string_view key) const {
    const auto found = std::ranges::find(stored_, key, &StoredModule::key);
    return found == stored_.end() ? nullptr : &*found;
  }

  ModuleId find_in_project(ModuleId user, const graph::Node& use) {
    const StoredModule* copy = nullptr;
    if (const StoredModule* from = find_stored(at(user).key)) {
      if (const auto key = from->uses.find(use.id); key != from->uses.end()) copy = find_stored(key->second);
    }
    if (copy == nullptr && editing_) copy = find_stored(use.flag ? key_of(user, use.text) : use.text);
    if (copy == nullptr && !use.flag) return find_standard(use.text);
    if (copy == nullptr && editing_) return copy_file(key_of(user, use.text), use.text);
    if (copy == nullptr) {
      const std::string key = key_of(user, use.text);
      if (const auto library = libraries::name_around(key)) throw missing_from_library(key, *library);
      throw Missing{fmt::format("the project has no copy of \"{}\"", use.text), "import the program again"};
    }
    return find_copy(*copy);
  }

  ModuleId find_copy(const StoredModule& copy) {
    if (const auto found = loaded_.find("stored " + copy.key); found != loaded_.end()) return found->second;
    return add_stored(copy, fmt::format("{}({})", at(Project::main).path, copy.key));
  }

  /// As `read_module`, for the module that would have this key.
  [[nodiscard]] std::string read_text(const std::string& key, const fs::path& file,
                                      const std::string& written) const {
    if (const std::optional<std::string> library = libraries::name_around(key)) {
      std::error_code error;
      const bool closed =
          std::ranges::any_of(closed_, [&](const std::string& each) { return key.starts_with(each); });
      // In a folder that is there, a misspelt name gets a suggestion.
      if (closed || !fs::exists(file.parent_path(), error)) throw missing_from_library(key, *library);
    }
    return read_module(file, written);
  }

  /// Takes a module of one of a project's libraries, or else a file that lies beside it, into its program.
  ModuleId copy_file(const std::string& key, const std::string& written) {
    if (reads_libraries_ && libraries::name_around(key)) {
      reads_libraries_ = false;
      for (StoredModule& module : libraries::library_modules(at(Project::main).path)) {
        if (find_stored(module.key) == nullptr) stored_.push_back(std::move(module));
      }
      if (const StoredModule* copy = find_stored(key)) return find_copy(*copy);
    }
    const fs::path file = fs::path(at(Project::main).path).parent_path() / key;
    stored_.push_back(
        {.name = file.stem().string(), .key = key, .graph = readable_part(read_text(key, file, written))});
    return find_copy(stored_.back());
  }

  std::string key_of(ModuleId user, const std::string& written) {
    return (fs::path(at(user).key).parent_path() / written).lexically_normal().generic_string();
  }

  ModuleId find_standard(const std::string& key) {
    if (const auto found = loaded_.find("standard " + key); found != loaded_.end()) return found->second;
    const std::optional<std::string_view> source =
        key.starts_with("std.") ? standard_source(key) : std::nullopt;
    if (!source) throw Missing{fmt::format("there is no standard module `{}`", key), fix_for_standard(key)};
    return add("standard " + key, {.name = key.substr(key.rfind('.') + 1),
                                   .key = key,
                                   .path = "<" + key + ">",
                                   .source = std::string(*source),
                                   .standard = true});
  }

  ModuleId find_file(ModuleId user, const std::string& written) {
    std::error_code error;
    fs::path folder = fs::path(at(user).path).parent_path();
    // A linked file's neighbours may be beside the link or beside its target.
    if (!fs::exists(folder / written, error) && fs::is_symlink(at(user).path, error)) {
      folder = fs::weakly_canonical(at(user).path, error).parent_path();
    }
    fs::path file = folder / written;
    const std::string identity = identity_of(file);
    if (const auto found = loaded_.find(identity); found != loaded_.end()) return found->second;
    std::string key = key_of(user, written);
    while (keys_.contains(key)) key.insert(0, "./");
    const StoredModule* copy = find_stored(key);
    std::string source = copy != nullptr ? syntax::print(copy->graph) : read_text(key, file, written);
    if (copy == nullptr && editing_) source = syntax::print(readable_part(source));
    if (identity_of(file.lexically_normal()) == identity) file = file.lexically_normal();
    return add(identity, {fs::path(key).stem().string(), key, file.string(), std::move(source)});
  }

  ModuleId find(ModuleId user, const graph::Node& use) {
    if (!stored_.empty() && !beside_text_) return find_in_project(user, use);
    return use.flag ? find_file(user, use.text) : find_standard(use.text);
  }

  void follow_uses(ModuleId user) {
    // Copies, since loading a module moves the others.
    const std::vector<NodeIndex> items = at(user).graph[graph::Graph::root].members;
    for (const NodeIndex item : items) {
      if (at(user).graph[item].kind != graph::NodeKind::Use) continue;
      const graph::Node use = at(user).graph[item];
      chain_.push_back({user, use.location, item});
      try {
        follow(use, item);
      } catch (Missing& missing) {
        diagnostics_.push_back(
            {DiagCode::MissingModule, chain_.back(), std::move(missing.message), std::move(missing.fix)});
        if (use.flag && libraries::name_around(key_of(user, use.text))) report_dangling(user, item);
      }
      chain_.pop_back();
    }
  }

  /// A library goes with no edit to the program, so each node that has lost something with it says so.
  void report_dangling(ModuleId user, NodeIndex use) {
    const graph::Graph& graph = at(user).graph;
    for (std::uint32_t k = 0; k < graph.nodes.size(); ++k) {
      const graph::Node& node = graph.nodes[k];
      const bool names_a_part = node.kind == graph::NodeKind::Field || node.kind == graph::NodeKind::TypeName;
      if (!names_a_part || node.inputs.empty() || node.inputs[0].from != use) continue;
      diagnostics_.push_back(
          {DiagCode::MissingModule,
           {user, node.location, NodeIndex{k}},
           fmt::format("`{}.{}` is in a module that is missing", graph[use].name, node.name),
           fmt::format("bring \"{}\" back, or use something else here", graph[use].text)});
    }
  }

  void follow(const graph::Node& use, NodeIndex item) {
    const ModuleId user = chain_.back().module;
    if (chain_.size() > max_use_depth) {
      diagnostics_.push_back({DiagCode::Limit, chain_.back(),
                              fmt::format("modules use each other more than {} deep", max_use_depth),
                              "merge some of them"});
      return;
    }
    const std::size_t known = project_.modules.size();
    const ModuleId used = find(user, use);
    if (const auto start = std::ranges::find(chain_, used, &Place::module); start != chain_.end()) {
      report_cycle({start, chain_.end()});
      return;
    }
    at(user).uses.emplace(item, used);
    if (project_.modules.size() > known) follow_uses(used);
  }

  void report_cycle(const std::vector<Place>& cycle) {
    Diagnostic diagnostic{DiagCode::ImportCycle, cycle.back(), "modules use each other in a cycle: ",
                          "move what they share into a module that uses none of them"};
    for (const Place& place : cycle) {
      diagnostic.message += at(place.module).key + " -> ";
      if (&place != &cycle.back()) diagnostic.notes.push_back({place, "the cycle goes through this"});
    }
    diagnostic.message += at(cycle.front().module).key;
    diagnostics_.push_back(std::move(diagnostic));
  }

  Diagnostics& diagnostics_;
  std::vector<std::string> closed_;
  bool reads_libraries_ = true;  ///< The modules of a project's libraries are still to join `stored_`.
  Project project_;
  std::vector<StoredModule> stored_;        ///< Empty if the program is read from text files alone.
  std::map<std::string, ModuleId> loaded_;  ///< By what is the same however a module is spelled.
  std::set<std::string> keys_;
  std::vector<Place> chain_;  ///< The `use`s that led to the module being loaded.
  bool editing_ = false;      ///< A module that `stored_` lacks is read from its file.
  bool beside_text_ = false;  ///< The modules in `stored_` stand for text files.
};

}  // namespace

Project load_project(const fs::path& file, Diagnostics& diagnostics) {
  if (is_project_file(file)) return Loader(diagnostics).load_stored(read_project(file), file);
  return Loader(diagnostics).load_text(read_file(file), file, false);
}

Project load_source(std::string text, Diagnostics& diagnostics, const fs::path& as_if) {
  return Loader(diagnostics).load_text(text, as_if, false);
}

Project load_value(const store::Value& program, Diagnostics& diagnostics, const fs::path& as_if) {
  return Loader(diagnostics).load_stored(modules_of(program), as_if);
}

Project load_edited(std::vector<StoredModule> modules, Diagnostics& diagnostics, const fs::path& file) {
  return Loader(diagnostics).load_edited(std::move(modules), file);
}

Reloaded reload_program(std::vector<StoredModule> modules, const store::Value& program,
                        Diagnostics& diagnostics, const fs::path& file) {
  Loader loader(diagnostics);
  Reloaded loaded{loader.load_edited(std::move(modules), file)};
  loaded.value = program_value_like(loaded.project, program, loader.stored());
  return loaded;
}

Project load_linked(std::vector<StoredModule> modules, Diagnostics& diagnostics, const fs::path& file,
                    std::vector<std::string> closed) {
  return Loader(diagnostics, std::move(closed)).load_edited(std::move(modules), file);
}

graph::Graph readable_part(std::string_view source) {
  Diagnostics faults;
  graph::Graph graph = syntax::parse(source, ModuleId{}, faults);
  if (!is_incomplete(faults)) return graph;
  faults.clear();
  graph = syntax::parse(syntax::print(graph), ModuleId{}, faults);
  return is_incomplete(faults) ? syntax::parse("", ModuleId{}, faults) : graph;
}

std::vector<fs::path> module_files(const Project& project) {
  std::vector<fs::path> files;
  for (const Module& module : project.modules) {
    if (module.standard) continue;
    files.emplace_back(module.path);
    for (const NodeIndex item : module.graph[graph::Graph::root].members) {
      const graph::Node& node = module.graph[item];
      if (node.kind == graph::NodeKind::Use && node.flag)
        files.push_back(fs::path(module.path).parent_path() / node.text);
    }
  }
  return files;
}

Project load_alone(const fs::path& file, Diagnostics& diagnostics) {
  if (is_project_file(file)) throw Error(fmt::format("'{}' is a project, not a text file", file.string()));
  return Loader(diagnostics).load_text(read_file(file), file, true);
}

std::optional<std::string_view> standard_source(std::string_view key) {
  for (const EmbeddedModule& module : embedded_modules()) {
    if (module.key == key) return module.source;
  }
  return std::nullopt;
}

bool is_incomplete(const Diagnostics& diagnostics) {
  return std::ranges::any_of(diagnostics,
                             [](const Diagnostic& each) { return each.code <= DiagCode::ImportCycle; });
}

}  // namespace toco

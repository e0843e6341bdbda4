#include "compiler/libraries/librarian/plan.h"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <set>
#include <tuple>

#include "compiler/compile.h"
#include "compiler/graph/locate.h"
#include "compiler/graph/near_name.h"
#include "compiler/graph/walk.h"
#include "compiler/libraries/copies.h"
#include "compiler/libraries/librarian/fetch.h"
#include "compiler/text/load.h"
#include "compiler/text/parse.h"
#include "vm/text_file.h"

namespace toco::libraries {
namespace {

namespace fs = std::filesystem;
using versions::Difference;

constexpr std::size_t short_commit = 8;
constexpr std::size_t hash_digits = 12;

fs::path file_of(const Project& program) { return program[Project::main].path; }

Library find_library(const Project& program, const std::string& name) {
  Libraries all = libraries_as_used(program);
  if (all.contains(name)) return std::move(all.at(name));
  std::vector<std::string> names;
  for (const auto& [other, library] : all) names.push_back(other);
  const auto near = near_name(name, names);
  throw Error(fmt::format("there is no library '{}'; {}", name,
                          near ? fmt::format("did you mean '{}'?", *near) : "`toco lib list` shows them"));
}

std::vector<Difference> differences_of(const Library& old, const Library& now) {
  const auto content_of = [](const Library& library) {
    // Main modules go together whatever their names, so each side gets an empty one.
    versions::Content content{{{.graph = versions::graph_of(nullptr)}}};
    std::ranges::move(library.modules(), std::back_inserter(content.modules));
    return content;
  };
  std::vector<Difference> all = diff(content_of(old), content_of(now));
  const std::string folder = prefix_of(now.name);
  const Pin present = pin_of({}, old.files);
  for (const auto& [path, digest] : now.pin.digests) {
    const auto was = present.digests.find(path);
    if (is_module_path(path) || (was != present.digests.end() && was->second == digest)) continue;
    all.push_back({was == present.digests.end() ? Difference::Kind::Added : Difference::Kind::Changed, folder,
                   "", path});
  }
  for (const auto& [path, bytes] : old.files) {
    if (!is_module_path(path) && !now.files.contains(path))
      all.push_back({Difference::Kind::Removed, folder, "", path});
  }
  return all;
}

/// Loading prints each graph, but messages should give the lines of the user's own texts.
void take_texts(Project& linked, Diagnostics& diagnostics, const Project& program, const std::string& but) {
  for (Module& module : linked.modules) {
    const auto own = std::ranges::find(program.modules, module.key, &Module::key);
    if (own == program.modules.end() || module.standard || module.key.starts_with(but) ||
        own->graph.nodes.size() != module.graph.nodes.size())
      continue;
    module.source = own->source;
    module.graph = own->graph;
  }
  for (Diagnostic& diagnostic : diagnostics) {
    Place& place = diagnostic.place;
    if (place.node) place.location = linked[place.module].graph[*place.node].location;
  }
}

/// What tells an error from the others, in a form that outlives a change of other modules.
using Identity = std::tuple<std::string, graph::StableId, DiagCode>;

Identity identity_of(const Project& project, const Diagnostic& error) {
  const Module& module = project[error.place.module];
  return {module.key, error.place.node ? module.graph[*error.place.node].id : graph::StableId{}, error.code};
}

/// The program was tried with as much of each module as can be read, which hides a syntax error. That takes
/// the place of its module's other errors, and is shown in the file's own text.
void add_syntax_errors(Plan& plan, const Library& library) {
  const std::string prefix = prefix_of(library.name);
  for (std::uint32_t k = 0; k < plan.program.modules.size(); ++k) {
    Module& module = plan.program.modules[k];
    if (!module.key.starts_with(prefix)) continue;
    const auto file = library.files.find(module.key.substr(prefix.size()));
    if (file == library.files.end()) continue;
    std::string text = decode_text(file->second);
    Diagnostics faults;
    syntax::parse(text, ModuleId{k}, faults);
    if (!is_incomplete(faults)) continue;
    std::erase_if(plan.breaks, [&](const Diagnostic& each) { return each.place.module == ModuleId{k}; });
    for (Diagnostic& other : plan.breaks)
      std::erase_if(other.notes, [&](const Note& note) { return note.place.module == ModuleId{k}; });
    module.source = std::move(text);
    faults.front().place.node.reset();
    plan.breaks.insert(plan.breaks.begin(), std::move(faults.front()));
  }
}

/// Whether the place of a new copy is free, or holds only files that the library has too. An addition that
/// was cut short leaves those, and so does a removal that was undone in the editor.
bool has_room(const fs::path& copy, const Library& library) {
  std::error_code ignored;
  const fs::file_status status = fs::symlink_status(copy, ignored);
  if (!fs::is_directory(status)) return !fs::exists(status);
  std::vector<std::string> left_out;
  const auto is_its_own = [&](const auto& file) {
    const auto own = library.files.find(file.first);
    if (own == library.files.end()) return false;
    return own->second == file.second ||
           (is_module_path(file.first) && graph::same_graph(readable_part(decode_text(own->second)),
                                                            readable_part(decode_text(file.second))));
  };
  const Files files = read_folder(copy, [](const std::string&) { return true; }, left_out);
  return left_out.empty() && std::ranges::all_of(files, is_its_own);
}

void try_out(Plan& plan, const Project& program) {
  const std::string prefix = prefix_of(plan.name);
  std::vector<StoredModule> modules = modules_of(program_value(program));
  Diagnostics faults;
  const Project present = load_linked(modules, faults, file_of(program), {prefix});
  check(present, faults);
  locate(present, faults);
  std::set<Identity> known;
  for (const Diagnostic& fault : faults) known.insert(identity_of(present, fault));

  std::erase_if(modules, [&](const StoredModule& module) { return module.key.starts_with(prefix); });
  if (plan.after) std::ranges::move(plan.after->modules(), std::back_inserter(modules));
  plan.program = load_linked(std::move(modules), plan.breaks, file_of(program), {prefix});
  take_texts(plan.program, plan.breaks, program, prefix);
  check(plan.program, plan.breaks);
  locate(plan.program, plan.breaks);
  std::erase_if(plan.breaks, [&](const Diagnostic& fault) {
    return is_warning(fault.code) || known.contains(identity_of(plan.program, fault));
  });
  if (plan.after) add_syntax_errors(plan, *plan.after);
}

}  // namespace

std::vector<Standing> list(const Project& program) {
  std::vector<Standing> all;
  for (const auto& [name, library] : libraries_as_used(program)) {
    Standing& standing =
        all.emplace_back(Standing{.name = name, .pin = library.pin, .edited = library.edited()});
    for (const auto& [path, bytes] : library.files) {
      if (is_module_path(path) && !name_around(path)) standing.modules.push_back(prefix_of(name) + path);
    }
    for (const Module& module : program.modules) {
      if (name_around(module.key) == name) standing.used.push_back(module.key);
    }
  }
  return all;
}

std::string describe(const Origin& origin) {
  if (origin.commit.empty()) return origin.source;
  return fmt::format("{} at {}{}", origin.source, origin.ref.empty() ? "" : origin.ref + ", ",
                     origin.commit.substr(0, short_commit));
}

std::string short_hash(const Pin& pin) { return pin.hash().substr(0, hash_digits); }

std::string Plan::title() const {
  return fmt::format("{} the library '{}'", !before ? "Add" : after ? "Update" : "Remove", name);
}

Plan plan_adding(const Project& program, const Wish& wish, const std::stop_token& stop) {
  constexpr std::string_view rename = "give the library another name (--as)";
  const fs::path file = file_of(program);
  const std::string source = pinned_source(wish.source, wish.base, file.parent_path());
  Plan plan{.name = wish.name.empty() ? name_for(source, file.parent_path()) : wish.name};
  if (!is_name(plan.name)) {
    throw Error(
        fmt::format("'{}' cannot be a library's name, which has up to 64 letters, digits, `_` and `-`; {}",
                    plan.name, rename));
  }
  if (libraries_of(file).contains(plan.name))
    throw Error(fmt::format("there is a library '{}' already; update that, or {}", plan.name, rename));
  const Library& library =
      plan.after.emplace(fetch(plan.name, {source, wish.ref}, file, plan.warnings, stop));
  const fs::path copy = (file.parent_path() / prefix_of(plan.name)).parent_path();
  if (!is_project_file(file) && !has_room(copy, library))
    throw Error(fmt::format("'{}' is in the way; move it, or {}", copy.string(), rename));
  try_out(plan, program);
  return plan;
}

Plan plan_update(const Project& program, const Wish& wish, const std::stop_token& stop) {
  const Library old = find_library(program, wish.name);
  Plan plan{.name = wish.name, .before = old.pin, .edited = old.edited()};
  Origin origin = old.pin.origin;
  if (!wish.source.empty()) origin = {pinned_source(wish.source, wish.base, file_of(program).parent_path())};
  if (!wish.ref.empty()) origin.ref = wish.ref;
  const Library& now = plan.after.emplace(fetch(plan.name, origin, file_of(program), plan.warnings, stop));
  plan.changes = now.pin != old.pin || (wish.reset && !plan.edited.empty());
  if (!plan.changes) return plan;
  plan.differences = differences_of(old, now);
  try_out(plan, program);
  return plan;
}

Plan plan_removal(const Project& program, const std::string& name) {
  const Library old = find_library(program, name);
  Plan plan{.name = name, .before = old.pin, .edited = old.edited()};
  try_out(plan, program);
  return plan;
}

void import_assets(Plan& plan) {
  if (plan.changes && plan.after) plan.values = values_of(*plan.after, plan.warnings);
}

std::vector<std::string> carry_out(const Plan& plan, const fs::path& project) {
  if (!plan.changes) return {};
  const fs::path file = file_of(plan.program);
  const Libraries present = libraries_of(file);
  const Library* old = present.contains(plan.name) ? &present.at(plan.name) : nullptr;
  if ((old != nullptr ? std::optional(old->pin) : std::nullopt) != plan.before)
    throw Error(fmt::format("the library '{}' has been changed meanwhile; try again", plan.name));
  const Replacement replacement{plan.title(), plan.name, plan.after ? &*plan.after : nullptr, plan.values};
  if (is_project_file(file)) return replace_in_project(file, std::nullopt, replacement, old);

  std::vector<std::string> warnings;
  if (std::optional<std::string> kept = write_copy(file.parent_path(), plan.name, replacement.library, false))
    warnings.push_back(std::move(*kept));
  if (std::error_code ignored; !fs::exists(project, ignored)) return warnings;
  try {
    std::ranges::move(replace_in_project(project, file, replacement, old), std::back_inserter(warnings));
  } catch (const Error& error) {
    warnings.push_back(fmt::format("the project beside the text was left as it is: {}", error.what()));
  }
  return warnings;
}

}  // namespace toco::libraries

#include "compiler/libraries/librarian/fetch.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>

#include "compiler/assets/shelf.h"
#include "compiler/assets/source_format.h"
#include "compiler/assets/stock.h"
#include "compiler/libraries/copies.h"
#include "compiler/libraries/librarian/git.h"
#include "compiler/libraries/librarian/in_project.h"
#include "compiler/text/load.h"
#include "compiler/text/parse.h"
#include "vm/text_file.h"

namespace toco::libraries {
namespace {

namespace fs = std::filesystem;
using graph::Node;
using graph::NodeKind;

/// `scheme://…` or `host:path`, as git tells them from paths.
bool is_url(const std::string& source) { return source.find(':') < source.find('/'); }

fs::path resolved(const fs::path& path) {
  std::error_code ignored;
  return fs::weakly_canonical(fs::absolute(path.empty() ? "." : path, ignored), ignored);
}

bool stays_inside(const fs::path& relative) {
  const fs::path plain = relative.lexically_normal();
  return !plain.empty() && plain.is_relative() && *plain.begin() != "..";
}

bool is_inside(const fs::path& file, const fs::path& folder) {
  return stays_inside(resolved(file).lexically_relative(resolved(folder)));
}

/// Modules, assets and their parts, data, notes and licences, and the pins of its own libraries.
bool belongs(const std::string& path) {
  constexpr std::array<std::string_view, 5> endings{".toco", ".json", ".csv", ".txt", ".md"};
  constexpr std::array<std::string_view, 5> notes{"LICENSE", "LICENCE", "COPYING", "NOTICE", "README"};
  const fs::path file(path);
  if (path.find(".tests/") != std::string::npos) return false;
  return assets::looks_like_asset(file) || assets::looks_like_part_of_model(file) ||
         std::ranges::count(endings, file.extension().string()) > 0 ||
         (file.extension() == ".lock" && file.parent_path().filename() == "libraries") ||
         std::ranges::any_of(
             notes, [&](std::string_view note) { return file.filename().string().starts_with(note); });
}

/// The paths that a module gives to `asset` as plain texts.
std::vector<std::string> named_assets(const graph::Graph& graph) {
  std::vector<std::string> paths;
  for (const Node& node : graph.nodes) {
    if (node.kind != NodeKind::Call || node.inputs.size() != 2) continue;
    const Node& callee = graph[node.inputs[0].from];
    const Node& path = graph[node.inputs[1].from];
    if (callee.kind == NodeKind::Name && callee.name == "asset" && path.kind == NodeKind::Text &&
        !path.text.empty())
      paths.push_back(path.text);
  }
  return paths;
}

[[noreturn]] void refuse_outside(const std::string& user, const std::string& path) {
  throw Error(fmt::format("'{}' names '{}', which lies outside the library; add a folder that holds both",
                          user, path));
}

void check_module(const std::string& path, const std::string& bytes, std::vector<std::string>& warnings) {
  Diagnostics faults;
  const graph::Graph graph = syntax::parse(decode_text(bytes), ModuleId{}, faults);
  if (is_incomplete(faults)) {
    warnings.push_back(fmt::format("the library's module '{}' has an error in line {}: {}", path,
                                   faults[0].place.location.line, faults[0].message));
  }
  std::vector<std::string> named = named_assets(graph);
  for (const Node& node : graph.nodes) {
    if (node.kind == NodeKind::Use && node.flag) named.push_back(node.text);
  }
  for (const std::string& other : named) {
    if (!stays_inside(fs::path(path).parent_path() / other)) refuse_outside(path, other);
  }
}

/// The modules, assets and libraries of a text or a project.
class Gathering {
 public:
  Gathering(fs::path file, std::vector<std::string>& warnings)
      : file_(std::move(file)),
        is_project_(is_project_file(file_)),
        warnings_(warnings),
        tally_(file_.string()) {}

  Files run() && {
    Diagnostics ignored;
    const Project program = load_project(file_, ignored);
    for (const auto& [name, library] : libraries_as_used(program)) {
      add(lock_of(name), lock_text(library.pin));
      for (const auto& [path, bytes] : library.files) add(prefix_of(name) + path, bytes);
    }
    std::set<std::string> wanted;
    for (const Module& module : program.modules) {
      if (module.standard) continue;
      const bool renamed = is_project_ && &module == &program[Project::main];
      add(renamed ? file_.stem().string() + ".toco" : module.key, module.source);
      for (const std::string& path : named_assets(module.graph))
        wanted.insert((fs::path(module.key).parent_path() / path).lexically_normal().generic_string());
    }
    if (is_project_) {
      for (const std::string& path : assets::kept_assets(file_)) {
        if (!name_around(path)) wanted.insert(path);
      }
    }
    for (const std::string& path : wanted) add_asset(path);
    return std::move(files_);
  }

 private:
  void require_inside(const std::string& path) const {
    if (!is_plain_path(path) || (!is_project_ && !is_inside(file_.parent_path() / path, file_.parent_path())))
      refuse_outside(file_.string(), path);
  }

  void add(const std::string& path, const std::string& bytes) {
    require_inside(path);
    if (files_.emplace(path, bytes).second) tally_.add(bytes.size());
  }

  void add_asset(const std::string& path) {
    if (files_.contains(path)) return;
    require_inside(path);
    std::optional<assets::Imported> asset;
    try {
      asset = is_project_ ? assets::kept_asset(file_, path) : Shelf(file_).with_sources(path);
    } catch (const Error& error) {
      warnings_.push_back(fmt::format("the asset '{}' was left out: {}", path, error.what()));
    }
    if (!asset) return;
    for (const assets::Imported::Source& source : asset->sources) {
      if (source.copy)
        add((fs::path(path).parent_path() / source.path).lexically_normal().generic_string(),
            source.copy->as_blob());
    }
  }

  fs::path file_;
  bool is_project_;
  std::vector<std::string>& warnings_;
  Tally tally_;
  Files files_;
};

bool is_bare_repository(const fs::path& folder) {
  std::error_code ignored;
  return fs::is_regular_file(folder / "HEAD", ignored) && fs::is_directory(folder / "objects", ignored);
}

}  // namespace

std::string pinned_source(const std::string& given, const fs::path& base, const fs::path& folder) {
  std::error_code ignored;
  if (given.empty()) throw Error("name the library's source: a folder, a program, a project or a git URL");
  if (is_url(given) && !fs::exists(base / given, ignored)) return given;
  const std::string path = fs::path(given).is_absolute()
                               ? fs::path(given).lexically_normal().string()
                               : resolved(base / given).lexically_relative(resolved(folder)).string();
  return is_url(path) ? "./" + path : path;
}

std::string name_for(const std::string& source, const fs::path& folder) {
  std::string name = is_url(source) ? source : resolved(folder / source).string();
  for (const std::string_view ending : {"/", ".git", "/", ".toco", ".tocodb"}) {
    if (name.ends_with(ending)) name.resize(name.size() - ending.size());
  }
  name.erase(0, name.find_last_of("/:") + 1);
  std::ranges::replace_if(name, [](char letter) { return letter == ' ' || letter == '.'; }, '_');
  return name;
}

Library fetch(const std::string& name, Origin origin, const fs::path& file,
              std::vector<std::string>& warnings, const std::stop_token& stop) {
  const auto is_control = [](char letter) { return static_cast<unsigned char>(letter) < ' '; };
  if (std::ranges::any_of(origin.source + origin.ref, is_control))
    throw Error("a library's source and ref are each one line, with no control characters");
  const fs::path place = resolved(file.parent_path() / origin.source);
  const std::string shown = is_url(origin.source) ? origin.source : place.string();
  std::error_code ignored;
  if (!is_url(origin.source) && !fs::exists(place, ignored))
    throw Error(fmt::format("there is no folder or file '{}'", shown));

  Files files;
  std::vector<std::string> left_out;
  if (is_url(origin.source) || !origin.ref.empty() || !origin.commit.empty() || is_bare_repository(place)) {
    GitTree tree = read_git(shown, origin.ref, belongs, stop);
    origin.commit = std::move(tree.commit);
    files = std::move(tree.files);
    left_out = std::move(tree.left_out);
  } else if (fs::is_directory(place, ignored)) {
    if (is_inside(file, place))
      throw Error(fmt::format("'{}' holds the program itself, and cannot be its library", shown));
    files = read_folder(place, belongs, left_out);
  } else if (place == resolved(file)) {
    throw Error("a program cannot be its own library");
  } else if (fs::is_regular_file(place, ignored) &&
             (is_module_path(place.string()) || is_project_file(place))) {
    files = Gathering(place, warnings).run();
  } else {
    throw Error(fmt::format("'{}' is no folder, program or project", shown));
  }

  for (const std::string& path : left_out)
    warnings.push_back(fmt::format(
        "'{}' was left out: it is a link or a submodule, or has a path that a library cannot have", path));
  if (std::ranges::none_of(files, is_module_path, &Files::value_type::first))
    throw Error(fmt::format("'{}' has no .toco file; for a project in it, name the .tocodb file", shown));
  for (const auto& [path, bytes] : files) {
    if (is_module_path(path)) check_module(path, bytes, warnings);
  }
  Pin pin = pin_of(std::move(origin), files);
  return {name, std::move(pin), std::move(files)};
}

}  // namespace toco::libraries

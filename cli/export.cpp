#include <fmt/core.h>

#include <span>

#include "cli/commands.h"
#include "compiler/assets/source_format.h"
#include "compiler/assets/stock.h"
#include "compiler/build/make_folder.h"
#include "compiler/graph/project_file.h"
#include "compiler/graph/report.h"
#include "compiler/libraries/librarian/in_project.h"
#include "compiler/text/load.h"
#include "compiler/text/parse.h"
#include "compiler/text/print.h"
#include "compiler/versions/files.h"
#include "player/console.h"
#include "vm/error.h"
#include "vm/text_file.h"

namespace toco::cli {
namespace {

namespace fs = std::filesystem;

fs::path resolved(const fs::path& path) {
  std::error_code error;
  const fs::path result = fs::weakly_canonical(fs::absolute(path, error), error);
  return error ? path : result;
}

bool is_inside(const fs::path& file, const fs::path& folder) {
  const fs::path relative = resolved(file).lexically_relative(resolved(folder));
  return !relative.empty() && *relative.begin() != "..";
}

/// Whether the text is the module, however it is formatted.
bool is_same(std::string_view source, const Module& module) {
  Diagnostics diagnostics;
  const graph::Graph graph = syntax::parse(source, ModuleId{}, diagnostics);
  return !is_incomplete(diagnostics) && syntax::print(graph) == module.source;
}

/// Writes a module's copy where the exported text will look for it, unless something is there already.
void export_module(const Module& module, const fs::path& folder) {
  const fs::path file = (folder / module.key).lexically_normal();
  std::error_code error;
  if (fs::exists(fs::symlink_status(file, error))) {
    if (!fs::is_regular_file(file, error) || !is_same(decode_text(read_file(file)), module)) {
      print_warning(
          fmt::format("'{}' differs from the project's copy, and was left as it is; export to an empty "
                      "folder to get that copy",
                      file.string()));
    }
    return;
  }
  // The paths in a project are its author's choice, so they may not reach just anywhere.
  if (file.extension() != ".toco" || !(is_inside(file, folder) || is_inside(file, "."))) {
    print_warning(fmt::format(
        "the module '{}' was not written: only .toco files in the target's folder or the current one are",
        file.string()));
    return;
  }
  make_folder_for(file);
  replace_file(file, module.source);
  print_note(fmt::format("wrote the module '{}'", file.string()));
}

/// Writes the files that an asset was made from, where nothing is already.
void export_asset(const assets::Imported& asset, const fs::path& own, const fs::path& folder) {
  for (const assets::Imported::Source& source : asset.sources) {
    if (!source.copy) continue;
    const fs::path file = (own.parent_path() / source.path).lexically_normal();
    std::error_code error;
    if (fs::exists(fs::symlink_status(file, error))) {
      if (!fs::is_regular_file(file, error) || read_file(file) != source.copy->as_blob())
        print_warning(
            fmt::format("'{}' differs from the project's copy, and was left as it is", file.string()));
      continue;
    }
    const bool is_art = assets::looks_like_asset(file) || assets::looks_like_part_of_model(file);
    if (!is_art || !(is_inside(file, folder) || is_inside(file, "."))) {
      print_warning(
          fmt::format("'{}' was not written: only images, fonts, sounds and models in the target's folder or "
                      "the current one are",
                      file.string()));
      continue;
    }
    make_folder_for(file);
    replace_file(file, source.copy->as_blob());
    print_note(fmt::format("wrote the asset '{}'", file.string()));
  }
}

int export_program(const fs::path& project, const fs::path& target) {
  if (is_project_file(target)) {
    throw Error(
        fmt::format("'{}' is a project, or named as one; the order is: toco export game.tocodb game.toco",
                    target.string()));
  }
  std::error_code error;
  if (fs::exists(project, error) && !is_project_file(project)) {
    throw Error(fmt::format("'{}' is not a Toco project", project.string()));
  }
  Diagnostics diagnostics;
  const Project loaded = load_project(project, diagnostics);
  const std::span used = std::span(loaded.modules).subspan(static_cast<std::size_t>(Project::main) + 1);
  const fs::path folder = target.has_parent_path() ? target.parent_path() : ".";
  for (const Module& module : used) {
    if (module.standard || resolved(folder / module.key) != resolved(target)) continue;
    throw Error(fmt::format("'{}' is the place of one of the project's modules; choose another name",
                            target.string()));
  }
  make_folder_for(target);
  replace_file(target, loaded[Project::main].source);
  // A pipe or a terminal has no folder for modules.
  if (!fs::is_regular_file(target, error) || resolved(folder) == "/dev") return 0;
  for (const std::string& warning : libraries::export_libraries(loaded, folder)) print_warning(warning);
  for (const Module& module : used) {
    if (!module.standard) {
      export_module(module, folder);
    } else if (!is_same(standard_source(module.key).value_or(""), module)) {
      print_warning(
          fmt::format("the project has another version of {}; the text will use this Toco's", module.key));
    }
  }
  std::optional<versions::Content> working;
  for (const std::string& path : assets::kept_assets(project)) {
    // A library's earlier forms leave their assets behind, and those are no part of its copy.
    if (libraries::name_around(path)) {
      if (!working) working = versions::content_of_file(project, project);
      if (!working->assets.contains(path)) continue;
    }
    if (const std::optional<assets::Imported> asset = assets::kept_asset(project, path))
      export_asset(*asset, folder / path, folder);
  }
  return 0;
}

}  // namespace

Command export_command() {
  const auto project = std::make_shared<std::filesystem::path>();
  const auto target = std::make_shared<std::filesystem::path>();
  return {"export",
          "Write a project's program as text",
          {required(path_option("PROJECT", "", *project, "The project (.tocodb)")),
           required(path_option("FILE", "", *target, "The program (.toco) to write"))},
          {{"toco export game.tocodb text/game.toco", "Write the program, with its modules beside it"}},
          [project, target] { return export_program(*project, *target); }};
}

}  // namespace toco::cli

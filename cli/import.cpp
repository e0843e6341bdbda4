#include <fmt/core.h>

#include "cli/commands.h"
#include "compiler/assets/shelf.h"
#include "compiler/assets/stock.h"
#include "compiler/build/make_folder.h"
#include "compiler/graph/project_file.h"
#include "compiler/graph/report.h"
#include "compiler/inspect/survey.h"
#include "compiler/libraries/librarian/in_project.h"
#include "compiler/text/load.h"
#include "compiler/text/print.h"
#include "player/console.h"
#include "vm/error.h"

namespace toco::cli {
namespace {

/// One that cannot be imported leaves any earlier copy, and is otherwise a placeholder.
void import_assets(const Project& loaded, const std::filesystem::path& source,
                   const std::filesystem::path& project) {
  Diagnostics ignored;
  const Shelf shelf(source);
  for (const std::string& path : survey(loaded, ignored).assets) {
    try {
      std::error_code fault;
      std::optional<assets::Imported> asset;
      if (is_project_file(source) && !std::filesystem::exists(shelf.source_of(path), fault))
        asset = assets::kept_asset(source, path);
      if (!asset) asset = assets::import_asset(shelf.source_of(path), true);
      for (const std::string& warning : asset->warnings) print_warning(warning);
      assets::put_asset(project, path, *asset);
    } catch (const Error& error) {
      print_warning(fmt::format("the asset '{}' was not imported: {}", path, error.what()));
    }
  }
}

/// The project's own libraries may have served what the text lacked.
void warn_of_dangling(const std::filesystem::path& project) {
  Diagnostics diagnostics;
  load_project(project, diagnostics);
  if (!diagnostics.empty())
    print_warning("a module of a library is missing; `toco check` shows what needs it");
}

int import_program(const std::filesystem::path& source, const std::filesystem::path& project) {
  if (project.extension() == ".toco") {
    throw Error(fmt::format("'{}' is named as a text file; the order is: toco import game.toco game.tocodb",
                            project.string()));
  }
  Diagnostics diagnostics;
  const Project loaded = load_project(source, diagnostics);
  // What a library has left dangling is a part of the program, as a hole is.
  const auto dangles = [&](const Diagnostic& each) { return libraries::is_dangling(loaded, each); };
  const bool dangled = std::erase_if(diagnostics, dangles) > 0;
  if (is_incomplete(diagnostics)) {
    fmt::print(stderr, "{}nothing was imported\n", render(loaded, diagnostics));
    return 1;
  }
  // A project is read through its text view, so that view must be right before anything is stored.
  for (const Module& module : loaded.modules) {
    if (&module != &loaded[Project::prelude]) syntax::print_verified(module.graph);
  }
  const libraries::Libraries pinned = libraries::libraries_as_used(loaded);
  make_folder_for(project);
  write_project(project, loaded);
  for (const std::string& warning : libraries::import_libraries(pinned, project)) print_warning(warning);
  import_assets(loaded, source, project);
  if (dangled) warn_of_dangling(project);
  return 0;
}

}  // namespace

Command import_command() {
  const auto source = std::make_shared<std::filesystem::path>();
  const auto project = std::make_shared<std::filesystem::path>();
  return {"import",
          "Store a program, its modules and its assets in a project",
          {required(path_option("FILE", "", *source, "The program (.toco)")),
           required(path_option("PROJECT", "", *project, "The project (.tocodb) to create or update"))},
          {{"toco import game.toco game.tocodb", "Make one file of a program and all that it uses"}},
          [source, project] { return import_program(*source, *project); }};
}

}  // namespace toco::cli

#include "cli/commands.h"
#include "compiler/assets/compile_asset.h"
#include "compiler/assets/describe.h"
#include "compiler/build/make_folder.h"
#include "compiler/build/output.h"
#include "player/console.h"
#include "vm/text_file.h"

namespace toco::cli {
namespace {

namespace fs = std::filesystem;

assets::Compiled compile_and_warn(const fs::path& file) {
  assets::Compiled compiled = assets::compile_asset(file);
  for (const std::string& warning : compiled.warnings) print_warning(warning);
  return compiled;
}

int compile_to(const fs::path& file, const fs::path& target) {
  build::check_not_program(target);
  const assets::Compiled compiled = compile_and_warn(file);
  for (const fs::path& source : compiled.sources) {
    std::error_code ignored;
    if (fs::equivalent(source, target, ignored))
      throw Error("'" + target.string() +
                  "' is a source of this asset, and would be lost; choose another name");
  }
  make_folder_for(target);
  replace_file(target, compiled.form);
  return 0;
}

int print_info(const fs::path& file) {
  print_result(assets::describe_form(compile_and_warn(file).form) + '\n');
  return 0;
}

Command compile_command() {
  const auto file = std::make_shared<fs::path>();
  const auto target = std::make_shared<fs::path>();
  return {
      "compile",
      "Write the compiled form of an image, font, sound or model",
      {required(path_option("FILE", "", *file, "The source file")),
       required(path_option("-o,--output", "OUT", *target, "The compiled form to write"))},
      {{"toco asset compile hero.glb -o hero.tocoasset", "Make a file that `asset` loads with no parsing"}},
      [file, target] { return compile_to(*file, *target); }};
}

Command info_command() {
  const auto file = std::make_shared<fs::path>();
  return {"info",
          "Print the facts of an asset as one JSON object",
          {required(path_option("FILE", "", *file, "A source file or a compiled form"))},
          {{"toco asset info hero.glb", "Show its triangles, size, materials and animations"}},
          [file] { return print_info(*file); }};
}

}  // namespace

Command asset_command() {
  return {.name = "asset",
          .summary = "Compile or inspect an image, font, sound or model",
          .examples = {{"toco asset info hero.glb", "Show what a model holds"}},
          .subcommands = {compile_command(), info_command()}};
}

}  // namespace toco::cli

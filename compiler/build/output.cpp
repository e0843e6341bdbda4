#include "compiler/build/output.h"

#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>

#include "compiler/build/make_folder.h"
#include "compiler/graph/project_file.h"
#include "vm/error.h"
#include "vm/text_file.h"

namespace toco::build {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void refuse(const fs::path& output, const std::string& cause) {
  throw Error(fmt::format("cannot write '{}': {}", output.string(), cause));
}

}  // namespace

void check_output(const fs::path& output, const Project& project) {
  std::error_code ignored;
  if (output.empty()) refuse(output, "it has no name");
  if (fs::is_directory(output, ignored)) refuse(output, "it is a folder; choose another name with -o");
  // The nearest that is there. The others are made once there is something to write.
  fs::path folder = output.parent_path();
  while (folder.has_relative_path() && !fs::exists(fs::symlink_status(folder, ignored)))
    folder = folder.parent_path();
  if (folder.empty()) folder = ".";
  if (!fs::is_directory(folder, ignored)) refuse(output, fmt::format("'{}' is no folder", folder.string()));
  check_not_program(output);
  for (const Module& module : project.modules) {
    if (!module.standard) check_not_input(output, module.path);
  }
  if (access((fs::exists(output, ignored) ? output : folder).c_str(), W_OK) != 0)
    refuse(output, std::generic_category().message(errno));
}

void check_not_program(const fs::path& output) {
  if (output.extension() == ".toco" || output.extension() == ".tocodb")
    refuse(output, "that is the name of a program");
  if (std::error_code ignored; fs::is_regular_file(output, ignored) && is_project_file(output))
    refuse(output, "it is a project");
}

void check_not_input(const fs::path& output, const fs::path& input) {
  if (std::error_code ignored; fs::equivalent(output, input, ignored))
    refuse(output, "the build reads that file; choose another name with -o");
}

void write_executable(const fs::path& output, std::string_view bytes) {
  make_folder_for(output);
  replace_file(output, bytes);
  std::error_code ignored;
  const fs::file_status status = fs::status(output, ignored);
  if (!fs::is_regular_file(status)) return;
  const auto readers = static_cast<unsigned>(status.permissions()) & 0444U;
  // Some file systems have no modes.
  fs::permissions(output, static_cast<fs::perms>(readers >> 2U), fs::perm_options::add, ignored);
}

}  // namespace toco::build

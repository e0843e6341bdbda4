#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace toco::editor {

struct Example {
  std::string name;     ///< `pong`.
  std::string summary;  ///< The first sentence of its first comment.
  std::string_view source;
};

/// Those that are built in, but for the starter game. The whole games come first.
std::vector<Example> examples();
std::string_view starter_source();

/// `name` with `.toco` added, unless it has that.
std::filesystem::path program_path(const std::filesystem::path& name);
/// Whether there is neither a program nor a project of that name.
bool is_free(const std::filesystem::path& name);
/// Writes `source` to a new file at `program_path(name)`, which it gives. It makes the folders on the way.
/// The source of an example brings its modules and assets along.
/// @throws Error if the name is not free, another file is in the way, or one cannot be written.
std::filesystem::path create_program(const std::filesystem::path& name, std::string_view source);

}  // namespace toco::editor

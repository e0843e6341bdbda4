#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace toco {

/// The bytes of a file that a built game holds, by its path from the project's folder. Any thread may call
/// it.
/// @throws Error if they are damaged.
using CarriedFiles = std::function<std::optional<std::string>(const std::string& path)>;

/// The places that a program may reach. An empty path is no place.
struct FileAccess {
  std::filesystem::path project;               ///< A folder to read.
  std::filesystem::path saves;                 ///< A folder to read and write. The first write makes it.
  std::vector<std::filesystem::path> allowed;  ///< More folders and files to read and write.
  CarriedFiles carried;                        ///< Read in place of the project's files. May be empty.
};

/// `toco/NAME` in the user's folder for data. Empty if the environment names none.
std::filesystem::path default_save_folder(std::string_view name);

/// The folder that holds a program's file, and the save folder of its name. A program from a pipe has no
/// folder.
FileAccess default_access(const std::filesystem::path& program);

}  // namespace toco

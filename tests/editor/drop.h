#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace toco {

/// Drops files on a window of an X server, as a file manager does. False if the window never asks for them.
bool drop_files(const std::string& display, unsigned long window,
                const std::vector<std::filesystem::path>& files);

}  // namespace toco

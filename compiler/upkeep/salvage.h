#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace toco::upkeep {

/// What a new project has of a damaged one.
struct Salvage {
  std::size_t definitions = 0;  ///< In the user's modules.
  std::size_t assets = 0;
  std::size_t versions = 0;
  std::size_t steps = 0;
  std::vector<std::string> losses;  ///< Sentences, with no full stops.
};

/// Makes the project `target` of all that is whole in `damaged`, which stays as it is.
/// @return none, with nothing written, if no record is left.
/// @throws Error if `target` exists or cannot be written.
std::optional<Salvage> salvage(const std::filesystem::path& damaged, const std::filesystem::path& target);

}  // namespace toco::upkeep

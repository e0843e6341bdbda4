// Programs made from the parts that damage has left.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "vm/store/value.h"

namespace toco::upkeep {

/// A `program_value` in which lost pieces are none, without the definitions that have any. Their uses become
/// unknown names that start with `lost_`. A module that is lost is the built-in one, or is read from beside
/// `project`. `losses` gets a sentence for each module that has suffered.
/// @return none if it is no program, or if its main module is lost.
std::optional<store::Value> mend_program(const store::Value& program, const std::filesystem::path& project,
                                         std::vector<std::string>& losses);

/// One module of the whole definitions in any values, but for those of the built-in `std.*`. Of several with
/// one id, the first counts.
store::Value gather_definitions(const std::vector<store::Value>& values,
                                const std::filesystem::path& project);

}  // namespace toco::upkeep

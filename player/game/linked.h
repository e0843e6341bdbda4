// What `toco build` links with the player: a pack, and the program's code for each `VectorLevel`.
#pragma once

#include <optional>
#include <string>

#include "runtime/session.h"
#include "vm/image.h"
#include "vm/store/game_pack.h"

namespace toco::player {

const store::GamePack& linked_pack();

/// See `CarriedFiles`.
std::optional<std::string> linked_file(const std::string& path);

/// The program, with the code for `level` or else the best for this processor. Without `gpu` it asks for no
/// device.
/// @throws Error if this processor lacks that level.
Build linked_program(std::optional<VectorLevel> level, bool gpu);

}  // namespace toco::player

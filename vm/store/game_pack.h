// All of a built game that is not machine code. The compiler writes it, and the player reads it in place.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "vm/store/value.h"

namespace toco::store {

/// The symbol of a game's pack. Its section has this name after a dot.
inline constexpr std::string_view pack_symbol = "toco_pack";

/// Its views point into the bytes that it was read from.
struct GamePack {
  struct File {
    std::string_view path;      ///< From the folder of the main file.
    std::string_view squeezed;  ///< See `squeeze`.
  };

  std::string_view release;  ///< The version of the Toco that built it.
  std::string_view source;   ///< Squeezed, and empty unless it was asked for; see compiler/build/source.h.
  std::vector<File> assets;  ///< Compiled forms.
  std::vector<File> data;    ///< For std.files.
  std::string_view name;     ///< The main file's, without its extension.
  std::string_view hash;     ///< Of what the program computes.
  std::string_view modules_hash;  ///< See `hash_of_modules`.
  bool gpu_forced = false;
  std::string_view info;  ///< See `flatten_info`.
};

std::string write_pack(const GamePack& pack);

/// @throws Error if it is cut short, or of a later format.
GamePack read_pack(std::string_view bytes);

/// The bytes compressed, with a checksum.
std::string squeeze(std::string_view bytes);

/// @throws Damaged
std::string unsqueeze(std::string_view squeezed);

/// What a built game records in place of its program.
struct ProgramMark {
  std::string name;
  std::string hash;
};

Value mark_value(const ProgramMark& mark);

/// None if `program` is a whole program.
std::optional<ProgramMark> mark_of(const Value& program);

/// Tells whole programs apart without a compiler, even if they differ only in a comment.
/// @throws Damaged
std::string hash_of_modules(const Value& program);

}  // namespace toco::store

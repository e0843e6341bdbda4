// The functions that std.value and std.graph call as `native(name, operands, like)`.
//
// Each is a pure function of values. Its operands are the fields of a record of any types, which become
// values, and its result is converted to the type of `like`. So the compiler knows nothing of any one of
// them.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "vm/program.h"
#include "vm/values/typed.h"

namespace toco::values {

/// What a function gives: a value's bytes, an error, or neither.
struct Reply {
  std::optional<std::string> result;
  std::string error;

  static Reply failure(std::string message) { return {.error = std::move(message)}; }
};

/// One call of a function.
struct Call {
  Frame& frame;
  const Type& record;          ///< Of the operands.
  std::vector<View> operands;  ///< In the order of its fields.

  /// None if there is no such operand.
  View operator[](std::string_view name) const;
};

struct Native {
  std::string_view name;
  /// It may throw `LimitError`, which ends the run.
  Reply (*run)(const Call& call);
  Floats floats = Floats::AsPrinted;  ///< For its operands.
};

std::span<const Native> cell_functions();
std::span<const Native> graph_functions();
std::span<const Native> compiler_functions();

/// The `imm` of the IR's operation, or none if there is no such function. `signature` is an index of
/// `ProgramInfo::text_types`, where `signature_of` must be.
std::optional<std::uint64_t> native_code(std::string_view name, std::size_t signature);

/// The type `{error: text, found: bool, result: like}`. A call gives an array of one.
const Type* reply_type(TypeTable& types, const Type* like);
/// Both types of a call, in one.
const Type* signature_of(TypeTable& types, const Type* operands, const Type* reply);

/// Calls a function on the leaves of its operands, which are borrowed.
/// @throws LimitError
Array* call_native(Frame& frame, std::uint64_t code, const Word* leaves);

}  // namespace toco::values

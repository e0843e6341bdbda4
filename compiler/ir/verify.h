#pragma once

#include <string_view>

#include "compiler/ir/ir.h"

namespace toco::ir {

/// Checks the order, scopes, arities and types of a module's live nodes.
/// @throws std::logic_error, with the name of the `pass` that made it and the faulty function's IR.
void verify(const Module& module, std::string_view pass);

}  // namespace toco::ir

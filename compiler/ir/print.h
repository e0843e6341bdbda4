#pragma once

#include <string>

#include "compiler/ir/ir.h"

namespace toco::ir {

/// How an operand is shown: a constant's value, or `%7`.
std::string print_operand(const Function& function, NodeId id);

/// One node on one line, without its bodies: `%7: f32 = add %3, 1.5`.
std::string print_node(const Module& module, const Function& function, NodeId id);

/// The live nodes of a function, each inside its body.
std::string print(const Module& module, const Function& function);

/// Every function and constant. Modules that print alike compile to the same code.
std::string print(const Module& module);

}  // namespace toco::ir

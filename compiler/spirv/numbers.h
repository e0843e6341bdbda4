// The language's numbers in GLSL, which leaves much of their behaviour undefined.
#pragma once

#include "compiler/ir/op.h"
#include "compiler/spirv/text.h"

namespace toco::spirv {

std::string literal(ShaderText& shader, Scalar type, Word bits);

/// An operation of the class `Arithmetic`, as in `ir::evaluate`: `from` is the type of its first operand.
/// The expression is to be assigned to a `precise` variable.
std::string arithmetic(ShaderText& shader, ir::Op op, Scalar from, Scalar to, const Names& operands);

}  // namespace toco::spirv

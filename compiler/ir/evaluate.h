#pragma once

#include "compiler/ir/op.h"
#include "vm/scalar.h"

namespace toco::ir {

/// The reference meaning of an `OpClass::Arithmetic` operation, for folding and for the interpreter.
/// `from` is the type of the first operand, and `to` that of the result.
Word evaluate(Op op, Scalar from, Scalar to, Word a, Word b = 0, Word c = 0);

}  // namespace toco::ir

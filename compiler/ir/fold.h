#pragma once

#include <optional>

#include "compiler/ir/builder.h"

namespace toco::ir {

/// A simpler node with exactly the bits of `node`, if one is known. Otherwise `node` may have had its
/// operands put in their usual order: a constant goes last.
std::optional<NodeId> fold(Builder& builder, Node& node);

}  // namespace toco::ir

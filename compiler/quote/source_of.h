// From the tree that a program holds to text.
#pragma once

#include <string>

#include "vm/values/tree.h"

namespace toco::quoting {

/// The formatted text of a module, definition, expression or type. Names and texts stay what they are,
/// whatever they hold.
/// @throws Error if a node has an unknown kind, a name that cannot be written or the wrong inputs.
std::string source_of(const values::Tree& tree);

/// A module that stands for the tree: an expression or lambda becomes the function `main`, and each standard
/// module that the tree names but does not define gets its `use`, after all else.
values::Tree as_module(values::Tree tree);

}  // namespace toco::quoting

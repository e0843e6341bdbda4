#pragma once

#include <string>

#include "compiler/graph/project.h"
#include "compiler/ir/ir.h"

namespace toco::ir {

/// The innermost place of an origin's chain of calls that is not in the standard library, if there is one.
OriginId user_origin(const Project& project, const Module& module, OriginId origin);

/// How reports refer to the user's node that some IR came from.
struct Source {
  std::string place;  ///< `file:line:column`.
  std::string name;   ///< Such as `map`, `++` or `next cells`.
};

Source source_of(const Project& project, const Module& module, OriginId origin);

}  // namespace toco::ir

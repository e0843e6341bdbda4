#pragma once

#include <string>
#include <string_view>

#include "compiler/graph/diagnostic.h"

namespace toco::syntax {

/// How deep brackets, functions, prefix operators and right-hand operands may nest.
/// Chains that lean left, such as `a + b + c`, `a else b else c` and `a |> f() |> g()`, may have any length.
inline constexpr int max_nesting = 1000;

/// The graph of a module's text (UTF-8 with `\n` line ends): names resolved, ids given, nodes in preorder.
/// A definition with a syntax error stays in it with a hole for its value.
graph::Graph parse(std::string_view source, ModuleId module, Diagnostics& diagnostics);

/// As `parse`, for definitions that may be meant for a block: `return` and `expect` may stand among them.
graph::Graph parse_fragment(std::string_view source, Diagnostics& diagnostics);

/// The name that a `Use` node binds when it has no `as`.
std::string default_binding(const graph::Node& use);

}  // namespace toco::syntax

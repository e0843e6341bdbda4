// When a wire is present: as a bool in the IR, and by form, as the language's rules judge it.
#pragma once

#include <memory>
#include <vector>

#include "compiler/ir/builder.h"
#include "compiler/specialize/trace.h"

namespace toco::specialize {

struct Cases;

struct Presence {
  ir::NodeId node = ir::no_node;
  bool can_be_absent = false;
  std::uint64_t varies = 0;  ///< Bit d: by form, it differs among the items of the enclosing body of depth d.
  std::shared_ptr<const Cases> cases;
  const Gates* gates = nullptr;  ///< Only while values are traced.
};

/// Says that a wire is present whenever an enum is present and in one of some cases.
struct Cases {
  const Type* type = nullptr;
  ir::NodeId number = ir::no_node;  ///< The enum's case number.
  Presence base;                    ///< The enum's own presence.
  std::vector<bool> covered;
};

/// Either may be null, and the result is then the other.
const Gates* join_gates(Gates::Kind kind, const Gates* a, const Gates* b);

Presence always(ir::Builder& builder);
/// Present where `condition` is true.
Presence gate(ir::Builder& builder, ir::NodeId condition);
/// Present where an enum is present and has case `index`.
Presence in_case(ir::Builder& builder, const Presence& base, const Type* type, ir::NodeId number,
                 std::size_t index);
Presence both(ir::Builder& builder, const Presence& a, const Presence& b);
Presence either(ir::Builder& builder, const Presence& a, const Presence& b);

}  // namespace toco::specialize

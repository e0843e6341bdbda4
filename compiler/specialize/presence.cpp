#include "compiler/specialize/presence.h"

#include <algorithm>

namespace toco::specialize {
namespace {

bool same_enum(const Presence& a, const Presence& b) {
  return a.cases && b.cases && a.cases->type == b.cases->type && a.cases->number == b.cases->number &&
         a.cases->base.node == b.cases->base.node;
}

template <class Join>
std::shared_ptr<Cases> join_cases(const Cases& a, const Cases& b, Join join) {
  auto joined = std::make_shared<Cases>(a);
  for (std::size_t k = 0; k < a.covered.size(); ++k) joined->covered[k] = join(a.covered[k], b.covered[k]);
  return joined;
}

bool covers_all(const Cases& cases) { return std::ranges::count(cases.covered, false) == 0; }

}  // namespace

const Gates* join_gates(Gates::Kind kind, const Gates* a, const Gates* b) {
  if (a == nullptr || b == nullptr || a == b) return a != nullptr ? a : b;
  return &a->pool->emplace_back(Gates{.kind = kind, .first = a, .second = b, .pool = a->pool});
}

Presence always(ir::Builder& builder) { return {builder.boolean(true)}; }

Presence gate(ir::Builder& builder, ir::NodeId condition) {
  return {condition, true, builder[condition].depths};
}

Presence in_case(ir::Builder& builder, const Presence& base, const Type* type, ir::NodeId number,
                 std::size_t index) {
  auto cases = std::make_shared<Cases>(Cases{type, number, base, std::vector<bool>(type->fields.size())});
  cases->covered[index] = true;
  const ir::NodeId matches =
      builder.op(ir::Op::Equal, {number, builder.i32(static_cast<std::int32_t>(index))});
  Presence presence = both(builder, base, gate(builder, matches));
  presence.cases = std::move(cases);
  return presence;
}

Presence both(ir::Builder& builder, const Presence& a, const Presence& b) {
  if (!a.can_be_absent) return b;
  if (!b.can_be_absent) return a;
  Presence presence{builder.both(a.node, b.node), true, a.varies | b.varies};
  presence.gates = join_gates(Gates::Kind::Both, a.gates, b.gates);
  if (same_enum(a, b)) presence.cases = join_cases(*a.cases, *b.cases, std::logical_and());
  return presence;
}

Presence either(ir::Builder& builder, const Presence& a, const Presence& b) {
  if (!a.can_be_absent || !b.can_be_absent) return always(builder);
  Presence presence{builder.op(ir::Op::Or, {a.node, b.node}), true, a.varies | b.varies};
  presence.gates = join_gates(Gates::Kind::Either, a.gates, b.gates);
  presence.cases = same_enum(a, b) ? join_cases(*a.cases, *b.cases, std::logical_or()) : a.cases;
  if (!presence.cases) presence.cases = b.cases;
  if (presence.cases && covers_all(*presence.cases) && !presence.cases->base.can_be_absent)
    return always(builder);
  return presence;
}

}  // namespace toco::specialize

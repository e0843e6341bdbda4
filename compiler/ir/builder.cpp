#include "compiler/ir/builder.h"

#include <fmt/core.h>

#include "compiler/ir/deep_stack.h"
#include "compiler/ir/fold.h"

namespace toco::ir {
namespace {

std::size_t hash(const Node& node) {
  std::uint64_t total = index_of(node.op) << 8 | index_of(node.type);
  const auto mix = [&](std::uint64_t word) {
    total = (total ^ word) * 0x9e3779b97f4a7c15;
    total ^= total >> 29;
  };
  mix(index_of(node.body));
  mix(node.imm);
  for (const NodeId operand : node.operands) mix(index_of(operand));
  return total;
}

bool same(const Node& a, const Node& b) {
  return a.op == b.op && a.type == b.type && a.imm == b.imm && a.layout == b.layout && a.body == b.body &&
         a.operands == b.operands;
}

Scalar result_type(Op op, Scalar first, Scalar last) {
  if (op == Op::Select) return last;
  if (op == Op::Bits) return first == Scalar::F32 ? Scalar::U32 : Scalar::U64;
  if (op == Op::FromBits) return first == Scalar::U32 ? Scalar::F32 : Scalar::F64;
  if (op == Op::Length || op == Op::CompareTexts) return Scalar::I32;
  if ((op >= Op::Equal && op <= Op::Within) || op == Op::ArraysEqual) return Scalar::Bool;
  return first;
}

}  // namespace

Builder::Builder(Module& module, Function& function)
    : module_(module), function_(function), slots_(64, no_node) {}

NodeId Builder::add(Node node) {
  if (const std::optional<NodeId> simpler = fold(*this, node)) return *simpler;
  return intern(std::move(node));
}

NodeId& Builder::slot_for(const Node& node) {
  const std::size_t mask = slots_.size() - 1;
  std::size_t at = hash(node) & mask;
  while (slots_[at] != no_node && !same(function_[slots_[at]], node)) at = (at + 1) & mask;
  return slots_[at];
}

NodeId Builder::intern(Node node) {
  const std::size_t count = function_.nodes.size();
  if (count * 2 >= slots_.size()) {
    slots_.assign(slots_.size() * 4, no_node);
    for (std::uint32_t id = 0; id < count; ++id) slot_for(function_[NodeId{id}]) = NodeId{id};
  }
  NodeId& slot = slot_for(node);
  if (slot != no_node) return slot;
  if (count >= max_nodes) throw TooLarge(fmt::format("the program expands to over {} operations", max_nodes));
  locate(node);
  node.origin = origin;
  return slot = function_.nodes.add(std::move(node));
}

void Builder::locate(Node& node) const {
  node.scope = root_body;
  node.depths = 0;
  node.timeless = node.op != Op::Read && node.op != Op::Take && node.op != Op::Tick;
  if (node.op == Op::Param) {
    node.scope = node.body;
    node.depths = std::uint64_t{1} << function_[node.body].depth;
    if (node.body == root_body) node.timeless = false;
    return;
  }
  for (const NodeId id : node.operands) {
    const Node& operand = function_[id];
    if (function_[operand.scope].depth > function_[node.scope].depth) node.scope = operand.scope;
    node.depths |= operand.depths;
    node.timeless = node.timeless && operand.timeless;
  }
  if (!is_kernel(node.op)) return;
  for (const BodyId body : node.bodies()) {
    const std::uint64_t outside = (std::uint64_t{1} << function_[body].depth) - 1;
    for (const NodeId result : function_[body].results) {
      node.depths |= function_[result].depths & outside;
      node.timeless = node.timeless && function_[result].timeless;
    }
  }
  node.scope = node.body;
  while (node.scope != root_body && (node.depths >> function_[node.scope].depth & 1) == 0) {
    node.scope = function_[node.scope].parent;
  }
}

NodeId Builder::text(std::string bytes) {
  if (bytes.empty()) return zero(Scalar::Ref);
  const auto length = static_cast<std::int32_t>(bytes.size());
  const std::size_t index = module_.intern({module_.layout({Scalar::U8}), length, std::move(bytes)});
  return add({.op = Op::Data, .type = Scalar::Ref, .imm = index});
}

std::optional<Word> Builder::bits(NodeId id) const {
  if (function_[id].op != Op::Const) return std::nullopt;
  return function_[id].imm;
}

NodeId Builder::op(Op op, Nodes operands) {
  const Scalar type = result_type(op, function_[operands.front()].type, function_[operands.back()].type);
  return add({.op = op, .type = type, .operands = std::move(operands)});
}

Nodes Builder::select(NodeId condition, const Nodes& a, const Nodes& b) {
  Nodes chosen;
  for (std::size_t k = 0; k < a.size(); ++k) chosen.push_back(select(condition, a[k], b[k]));
  return chosen;
}

Nodes Builder::sizes(NodeId array, std::size_t rank) {
  if (rank == 1) return {op(Op::Length, {array})};
  Nodes all;
  for (std::size_t axis = 0; axis < rank; ++axis) {
    all.push_back(add({.op = Op::Size, .type = Scalar::I32, .imm = axis, .operands = {array}}));
  }
  return all;
}

NodeId Builder::within(std::span<const NodeId> coordinates, std::span<const NodeId> sizes) {
  NodeId inside = boolean(true);
  for (std::size_t k = 0; k < sizes.size(); ++k)
    inside = both(inside, op(Op::Within, {coordinates[k], sizes[k]}));
  return inside;
}

Nodes Builder::unflatten(NodeId index, std::span<const NodeId> sizes) {
  Nodes coordinates;
  for (const NodeId size : sizes.first(sizes.size() - 1)) {
    coordinates.push_back(op(Op::Remainder, {index, size}));
    index = op(Op::Divide, {index, size});
  }
  coordinates.push_back(index);
  return coordinates;
}

Nodes Builder::item(NodeId array, LayoutId layout, std::span<const NodeId> coordinates) {
  Nodes operands{array};
  operands.insert(operands.end(), coordinates.begin(), coordinates.end());
  Nodes leaves;
  for (std::size_t column = 0; column < module_.columns(layout).size(); ++column) {
    const Scalar type = module_.columns(layout)[column];
    leaves.push_back(
        add({.op = Op::Item, .type = type, .layout = layout, .imm = column, .operands = operands}));
  }
  return leaves;
}

BodyId Builder::open(BodyId parent, Nodes bounds, std::span<const Scalar> params) {
  const int depth = function_[parent].depth + 1;
  if (depth > max_depth)
    throw TooLarge(fmt::format("array operations and loops nest over {} deep", max_depth));
  const std::size_t indices = bounds.size();
  const BodyId body = function_.bodies.add({.parent = parent, .depth = depth, .bounds = std::move(bounds)});
  for (std::size_t k = 0; k < indices; ++k) add_param(body, Scalar::I32);
  for (const Scalar type : params) add_param(body, type);
  return body;
}

NodeId Builder::add_param(BodyId body, Scalar type) {
  Nodes& params = function_.bodies[body].params;
  params.push_back(add({.op = Op::Param, .type = type, .imm = params.size(), .body = body}));
  return params.back();
}

void Builder::close(BodyId body, Nodes results, std::vector<LayoutId> layouts) {
  function_.bodies[body].results = std::move(results);
  function_.bodies[body].layouts = std::move(layouts);
}

NodeId Builder::kernel(Op op, BodyId body, const Nodes& operands, BodyId combine) {
  Nodes all = function_[body].bounds;
  all.insert(all.end(), operands.begin(), operands.end());
  return add({.op = op, .operands = std::move(all), .body = body, .combine = combine});
}

NodeId Builder::result(NodeId tuple, std::size_t position, Scalar type) {
  return add({.op = Op::Result, .type = type, .imm = position, .operands = {tuple}});
}

Nodes Builder::results(NodeId tuple, std::span<const Scalar> types) {
  Nodes all;
  for (const Scalar type : types) all.push_back(result(tuple, all.size(), type));
  return all;
}

NodeId Builder::generate(BodyId body, Nodes leaves) {
  const LayoutId layout = module_.layout(types(leaves));
  close(body, std::move(leaves), {layout});
  return result(kernel(Op::Generate, body), 0, Scalar::Ref);
}

NodeId Builder::write(std::size_t offset, NodeId condition, NodeId value) {
  return add({.op = Op::Write, .imm = offset, .operands = {condition, value}});
}

std::vector<Scalar> Builder::types(std::span<const NodeId> nodes) const {
  std::vector<Scalar> all;
  for (const NodeId id : nodes) all.push_back(function_[id].type);
  return all;
}

}  // namespace toco::ir

#include <algorithm>

#include "compiler/ir/rewriter.h"
#include "compiler/passes/passes.h"
#include "compiler/passes/updates.h"

namespace toco::passes {
namespace {

using ir::NodeId;
using ir::Op;

/// An item that costs no more than loading it may be computed any number of times.
constexpr std::int64_t free_cost = 4;
/// Above this, items are worth making in vector lanes even if a loop then has to load them one by one.
constexpr std::int64_t lanes_cost = 12;
/// A constant table is kept, and not made again on every tick, up to this many items.
constexpr Word max_table_items = 1 << 24;

/// The array whose sizes are those of a grid kernel, if there is one.
NodeId model_of(const ir::Function& function, const ir::Node& kernel) {
  NodeId model = ir::no_node;
  for (std::size_t axis = 0; axis < kernel.operands.size(); ++axis) {
    const ir::Node& size = function[kernel.operands[axis]];
    if (size.op != Op::Size || size.imm != axis || (axis > 0 && size.operands[0] != model))
      return ir::no_node;
    model = size.operands[0];
  }
  return model;
}

/// How many items a kernel makes, if its sizes are constants.
std::optional<Word> constant_count(const ir::Function& function, const ir::Node& kernel) {
  Word count = 1;
  for (const NodeId size : kernel.operands) {
    if (function[size].op != Op::Const) return std::nullopt;
    count = std::min<Word>(count * function[size].imm, max_array_items + 1);
  }
  return count;
}

/// Decides which producers are fused, going forward, so that each one's cost includes those fused into it.
class Planner {
 public:
  explicit Planner(const ir::Function& function) : function_(function), usage_(function) {}

  std::set<NodeId> run() {
    for (const NodeId id : usage_.live) {
      if (function_[id].op == Op::Generate || function_[id].op == Op::Slice) consider(id);
    }
    std::set<NodeId> producers;
    for (const auto& [id, facts] : fused_) producers.insert(id);
    return producers;
  }

 private:
  struct Fused {
    std::int64_t cost = 0;
    std::set<NodeId> sources;  ///< The stored arrays that an item is computed from.
  };

  [[nodiscard]] const Fused* fused(NodeId array) const {
    const auto found = fused_.find(function_[array].op == Op::Result ? function_[array].operands[0] : array);
    return found != fused_.end() ? &found->second : nullptr;
  }

  [[nodiscard]] Fused measure(const ir::Node& producer) const {
    Fused facts;
    std::set<NodeId> arrays{producer.operands[0]};
    if (producer.op == Op::Generate) {
      arrays = arrays_read(function_, usage_, producer.body);
      facts.cost = ir::body_cost(function_, usage_, producer.body);
      std::set<ir::Nodes> places;
      for (const NodeId id : usage_.members[producer.body]) {
        const ir::Node& node = function_[id];
        const Fused* source = node.op == Op::Item ? fused(node.operands[0]) : nullptr;
        if (source != nullptr && places.insert(node.operands).second)
          facts.cost += source->cost - info(Op::Item).cost;
      }
    } else if (const Fused* source = fused(producer.operands[0])) {
      facts.cost = source->cost;
    }
    for (const NodeId array : arrays) {
      const Fused* source = fused(array);
      if (source == nullptr)
        facts.sources.insert(array);
      else
        facts.sources.insert(source->sources.begin(), source->sources.end());
    }
    return facts;
  }

  /// Whether each item would be computed at most once, and no more slowly, by the nodes that read it.
  [[nodiscard]] bool suits_readers(const ir::Node& producer, const ir::Nodes& items,
                                   std::int64_t cost) const {
    const ir::Node& first = function_[items.front()];
    const auto same_place = [&](NodeId id) {
      return std::ranges::equal(std::span(function_[id].operands).subspan(1),
                                std::span(first.operands).subspan(1));
    };
    if (!std::ranges::all_of(items, same_place)) return false;
    if (first.scope == producer.scope) return !producer.timeless || first.timeless;
    const ir::Node& consumer = function_[usage_.kernel_of[first.scope]];
    if (consumer.scope != producer.scope || !ir::at_own_index(function_, first, first.scope)) return false;
    if (producer.scope != ir::root_body) return true;
    if (producer.timeless && !consumer.timeless &&
        constant_count(function_, producer).value_or(0) <= max_table_items)
      return false;
    const bool in_lanes =
        consumer.op != Op::Loop && consumer.op != Op::Scan && ir::is_plain(function_, usage_, first.scope);
    const bool could_be = ir::is_plain(function_, usage_, producer.body);
    return in_lanes ? could_be
                    : cost <= lanes_cost || !could_be ||
                          constant_count(function_, producer).value_or(0) > max_table_items;
  }

  void consider(NodeId id) {
    const ir::Node& producer = function_[id];
    ir::Nodes items;
    for (const NodeId array : producer.op == Op::Slice ? ir::Nodes{id} : usage_.users[id]) {
      for (const NodeId user : usage_.users[array]) {
        if (user == ir::no_node || info(function_[user].op).kind != ir::OpClass::Reader) return;
        if (function_[user].op == Op::Item) items.push_back(user);
        // Storing a grid is what reports that it has too many items.
        const bool counts_grid =
            function_[user].op == Op::Length && producer.op == Op::Generate && producer.operands.size() > 1;
        if (counts_grid && model_of(function_, producer) == ir::no_node &&
            constant_count(function_, producer).value_or(max_array_items + 1) > max_array_items)
          return;
      }
    }
    Fused facts = measure(producer);
    if (!items.empty()) {
      if (is_updated_by(function_, usage_, facts.sources, std::ranges::max(items))) return;
      if (producer.op == Op::Generate && facts.cost > free_cost &&
          !suits_readers(producer, items, facts.cost))
        return;
    }
    fused_[id] = std::move(facts);
  }

  const ir::Function& function_;
  ir::Usage usage_;
  std::map<NodeId, Fused> fused_;
};

class Fuser : public ir::Rewriter {
 public:
  Fuser(const ir::Function& from, ir::Builder& to, const std::set<NodeId>& producers)
      : Rewriter(from, to), producers_(producers) {}

 private:
  /// The fused node that makes an array, or none.
  [[nodiscard]] NodeId producer_of(NodeId array) const {
    const NodeId maker = from_[array].op == Op::Result ? from_[array].operands[0] : array;
    return producers_.contains(maker) ? maker : ir::no_node;
  }

  NodeId length(NodeId array, Scope& scope) {
    if (producer_of(array) == ir::no_node) return to_.op(Op::Length, {rewrite(array, scope)});
    const ir::Node& producer = from_[producer_of(array)];
    if (producer.op == Op::Slice) {
      const NodeId end =
          to_.op(Op::Min, {rewrite(producer.operands[2], scope), length(producer.operands[0], scope)});
      return to_.op(Op::Max, {to_.op(Op::Subtract, {end, rewrite(producer.operands[1], scope)}), to_.i32(0)});
    }
    if (const NodeId model = model_of(from_, producer); model != ir::no_node && producer.operands.size() > 1)
      return length(model, scope);
    NodeId count = to_.i32(1);
    for (const NodeId size : rewrite(producer.operands, scope)) count = to_.op(Op::Multiply, {count, size});
    return count;
  }

  NodeId item(const ir::Node& reader, NodeId array, const ir::Nodes& at, Scope& scope) {
    const NodeId id = producer_of(array);
    if (id == ir::no_node) return to_.item(rewrite(array, scope), reader.layout, at)[reader.imm];
    const ir::Node& producer = from_[id];
    const ir::Nodes sizes =
        at.size() == 1 ? ir::Nodes{length(array, scope)} : rewrite(producer.operands, scope);
    const NodeId inside = to_.within(at, sizes);
    if (producer.op == Op::Slice) {
      const NodeId shifted = to_.op(Op::Add, {at[0], rewrite(producer.operands[1], scope)});
      return to_.select(inside, item(reader, producer.operands[0], {shifted}, scope), to_.zero(reader.type));
    }

    const ir::Body& body = from_[producer.body];
    Scope& home = *find(producer.scope, scope);
    Scope*& placed = copies_[{id, &home, scope.context, at}];
    if (placed == nullptr) {
      placed =
          &enter(producer.body, home, scope.context,
                 at.size() == body.bounds.size() ? at : to_.unflatten(at[0], rewrite(body.bounds, scope)));
      std::vector<ir::OriginId>& fused = to_.function().bodies[scope.context].fused;
      fused.push_back(producer.origin);
      fused.insert(fused.end(), body.fused.begin(), body.fused.end());
    }
    std::size_t leaf = reader.imm;
    for (std::size_t k = 0; k < from_[array].imm; ++k) leaf += to_.module().columns(body.layouts[k]).size();
    return to_.select(inside, rewrite(body.results[leaf], *placed), to_.zero(reader.type));
  }

  NodeId visit(NodeId old, Scope& scope) override {
    const ir::Node& node = from_[old];
    if (info(node.op).kind != ir::OpClass::Reader || producer_of(node.operands[0]) == ir::no_node)
      return copy(old, scope);
    if (node.op == Op::Length) return length(node.operands[0], scope);
    if (node.op == Op::Size) return rewrite(from_[producer_of(node.operands[0])].operands[node.imm], scope);
    return item(node, node.operands[0], rewrite(std::span(node.operands).subspan(1), scope), scope);
  }

  const std::set<NodeId>& producers_;
  std::map<std::tuple<NodeId, Scope*, ir::BodyId, ir::Nodes>, Scope*>
      copies_;  // A body, once for each position.
};

}  // namespace

bool fuse_producers(ir::Module& module, ir::FunctionId function) {
  const std::set<NodeId> producers = Planner(module.functions[function]).run();
  if (!producers.empty()) ir::rewrite_function<Fuser>(module, function, producers);
  return !producers.empty();
}

}  // namespace toco::passes

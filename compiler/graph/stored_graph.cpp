#include "compiler/graph/stored_graph.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <limits>

#include "compiler/graph/placement_list.h"
#include "compiler/graph/walk.h"

namespace toco::graph {
namespace {

using store::Damaged;
using store::Item;
using store::Value;

/// Builds a cell, leaving out whatever is empty, false or zero.
class Fields {
 public:
  explicit Fields(std::size_t usual = 1) { items_.reserve(usual); }

  Fields& put(std::string_view key, Value value) {
    items_.push_back({std::string(key), std::move(value)});
    return *this;
  }
  Fields& flag(std::string_view key, bool on) { return on ? put(key, Value::boolean(true)) : *this; }
  Fields& text(std::string_view key, const std::string& text) {
    return text.empty() ? *this : put(key, Value::text(text));
  }
  Fields& list(std::string_view key, std::vector<Item> items) {
    return items.empty() ? *this : put(key, Value::cell(std::move(items)));
  }
  Fields& point(std::string_view key, Point point) {
    return list(key, {{"", Value::integer(point.x)}, {"", Value::integer(point.y)}});
  }
  Fields& gap(std::string_view key, const Gap& gap) {
    if (gap.lines.empty() && !gap.trailing && !gap.line_break) return *this;
    std::vector<Item> lines;
    lines.reserve(gap.lines.size());
    for (const std::string& line : gap.lines) lines.push_back({"", Value::text(line)});
    Fields fields;
    fields.list("lines", std::move(lines)).flag("trailing", gap.trailing).flag("break", gap.line_break);
    return list(key, std::move(fields.items_));
  }
  Value done() { return Value::cell(std::move(items_)); }

 private:
  std::vector<Item> items_;
};

Value id_value(const Node& node) { return Value::natural(static_cast<std::uint64_t>(node.id)); }

Value wire_value(const Graph& graph, const Wire& wire) {
  Fields fields;
  fields.put("from", id_value(graph[wire.from])).text("label", wire.label).gap("gap", wire.gap);
  return fields.flag("parenthesized", wire.parenthesized).flag("spelled-out", wire.spelled_out).done();
}

void put_placement(Fields& fields, const Placement& placement) {
  if (placement.position) fields.point("at", *placement.position);
  if (placement.result) fields.point("result", *placement.result);
  std::vector<Item> frames;
  frames.reserve(placement.frames.size());
  for (const Frame& frame : placement.frames) {
    frames.push_back(
        {"",
         Fields().text("title", frame.title).point("at", frame.position).point("size", frame.size).done()});
  }
  fields.flag("bypassed", placement.bypassed).list("frames", std::move(frames));
  std::vector<Item> named;
  std::vector<Item> wired;
  for (const auto& [id, by_name] : placement.references)
    (by_name ? named : wired).push_back({"", Value::natural(static_cast<std::uint64_t>(id))});
  fields.list("named", std::move(named)).list("wired", std::move(wired));
}

Item node_item(const Graph& graph, const Node& node) {
  Fields fields(3);
  fields.put("id", id_value(node));
  if (node.kind == NodeKind::Operator) fields.put("op", Value::symbol(info(node.op).spelling));
  fields.text("name", node.name).text("text", node.text).flag("flag", node.flag);
  if (node.number != 0) fields.put("number", Value::natural(node.number));
  if (node.type) fields.put("type", wire_value(graph, *node.type));
  std::vector<Item> inputs;
  inputs.reserve(node.inputs.size());
  for (const Wire& wire : node.inputs) inputs.push_back({"", wire_value(graph, wire)});
  fields.list("inputs", std::move(inputs));
  if (node.kind != NodeKind::Module) {
    std::vector<Item> members;
    members.reserve(node.members.size());
    for (const NodeIndex member : node.members) members.push_back({"", id_value(graph[member])});
    fields.list("members", std::move(members));
  }
  fields.gap("gap", node.gap).gap("closing", node.closing);
  if (const auto placed = graph.placements.find(node.id); placed != graph.placements.end()) {
    put_placement(fields, placed->second);
  }
  return {std::string(name_of(node.kind)), fields.done()};
}

bool flag_in(const Value& cell, std::string_view key) {
  const Value* value = cell.find(key);
  return value != nullptr && value->as_bool();
}

std::string text_in(const Value& cell, std::string_view key) {
  const Value* value = cell.find(key);
  return value != nullptr ? value->as_text() : "";
}

const std::vector<Item>& list_in(const Value& cell, std::string_view key) {
  static const std::vector<Item> none;
  const Value* value = cell.find(key);
  return value != nullptr ? value->items() : none;
}

Gap gap_in(const Value& cell, std::string_view key) {
  const Value* value = cell.find(key);
  if (value == nullptr) return {};
  Gap gap{.trailing = flag_in(*value, "trailing"), .line_break = flag_in(*value, "break")};
  for (const Item& line : list_in(*value, "lines")) gap.lines.push_back(line.value.as_text());
  return gap;
}

Point point_of(const Value& value) {
  if (value.items().size() != 2) throw Damaged("a position lacks a coordinate");
  return {static_cast<std::int32_t>(value.items()[0].value.as_integer()),
          static_cast<std::int32_t>(value.items()[1].value.as_integer())};
}

Placement placement_in(const Value& cell) {
  Placement placement{.bypassed = flag_in(cell, "bypassed")};
  if (const Value* position = cell.find("at")) placement.position = point_of(*position);
  if (const Value* result = cell.find("result")) placement.result = point_of(*result);
  for (const Item& id : list_in(cell, "named")) placement.references[StableId{id.value.as_natural()}] = true;
  for (const Item& id : list_in(cell, "wired")) placement.references[StableId{id.value.as_natural()}] = false;
  for (const Item& frame : list_in(cell, "frames")) {
    placement.frames.push_back(
        {text_in(frame.value, "title"), point_of(frame.value.at("at")), point_of(frame.value.at("size"))});
  }
  return placement;
}

NodeKind kind_named(std::string_view name) {
  for (int kind = 0; kind <= static_cast<int>(NodeKind::EnumCase); ++kind) {
    if (name_of(static_cast<NodeKind>(kind)) == name) return static_cast<NodeKind>(kind);
  }
  throw Damaged("a node is of no known kind");
}

Op operator_named(std::string_view spelling, std::size_t operands) {
  for (const OpInfo& row : op_table) {
    const bool fits = (row.notation == Notation::Infix && operands == 2) ||
                      (row.notation == Notation::Prefix && operands == 1);
    if (fits && row.spelling == spelling) return row.op;
  }
  throw Damaged("a node has no known operator");
}

/// What a kind of node may have.
struct Shape {
  std::size_t fewest_inputs = 0;
  std::size_t most_inputs = 0;
  bool type = false;
  bool members = false;
};

Shape shape_of(const Node& node) {
  constexpr std::size_t any = std::numeric_limits<std::size_t>::max();
  using enum NodeKind;
  // clang-format off
  switch (node.kind) {
    case Use: case Integer: case Float: case Bool: case Text: case Hole: case Name: return {};
    case Module: case Block: case EnumType: return {.members = true};
    case TypeAlias: case EnumCase: return {.type = true};
    case Input: case Parameter: return {0, 1, true};
    case Let: case State: return {1, 1, true};
    case Function: return {1, 1, true, true};
    case Lambda: return {1, 1, false, true};
    case Test: case Output: case Return: case Expect: case Field: case ArrayType: return {1, 1};
    case Next: return {2, 2};
    case Operator: return {1, 2};
    case TypeName: return {0, 1};
    case Template: case Array: case Record: case RecordType: return {0, any};
    case Call: return {node.flag ? 2U : 1U, any};
    case With: return {1, any};
    case Index: return {2, any};
  }
  // clang-format on
  return {};
}

class Reader {
 public:
  Graph run(const Value& value) && {
    std::size_t count = 0;
    for (const Item& part : value.items()) count += part.value.items().size();
    graph_.nodes.reserve(count);
    indices_.reserve(count);
    for (const Item& part : value.items()) {
      if (part.value.items().empty()) throw Damaged("a definition has no nodes");
      if (!graph_.nodes.empty())
        graph_[Graph::root].members.push_back(static_cast<NodeIndex>(graph_.nodes.size()));
      for (const Item& item : part.value.items()) add(item);
    }
    if (graph_.nodes.empty()) throw Damaged("a module has no nodes");
    std::ranges::sort(indices_, {}, &Entry::id);
    if (std::ranges::adjacent_find(indices_, {}, &Entry::id) != indices_.end())
      throw Damaged("two nodes have one id");
    placements_.move_into(graph_);
    std::size_t next = 0;
    for (const Item& part : value.items()) {
      const std::vector<Item>& items = part.value.items();
      for (std::size_t k = next; k < next + items.size(); ++k)
        nearby_[bucket_of(graph_.nodes[k].id)] = static_cast<NodeIndex>(k);
      for (const Item& item : items) connect(graph_.nodes[next++], item.value);
    }
    check_ownership();
    renumber(graph_);
    return std::move(graph_);
  }

 private:
  struct Entry {
    StableId id;
    NodeIndex index;
  };
  static constexpr std::size_t buckets = 1024;
  static std::size_t bucket_of(StableId id) { return static_cast<std::uint64_t>(id) % buckets; }

  void add(const Item& item) {
    const Value& cell = item.value;
    const auto index = static_cast<NodeIndex>(graph_.nodes.size());
    Node& node = graph_.nodes.emplace_back();
    node.kind = kind_named(item.key);
    if ((node.kind == NodeKind::Module) != (index == Graph::root)) throw Damaged("a module is out of place");
    node.id = StableId{cell.at("id").as_natural()};
    indices_.push_back({node.id, index});
    node.name = text_in(cell, "name");
    node.text = text_in(cell, "text");
    node.flag = flag_in(cell, "flag");
    if (const Value* number = cell.find("number")) node.number = number->as_natural();
    node.gap = gap_in(cell, "gap");
    node.closing = gap_in(cell, "closing");
    if (Placement placement = placement_in(cell); placement != Placement{})
      placements_.add(node.id, std::move(placement));
  }

  NodeIndex index_of(const Value& value) const {
    const StableId id{value.as_natural()};
    NodeIndex index = nearby_[bucket_of(id)];
    if (graph_[index].id != id) {
      const auto found = std::ranges::lower_bound(indices_, id, {}, &Entry::id);
      index = found != indices_.end() && found->id == id ? found->index : Graph::root;
    }
    if (index == Graph::root) throw Damaged("a wire comes from no node");
    return index;
  }

  Wire wire_of(const Value& cell) const {
    return {.from = index_of(cell.at("from")),
            .label = text_in(cell, "label"),
            .gap = gap_in(cell, "gap"),
            .parenthesized = flag_in(cell, "parenthesized"),
            .spelled_out = flag_in(cell, "spelled-out")};
  }

  void connect(Node& node, const Value& cell) const {
    if (const Value* type = cell.find("type")) node.type = wire_of(*type);
    const std::vector<Item>& inputs = list_in(cell, "inputs");
    node.inputs.reserve(inputs.size());
    for (const Item& input : inputs) node.inputs.push_back(wire_of(input.value));
    for (const Item& member : list_in(cell, "members")) node.members.push_back(index_of(member.value));
    if (node.kind == NodeKind::Operator)
      node.op = operator_named(cell.at("op").as_symbol(), node.inputs.size());
    const Shape shape = shape_of(node);
    if (node.inputs.size() < shape.fewest_inputs || node.inputs.size() > shape.most_inputs ||
        (node.type && !shape.type) || (!node.members.empty() && !shape.members)) {
      throw Damaged(fmt::format("a `{}` node has the wrong wires", name_of(node.kind)));
    }
  }

  /// With one owner at most for each node and none for the root, what the root reaches is a tree.
  void check_ownership() const {
    std::vector<bool> owned(graph_.nodes.size());
    for (const Node& node : graph_.nodes) {
      const bool takes_definitions = node.kind == NodeKind::Module || node.kind == NodeKind::Block;
      for (const NodeIndex member : node.members) {
        const NodeKind kind = graph_[member].kind;
        const bool listed = kind == NodeKind::Parameter || kind == NodeKind::EnumCase;
        if (!is_member(kind) || listed == takes_definitions) throw Damaged("a node is out of place");
      }
      for_each_child(graph_, node, [&](NodeIndex child) {
        if (owned[slot(child)]) throw Damaged("a node has two owners");
        owned[slot(child)] = true;
      });
    }
    if (preorder(graph_).size() != graph_.nodes.size()) throw Damaged("a node has no owner");
  }

  Graph graph_;
  PlacementList placements_;
  std::vector<Entry> indices_;  ///< Sorted by id, once all nodes are there.
  /// A first guess. Most wires stay within a definition, and a look into a table of all ids misses the
  /// caches.
  std::array<NodeIndex, buckets> nearby_{};
};

}  // namespace

Value part_value(const Graph& graph, NodeIndex top) {
  const std::vector<NodeIndex> order = top == Graph::root ? std::vector{top} : preorder(graph, top);
  std::vector<Item> nodes;
  nodes.reserve(order.size());
  for (const NodeIndex index : order) nodes.push_back(node_item(graph, graph[index]));
  return Value::cell(std::move(nodes));
}

Value to_value(const Graph& graph) {
  std::vector<Item> parts{{"", part_value(graph, Graph::root)}};
  for (const NodeIndex item : graph[Graph::root].members) parts.push_back({"", part_value(graph, item)});
  return Value::cell(std::move(parts));
}

Graph from_value(const Value& value) { return Reader().run(value); }

}  // namespace toco::graph

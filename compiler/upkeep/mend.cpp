#include "compiler/upkeep/mend.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "compiler/graph/stored_graph.h"
#include "compiler/graph/walk.h"
#include "compiler/text/load.h"
#include "compiler/upkeep/shapes.h"
#include "compiler/versions/content.h"

namespace toco::upkeep {
namespace {

using graph::NodeKind;
using store::Item;
using store::Kind;
using store::Value;

/// A graph's value has no none of its own.
bool is_whole(const Value& value) {
  if (value.kind() != Kind::Cell) return value.kind() != Kind::None;
  return std::ranges::all_of(value.items(), is_whole, &Item::value);
}

std::uint64_t id_of(const Item& node) { return node.value.at("id").as_natural(); }

Value bare_module() { return graph::to_value(versions::graph_of(nullptr)).items()[0].value; }

/// Gives each wire from a node that is gone a name to come from.
class Rewiring {
 public:
  explicit Rewiring(const std::vector<Value>& parts) {
    for (const Value& part : parts) {
      for (const Item& node : part.items()) ids_.insert(id_of(node));
    }
  }

  Value mend(const Value& part) {
    names_.clear();
    std::vector<Item> nodes = part.items();
    for (auto& [kind, node] : nodes) {
      const bool takes_types = kind == name_of(NodeKind::ArrayType) || kind == name_of(NodeKind::RecordType);
      if (const Value* type = node.find("type")) node = with(node, "type", mend_wire(*type, true));
      if (const Value* inputs = node.find("inputs")) {
        std::vector<Item> wires = inputs->items();
        for (Item& wire : wires) wire.value = mend_wire(wire.value, takes_types);
        node = with(node, "inputs", Value::cell(std::move(wires)));
      }
    }
    nodes.insert(nodes.end(), names_.begin(), names_.end());
    return Value::cell(std::move(nodes));
  }

 private:
  Value mend_wire(const Value& wire, bool is_type) {
    const std::uint64_t from = wire.at("from").as_natural();
    if (ids_.contains(from)) return wire;
    do ++next_;
    while (ids_.contains(next_));
    names_.push_back({std::string(name_of(is_type ? NodeKind::TypeName : NodeKind::Name)),
                      Value::cell({{"id", Value::natural(next_)},
                                   {"name", Value::text(fmt::format("lost_{:04x}", from & 0xffff))}})});
    return with(wire, "from", Value::natural(next_));
  }

  std::set<std::uint64_t> ids_;
  std::uint64_t next_ = 0;
  std::vector<Item> names_;
};

graph::Graph graph_from(const std::vector<Value>& parts) {
  Rewiring rewiring(parts);
  std::vector<Item> mended;
  mended.reserve(parts.size());
  for (const Value& part : parts) mended.push_back({"", rewiring.mend(part)});
  return graph::from_value(Value::cell(std::move(mended)));
}

std::optional<StoredModule> mend_module(const Value& value, std::vector<std::string>& losses) {
  if (!starts_with_key(value, "key") || !is_whole(value.at("key")) || !is_whole(value.at("name"))) {
    losses.emplace_back("a module is lost");
    return std::nullopt;
  }
  StoredModule module{value.at("name").as_text(), value.at("key").as_text(), value.at("standard").as_bool()};
  const Value& graph = value.at("graph");
  if (graph.kind() == Kind::None || (module.standard && !is_whole(graph))) {
    losses.push_back(fmt::format("the copy of '{}' is lost, so {}", module.key,
                                 module.standard ? "the built-in one is used" : "its file is looked for"));
    return std::nullopt;
  }
  std::vector<Value> parts;
  for (const auto& [unnamed, part] : graph.items()) {
    if (is_whole(part) || parts.empty()) parts.push_back(is_whole(part) ? part : bare_module());
  }
  if (!is_whole(graph)) {
    const std::size_t lost = graph.items().size() - parts.size();
    losses.push_back(lost == 0 ? fmt::format("'{}' has lost its frames and last comments", module.key)
                               : fmt::format("'{}' has lost {} of its {} definitions", module.key, lost,
                                             graph.items().size() - 1));
  }
  module.graph = graph_from(parts);
  if (const Value& uses = value.at("uses"); is_whole(uses)) {
    for (const auto& [unnamed, use] : uses.items())
      module.uses[graph::StableId{use.at("node").as_natural()}] = use.at("key").as_text();
  }
  return module;
}

void find_definitions(const Value& value, std::vector<Value>& found) {
  if (is_definition(value)) {
    if (is_whole(value)) found.push_back(value);
  } else if (value.kind() == Kind::Cell) {
    for (const Item& item : value.items()) find_definitions(item.value, found);
  }
}

}  // namespace

std::optional<Value> mend_program(const Value& program, const std::filesystem::path& project,
                                  std::vector<std::string>& losses) {
  if (!starts_with_key(program, "modules") || program.at("modules").kind() != Kind::Cell) return std::nullopt;
  std::vector<std::string> found;
  std::vector<StoredModule> modules;
  for (const auto& [unnamed, value] : program.at("modules").items()) {
    if (std::optional<StoredModule> module = mend_module(value, found)) modules.push_back(std::move(*module));
    if (modules.empty()) break;
  }
  if (modules.empty()) return std::nullopt;
  losses.insert(losses.end(), found.begin(), found.end());
  return is_whole(program) ? program : versions::program_of(std::move(modules), project);
}

Value gather_definitions(const std::vector<Value>& values, const std::filesystem::path& project) {
  std::vector<Value> found;
  for (const Value& value : values) find_definitions(value, found);
  std::set<std::string> used;
  std::set<std::string> standard;
  for (const Value& definition : found) {
    const auto& [kind, node] = definition.items()[0];
    const Value* key = kind == name_of(NodeKind::Use) ? node.find("text") : nullptr;
    if (key == nullptr || !used.insert(key->as_text()).second) continue;
    const Value graph = graph::to_value(readable_part(standard_source(key->as_text()).value_or("")));
    for (const auto& [unnamed, part] : graph.items()) {
      // The program may have the same `use` as a module has.
      if (!starts_with_key(part, name_of(NodeKind::Use))) standard.insert(store::to_stream(part));
    }
  }
  std::vector<Value> parts{bare_module()};
  std::set<std::uint64_t> ids{0};
  for (const Value& definition : found) {
    const auto is_taken = [&](const Item& node) { return ids.contains(id_of(node)); };
    if (std::ranges::any_of(definition.items(), is_taken) || standard.contains(store::to_stream(definition)))
      continue;
    for (const Item& node : definition.items()) ids.insert(id_of(node));
    parts.push_back(definition);
  }
  return versions::program_of({{.name = "main", .key = "main.toco", .graph = graph_from(parts)}}, project);
}

}  // namespace toco::upkeep

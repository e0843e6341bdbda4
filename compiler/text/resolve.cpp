#include "compiler/text/resolve.h"

#include <fmt/format.h>

#include <unordered_map>

#include "compiler/graph/scope_walk.h"
#include "compiler/graph/walk.h"

namespace toco::syntax {
namespace {

using namespace graph;

class Resolver : public ScopeWalk {
 public:
  Resolver(Graph& graph, ModuleId module, Diagnostics& diagnostics)
      : ScopeWalk(graph), graph_(graph), module_(module), diagnostics_(diagnostics) {}

 private:
  void at_node(NodeIndex node) override {
    check_members(graph_[node]);
    check_labels(graph_[node]);
  }

  void at_wire(NodeIndex user, int input) override {
    Node& node = graph_[user];
    Wire& wire = input == type_wire ? *node.type : node.inputs[input];
    Node& source = graph_[wire.from];
    if (source.kind != NodeKind::Name && source.kind != NodeKind::TypeName) return follow(wire.from);
    if (source.kind == NodeKind::Name) {
      if (const auto& values = values_named(source.name); !values.empty()) {
        wire.from = values.back();
        return;
      }
      if (node.kind != NodeKind::Field || input == type_wire) return;
    }
    if (const auto type = type_named(source.name)) {
      wire.from = *type;
    } else if (const auto module = qualifier_of(source.name)) {
      // If the qualifier is no module, the whole of `a.B` stays as the name of an unknown type.
      source.name.erase(0, source.name.find('.') + 1);
      source.inputs.push_back({*module, {}, source.location});
    }
  }

  void check_members(const Node& scope) {
    if (scope.members.size() < 2) return;
    std::unordered_map<std::string_view, Location> values, types, outputs;
    for (const NodeIndex index : scope.members) {
      const Node& member = graph_[index];
      const std::string& name = written_name(member);
      if (name.empty()) continue;
      const bool type = member.kind == NodeKind::TypeAlias;
      const bool output = member.kind == NodeKind::Output;
      const auto [first, fresh] = (type ? types : (output ? outputs : values)).emplace(name, member.location);
      if (fresh) continue;
      std::string_view fix = "rename one of them";
      if (output) fix = "merge the two values with `else`, or rename one of them";
      if (member.kind == NodeKind::Let)
        fix = "rename one of them: definitions have no order, and a value never changes";
      if (member.kind == NodeKind::Use) fix = "remove one of them, or give this one another name with `as`";
      const std::string_view what = type ? "the type " : (output ? "the output " : "");
      report(member.location, first->second, fmt::format("{}`{}` is defined twice", what, name), fix);
    }
  }

  void check_labels(const Node& node) {
    if (node.inputs.size() < 2 || node.kind == NodeKind::Template) return;
    std::unordered_map<std::string_view, Location> labels;
    for (const Wire& wire : node.inputs) {
      if (wire.label.empty()) continue;
      if (const auto [first, fresh] = labels.emplace(wire.label, wire.location); !fresh) {
        report(wire.location, first->second,
               fmt::format("the {} `{}` is given twice", node.kind == NodeKind::Call ? "argument" : "field",
                           wire.label),
               "remove or rename one of them");
      }
    }
  }

  void report(Location second, Location first, std::string message, std::string_view fix) {
    diagnostics_.push_back({DiagCode::DuplicateName,
                            {module_, second},
                            std::move(message),
                            std::string(fix),
                            {{{module_, first}, "the first is here"}}});
  }

  Graph& graph_;
  ModuleId module_;
  Diagnostics& diagnostics_;
};

}  // namespace

void resolve(Graph& graph, ModuleId module, Diagnostics& diagnostics) {
  Resolver(graph, module, diagnostics).walk();
}

}  // namespace toco::syntax

#include "compiler/text/resolve.h"

#include <fmt/format.h>

#include <unordered_map>

#include "compiler/graph/walk.h"

namespace toco::syntax {
namespace {

using namespace graph;

class Resolver {
 public:
  Resolver(Graph& graph, ModuleId module, Diagnostics& diagnostics)
      : graph_(graph), module_(module), diagnostics_(diagnostics) {}

  void run() {
    for (const NodeIndex item : graph_[Graph::root].members) {
      if (graph_[item].kind == NodeKind::TypeAlias) types_.emplace(graph_[item].name, item);
      if (graph_[item].kind == NodeKind::Use) modules_.emplace(graph_[item].name, item);
    }
    pending_.push_back({Step::Visit, Graph::root});
    while (!pending_.empty()) {
      const auto [step, node] = pending_.back();
      pending_.pop_back();
      switch (step) {
        case Step::Visit: visit(node); break;
        case Step::Enter: enter(node); break;
        case Step::Leave: leave(node); break;
      }
    }
  }

 private:
  enum class Step : std::uint8_t { Visit, Enter, Leave };
  struct Task {
    Step step;
    NodeIndex node;
  };

  void visit(NodeIndex index) {
    Node& node = graph_[index];
    check_members(node);
    check_labels(node);
    if (node.type) resolve_wire(*node.type, false);
    if (node.members.empty() || node.kind == NodeKind::EnumType) {
      visit_members(node);
      for (Wire& wire : node.inputs) resolve_wire(wire, node.kind == NodeKind::Field);
      return;
    }
    pending_.push_back({Step::Leave, index});
    pending_.push_back({Step::Enter, index});
    // The defaults of parameters are read in the scope around the function, so before it is entered.
    if (node.kind == NodeKind::Function) visit_members(node);
  }

  void visit_members(const Node& node) {
    for (const NodeIndex member : node.members) pending_.push_back({Step::Visit, member});
  }

  void enter(NodeIndex index) {
    Node& scope = graph_[index];
    // Backward, so that of two definitions with one name the first is found.
    for (auto member = scope.members.rbegin(); member != scope.members.rend(); ++member) {
      if (defines_value(graph_[*member].kind)) values_[written_name(graph_[*member])].push_back(*member);
    }
    if (scope.kind != NodeKind::Function) visit_members(scope);
    for (Wire& wire : scope.inputs) resolve_wire(wire, false);
  }

  void leave(NodeIndex index) {
    for (const NodeIndex member : graph_[index].members) {
      if (defines_value(graph_[member].kind)) values_[written_name(graph_[member])].pop_back();
    }
  }

  void resolve_wire(Wire& wire, bool before_field) {
    Node& source = graph_[wire.from];
    if (source.kind != NodeKind::Name && source.kind != NodeKind::TypeName) {
      pending_.push_back({Step::Visit, wire.from});
      return;
    }
    if (source.kind == NodeKind::Name) {
      if (const auto value = values_.find(source.name); value != values_.end() && !value->second.empty()) {
        wire.from = value->second.back();
        return;
      }
      if (!before_field) return;
    }
    if (const auto type = types_.find(source.name); type != types_.end()) {
      wire.from = type->second;
    } else if (const std::size_t dot = source.name.find('.'); dot != std::string::npos) {
      // If the qualifier is no module, the whole of `a.B` stays as the name of an unknown type.
      const auto module = modules_.find(std::string_view(source.name).substr(0, dot));
      if (module == modules_.end()) return;
      source.name.erase(0, dot + 1);
      source.inputs.push_back({module->second, {}, source.location});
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
  std::vector<Task> pending_;
  std::unordered_map<std::string_view, std::vector<NodeIndex>>
      values_;  ///< The innermost definition is last.
  std::unordered_map<std::string_view, NodeIndex> types_;
  std::unordered_map<std::string_view, NodeIndex> modules_;
};

}  // namespace

void resolve(Graph& graph, ModuleId module, Diagnostics& diagnostics) {
  Resolver(graph, module, diagnostics).run();
}

}  // namespace toco::syntax

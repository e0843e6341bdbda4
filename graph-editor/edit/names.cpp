#include "graph-editor/edit/names.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "compiler/specialize/names.h"
#include "compiler/text/lexer.h"

namespace toco::editor::edit {

using namespace graph;

namespace {

bool in_prelude(const Project& project, std::string_view name, bool type) {
  const Graph& prelude = project[Project::prelude].graph;
  return !name.starts_with('_') && std::ranges::any_of(prelude[Graph::root].members, [&](NodeIndex item) {
    return prelude[item].name == name && (prelude[item].kind == NodeKind::TypeAlias) == type;
  });
}

/// Goes through the scopes as the parser's resolver does, and notes the definitions that are in the way.
class NameChecker {
 public:
  explicit NameChecker(Draft& draft) : draft_(draft) {}

  void run() {
    for (const NodeIndex item : draft_[Graph::root].members) {
      if (draft_[item].kind == NodeKind::TypeAlias) types_.emplace(draft_[item].name, item);
      if (draft_[item].kind == NodeKind::Use) modules_.emplace(draft_[item].name, item);
    }
    pending_.emplace_back(Step::Visit, Graph::root);
    while (!pending_.empty()) {
      const auto [step, node] = pending_.back();
      pending_.pop_back();
      switch (step) {
        case Step::Visit: visit(node); break;
        case Step::Enter: enter(node); break;
        case Step::Leave: leave(node); break;
      }
    }
    for (const NodeIndex node : in_the_way_) give_way(node);
  }

 private:
  enum class Step : std::uint8_t { Visit, Enter, Leave };

  void visit(NodeIndex index) {
    const Node& node = draft_[index];
    if (node.type) check_wire({index, End::type});
    if (node.members.empty() || node.kind == NodeKind::EnumType) {
      visit_members(node);
      return check_inputs(index);
    }
    pending_.emplace_back(Step::Leave, index);
    pending_.emplace_back(Step::Enter, index);
    if (node.kind == NodeKind::Function) visit_members(node);
  }

  void visit_members(const Node& node) {
    for (const NodeIndex member : node.members) pending_.emplace_back(Step::Visit, member);
  }

  void enter(NodeIndex index) {
    const Node& scope = draft_[index];
    const Nodes doubles = find_doubles(scope);
    for (auto member = scope.members.rbegin(); member != scope.members.rend(); ++member) {
      if (defines_value(draft_[*member].kind)) values_[written_name(draft_[*member])].push_back(*member);
    }
    in_the_way_.insert(doubles.begin(), doubles.end());
    if (scope.kind != NodeKind::Function) visit_members(scope);
    check_inputs(index);
  }

  void leave(NodeIndex index) {
    for (const NodeIndex member : draft_[index].members) {
      if (defines_value(draft_[member].kind)) values_[written_name(draft_[member])].pop_back();
    }
  }

  /// The newcomers whose name another member has.
  Nodes find_doubles(const Node& scope) {
    const auto is_fresh = [&](NodeIndex member) {
      return draft_.is_newcomer(member) || member == draft_.just_named;
    };
    Nodes doubles;
    if (std::ranges::none_of(scope.members, is_fresh)) return doubles;
    std::array<std::unordered_set<std::string_view>, 3> taken;
    for (const bool fresh : {false, true}) {
      for (const NodeIndex member : scope.members) {
        const Node& node = draft_[member];
        if (is_fresh(member) != fresh || written_name(node).empty()) continue;
        auto& names =
            taken.at(node.kind == NodeKind::TypeAlias ? 0 : (node.kind == NodeKind::Output ? 1 : 2));
        if (names.insert(written_name(node)).second || !fresh) continue;
        if (member == draft_.just_named)
          refuse(fmt::format("Something here is already called `{}`.", node.name));
        doubles.push_back(member);
      }
    }
    return doubles;
  }

  void check_inputs(NodeIndex node) {
    for (std::size_t k = 0; k < draft_[node].inputs.size(); ++k) check_wire({node, static_cast<int>(k)});
  }

  const Nodes& namesakes(const std::string& name) {
    static const Nodes none;
    const auto found = values_.find(name);
    return found == values_.end() ? none : found->second;
  }

  void check_wire(End end) {
    const Node& user = draft_[end.node];
    // Not `Draft::at`, which would skip a body's block.
    const NodeIndex from = end.index == End::type ? draft_.at(end) : user.inputs[end.index].from;
    const Node& source = draft_[from];
    if (source.kind == NodeKind::Name) return check_name(end, source.name);
    if (source.kind == NodeKind::TypeName) return check_type_name(end, from);
    if (!is_member(source.kind)) {
      pending_.emplace_back(Step::Visit, from);
    } else if (source.kind != NodeKind::TypeAlias) {
      check_use(from);
    } else if (user.kind == NodeKind::Field) {
      for (const NodeIndex value : namesakes(source.name)) hides(value, from);
    }
  }

  void check_use(NodeIndex definition) {
    const Nodes& stack = namesakes(written_name(draft_[definition]));
    const auto found = std::ranges::find(stack, definition);
    if (found == stack.end()) {
      refuse(fmt::format("A wire can leave a frame or a function only as its result, and {} would have to.",
                         describe(draft_[definition])));
    }
    for (auto other = found + 1; other != stack.end(); ++other) {
      if (!in_the_way_.contains(definition)) hides(*other, definition);
    }
  }

  void check_name(End end, const std::string& name) {
    const Nodes& stack = namesakes(name);
    const bool before_field = draft_[end.node].kind == NodeKind::Field;
    const auto type = before_field ? types_.find(name) : types_.end();
    if (stack.empty() && type == types_.end()) return;
    if (is_standard_value(draft_.project(), name)) {
      for (const NodeIndex value : stack) hides(value, std::nullopt);
      if (type != types_.end()) hides(type->second, std::nullopt);
    } else {
      draft_.discard(draft_.put(end, stack.empty() ? type->second : stack.back()));
    }
  }

  void check_type_name(End end, NodeIndex index) {
    Node& node = draft_[index];
    if (!node.inputs.empty()) return;
    if (const auto type = types_.find(node.name); type != types_.end()) {
      if (is_standard_type(draft_.project(), node.name)) return hides(type->second, std::nullopt);
      return draft_.discard(draft_.put(end, type->second));
    }
    const std::size_t dot = node.name.find('.');
    const auto module = modules_.find(std::string_view(node.name).substr(0, dot));
    if (dot == std::string::npos || module == modules_.end()) return;
    node.name.erase(0, dot + 1);
    draft_.append(index, module->second);
  }

  void hides(NodeIndex hider, std::optional<NodeIndex> hidden) {
    const Node& node = draft_[hider];
    const NodeIndex owner = draft_.parent(hider);
    const bool local = owner != Graph::root && draft_[owner].kind != NodeKind::Function;
    const bool chosen = draft_.just_named && (hider == draft_.just_named || hidden == draft_.just_named);
    if (!chosen && (draft_.is_newcomer(hider) || local || is_unnamed_let(node))) {
      in_the_way_.insert(hider);
    } else if (!chosen && hidden && draft_.is_newcomer(*hidden)) {
      in_the_way_.insert(*hidden);
    } else {
      refuse(fmt::format("One `{0}` would hide {1} `{0}` where that is needed. {2}", node.name,
                         hidden ? "another" : "the built-in",
                         chosen ? "Choose another name." : "Rename it first."));
    }
  }

  void give_way(NodeIndex index) {
    if (is_unnamed_let(draft_[index])) {
      draft_[index].text = draft_.fresh_name("_");
      return;
    }
    const std::string old = draft_[index].name;
    draft_[index].name = draft_.fresh_name(old);
    if (draft_[index].kind != NodeKind::Parameter) return;
    const NodeIndex function = draft_.parent(index);
    for (const End use : draft_.uses(draft_.is_definition(function) ? function : draft_.parent(function))) {
      if (draft_[use.node].kind != NodeKind::Call || use.index != 0) continue;
      for (Wire& argument : draft_[use.node].inputs) {
        if (argument.label == old) argument.label = draft_[index].name;
      }
    }
  }

  Draft& draft_;
  std::vector<std::pair<Step, NodeIndex>> pending_;
  std::unordered_map<std::string_view, Nodes> values_;  ///< The innermost definition is last.
  std::unordered_map<std::string_view, NodeIndex> types_;
  std::unordered_map<std::string_view, NodeIndex> modules_;
  std::set<NodeIndex> in_the_way_;
};

}  // namespace

bool is_standard_value(const Project& project, std::string_view name) {
  return find_builtin(name, false) || in_prelude(project, name, false);
}

bool is_standard_type(const Project& project, std::string_view name) {
  return specialize::builtin_type(name) || in_prelude(project, name, true);
}

void require_field_name(const std::string& name) {
  if (name.empty()) refuse("It needs a name.");
  if (!syntax::is_name(name + "_")) {
    refuse(fmt::format(
        "`{}` cannot be a name. Use the letters A to Z, digits and `_`, and start with no digit.", name));
  }
}

void require_name(const std::string& name) {
  require_field_name(name);
  if (!syntax::is_name(name)) refuse(fmt::format("`{}` is a reserved word. Choose another name.", name));
  if (name.size() > 1 && name[0] == '_' && name.find_first_not_of("0123456789", 1) == std::string::npos)
    refuse(fmt::format("`{}` is how the text writes a node with no name. Choose another name.", name));
}

std::string describe(const Node& node) {
  return is_member(node.kind) && !node.name.empty() ? fmt::format("`{}`", node.name) : "this node";
}

void check_names(Draft& draft) { NameChecker(draft).run(); }

}  // namespace toco::editor::edit

#include "graph-editor/edit/names.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "compiler/graph/scope_walk.h"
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

/// Notes the definitions that are in the way of a name, and renames them.
class NameChecker : public ScopeWalk {
 public:
  explicit NameChecker(Draft& draft) : ScopeWalk(draft.graph()), draft_(draft) {}

  void run() {
    walk();
    for (const NodeIndex node : in_the_way_) give_way(node);
  }

 private:
  void at_node(NodeIndex node) override {
    if (draft_[node].kind == NodeKind::EnumType) return;
    for (const NodeIndex member : find_doubles(draft_[node])) in_the_way_.insert(member);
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

  void at_wire(NodeIndex node, int input) override {
    const End end{node, input == type_wire ? End::type : input};
    const Node& user = draft_[end.node];
    // Not `Draft::at`, which would skip a body's block.
    const NodeIndex from = end.index == End::type ? draft_.at(end) : user.inputs[end.index].from;
    const Node& source = draft_[from];
    if (source.kind == NodeKind::Name) return check_name(end, source.name);
    if (source.kind == NodeKind::TypeName) return check_type_name(end, from);
    if (!is_member(source.kind)) {
      follow(from);
    } else if (source.kind != NodeKind::TypeAlias) {
      check_use(from);
    } else if (user.kind == NodeKind::Field) {
      for (const NodeIndex value : values_named(source.name)) hides(value, from);
    }
  }

  void check_use(NodeIndex definition) {
    const Nodes& stack = values_named(written_name(draft_[definition]));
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
    const Nodes& stack = values_named(name);
    const bool before_field = draft_[end.node].kind == NodeKind::Field;
    const auto type = type_named(name);
    const bool may_be_type = before_field && type;
    if (stack.empty() && !may_be_type) return;
    if (is_standard_value(draft_.project(), name)) {
      for (const NodeIndex value : stack) hides(value, std::nullopt);
      if (may_be_type) hides(*type, std::nullopt);
    } else {
      draft_.discard(draft_.put(end, stack.empty() ? *type : stack.back()));
    }
  }

  void check_type_name(End end, NodeIndex index) {
    Node& node = draft_[index];
    if (!node.inputs.empty()) return;
    if (const auto type = type_named(node.name)) {
      if (is_standard_type(draft_.project(), node.name)) return hides(*type, std::nullopt);
      return draft_.discard(draft_.put(end, *type));
    }
    const auto module = qualifier_of(node.name);
    if (!module) return;
    node.name.erase(0, node.name.find('.') + 1);
    draft_.append(index, *module);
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

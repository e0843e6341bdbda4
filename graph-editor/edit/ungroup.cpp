// The copy of a body keeps its ids if the function goes. If that stays, the copy's states and calls have
// their old ids XOR the call's, which is how `match_states` finds their running values.
#include <fmt/core.h>

#include <algorithm>

#include "graph-editor/edit/callees.h"
#include "graph-editor/edit/comments.h"
#include "graph-editor/edit/inlets.h"
#include "graph-editor/edit/names.h"
#include "graph-editor/edit/placing.h"
#include "graph-editor/edit/typed_text.h"

namespace toco::editor::edit {

using namespace graph;

namespace {

class Ungrouping {
 public:
  Ungrouping(Draft& draft, NodeIndex call, Located function)
      : draft_(draft),
        project_(draft.project()),
        call_(call),
        function_(function),
        callee_(draft.at({call, 0})) {}

  void run() {
    const bool last = function_ == Located{draft_.module(), callee_} && draft_.uses(callee_).size() == 1 &&
                      foreign_uses(project_, function_).empty();
    outer_ = draft_.define(call_);
    const std::optional<Point> center = draft_.position(outer_);
    copy_function(last);
    const NodeIndex block = draft_.block_of(copy_);
    move_to(draft_[block].members, center);
    const Nodes parameters = draft_[copy_].members;
    for (std::size_t k = 0; k < parameters.size(); ++k) pass(parameters[k], k);
    Nodes results;
    for (const NodeIndex member : Nodes(draft_[block].members)) {
      const NodeKind kind = draft_[member].kind;
      kind == NodeKind::Return || kind == NodeKind::Output ? results.push_back(member) : move_out(member);
    }
    if (results.empty()) refuse("This function has no result yet.");
    draft_.replace({outer_, 0}, draft_.hole());
    draft_[results[0]].kind == NodeKind::Return ? take_result(results[0]) : take_outs(block, results);
    draft_.discard(copy_);
    if (last) draft_.discard(callee_);
  }

 private:
  /// How this module names a definition that the function's module has.
  NodeIndex name_here(NodeIndex definition) {
    if (function_.module == draft_.module()) return definition;
    const Node& node = node_at(project_, {function_.module, definition});
    const bool is_prelude = function_.module == Project::prelude;
    const bool nameable =
        node.kind == NodeKind::Let || node.kind == NodeKind::Function || node.kind == NodeKind::TypeAlias;
    const auto use = std::ranges::find_if(
        project_[draft_.module()].uses, [&](const auto& entry) { return entry.second == function_.module; });
    if (!nameable || node.name.empty() ||
        (is_prelude ? node.name.starts_with('_') : use == project_[draft_.module()].uses.end()))
      refuse_private();
    const NodeIndex name = is_prelude ? draft_.add(NodeKind::Name, node.name)
                                      : draft_.add(NodeKind::Field, node.name, {use->first});
    if (node.kind == NodeKind::TypeAlias) type_names_.push_back(name);
    return name;
  }

  [[noreturn]] void refuse_private() const {
    refuse(fmt::format("{} needs parts of its own module that cannot be named here.",
                       describe(node_at(project_, function_))));
  }

  void copy_function(bool last) {
    const Graph& from = project_[function_.module].graph;
    const auto copies =
        draft_.copy(from, {function_.node}, [&](NodeIndex definition) { return name_here(definition); });
    copy_ = copies.at(function_.node);
    for (const NodeIndex name : type_names_) {
      if (draft_[draft_.parent(name)].kind != NodeKind::Field) draft_[name].kind = NodeKind::TypeName;
    }
    for (const auto& [original, copy] : copies) {
      const Node& node = from[original];
      const bool is_name = node.kind == NodeKind::Name && function_.module == Project::prelude;
      if (is_name && !is_standard_value(project_, node.name)) refuse_private();
      const StableId mixed{static_cast<std::uint64_t>(node.id) ^
                           static_cast<std::uint64_t>(draft_[call_].id)};
      if (last) {
        draft_.set_id(copy, node.id);
      } else if ((node.kind == NodeKind::State || node.kind == NodeKind::Call) &&
                 !draft_.cards().index_of(mixed)) {
        draft_.set_id(copy, mixed);
      }
    }
  }

  /// Shifts the body's cards and comment frames to where the call is.
  void move_to(const Nodes& members, std::optional<Point> center) {
    const auto bounds = bounds_of(draft_, members);
    const Point by = bounds && center ? *center - middle(bounds->first, bounds->second) : Point{};
    for (const NodeIndex member : members) shift(draft_, member, by);
    const NodeIndex room = draft_.room_of(outer_);
    for (graph::Frame frame : draft_.placement(copy_).frames) {
      frame.position = frame.position + by + origin_of(draft_, room);
      draft_.placement(draft_.canvas_of(room)).frames.push_back(std::move(frame));
    }
  }

  void move_out(NodeIndex member) {
    draft_.detach(member);
    draft_.insert_before(member, outer_);
    if (draft_[member].kind != NodeKind::Next) draft_.made.push_back(member);
  }

  /// A passed function ignores the arguments that it has no use for, but one that is called by name does not.
  void trim_calls(NodeIndex parameter, NodeIndex argument) {
    if (draft_.is_new(argument)) return;
    const Located passed = look_through(project_, {draft_.module(), argument});
    const Node& function = node_at(project_, passed);
    const std::optional<Op> builtin =
        function.kind == NodeKind::Name ? find_builtin(function.name, false) : std::nullopt;
    if (!builtin && function.kind != NodeKind::Function && function.kind != NodeKind::Lambda) return;
    const std::size_t most =
        builtin ? static_cast<std::size_t>(info(*builtin).max_operands) : function.members.size();
    for (const End use : draft_.uses(parameter)) {
      if (draft_[use.node].kind != NodeKind::Call || use.index != 0) continue;
      for (std::size_t k = count_positional(draft_[use.node]); k-- > 0;) {
        const bool defaulted = !builtin && k > 0 && k < most &&
                               !project_[passed.module].graph[function.members[k]].inputs.empty();
        if (k >= most || defaulted) draft_.erase({use.node, static_cast<int>(k) + 1});
      }
    }
  }

  /// Whether a value reads as well, and means the same, if it is written at each use.
  bool is_plain(NodeIndex value) const {
    while (draft_[value].kind == NodeKind::Field && !draft_.is_card(value)) value = draft_.at({value, 0});
    const Node& node = draft_[value];
    return is_member(node.kind) || (!draft_.is_card(value) && node.inputs.empty() && node.members.empty());
  }

  NodeIndex again(NodeIndex plain) {
    if (draft_.is_definition(plain)) return plain;
    return draft_.copy(draft_.graph(), {plain}, [](NodeIndex outside) { return outside; }).at(plain);
  }

  /// Gives the value of a parameter or an out to its uses, through a `Let` if need be.
  void share(NodeIndex value, NodeIndex holder, const Ends& uses) {
    const bool typed = draft_[holder].type.has_value();
    if (!typed && is_plain(value)) {
      for (const End use : uses) draft_.replace(use, again(value));
      if (!draft_.is_definition(value)) draft_.discard(value);
      return;
    }
    const std::size_t own_uses = draft_[holder].kind == NodeKind::Output ? 1 : 0;
    const bool named = typed || (uses.size() > own_uses + 1 && !draft_.is_card(value));
    const NodeIndex let =
        draft_.is_definition(value) ? draft_.add(NodeKind::Let, {}, {value}) : draft_.hold(value);
    if (named) draft_[let].name = draft_[holder].name;
    if (typed) draft_.set_type(let, draft_.put({holder, End::type}, draft_.hole()));
    move_out(let);
    for (const End use : uses) draft_.replace(use, let);
  }

  void pass(NodeIndex parameter, std::size_t position) {
    const std::optional<int> index = find_argument(draft_[call_], position, draft_[parameter].name);
    const NodeIndex value = draft_.put(index ? End{call_, *index} : End{parameter, 0}, draft_.hole());
    trim_calls(parameter, value);
    share(value, parameter, draft_.uses(parameter));
  }

  /// Gives the call's `Let` its new value, and the function's type.
  void fill_outer(NodeIndex value) {
    if (draft_[copy_].type) {
      const NodeIndex type = draft_.put({copy_, End::type}, draft_.hole());
      if (draft_[outer_].type) {
        value = draft_.add(NodeKind::Let, {}, {value});
        move_out(value);
      }
      draft_.set_type(draft_[outer_].type ? value : outer_, type);
    }
    if (draft_.is_card(value)) draft_.hand_over(value, outer_);
    draft_.replace({outer_, 0}, value);
    draft_.touch(outer_);
    draft_.made.push_back(outer_);
  }

  bool is_annotated() const { return draft_[copy_].type || draft_[outer_].type; }

  bool outer_can_go() const {
    return !draft_.has_comment(outer_) &&
           (draft_.is_new(outer_) || foreign_uses(project_, {draft_.module(), outer_}).empty());
  }

  void take_result(NodeIndex result) {
    const NodeIndex value = draft_.put({result, 0}, draft_.hole());
    const std::string& name = draft_[outer_].name;
    const bool says_the_same =
        draft_.is_definition(value) && value != outer_ && (name.empty() || name == draft_[value].name);
    if (!says_the_same || is_annotated() || !outer_can_go()) return fill_outer(value);
    for (const End use : draft_.uses(outer_)) draft_.put(use, value);
    draft_.discard(outer_);
  }

  void take_outs(NodeIndex block, const Nodes& outs) {
    for (const NodeIndex out : is_annotated() ? Nodes{} : outs) {
      if (draft_[out].kind != NodeKind::Output) continue;
      Ends reads{{out, 0}};
      for (const End use : draft_.uses(outer_)) {
        const Node& field = draft_[use.node];
        if (field.kind != NodeKind::Field || field.name != draft_[out].name || draft_.is_bypassed(use.node))
          continue;
        if (draft_.is_card(use.node)) draft_.define(use.node);
        reads.push_back(draft_.end_of(use.node));
      }
      const NodeIndex value = draft_.put({out, 0}, draft_.hole());
      share(value, out, reads);
    }
    if (!is_annotated() && draft_.uses(outer_).empty() && outer_can_go()) return draft_.discard(outer_);
    // Outs that are also used as one value stay a block.
    const NodeIndex kept = draft_.add(NodeKind::Block);
    for (const NodeIndex out : Nodes(draft_[block].members)) {
      draft_.detach(out);
      draft_.insert_at(out, kept, draft_[kept].members.size());
    }
    fill_outer(kept);
  }

  Draft& draft_;
  const Project& project_;
  NodeIndex call_;
  Located function_;
  NodeIndex callee_;
  NodeIndex outer_{};  ///< The `Let` of the call.
  NodeIndex copy_{};   ///< Of the whole function. It is taken apart.
  Nodes type_names_;   ///< What `name_here` made for types.
};

void require_arguments(const Project& project, const Node& call, Located function) {
  const Nodes& parameters = node_at(project, function).members;
  std::size_t given = 0;
  bool complete = true;
  for (std::size_t k = 0; k < parameters.size(); ++k) {
    const Node& parameter = node_at(project, {function.module, parameters[k]});
    const bool found = find_argument(call, k, parameter.name).has_value();
    given += found ? 1 : 0;
    complete = complete && (found || !parameter.inputs.empty());
  }
  if (!complete || given + 1 != call.inputs.size())
    refuse("This call's arguments do not fit its function. Mend that first.");
}

}  // namespace

void apply(Edit& edit, const Ungroup& command) {
  Draft& draft = edit.draft();
  const Project& project = edit.project();
  const NodeIndex call = edit.body(command.call);
  const auto function =
      draft[call].kind == NodeKind::Call ? callee_of(project, {draft.module(), call}) : std::nullopt;
  if (!function || node_at(project, *function).kind != NodeKind::Function)
    refuse("Only a call of a function that is made of nodes can be ungrouped.");
  if (draft.is_bypassed(call)) refuse("This call is bypassed. Take the bypass away first.");
  if (function->module == draft.module() && draft.holds(function->node, call))
    refuse("This function calls itself.");
  require_arguments(project, draft[call], *function);
  Ungrouping(draft, call, *function).run();
}

}  // namespace toco::editor::edit

// A call means exactly its body, so this only moves definitions and bends wires. Their ids stay, and so each
// state's key only gains the id of the new call.
#include <fmt/core.h>

#include <algorithm>

#include "graph-editor/edit/callees.h"
#include "graph-editor/edit/names.h"
#include "graph-editor/edit/placing.h"
#include "graph-editor/edit/typed_text.h"

namespace toco::editor::edit {

using namespace graph;

namespace {

/// From the cards of a new function to its parameters and its result.
constexpr Point margin{280, 0};

class Grouping {
 public:
  Grouping(Draft& draft, const Nodes& cards) : draft_(draft), room_(draft.room_of(cards.front())) {
    const Nodes definitions = isolate(draft, cards);
    const std::unordered_set<NodeIndex> chosen(definitions.begin(), definitions.end());
    std::ranges::copy_if(draft[draft.block_of(room_)].members, std::back_inserter(members_),
                         [&](NodeIndex member) { return chosen.contains(member); });
    for (const NodeIndex member : members_) {
      for (const NodeIndex node : preorder(draft.graph(), member)) {
        inside_.insert(node);
        order_.push_back(node);
      }
    }
  }

  void run(const std::string& name) {
    const auto bounds = bounds_of(draft_, members_);
    function_ = draft_.add(NodeKind::Function, name.empty() ? draft_.fresh_name("group") : name,
                           {draft_.add(NodeKind::Block)});
    call_ = draft_.add(NodeKind::Call, {}, {function_});
    const Nodes results = find_results();
    add_parameters();
    const NodeIndex outer = results.size() == 1 ? give_result(results[0]) : give_outs(results);
    const NodeIndex block = draft_.block_of(function_);
    for (std::size_t k = 0; k < members_.size(); ++k) {
      draft_.detach(members_[k]);
      draft_.insert_at(members_[k], block, k);
    }
    place_function(outer);
    if (bounds) lay_out(outer, bounds->first, bounds->second);
    draft_.made = {outer};
    if (!name.empty()) draft_.just_named = function_;
  }

 private:
  Ends outer_uses(NodeIndex member) const {
    Ends uses = draft_.uses(member);
    std::erase_if(uses, [&](End use) { return inside_.contains(use.node); });
    return uses;
  }

  bool is_exported(NodeIndex member) const {
    return !draft_.is_new(member) && !foreign_uses(draft_.project(), {draft_.module(), member}).empty();
  }

  /// What is used outside; or else what nothing uses; or else the last.
  Nodes find_results() const {
    Nodes values;
    std::ranges::copy_if(members_, std::back_inserter(values),
                         [&](NodeIndex member) { return defines_value(draft_[member].kind); });
    Nodes results = values;
    std::erase_if(results,
                  [&](NodeIndex member) { return outer_uses(member).empty() && !is_exported(member); });
    if (results.empty())
      std::ranges::copy_if(values, std::back_inserter(results),
                           [&](NodeIndex member) { return draft_.uses(member).empty(); });
    return results.empty() ? Nodes{values.back()} : results;
  }

  /// A function that is passed is called by other rules, so it stays a name, as do constants.
  bool stays_a_name(NodeIndex source) const {
    const Node& node = draft_[source];
    if (node.kind == NodeKind::Use || node.kind == NodeKind::TypeAlias || node.kind == NodeKind::Function)
      return true;
    if (node.kind != NodeKind::Let) return false;
    const NodeIndex old = draft_.is_new(source) ? draft_.at({source, 0}) : source;
    const Project& project = draft_.project();
    if (!draft_.is_new(old) &&
        node_at(project, look_through(project, {draft_.module(), old})).kind == NodeKind::Function)
      return true;
    return !node.name.empty() && draft_.parent(source) == Graph::root && draft_.cards().is_constant(source);
  }

  void add_parameters() {
    std::unordered_map<NodeIndex, NodeIndex> parameters;
    for (const NodeIndex node : order_) {
      for (int k = 0; k < std::ssize(draft_[node].inputs); ++k) {
        const NodeIndex source = draft_[node].inputs[static_cast<std::size_t>(k)].from;
        if (inside_.contains(source)) continue;
        if (stays_a_name(source)) {
          needs_its_room_ |= draft_.parent(source) != Graph::root;
          continue;
        }
        if (!parameters.contains(source)) parameters.emplace(source, add_parameter(source));
        draft_.put({node, k}, parameters.at(source));
      }
    }
  }

  NodeIndex add_parameter(NodeIndex source) {
    std::string name = draft_[source].name.empty() ? draft_.fresh_name("value") : draft_[source].name;
    const NodeIndex parameter = draft_.add(NodeKind::Parameter, std::move(name));
    draft_.insert_at(parameter, function_, draft_[function_].members.size());
    draft_.append(call_, source);
    return parameter;
  }

  void add_to_body(NodeIndex member) {
    const NodeIndex block = draft_.block_of(function_);
    draft_.insert_at(member, block, draft_[block].members.size());
  }

  /// Gives the `Let` of the call.
  NodeIndex give_result(NodeIndex result) {
    const Ends uses = outer_uses(result);
    const bool only_named = draft_[result].kind == NodeKind::Let && !draft_[result].name.empty() &&
                            !draft_[result].type && uses.size() == draft_.uses(result).size() &&
                            !draft_.is_definition(draft_.at({result, 0}));
    if (only_named) {
      // The `Let` stays, with its name and comment, and its value goes.
      const NodeIndex inner = draft_.add(NodeKind::Let, {}, {draft_.put({result, 0}, call_)});
      draft_.hand_over(result, inner);
      std::ranges::replace(members_, result, inner);
      add_to_body(draft_.add(NodeKind::Return, {}, {inner}));
      return result;
    }
    const NodeIndex outer = draft_.add(NodeKind::Let, draft_[result].name, {call_});
    draft_.insert_before(outer, members_.front());
    for (const End use : uses) draft_.put(use, outer);
    add_to_body(draft_.add(NodeKind::Return, {}, {result}));
    return outer;
  }

  NodeIndex give_outs(const Nodes& results) {
    const NodeIndex outer = draft_.add(NodeKind::Let, {}, {call_});
    draft_.insert_before(outer, members_.front());
    for (const NodeIndex result : results) {
      const std::string name =
          draft_[result].name.empty() ? draft_.fresh_name("result") : draft_[result].name;
      for (const End use : outer_uses(result)) draft_.put(use, draft_.add(NodeKind::Field, name, {outer}));
      if (is_exported(result))
        draft_.insert_before(draft_.add(NodeKind::Let, name, {draft_.add(NodeKind::Field, name, {outer})}),
                             members_.front());
      add_to_body(draft_.add(NodeKind::Output, name, {result}));
    }
    return outer;
  }

  /// Before the call, at the top level unless it names something local.
  void place_function(NodeIndex outer) {
    NodeIndex next = outer;
    while (!needs_its_room_ && draft_.parent(next) != Graph::root) next = draft_.parent(next);
    draft_.insert_before(function_, next);
    if (!needs_its_room_) set_apart(draft_, function_);
  }

  void lay_out(NodeIndex outer, Point low, Point high) {
    const Point center = middle(low, high);
    draft_.placement(outer).position = center;
    draft_.placement(function_).result = Point{high.x, center.y} + margin;
    if (!draft_[function_].members.empty())
      draft_.placement(draft_[function_].members[0]).position = Point{low.x, center.y} - margin;
  }

  Draft& draft_;
  NodeIndex room_;
  Nodes members_;  ///< In the order of the text.
  Nodes order_;    ///< All their nodes.
  std::unordered_set<NodeIndex> inside_;
  NodeIndex function_{};
  NodeIndex call_{};
  bool needs_its_room_ = false;
};

}  // namespace

void apply(Edit& edit, const Group& command) {
  Draft& draft = edit.draft();
  Nodes cards = edit.cards(command.cards);
  // A box around nodes often catches the inputs and outputs beside them.
  std::erase_if(cards, [&](NodeIndex card) {
    return draft.is_definition(card) && draft[card].kind != NodeKind::Let &&
           draft[card].kind != NodeKind::State;
  });
  if (cards.empty())
    refuse("Select some nodes to group. Inputs, outputs, functions, types and tests stay outside.");
  const NodeIndex room = draft.room_of(cards.front());
  const auto is_elsewhere = [&](NodeIndex card) {
    const Cards::Card* shown = draft.cards().card_of(card);
    const Cards::Card* first = draft.cards().card_of(cards.front());
    return shown->frame != first->frame || shown->canvas != first->canvas ||
           (shown->canvas != Graph::root && draft.room_of(card) != room);
  };
  if (std::ranges::any_of(cards, is_elsewhere))
    refuse(
        "Some of these nodes are inside a frame and some are not. Select the whole frame, or only nodes in "
        "it.");
  if (!command.name.empty()) require_name(command.name);
  Grouping(draft, cards).run(command.name);
}

}  // namespace toco::editor::edit

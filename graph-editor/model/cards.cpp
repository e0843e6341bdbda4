#include "graph-editor/model/cards.h"

#include <algorithm>
#include <memory_resource>
#include <utility>

#include "compiler/graph/walk.h"
#include "graph-editor/model/forms.h"

namespace toco::editor {

using namespace graph;

/// Fills in a `Cards`: first what can be known of each node from below, and then the cards from above.
class CardFinder {
 public:
  explicit CardFinder(Cards& cards)
      : cards_(cards), graph_(*cards.graph_), order_(preorder(graph_)), notes_(graph_.nodes.size()) {}

  void run() {
    for (const NodeIndex node : order_) link(node);
    find_pins();
    find_constants();
    std::for_each(order_.rbegin(), order_.rend(), [&](NodeIndex node) { size_up(node); });
    for (const NodeIndex node : order_) assign(node);
  }

 private:
  /// What the card of a node's owner is ready to show of it.
  enum class Role : std::uint8_t { Socket, All, Whole, Term, Chain, Arm, Body };

  struct Note {
    Role role = Role::Socket;
    bool pinned = false;    ///< The user made a card of it.
    bool has_pins = false;  ///< The same, of something that it owns.
    bool literal = false;   ///< It has an inline editor, whatever its size.
    int weight = 0;         ///< Its length, roughly in words; `too_long` if it needs a wire.
    NodeIndex base{};       ///< What is under its chain of `Field`s.
    NodeIndex canvas{};
    std::optional<NodeIndex> frame;
  };
  static constexpr int too_long = 12;

  Cards::Facts& facts(NodeIndex node) { return cards_.facts_[slot(node)]; }
  Note& note(NodeIndex node) { return notes_[slot(node)]; }

  void link(NodeIndex index) {
    const Node& node = graph_[index];
    cards_.indices_.emplace(node.id, index);
    if (is_member(node.kind) || node.kind == NodeKind::Name) cards_.names_.insert(written_name(node));
    facts(index).letters = facts(facts(index).parent).letters;
    for (const NodeIndex member : node.members) {
      const std::string& name = graph_[member].name;
      if (name.size() == 1 && name[0] >= 'a' && name[0] <= 'z') facts(index).letters |= 1U << (name[0] - 'a');
    }
    for_each_child(graph_, node, [&](NodeIndex child) { facts(child).parent = index; });
    if (node.kind == NodeKind::Return) pair(facts(index).parent, index);
    if (node.kind == NodeKind::Next) {
      const NodeIndex state = node.inputs[1].from;
      if (graph_[state].kind == NodeKind::State && facts(state).parent == facts(index).parent)
        pair(state, index);
    }
    if (forms::calls(graph_, node, "curve") && node.inputs.size() > 1) mark_curve(node.inputs[1].from);
  }

  void find_pins() {
    for (const auto& [id, placement] : graph_.placements) {
      const std::optional<NodeIndex> index = cards_.index_of(id);
      if (!index || is_member(graph_[*index].kind)) continue;
      const Node& parent = graph_[facts(*index).parent];
      // A bypass marks each node on its way through a card.
      const auto user = graph_.placements.find(parent.id);
      const bool on_the_way = user != graph_.placements.end() && user->second.bypassed;
      note(*index).pinned =
          placement.position || (placement.bypassed && parent.kind != NodeKind::Let && !on_the_way);
    }
  }

  void pair(NodeIndex owner, NodeIndex partner) {
    if (facts(owner).partner != Graph::root) return;
    facts(owner).partner = partner;
    facts(partner).partner = owner;
  }

  void mark_curve(NodeIndex points) {
    facts(points).curve = true;
    if (graph_[points].kind == NodeKind::Let) facts(graph_[points].inputs[0].from).curve = true;
  }

  bool could_be_constant(const Node& node, NodeIndex index) const {
    switch (node.kind) {
      case NodeKind::Name:
        return node.name != "tick" &&
               (find_builtin(node.name, false) || cards_.prelude_names_.contains(node.name));
      case NodeKind::Use: return !node.flag;
      case NodeKind::Call:
        return forms::is_arithmetic(graph_, node) || forms::calls(graph_, node, "to_grid") ||
               makes_case(node) || !forms::color(graph_, index).empty();
      case NodeKind::Hole:
      case NodeKind::Block:
      case NodeKind::Lambda: return false;
      case NodeKind::Let:
      case NodeKind::Function:
      case NodeKind::TypeAlias: return true;
      default: return !is_member(node.kind);
    }
  }

  bool makes_case(const Node& call) const {
    const Node& callee = graph_[call.inputs[0].from];
    return callee.kind == NodeKind::Field && graph_[callee.inputs[0].from].kind == NodeKind::TypeAlias;
  }

  void find_constants() {
    std::pmr::monotonic_buffer_resource memory;
    std::pmr::unordered_multimap<NodeIndex, NodeIndex> users_of_lets(&memory);
    std::vector<NodeIndex> varying;
    const auto vary = [&](NodeIndex node) {
      if (graph_[node].kind != NodeKind::Function && std::exchange(facts(node).constant, false)) {
        varying.push_back(node);
      }
    };
    for (const NodeIndex node : order_) facts(node).constant = true;
    for (const NodeIndex node : order_) {
      if (!could_be_constant(graph_[node], node)) vary(node);
      for (const Wire& wire : graph_[node].inputs) {
        const Node& source = graph_[wire.from];
        if (source.kind == NodeKind::Let) {
          users_of_lets.emplace(wire.from, node);
        } else if (is_member(source.kind) && !could_be_constant(source, wire.from)) {
          vary(node);
        }
      }
    }
    while (!varying.empty()) {
      const NodeIndex node = varying.back();
      varying.pop_back();
      if (!is_member(graph_[node].kind)) vary(facts(node).parent);
      if (graph_[node].kind != NodeKind::Let) continue;
      for (auto [user, end] = users_of_lets.equal_range(node); user != end; ++user) vary(user->second);
    }
  }

  void size_up(NodeIndex index) {
    const Node& node = graph_[index];
    Note& own = note(index);
    own.base = index;
    if (is_member(node.kind)) return;
    own.weight = node.kind == NodeKind::Field || node.kind == NodeKind::Call ? 0 : 1;
    if (node.inputs.empty() && node.kind != NodeKind::Name) own.weight = 2;
    for (const Wire& wire : node.inputs) {
      const Node& source = graph_[wire.from];
      const Note& below = note(wire.from);
      own.has_pins |= below.pinned || below.has_pins;
      own.weight += !is_member(source.kind) ? below.weight : (source.name.empty() ? too_long : 2);
    }
    const bool wordy =
        forms::is_choice(node) || node.kind == NodeKind::Template || node.kind == NodeKind::With;
    if (!facts(index).constant || own.has_pins || wordy || own.weight > too_long) own.weight = too_long;
    if (node.kind == NodeKind::Field) {
      const NodeIndex record = node.inputs[0].from;
      own.base = is_wire(record) ? record : note(record).base;
    }
    own.literal = !own.has_pins && is_literal(index);
  }

  bool is_literal(NodeIndex index) {
    const NodeKind kind = graph_[index].kind;
    return (kind >= NodeKind::Integer && kind <= NodeKind::Text) || kind == NodeKind::Hole ||
           kind == NodeKind::Name || forms::number(graph_, index) || !forms::vector(graph_, index).empty() ||
           !forms::color(graph_, index).empty() || is_picture(index);
  }

  bool is_picture(NodeIndex index) {
    return (facts(index).curve && !forms::points(graph_, index).empty()) ||
           !forms::grid(graph_, index).empty();
  }

  bool is_wire(NodeIndex node) { return is_member(graph_[node].kind) || note(node).pinned; }

  /// Whether a formula around it would have it as an operation of its own.
  bool is_term(NodeIndex node) {
    if (is_wire(node)) return false;
    const NodeIndex base = note(node).base;
    return !is_wire(base) && !note(base).literal && forms::is_arithmetic(graph_, graph_[base]);
  }

  bool is_short(NodeIndex node) { return note(node).literal || note(node).weight < too_long; }

  CardKind kind_of(NodeIndex index, bool named) {
    const Node& node = graph_[index];
    if (forms::is_choice(node)) return CardKind::Select;
    if (note(index).literal) {
      const std::size_t channels = forms::color(graph_, index).size();
      const bool has_parts = channels > 1 ? !named : !forms::vector(graph_, index).empty();
      if (!has_parts) return CardKind::Value;
    }
    if ((node.kind == NodeKind::Field || forms::is_arithmetic(graph_, node)) &&
        std::ranges::any_of(node.inputs, [&](const Wire& wire) { return is_term(wire.from); })) {
      return CardKind::Formula;
    }
    switch (node.kind) {
      case NodeKind::Operator: return CardKind::Operator;
      case NodeKind::Call: return CardKind::Call;
      case NodeKind::Index: return CardKind::Index;
      case NodeKind::Array: return CardKind::Array;
      case NodeKind::Record: return CardKind::Record;
      case NodeKind::With: return CardKind::With;
      case NodeKind::Template: return CardKind::Template;
      case NodeKind::Block:
      case NodeKind::Lambda: return CardKind::Frame;
      case NodeKind::Field: {
        const NodeKind base = graph_[note(index).base].kind;
        return base == NodeKind::Use || base == NodeKind::TypeAlias ? CardKind::Value : CardKind::Field;
      }
      default: return CardKind::Value;
    }
  }

  std::uint32_t add_card(CardKind kind, NodeIndex head, NodeIndex body) {
    cards_.cards_.push_back({kind, head, body, note(head).canvas, note(head).frame});
    facts(head).head = true;
    return facts(head).card = static_cast<std::uint32_t>(cards_.cards_.size() - 1);
  }

  void give_inputs(const Node& node, Role role) {
    for (const Wire& wire : node.inputs) {
      if (!is_member(graph_[wire.from].kind)) note(wire.from).role = role;
    }
  }

  void assign(NodeIndex index) {
    const Node& node = graph_[index];
    if (is_member(node.kind)) {
      assign_member(index);
    } else {
      assign_expression(index);
    }
    if (node.type && !is_member(graph_[node.type->from].kind)) note(node.type->from).role = Role::All;
    const bool opens = node.kind == NodeKind::Function || node.kind == NodeKind::Test;
    const bool frames = (node.kind == NodeKind::Lambda || node.kind == NodeKind::Block) &&
                        (note(index).role != Role::Body || facts(index).head);
    for_each_child(graph_, node, [&](NodeIndex child) {
      note(child).canvas = opens ? index : note(index).canvas;
      if (!opens) note(child).frame = frames ? cards_.card_of(index)->head : note(index).frame;
      facts(child).card = facts(index).card;
    });
    if (node.kind == NodeKind::Function) add_result(index);
  }

  void add_result(NodeIndex function) {
    const NodeIndex body = graph_[function].inputs[0].from;
    cards_.cards_.push_back({CardKind::Result, function, function, function, std::nullopt});
    if (!is_member(graph_[body].kind))
      facts(body).card = static_cast<std::uint32_t>(cards_.cards_.size() - 1);
  }

  void assign_member(NodeIndex index) {
    const Node& node = graph_[index];
    const Node& owner = graph_[facts(index).parent];
    const auto add = [&](CardKind kind) { add_card(kind, index, index); };
    switch (node.kind) {
      case NodeKind::Let: return add_let(index);
      case NodeKind::TypeAlias: return add(CardKind::Type);
      case NodeKind::Input: return add(CardKind::Input);
      case NodeKind::Output: return add(CardKind::Output);
      case NodeKind::Expect: return add(CardKind::Expect);
      case NodeKind::State:
        if (!facts(index).head) add(CardKind::State);
        return;
      case NodeKind::Test:
      case NodeKind::Function:
        give_inputs(node, Role::Body);
        return add(node.kind == NodeKind::Test ? CardKind::Test : CardKind::Function);
      case NodeKind::Parameter:
        if (owner.kind != NodeKind::Function) return;
        if (owner.members[0] == index) add(CardKind::Parameters);
        facts(index).card = facts(owner.members[0]).card;
        return;
      case NodeKind::Return:
      case NodeKind::Next: {
        const NodeIndex partner = facts(index).partner;
        if (partner == Graph::root) return add(CardKind::Output);
        // A `next` may stand before its state.
        if (node.kind == NodeKind::Next && !facts(partner).head) add_card(CardKind::State, partner, partner);
        facts(index).card = facts(partner).card;
        return;
      }
      default: return;
    }
  }

  void add_let(NodeIndex index) {
    const Node& let = graph_[index];
    const NodeIndex value = let.inputs[0].from;
    if (is_wire(value)) {
      add_card(let.name.empty() ? CardKind::Reroute : CardKind::Value, index, index);
    } else {
      add_card(kind_of(value, !let.name.empty()), index, value);
      note(value).role = Role::Whole;
    }
  }

  void assign_expression(NodeIndex index) {
    const Node& node = graph_[index];
    const Role role = note(index).role;
    if (role == Role::All) return give_inputs(node, Role::All);
    if (role == Role::Whole) return open_card(index);
    if (!note(index).pinned) {
      if (role == Role::Body && node.kind == NodeKind::Block) return;
      if (role == Role::Chain && forms::is_operator(node, Op::Else)) return give_arms(node);
      if ((role == Role::Chain || role == Role::Arm) && forms::is_operator(node, Op::When)) return;
      if (is_short(index)) return give_inputs(node, Role::All);
      if (role == Role::Term && is_term(index)) return give_inputs(node, Role::Term);
      if (node.kind == NodeKind::Field && !is_term(index)) return;
    }
    add_card(kind_of(index, false), index, index);
    open_card(index);
  }

  /// Gives roles to the inputs of a card's body.
  void open_card(NodeIndex body) {
    const Node& node = graph_[body];
    switch (cards_.card_of(body)->kind) {
      case CardKind::Value: return give_inputs(node, Role::All);
      case CardKind::Formula: return give_inputs(node, Role::Term);
      case CardKind::Frame: return give_inputs(node, Role::Body);
      default:
        if (forms::is_operator(node, Op::Else)) give_arms(node);
    }
  }

  void give_arms(const Node& merge) {
    give_inputs(merge, Role::Arm);
    if (!is_member(graph_[merge.inputs[0].from].kind)) note(merge.inputs[0].from).role = Role::Chain;
  }

  Cards& cards_;
  const Graph& graph_;
  std::vector<NodeIndex> order_;
  std::vector<Note> notes_;
};

Cards::Cards(const Project& project, ModuleId module)
    : graph_(&project[module].graph), facts_(graph_->nodes.size()) {
  if (const Graph& prelude = project[Project::prelude].graph; !prelude.nodes.empty()) {
    for (const NodeIndex item : prelude[Graph::root].members) prelude_names_.insert(prelude[item].name);
  }
  indices_.reserve(facts_.size());
  CardFinder(*this).run();
}

std::optional<NodeIndex> Cards::index_of(StableId id) const {
  const auto found = indices_.find(id);
  return found == indices_.end() ? std::nullopt : std::optional(found->second);
}

const Cards::Card* Cards::card_of(NodeIndex node) const {
  return facts(node).card == no_card ? nullptr : &cards_[facts(node).card];
}

bool Cards::is_head(NodeIndex node) const { return facts(node).head; }

NodeIndex Cards::parent_of(NodeIndex node) const { return facts(node).parent; }

bool Cards::is_constant(NodeIndex node) const { return facts(node).constant; }

bool Cards::is_outside(NodeIndex node) const { return is_member((*graph_)[node].kind) || is_head(node); }

std::optional<NodeIndex> Cards::partner_of(NodeIndex node) const {
  return facts(node).partner == Graph::root ? std::nullopt : std::optional(facts(node).partner);
}

std::vector<Cards::Arm> Cards::arms(const Card& select) const {
  const Graph& graph = *graph_;
  const auto shows = [&](NodeIndex node, Op op) {
    return !is_head(node) && forms::is_operator(graph[node], op);
  };
  const auto gated = [](NodeIndex gate) { return Arm{{gate, 0}, Arm::End{gate, 1}}; };
  const auto arm = [&](NodeIndex merge, int index) {
    const NodeIndex operand = graph[merge].inputs[static_cast<std::size_t>(index)].from;
    return shows(operand, Op::When) ? gated(operand) : Arm{{merge, index}, std::nullopt};
  };
  if (forms::is_operator(graph[select.body], Op::When)) return {gated(select.body)};
  std::vector<Arm> all;
  NodeIndex merge = select.body;
  for (; shows(graph[merge].inputs[0].from, Op::Else); merge = graph[merge].inputs[0].from) {
    all.push_back(arm(merge, 1));
  }
  all.push_back(arm(merge, 1));
  all.push_back(arm(merge, 0));
  std::ranges::reverse(all);
  return all;
}

}  // namespace toco::editor

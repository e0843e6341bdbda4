// A module's graph while one command changes it.
//
// A command first makes a definition of each card that it works on (`define`), and then has only wires
// between definitions to think of. `settle` folds back the unnamed `Let`s that are not needed.
#pragma once

#include <functional>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "compiler/graph/walk.h"
#include "graph-editor/edit/commands.h"
#include "graph-editor/model/cards.h"

namespace toco::editor::edit {

using graph::Graph;
using graph::Node;
using graph::NodeIndex;
using graph::NodeKind;
using graph::Wire;
using Nodes = std::vector<NodeIndex>;

/// Thrown by `refuse`; `execute` makes a `Refusal` of it.
struct Refused {
  std::string reason;
};
[[noreturn]] void refuse(std::string reason);

/// The end of a wire: input `index` of `node`, or its type.
struct End {
  static constexpr int type = -1;
  NodeIndex node{};
  int index = 0;
  friend bool operator==(End, End) = default;
};
using Ends = std::vector<End>;

bool is_unnamed_let(const Node& node);

/// Nodes keep their indices, so those of `before()` and `cards()` hold here too. Adding a node invalidates
/// references to nodes.
///
/// A *room* is where definitions can stand: the `Module`, a `Test`, a `Function` or `Lambda` together with
/// the block that is its body, or any other `Block`.
class Draft {
 public:
  /// `spent` has the names that are not to be made up, even if nothing has them now.
  Draft(const Project& project, ModuleId module, const std::set<std::string>& spent);

  [[nodiscard]] const Project& project() const { return *project_; }
  [[nodiscard]] ModuleId module() const { return module_; }
  [[nodiscard]] const Graph& before() const { return (*project_)[module_].graph; }
  [[nodiscard]] const Cards& cards() const { return cards_; }
  [[nodiscard]] const Graph& graph() const { return graph_; }
  const Node& operator[](NodeIndex node) const { return graph_[node]; }
  Node& operator[](NodeIndex node) { return graph_[node]; }

  // Nodes and wires: draft.cpp
  NodeIndex add(NodeKind kind, std::string name = {}, const Nodes& inputs = {});
  NodeIndex add_operator(graph::Op op, const Nodes& operands);
  NodeIndex hole() { return add(NodeKind::Hole); }
  [[nodiscard]] NodeIndex parent(NodeIndex node) const { return notes_[graph::slot(node)].parent; }
  [[nodiscard]] bool is_alive(NodeIndex node) const { return !notes_[graph::slot(node)].dead; }
  [[nodiscard]] bool is_new(NodeIndex node) const { return graph::slot(node) >= before().nodes.size(); }
  [[nodiscard]] bool is_definition(NodeIndex node) const { return graph::is_member(graph_[node].kind); }
  /// Whether `node` is `top` or is owned by it.
  [[nodiscard]] bool holds(NodeIndex top, NodeIndex node) const;
  Wire& wire(End end);
  [[nodiscard]] NodeIndex at(End end) const;
  /// Where an expression's one wire ends.
  [[nodiscard]] End end_of(NodeIndex expression) const;
  [[nodiscard]] Ends uses(NodeIndex definition) const;
  /// Sets a wire's source, and gives the one before, which is then the caller's to place or discard.
  NodeIndex put(End end, NodeIndex from);
  /// As `put`. Cards that fed the wire stay as loose ones, and the rest of what it had goes.
  void replace(End end, NodeIndex from);
  End insert(End end, NodeIndex from, std::string label = {});
  End append(NodeIndex node, NodeIndex from, std::string label = {});
  /// Takes an input away, as `replace` does its source.
  void erase(End end);
  void set_type(NodeIndex node, std::optional<NodeIndex> type);
  /// Forgets `top` and all that it still owns. A definition leaves its owner.
  void discard(NodeIndex top);
  /// Copies trees of `from`, which may be this graph, and gives each node's copy. `outside` gives the source
  /// for each wire from a definition that is not among them.
  std::unordered_map<NodeIndex, NodeIndex> copy(const Graph& from, const Nodes& tops,
                                                const std::function<NodeIndex(NodeIndex)>& outside);
  /// For a new node, in place of its derived id.
  void set_id(NodeIndex node, StableId id);

  // Cards and rooms: draft_rooms.cpp
  graph::Placement& placement(NodeIndex node) { return graph_.placements[graph_[node].id]; }
  [[nodiscard]] std::optional<Point> position(NodeIndex node) const;
  [[nodiscard]] bool is_bypassed(NodeIndex node) const;
  /// Moves a card's position, and its choice of references, to another head.
  void hand_over(NodeIndex from, NodeIndex to);
  /// Whether it is an expression that heads a card.
  [[nodiscard]] bool is_card(NodeIndex node) const;
  [[nodiscard]] NodeIndex head_of(NodeIndex node) const;
  /// The nodes of the card at `top`, in preorder, but not what is inside a frame.
  [[nodiscard]] Nodes parts_of(NodeIndex top) const;
  /// For a node that is itself a room, the one around it. A parameter is in its function's.
  [[nodiscard]] NodeIndex room_of(NodeIndex node) const;
  [[nodiscard]] NodeIndex room_at(End end) const;
  [[nodiscard]] bool encloses(NodeIndex outer, NodeIndex room) const;
  [[nodiscard]] NodeIndex canvas_of(NodeIndex room) const;
  /// Whether it is the block of a test, function or lambda.
  [[nodiscard]] bool is_body(NodeIndex node) const;
  /// The node that lists a room's definitions, if it has one.
  [[nodiscard]] std::optional<NodeIndex> find_block(NodeIndex room) const;
  /// A bare body becomes a block.
  NodeIndex block_of(NodeIndex room);
  /// The definition that gives a card's result. An expression gets an unnamed `Let`, which heads its card.
  NodeIndex define(NodeIndex node);
  /// An unnamed `Let`, in no block yet, for an expression that has no wire.
  NodeIndex hold(NodeIndex expression);
  /// Puts a definition before the one that holds `end`, in the same room.
  void place_before(NodeIndex member, End end);
  void insert_before(NodeIndex member, NodeIndex next);
  void insert_at(NodeIndex member, NodeIndex owner, std::size_t index);
  /// Takes a definition from its owner. Its own comments go with it, and headings stay.
  void detach(NodeIndex member);
  /// Whether a comment stands right above it or ends its line.
  [[nodiscard]] bool has_comment(NodeIndex member) const;

  // Finishing: settle.cpp
  /// `base`, or if the module or the prelude has that name, `base` with a number.
  std::string fresh_name(std::string_view base);
  /// Whether it has come to its place in this command, and so gives way when names clash.
  [[nodiscard]] bool is_newcomer(NodeIndex node) const {
    return is_new(node) || notes_[graph::slot(node)].moved;
  }
  /// Has `settle` look at a `Let` or block, though its wires and members are as they were.
  void touch(NodeIndex node) { notes_[graph::slot(node)].touched = true; }
  /// Its name is the user's choice: a clash is refused, and not mended.
  std::optional<NodeIndex> just_named;
  Nodes made;
  /// Tidies, checks the names, gives ids and renumbers.
  Graph settle(Outcome& outcome) &&;

 private:
  struct Note {
    NodeIndex parent{};
    Nodes users;  ///< Of a definition. It may list a node twice, or one that no longer uses it.
    std::size_t uses_before = 0;
    bool card = false;
    bool dead = false;
    bool moved = false;
    bool touched = false;
  };
  /// Where the value of a `Let` that `define` made came from.
  struct Lift {
    NodeIndex expression{};
    NodeIndex user{};
    bool parenthesized = false;
  };

  Note& note(NodeIndex node) { return notes_[graph::slot(node)]; }
  [[nodiscard]] End follow(End end) const;
  void link(NodeIndex user, NodeIndex from);
  void release(NodeIndex old, End end);
  graph::Gap& gap_at(NodeIndex owner, std::size_t index);
  [[nodiscard]] std::size_t place_of(NodeIndex member) const;

  [[nodiscard]] std::optional<End> sole_use(NodeIndex let) const;
  void fold_lets();
  void tidy_block(NodeIndex block);
  void name_lets();
  [[nodiscard]] NodeIndex final_head(NodeIndex head) const;
  void give_ids(Outcome& outcome);

  const Project* project_;
  ModuleId module_;
  const std::set<std::string>* spent_;
  Cards cards_;
  Graph graph_;
  std::vector<Note> notes_;
  std::unordered_map<NodeIndex, Lift> lifts_;
  std::unordered_map<NodeIndex, NodeIndex> returns_;  ///< Of the functions whose bare body became a block.
  std::unordered_map<NodeIndex, NodeIndex> folded_;   ///< The new head of each `Let` that went.
  std::unordered_set<std::string> names_;             ///< Those in use, of the first `names_seen_` nodes.
  std::size_t names_seen_ = 0;
  std::unordered_map<std::string, std::size_t> last_number_;
};

/// A new node has this id until the draft settles.
constexpr StableId provisional_id(NodeIndex node) {
  return StableId{0x7e57'ab1e'0000'0000U | static_cast<std::uint32_t>(node)};
}

}  // namespace toco::editor::edit

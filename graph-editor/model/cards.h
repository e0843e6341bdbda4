// How a graph falls into the boxes that the user sees. It depends on no type, font or layout.
//
// A card is a tree of nodes with one head. These head a card:
//  - every definition but a `Use`, a `Parameter`, a `Next` (it is part of its state) and a `Return` (it is
//    part of its frame or `Result`). A `Next` or `Return` that is one too many is an `Output` card;
//  - every expression that has a position;
//  - every other expression that its user's card cannot show. A `Let` shows its whole value, as a card of
//    that value's kind. A formula shows arithmetic, fields, indices and calls of numeric functions. A Select
//    shows its chain. Any socket shows a literal, a field of a wire, or a short expression of constants.
// So giving positions to a formula's operators expands it, and taking them away collapses it.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "compiler/graph/project.h"
#include "graph-editor/model/address.h"

namespace toco::editor {

enum class CardKind : std::uint8_t {
  Value,     ///< A literal, a hole, or a second name for a wire.
  Reroute,   ///< An unnamed `Let` of a wire: a dot.
  Formula,   ///< Several operations, as text, with a socket for each variable.
  Operator,  ///< One operator, with a socket for each operand.
  Call,
  Select,
  Field,
  Index,
  Array,
  Record,
  With,
  Template,
  Frame,  ///< A `Lambda`, or a `Block` that is no function's body. Its cards are on the same canvas.
  State,
  Input,
  Output,
  Expect,
  Function,  ///< A definition, which has a canvas of its own.
  Test,      ///< The same.
  Type,
  Parameters,  ///< On a function's canvas. Its id and place are those of the first `Parameter`.
  Result,      ///< On a function's canvas. Its id is the `Function`'s, and its place `Placement::result`.
};

/// One module's cards. It is valid until the graph changes, and is made in linear time.
class Cards {
 public:
  struct Card {
    CardKind kind = CardKind::Value;
    graph::NodeIndex head{};  ///< Its id is the card's, and its placement holds the card's position.
    graph::NodeIndex body{};  ///< The node that gives it its kind: for a `Let`, usually the value.
    graph::NodeIndex canvas{};
    std::optional<graph::NodeIndex> frame;  ///< The head of the `Frame` card that it is directly inside.
  };

  /// A wire into a formula, or a name in it that nothing defines.
  struct Variable {
    std::string name;                      ///< For a card with no name: a letter that hides nothing in scope.
    std::optional<graph::NodeIndex> from;  ///< A definition, or the head of a card.
  };

  /// A formula, or the expression in a socket, as the user reads and types it.
  struct Formula {
    std::string text;  ///< One line of Toco.
    std::vector<Variable> variables;
    /// Each number's node, and its bytes in `text`.
    struct Number {
      graph::NodeIndex node{};
      std::size_t start = 0;
      std::size_t length = 0;
    };
    std::vector<Number> numbers;
    std::vector<graph::NodeIndex> holes;
  };

  /// One arm of a Select: `value when condition`. Each is input `index` of `node`.
  struct Arm {
    struct End {
      graph::NodeIndex node{};
      int index = 0;
    };
    End value;
    std::optional<End> condition;
  };

  /// `project` must outlive it.
  Cards(const Project& project, ModuleId module);

  /// In preorder, so a frame comes before what is in it.
  [[nodiscard]] const std::vector<Card>& all() const { return cards_; }
  [[nodiscard]] std::optional<graph::NodeIndex> index_of(StableId id) const;
  /// The card that shows the node, or null for the module and a `Use`. For a `Function`, its card outside.
  [[nodiscard]] const Card* card_of(graph::NodeIndex node) const;
  [[nodiscard]] bool is_head(graph::NodeIndex node) const;
  /// The node that owns it.
  [[nodiscard]] graph::NodeIndex parent_of(graph::NodeIndex node) const;
  /// Whether it is the same on every tick and in every call, going by form. Uses of such a definition are
  /// shown by name, unless `Placement::references` says otherwise.
  [[nodiscard]] bool is_constant(graph::NodeIndex node) const;

  /// The expression at `top`, as far as its card reaches.
  [[nodiscard]] Formula formula(graph::NodeIndex top) const;
  [[nodiscard]] std::vector<Arm> arms(const Card& select) const;

  /// The `Next` of a `State`, or the `Return` of a `Block`.
  [[nodiscard]] std::optional<graph::NodeIndex> partner_of(graph::NodeIndex node) const;
  /// Whether the wire from `node` comes from another card, or from a module or type.
  [[nodiscard]] bool is_outside(graph::NodeIndex node) const;
  /// Whether it is the points of a `curve`, or a `Let` of them.
  [[nodiscard]] bool is_curve(graph::NodeIndex node) const { return facts(node).curve; }

 private:
  friend class CardFinder;
  friend class FormulaWriter;

  static constexpr std::uint32_t no_card = ~std::uint32_t{0};
  struct Facts {
    graph::NodeIndex parent{};
    graph::NodeIndex partner{};  ///< The root if there is none.
    std::uint32_t card = no_card;
    std::uint32_t letters = 0;  ///< A bit for each of `a` to `z` that is a name in scope.
    bool head = false;
    bool constant = false;
    bool curve = false;
  };
  [[nodiscard]] const Facts& facts(graph::NodeIndex node) const {
    return facts_[static_cast<std::size_t>(node)];
  }

  const graph::Graph* graph_;
  std::vector<Card> cards_;
  std::vector<Facts> facts_;
  std::unordered_map<StableId, graph::NodeIndex> indices_;
  std::unordered_set<std::string_view> names_;  ///< Of all scopes, with those that nothing defines.
  std::unordered_set<std::string_view> prelude_names_;
};

}  // namespace toco::editor

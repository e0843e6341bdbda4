// Every change that the editor can make. Views only request these.
//
// A command keeps the id of every node that it does not remove. A card whose last wire is taken away stays,
// as an unnamed `Let`; one that gets a second wire becomes such a `Let`; and one whose `Let` is no longer
// needed loses it. Its position goes with it, and `Outcome::renamed` tells. A `where` is a canvas or a
// `Frame` card, and positions count from its corner. Text is Toco, and its names are those in scope where it
// lands; a standard module that it names gets its `use`.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "compiler/graph/project.h"
#include "graph-editor/model/address.h"

namespace toco::editor {

/// Adds an expression, or any definitions: this is the search box, and pasting. A name that is taken gets a
/// number. Positions in the text's closing section are kept relative to each other.
struct AddText {
  StableId where{};
  std::string text;
  Point at;
  std::optional<Outlet> from;  ///< Feeds its first hole, or else unknown name, or else operand.
  std::optional<Inlet> to;     ///< Gets its result.
};
/// Removes cards, or a `Use`, `Parameter` or `EnumCase`. Their users get holes or, with `reconnect`, the
/// cards' inputs.
struct Delete {
  std::vector<StableId> nodes;
  bool reconnect = false;
};
/// Copies cards, with the wires among them and into them.
struct Duplicate {
  std::vector<StableId> cards;
  Point by;
};
/// What the inlet had is detached. A card outside a frame that is fed from inside it moves in, if it can.
struct Connect {
  Outlet from;
  Inlet to;
};
/// Leaves a hole, or the inlet's default.
struct Disconnect {
  Inlet inlet;
};
/// Puts a card on the wire that ends in `wire`.
struct Splice {
  StableId card{};
  Inlet wire;
};
/// Puts a reroute point on that wire.
struct Reroute {
  Inlet wire;
  Point at;
};
/// Shows that wire as its source's name, which is made up if it has none; or as a wire again.
struct ShowByName {
  Inlet wire;
  bool by_name = true;
};
/// Fills an inlet with any expression. Nodes that stay alike keep their ids.
struct SetValue {
  Inlet inlet;
  std::string text;
};
/// Changes `Integer`, `Float` and `Bool` nodes. Each text is a literal, and may start with a minus sign,
/// which takes the place of the one before the node, if any. The literals keep their ids.
struct SetLiterals {
  std::vector<std::pair<StableId, std::string>> literals;
};
/// Retypes what a card computes, in the terms of `Cards::formula`. A name that is not in scope is a new
/// socket.
struct SetFormula {
  StableId card{};
  std::string text;
};
/// Makes a card of each operation of a formula.
struct Expand {
  StableId card{};
};
/// Folds cards into the formula that they feed; given one card, all the arithmetic that only it uses.
struct Collapse {
  std::vector<StableId> cards;
};
/// Adds an unfilled `Inlet::Kind::Append`, with a made-up label if it needs one and has none.
struct AddInlet {
  Inlet append;
};
/// Takes away an item, field, change, argument, or the whole row of a Select.
struct RemoveInlet {
  Inlet inlet;
};
/// Moves that item or row up (-1) or down (1).
struct ReorderInlet {
  Inlet inlet;
  int by = 0;
};
/// Renames a record's field, or sets a change's path or the decimals of a piece of text.
struct SetLabel {
  Inlet inlet;
  std::string label;
};
/// Renames any definition, parameter, enum case or test, and every use in every module. It gives a name to a
/// card that has none; an empty name takes a `Let`'s away.
struct Rename {
  StableId node{};
  std::string name;
};
/// Sets or, if it is empty, removes an annotation; or sets what a `TypeAlias` stands for.
struct SetType {
  StableId node{};
  std::string type;
};
/// Makes a state local, an input an event, or a call a pipe.
struct SetFlag {
  StableId node{};
  bool flag = false;
};
struct SetTestTicks {
  StableId test{};
  std::uint64_t ticks = 1;
};
/// Sets the comment above a definition, which is its doc. The text has no `#`s.
struct SetComment {
  StableId node{};
  std::string text;
};
/// Adds a last parameter to a function or frame. Calls get a hole for it, unless it has a default.
struct AddParameter {
  StableId function{};
  std::string text;  ///< `speed: f32 = 1`.
};
/// Moves it up (-1) or down (1), and its argument in every call.
struct ReorderParameter {
  StableId parameter{};
  int by = 0;
};
struct Bypass {
  std::vector<StableId> cards;
  bool bypassed = true;
};
/// Makes a function of the cards, and calls it in their place. Behaviour and running state stay.
struct Group {
  std::vector<StableId> cards;
  std::string name;  ///< Made up if it is empty.
};
/// Puts a function's body in the place of a call, and removes the function if that was its last use.
struct Ungroup {
  StableId call{};
};
/// Sets positions. With `into`, the cards also move into that frame or canvas.
struct Move {
  std::vector<std::pair<StableId, Point>> cards;
  StableId canvas{};  ///< Tells a function's `Result` card from its card outside.
  std::optional<StableId> into;
};
/// Replaces a canvas's comment frames.
struct SetBackdrops {
  StableId canvas{};
  std::vector<graph::Frame> frames;
};
/// Replaces the module by a text, as the text view does. The text needs no closing section: nodes keep their
/// ids and positions by name, and then by unchanged definition.
struct ReplaceText {
  std::string text;
};

using Command =
    std::variant<AddText, Delete, Duplicate, Connect, Disconnect, Splice, Reroute, ShowByName, SetValue,
                 SetLiterals, SetFormula, Expand, Collapse, AddInlet, RemoveInlet, ReorderInlet, SetLabel,
                 Rename, SetType, SetFlag, SetTestTicks, SetComment, AddParameter, ReorderParameter, Bypass,
                 Group, Ungroup, Move, SetBackdrops, ReplaceText>;

/// One action of the user: one step of undo.
struct Change {
  std::string title;  ///< For the Edit menu: `Connect`, `Rename to speed`.
  CanvasRef canvas;   ///< Where the user was. The commands are for its module.
  std::vector<Command> commands;
};

/// Why a change cannot be made.
struct Refusal {
  std::string reason;  ///< A sentence for the user.
  /// What would work in its place, such as a wire through `f32`. Each `title` says so, for a button.
  std::vector<Change> offers;
};

struct Outcome {
  std::optional<Refusal> refusal;
  std::vector<StableId> made;            ///< The cards or definitions that are new, to be selected.
  std::map<StableId, StableId> renamed;  ///< Cards that have another head now.
};

/// Applies the commands in order; a later one may use the ids of before an earlier one's `renamed`. After a
/// refusal the project is as it was. Otherwise its graphs are renumbered and survive the trip through text,
/// while `Module::source`, `Module::uses` and the locations are stale. Errors of type are no reason to
/// refuse.
[[nodiscard]] Outcome execute(Project& project, const Change& change);

/// For wires that are drawn by hand: also refuses a change that brings a new mismatch of types or a cycle.
/// It offers the conversions that mend that. Its time is bounded, and when it runs out it refuses nothing.
[[nodiscard]] std::optional<Refusal> vet(const Project& project, const Change& change);

/// Cards as text that `AddText` takes, in this project or another, with the `use`s, functions and types that
/// they need. Other wires into them are names where they have one, and otherwise holes.
std::string copy_text(const Project& project, ModuleId module, const std::vector<StableId>& cards);

}  // namespace toco::editor

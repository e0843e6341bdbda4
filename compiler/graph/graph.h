// A module as the user made it: nodes and wires. It may have holes and errors.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "compiler/graph/op.h"

namespace toco::graph {

/// A node's index in its `Graph`. It changes when the graph is stored or parsed again; `Node::id` does not.
enum class NodeIndex : std::uint32_t {};

/// Names a node for its whole life, through saving and editing. Unique within a module.
enum class StableId : std::uint64_t {};

/// A place in a module's text. Both count from 1; a column counts characters.
struct Location {
  std::uint32_t line = 0;
  std::uint32_t column = 0;
  friend auto operator<=>(const Location&, const Location&) = default;
};

/// What each kind keeps in the fields of `Node`. Fields that are not named are unused.
enum class NodeKind : std::uint8_t {
  // Scopes and definitions. Only definitions may have several wires leaving them.
  Module,     ///< members: the items.
  Use,        ///< name: what it binds. text: `std.draw`, or the path if `flag`.
  TypeAlias,  ///< name; type (an `EnumType` for an enum).
  Input,      ///< name; type; flag: an event; inputs: the default, if any.
  Test,       ///< text: its name; number: its ticks; inputs: its `Block`.
  Let,        ///< name (if unnamed: empty, and text may be its `_7`); type, if any; inputs: the value.
  Function,   ///< name; members: `Parameter`s; type: the result's, if any; inputs: the body.
  Parameter,  ///< name; type, if any; inputs: the default, if any, which is in the scope around the function.
  State,      ///< name; flag: local; type, if any; inputs: the initial value.
  Next,    ///< inputs: the value, and then the target: a `State` of the same scope, or else it is an error.
  Output,  ///< name; inputs: the value.
  Return,  ///< inputs: the value.
  Expect,  ///< inputs: the condition.
  // Expressions. Each has one wire leaving it.
  Integer,   ///< text: its spelling; number: its value (at most 2^64 - 1; a minus sign is an `Operator`).
  Float,     ///< text: its spelling; number: the bits of its f64 value.
  Bool,      ///< flag.
  Text,      ///< text: its bytes, with the escapes undone.
  Template,  ///< A text with `{...}`. inputs: the pieces; a wire's label is its count of decimals, if any.
  Hole,      ///< `?`
  Name,      ///< name: one that no scope of this module defines (built in, from the prelude, or unknown).
  Operator,  ///< op; inputs: the operands.
  Call,      ///< inputs: the callee, then the arguments, labelled if named. flag: written with `|>`.
  Index,     ///< inputs: the array, then the indices.
  Field,     ///< name; inputs: the record, enum, module or block. In `Shape.circle` that is a `TypeAlias`.
  Array,     ///< inputs: the items.
  Record,    ///< inputs: the fields, labelled.
  With,      ///< inputs: the base, then the changes, labelled with their paths (`pos.x`).
  Block,     ///< members: definitions, `Return`s and `Expect`s.
  Lambda,    ///< members: `Parameter`s; inputs: the body.
  // Types. A wire to a type of this module comes straight from its `TypeAlias`.
  TypeName,    ///< name. inputs: none for a built-in, prelude or unknown type; or the qualifier (a `Use`).
  ArrayType,   ///< number: the rank; inputs: the item.
  RecordType,  ///< inputs: the fields, labelled.
  EnumType,    ///< members: `EnumCase`s.
  EnumCase,    ///< name; type: the payload, if any.
};

/// What stands between two parts of the text. It has no meaning.
struct Gap {
  std::vector<std::string> lines;  ///< Comments, each with its `#`. An empty one is a blank line.
  bool trailing = false;           ///< The first comment ends the line of the part before.
  bool line_break = false;         ///< The part after starts a line.
  friend bool operator==(const Gap&, const Gap&) = default;
};

/// One input socket of a node. Using a name that the module defines is a wire from that definition.
struct Wire {
  NodeIndex from{};
  std::string label;
  Location location;  ///< Where the value is written: for a wire from a definition, this use of its name.
  Gap gap;            ///< Before the value, or before the operator that it follows.
  bool parenthesized = false;  ///< Written in parentheses, needed or not.
  bool spelled_out = false;    ///< Not in its short form: `{x: x}`, `out a = a`, `fn f() = {`, `"{"a"}"`.
};

struct Node {
  NodeKind kind = NodeKind::Hole;
  Op op = Op::Else;
  bool flag = false;
  StableId id{};
  std::string name;
  std::string text;
  std::uint64_t number = 0;
  std::vector<Wire> inputs;
  std::optional<Wire> type;
  std::vector<NodeIndex> members;  ///< In the order of the text.
  NodeIndex owner{};               ///< For a member: the node that lists it.
  Location location;               ///< A definition's name, an operator's sign, or else where it starts.
  Gap gap;                         ///< For a member: before it.
  Gap closing;                     ///< Before its closing bracket, or the end of the module.
};

/// A place or a size on the editor's canvas.
struct Point {
  std::int32_t x = 0;
  std::int32_t y = 0;
  friend bool operator==(const Point&, const Point&) = default;
};

/// A titled rectangle behind some nodes.
struct Frame {
  std::string title;
  Point position;
  Point size;
  friend bool operator==(const Frame&, const Frame&) = default;
};

/// How the editor shows a node.
struct Placement {
  std::optional<Point> position;
  std::optional<Point> result;  ///< For a function: where its result is, on its own canvas.
  bool bypassed = false;        ///< It gives the input that `passed_through` names, in place of its result.
  std::vector<Frame> frames;    ///< On the canvas inside this node, which is a module or a function, say.
  /// The definitions whose uses here the user chose to see by name (true) or as wires (false).
  std::map<StableId, bool> references;
  friend bool operator==(const Placement&, const Placement&) = default;
};

struct Graph {
  /// The `Module` node.
  static constexpr NodeIndex root{0};

  std::vector<Node> nodes;
  std::map<StableId, Placement> placements;  ///< Only of the nodes that have one.

  const Node& operator[](NodeIndex index) const { return nodes[static_cast<std::size_t>(index)]; }
  Node& operator[](NodeIndex index) { return nodes[static_cast<std::size_t>(index)]; }
};

}  // namespace toco::graph

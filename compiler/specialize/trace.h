// What the specializer can tell an editor, beside the program.
#pragma once

#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "compiler/inspect/survey.h"
#include "compiler/ir/ir.h"

namespace toco::specialize {

/// Presence as the user wrote it: gates, joined by "both" and "either". The IR's bools cannot stand for this,
/// since equal conditions of different gates are one node there.
struct Gates {
  enum class Kind : std::uint8_t { Gate, Both, Either };
  Kind kind = Kind::Gate;
  ir::NodeId open = ir::no_node;
  ir::OriginId origin{};
  const Gates* first = nullptr;
  const Gates* second = nullptr;
  std::deque<Gates>* pool = nullptr;  ///< Owns it, and what is built from it.
};

/// The fields of a drawing command that say where it was made. No order of drawing depends on them.
struct Tag {
  static constexpr std::string_view origin = "color";  ///< u32.
  static constexpr std::string_view item = "radius";   ///< f32: of the innermost kernel around the call.
  static constexpr std::string_view mark = "stroke";   ///< f32: `marked`.
  static constexpr float marked = -0x1.234568p100F;
};

/// The function of a `shader` has a body that no kernel runs. Its indices are a pixel's x and y, and the
/// width and height, and each has this bound.
constexpr std::int32_t pixel_bound = 1 << 15;
inline bool is_for_pixels(const ir::Body& body) { return body.bounds.size() == 4; }

struct Trace {
  // What is asked.
  bool types = false;   ///< Fill `survey`.
  bool values = false;  ///< Fill the rest.
  std::optional<std::size_t> budget;
  std::vector<NodeRef> tweaked;  ///< See `compile_tweakable`.
  /// The `TypeAlias` of a record. Its module's functions are to put a `Tag` in each one that they give, in
  /// place of three of its fields. Each shader's id is then its body, and the item of the kernel around it.
  std::optional<NodeRef> tagged;

  // What is found.
  /// One placing of a function or lambda. Call 0 stands for the top of every module.
  struct Call {
    NodeRef function;
    std::size_t around = 0;  ///< The call of the function in which this one is written.
    ir::OriginId origin{};
    ir::BodyId body = ir::root_body;
  };
  struct Wire {
    const Type* type = nullptr;  ///< Null for a block with named outs.
    ir::NodeId present = ir::no_node;
    ir::Nodes leaves;
    const Gates* gates = nullptr;
    std::vector<std::pair<std::string, std::pair<NodeRef, std::size_t>>> outs;
  };
  /// An `xs[i]`.
  struct Read {
    ir::OriginId origin{};
    ir::NodeId item = ir::no_node;  ///< One of its leaves.
    ir::NodeId inside = ir::no_node;
  };
  struct NextState {
    ir::OriginId origin{};
    ir::NodeId changes = ir::no_node;
    ir::Nodes leaves;
  };

  Survey survey;
  ir::Function function;  ///< Holds all the nodes that are named here. Its results are those of `step`.
  std::vector<Call> calls;
  std::map<std::pair<NodeRef, std::size_t>, Wire> wires;  ///< By node and call.
  std::vector<Read> reads;
  std::vector<NextState> next_states;  ///< In the order of `ProgramInfo::states`.
  std::deque<Gates> gates;
};

}  // namespace toco::specialize

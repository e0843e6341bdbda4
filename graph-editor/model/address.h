// The names by which views and commands speak of the parts of a canvas.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>

#include "compiler/graph/graph.h"
#include "compiler/inspect/survey.h"

namespace toco::editor {

using graph::Point;
using graph::StableId;

/// A canvas: that of a `Module` node, whose id is 0, or of a `Function` or `Test`.
using CanvasRef = NodeRef;

/// Where a wire starts: a card's result or a parameter, or a part of one.
struct Outlet {
  StableId node{};
  std::string field;  ///< A path such as `at.x`, an enum's case or a named out. Empty for the whole.
  friend auto operator<=>(const Outlet&, const Outlet&) = default;
};

/// Where a wire ends. Some inlets have no wire in the graph yet, and using them makes one.
struct Inlet {
  enum class Kind : std::uint8_t {
    Input,      ///< Input `index` of `node`. That of an `Input` or `Parameter` with no default is made.
    Argument,   ///< The parameter `label`, which the `Call` `node` leaves at its default.
    Variable,   ///< Every use of the variable `label` in the formula card `node`.
    Next,       ///< The next value of the `State` `node`, whether or not it has a `Next`.
    Condition,  ///< A `when` to put around the `index`th row of the Select card `node`, which has none.
    Otherwise,  ///< An `else` to put after the last row of the Select card `node`.
    Append,     ///< A further item, field, change, index, piece or argument of `node`, or a row of a Select.
    Result,     ///< The body of the `Function` or `Lambda` `node`, or its block's `return`; or a `Block`'s.
  };
  Kind kind = Kind::Input;
  StableId node{};
  int index = 0;
  std::string label;
  friend auto operator<=>(const Inlet&, const Inlet&) = default;
};

/// In canvas units, which are pixels at 100%.
struct Spot {
  float x = 0;
  float y = 0;
  friend Spot operator+(Spot a, Spot b) { return {a.x + b.x, a.y + b.y}; }
  friend Spot operator-(Spot a, Spot b) { return {a.x - b.x, a.y - b.y}; }
  friend Spot operator*(Spot a, float k) { return {a.x * k, a.y * k}; }
  friend bool operator==(Spot, Spot) = default;
};

struct Rect {
  Spot min;
  Spot max;

  [[nodiscard]] Spot size() const { return max - min; }
  [[nodiscard]] Spot center() const { return (min + max) * 0.5F; }
  [[nodiscard]] Rect moved(Spot by) const { return {min + by, max + by}; }
  [[nodiscard]] Rect grown(float by) const { return {min - Spot{by, by}, max + Spot{by, by}}; }
  [[nodiscard]] bool contains(Spot at) const {
    return at.x >= min.x && at.x < max.x && at.y >= min.y && at.y < max.y;
  }
  [[nodiscard]] bool overlaps(const Rect& other) const {
    return min.x < other.max.x && other.min.x < max.x && min.y < other.max.y && other.min.y < max.y;
  }
  [[nodiscard]] Rect joined(const Rect& other) const {
    return {{std::min(min.x, other.min.x), std::min(min.y, other.min.y)},
            {std::max(max.x, other.max.x), std::max(max.y, other.max.y)}};
  }
};

}  // namespace toco::editor

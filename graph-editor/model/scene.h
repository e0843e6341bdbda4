// One canvas, laid out: all that painting and pointing need. It knows nothing of ImGui.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "graph-editor/model/cards.h"
#include "graph-editor/model/revision.h"

namespace toco::editor {

enum class Face : std::uint8_t { Regular, Bold, Code };

/// The size of text on cards, in canvas units.
inline constexpr float card_text_size = 14;
/// The width of a line at `card_text_size`.
using Measure = std::function<float(std::string_view, Face)>;
/// For where there are no fonts.
float estimate_width(std::string_view text, Face face);

/// What a wire's colour says.
enum class Tint : std::uint8_t {
  Unknown,
  Bool,
  Integer,
  Float,
  Vector,
  Color,
  Text,
  Record,
  Enum,
  Array,
  Grid,
  Drawing,
  Function
};

struct WireLook {
  Tint tint = Tint::Unknown;
  bool dashed = false;         ///< It can be absent.
  const Type* type = nullptr;  ///< In the `Survey`; null if it is not known.
};

Tint tint_of(const Type& type);

/// The line, cut short with an ellipsis if it is wider than `width`.
std::string elide(std::string_view text, float width, Face face, const Measure& measure);

/// Text on a card that is only to be read.
struct Caption {
  std::string text;
  Spot at;  ///< The middle of its left edge.
  Face face = Face::Regular;
  bool dim = false;
};

/// A number that can be dragged.
struct NumberBox {
  StableId literal{};
  double value = 0;  ///< With the minus sign before it, if any.
  bool integer = false;
  Rect rect;
  std::string text;  ///< As it is spelt, with that sign.
};

/// An inlet, and what stands in it.
struct Socket {
  enum class Shows : std::uint8_t {
    Nothing,    ///< A hole, or an inlet that has no wire yet. `text` is the default, if there is one.
    Wire,       ///< `text` is the field that it takes, if any.
    Reference,  ///< A wire shown as its source's name, which is `text`.
    Numbers,    ///< One, or the parts of a vector: `vec2(1, 2)`, `{x: 1, y: 2}`.
    Bool,
    Text,
    Color,       ///< A call or record of literals that gives a colour.
    Case,        ///< An enum's case with no payload.
    Curve,       ///< An array of `vec2`s of literals, given to `curve`.
    Grid,        ///< An array of equally long arrays of integers or bools.
    Expression,  ///< Anything else that is short and needs no wire.
  };
  Inlet inlet;
  std::string label;
  Shows shows = Shows::Nothing;
  std::string text;                ///< As Toco; but a `Text` has no quotes or escapes.
  std::optional<StableId> value;   ///< The node of what stands in it, unless that is a wire or nothing.
  std::optional<Outlet> source;    ///< Of a `Wire` or `Reference`.
  std::vector<NumberBox> numbers;  ///< In order. Those of a `Color`, `Curve` or `Grid` have no rectangles.
  std::uint32_t color = 0;         ///< 0xRRGGBBAA.
  int columns = 0;                 ///< Of a `Grid`.
  WireLook look;                   ///< Of what it has, or else of what it wants.
  bool missing = false;            ///< The program cannot run until it is filled.
  bool removable = false;          ///< `RemoveInlet` takes it away.
  bool passes = false;             ///< It is what its card gives, being bypassed.
  bool starts_group = false;       ///< A rule stands above it.
  /// What is drawn in `box`: `text` cut to fit, or a wire's source and field.
  std::string shown;
  Spot pin;
  Rect label_box;  ///< Empty if the label is not drawn.
  Rect box;        ///< Of its inline editor.
};

struct Plug {
  Outlet outlet;
  std::string label;
  WireLook look;
  Spot pin;
  Rect label_box;
  std::string detail;  ///< A parameter's type, as it is written.
  bool inner = false;  ///< It is a parameter of a frame, and so feeds what is inside.
};

struct Problem {
  bool error = true;
  std::string message;
  std::string fix;
  bool hole = false;  ///< It is only that a socket is unfilled.
};

/// A card in its place. All its rectangles are in the coordinates of the canvas.
struct Box {
  StableId id{};
  StableId body{};
  CardKind kind = CardKind::Value;
  std::string name;       ///< Empty if it has none.
  std::string operation;  ///< `clamp`, `draw.rect`, `Select`.
  Rect rect;
  Rect header;
  std::optional<StableId> frame;  ///< The card that it is inside.
  Point position;                 ///< What `Move` takes: from the corner of `frame`, or of the canvas.
  bool placed = false;            ///< The position is the graph's, and not the layout's.
  bool bypassed = false;
  std::vector<Socket> sockets;
  std::vector<Plug> plugs;  ///< The first is its result, if it has one; then fields, outs or parameters.
  std::optional<CanvasRef> opens;  ///< Where a double click leads.
  std::vector<Problem> problems;

  // Of a formula.
  std::string formula;
  Rect formula_box;
  std::vector<NumberBox> numbers;

  bool constant = false;
  std::string title;  ///< With `subtitle`, what its header says.
  std::string subtitle;
  std::vector<std::string> notes;  ///< Lines that describe a definition.
  std::vector<Caption> captions;

  // Indices into the `Scene`.
  std::optional<std::size_t> parent;
  std::vector<std::size_t> children;
  std::vector<std::size_t> links;       ///< To it and from it.
  std::vector<std::size_t> references;  ///< The same.
};

struct Link {
  std::size_t from_box = 0;
  std::size_t plug = 0;
  std::size_t to_box = 0;
  std::size_t socket = 0;
  WireLook look;
  std::vector<Spot> path;  ///< A polyline, fine enough to draw and to cut.
  Rect bounds;
  std::vector<Spot> crossings;  ///< Where it enters frames.

  /// How far it may go before it is shown by name.
  enum class Reach : std::uint8_t {
    None,
    Near,  ///< Its source has many users.
    Far,
    Any,  ///< Its source has no name, or the user wants to see the wire.
  };
  Reach reach = Reach::Any;
};

/// A comment frame. Its index is that in `Placement::frames`.
struct Backdrop {
  std::string title;
  Rect rect;
  Rect header;
};

struct Scene {
  CanvasRef canvas;
  bool read_only = false;  ///< It is in the standard library.
  std::vector<Backdrop> backdrops;
  std::vector<Box> boxes;  ///< From back to front.
  std::vector<Link> links;
  std::vector<Link> references;  ///< The wires within this canvas that are shown by name. They have no paths.
  Rect bounds;
  std::unordered_map<StableId, std::size_t> box_of;  ///< For every node that a box shows.

  [[nodiscard]] const Box* find(StableId node) const {
    const auto found = box_of.find(node);
    return found == box_of.end() ? nullptr : &boxes[found->second];
  }
};

/// Cards with no position are laid out: in layers if none has one, and otherwise near their neighbours.
/// The layout does not depend on `analysis`, which may be null or of an earlier revision. Wires go round
/// cards, and long ones from named cards are shown by name; both follow from the positions alone.
Scene build_scene(const Revision& revision, CanvasRef canvas, const Analysis* analysis,
                  const Measure& measure);

/// Shifts cards, what is inside them and their links, for the time of a drag. It costs what moves.
void shift(Scene& scene, const std::vector<StableId>& cards, Spot by);

/// The plain curve of a wire from a plug to a socket.
std::vector<Spot> wire_path(Spot from, Spot to);

/// Layered positions for these cards, or for all if there are none, where they now stand.
std::vector<std::pair<StableId, Point>> tidy(const Scene& scene, const std::vector<StableId>& cards);

}  // namespace toco::editor

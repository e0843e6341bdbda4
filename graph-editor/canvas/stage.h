// What the parts of the canvas share.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "graph-editor/canvas/hit.h"
#include "graph-editor/canvas/viewport.h"
#include "graph-editor/ui/theme.h"
#include "graph-editor/ui/workspace.h"

namespace toco::editor::canvas {

using theme::px;

/// A socket, in a form that outlives the scene. The label finds it when filling it has changed its inlet.
struct SocketRef {
  StableId card{};
  Inlet inlet;
  std::string label;

  SocketRef(const Box& box, const Socket& socket) : card(box.id), inlet(socket.inlet), label(socket.label) {}
};

/// What happens from a press of a mouse button to its release. The scene may be rebuilt meanwhile.
class Gesture {
 public:
  virtual ~Gesture() = default;
  /// In each frame, before the scene is painted.
  virtual void update(Emphasis& emphasis) = 0;
  /// After the scene is painted.
  virtual void paint(ImDrawList& /*list*/) {}
  /// One of these two ends it, after the scene is painted.
  virtual void finish() {}
  virtual void cancel() {}
  /// Whether the view follows the pointer at its edges.
  [[nodiscard]] virtual bool scrolls() const { return false; }
};

/// A window over the canvas. There is one at a time, and Escape or a click outside closes it.
class Popup {
 public:
  /// `corner` is in pixels.
  Popup(std::string name, ImVec2 corner) : name(std::move(name)), corner(corner) {}
  virtual ~Popup() = default;
  /// Draws its content. False closes it.
  virtual bool draw() = 0;
  /// A click outside has closed it.
  virtual void dismiss() {}

  std::string name;  ///< For its landmark.
  ImVec2 corner;
  ImVec2 size;  ///< As it was last drawn.
};

inline constexpr Spot usual_card{200, 110};

/// Where a new card goes.
struct Site {
  StableId where{};
  Spot at;  ///< On the canvas.
};

class Stage {
 public:
  explicit Stage(Workspace& workspace) : workspace(workspace) {}

  Workspace& workspace;
  Viewport viewport;
  Hit hover;
  std::optional<SocketRef> focus;       ///< The keyboard's socket, which is on the last selected card.
  std::optional<std::size_t> backdrop;  ///< The selected comment frame.
  std::map<StableId, double> dragged_numbers;
  bool pointing = false;  ///< The pointer is on the canvas, and has moved since the keyboard last did.
  std::unique_ptr<Gesture> gesture;
  ImGuiMouseButton button = ImGuiMouseButton_Left;  ///< The one that holds `gesture`.
  std::unique_ptr<Popup> next_popup;  ///< It takes the place of `popup` before that is drawn again.
  std::unique_ptr<Popup> popup;
  int popup_frame = -1;         ///< The last frame that had one.
  bool close_popup = false;     ///< As if by Escape.
  std::vector<Action> actions;  ///< The canvas's own, which its context menu also lists.
  /// They add items to the context menu of a card or socket.
  std::vector<std::function<void(const Box&, const Socket*)>> menu_extras;

  [[nodiscard]] Scene& scene() const { return workspace.scene(); }
  [[nodiscard]] const Camera& camera() const { return viewport.camera(); }
  [[nodiscard]] const Project& project() const { return workspace.revision().project; }
  [[nodiscard]] const graph::Graph& graph() const { return project()[scene().canvas.module].graph; }
  [[nodiscard]] const graph::Node* node(StableId id) const;
  /// Tries the commands on a copy of the project.
  [[nodiscard]] std::optional<std::string> refusal_of(const std::vector<Command>& commands) const;
  [[nodiscard]] const Survey* survey() const;
  [[nodiscard]] Spot pointer() const { return camera().to_canvas(ImGui::GetIO().MousePos); }
  /// Whether a gesture or a popup has the keys.
  [[nodiscard]] bool busy() const;

  /// The last selected card, if any.
  [[nodiscard]] const Box* current() const;
  [[nodiscard]] bool is_selected(StableId card) const;
  void select(std::vector<StableId> cards);
  [[nodiscard]] std::optional<Rect> selection_bounds() const;
  /// Gives a `Label` hit, or nothing if the socket is gone.
  [[nodiscard]] Hit find(const SocketRef& socket) const;
  [[nodiscard]] Hit focused() const { return focus ? find(*focus) : Hit{}; }

  /// The annotation of the parameter that it feeds, if there is one; otherwise the type of what it has.
  [[nodiscard]] const Type* wanted_type(const Box& box, const Socket& socket) const;

  [[nodiscard]] Site site_at(Spot at) const;
  /// The first place from there downward where a card of that size covers no other.
  [[nodiscard]] Site vacant(Site site, Spot size = usual_card) const;
  /// At the pointer while it is `pointing`, and otherwise below the selection or amid the view.
  [[nodiscard]] Site default_site() const;
  /// What commands take for that place.
  [[nodiscard]] Point position_of(const Site& site) const;
  [[nodiscard]] StableId holder_of(const Box& box) const { return box.frame.value_or(scene().canvas.id); }

  void request(std::string title, Command command, Workspace::Done done = {}) const;
  /// Brings the selection into view once the scene has what was last requested.
  [[nodiscard]] Workspace::Done then_show();
  bool wants_to_show = false;
  std::optional<SocketRef> wants_to_type;  ///< Its editor opens in the next frame.
};

/// The pointer has left the place of the press, so it is no click.
bool has_dragged(ImGuiMouseButton button);
bool key_pressed(ImGuiKey key, bool repeat = false);

/// The name of a card, or its operation if it has none.
const std::string& title_of(const Box& box);
/// A text item that wraps at that many points.
void paragraph(std::string_view text, ImU32 color, float width);

}  // namespace toco::editor::canvas

// The windows that open over the canvas, and the edits that choose among them.
#pragma once

#include <variant>

#include "graph-editor/canvas/stage.h"

namespace toco::editor::canvas {

/// The wire that a new card is to take, or the socket that it is to fill.
using SearchEnd = std::variant<std::monostate, Outlet, SocketRef>;

/// Searches for a card to add. A card for a socket ends at `site`, and any other starts there.
void open_search(Stage& stage, const Site& site, const SearchEnd& end = {});
/// Searches the cards of this canvas for one to wire to the socket.
void open_source_picker(Stage& stage, const SocketRef& socket);
/// Searches the whole project.
void open_find(Stage& stage);
/// For the selection, and the socket or comment frame that has been picked.
void open_context_menu(Stage& stage, ImVec2 corner);

/// A line to type, and what becomes of it.
struct Prompt {
  std::string title;  ///< Of the step of undo.
  std::string text;
  std::string hint;
  std::function<Command(const std::string&)> command;
  /// For Toco: the card whose names it completes.
  std::optional<StableId> scope;
  std::optional<std::size_t> number;  ///< Which number in it starts selected. Otherwise all of it does.
  std::optional<SocketRef> socket;    ///< Tab goes on to the one after this.
};
/// It stays open, with the reason, if its command would be refused. `over` is in pixels.
void open_prompt(Stage& stage, ImVec2 over, float width, Prompt prompt);

void open_color_picker(Stage& stage, const SocketRef& socket, ImVec2 corner);
void open_case_picker(Stage& stage, const SocketRef& socket, ImVec2 corner);
void open_curve_editor(Stage& stage, const SocketRef& socket, ImVec2 corner);
void open_grid_painter(Stage& stage, const SocketRef& socket, ImVec2 corner);

/// Where an editor opens, in pixels.
struct Anchor {
  ImVec2 min;
  ImVec2 max;
};
Anchor anchor_of(const Stage& stage, const Rect& rect);

/// Starts the editor for what the socket has or wants. A checkbox is flipped, and a row added, at once.
void edit_socket(Stage& stage, const SocketRef& socket, std::optional<Anchor> anchor = {},
                 std::optional<std::size_t> number = {});
/// Starts typing an expression, whatever the socket has.
void type_into(Stage& stage, const SocketRef& socket, std::optional<Anchor> anchor = {},
               std::optional<std::size_t> number = {});
void edit_formula(Stage& stage, const Box& box, std::optional<std::size_t> number = {});
void rename(Stage& stage, StableId node, const std::string& name, const Rect& at);
void retitle_backdrop(Stage& stage, std::size_t index);
/// Whether the socket's label is the user's to choose, as a record's field is.
bool has_own_label(const Box& box, const Socket& socket);
void relabel(Stage& stage, const Socket& socket);
/// Selects its card, and gives it the keyboard.
void focus_on(Stage& stage, const SocketRef& socket);

/// Opens `Stage::next_popup`, and draws the one that is open.
void draw_popup(Stage& stage);

}  // namespace toco::editor::canvas

// What dragging does. Each function is called at the press.
#pragma once

#include "graph-editor/canvas/stage.h"

namespace toco::editor::canvas {

using Click = std::function<void()>;

/// `click` runs in its place if the pointer does not move.
std::unique_ptr<Gesture> pan_view(Stage& stage, ImGuiMouseButton button, Click click = {});
/// Centres the view on what the pointer is at in `map`.
std::unique_ptr<Gesture> steer_by_minimap(Stage& stage, const Camera& map);
/// Shift adds to the selection, and Ctrl takes from it.
std::unique_ptr<Gesture> select_box(Stage& stage);
/// Moves the selection, also into and out of frames. One unwired card can be dropped on a wire.
std::unique_ptr<Gesture> drag_cards(Stage& stage, Click click);
std::unique_ptr<Gesture> drag_backdrop(Stage& stage, std::size_t index);
std::unique_ptr<Gesture> resize_backdrop(Stage& stage, std::size_t index);

std::unique_ptr<Gesture> wire_from(Stage& stage, const Plug& plug);
/// Picks up the socket's wire, or draws one backward if it has none.
std::unique_ptr<Gesture> wire_at(Stage& stage, const Box& box, const Socket& socket);
/// Cuts the wires that it crosses, or puts a reroute point on each.
std::unique_ptr<Gesture> stroke_wires(Stage& stage, bool cut);

/// `wire` is the type that the number, or its vector, is to have. It may be null.
std::unique_ptr<Gesture> drag_number(Stage& stage, const NumberBox& number, const Type* wire, Click click);
/// For an empty socket that wants a number.
std::unique_ptr<Gesture> drag_new_number(Stage& stage, const Socket& socket, Click click);

/// Acts on `Stage::hover`, and gives the gesture that follows, if any.
std::unique_ptr<Gesture> press(Stage& stage, ImGuiMouseButton button);

/// The socket that a wire of that look would best go to, or null.
const Socket* best_socket(const Stage& stage, const Box& box, const WireLook& look);
/// Of the plug that has that outlet, if there is one.
WireLook look_of(const Stage& stage, const Outlet& outlet);
/// What a wire that is dropped on that inlet does. On `screen`, drawings join those that are there.
Command connection(const Stage& stage, const Outlet& from, const Inlet& to);
Command reroute_at(const Stage& stage, const Inlet& wire, Spot at);
/// A `Move` of each card by its offset.
Move move_by(const Scene& scene, const std::vector<std::pair<StableId, Spot>>& offsets);
std::vector<graph::Frame> frames_of(const Scene& scene);

}  // namespace toco::editor::canvas

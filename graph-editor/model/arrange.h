// From measured boxes to their places and the paths of their wires.
#pragma once

#include "graph-editor/model/scene.h"

namespace toco::editor {

/// How far to the right a wire may go and still be drawn.
float reach_of(Link::Reach reach);

/// Puts every box in its place, and gives a `position` to those that are not `placed`.
void arrange(Scene& scene);

/// Gives every link a path that avoids the cards, where there is a simple one.
void route_links(Scene& scene);

/// Gives a link that path, with its bounds and crossings.
void set_path(const Scene& scene, Link& link, std::vector<Spot> path);

inline Spot start_of(const Scene& scene, const Link& link) {
  return scene.boxes[link.from_box].plugs[link.plug].pin;
}
inline Spot end_of(const Scene& scene, const Link& link) {
  return scene.boxes[link.to_box].sockets[link.socket].pin;
}

}  // namespace toco::editor

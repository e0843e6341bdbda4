// What is at a place of a scene. It needs no ImGui.
#pragma once

#include <optional>
#include <vector>

#include "graph-editor/model/scene.h"

namespace toco::editor::canvas {

/// Its pointers are into the scene, so it lasts for a frame.
struct Hit {
  enum class Part : std::uint8_t {
    Nothing,
    Card,
    Pin,     ///< Of `socket`.
    Label,   ///< Of `socket` or `plug`.
    Editor,  ///< Of `socket`.
    Number,  ///< In `socket`, or else in the formula.
    Formula,
    Plug,
    Link,  ///< `box` and `socket` are where it ends.
    BackdropTitle,
    BackdropCorner,
  };
  Part part = Part::Nothing;
  const Box* box = nullptr;
  const Socket* socket = nullptr;
  const Plug* plug = nullptr;
  const NumberBox* number = nullptr;
  std::size_t index = 0;  ///< Of the link, the comment frame, or the number among its neighbours.
};

/// `magnification` keeps small things easy to hit, and makes a card one piece when it is too small to read.
Hit hit_test(const Scene& scene, Spot at, float magnification);

/// The link that passes nearest to `at`, within `reach`.
std::optional<std::size_t> link_near(const Scene& scene, Spot at, float reach);

/// Where the line from `a` to `b` crosses the link.
std::optional<Spot> crossing(const Link& link, Spot a, Spot b);

/// The innermost frame card at that place, but for those in `except` and what is in them.
const Box* frame_at(const Scene& scene, Spot at, const std::vector<StableId>& except = {});

/// Those of `cards` that are in no frame that is among them too.
std::vector<StableId> outermost(const Scene& scene, const std::vector<StableId>& cards);

const Socket& socket_of(const Scene& scene, const Link& link);
float distance(Spot a, Spot b);
Point rounded(Spot at);
Spot spot_of(Point at);

}  // namespace toco::editor::canvas

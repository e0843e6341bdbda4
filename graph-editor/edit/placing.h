// Taking cards from their place.
#pragma once

#include "graph-editor/edit/draft.h"

namespace toco::editor::edit {

/// Makes a definition of each card, and of each card that feeds one, so that these definitions hold their own
/// cards and no other. Gives the former, each state followed by its `next`.
Nodes isolate(Draft& draft, const Nodes& cards);

/// Where a room's corner is on its canvas, as far as positions say.
Point origin_of(const Draft& draft, NodeIndex room);
/// The nodes of a definition that have a position in the definition's own room.
Nodes placed_in(const Draft& draft, NodeIndex definition);
/// The corners of the rectangle around all of those.
std::optional<std::pair<Point, Point>> bounds_of(const Draft& draft, const Nodes& definitions);
void shift(Draft& draft, NodeIndex definition, Point by);
/// These do not overflow.
Point operator+(Point a, Point b);
Point operator-(Point a, Point b);
Point middle(Point a, Point b);

/// Moves a card, and all that it feeds, into a frame; or refuses.
void bring_inside(Draft& draft, NodeIndex card, NodeIndex frame);

}  // namespace toco::editor::edit

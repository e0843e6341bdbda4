#include "graph-editor/inspect/pick.h"
#include "tests/draw/drawing.h"

namespace toco::editor::inspect {
namespace {

using PickingDrawings = Drawing;

/// The places in `screen` of what covers a point, from front to back.
std::vector<std::size_t> items_at(const Picture& picture, Vec2 at) {
  std::vector<std::size_t> items;
  for (const Picked& each : pick(picture, at, 0.1)) items.push_back(each.item);
  return items;
}

using Items = std::vector<std::size_t>;

TEST_F(PickingDrawings, FollowsTransformsClipsAndLayers) {
  const Picture picture = picture_of(
      "draw.layer(draw.transformed([draw.rect(v(0, 0), v(20, 5), W)], v(50, 20), pi / 2, v(2, 2)), 1) ++ "
      "draw.clipped(draw.merged([draw.rect(v(0, 0), v(100, 100), W)]), v(0, 0), v(100, 40)) ++ "
      "draw.into([draw.rect(v(0, 0), v(100, 100), W)], \"unseen\", v(100, 100))");
  EXPECT_EQ(items_at(picture, {45, 30}), (Items{2, 7}));
  EXPECT_EQ(items_at(picture, {45, 50}), Items{2});
  EXPECT_EQ(items_at(picture, {60, 50}), Items{});
  const Picked turned = pick(picture, {45, 50}, 0).at(0);
  EXPECT_LT(length(turned.min - Vec2{40, 20}) + length(turned.max - Vec2{50, 60}), 1e-3);
}

TEST_F(PickingDrawings, FollowsPaths) {
  const Picture picture = picture_of(
      "[draw.polygon([v(0, 0), v(90, 0), v(90, 90), v(45, 30), v(0, 90)], W), "
      "draw.arc(v(45, 45), 20, 0, pi, W, width: 4)]");
  EXPECT_EQ(items_at(picture, {45, 20}), Items{0});
  EXPECT_EQ(items_at(picture, {45, 50}), Items{});
  EXPECT_EQ(items_at(picture, {45, 66}), Items{1});
}

TEST_F(PickingDrawings, FollowsTheOpaquePixelsOfSpritesAndTheFullCellsOfTiles) {
  write_image("half.png", 8, 8, [](int x, int) { return x < 4 ? white : 0; });
  const Picture picture = picture_of(
      "[draw.sprite(S, v(20, 20), 0, v(-2, 2)), draw.sprites(S, [draw.stamp(v(50, 20)), draw.stamp(v(70, "
      "20))]), "
      "draw.tiles(S, to_grid([[0, -1]]), v(0, 50))]",
      "let S = draw.sheet(asset(\"half.png\"))");
  EXPECT_EQ(items_at(picture, {25, 20}), Items{0});
  EXPECT_EQ(items_at(picture, {15, 20}), Items{});
  EXPECT_EQ(pick(picture, {68, 20}, 0).at(0).min, (Vec2{66, 16}));
  EXPECT_EQ(items_at(picture, {4, 54}), Items{2});
  EXPECT_EQ(items_at(picture, {12, 54}), Items{});
}

}  // namespace
}  // namespace toco::editor::inspect

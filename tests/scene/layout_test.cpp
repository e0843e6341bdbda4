#include <fmt/core.h>
#include <gtest/gtest.h>

#include "graph-editor/model/rect_index.h"
#include "tests/scene/sample.h"

namespace toco::editor {
namespace {

void expect_no_overlaps(const Scene& scene) {
  RectIndex index;
  for (std::size_t i = 0; i < scene.boxes.size(); ++i) {
    const Box& box = scene.boxes[i];
    for (const auto& [rect, other] : index.within(box.rect)) {
      EXPECT_NE(scene.boxes[other].parent, box.parent) << box.title << " and " << scene.boxes[other].title;
    }
    index.add(box.rect, i);
    if (!box.parent) continue;
    const Rect& frame = scene.boxes[*box.parent].rect;
    EXPECT_TRUE(frame.contains(box.rect.min) && frame.contains(box.rect.max)) << box.title;
  }
}

bool cross(const Link& a, const Link& b) {
  const auto side = [](Spot from, Spot to, Spot at) {
    return (to.x - from.x) * (at.y - from.y) > (to.y - from.y) * (at.x - from.x);
  };
  if (a.path[0] == b.path[0] || !a.bounds.overlaps(b.bounds)) return false;
  for (std::size_t i = 1; i < a.path.size(); ++i) {
    for (std::size_t k = 1; k < b.path.size(); ++k) {
      if (side(a.path[i - 1], a.path[i], b.path[k - 1]) != side(a.path[i - 1], a.path[i], b.path[k]) &&
          side(b.path[k - 1], b.path[k], a.path[i - 1]) != side(b.path[k - 1], b.path[k], a.path[i])) {
        return true;
      }
    }
  }
  return false;
}

bool runs_under_a_card(const Scene& scene, const Link& link) {
  return std::ranges::any_of(scene.boxes, [&](const Box& box) {
    if (box.kind == CardKind::Frame || !box.rect.overlaps(link.bounds)) return false;
    for (std::size_t i = 1; i < link.path.size(); ++i) {
      const Rect piece = Rect{link.path[i], link.path[i]}.joined({link.path[i - 1], link.path[i - 1]});
      if (piece.overlaps(box.rect.grown(-2))) return true;
    }
    return false;
  });
}

struct Tally {
  int links = 0;
  int crossings = 0;
  int covered = 0;

  void add(const Scene& scene) {
    for (const Link& link : scene.links) {
      ++links;
      covered += runs_under_a_card(scene, link) ? 1 : 0;
      for (const Link* other = scene.links.data(); other != &link; ++other)
        crossings += cross(link, *other) ? 1 : 0;
    }
  }
};

TEST(Layout, SamplesHaveNoOverlapsAndFewCrossings) {
  Tally tally;
  for (const auto& file : sample_files()) {
    SCOPED_TRACE(file);
    Sample sample = Sample::of_file(file);
    for (const StableId canvas : sample.canvases()) {
      const Scene scene = sample.scene(canvas);
      expect_no_overlaps(scene);
      if (file.stem() != "multiplier") tally.add(scene);  // A lattice of gates, which no layout uncrosses.
    }
  }
  const std::string figures =
      fmt::format("{} wires, {} crossings, {} under cards", tally.links, tally.crossings, tally.covered);
  RecordProperty("figures", figures);
  EXPECT_LT(tally.crossings, tally.links / 8) << figures;
  EXPECT_LT(tally.covered, tally.links / 100) << figures;
}

TEST(Layout, ATreeHasNoCrossings) {
  Tally tally;
  tally.add(Sample("fn f(a = 0, b = 0, c = 0) = a\nout o = f(f(f(), f(f(), f())), f(), f(f(), f(), f(f())))")
                .scene());
  EXPECT_EQ(tally.links, 12);
  EXPECT_EQ(tally.crossings + tally.covered, 0);
}

TEST(Layout, FixingPositionsChangesNothing) {
  for (const char* file : {"/examples/pong.toco", "/examples/life.toco", "/tests/scene/constructs.toco"}) {
    Sample sample = Sample::of_file(TOCO_SOURCE_DIR + std::string(file));
    for (const StableId canvas : sample.canvases()) {
      const Scene loose = sample.scene(canvas);
      sample.fix(loose);
      const Scene fixed = sample.scene(canvas);
      EXPECT_TRUE(std::ranges::equal(loose.boxes, fixed.boxes, [](const Box& a, const Box& b) {
        return a.kind == b.kind && a.rect.min == b.rect.min && a.rect.max == b.rect.max && b.placed;
      })) << file;
      EXPECT_TRUE(std::ranges::equal(loose.links, fixed.links, {}, &Link::path, &Link::path)) << file;
    }
  }
}

TEST(Layout, ANewCardGoesNearItsNeighbour) {
  Sample sample("in u: f32\nlet a = u + 1\nlet b = a * 2\nlet c = a * 3\nlet lone = tick");
  sample.graph().placements[sample.id("u")].position = Point{-900, 0};
  sample.graph().placements[sample.id("a")].position = Point{2000, 3000};
  const Scene scene = sample.scene();
  expect_no_overlaps(scene);
  EXPECT_EQ(scene.find(sample.id("a"))->rect.min, (Spot{2000, 3000}));
  for (const char* name : {"b", "c"}) {
    EXPECT_TRUE((Rect{{2100, 2800}, {2400, 3200}}.contains(scene.find(sample.id(name))->rect.min))) << name;
  }
}

TEST(Layout, AFrameThatGrowsPushesItsNeighboursAside) {
  Sample sample("let ys = map([tick], x => { let far = x * 2 return far })\nlet n = len(ys)\nout n");
  const Scene laid_out = sample.scene();
  for (const Box& box : laid_out.boxes) sample.graph().placements[box.id].position = box.position;
  const Rect frame = std::ranges::find(laid_out.boxes, CardKind::Frame, &Box::kind)->rect;
  const Point beside{static_cast<int>(frame.max.x) + 20, static_cast<int>(frame.min.y)};
  sample.graph().placements[sample.id("ys")].position = beside;
  sample.graph().placements[sample.id("far")].position.value().x += 100;
  const Scene scene = sample.scene();
  expect_no_overlaps(scene);
  EXPECT_NE(scene.find(sample.id("ys"))->position, beside);
}

TEST(Layout, TidyPartsCardsThatLieOnEachOther) {
  Sample sample = Sample::of_file(TOCO_SOURCE_DIR "/tests/scene/constructs.toco");
  for (const Box& box : sample.scene().boxes) sample.graph().placements[box.id].position = Point{50, 60};
  for (const auto& [id, position] : tidy(sample.scene(), {}))
    sample.graph().placements[id].position = position;
  const Scene scene = sample.scene();
  expect_no_overlaps(scene);
  EXPECT_EQ(scene.find(sample.id("Shape"))->position, (Point{50, 60}));
  EXPECT_EQ(tidy(scene, {sample.id("fall"), sample.id("lift")}).size(), 2);
}

TEST(Layout, LargeGraphsAreNeitherTallNorWide) {
  const auto sources = {+[](int i) { return i - 1; }, +[](int) { return 0; }, +[](int i) { return i / 2; }};
  for (const auto source : sources) {
    std::string text = "in v0: f32\n";
    for (int i = 1; i < 5000; ++i) text += fmt::format("let v{} = v{} + 1\n", i, source(i));
    const Scene scene = Sample(text).scene();
    expect_no_overlaps(scene);
    const Spot size = scene.bounds.size();
    EXPECT_LT(std::max(size.x / size.y, size.y / size.x), 6) << size.x << " by " << size.y;
  }
}

}  // namespace
}  // namespace toco::editor

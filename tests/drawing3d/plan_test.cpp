// What is read from a scene, and what is chosen to be drawn. These need no device.
#include "runtime/scene/plan.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <random>
#include <vector>

#include "tests/drawing3d/support.h"

namespace toco::scene {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Pair;
using ::testing::ThrowsMessage;

/// The camera is at the origin, looks along -z, and sees as far aside as ahead, up to 100.
struct Planned {
  explicit Planned(
      const std::string& parts, const Forms& forms = {},
      const std::string& camera = "scene.camera_at(vec3(0, 0, 0), scene.UPRIGHT, pi / 2, far: 100)")
      : running(
            "let NAN = f32(0) / f32(0)\nlet CUBE = mesh.box(vec3(1, 1, 1))\n"
            "fn copies(places: [vec3]) = map(places, place => scene.instance(place))\n"
            "let camera = " +
                camera +
                "\nlet view = {camera, exposure: 1, scale: 1, antialias: false, tone_map: false}\n"
                "out parts = [stage.Part.view(view)] ++ " +
                parts,
            forms),
        port(*running.output().type, running.machine.info().shaders, running.assets),
        scene(port.read(running.step())),
        plan(*scene, {100, 100}, Patience::Wait) {}

  Running running;
  ScenePort port;
  std::shared_ptr<const Scene> scene;
  Plan plan;
};

/// The triangles and the copies of each draw.
std::vector<std::pair<int, int>> counts(const std::vector<MeshDraw>& draws) {
  std::vector<std::pair<int, int>> all;
  for (const MeshDraw& draw : draws) all.emplace_back(draw.level->index_count / 3, draw.instances.count);
  return all;
}

TEST(ScenePlan, CullsWhatIsOutOfViewAndKeepsWhatCrossesItsEdge) {
  const Planned planned(R"({
    let places = [
      vec3(0, 0, -10), vec3(10.4, 0, -10), vec3(0, -10.4, -10), vec3(0, 0, -100.3),
      vec3(13, 0, -10), vec3(-13, 0, -10), vec3(0, 13, -10), vec3(0, -13, -10), vec3(0, 0, 5), vec3(0, 0, -103),
    ]
    return [
      scene.meshes(CUBE, copies(places)),
      scene.brushes(map(places, place => scene.brush(scene.BOX, place, 1))),
      scene.sprites(map(places, place => scene.sprite(place, 0.5))),
    ] ++ map(places, place => scene.lamp(place, range: 1))
  })");
  EXPECT_THAT(counts(planned.plan.camera.meshes), ElementsAre(Pair(12, 4)));
  EXPECT_EQ(planned.plan.camera.brushes.count, 4);
  EXPECT_EQ(planned.plan.sprites.size(), 4);
  EXPECT_EQ(planned.plan.lamps.size(), 4);
}

TEST(ScenePlan, ALensNeverLosesAPointThatItSees) {
  std::mt19937 random(7);
  const auto any = [&] { return static_cast<float>(random() % 2001) / 1000 - 1; };
  for (int trial = 0; trial < 2000; ++trial) {
    const Camera camera{.rotation = glm::normalize(glm::vec4(any(), any(), any(), 0.5F)),
                        .fov = 1.5F + any(),
                        .height = trial % 2 == 0 ? 0 : 5 + any(),
                        .far = 50};
    const Lens lens = Lens::of(camera, {160, 90});
    const glm::vec2 seen(any(), any());
    const float distance = 25 + 24 * any();
    const glm::vec3 point = (lens.right * lens.half_width * seen.x - lens.up * lens.half_height * seen.y) *
                                lens.spread(distance) +
                            lens.ahead * distance;
    const glm::vec3 offset(any(), any(), any());
    const Sphere ball{point + offset * 4.0F, glm::length(offset) * 4 + 0.01F};
    ASSERT_TRUE(Frustum(lens).touches(ball)) << trial;
    const glm::vec4 area = lens.cover(ball);
    ASSERT_TRUE(area.x <= seen.x && seen.x <= area.z && area.y <= seen.y && seen.y <= area.w) << trial;
  }
}

TEST(ScenePlan, WhatIsOutOfViewStillCastsItsShadow) {
  const Planned planned(R"([
    scene.sun(vec3(0, -1, 0), shadows: 20),
    scene.meshes(CUBE, copies([vec3(0, 50, -10), vec3(500, 50, -10)])),
    scene.mesh(CUBE, scene.at(vec3(0, 0, -10)), shadow: false),
  ])");
  EXPECT_THAT(counts(planned.plan.camera.meshes), ElementsAre(Pair(12, 1)));
  ASSERT_EQ(planned.plan.cascades.size(), 1);
  EXPECT_THAT(counts(planned.plan.cascades[0].meshes), ElementsAre(Pair(12, 1)));
  EXPECT_NE(planned.plan.cascades[0].meshes[0].piece, planned.plan.camera.meshes[0].piece);
}

TEST(ScenePlan, ShadowMapsMoveByWholeTexels) {
  const Light sun{.direction = glm::normalize(glm::vec3(1, -2, 1)), .shadow = 30};
  const std::vector<Sphere> everything{{{0, 0, 0}, 500}};
  for (const glm::vec3 eye : {glm::vec3(0), glm::vec3(0.013F, 2, 7.7F), glm::vec3(-31.4F, 0.2F, 5)}) {
    const std::vector<Lens> maps = fit_cascades(Lens::of({}, {160, 90}), eye, sun, everything, 512);
    ASSERT_EQ(maps.size(), 2);
    EXPECT_LT(maps[0].half_width, maps[1].half_width / 2);
    for (const Lens& map : maps) {
      const float texels = glm::dot(map.origin + eye, map.right) / (2 * map.half_width / 512);
      EXPECT_NEAR(texels, std::round(texels), 0.02);
    }
  }
}

TEST(ScenePlan, AComputedMeshChangesLevelByDistanceAndScale) {
  const Planned planned(R"([scene.meshes(
    CUBE,
    copies([vec3(0, 0, -30), vec3(0, 0, -5), vec3(0, 0, -21), vec3(0, 0, -60)])
      ++ [scene.instance(vec3(0, 0, -30), scale: 2)],
    farther: [scene.level({vertices: [], indices: []}, 50), scene.level(mesh.plane(vec2(1, 1)), 20)],
  )])");
  EXPECT_THAT(counts(planned.plan.camera.meshes), ElementsAre(Pair(12, 2), Pair(2, 2)));
  std::vector<float> depths;
  for (const Instance& instance : planned.plan.instances) depths.push_back(instance.rows[2].w);
  EXPECT_THAT(depths, ElementsAre(-5, -30, -21, -30));
}

// A unit covers 50 pixels at a distance of 1, so an error of 0.1 is a pixel at 5 from the bounds.
TEST(ScenePlan, AModelChangesLevelWhereItsErrorIsAPixel) {
  const Planned planned(R"(map([1.0, 2.0], detail => scene.models(
    asset("square"), copies([vec3(0, 0, -7), vec3(0, 0, -7.3), vec3(0, 0, -13)]), detail: detail)))",
                        {{"square", assets::write_model(square_model())}});
  EXPECT_THAT(counts(planned.plan.camera.meshes),
              ElementsAre(Pair(2, 1), Pair(1, 2), Pair(2, 2), Pair(1, 1)));
}

TEST(ScenePlan, TransparentThingsGoFromBackToFront) {
  const Planned planned(R"([
    scene.meshes(CUBE, copies([vec3(0, 0, -5), vec3(0, 0, -20)]), scene.material(transparent: true)),
    scene.meshes(mesh.plane(vec2(1, 1)), [scene.instance(vec3(0, 0, -10), color: draw.rgb(1, 1, 1, 0.5))]),
    scene.sprites(map([-2.0, -9.0, -4.0], z => scene.sprite(vec3(0, 0, z), 1))),
  ])");
  EXPECT_TRUE(planned.plan.camera.meshes.empty());
  std::vector<float> depths;
  for (const MeshDraw& draw : planned.plan.blended)
    depths.push_back(planned.plan.instances[draw.instances.first].rows[2].w);
  for (const Sprite& sprite : planned.plan.sprites) depths.push_back(sprite.position.z);
  EXPECT_THAT(depths, ElementsAre(-20, -10, -5, -9, -4, -2));
}

TEST(ScenePort, LeavesOutWhatIsNotFinite) {
  const Planned planned(R"({
    let places = [vec3(NAN, 0, -5), vec3(0, 0, -5), vec3(0, 1e30, -5)]
    return [
      scene.meshes(CUBE, copies(places) ++ [scene.instance(places[1], scale: 0)]),
      scene.mesh(CUBE, look: scene.material(roughness: NAN)),
      scene.brushes(map(places, place => scene.brush(scene.BOX, place, 1))),
      scene.sprites(map(places, place => scene.sprite(place, 1, frame: -1)), frames: ivec2(3, 0)),
    ] ++ map(places, place => scene.lamp(place))
  })");
  ASSERT_EQ(planned.scene->meshes.size(), 1);
  EXPECT_EQ(planned.scene->meshes[0].instances.size(), 1);
  EXPECT_EQ(planned.scene->brushes.size(), 1);
  EXPECT_EQ(planned.scene->lights.size(), 1);
  ASSERT_EQ(planned.plan.sprites.size(), 1);
  EXPECT_EQ(planned.plan.sprites[0].frame, 2);

  const Planned blind("[scene.sky(), scene.mesh(CUBE)]", {}, "scene.camera(vec3(NAN, 0, 0), vec3(0, 0, 0))");
  EXPECT_TRUE(blind.scene->meshes.empty() && !blind.scene->sky.visible);
}

TEST(ScenePort, DropsBadTrianglesAndFillsInNormals) {
  const Planned planned(R"([scene.mesh({
    vertices: map([vec3(0, 0, 0), vec3(1, 0, 0), vec3(0, 1, 0), vec3(NAN, 0, 0)],
                  (position, k) => {position, normal: vec3(NAN when k == 0 else 0, 0, 0), uv: vec2(0, 0)}),
    indices: [0, 1, 4, 0, -1, 2, 0, 1, 2, 0, 1, 3, 0, 1],
  })])");
  const Mesh& mesh = *planned.scene->meshes.at(0).levels.at(0).mesh;
  EXPECT_THAT(mesh.indices, ElementsAre(0, 1, 2));
  for (const std::uint32_t k : mesh.indices) EXPECT_THAT(mesh.vertices[k].normal, ElementsAre(0, 0, 1));
}

TEST(ScenePort, KnowsAMeshByItsContents) {
  Planned planned("[scene.mesh(mesh.box(vec3(1, 1, f32(1 + tick / 2))))]");
  const auto mesh_of = [](const Scene& scene) { return scene.meshes.at(0).levels.at(0).mesh; };
  EXPECT_EQ(mesh_of(*planned.port.read(planned.running.step())), mesh_of(*planned.scene));
  EXPECT_NE(mesh_of(*planned.port.read(planned.running.step()))->hash, mesh_of(*planned.scene)->hash);
}

TEST(ScenePort, RefusesWhatItCannotDraw) {
  const auto open = [](const std::string& source) {
    return [=] { const ScenePort port(*Running(source).output().type, {}, {}); };
  };
  EXPECT_THAT(open("type Part = enum {nothing, water}\nout parts = [Part.water]"),
              ThrowsMessage<Error>(HasSubstr("the part `water`, which this release cannot draw")));
  EXPECT_THAT(open("type Part = enum {fog: {start: text}}\nout parts = [Part.fog({start: \"\"})]"),
              ThrowsMessage<Error>(HasSubstr("has text where std.stage has f32")));
  EXPECT_THAT([] { const Planned planned("map(range(9), k => post.bloom())"); },
              ThrowsMessage<Error>(HasSubstr("more than 64 passes")));
}

}  // namespace
}  // namespace toco::scene

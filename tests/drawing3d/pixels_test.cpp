// Scenes as they come out in `screen`, with the validation layer on.
#include <fmt/core.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <array>
#include <cmath>
#include <cstdlib>
#include <numbers>
#include <vector>

#include "runtime/assets/streamer.h"
#include "runtime/draw/painter.h"
#include "runtime/draw/screen_port.h"
#include "runtime/scene/scene_renderer.h"
#include "runtime/vulkan/offscreen.h"
#include "tests/drawing3d/support.h"
#include "vm/assets/image.h"

namespace toco::scene {
namespace {

using ::testing::Contains;
using ::testing::HasSubstr;

constexpr int side = 64;
constexpr double pixels_per_unit = 8;

/// `FRONT` looks along -z from z = 10, and sees from -4 to 4. `WALL` is a square of side 2 that faces it.
constexpr std::string_view shared = R"(
let FRONT = scene.orthographic(vec3(0, 0, 10), vec3(0, 0, 0), 8)
let WALL = mesh.placed(mesh.plane(vec2(2, 2)), scene.at(vec3(0, 0, 0), quat.axis_angle(vec3(1, 0, 0), pi / 2)))
let DARK = scene.ambient(intensity: 0)
let RED = draw.rgb(1, 0, 0)
let GREEN = draw.rgb(0, 1, 0)
fn wall(x: f32, y: f32, look: scene.Material, z: f32 = 0, scale: f32 = 1) =
  scene.mesh(WALL, scene.at(vec3(x, y, z), scale: scale), look)
fn plain(color: draw.Color) = scene.material(color, unlit: true)
fn matt(color: draw.Color = draw.WHITE) = scene.material(color, roughness: 1)
fn exact(parts, eye = FRONT) = scene.view(eye, parts, antialias: false, tone_map: false)
)";

/// The sRGB byte of that much light.
int byte_of(double light) {
  return static_cast<int>(std::lround(255 * (1.055 * std::pow(light, 1 / 2.4) - 0.055)));
}
int grey(double light) { return byte_of(light) * 0x010101; }

MATCHER_P(is, wanted, fmt::format("is near {:06x}", wanted)) {
  *result_listener << fmt::format("which is {:06x}", arg);
  for (const int shift : {0, 8, 16}) {
    if (std::abs((arg >> shift & 255) - (wanted >> shift & 255)) > 4) return false;
  }
  return true;
}

std::string image_of(std::uint32_t width, const std::vector<std::uint8_t>& pixels) {
  return assets::write_image(width, static_cast<std::uint32_t>(pixels.size() / 4 / width), pixels);
}

class Scenes : public ::testing::Test {
 protected:
  void SetUp() override {
    setenv("TOCO_VALIDATE", "1", 1);
    Streamer::shared().set_warn([this](const std::string& warning) { warnings.push_back(warning); });
  }
  void TearDown() override {
    Streamer::shared().set_warn([](const std::string&) {});
    EXPECT_EQ(vulkan::validation_messages(), 0);
  }

  /// Draws commands on a black canvas.
  void draw(const std::string& commands, const Forms& forms = {}) {
    Running running(fmt::format("{}out screen = [draw.canvas(vec2(64, 64)), {}]", shared, commands), forms);
    Picture picture;
    ScreenPort(*running.output().type, running.machine.info().shaders, running.assets)
        .read(running.step(), picture);
    const vulkan::Instance instance;
    const vulkan::Device device(instance);
    bitmap = vulkan::draw_offscreen(device, Painter().paint(picture, {side, side}));
  }

  /// As 0xRRGGBB.
  [[nodiscard]] int pixel(int x, int y) const {
    const std::uint8_t* bytes = &bitmap.bytes.at(std::size_t{4} * (y * side + x));
    return bytes[0] << 16 | bytes[1] << 8 | bytes[2];
  }
  /// Where `FRONT` sees a position.
  [[nodiscard]] int at(double x, double y) const {
    return pixel(static_cast<int>((4 + x) * pixels_per_unit), static_cast<int>((4 - y) * pixels_per_unit));
  }
  /// How many square units in a rectangle of pixels are red or white.
  [[nodiscard]] double area(int left = 0, int top = 0, int size = side) const {
    double total = 0;
    for (int k = 0; k < size * size; ++k) total += pixel(left + k % size, top + k / size) >> 16;
    return total / 255 / pixels_per_unit / pixels_per_unit;
  }

  Bitmap bitmap;
  std::vector<std::string> warnings;
};

TEST_F(Scenes, TheNearestFrontFaceShowsInOrderWithFlatCommands) {
  draw(R"(draw.rect(vec2(0, 0), vec2(64, 64), draw.hex(0x0000ff)), exact([
    wall(0, 0, plain(RED), z: 1), wall(1, 1, plain(draw.hex(0x40c080))),
    scene.mesh(WALL, scene.at(vec3(-3, 3, 0), vec4(0, 1, 0, 0)), plain(RED)),
    scene.mesh(WALL, scene.at(vec3(-3, 0, 0), vec4(0, 1, 0, 0)), {plain(RED) with two_sided: true}),
    scene.mesh(WALL, scene.at(vec3(-3, -3, 0), scale: vec3(-1, 1, 1)), plain(RED)),
  ]), draw.rect(vec2(24, 36), vec2(4, 4), draw.WHITE))");
  EXPECT_THAT(at(0.5, 0.5), is(0xff0000));
  EXPECT_THAT(at(1.5, 1.5), is(0x40c080));
  EXPECT_THAT(at(-3, 3), is(0x0000ff));
  EXPECT_THAT(at(-3, 0), is(0xff0000));
  EXPECT_THAT(at(-3, -3), is(0xff0000));
  EXPECT_THAT(pixel(25, 37), is(0xffffff));
}

TEST_F(Scenes, PerspectiveAgreesWithProjectAndInsetsHaveTheirOwnCameras) {
  draw(R"({
    let eye = scene.camera(vec3(1e4 + 3, 2, 5), vec3(1e4, 0, 0))
    let at = vec3(1e4 - 1.5, 1, 0)
    return draw.rect(scene.project(eye, at, vec2(64, 64)), vec2(12, 12), GREEN, anchor: draw.CENTER)
  }, exact([DARK, scene.mesh(mesh.sphere(0.3), scene.at(vec3(1e4 - 1.5, 1, 0)), plain(RED))],
           scene.camera(vec3(1e4 + 3, 2, 5), vec3(1e4, 0, 0))),
  scene.inset(FRONT, [wall(0, 0, plain(draw.hex(0x0000c0)), scale: 2)], vec2(48, 48), vec2(16, 16), scale: 0.5))");
  int red = 0;
  int green = 0;
  for (int k = 0; k < side * side; ++k) {
    red += pixel(k % side, k / side) == 0xff0000 ? 1 : 0;
    green += pixel(k % side, k / side) >> 8 == 0xff ? 1 : 0;
  }
  EXPECT_GT(red, 20);
  EXPECT_LT(green + red, 12 * 12 + 1);
  EXPECT_THAT(pixel(56, 56), is(0x0000c0));
  EXPECT_THAT(pixel(49, 49), is(0));
}

// Head on, a fully rough surface adds a quarter of its 4% to the diffuse light.
TEST_F(Scenes, SunlightFollowsTheCosineAndMetalsMirrorTheirColour) {
  draw(R"(exact([
    DARK, scene.sun(vec3(0, 0, -1), intensity: 0.5, shadows: 0), wall(-2, 2, matt()),
    scene.mesh(WALL, scene.at(vec3(2, 2, 0), quat.euler(pi / 3)), matt()),
    wall(-2, -2, scene.material(RED, metallic: 1, roughness: 0.8)),
    wall(2, -2, scene.material(draw.BLACK, metallic: 1, emission: GREEN, glow: 0.25)),
  ]))");
  EXPECT_THAT(at(-2, 2), is(grey(0.505)));
  EXPECT_THAT(at(2, 2), is(grey(0.255)));
  EXPECT_THAT(at(-2, -2), is(byte_of(0.5 / (4 * std::pow(0.8, 4))) << 16));
  EXPECT_THAT(at(2, -2), is(byte_of(0.25) << 8));
}

TEST_F(Scenes, LampsFallOffAndSpotsKeepToTheirCones) {
  draw(R"(exact([
    DARK, wall(0, 0, matt(), scale: 4),
    scene.lamp(vec3(-2, 2, 1), RED, 0.5, range: 2),
    scene.spot(vec3(2, -2, 2), vec3(0, 0, -1), GREEN, 2, range: 50, angle: 0.4),
    scene.sun(vec3(0, 0, -1), draw.BLACK, shadows: 0), scene.sun(vec3(0, 0, -1), draw.rgb(0, 0, 1), 0.2),
  ]))");
  const int blue = byte_of(0.202);
  EXPECT_THAT(at(-2, 2), is(byte_of(0.5 * std::pow(1 - 1.0 / 16, 2)) << 16 | blue));
  EXPECT_THAT(at(0, 2), is(blue));
  EXPECT_THAT(at(2, -2), is(byte_of(0.505) << 8 | blue));
  EXPECT_THAT(at(3, -2), is(blue));
}

TEST_F(Scenes, MeshesAndBrushesShadeEachOther) {
  draw(R"(exact([
    DARK, scene.sun(vec3(1, 0, -1), shadows: 30),
    scene.mesh(WALL, scene.at(vec3(0, 2, 0), scale: vec3(4, 2, 1)), matt(), shadow: false),
    scene.brushes([
      scene.brush(scene.BOX, vec3(0, -2, -0.5), vec3(8, 4, 1), roughness: 1),
      scene.brush(scene.SPHERE, vec3(-2, 2, 2), 1),
    ]),
    wall(-2, -2, matt(), z: 2, scale: 0.5),
  ]))");
  for (const double y : {2.0, -2.0}) {
    EXPECT_THAT(at(0, y), is(0));
    for (const double x : {-3.5, -1.0, 1.0, 3.0}) EXPECT_THAT(at(x, y), is(grey(0.715))) << x << ", " << y;
  }
}

TEST_F(Scenes, EachFormOfBrushHasItsOutline) {
  const auto outlines = [&](const std::string& forms, const std::string& size) {
    draw(fmt::format(R"(scene.view(FRONT, [DARK, scene.brushes(map({}, (form, k) =>
      scene.brush(form, vec3(f32(k % 2) * 4 - 2, 2 - f32(k / 2) * 4, 0), {}, glow: 1)))],
      scale: 2, antialias: false, tone_map: false))",
                     forms, size));
    return std::array{area(0, 0, 32), area(32, 0, 32), area(0, 32, 32), area(32, 32, 32)};
  };
  using ::testing::DoubleNear;
  using ::testing::ElementsAre;
  constexpr double pi = std::numbers::pi;
  EXPECT_THAT(outlines("[scene.CYLINDER, scene.SPHERE, scene.CONE, scene.CAPSULE]", "vec3(2, 3, 2)"),
              ElementsAre(DoubleNear(6, 0.15), DoubleNear(1.5 * pi, 0.15), DoubleNear(3, 0.15),
                          DoubleNear(pi + 2, 0.15)));
  EXPECT_THAT(outlines("[scene.BOX, scene.CYLINDER, scene.CONE, mix(scene.BOX, scene.SPHERE, 0.5)]",
                       "3, rotation: quat.euler(0, pi / 2)"),
              ElementsAre(DoubleNear(9, 0.15), DoubleNear(2.25 * pi, 0.15), DoubleNear(2.25 * pi, 0.15),
                          DoubleNear(9 - (4 - pi) * 1.125 * 1.125, 0.15)));
}

// The ball sticks out of the wall in a disc of radius sqrt(3).
TEST_F(Scenes, BrushesShareDepthWithMeshes) {
  const std::string parts = R"([
    DARK, wall(0, 0, plain(GREEN), z: 1, scale: 9), scene.brushes([
      scene.brush(scene.SPHERE, vec3(0, 0, 0), 4, RED, glow: 1), scene.brush(scene.BOX, vec3(0, 0, 10), 3)])])";
  draw("exact(" + parts + ")");
  EXPECT_NEAR(area(), 3 * std::numbers::pi, 0.25);
  draw("exact(" + parts + ", scene.camera(vec3(0, 0, 10), vec3(0, 0, 0), 2 * atan(4.0 / 9)))");
  EXPECT_NEAR(area(), 3 * std::numbers::pi, 0.25);
}

TEST_F(Scenes, MapsColourBendRoughenLightAndCutASurface) {
  draw(R"(exact([
    DARK, scene.sun(vec3(0, -1, -1), shadows: 0),
    wall(-2, 2, scene.material(color_map: asset("corners"), unlit: true, cutout: 0.5), scale: 2),
    wall(2, 3, {matt() with normal_map: asset("upward")}),
    wall(2, 1, {matt() with metallic: 1, metallic_roughness_map: asset("green")}),
    wall(2, -2, scene.material(draw.BLACK, metallic: 1, emission: draw.WHITE, emission_map: asset("green"))),
  ]))",
       {{"corners", image_of(2, {255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 255, 255, 255, 255, 0})},
        {"upward", image_of(1, {128, 218, 218, 255})},
        {"green", image_of(1, {0, 255, 0, 255})}});
  EXPECT_GT(at(-3, 3) >> 16, 220);
  EXPECT_GT(at(-1, 3) >> 8 & 255, 220);
  EXPECT_GT(at(-3, 1) & 255, 220);
  EXPECT_THAT(at(-1, 1), is(0));
  EXPECT_THAT(at(2, 3), is(0xffffff));
  EXPECT_THAT(at(2, 1), is(grey(0.715)));
  EXPECT_THAT(at(2, -2), is(0x00ff00));
}

TEST_F(Scenes, TransparencySpritesAndFogMixLight) {
  draw(R"(exact([
    DARK, scene.fog(draw.rgb(0, 0, 1), 5, start: 15), wall(0, 2, plain(RED), scale: 2), wall(3, 2, plain(RED), z: -10),
    wall(-1, 3, plain(draw.fade(GREEN, 0.25)), z: 1), wall(1, 3, plain(draw.fade(GREEN, 0.25)), z: -1),
    scene.sprites([scene.sprite(vec3(-1, 1, 1), 0.9, GREEN), scene.sprite(vec3(1, 1, -1), 0.9, GREEN)], glow: true),
    scene.sprites([scene.sprite(vec3(-2, -2, 0), 1, frame: 1, stretch: vec3(3, 0, 0))], image: asset("two"),
                  frames: ivec2(2, 1)),
  ]))",
       {{"two", image_of(2, {255, 0, 0, 255, 0, 255, 0, 255})}});
  EXPECT_THAT(at(-1, 3), is(byte_of(0.75) << 16 | byte_of(0.25) << 8));
  EXPECT_THAT(at(1, 3), is(0xff0000));
  EXPECT_THAT(at(3, 2), is(byte_of(0.5) * 0x010001));
  EXPECT_THAT(at(-1, 1), is(0xffff00));
  EXPECT_THAT(at(1, 1), is(0xff0000));
  EXPECT_GT(at(1.5, -2) >> 8, 240);
  EXPECT_LT(at(1.5, -2) >> 16, 30);
  EXPECT_THAT(at(2.5, -2), is(0));
}

TEST_F(Scenes, AModelTakesItsPose) {
  draw(R"(exact([
    scene.model(asset("square"), scene.at(vec3(-3, 2, 0)), scene.play("right", 5, looping: false), detail: 99),
    scene.model(asset("square"), scene.at(vec3(0, 2, 0)), scene.play("up", 2.5), detail: 99),
    scene.model(asset("square"), scene.at(vec3(-2, -2, 0), scale: 2), detail: 99,
                pose: scene.blend(scene.play("", 1, false), scene.play("up", 1, false), 0.25), tint: RED),
    scene.model(asset("square"), scene.at(vec3(3, -3, 0)), scene.play("fly", 1), look: [plain(GREEN)], detail: 99),
  ]))",
       {{"square", assets::write_model(square_model())}});
  const auto covers = [&](double x, double y, double reach, int color) {
    for (const double way : {-1.0, 1.0}) {
      EXPECT_THAT(at(x + way * (reach - 0.1), y + way * (reach - 0.1)), is(color)) << x << ", " << y;
      EXPECT_THAT(at(x + way * (reach + 0.1), y + way * (reach + 0.1)), is(0)) << x << ", " << y;
    }
  };
  covers(-2, 2, 0.5, 0xffffff);
  covers(0, 2.5, 0.5, 0xffffff);
  covers(-0.5, -1.5, 1, 0xff0000);
  covers(3, -3, 0.5, 0x00ff00);
  EXPECT_THAT(warnings, Contains(R"('square' has no animation "fly"; it has "right", "up")"));
}

TEST_F(Scenes, BadAssetsAreNamedAndShowAsPlaceholders) {
  draw(R"(exact([
    scene.model(asset("lost"), scene.at(vec3(-2, 2, 0), scale: 4)),
    scene.model(asset("damaged"), scene.at(vec3(2, 2, 0), scale: 4)),
    scene.model(asset("picture"), scene.at(vec3(-2, -2, 0), scale: 4)),
    wall(2, -2, scene.material(color_map: asset("lost"), unlit: true), scale: 2),
  ]))",
       {{"damaged", assets::write_model(square_model()).substr(0, 200)},
        {"picture", image_of(1, {0, 0, 0, 0})}});
  for (const double x : {-2.5, 1.5}) {
    for (const double y : {2.5, -1.5})
      EXPECT_THAT((std::array{at(x, y), at(x + 1, y)}),
                  ::testing::UnorderedElementsAre(is(0xff00ff), is(0x300030)));
  }
  for (const char* path : {"lost", "damaged", "a model where it has the image 'picture'"})
    EXPECT_THAT(warnings, Contains(HasSubstr(path)));
}

TEST_F(Scenes, ASurfaceFunctionIsLitAndMayLeaveHoles) {
  draw(R"({
    let colors = map(range(2), k => draw.rgb(f32(k + tick), 1 - f32(k), 0))
    let paint = scene.surface(p => {
      p with color: colors[i32(p.position.x > 1)], emission: draw.rgb(0, 0, p.view.z * f32(p.uv.y < 0.25)),
      glow: 0 / (p.local.x - p.local.x) when p.local.y < -0.9,
    } when length(p.local) > 0.25)
    return exact([
      DARK, scene.sun(vec3(0, 0, -1), intensity: 0.5, shadows: 0), wall(1, 0, {matt() with surface: paint}, scale: 3),
      wall(1, 0, plain(draw.WHITE), z: -1),
    ])
  })");
  const int lit = byte_of(0.505);
  const int sheen = 16;
  EXPECT_THAT(at(-1, 0), is(sheen << 16 | lit << 8 | sheen));
  EXPECT_THAT(at(3, 0), is(lit << 16 | sheen << 8 | sheen));
  EXPECT_THAT(at(3, -2.9), is(at(3, 0)));
  EXPECT_THAT(at(3, 2) & 255, is(255));
  EXPECT_THAT(at(1, 0), is(0xffffff));
}

TEST_F(Scenes, EffectsRunInOrderAndReadDepthAndEarlierPictures) {
  draw(R"(exact([
    post.effect((picture, uv) => {post.read(picture, uv) with b: 0.5, a: 1}, toned: true),
    wall(-2, 2, plain(RED), z: 4),
    post.effect((picture, uv) => post.read(picture, vec2(1 - uv.x, uv.y))),
    post.chain([
      post.pass((picture, uv) => draw.rgb(0, f32(abs(post.depth(picture, uv) - 6) < 0.01), 0), scale: 0.5),
      post.pass((picture, uv) => post.read(picture, uv) + post.earlier(picture, uv), back: 2),
    ]),
  ]))");
  EXPECT_THAT(at(2, 2), is(0xff0080));
  EXPECT_THAT(at(-2, 2), is(0x00ff80));
  EXPECT_THAT(at(0, -2), is(0x000080));
}

TEST_F(Scenes, AShaderOfAnotherStageDrawsNothing) {
  draw(R"(draw.fill(scene.surface(p => p)), exact([
    wall(0, 0, {plain(RED) with surface: shader(pixel => GREEN)}),
    post.chain([{paint: scene.surface(p => p), scale: 1, back: 1, toned: false}]),
  ]))");
  EXPECT_THAT(at(0, 0), is(0xff0000));
  EXPECT_THAT(at(3, 3), is(0));
}

TEST_F(Scenes, BrightLightBloomsAndFadesToWhite) {
  const auto glowing = [&](const std::string& glow) {
    draw(R"(scene.view(FRONT, [DARK, post.bloom(levels: 2), wall(0, 0,
      scene.material(draw.BLACK, metallic: 1, emission: RED, glow: )" +
         glow + "))])");
  };
  glowing("0.4");
  EXPECT_THAT(at(0, 0), is(byte_of(0.4) << 16));
  EXPECT_THAT(at(1.5, 0), is(0));
  glowing("8");
  EXPECT_GT(at(0, 0) & 255, 120);
  EXPECT_GT(at(1.5, 0) >> 16, at(2.5, 0) >> 16);
  EXPECT_GT(at(2.5, 0) >> 16, 20);
  EXPECT_THAT(at(1.5, 0), is(at(-1.6, 0)));
}

TEST_F(Scenes, TheSkyIsBehindAndLightsFromAbove) {
  draw(R"(exact([scene.sky(RED, draw.BLACK, GREEN, light: 1), scene.mesh(mesh.sphere(2), look: matt())]))");
  EXPECT_GT(at(3, 3.9) >> 16, 200);
  EXPECT_THAT(at(3, -3.9), is(0x00ff00));
  EXPECT_GT(at(0, 1.8) >> 16, at(0, 1.8) >> 8 & 255);
  EXPECT_LT(at(0, -1.8) >> 16, at(0, -1.8) >> 8 & 255);
}

TEST_F(Scenes, AntialiasingGradesASlantedEdge) {
  const auto shades = [&](const std::string& options) {
    draw(
        R"(scene.view(FRONT, [scene.mesh(WALL, scene.at(vec3(0, -9, 0), quat.euler(roll: 0.15), 9), plain(RED))],
      tone_map: false, )" +
        options + ")");
    int between = 0;
    for (int k = 0; k < side * side; ++k)
      between += std::abs((pixel(k % side, k / side) >> 16) - 128) < 100 ? 1 : 0;
    return between;
  };
  EXPECT_EQ(shades("antialias: false"), 0);
  EXPECT_GT(shades("antialias: true"), 30);
  EXPECT_GT(shades("antialias: false, scale: 2"), 20);
}

TEST_F(Scenes, AMeshIsUploadedOnlyWhenItChanges) {
  Running running(
      "out parts = [scene.mesh(mesh.box(vec3(1, 1, f32(1 + tick / 3))), scene.at(vec3(0, 0, -5)))]");
  const ScenePort port(*running.output().type, {}, {});
  const vulkan::Instance instance;
  const vulkan::Device device(instance);
  SceneRenderer renderer(device);
  vulkan::Commands commands(device);
  std::vector<std::uint64_t> uploads;
  for (int frame = 0; frame < 5; ++frame) {
    VkCommandBuffer recording = commands.begin();
    renderer.start_frame();
    renderer.record(recording, *port.read(running.step()), {16 + frame % 2, 16}, Patience::Wait);
    commands.submit();
    uploads.push_back(renderer.uploads());
  }
  // The first frame also has the blank texture.
  EXPECT_THAT(uploads, ::testing::ElementsAre(2, 2, 2, 3, 3));
}

}  // namespace
}  // namespace toco::scene

#include "vm/assets/model.h"

#include <fmt/core.h>
#include <poll.h>
#include <sys/inotify.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <thread>

#include "compiler/assets/stock.h"
#include "tests/importers/arm.h"
#include "tests/importers/importing.h"
#include "vm/assets/pose.h"
#include "vm/descriptor.h"

namespace toco::assets {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;

auto near(const Float3& point) { return testing::Pointwise(testing::FloatNear(2e-3F), point); }

// Twice the area that the full surface shows from +z, less that which faces away.
float facing_area(const ModelForm& model) {
  float area = 0;
  for (const Part& part : model.parts()) {
    const auto indices = model.indices().subspan(part.levels[0].first_index, part.levels[0].index_count);
    for (std::size_t i = 0; i < indices.size(); i += 3) {
      const Float3 a = model.vertices()[indices[i]].position;
      const Float3 b = model.vertices()[indices[i + 1]].position;
      const Float3 c = model.vertices()[indices[i + 2]].position;
      area += (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);
    }
  }
  return area;
}

// Where the vertices are at a time of an animation.
std::vector<Float3> posed(const ModelForm& model, std::string_view animation, double time,
                          bool loop = false) {
  std::vector<JointPose> pose(model.joints().size());
  std::vector<Affine> skin(pose.size());
  sample_pose(model, model.find_animation(animation), time, loop, pose);
  skin_matrices(model.joints(), pose, skin);
  std::vector<Float3> points;
  for (const Vertex& vertex : model.vertices()) {
    Float3& point = points.emplace_back();
    for (std::size_t i = 0; i < 4; ++i)
      for (std::size_t axis = 0; axis < 3; ++axis)
        point[axis] += transform_point(skin[vertex.joints[i]], vertex.position)[axis] *
                       static_cast<float>(vertex.weights[i]) / 255;
  }
  return points;
}

std::string replaced(std::string text, std::string_view from, std::string_view to) {
  return text.replace(text.find(from), from.size(), to);
}

const std::string triangle_obj = "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 0 1\nf 1/1 2/2 3/3\n";

TEST_F(Importing, AnUntidyObjJustLoads) {
  const std::string obj =
      "\xef\xbb\xbfmtllib not here.mtl\r\nusemtl wall\r\nv 0 0 0\r\n  v 2 0 0\r\nv 2 1 0\r\nv 1 1 0\r\nv 1 2 "
      "0\r\n"
      "v 0 2 0\r\nl 1 2\r\nf 1 1 2\r\nf -4 -3 -2\\\r\n -1 -6 -5";
  const ModelForm model(form_of("an L shape.obj", obj));
  EXPECT_EQ(model.source_triangles(), 5);
  EXPECT_EQ(model.indices().size(), 12);
  EXPECT_EQ(facing_area(model), 6);
  for (const Vertex& vertex : model.vertices()) EXPECT_THAT(vertex.normal, near({0, 0, 1}));
  EXPECT_THAT(compiled.warnings, ElementsAre(HasSubstr("'not here.mtl' is missing")));
  EXPECT_THAT(compiled.sources, Contains(folder / "not here.mtl"));
  expect_robust("an L shape.obj", obj);
}

TEST_F(Importing, ObjMaterialsFindTheirTextures) {
  write("Old Wall.png", png_of(1, 2, {9, 8, 7, 255, 0, 0, 0, 0}));
  write("bump.png", png_of(1, 1, {128, 128, 255, 255}));
  write("my paints.mtl",
        "newmtl wall\n\tNs 30\n\tmap_Kd C:\\art\\old wall.PNG\n\tmap_Bump bump.png\n\tmap_Ke gone.png\n");
  const ModelForm model(form_of("a.obj", "mtllib my paints.mtl\nusemtl wall\n" + triangle_obj));
  const Material& wall = model.materials()[0];
  EXPECT_EQ(model.name(wall.name), "wall");
  EXPECT_EQ(wall.base_color, (Float4{1, 1, 1, 1}));
  EXPECT_FLOAT_EQ(wall.roughness, 0.5F);
  EXPECT_EQ(wall.alpha_mode, AlphaMode::Mask);
  ASSERT_EQ(model.texture_count(), 2);
  EXPECT_EQ(model.texture(wall.base_color_texture).level(0).pixels[0], 9);
  EXPECT_EQ(model.texture(wall.normal_texture).encoding(), Encoding::Linear);
  EXPECT_THAT(compiled.warnings, ElementsAre(HasSubstr("'gone.png' is missing")));
  for (const Vertex& vertex : model.vertices()) {
    EXPECT_EQ(vertex.uv, (std::array{vertex.position[0], 1 - vertex.position[1]}));
    EXPECT_EQ(vertex.tangent, (Float4{1, 0, 0, 1}));
  }
}

TEST_F(Importing, MadeNormalsKeepSharpEdges) {
  const auto fold = [&](double height) {
    return ModelForm(
        form_of("a.obj", fmt::format("v 0 0 0\nv 0 1 0\nv 1 0 {0}\nv -1 0 {0}\nf 1 3 2\nf 1 2 4\n", height)));
  };
  EXPECT_EQ(fold(0.2).vertices().size(), 4);
  EXPECT_EQ(fold(1).vertices().size(), 6);
}

TEST_F(Importing, LevelsOfDetailHaveFewerTrianglesAndGreaterErrors) {
  constexpr int side = 41;
  std::string obj;
  for (int i = 0; i < side * side; ++i) {
    const int row = i / side;
    obj += fmt::format("v {} {} {}\n", i % side, row, std::sin(i % side / 4.0) * std::cos(row / 4.0));
    if (row > 0 && i % side > 0) obj += fmt::format("f -1 -2 -{} -{}\n", side + 2, side + 1);
  }
  const ModelForm model(form_of("hills.obj", obj));
  const Part& part = model.parts()[0];
  EXPECT_EQ(part.levels[0].index_count, 3 * 3200);
  ASSERT_GE(part.level_count, 4);
  for (std::size_t i = 1; i < part.level_count; ++i) {
    EXPECT_LT(part.levels[i].index_count, part.levels[i - 1].index_count);
    EXPECT_GT(part.levels[i].error, part.levels[i - 1].error);
  }
  EXPECT_LT(part.levels[1].error, 0.2);
}

TEST_F(Importing, FaultyModelsAreRefused) {
  EXPECT_THAT(refusal("a.obj", triangle_obj + "f 1 2 4\n"), HasSubstr("out of range"));
  EXPECT_THAT(refusal("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\n"), HasSubstr("no triangles"));
  EXPECT_THAT(refusal("a.gltf", R"({"asset": {"version": "1.0"}})"), HasSubstr("only version 2"));
  EXPECT_THAT(refusal("a.gltf", R"({"asset": {"vers)"), HasSubstr("JSON"));
  EXPECT_THAT(refusal("a.obj", replaced(triangle_obj, "v 1 0 0", "v 1 nan 0")),
              HasSubstr("not a finite number"));
}

// A triangle whose second corner follows the node "tip", at (1, 0, 0). In a second, that turns a quarter
// about z.
std::string arm_buffer() {
  const float half = std::sqrt(0.5F);
  const std::vector<std::vector<float>> arrays = {
      {0, 0, 0, 2, 0, 0, 0, 1, 0},
      {0, std::bit_cast<float>(1), 0},
      {1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0},
      {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -1, 0, 0, 1},
      {0, 1},
      {0, 0, 0, 1, 0, 0, half, half},
      {0, 0, 1, 0, 0, 1}};
  std::string buffer;
  for (const std::vector<float>& array : arrays) buffer += bytes_of(array);
  return buffer;
}

const std::string arm_gltf = R"({"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0, 2]}],
  "nodes": [{"name": "base", "children": [1]}, {"name": "tip", "translation": [1, 0, 0]}, {"mesh": 0, "skin": 0}],
  "skins": [{"joints": [0, 1], "inverseBindMatrices": 3}],
  "animations": [{"name": "wave", "samplers": [{"input": 4, "output": 5}],
                  "channels": [{"sampler": 0, "target": {"node": 1, "path": "rotation"}}]}],
  "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 6, "JOINTS_0": 1, "WEIGHTS_0": 2}}]}],
  "buffers": [{"uri": "an%20arm.bin", "byteLength": 288}], "bufferViews": [{"buffer": 0, "byteLength": 288}],
  "accessors": [{"bufferView": 0, "byteOffset": 0, "componentType": 5126, "count": 3, "type": "VEC3"},
                {"bufferView": 0, "byteOffset": 36, "componentType": 5121, "count": 3, "type": "VEC4"},
                {"bufferView": 0, "byteOffset": 48, "componentType": 5126, "count": 3, "type": "VEC4"},
                {"bufferView": 0, "byteOffset": 96, "componentType": 5126, "count": 2, "type": "MAT4"},
                {"bufferView": 0, "byteOffset": 224, "componentType": 5126, "count": 2, "type": "SCALAR"},
                {"bufferView": 0, "byteOffset": 232, "componentType": 5126, "count": 2, "type": "VEC4"},
                {"bufferView": 0, "byteOffset": 264, "componentType": 5126, "count": 3, "type": "VEC2"}]})";

std::string glb_of(std::string json) {
  json = replaced(json, R"("uri": "an%20arm.bin", )", "");
  json.resize((json.size() + 3) / 4 * 4, ' ');
  const std::string buffer = arm_buffer();
  const auto word = [](std::size_t size) {
    return std::string(bytes_of_one(static_cast<std::uint32_t>(size)));
  };
  return "glTF" + word(2) + word(28 + json.size() + buffer.size()) + word(json.size()) + "JSON" + json +
         word(buffer.size()) + std::string("BIN\0", 4) + buffer;
}

void expect_arm_waves(const ModelForm& model) {
  const float half = std::sqrt(0.5F);
  EXPECT_NEAR(facing_area(model), 2, 1e-4);
  ASSERT_NE(model.find_animation("wave"), nullptr);
  EXPECT_FLOAT_EQ(model.find_animation("wave")->duration, 1);
  EXPECT_THAT(posed(model, "rest", 0), Contains(near({2, 0, 0})));
  EXPECT_THAT(posed(model, "wave", 9),
              testing::UnorderedElementsAre(near({0, 0, 0}), near({1, 1, 0}), near({0, 1, 0})));
  EXPECT_THAT(posed(model, "wave", -2.5, true), Contains(near({1 + half, half, 0})));
}

TEST_F(Importing, GltfSkinsAndAnimates) {
  EXPECT_THAT(refusal("arm.gltf", arm_gltf), HasSubstr("arm.bin', which is missing"));
  write("an arm.bin", arm_buffer());
  expect_arm_waves(ModelForm(form_of("arm.gltf", arm_gltf)));
  EXPECT_THAT(compiled.sources, ElementsAre(folder / "arm.gltf", folder / "an arm.bin"));
  expect_arm_waves(ModelForm(form_of("arm.glb", glb_of(arm_gltf))));
  const ModelForm twins(form_of("arm.glb", glb_of(replaced(arm_gltf, "base", "tip"))));
  expect_arm_waves(twins);
  EXPECT_EQ(twins.name(twins.joints().back().name), "tip.1");
  expect_robust("arm.glb", glb_of(arm_gltf));
}

const std::string rigid_gltf =
    replaced(replaced(arm_gltf, R"(, "JOINTS_0": 1, "WEIGHTS_0": 2)", ""), R"({"mesh": 0, "skin": 0})",
             R"({"mesh": 0, "scale": [-3, 1, 1], "translation": [0, 0, 5]})");

TEST_F(Importing, StillNodesAreBakedAndMovingOnesBecomeJoints) {
  const ModelForm still(form_of("a.glb", glb_of(replaced(rigid_gltf, "animations", "extras"))));
  EXPECT_EQ(still.joints().size(), 0);
  EXPECT_THAT(still.bounds().low, near({-6, 0, 5}));
  EXPECT_EQ(facing_area(still), 6);

  const ModelForm moving(
      form_of("a.glb", glb_of(replaced(rigid_gltf, R"("name": "tip",)", R"("name": "tip", "mesh": 0,)"))));
  EXPECT_EQ(moving.source_triangles(), 1);
  EXPECT_THAT(posed(moving, "wave", 0), Contains(near({3, 0, 0})));
  EXPECT_THAT(posed(moving, "wave", 1),
              testing::AllOf(Contains(near({1, 2, 0})), Contains(near({-6, 0, 5}))));
  EXPECT_NEAR(moving.bounds().high[1], 2, 0.3);
}

TEST_F(Importing, GltfMaterialsKeepTheirMeaning) {
  write("map.png", png_of(1, 1, {1, 2, 3, 255}));
  const std::string gltf = replaced(rigid_gltf, R"("meshes": [{"primitives": [{)", R"(
      "extensionsUsed": ["KHR_texture_transform"], "images": [{"uri": "map.png"}],
      "samplers": [{"magFilter": 9728, "wrapS": 33071, "wrapT": 33648}], "textures": [{"source": 0, "sampler": 0}],
      "materials": [{"alphaMode": "MASK", "alphaCutoff": 0.25, "doubleSided": true, "emissiveFactor": [1, 0.5, 0],
        "normalTexture": {"index": 0, "scale": 2}, "occlusionTexture": {"index": 0},
        "pbrMetallicRoughness": {"baseColorFactor": [0.5, 0.25, 1, 0.75], "metallicFactor": 0.5, "roughnessFactor": 0.25,
          "metallicRoughnessTexture": {"index": 0}, "baseColorTexture": {"index": 0, "extensions":
            {"KHR_texture_transform": {"offset": [3, 4], "scale": [2, 5], "rotation": 1.5707963}}}}}],
      "meshes": [{"primitives": [{"material": 0, )");
  const ModelForm model(form_of("a.glb", glb_of(gltf)));
  const Material wanted{{}, {0.5, 0.25, 1, 0.75}, {1, 0.5, 0},  0.5, 0.25, 2, 0.25, AlphaMode::Mask, 1, 0,
                        1,  Wrap::Clamp,          Wrap::Mirror, 0,   1,    1, 1};
  Material found = model.materials()[0];
  found.name = {};
  using Words = std::array<std::uint32_t, sizeof(Material) / 4>;
  EXPECT_EQ(std::bit_cast<Words>(found), std::bit_cast<Words>(wanted));
  std::vector<Float3> uvs;
  for (const Vertex& vertex : model.vertices()) uvs.push_back({vertex.uv[0], vertex.uv[1], 0});
  EXPECT_THAT(uvs, testing::UnorderedElementsAre(near({3, 4, 0}), near({3, 2, 0}), near({8, 4, 0})));
}

// The same arm, in centimetres with z up.
const std::string arm_fbx = R"(; FBX 7.4.0 project file
FBXHeaderExtension: {
  FBXVersion: 7400
}
GlobalSettings: {
  Properties70: {
    P: "UpAxis", "int", "Integer", "",2
    P: "FrontAxis", "int", "Integer", "",1
    P: "FrontAxisSign", "int", "Integer", "",-1
    P: "CoordAxis", "int", "Integer", "",0
    P: "UnitScaleFactor", "double", "Number", "",1
  }
}
Objects: {
  Geometry: 1, "Geometry::arm", "Mesh" {
    Vertices: *9 { a: 0,0,0,200,0,0,0,0,100 }
    PolygonVertexIndex: *3 { a: 0,1,-3 }
  }
  Model: 2, "Model::arm", "Mesh" { Version: 232 }
  Model: 3, "Model::tip", "LimbNode" {
    Properties70: { P: "Lcl Translation", "Lcl Translation", "", "A",100,0,0 }
  }
  Deformer: 4, "Deformer::skin", "Skin" { Version: 101 }
  Deformer: 5, "SubDeformer::tip", "Cluster" {
    Indexes: *1 { a: 1 }
    Weights: *1 { a: 1 }
    Transform: *16 { a: 1,0,0,0,0,1,0,0,0,0,1,0,-100,0,0,1 }
    TransformLink: *16 { a: 1,0,0,0,0,1,0,0,0,0,1,0,100,0,0,1 }
  }
  AnimationStack: 6, "AnimStack::wave", "" { Version: 100 }
  AnimationLayer: 7, "AnimLayer::layer", "" { Version: 100 }
  AnimationCurveNode: 8, "AnimCurveNode::R", "" { Version: 100 }
  AnimationCurve: 9, "AnimCurve::", "" {
    KeyTime: *2 { a: 0,46186158000 }
    KeyValueFloat: *2 { a: 0,-90 }
  }
}
Connections: {
  C: "OO",2,0
  C: "OO",3,0
  C: "OO",1,2
  C: "OO",4,1
  C: "OO",5,4
  C: "OO",3,5
  C: "OO",7,6
  C: "OO",8,7
  C: "OP",8,3,"Lcl Rotation"
  C: "OP",9,8,"d|Y"
}
)";

TEST_F(Importing, FbxComesInMetresWithYUp) {
  expect_arm_waves(ModelForm(form_of("arm.fbx", arm_fbx)));
  expect_robust("arm.fbx", arm_fbx);
}

TEST_F(Importing, IqeSkinsAndAnimates) {
  write("pale skin.png", png_of(1, 1, {1, 2, 3, 255}));
  const ModelForm model(form_of("arm.iqe", arm_iqe));
  expect_arm_waves(model);
  EXPECT_EQ(model.name(model.joints()[0].name), "the base");
  EXPECT_EQ(model.texture_count(), 1);
  expect_arm_waves(ModelForm(
      form_of("arm.iqe", replaced(arm_iqe, "pa 1 0 0  0 -1.5707963 0", "pm 1 0 0  0 0 -1  0 1 0  1 0 0"))));
  EXPECT_EQ(ModelForm(form_of("arm.iqe", replaced(arm_iqe, "framerate 1", "framerate 4\nloop")))
                .animations()[0]
                .duration,
            0.5);
  EXPECT_THAT(refusal("arm.iqe", replaced(arm_iqe, "vp 2 0", "vp 2,0")),
              HasSubstr("on line 10, '2,0' is not a number"));
  EXPECT_THAT(refusal("arm.iqe", replaced(arm_iqe, "vb 1", "vb 7")), HasSubstr("joint that does not exist"));
  EXPECT_THAT(refusal("arm.iqe", replaced(arm_iqe, "comment\n", "")), HasSubstr("0 poses for 2 joints"));
  expect_robust("arm.iqe", arm_iqe);
}

TEST_F(Importing, IqmSkinsAndAnimates) {
  std::string iqm = arm_iqm();
  expect_arm_waves(ModelForm(form_of("arm.iqm", iqm)));
  expect_robust("arm.iqm", iqm);
  iqm[51] = 0x7f;  // The count of vertices.
  EXPECT_THAT(refusal("arm.iqm", iqm), HasSubstr("cut short"));
}

TEST(Pose, BlendingTurnsTheShortWay) {
  const float half = std::sqrt(0.5F);
  std::vector<JointPose> pose(1);
  const std::vector<JointPose> other = {{{2, 0, 0}, {0, 0, -half, -half}, {3, 3, 3}}};
  blend_poses(pose, other, 0.5);
  EXPECT_THAT(transform_point(to_affine(pose[0]), {1, 0, 0}), near({1 + 2 * half, 2 * half, 0}));
}

TEST_F(Importing, AMaterialThatIsSavedDuringTheImportIsNotMissed) {
  write("flat.obj", "mtllib flat.mtl\nusemtl paint\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
  write("flat.mtl", "newmtl paint\nKd 1 0 0\n");
  write("next.mtl", "newmtl paint\nKd 0 1 0\n");
  const Descriptor watch(inotify_init1(IN_CLOEXEC));
  ASSERT_GE(inotify_add_watch(watch.get(), (folder / "flat.mtl").c_str(), IN_CLOSE_NOWRITE), 0);
  std::jthread exporter([&] {
    pollfd was_read{watch.get(), POLLIN, 0};
    EXPECT_EQ(poll(&was_read, 1, 60'000), 1);
    std::filesystem::rename(folder / "next.mtl", folder / "flat.mtl");
  });
  import_asset(folder / "flat.obj");
  exporter.join();
  const Imported asset = import_asset(folder / "flat.obj");
  EXPECT_THAT(ModelForm(asset.form.as_blob()).materials()[0].base_color, ElementsAre(0, 1, 0, 1));
}

}  // namespace
}  // namespace toco::assets

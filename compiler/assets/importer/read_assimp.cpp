#include "compiler/assets/importer/read_assimp.h"

#include <assimp/config.h>
#include <assimp/postprocess.h>

#include <assimp/Importer.hpp>
#include <span>

#include "compiler/assets/importer/assimp_files.h"
#include "compiler/assets/importer/assimp_material.h"
#include "compiler/assets/importer/assimp_rig.h"
#include "compiler/assets/importer/file_bytes.h"
#include "compiler/assets/importer/geometry.h"
#include "compiler/assets/importer/gltf_text.h"

namespace toco::assets {
namespace {

std::uint64_t count_triangles(const aiMesh& mesh) {
  std::uint64_t count = 0;
  for (const aiFace& face : std::span(mesh.mFaces, mesh.mNumFaces))
    count += std::max(face.mNumIndices, 2U) - 2;
  return count;
}

// From an FBX file's axes and units to y up and metres.
aiMatrix4x4 fbx_root(const aiMetadata& settings) {
  aiMatrix4x4 root(0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1);
  float centimetres = 1;
  if (double wide = 1; !settings.Get("UnitScaleFactor", centimetres) && settings.Get("UnitScaleFactor", wide))
    centimetres = static_cast<float>(wide);
  unsigned row = 0;
  for (const std::string name : {"CoordAxis", "UpAxis", "FrontAxis"}) {
    auto axis = static_cast<std::int32_t>(row);
    std::int32_t sign = 1;
    settings.Get(name, axis);
    settings.Get(name + "Sign", sign);
    if (axis >= 0 && axis < 3) root[row][axis] = (sign < 0 ? -centimetres : centimetres) / 100;
    ++row;
  }
  if (!std::isnormal(root.Determinant())) damaged("its axes or its unit make no sense");
  return root;
}

std::optional<Pixels> embedded_texture(const aiScene& scene, const std::string& name) {
  const aiTexture* texture = scene.GetEmbeddedTexture(name.c_str());
  // These formats hold whole image files, which assimp gives as one row of bytes.
  if (texture == nullptr || texture->mHeight != 0 || texture->pcData == nullptr) return std::nullopt;
  return decode_image({reinterpret_cast<const char*>(texture->pcData), texture->mWidth});
}

float to_srgb(float light) {
  return light <= 0.0031308F ? light * 12.92F : 1.055F * std::pow(light, 1 / 2.4F) - 0.055F;
}

// glTF's colours are in linear light. Scanners write OBJ's up to 255. assimp leaves a missing alpha at 0.
void copy_colors(const aiMesh& mesh, bool is_gltf, std::span<Vertex> vertices) {
  if (!mesh.HasVertexColors(0)) return;
  const std::span<const aiColor4D> colors(mesh.mColors[0], mesh.mNumVertices);
  const bool has_alpha = std::ranges::any_of(colors, [](const aiColor4D& color) { return color.a > 0; });
  const bool are_bytes =
      std::ranges::any_of(colors, [](const aiColor4D& c) { return std::max({c.r, c.g, c.b}) >= 2; });
  for (std::size_t v = 0; v < colors.size(); ++v) {
    for (unsigned c = 0; c < 3; ++c)
      vertices[v].color[c] =
          to_byte(is_gltf ? to_srgb(colors[v][c]) : colors[v][c] / (are_bytes ? 255.0F : 1.0F));
    if (has_alpha) vertices[v].color[3] = to_byte(colors[v].a);
  }
}

std::vector<Vertex> vertices_of(const aiMesh& mesh, const Rig::Placement& placement,
                                const UvMapping& mapping) {
  const auto floats = [](const aiVector3D& v) { return Float3{v.x, v.y, v.z}; };
  const aiMatrix3x3 for_tangents(placement.baked);
  const aiMatrix3x3 for_normals = aiMatrix3x3(for_tangents).Inverse().Transpose();
  const aiVector3D* uvs = mesh.mTextureCoords[mesh.HasTextureCoords(mapping.set) ? mapping.set : 0];
  std::vector<Vertex> vertices(mesh.mNumVertices, bare_vertex);
  for (std::size_t v = 0; v < vertices.size(); ++v) {
    Vertex& vertex = vertices[v];
    vertex.position = floats(placement.baked * mesh.mVertices[v]);
    if (mesh.HasNormals()) vertex.normal = floats(for_normals * mesh.mNormals[v]);
    if (mesh.HasTangentsAndBitangents()) {
      const Float3 tangent = floats(for_tangents * mesh.mTangents[v]);
      const float side = dot(cross(vertex.normal, tangent), floats(for_tangents * mesh.mBitangents[v]));
      vertex.tangent = {tangent[0], tangent[1], tangent[2], side < 0 ? -1.0F : 1.0F};
    }
    if (uvs != nullptr) {
      const Float3 uv{uvs[v].x, 1 - uvs[v].y, 1};
      vertex.uv = {dot(mapping.rows[0], uv), dot(mapping.rows[1], uv)};
    }
    if (!placement.influences.empty()) placement.influences[v].give_to(vertex);
  }
  return vertices;
}

class Converter {
 public:
  Converter(Job& job, const aiScene& scene, bool is_gltf, Draft& draft)
      : job_(job),
        scene_(scene),
        is_gltf_(is_gltf),
        draft_(draft),
        textures_(job, draft.data,
                  [&scene](const std::string& name) { return embedded_texture(scene, name); }) {}

  void convert() {
    Rig rig(job_, scene_, draft_.data);
    std::uint64_t triangles = 0;
    for (const Rig::Node& node : rig.nodes())
      for (const unsigned mesh : std::span(node.source->mMeshes, node.source->mNumMeshes))
        check_triangle_count(triangles += count_triangles(*scene_.mMeshes[mesh]));
    for (const Rig::Node& node : rig.nodes()) {
      for (const unsigned index : std::span(node.source->mMeshes, node.source->mNumMeshes)) {
        const aiMesh& mesh = *scene_.mMeshes[index];
        if (mesh.mNumAnimMeshes > 0) job_.warn("its morph targets are left out");
        if (count_triangles(mesh) > 0) add_mesh(mesh, rig.place(node, mesh));
      }
    }
    rig.add_animations();
  }

 private:
  // What has no material is white and matt, ready to be tinted. assimp puts glTF's stand-in last.
  std::vector<Vertex>& corners_of(unsigned source_index) {
    const auto [place, is_new] = materials_.try_emplace(source_index, materials_.size());
    if (is_new) {
      const aiMaterial& source = *scene_.mMaterials[source_index];
      const std::string name = source.GetName().C_Str();
      const bool is_stand_in =
          is_gltf_ ? source_index + 1 == scene_.mNumMaterials : name == AI_DEFAULT_MATERIAL_NAME;
      Material material;
      if (!is_stand_in) {
        material = convert_material(source, is_gltf_, textures_);
        material.name = draft_.data.add_name(name);
      }
      draft_.data.materials.push_back(material);
      draft_.corners.emplace_back();
    }
    return draft_.corners[place->second];
  }

  void add_mesh(const aiMesh& mesh, const Rig::Placement& placement) {
    std::vector<Vertex> vertices =
        vertices_of(mesh, placement, uv_mapping_of(*scene_.mMaterials[mesh.mMaterialIndex]));
    copy_colors(mesh, is_gltf_, vertices);
    const bool mirrored = placement.baked.Determinant() < 0;
    std::vector<Vertex>& corners = corners_of(mesh.mMaterialIndex);
    for (const aiFace& face : std::span(mesh.mFaces, mesh.mNumFaces)) {
      if (face.mNumIndices != 3) continue;
      for (const int corner : {0, mirrored ? 2 : 1, mirrored ? 1 : 2})
        corners.push_back(vertices.at(face.mIndices[corner]));
      if (!is_gltf_ || mesh.HasNormals()) continue;
      // glTF asks for flat shading.
      const std::span<Vertex> added = std::span(corners).last(3);
      const Float3 normal =
          unit(cross(added[1].position - added[0].position, added[2].position - added[0].position));
      for (Vertex& corner : added) corner.normal = normal;
    }
  }

  Job& job_;
  const aiScene& scene_;
  bool is_gltf_;
  Draft& draft_;
  Textures textures_;
  std::map<unsigned, std::size_t> materials_;
};

}  // namespace

Draft read_assimp(Job& job, std::string bytes, Format format) {
  const bool is_gltf = format == Format::Gltf || format == Format::Glb;
  if (is_gltf) bytes = with_unique_node_names(std::move(bytes), format);
  Assimp::Importer importer;
  auto* files = new AssimpFiles(job, std::move(bytes), format);
  importer.SetIOHandler(files);  // This takes ownership.
  importer.SetPropertyBool(AI_CONFIG_IMPORT_FBX_PRESERVE_PIVOTS, false);
  importer.SetPropertyBool(AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
  const auto check = [&](const aiScene* scene) {
    if (scene != nullptr && scene->mRootNode != nullptr) return;
    if (format != Format::Obj && !files->missing().empty())
      throw Error("it needs the file '" + files->missing().front() + "', which is missing");
    if (is_gltf) check_gltf(job.read(job.file()), format);
    const std::string cause = importer.GetErrorString();
    if (cause.find("bad_alloc") != std::string::npos) throw std::bad_alloc();
    damaged(cause.substr(0, std::min<std::size_t>(cause.find('\n'), 300)));
  };
  const aiScene* scene = importer.ReadFile(files->model_name(), 0);
  check(scene);
  if (format == Format::Obj && !files->missing().empty())
    job.warn("its material file '" + files->missing().front() + "' is missing");

  Draft draft;
  for (const aiMesh* mesh : std::span(scene->mMeshes, scene->mNumMeshes))
    draft.data.source_triangles += count_triangles(*mesh);
  check_triangle_count(draft.data.source_triangles);
  if (draft.data.source_triangles > 0) check(importer.ApplyPostProcessing(aiProcess_Triangulate));
  if (format == Format::Fbx && scene->mMetaData != nullptr)
    scene->mRootNode->mTransformation = fbx_root(*scene->mMetaData);
  Converter(job, *scene, is_gltf, draft).convert();
  return draft;
}

}  // namespace toco::assets

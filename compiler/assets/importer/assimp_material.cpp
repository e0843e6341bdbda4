#include "compiler/assets/importer/assimp_material.h"

#include <assimp/GltfMaterial.h>
#include <assimp/material.h>

#include <algorithm>
#include <cmath>

namespace toco::assets {
namespace {

constexpr int gl_nearest = 9728;
constexpr float max_emission = 1e6F;

template <class Value>
Value get(const aiMaterial& source, const char* key, unsigned type, unsigned index, Value otherwise) {
  Value value = otherwise;
  return source.Get(key, type, index, value) == aiReturn_SUCCESS ? value : otherwise;
}

float within(float value, float most) { return value > 0 ? std::min(value, most) : 0; }

// The first of these types of texture that the material has.
aiTextureType first_of(const aiMaterial& source, std::initializer_list<aiTextureType> types) {
  for (const aiTextureType type : types)
    if (source.GetTextureCount(type) > 0) return type;
  return aiTextureType_NONE;
}

aiTextureType leading_texture(const aiMaterial& source) {
  return first_of(source, {aiTextureType_BASE_COLOR, aiTextureType_DIFFUSE, aiTextureType_NORMALS,
                           aiTextureType_EMISSIVE, aiTextureType_UNKNOWN, aiTextureType_LIGHTMAP});
}

std::string texture_name(const aiMaterial& source, std::initializer_list<aiTextureType> types) {
  return get(source, AI_MATKEY_TEXTURE(first_of(source, types), 0), aiString()).C_Str();
}

Wrap to_wrap(int mode) {
  if (mode == aiTextureMapMode_Wrap) return Wrap::Repeat;
  return mode == aiTextureMapMode_Mirror ? Wrap::Mirror : Wrap::Clamp;
}

void read_gltf(const aiMaterial& source, Textures& textures, Material& material) {
  const aiColor4D color = get(source, AI_MATKEY_COLOR_DIFFUSE, aiColor4D(1));
  material.base_color = {color.r, color.g, color.b, color.a};
  material.metallic = get(source, AI_MATKEY_METALLIC_FACTOR, 1.0F);
  material.roughness = get(source, AI_MATKEY_ROUGHNESS_FACTOR, 1.0F);
  if (const float gloss = get(source, AI_MATKEY_GLOSSINESS_FACTOR, -1.0F); gloss >= 0) {
    material.metallic = 0;
    material.roughness = 1 - gloss;
  }
  material.metallic_roughness_texture =
      textures.add(texture_name(source, {aiTextureType_UNKNOWN, aiTextureType_METALNESS}), Encoding::Linear);
  material.normal_scale = get(source, AI_MATKEY_GLTF_TEXTURE_SCALE(aiTextureType_NORMALS, 0), 1.0F);
  material.alpha_cutoff = get(source, AI_MATKEY_GLTF_ALPHACUTOFF, material.alpha_cutoff);
  const std::string mode = get(source, AI_MATKEY_GLTF_ALPHAMODE, aiString()).C_Str();
  material.alpha_mode = mode == "BLEND"  ? AlphaMode::Blend
                        : mode == "MASK" ? AlphaMode::Mask
                                         : AlphaMode::Opaque;
  material.unlit = get(source, AI_MATKEY_SHADING_MODEL, 0) == aiShadingMode_Unlit ? 1 : 0;
}

// In these formats a texture takes the place of its factor, which exporters then leave at any value.
void read_classic(const aiMaterial& source, Textures& textures, Material& material) {
  const bool textured = material.base_color_texture != no_texture;
  const aiColor3D color = textured ? aiColor3D(1) : get(source, AI_MATKEY_COLOR_DIFFUSE, aiColor3D(1));
  const float opacity = get(source, AI_MATKEY_OPACITY, 1.0F);
  // Exporters disagree on which way opacity runs, and nobody means a whole material to be invisible.
  material.base_color = {color.r, color.g, color.b, opacity > 0 ? opacity : 1};
  if (material.base_color[3] < 1)
    material.alpha_mode = AlphaMode::Blend;
  else if (textures.has_holes(material.base_color_texture))
    material.alpha_mode = AlphaMode::Mask;
  if (material.emissive_texture != no_texture) material.emissive = {1, 1, 1};

  // This roughness gives a highlight as wide as that of the Phong exponent.
  const float shininess = within(get(source, AI_MATKEY_SHININESS, 0.0F), 1e4F);
  material.roughness = get(source, AI_MATKEY_ROUGHNESS_FACTOR, std::sqrt(std::sqrt(2 / (shininess + 2))));
  material.metallic = get(source, AI_MATKEY_METALLIC_FACTOR, 0.0F);
  const std::string roughness = texture_name(source, {aiTextureType_DIFFUSE_ROUGHNESS});
  const std::string metallic = texture_name(source, {aiTextureType_METALNESS});
  material.metallic_roughness_texture = textures.add_packed(roughness, metallic);
  if (material.metallic_roughness_texture != no_texture) {
    if (!roughness.empty()) material.roughness = 1;
    if (!metallic.empty()) material.metallic = 1;
  }
  const std::string bump = texture_name(source, {aiTextureType_HEIGHT});
  if (material.normal_texture == no_texture && textures.is_normal_map(bump))
    material.normal_texture = textures.add(bump, Encoding::Linear);
}

}  // namespace

Material convert_material(const aiMaterial& source, bool is_gltf, Textures& textures) {
  Material material;
  const auto add = [&](std::initializer_list<aiTextureType> types, Encoding encoding) {
    return textures.add(texture_name(source, types), encoding);
  };
  material.base_color_texture = add({aiTextureType_BASE_COLOR, aiTextureType_DIFFUSE}, Encoding::Srgb);
  material.emissive_texture = add({aiTextureType_EMISSIVE, aiTextureType_EMISSION_COLOR}, Encoding::Srgb);
  material.normal_texture = add({aiTextureType_NORMALS, aiTextureType_NORMAL_CAMERA}, Encoding::Linear);
  material.occlusion_texture =
      add({aiTextureType_LIGHTMAP, aiTextureType_AMBIENT_OCCLUSION}, Encoding::Linear);
  const aiColor3D emissive = get(source, AI_MATKEY_COLOR_EMISSIVE, aiColor3D());
  const float strength = get(source, AI_MATKEY_EMISSIVE_INTENSITY, 1.0F);
  material.emissive = {emissive.r * strength, emissive.g * strength, emissive.b * strength};
  material.double_sided = get(source, AI_MATKEY_TWOSIDED, 0) != 0 ? 1 : 0;
  const aiTextureType leading = leading_texture(source);
  material.wrap_u = to_wrap(get(source, AI_MATKEY_MAPPINGMODE_U(leading, 0), int{aiTextureMapMode_Wrap}));
  material.wrap_v = to_wrap(get(source, AI_MATKEY_MAPPINGMODE_V(leading, 0), int{aiTextureMapMode_Wrap}));
  material.nearest = get(source, AI_MATKEY_GLTF_MAPPINGFILTER_MAG(leading, 0), 0) == gl_nearest ? 1 : 0;
  (is_gltf ? read_gltf : read_classic)(source, textures, material);

  for (float& part : material.base_color) part = within(part, 1);
  for (float& part : material.emissive) part = within(part, max_emission);
  for (float* share : {&material.metallic, &material.roughness, &material.alpha_cutoff})
    *share = within(*share, 1);
  if (!std::isfinite(material.normal_scale)) material.normal_scale = 1;
  return material;
}

UvMapping uv_mapping_of(const aiMaterial& source) {
  const aiTextureType leading = leading_texture(source);
  const auto set = static_cast<unsigned>(get(source, AI_MATKEY_UVWSRC(leading, 0), 0));
  const aiUVTransform moved = get(source, AI_MATKEY_UVTRANSFORM(leading, 0), aiUVTransform());
  // assimp turns uvs about their middle, with v up. This finds glTF's offset again.
  const float cosine = std::cos(-moved.mRotation);
  const float sine = std::sin(-moved.mRotation);
  const aiVector2D scale = moved.mScaling;
  const float u = moved.mTranslation.x - scale.x / 2 * (1 + sine - cosine);
  const float v = scale.y / 2 * (sine + cosine - 1) + 1 - scale.y - moved.mTranslation.y;
  return {set, {{{cosine * scale.x, sine * scale.y, u}, {-sine * scale.x, cosine * scale.y, v}}}};
}

}  // namespace toco::assets

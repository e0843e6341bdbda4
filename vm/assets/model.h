// The compiled form of a model, whatever file it came from.
//
// Space is right-handed with y up, front faces are counter-clockwise, and uv (0, 0) is an image's top left.
// The transforms of a source's nodes are baked into the vertices, or turned into joints if they are animated.
// So a model is one vertex buffer and one index buffer, drawn part by part with one transform. If it has
// joints, every vertex has weights, and drawing it without skinning shows its bind pose. See pose.h.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "vm/assets/image.h"

namespace toco::assets {

inline constexpr std::size_t max_joints = 1024;
inline constexpr std::size_t max_levels_of_detail = 6;

using Float3 = std::array<float, 3>;
using Float4 = std::array<float, 4>;
/// An affine transform as three rows: `x' = dot(rows[0], (x, y, z, 1))`, and so on.
using Affine = std::array<Float4, 3>;
inline constexpr Affine identity_affine = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};

/// 64 bytes, ready for a vertex buffer.
struct Vertex {
  Float3 position{};
  Float3 normal{0, 1, 0};  ///< Of unit length.
  /// As in glTF: xyz is the unit direction of rising u, and `cross(normal, xyz) * w` is a normal map's green.
  Float4 tangent{1, 0, 0, 1};
  std::array<float, 2> uv{};
  std::array<std::uint8_t, 4> color{255, 255, 255, 255};  ///< sRGB and alpha; multiplies the base colour.
  std::array<std::uint8_t, 4> weights{};                  ///< They sum to 255 if the model has joints.
  std::array<std::uint16_t, 4> joints{};                  ///< Valid even where the weight is 0.
};

struct Bounds {
  Float3 low{};
  Float3 high{};
};

/// A run of triangles in the model's indices, which count from the model's first vertex.
struct LevelOfDetail {
  std::uint32_t first_index = 0;
  std::uint32_t index_count = 0;
  float error = 0;  ///< About how far it strays from the full surface, in the model's units.
};

/// The triangles that share a material.
struct Part {
  std::uint32_t material = 0;
  Bounds bounds;                  ///< Holds the bind pose, the rest pose and every frame of every animation.
  std::uint32_t level_count = 1;  ///< At least 1.
  /// The first is the full surface. Each later one has fewer triangles, and no smaller an error.
  std::array<LevelOfDetail, max_levels_of_detail> levels{};
};

/// A run of bytes in the model's names; see `ModelForm::name` and `ModelData::add_name`.
struct Name {
  std::uint32_t offset = 0;
  std::uint32_t size = 0;
};

enum class AlphaMode : std::uint32_t { Opaque, Mask, Blend };
enum class Wrap : std::uint32_t { Repeat, Clamp, Mirror };

inline constexpr std::int32_t no_texture = -1;

/// glTF's metallic-roughness material. Colours are in linear light, and textures multiply their factors.
struct Material {
  Name name;
  Float4 base_color{1, 1, 1, 1};
  Float3 emissive{};
  float metallic = 0;
  float roughness = 1;
  float normal_scale = 1;
  float alpha_cutoff = 0.5F;  ///< For `AlphaMode::Mask`.
  AlphaMode alpha_mode = AlphaMode::Opaque;
  std::uint32_t double_sided = 0;  ///< 0 or 1, as are the next two.
  std::uint32_t unlit = 0;
  std::uint32_t nearest = 0;  ///< Its textures are magnified without smoothing.
  Wrap wrap_u = Wrap::Repeat;
  Wrap wrap_v = Wrap::Repeat;
  std::int32_t base_color_texture = no_texture;          ///< sRGB. These are for `ModelForm::texture`.
  std::int32_t metallic_roughness_texture = no_texture;  ///< Linear: green is roughness, blue is metallic.
  std::int32_t normal_texture = no_texture;              ///< Linear, in tangent space.
  std::int32_t occlusion_texture = no_texture;           ///< Linear, in red.
  std::int32_t emissive_texture = no_texture;            ///< sRGB.
};

/// Where a joint is in its parent's space: scaled, then rotated, then moved.
struct JointPose {
  Float3 position{};
  Float4 rotation{0, 0, 0, 1};  ///< A unit quaternion: x, y, z, w.
  Float3 scale{1, 1, 1};
};

struct Joint {
  Name name;
  std::int32_t parent = -1;  ///< An earlier joint, or -1.
  JointPose rest;
  Affine inverse_bind = identity_affine;  ///< From the vertices' space to the joint's.
};

/// Poses at even steps: the first at time 0, and the last at `duration`.
struct Animation {
  Name name;
  float duration = 0;             ///< In seconds.
  std::uint32_t frame_count = 1;  ///< At least 1.
  std::uint32_t first_pose = 0;   ///< Joint j of frame f is `poses()[first_pose + f * joints().size() + j]`.
};

/// Where a texture lies among the bytes of all the model's textures.
struct TextureExtent {
  std::uint64_t offset = 0;
  std::uint64_t size = 0;
};

/// A view of a checked form. Every index in it is in range, and every number is finite.
class ModelForm {
 public:
  /// @throws Error if the form is of another kind.
  explicit ModelForm(std::string_view form);

  [[nodiscard]] std::span<const Vertex> vertices() const { return vertices_; }
  [[nodiscard]] std::span<const std::uint32_t> indices() const { return indices_; }
  /// There are none, and no vertices, in a file that holds only animations.
  [[nodiscard]] std::span<const Part> parts() const { return parts_; }
  [[nodiscard]] std::span<const Material> materials() const { return materials_; }
  [[nodiscard]] std::span<const Joint> joints() const { return joints_; }
  [[nodiscard]] std::span<const Animation> animations() const { return animations_; }
  [[nodiscard]] std::span<const JointPose> poses() const { return poses_; }
  [[nodiscard]] std::size_t texture_count() const { return textures_.size(); }
  [[nodiscard]] ImageForm texture(std::size_t index) const { return ImageForm(texture_form(index)); }
  /// The bytes of a texture, which are an image's form.
  [[nodiscard]] std::string_view texture_form(std::size_t index) const;
  [[nodiscard]] std::string_view name(Name name) const { return names_.substr(name.offset, name.size); }
  /// Holds the bounds of all parts.
  [[nodiscard]] Bounds bounds() const;
  /// How many triangles the source had, degenerate ones too. A mesh that several nodes show counts once.
  [[nodiscard]] std::uint64_t source_triangles() const { return source_triangles_; }
  /// The first animation of that name, or null.
  [[nodiscard]] const Animation* find_animation(std::string_view wanted) const;

  /// This kind's part of `check_form`.
  void check() const;

 private:
  void check_geometry() const;
  void check_materials() const;
  void check_skeleton() const;
  void check_name(Name name) const;

  std::uint64_t source_triangles_;
  std::span<const Vertex> vertices_;
  std::span<const std::uint32_t> indices_;
  std::span<const Part> parts_;
  std::span<const Material> materials_;
  std::span<const Joint> joints_;
  std::span<const Animation> animations_;
  std::span<const JointPose> poses_;
  std::string_view names_;
  std::span<const TextureExtent> textures_;
  std::string_view texture_bytes_;
};

/// A model that is being made. Its fields are those of `ModelForm`.
struct ModelData {
  std::vector<Vertex> vertices;
  std::vector<std::uint32_t> indices;
  std::vector<Part> parts;
  std::vector<Material> materials;
  std::vector<Joint> joints;
  std::vector<Animation> animations;
  std::vector<JointPose> poses;
  std::vector<std::string> textures;  ///< Forms from `write_image`.
  std::string names;
  std::uint64_t source_triangles = 0;

  Name add_name(std::string_view name);
};

/// The form of a model, exactly as given and unchecked.
std::string write_model(const ModelData& model);

}  // namespace toco::assets

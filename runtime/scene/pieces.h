// Turns a scene's meshes and models into one form, with their assets loaded or stood in for.
#pragma once

#include <map>
#include <span>
#include <string_view>

#include "runtime/assets/streamer.h"
#include "runtime/scene/scene.h"
#include "vm/assets/form.h"

namespace toco::scene {

/// Vertices and indices, which last as long as their owner.
struct Geometry {
  std::shared_ptr<const void> owner;
  std::span<const assets::Vertex> vertices;
  std::span<const std::uint32_t> indices;
  std::uint64_t hash = 0;  ///< A computed mesh's. Without one, it is known by its address.
};

/// An image's form, which lasts as long as its owner. The owner is null if there is no image.
struct Texture {
  std::shared_ptr<const void> owner;
  std::string_view form;
};

/// How a material's maps are read.
struct Sampling {
  assets::Wrap u = assets::Wrap::Repeat;
  assets::Wrap v = assets::Wrap::Repeat;
  bool nearest = false;

  friend auto operator<=>(const Sampling&, const Sampling&) = default;
};

/// Triangles of one material, and the copies that they are drawn for.
struct Piece {
  struct Level {
    Geometry geometry;
    std::uint32_t first_index = 0;
    std::uint32_t index_count = 0;
    float from = 0;  ///< As in `stage.Level`.
  };

  const Meshes* source = nullptr;
  std::vector<Level> levels;  ///< From near to far; at least one.
  Sphere bounds;
  Finish finish;
  std::array<Texture, MapCount> maps;
  Sampling sampling;
  const Shading* surface = nullptr;
  bool transparent = false;
  bool two_sided = false;
  bool unlit = false;
  bool skinned = false;
};

/// The pieces of one scene, which must outlive them. What is missing, damaged or of another kind is checked
/// in magenta, and what is still loading is grey. For a model, that is a cube.
class Pieces {
 public:
  /// `focal` is how many pixels a unit covers at a distance of 1.
  Pieces(const Scene& scene, float focal, Patience patience);

  [[nodiscard]] const std::vector<Piece>& all() const { return all_; }
  /// The matrices of the skinned pieces, each from its `Finish::first_joint` on.
  [[nodiscard]] const std::vector<assets::Affine>& skins() const { return skins_; }
  /// An image asset, which may be null. Only a colour map has a placeholder.
  Texture texture(const std::shared_ptr<const Asset>& image, Map map);

 private:
  /// `asset` is null unless it is there, and of the kind that was asked for.
  struct Loaded {
    std::shared_ptr<const LoadedAsset> asset;
    bool failed = false;
  };

  Loaded load(const std::shared_ptr<const Asset>& asset, assets::Kind kind);
  void dress(Piece& piece, const Material& material);
  void add_computed(const Meshes& meshes);
  void add_model(const Meshes& meshes);
  void add_placeholder(const Meshes& meshes, bool failed);
  void add_skin(const assets::ModelForm& model, const Meshes& meshes);

  float focal_;
  Patience patience_;
  std::vector<Piece> all_;
  std::vector<assets::Affine> skins_;
  std::map<const Asset*, std::shared_ptr<const LoadedAsset>> loaded_;
};

/// One white pixel.
const Texture& blank_texture();

}  // namespace toco::scene

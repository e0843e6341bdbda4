// The textures of a model that is being read.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "compiler/assets/importer/decode_image.h"
#include "compiler/assets/importer/job.h"
#include "vm/assets/model.h"

namespace toco::assets {

/// Adds each texture to a model once. One that is missing or damaged is a warning, and is left out.
class Textures {
 public:
  /// Gives the pixels of a texture that lies inside the model's file, if there is one of that name.
  using Embedded = std::function<std::optional<Pixels>(const std::string& name)>;

  Textures(Job& job, ModelData& model, Embedded embedded = nullptr)
      : job_(job), model_(model), embedded_(std::move(embedded)) {}

  /// The texture's index in the model, or `no_texture`, as it is for the empty name.
  std::int32_t add(const std::string& name, Encoding encoding);

  /// A texture with the roughness of one grey image and the metalness of another. Either name may be empty.
  std::int32_t add_packed(const std::string& roughness, const std::string& metallic);

  /// Whether a texture has pixels that are more clear than opaque. `no_texture` has none.
  [[nodiscard]] bool has_holes(std::int32_t texture) const;

  /// Whether an image is a normal map and not a height map. Old formats name both "bump".
  bool is_normal_map(const std::string& name);

 private:
  std::optional<Pixels> load(const std::string& name);
  std::int32_t keep(const std::optional<Pixels>& pixels, Encoding encoding);

  Job& job_;
  ModelData& model_;
  Embedded embedded_;
  std::map<std::pair<std::string, Encoding>, std::int32_t> added_;
  std::map<std::pair<std::string, std::string>, std::int32_t> packed_;
};

}  // namespace toco::assets

// The records of std.stage as a program has them, before they are checked. Their arrays are the machine's.
#pragma once

#include "runtime/scene/binding.h"
#include "runtime/scene/scene.h"

namespace toco::scene {

/// The bindings for the types of one program's std.stage.
struct Records {
  struct RawMaterial {
    Finish finish;
    float glow = 0;
    std::array<const Array*, MapCount> maps{};
    const Array* surface = nullptr;
    bool transparent = false;
    bool two_sided = false;
    bool unlit = false;
  };
  struct RawInstance {
    glm::vec3 position{};
    glm::vec4 rotation{};
    glm::vec3 scale{};
    Packed color = 0;
  };
  struct RawClip {
    const Array* name = nullptr;
    float time = 0;
    float weight = 0;
    bool looping = false;
  };
  struct RawLevel {
    const Array* vertices = nullptr;
    const Array* indices = nullptr;
    float from = 0;
  };
  struct RawMeshes {
    const Array* model = nullptr;
    const Array* levels = nullptr;
    const Array* material = nullptr;
    const Array* instances = nullptr;
    const Array* pose = nullptr;
    float detail = 0;
    bool shadow = false;
  };
  struct RawBrush {
    glm::vec3 position{};
    glm::vec4 rotation{};
    glm::vec3 size{};
    float round = 0;
    float bevel = 0;
    float taper = 0;
    float oval = 0;
    Packed color = 0;
    float metallic = 0;
    float roughness = 0;
    float glow = 0;
  };
  struct RawBrushes {
    const Array* all = nullptr;
    bool shadow = false;
  };
  struct RawSprites {
    const Array* all = nullptr;
    const Array* image = nullptr;
    glm::ivec2 frames{};
    bool glow = false;
  };
  struct RawPasses {
    const Array* all = nullptr;
  };
  struct RawPass {
    const Array* paint = nullptr;
    float scale = 0;
    std::int32_t back = 0;
    bool toned = false;
  };

  /// `part` is a `stage.Part`.
  /// @throws Error if a field has a type that it should not.
  explicit Records(Place part);

  // The cases of a part.
  Binding<View> view;
  Binding<Sky> sky;
  Binding<Fog> fog;
  Binding<Light> light;
  Binding<RawMeshes> meshes;
  Binding<RawBrushes> brushes;
  Binding<RawSprites> sprites;
  Binding<RawPasses> passes;

  // The items of their arrays.
  Binding<RawLevel> level;
  Binding<RawMaterial> material;
  Binding<RawInstance> instance;
  Binding<RawClip> clip;
  Binding<RawBrush> brush;
  Binding<Sprite> sprite;
  Binding<RawPass> pass;
};

}  // namespace toco::scene

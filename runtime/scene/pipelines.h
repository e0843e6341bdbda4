#pragma once

#include <cstdint>
#include <map>

#include "runtime/compute/pipelines.h"
#include "runtime/scene/targets.h"
#include "vm/shader.h"

namespace toco::scene {

/// What a pipeline draws.
enum class Job : std::uint8_t {
  Mesh,
  MeshShadow,
  BlendedMesh,
  Brush,
  BrushShadow,
  Daylight,
  Sky,
  Lamp,
  Sprite,
  Effect,
  ToneMap,
  Smooth,
  TonedEffect,
};

/// Bits of the `features` of frame.glsl. The first four are those of `Map`.
enum Feature : std::uint16_t {
  HasColorMap = 1,
  HasCutout = 16,
  IsUnlit = 32,
  IsSkinned = 64,
  HasSun = 128,
  HasShadows = 256,
  HasFog = 512,
  HasLamps = 1024,
  MapsTones = 2048,
};

/// Which pipeline.
struct Recipe {
  Job job = Job::Mesh;
  std::uint32_t features = 0;
  bool two_sided = false;
  bool mirrored = false;

  friend auto operator<=>(const Recipe&, const Recipe&) = default;
};

/// The images in a scene's descriptor set, from binding 1 on. The frame is before them, and the skins after.
constexpr std::uint32_t images_in_set = 5;

/// A scene's pipelines, each made on first use. Set 0 is that of a program's shader, and set 1 the scene's.
/// Their push constants are for both stages.
class Pipelines {
 public:
  using Pipeline = compute::Pipelines::Pipeline;

  /// Both must outlive it.
  Pipelines(const vulkan::Device& device, const Targets& targets);

  [[nodiscard]] VkDescriptorSetLayout scene_set() const { return scene_set_.get(); }
  /// `shader`, if there is one, takes the place of the job's fragment shader.
  /// @throws Error if the device lacks what it needs.
  const Pipeline& get(const Recipe& recipe, const Shader* shader);
  /// Forgets programs' shaders that have long gone unused. No commands may be using any pipeline.
  void start_frame();

 private:
  struct Known {
    Pipeline pipeline;
    std::uint64_t last_frame = 0;
  };

  const compute::Pipelines::Layout& layout(std::size_t arrays);
  Pipeline make(const Recipe& recipe, const Shader* shader);

  const vulkan::Device* device_;
  const Targets* targets_;
  vulkan::Handle<VkDescriptorSetLayout> scene_set_;
  std::map<std::size_t, compute::Pipelines::Layout> layouts_;
  std::map<std::pair<Recipe, std::uint64_t>, Known> known_;  // With a shader's id, or 0.
  std::uint64_t frame_ = 0;
};

}  // namespace toco::scene

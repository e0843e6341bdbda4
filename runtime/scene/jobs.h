// The shaders and the fixed state of each of a scene's jobs.
#pragma once

#include <cstdint>
#include <span>

#include "runtime/scene/pipelines.h"

namespace toco::scene {

using Words = std::span<const std::uint32_t>;

/// Where a job's triangles come from.
struct Source {
  Words vertex_code;
  std::span<const VkVertexInputAttributeDescription> attributes;
  std::uint32_t instance_bytes = 0;  ///< Of an item of vertex buffer 0, if it has one.
  bool is_mesh = false;              ///< It takes a list of triangles from buffer 1. The others make a strip.
  VkCullModeFlags culled = VK_CULL_MODE_NONE;
};

/// How a colour meets the one that is there.
enum class Mix : std::uint8_t {
  Replace,
  Over,     ///< With its alpha multiplied in.
  Through,  ///< Its alpha is how much of the old colour stays. The old alpha stays whole.
};

struct JobInfo {
  Step step = Step::Surfaces;
  Source source;
  Words fragment_code;                       ///< Empty if it has none, or takes a program's.
  VkCompareOp depth = VK_COMPARE_OP_ALWAYS;  ///< Its own against the stored one, of which the more is nearer.
  Mix mix = Mix::Replace;
};

JobInfo info_of(const Recipe& recipe);

}  // namespace toco::scene

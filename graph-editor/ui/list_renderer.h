#pragma once

#include <imgui.h>

#include <vector>

#include "graph-editor/model/address.h"
#include "graph-editor/ui/textures.h"
#include "runtime/vulkan/presenter.h"

namespace toco::editor {

/// Draws ImGui's lists into a window's images. Of each image it draws only the part that is out of date, so a
/// running game does not have the canvas drawn again.
class ListRenderer {
 public:
  ListRenderer(const vulkan::Device& device, VkFormat format, const Textures& textures);

  /// Takes note of a frame. True if it differs from the one before.
  bool note(const ImDrawData& frame);
  /// Records the frame that was last noted. The commands of the previous call must have finished.
  void record(VkCommandBuffer commands, const vulkan::Presenter::Target& target, PixelSize size,
              const ImDrawData& frame);

 private:
  struct Layer {
    std::uint64_t hash = 0;
    Rect bounds;
  };

  void spoil(const Rect& area);
  void upload(const ImDrawData& frame, const Rect& area);
  void draw(VkCommandBuffer commands, const ImDrawData& frame, const Rect& area);

  const vulkan::Device* device_;
  vulkan::Handle<VkRenderPass> whole_pass_;
  vulkan::Handle<VkRenderPass> part_pass_;
  vulkan::Handle<VkPipelineLayout> layout_;
  vulkan::Handle<VkPipeline> pipeline_;
  vulkan::Buffer vertices_;
  vulkan::Buffer indices_;
  std::vector<Layer> layers_;
  std::vector<Rect> spoilt_;  ///< For each image.
};

}  // namespace toco::editor

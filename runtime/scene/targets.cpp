#include "runtime/scene/targets.h"

#include "runtime/vulkan/pipeline.h"

namespace toco::scene {
namespace {

using vulkan::extent_of;

VkImageLayout sampled_layout(VkFormat format) {
  return format == depth_format ? VK_IMAGE_LAYOUT_DEPTH_STENCIL_READ_ONLY_OPTIMAL
                                : VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL;
}

struct Attachment {
  VkFormat format;
  VkAttachmentLoadOp load;
};

/// A depth attachment comes last. If it is loaded, it is only read.
vulkan::Handle<VkRenderPass> make_pass(const vulkan::Device& device,
                                       std::initializer_list<Attachment> attachments) {
  std::vector<VkAttachmentDescription> descriptions;
  std::vector<VkAttachmentReference> references;
  for (const auto [format, load] : attachments) {
    const bool kept = load == VK_ATTACHMENT_LOAD_OP_LOAD;
    const VkImageLayout of_depth =
        kept ? sampled_layout(format) : VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL;
    references.push_back({static_cast<std::uint32_t>(references.size()),
                          format == depth_format ? of_depth : VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL});
    descriptions.push_back({.format = format,
                            .samples = VK_SAMPLE_COUNT_1_BIT,
                            .loadOp = load,
                            .storeOp = VK_ATTACHMENT_STORE_OP_STORE,
                            .stencilLoadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE,
                            .stencilStoreOp = VK_ATTACHMENT_STORE_OP_DONT_CARE,
                            .initialLayout = kept ? sampled_layout(format) : VK_IMAGE_LAYOUT_UNDEFINED,
                            .finalLayout = sampled_layout(format)});
  }
  const bool has_depth = descriptions.back().format == depth_format;
  const auto count = static_cast<std::uint32_t>(references.size());
  const VkSubpassDescription subpass{.pipelineBindPoint = VK_PIPELINE_BIND_POINT_GRAPHICS,
                                     .colorAttachmentCount = count - (has_depth ? 1 : 0),
                                     .pColorAttachments = references.data(),
                                     .pDepthStencilAttachment = has_depth ? &references.back() : nullptr};

  constexpr VkPipelineStageFlags stages =
      VK_PIPELINE_STAGE_EARLY_FRAGMENT_TESTS_BIT | VK_PIPELINE_STAGE_FRAGMENT_SHADER_BIT |
      VK_PIPELINE_STAGE_LATE_FRAGMENT_TESTS_BIT | VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT;
  constexpr VkAccessFlags writes =
      VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT | VK_ACCESS_DEPTH_STENCIL_ATTACHMENT_WRITE_BIT;
  constexpr VkAccessFlags all = writes | VK_ACCESS_COLOR_ATTACHMENT_READ_BIT |
                                VK_ACCESS_DEPTH_STENCIL_ATTACHMENT_READ_BIT | VK_ACCESS_SHADER_READ_BIT;
  const std::array<VkSubpassDependency, 3> dependencies{
      {{VK_SUBPASS_EXTERNAL, 0, stages, stages, writes, all},
       {0, 0, VK_PIPELINE_STAGE_FRAGMENT_SHADER_BIT, VK_PIPELINE_STAGE_LATE_FRAGMENT_TESTS_BIT, 0, 0,
        VK_DEPENDENCY_BY_REGION_BIT},
       {0, VK_SUBPASS_EXTERNAL, stages, stages, writes, all}}};
  const VkRenderPassCreateInfo info{.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                                    .attachmentCount = count,
                                    .pAttachments = descriptions.data(),
                                    .subpassCount = 1,
                                    .pSubpasses = &subpass,
                                    .dependencyCount = dependencies.size(),
                                    .pDependencies = dependencies.data()};
  return vulkan::make(device.get(), vkCreateRenderPass, vkDestroyRenderPass, info, "create a render pass");
}

}  // namespace

Sheet::Sheet(const vulkan::Device& device, PixelSize pixels, VkFormat its_format, VkImageUsageFlags usage,
             std::uint32_t levels)
    : size(pixels),
      format(its_format),
      image(device, extent_of(size), format, usage | VK_IMAGE_USAGE_SAMPLED_BIT, {}, levels) {}

VkImageLayout Sheet::layout() const { return sampled_layout(format); }

Targets::Targets(const vulkan::Device& device) : device_(&device) {
  constexpr VkAttachmentLoadOp cleared = VK_ATTACHMENT_LOAD_OP_CLEAR;
  constexpr VkAttachmentLoadOp kept = VK_ATTACHMENT_LOAD_OP_LOAD;
  constexpr VkAttachmentLoadOp any = VK_ATTACHMENT_LOAD_OP_DONT_CARE;
  passes_ = {
      make_pass(device, {{depth_format, cleared}}),
      make_pass(device,
                {{light_format, cleared}, {byte_format, any}, {light_format, any}, {depth_format, cleared}}),
      make_pass(device, {{light_format, kept}, {depth_format, kept}}),
      make_pass(device, {{light_format, any}}),
      make_pass(device, {{byte_format, any}}),
  };
}

void Targets::start_frame() {
  if (std::erase_if(targets_, [](const Target& target) { return !target.taken; }) > 0) framebuffers_.clear();
  for (Target& target : targets_) target.taken = false;
}

const Sheet& Targets::take(PixelSize size, VkFormat format) {
  for (Target& target : targets_) {
    if (target.taken || target.sheet.size != size || target.sheet.format != format) continue;
    target.taken = true;
    return target.sheet;
  }
  const VkImageUsageFlags usage = format == depth_format ? VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT
                                                         : VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
  targets_.push_back({Sheet(*device_, size, format, usage), true});
  return targets_.back().sheet;
}

void Targets::begin(VkCommandBuffer commands, Step step, std::initializer_list<const Sheet*> attachments) {
  const PixelSize size = (*attachments.begin())->size;
  std::vector<VkImageView> views;
  for (const Sheet* sheet : attachments) views.push_back(sheet->image.view());
  const auto count = static_cast<std::uint32_t>(views.size());
  vulkan::Handle<VkFramebuffer>& framebuffer = framebuffers_[{step, views}];
  if (framebuffer.get() == VK_NULL_HANDLE) {
    const VkFramebufferCreateInfo info{.sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                                       .renderPass = pass(step),
                                       .attachmentCount = count,
                                       .pAttachments = views.data(),
                                       .width = extent_of(size).width,
                                       .height = extent_of(size).height,
                                       .layers = 1};
    framebuffer =
        vulkan::make(device_->get(), vkCreateFramebuffer, vkDestroyFramebuffer, info, "create a framebuffer");
  }
  const std::array<VkClearValue, 4> zeros{};
  const VkRenderPassBeginInfo info{.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                   .renderPass = pass(step),
                                   .framebuffer = framebuffer.get(),
                                   .renderArea = {{0, 0}, extent_of(size)},
                                   .clearValueCount = count,
                                   .pClearValues = zeros.data()};
  vkCmdBeginRenderPass(commands, &info, VK_SUBPASS_CONTENTS_INLINE);
  set_area(commands, 0, size);
}

// Storing an attachment counts as a write, even if nothing has changed it.
void end_lighting(VkCommandBuffer commands) {
  vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_FRAGMENT_SHADER_BIT,
                       VK_PIPELINE_STAGE_LATE_FRAGMENT_TESTS_BIT, VK_DEPENDENCY_BY_REGION_BIT, 0, nullptr, 0,
                       nullptr, 0, nullptr);
  vkCmdEndRenderPass(commands);
}

void set_area(VkCommandBuffer commands, int left, PixelSize size) {
  const VkViewport viewport{static_cast<float>(left),        0, static_cast<float>(size.width),
                            static_cast<float>(size.height), 0, 1};
  const VkRect2D scissor{{left, 0}, extent_of(size)};
  vkCmdSetViewport(commands, 0, 1, &viewport);
  vkCmdSetScissor(commands, 0, 1, &scissor);
}

}  // namespace toco::scene

// Two workloads as compute shaders written by hand, on bare Vulkan.
//
//   gpu_peer VARIANT TICKS    prints what the workload reports on the last of TICKS ticks
//   gpu_peer                  prints the device's name, and then the variants
//
// As a game would, it submits each tick by itself and keeps three under way.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <span>
#include <string_view>

#include "runtime/vulkan/device.h"
#include "vm/error.h"

namespace toco::vulkan {
namespace {

constexpr std::uint32_t particles_columns[] = {
#include "particles_columns.comp.inc"
};
constexpr std::uint32_t particles_fours[] = {
#include "particles_fours.comp.inc"
};
constexpr std::uint32_t particles_packed[] = {
#include "particles_packed.comp.inc"
};
constexpr std::uint32_t mandelbrot[] = {
#include "mandelbrot.comp.inc"
};

using Size = std::array<std::uint32_t, 2>;

struct Variant {
  std::string_view name;
  std::span<const std::uint32_t> code;
  Size items;
  Size group;
  std::size_t words;        ///< Of the state.
  std::int32_t first_tick;  ///< -1 if the shader makes the initial state, which is otherwise zeros.
  bool (*is_summed)(std::size_t word);
};

constexpr std::uint32_t particles = 1'000'000;
constexpr std::uint32_t side = 512;

constexpr Variant columns(std::string_view name, std::uint32_t group) {
  return {name,
          particles_columns,
          {particles, 1},
          {group, 1},
          std::size_t{7} * particles,
          -1,
          [](std::size_t word) { return word < std::size_t{3} * particles; }};
}
constexpr Variant fours(std::string_view name, std::uint32_t group) {
  Variant variant = columns(name, group);
  variant.code = particles_fours;
  variant.items[0] /= 4;
  return variant;
}
constexpr Variant packed(std::string_view name, std::uint32_t group) {
  return {name,
          particles_packed,
          {particles, 1},
          {group, 1},
          std::size_t{8} * particles,
          -1,
          [](std::size_t word) { return word % 8 < 3; }};
}
constexpr Variant tiled(std::string_view name, Size group) {
  return {
      name, mandelbrot, {side, side}, group, std::size_t{side} * side, 0, [](std::size_t) { return true; }};
}

constexpr Variant variants[] = {
    columns("particles/columns-64", 64), columns("particles/columns-256", 256),
    fours("particles/fours-64", 64),     fours("particles/fours-256", 256),
    packed("particles/packed-64", 64),   packed("particles/packed-256", 256),
    tiled("mandelbrot/8x8", {8, 8}),     tiled("mandelbrot/16x16", {16, 16}),
    tiled("mandelbrot/4x16", {4, 16}),
};

/// A variant's pipeline, bound to its state.
class Shader {
 public:
  Shader(VkDevice device, const Variant& variant, VkBuffer state) : variant_(&variant) {
    describe(device);
    compile(device);
    bind(device, state);
  }

  void dispatch(VkCommandBuffer commands, std::int32_t tick) const {
    const auto groups = [&](std::size_t axis) {
      return (variant_->items.at(axis) - 1) / variant_->group.at(axis) + 1;
    };
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline_.get());
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout_.get(), 0, 1, &set_, 0, nullptr);
    vkCmdPushConstants(commands, layout_.get(), VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof tick, &tick);
    vkCmdDispatch(commands, groups(0), groups(1), 1);
  }

 private:
  void describe(VkDevice device) {
    const VkDescriptorSetLayoutBinding binding{0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1,
                                               VK_SHADER_STAGE_COMPUTE_BIT};
    const VkDescriptorSetLayoutCreateInfo set{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                              .bindingCount = 1,
                                              .pBindings = &binding};
    set_layout_ =
        make(device, vkCreateDescriptorSetLayout, vkDestroyDescriptorSetLayout, set, "describe a set");
    const VkPushConstantRange tick{VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof(std::int32_t)};
    const VkPipelineLayoutCreateInfo layout{.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                            .setLayoutCount = 1,
                                            .pSetLayouts = set_layout_.address(),
                                            .pushConstantRangeCount = 1,
                                            .pPushConstantRanges = &tick};
    layout_ = make(device, vkCreatePipelineLayout, vkDestroyPipelineLayout, layout, "describe a pipeline");
  }

  void compile(VkDevice device) {
    const VkShaderModuleCreateInfo source{.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                          .codeSize = variant_->code.size_bytes(),
                                          .pCode = variant_->code.data()};
    const auto module = make(device, vkCreateShaderModule, vkDestroyShaderModule, source, "load a shader");
    const std::array<VkSpecializationMapEntry, 2> axes{{{0, 0, 4}, {1, 4, 4}}};
    const VkSpecializationInfo group{2, axes.data(), sizeof(Size), variant_->group.data()};
    const VkComputePipelineCreateInfo info{
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                  .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                  .module = module.get(),
                  .pName = "main",
                  .pSpecializationInfo = &group},
        .layout = layout_.get()};
    VkPipeline pipeline = VK_NULL_HANDLE;
    check(vkCreateComputePipelines(device, VK_NULL_HANDLE, 1, &info, nullptr, &pipeline), "compile a shader");
    pipeline_ = {device, pipeline, vkDestroyPipeline};
  }

  void bind(VkDevice device, VkBuffer state) {
    const VkDescriptorPoolSize size{VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1};
    const VkDescriptorPoolCreateInfo pool{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                          .maxSets = 1,
                                          .poolSizeCount = 1,
                                          .pPoolSizes = &size};
    pool_ = make(device, vkCreateDescriptorPool, vkDestroyDescriptorPool, pool, "create a descriptor pool");
    const VkDescriptorSetAllocateInfo set{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                          .descriptorPool = pool_.get(),
                                          .descriptorSetCount = 1,
                                          .pSetLayouts = set_layout_.address()};
    check(vkAllocateDescriptorSets(device, &set, &set_), "allocate a descriptor set");
    const VkDescriptorBufferInfo whole{state, 0, VK_WHOLE_SIZE};
    const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                     .dstSet = set_,
                                     .descriptorCount = 1,
                                     .descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                                     .pBufferInfo = &whole};
    vkUpdateDescriptorSets(device, 1, &write, 0, nullptr);
  }

  const Variant* variant_;
  Handle<VkDescriptorSetLayout> set_layout_;
  Handle<VkPipelineLayout> layout_;
  Handle<VkPipeline> pipeline_;
  Handle<VkDescriptorPool> pool_;
  VkDescriptorSet set_ = VK_NULL_HANDLE;
};

/// Makes what was written so far visible to the stage `before`.
void barrier(VkCommandBuffer commands, VkPipelineStageFlags before) {
  const VkMemoryBarrier memory{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, VK_ACCESS_MEMORY_WRITE_BIT,
                               VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT};
  vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT | VK_PIPELINE_STAGE_TRANSFER_BIT,
                       before, 0, 1, &memory, 0, nullptr, 0, nullptr);
}

/// An output reads the state at the start of its tick, so the checksum is that after `ticks - 1` updates.
std::uint32_t run(const Device& device, const Variant& variant, std::int32_t ticks) {
  const VkDeviceSize bytes = variant.words * sizeof(std::uint32_t);
  const Buffer state(device, bytes,
                     VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_SRC_BIT |
                         VK_BUFFER_USAGE_TRANSFER_DST_BIT,
                     Buffer::Place::Device);
  const Buffer result(device, bytes, VK_BUFFER_USAGE_TRANSFER_DST_BIT, Buffer::Place::Download);
  const Shader shader(device.get(), variant, state.get());
  std::array<Commands, 3> ring{Commands(device), Commands(device), Commands(device)};

  vkCmdFillBuffer(ring[0].begin(), state.get(), 0, bytes, 0);
  ring[0].submit();
  for (std::int32_t tick = variant.first_tick; tick < ticks - 1; ++tick) {
    Commands& commands = ring.at((tick + 2) % ring.size());
    VkCommandBuffer recording = commands.begin();
    barrier(recording, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT);
    shader.dispatch(recording, tick);
    commands.submit();
  }
  VkCommandBuffer recording = ring[0].begin();
  barrier(recording, VK_PIPELINE_STAGE_TRANSFER_BIT);
  const VkBufferCopy whole{0, 0, bytes};
  vkCmdCopyBuffer(recording, state.get(), result.get(), 1, &whole);
  barrier(recording, VK_PIPELINE_STAGE_HOST_BIT);
  ring[0].submit();
  ring[0].wait();

  const auto* words = reinterpret_cast<const std::uint32_t*>(result.data());
  std::uint32_t checksum = 0;
  for (std::size_t k = 0; k < variant.words; ++k) checksum += variant.is_summed(k) ? words[k] : 0;
  return checksum;
}

void run(std::span<char*> arguments) {
  const Instance instance;
  const Device device(instance);
  if (arguments.empty()) {
    fmt::print("{}\n", device.properties().deviceName);
    for (const Variant& variant : variants) fmt::print("{}\n", variant.name);
    return;
  }
  const Variant* variant = std::ranges::find(variants, std::string_view(arguments[0]), &Variant::name);
  const int ticks = arguments.size() == 2 ? std::atoi(arguments[1]) : 0;
  if (variant == std::end(variants) || ticks < 1) throw Error("usage: gpu_peer [VARIANT TICKS]");
  fmt::print("{}\n", run(device, *variant, ticks));
}

}  // namespace
}  // namespace toco::vulkan

int main(int argc, char** argv) {
  try {
    toco::vulkan::run({argv + 1, argv + argc});
  } catch (const std::exception& error) {
    fmt::print(stderr, "error: {}\n", error.what());
    return 1;
  }
}

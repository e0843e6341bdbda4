// glslang, SPIRV-Tools and SPIRV-Cross. Their headers stay behind this one. Any thread may call these.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace toco::spirv {

enum class ShaderStage : std::uint8_t { Compute, Fragment };

/// Validated SPIR-V for Vulkan 1.1. The first call in a process takes about a seventh of a second.
/// @throws std::logic_error, with the source, if either tool refuses it.
std::vector<std::uint32_t> compile_glsl(const std::string& glsl, ShaderStage stage);

std::string disassemble(std::span<const std::uint32_t> code);

struct BufferBlock {
  std::string name;
  bool writes = false;
};

/// A shader's storage buffers, which have the bindings from 1 on, in that order.
std::vector<BufferBlock> reflect_buffers(std::span<const std::uint32_t> code);

enum class Language : std::uint8_t { Msl, Hlsl };

/// The shader in another language, or a comment that says why there is none.
std::string translate(std::span<const std::uint32_t> code, Language language);

}  // namespace toco::spirv

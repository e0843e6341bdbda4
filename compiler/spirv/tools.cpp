#include "compiler/spirv/tools.h"

#include <fmt/core.h>
#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>
#include <spirv_cross_c.h>

#include <memory>
#include <mutex>
#include <spirv-tools/libspirv.hpp>
#include <stdexcept>

namespace toco::spirv {
namespace {

constexpr spv_target_env environment = SPV_ENV_VULKAN_1_1;

[[noreturn]] void refuse(std::string_view tool, std::string_view log, const std::string& glsl) {
  throw std::logic_error(fmt::format("compiler bug: {} refuses a shader:\n{}\n{}", tool, log, glsl));
}

void validate(const std::vector<std::uint32_t>& code, const std::string& glsl) {
  spvtools::SpirvTools tools(environment);
  std::string log;
  tools.SetMessageConsumer(
      [&](spv_message_level_t, const char*, const spv_position_t&, const char* message) { log += message; });
  if (!tools.Validate(code)) refuse("SPIRV-Tools", log, glsl);
}

/// A shader as SPIRV-Cross has read it.
class Cross {
 public:
  Cross(std::span<const std::uint32_t> code, spvc_backend backend) {
    spvc_context made = nullptr;
    if (spvc_context_create(&made) != SPVC_SUCCESS) throw std::bad_alloc();
    context_.reset(made);
    spvc_parsed_ir parsed = nullptr;
    require(spvc_context_parse_spirv(made, code.data(), code.size(), &parsed));
    require(
        spvc_context_create_compiler(made, backend, parsed, SPVC_CAPTURE_MODE_TAKE_OWNERSHIP, &compiler_));
  }

  [[nodiscard]] spvc_compiler compiler() const { return compiler_; }
  [[nodiscard]] std::string error() const { return spvc_context_get_last_error_string(context_.get()); }
  void require(spvc_result result) const {
    if (result != SPVC_SUCCESS) throw std::logic_error("compiler bug: SPIRV-Cross fails: " + error());
  }

 private:
  std::unique_ptr<spvc_context_s, void (*)(spvc_context)> context_{nullptr, spvc_context_destroy};
  spvc_compiler compiler_ = nullptr;
};

}  // namespace

std::vector<std::uint32_t> compile_glsl(const std::string& glsl, ShaderStage stage) {
  static std::once_flag started;
  std::call_once(started, [] { glslang::InitializeProcess(); });
  const EShLanguage language = stage == ShaderStage::Compute ? EShLangCompute : EShLangFragment;
  const auto rules = static_cast<EShMessages>(EShMsgSpvRules | EShMsgVulkanRules);
  const char* source = glsl.c_str();
  glslang::TShader shader(language);
  shader.setStrings(&source, 1);
  shader.setEnvInput(glslang::EShSourceGlsl, language, glslang::EShClientVulkan, 100);
  shader.setEnvClient(glslang::EShClientVulkan, glslang::EShTargetVulkan_1_1);
  shader.setEnvTarget(glslang::EShTargetSpv, glslang::EShTargetSpv_1_3);
  if (!shader.parse(GetDefaultResources(), 450, false, rules)) refuse("glslang", shader.getInfoLog(), glsl);
  glslang::TProgram program;
  program.addShader(&shader);
  if (!program.link(rules)) refuse("glslang", program.getInfoLog(), glsl);
  std::vector<std::uint32_t> code;
  glslang::GlslangToSpv(*program.getIntermediate(language), code);
  validate(code, glsl);
  return code;
}

std::string disassemble(std::span<const std::uint32_t> code) {
  std::string text;
  spvtools::SpirvTools(environment)
      .Disassemble(code.data(), code.size(), &text,
                   SPV_BINARY_TO_TEXT_OPTION_FRIENDLY_NAMES | SPV_BINARY_TO_TEXT_OPTION_INDENT);
  return text;
}

std::vector<BufferBlock> reflect_buffers(std::span<const std::uint32_t> code) {
  const Cross cross(code, SPVC_BACKEND_NONE);
  spvc_resources resources = nullptr;
  cross.require(spvc_compiler_create_shader_resources(cross.compiler(), &resources));
  const spvc_reflected_resource* list = nullptr;
  std::size_t count = 0;
  cross.require(
      spvc_resources_get_resource_list_for_type(resources, SPVC_RESOURCE_TYPE_STORAGE_BUFFER, &list, &count));
  std::vector<BufferBlock> blocks(count);
  for (const spvc_reflected_resource& buffer : std::span(list, count)) {
    const unsigned binding = spvc_compiler_get_decoration(cross.compiler(), buffer.id, SpvDecorationBinding);
    blocks.at(binding - 1) = {spvc_compiler_get_name(cross.compiler(), buffer.base_type_id),
                              spvc_compiler_has_member_decoration(cross.compiler(), buffer.base_type_id, 0,
                                                                  SpvDecorationNonWritable) == SPVC_FALSE};
  }
  return blocks;
}

std::string translate(std::span<const std::uint32_t> code, Language language) {
  constexpr unsigned msl_version = SPVC_MAKE_MSL_VERSION(2, 3, 0);
  constexpr unsigned shader_model = 62;
  const bool to_msl = language == Language::Msl;
  const Cross cross(code, to_msl ? SPVC_BACKEND_MSL : SPVC_BACKEND_HLSL);
  spvc_compiler_options options = nullptr;
  cross.require(spvc_compiler_create_compiler_options(cross.compiler(), &options));
  cross.require(spvc_compiler_options_set_uint(
      options, to_msl ? SPVC_COMPILER_OPTION_MSL_VERSION : SPVC_COMPILER_OPTION_HLSL_SHADER_MODEL,
      to_msl ? msl_version : shader_model));
  cross.require(spvc_compiler_install_compiler_options(cross.compiler(), options));
  const char* text = nullptr;
  if (spvc_compiler_compile(cross.compiler(), &text) == SPVC_SUCCESS) return text;
  return fmt::format("// SPIRV-Cross cannot say this in {}: {}\n", to_msl ? "MSL" : "HLSL", cross.error());
}

}  // namespace toco::spirv

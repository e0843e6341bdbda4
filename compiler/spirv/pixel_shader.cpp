#include "compiler/spirv/pixel_shader.h"

#include <algorithm>

#include "compiler/ir/analysis.h"
#include "compiler/ir/deep_stack.h"
#include "compiler/spirv/body.h"
#include "compiler/spirv/tools.h"

namespace toco::spirv {
namespace {

using Header = toco::Shader::Header;

constexpr ir::FunctionId only{0};
constexpr std::size_t pixel_params = 4;

/// Layouts and origins depend on the rest of the program, and so are left out.
std::uint64_t hash_of(const ir::Function& function) {
  std::uint64_t hash = 0;
  const auto mix = [&](std::uint64_t word) {
    hash = (hash + word + 1) * 0x9e3779b97f4a7c15;
    hash ^= hash >> 29;
  };
  for (const ir::Node& node : function.nodes) {
    for (const std::uint64_t word :
         {ir::index_of(node.op), ir::index_of(node.type), ir::index_of(node.body), node.imm})
      mix(word);
    for (const ir::NodeId operand : node.operands) mix(ir::index_of(operand));
  }
  for (const ir::Body& body : function.bodies) {
    for (const ir::NodeId result : body.results) mix(ir::index_of(result));
  }
  return hash;
}

toco::Shader::Signature signature_of(const ir::Function& function) {
  const ir::Nodes& params = function[ir::root_body].params;
  const auto arrays = static_cast<std::size_t>(
      std::ranges::count_if(params, [&](ir::NodeId id) { return function[id].is_ref(); }));
  return {hash_of(function), params.size() - pixel_params - arrays, arrays};
}

void bind_parameters(const ir::Function& function, std::size_t arrays, ShaderText& text, BodyWriter& writer) {
  const ir::Nodes& params = function[ir::root_body].params;
  for (std::size_t axis = 0; axis < 2; ++axis) {
    const char name = "xy"[axis];
    const auto field = [&](std::size_t offset, std::string_view stem) {
      return text.uniform(offset + axis * sizeof(std::int32_t), Scalar::I32,
                          fmt::format("{}_{}", stem, name));
    };
    writer.define(params[axis],
                  fmt::format("int(gl_FragCoord.{}) - {}", name, field(offsetof(Header, origin), "origin")));
    writer.define(params[2 + axis], field(offsetof(Header, size), "size"));
  }
  for (std::uint32_t k = 0; k < arrays; ++k) {
    // Bindings go by name, and only to buffers that have been mentioned.
    const Slot slot{k, fmt::format("in{:02}", k)};
    text.load({slot, std::array{Scalar::U32}}, "0");
    writer.bind_array(params[pixel_params + k], slot);
  }
  for (std::size_t k = 0; pixel_params + arrays + k < params.size(); ++k) {
    const ir::NodeId id = params[pixel_params + arrays + k];
    writer.define(
        id, text.uniform(kernels::value_offset(arrays, k), function[id].type, fmt::format("value{}", k)));
  }
}

// A driver that has used up its cap ends every later loop after one trip. It counts for several pixels
// together, so their own fuel cannot tell.
void mark_if_cut_short(Code& code, const std::string& one) {
  code.line("int probe = 0;");
  code.line("for (int trip = 0; trip < 3 * {}; ++trip) probe = probe * 3 + 1;", one);
  code.line("float check = float((int(gl_FragCoord.x) ^ int(gl_FragCoord.y)) >> 3 & 1);");
  code.line("if (fuel < 0 || probe != 13) color = vec4(check, 0.0, check, 1.0);");
}

std::string write(const ir::Module& module, std::size_t arrays, ShaderText& text) {
  const ir::Function& function = module.functions[only];
  const schedule::Schedule plan = schedule::plan(module, function);
  const Schedules schedules = [&](ir::FunctionId) -> const schedule::Schedule& { return plan; };
  Context context{module, schedules, text};
  if (function.bodies.size() > 1) {
    context.burn = text.uniform(offsetof(Header, one), Scalar::I32, "one");
    text.define(fmt::format("int fuel = {};\n", kernels::fuel_steps));
  }
  Code code;
  code.line("layout(location = 0) out vec4 color;\n");
  code.open("void main()");
  BodyWriter writer(context, only, code);
  bind_parameters(function, arrays, text, writer);
  const Names parts = writer.run(ir::root_body, {});
  code.line("vec4 plain = vec4({}, {}, {}, {});", parts[0], parts[1], parts[2], parts[3]);
  code.line("plain = clamp(mix(plain, vec4(0.0), isnan(plain)), 0.0, 1.0) * unpackUnorm4x8({}).wzyx;",
            text.uniform(offsetof(Header, tint), Scalar::U32, "tint"));
  code.line("color = vec4(plain.rgb * plain.a, plain.a);");
  if (!context.burn.empty()) mark_if_cut_short(code, context.burn);
  code.close();
  return text.finish(code.text());
}

}  // namespace

PixelShader::PixelShader(ir::Module module)
    : Shader(signature_of(module.functions[only])), module_(std::move(module)) {}

std::string PixelShader::glsl() const {
  ShaderText text;
  return write(module_, signature().arrays, text);
}

const toco::Shader::Code& PixelShader::code() const {
  std::call_once(compiled_, [&] {
    ir::on_deep_stack([&] {
      ShaderText text;
      code_.spirv = compile_glsl(write(module_, signature().arrays, text), ShaderStage::Fragment);
      code_.needs = text.needs();
    });
  });
  return code_;
}

}  // namespace toco::spirv

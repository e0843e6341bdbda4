#include "compiler/spirv/pixel_shader.h"

#include <algorithm>

#include "compiler/ir/analysis.h"
#include "compiler/ir/deep_stack.h"
#include "compiler/spirv/body.h"
#include "compiler/spirv/tools.h"

namespace toco::spirv {
namespace {

using Header = toco::Shader::Header;
using Stage = toco::Shader::Stage;

constexpr ir::FunctionId only{0};
constexpr std::size_t pixel_params = 4;
/// The leaves of a `vec4`, in their order.
constexpr std::string_view components = "wxyz";

/// How many parameters come before those that it captures.
std::size_t given_params(Stage stage) {
  return pixel_params + (stage == Stage::Pixel ? 0 : 4 * interface_of(stage).inputs + 1);
}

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

toco::Shader::Signature signature_of(const ir::Function& function, Stage stage) {
  const auto captured = std::span(function[ir::root_body].params).subspan(given_params(stage));
  const auto arrays = static_cast<std::size_t>(
      std::ranges::count_if(captured, [&](ir::NodeId id) { return function[id].is_ref(); }));
  return {hash_of(function) + ir::index_of(stage), captured.size() - arrays, arrays, stage};
}

void bind_parameters(const ir::Function& function, const toco::Shader::Signature& signature, ShaderText& text,
                     BodyWriter& writer) {
  const ir::Nodes& params = function[ir::root_body].params;
  const std::size_t given = given_params(signature.stage);
  const std::size_t arrays = signature.arrays;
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
    writer.bind_array(params[given + k], slot);
  }
  for (std::size_t k = 0; given + arrays + k < params.size(); ++k) {
    const ir::NodeId id = params[given + arrays + k];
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
  code.line("if (fuel < 0 || probe != 13) output0 = vec4(check, 0.0, check, 1.0);");
}

void write_pixel(const Names& parts, ShaderText& text, Code& code) {
  code.line("vec4 plain = vec4({}, {}, {}, {});", parts[0], parts[1], parts[2], parts[3]);
  code.line("plain = clamp(mix(plain, vec4(0.0), isnan(plain)), 0.0, 1.0) * unpackUnorm4x8({}).wzyx;",
            text.uniform(offsetof(Header, tint), Scalar::U32, "tint"));
  code.line("output0 = vec4(plain.rgb * plain.a, plain.a);");
}

/// What reading the grid of pictures gives. It has no length, since only the runtime knows their sizes.
std::string read_picture(const ir::Function& function, const ir::Node& node, Stage stage, ShaderText& text,
                         BodyWriter& writer) {
  if (node.op != ir::Op::Item) return "0";
  const ir::Node& picture = function[node.operands.back()];
  if (node.operands.size() != 4 || picture.op != ir::Op::Const || picture.imm >= interface_of(stage).pictures)
    return "0.0";
  const std::string name = fmt::format("picture{}", picture.imm);
  if (text.lacks(name))
    text.define(fmt::format("layout(set = 1, binding = {}) uniform sampler2D {};\n", picture.imm + 1, name));
  return fmt::format("texture({}, intBitsToFloat(ivec2({}, {}))).{}", name, writer.name(node.operands[1]),
                     writer.name(node.operands[2]), components[node.imm]);
}

void bind_stage(const ir::Function& function, Stage stage, ShaderText& text, BodyWriter& writer) {
  const ir::Nodes& params = function[ir::root_body].params;
  for (std::size_t k = 0; k < interface_of(stage).inputs; ++k) {
    text.define(fmt::format("layout(location = {0}) in vec4 input{0};\n", k));
    for (std::size_t leaf = 0; leaf < 4; ++leaf) {
      const bool is_normal = stage == Stage::Surface && k == 1 && components[leaf] != 'w';
      writer.define(params[pixel_params + 4 * k + leaf],
                    fmt::format("input{}.{}{}", k, components[leaf],
                                is_normal ? " * (gl_FrontFacing ? 1.0 : -1.0)" : ""));
    }
  }
  // A mesh's vertex shader has two more outputs, and each must have its input.
  if (stage == Stage::Surface)
    text.define("layout(location = 6) in vec3 relative;\nlayout(location = 7) in vec4 tangent;\n");
  writer.special = [&, stage, pictures = params[given_params(stage) - 1]](ir::NodeId id) {
    const ir::Node& node = function[id];
    if (info(node.op).kind != ir::OpClass::Reader || node.operands[0] != pictures) return false;
    writer.define(id, read_picture(function, node, stage, text, writer));
    return true;
  };
}

/// Outputs are kept within what a 16-bit float holds.
void write_stage(const Names& parts, Stage stage, Code& code) {
  for (std::size_t k = 0; k < interface_of(stage).outputs; ++k) {
    code.line("output{} = vec4({}, {}, {}, {});", k, parts[4 * k + 1], parts[4 * k + 2], parts[4 * k + 3],
              parts[4 * k]);
    code.line("output{0} = clamp(mix(output{0}, vec4(0.0), isnan(output{0})), -6e4, 6e4);", k);
  }
  if (parts.back() != "true")
    code.line("if (!{}) {};", parts.back(), stage == Stage::Surface ? "discard" : "output0 = vec4(0.0)");
}

std::string write(const ir::Module& module, const toco::Shader::Signature& signature, ShaderText& text) {
  const ir::Function& function = module.functions[only];
  const schedule::Schedule plan = schedule::plan(module, function);
  const Schedules schedules = [&](ir::FunctionId) -> const schedule::Schedule& { return plan; };
  Context context{module, schedules, text};
  if (function.bodies.size() > 1) {
    context.burn = text.uniform(offsetof(Header, one), Scalar::I32, "one");
    text.define(fmt::format("int fuel = {};\n", kernels::fuel_steps));
  }
  Code code;
  for (std::size_t k = 0; k < interface_of(signature.stage).outputs; ++k)
    code.line("layout(location = {0}) out vec4 output{0};\n", k);
  code.open("void main()");
  BodyWriter writer(context, only, code);
  bind_parameters(function, signature, text, writer);
  if (signature.stage == Stage::Pixel) {
    write_pixel(writer.run(ir::root_body, {}), text, code);
  } else {
    bind_stage(function, signature.stage, text, writer);
    write_stage(writer.run(ir::root_body, {}), signature.stage, code);
  }
  if (!context.burn.empty()) mark_if_cut_short(code, context.burn);
  code.close();
  return text.finish(code.text());
}

}  // namespace

PixelShader::PixelShader(ir::Module module, Stage stage)
    : Shader(signature_of(module.functions[only], stage)), module_(std::move(module)) {}

std::string PixelShader::glsl() const {
  ShaderText text;
  return write(module_, signature(), text);
}

const toco::Shader::Code& PixelShader::code() const {
  std::call_once(compiled_, [&] {
    ir::on_deep_stack([&] {
      ShaderText text;
      code_.spirv = compile_glsl(write(module_, signature(), text), ShaderStage::Fragment);
      code_.needs = text.needs();
    });
  });
  return code_;
}

}  // namespace toco::spirv

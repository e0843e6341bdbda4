// `shader(f)` and `stage_shader(stage, f)`. vm/shader.h describes the handle.
#include <fmt/core.h>

#include <algorithm>

#include "compiler/specialize/lift.h"
#include "compiler/specialize/specializer.h"
#include "compiler/spirv/pixel_shader.h"

namespace toco::specialize {
namespace {

/// Drivers take minutes over more.
constexpr std::size_t max_shader_nodes = 100'000;

ir::NodeId array_of(ir::Builder& b, Scalar type, const ir::Nodes& items) {
  ir::Node array{.op = ir::Op::Literal, .type = Scalar::Ref, .layout = b.module().layout({type})};
  for (const ir::NodeId item : items) array.operands.insert(array.operands.end(), {b.boolean(true), item});
  return b.add(std::move(array));
}

void check_fit(const Lifted& lifted, ir::OriginId call, Reporter& reporter) {
  if (lifted.refused) {
    reporter.report(*lifted.refused != ir::OriginId{} ? *lifted.refused : call, DiagCode::NotForGpu,
                    "a shader cannot make or choose an array or a text for each pixel, but this does",
                    "make it outside the shader and read its numbers with `xs[i]`, or use `loop` or `fold`");
    throw Failed{};
  }
  const auto limit = [&](std::size_t count, std::size_t most, std::string_view what, std::string fix) {
    if (count <= most) return;
    reporter.fail(DiagCode::NotForGpu,
                  fmt::format("this shader has {} {}, and the limit is {}", count, what, most),
                  std::move(fix));
  };
  limit(lifted.arrays.size(), Shader::max_arrays, "arrays from outside",
        "join some into one array of records");
  limit(lifted.words.size() / 2, kernels::max_values, "numbers from outside", "put them in an array");
  limit(lifted.module.functions.begin()->nodes.size(), max_shader_nodes, "operations",
        "use `loop` or `fold` in place of repeated calls");
}

/// The first two arguments of a shader's function.
std::vector<const Value*> pixel_and_size(ir::Builder& b, Values& values, ir::BodyId body) {
  const ir::Nodes indices = b.function()[body].params;
  const auto vector = [&](std::size_t first, float offset) {
    const auto part = [&](std::size_t k) {
      return values.scalar(
          b.op(ir::Op::Add, {b.convert(indices[k], Scalar::F32), b.constant(Scalar::F32, to_word(offset))}));
    };
    return values.record({{"x", part(first)}, {"y", part(first + 1)}});
  };
  return {vector(0, 0.5F), vector(2, 0)};
}

/// Moves the function into the program's shaders, and gives the two words of its id.
ir::Nodes add_shader(ir::Builder& b, Lifted& lifted, Shader::Stage stage, Reporter& reporter) {
  check_fit(lifted, b.origin, reporter);
  auto code = std::make_shared<const spirv::PixelShader>(std::move(lifted.module), stage);
  const std::uint64_t id = code->signature().id;
  std::vector<std::shared_ptr<const Shader>>& known = b.module().info.shaders;
  if (std::ranges::none_of(known, [&](const auto& other) { return other->signature().id == id; }))
    known.push_back(std::move(code));
  return {b.constant(Scalar::U32, id & 0xffffffff), b.constant(Scalar::U32, id >> 32)};
}

/// The leaves of a handle whose first words are `words`.
ir::Nodes handle_of(ir::Builder& b, const Lifted& lifted, ir::Nodes words) {
  words.insert(words.end(), lifted.words.begin(), lifted.words.end());
  ir::Nodes arrays = lifted.arrays;
  arrays.insert(arrays.begin(), array_of(b, Scalar::U32, words));
  return {b.i32(0), array_of(b, Scalar::Ref, arrays)};
}

}  // namespace

const Type* Specializer::shader_type() {
  if (shader_type_ == nullptr) {
    const Type* arrays = types_.array(types_.array(types_.scalar(Scalar::U32)));
    shader_type_ =
        values_.shapes.of(types_.enumeration(std::string(Shader::type_name), {{"(opaque)", arrays}}))->type;
  }
  return shader_type_;
}

/// Red, green, blue and opacity. An absent colour is clear.
ir::Nodes Specializer::pixel_color(const Signal& result) {
  const Value& color = *result.value;
  const Type* number = types_.scalar(Scalar::F32);
  const bool is_record = color.kind == Value::Kind::Record;
  const bool has_alpha = is_record && color.field("a") != nullptr;
  ir::Nodes parts;
  for (const std::string_view name : {"r", "g", "b", "a"}) {
    const Value* part = name == "a" && !has_alpha ? values_.integer(1)
                        : is_record               ? color.field(name)
                                                  : nullptr;
    if (part == nullptr) {
      reporter_.fail(DiagCode::TypeMismatch,
                     "the function of `shader` must give a colour, but gives " + describe(*color.shape),
                     "give `draw.rgb(r, g, b)`, or any record of f32s with `r`, `g`, `b` and perhaps `a`");
    }
    parts.push_back(convert(part, number, fmt::format("the `{}` of a shader's colour", name))[0]);
  }
  parts.back() = b_.select(result.presence.node, parts.back(), b_.zero(Scalar::F32));
  return parts;
}

Signal Specializer::shader(const Signal& function, const Context& context) {
  const ir::BodyId body = b_.open(context.body, ir::Nodes(4, b_.i32(pixel_bound)));
  const ir::Nodes color =
      pixel_color(apply(function, pixel_and_size(b_, values_, body), inside(context, body)));
  Lifted lifted = lift(b_, body, color);
  ir::Nodes id = add_shader(b_, lifted, Shader::Stage::Pixel, reporter_);
  if (trace_ != nullptr && trace_->tagged)
    id = {b_.constant(Scalar::U32, ir::index_of(body)), b_.convert(item_of(context.body), Scalar::U32)};
  return constant(values_.typed(shader_type(), handle_of(b_, lifted, id)));
}

Signal Specializer::stage_shader(const Signals& operands, const Context& context) {
  const Value& number = *operands[0].value;
  if (number.kind != Value::Kind::Integer || (number.integer != 1 && number.integer != 2)) {
    reporter_.fail(DiagCode::NotConstant, "a shader's stage must be the literal 1 or 2",
                   "use `scene.surface` or `post.effect`");
  }
  const auto stage = static_cast<Shader::Stage>(number.integer);
  const spirv::StageInterface shape = spirv::interface_of(stage);
  const Type* f32 = types_.scalar(Scalar::F32);
  const Type* vec4 = types_.record({{"x", f32}, {"y", f32}, {"z", f32}, {"w", f32}});
  const auto vectors = [&](std::size_t count) {
    std::vector<Field> fields;
    while (fields.size() < count) fields.push_back({std::string(1, "abcdef"[fields.size()]), vec4});
    return types_.record(std::move(fields));
  };

  std::vector<Scalar> params(4 * shape.inputs, Scalar::F32);
  params.push_back(Scalar::Ref);
  const ir::BodyId body = b_.open(context.body, ir::Nodes(4, b_.i32(pixel_bound)), params);
  const ir::Nodes given(b_.function()[body].params.begin() + 4, b_.function()[body].params.end());
  std::vector<const Value*> arguments = pixel_and_size(b_, values_, body);
  arguments.push_back(values_.typed(vectors(shape.inputs), std::span(given).first(4 * shape.inputs)));
  arguments.push_back(values_.typed(types_.array(vec4, 3), std::span(given).last(1)));
  const Signal result = apply(operands[1], arguments, inside(context, body));

  ir::Nodes results = convert(result.value, vectors(shape.outputs), "what a stage's shader gives");
  results.push_back(result.presence.node);
  Lifted lifted = lift(b_, body, results);
  const ir::Nodes id = add_shader(b_, lifted, stage, reporter_);
  return constant(values_.typed(shader_type(), handle_of(b_, lifted, id)));
}

}  // namespace toco::specialize

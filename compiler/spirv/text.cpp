#include "compiler/spirv/text.h"

#include <fmt/format.h>

#include <stdexcept>

#include "compiler/spirv/numbers.h"

namespace toco::spirv {

using kernels::Shape;

std::string ShaderText::type(Scalar scalar) {
  if (scalar == Scalar::I64 || scalar == Scalar::U64) needs_ |= kernels::NeedInt64;
  if (scalar == Scalar::F64) needs_ |= kernels::NeedFloat64;
  switch (scalar) {
    case Scalar::Bool: return "bool";
    case Scalar::U8:
    case Scalar::U32: return "uint";
    case Scalar::I32: return "int";
    case Scalar::I64: return "int64_t";
    case Scalar::U64: return "uint64_t";
    case Scalar::F32: return "float";
    case Scalar::F64: return "double";
    case Scalar::Ref: break;
  }
  throw std::logic_error("compiler bug: a shader holds a reference");
}

std::string ShaderText::uniform(std::size_t offset, Scalar scalar, const std::string& name) {
  uniforms_[offset] = type(scalar == Scalar::Bool ? Scalar::U32 : scalar) + " " + name;
  return scalar == Scalar::Bool ? fmt::format("(u.{} != 0u)", name) : "u." + name;
}

std::string ShaderText::length(const Slot& slot) {
  return uniform(kernels::shape_offset(slot.number) + offsetof(Shape, length), Scalar::I32,
                 slot.name + "_length");
}

std::string ShaderText::size(const Slot& slot, std::size_t axis) {
  constexpr std::array names{"_width", "_height", "_depth"};
  return uniform(kernels::shape_offset(slot.number) + offsetof(Shape, sizes) + axis * sizeof(std::int32_t),
                 Scalar::I32, slot.name + names[axis]);
}

std::string ShaderText::locate(const Slot& slot, const Names& coordinates) {
  const std::size_t rank = coordinates.size();
  const std::string name = fmt::format("{}_at{}", slot.name, rank);
  if (lacks(name)) {
    Names params;
    Code code;
    std::string index;
    for (std::size_t axis = rank; axis-- > 0;) {
      const char at = "xyz"[axis];
      const std::string bound = rank == 1 ? length(slot) : size(slot, axis);
      params.insert(params.begin(), fmt::format("int {}", at));
      code.line("  bool has_{0} = uint({0}) < uint({1});", at, bound);
      index = index.empty() ? std::string(1, at) : fmt::format("({} * {} + {})", index, bound, at);
    }
    constexpr std::array tests{"has_x", "has_x && has_y", "has_x && has_y && has_z"};
    define(fmt::format("int {}({}) {{\n{}  int index = {};\n  return {} ? index : -1;\n}}\n", name,
                       fmt::join(params, ", "), code.text(), index, tests[rank - 1]));
  }
  return fmt::format("{}({})", name, fmt::join(coordinates, ", "));
}

/// Among the buffer's elements of this width.
std::string ShaderText::position(const Column& column, const std::string& index, std::size_t width) {
  std::size_t before = 0;
  for (const Scalar scalar : column.layout.first(column.index)) before += size_of(scalar);
  if (before == 0) return index;
  const std::string eighth = uniform(kernels::shape_offset(column.slot.number) + offsetof(Shape, eighth),
                                     Scalar::I32, column.slot.name + "_eighth");
  return fmt::format("{} * {} + {}", eighth, before * 8 / width, index);
}

std::string ShaderText::buffer(const Slot& slot, std::string_view kind, std::string_view element,
                               bool writes) {
  std::string name = fmt::format("{}_{}", slot.name, kind);
  buffers_.try_emplace(name, Buffer{slot.number, std::string(element)}).first->second.writes |= writes;
  return name;
}

std::string ShaderText::element(const Column& column, const std::string& index, bool writes) {
  const std::size_t width = size_of(column.type());
  const std::string at = position(column, index, width);
  if (width == 8) return fmt::format("{}[{}]", buffer(column.slot, "pairs", "uvec2", writes), at);
  if (width == 4) return fmt::format("{}[{}]", buffer(column.slot, "words", "uint", writes), at);
  if (bytes_ == Bytes::InWords)
    return fmt::format("{}[({}) >> 2]", buffer(column.slot, "words", "uint", writes), at);
  needs_ |= kernels::NeedBytes;
  return fmt::format("{}[{}]", buffer(column.slot, "bytes", "uint8_t", writes), at);
}

// Columns start at whole words, so a byte's place in its word follows from its index.
std::string ShaderText::load_bits(const Column& column, const std::string& index) {
  std::string place = element(column, index, false);
  if (size_of(column.type()) != 1) return place;
  return bytes_ == Bytes::Stored ? fmt::format("uint({})", place)
                                 : fmt::format("({} >> (({}) & 3) * 8 & 255u)", place, index);
}

std::string ShaderText::store_bits(const Column& column, const std::string& index, const std::string& bits) {
  const std::string place = element(column, index, true);
  if (size_of(column.type()) != 1) return fmt::format("{} = {};", place, bits);
  if (bytes_ == Bytes::Stored) return fmt::format("{} = uint8_t({});", place, bits);
  return fmt::format("atomicXor({}, ({} ^ {}) << (({}) & 3) * 8);", place, load_bits(column, index), bits,
                     index);
}

std::string ShaderText::from_bits(Scalar scalar, const std::string& bits) {
  const std::string name = type(scalar);
  if (scalar == Scalar::Bool) return fmt::format("({} != 0u)", bits);
  if (scalar == Scalar::F32) return fmt::format("uintBitsToFloat({})", bits);
  if (scalar == Scalar::F64) return fmt::format("packDouble2x32({})", bits);
  const std::string whole = size_of(scalar) == 8 ? fmt::format("packUint2x32({})", bits) : bits;
  return is_signed(scalar) ? fmt::format("{}({})", name, whole) : whole;
}

std::string ShaderText::to_bits(Scalar scalar, const std::string& value) {
  if (scalar == Scalar::F32) return fmt::format("floatBitsToUint({})", value);
  if (scalar == Scalar::F64) return fmt::format("unpackDouble2x32({})", value);
  if (size_of(scalar) == 8) return fmt::format("unpackUint2x32({}({}))", type(Scalar::U64), value);
  return scalar == Scalar::Bool || scalar == Scalar::I32 ? fmt::format("uint({})", value) : value;
}

std::string ShaderText::load(const Column& column, const std::string& index) {
  return from_bits(column.type(), load_bits(column, index));
}

// A buffer always has a first element, even for an empty array.
std::string ShaderText::load_or_zero(const Column& column, const std::string& index) {
  const std::string name = fmt::format("{}_column{}", column.slot.name, column.index);
  if (lacks(name)) {
    define(fmt::format("{0} {1}(int index) {{\n  {0} leaf = {2};\n  return index < 0 ? {3} : leaf;\n}}\n",
                       type(column.type()), name, load(column, "max(index, 0)"),
                       literal(*this, column.type(), 0)));
  }
  return fmt::format("{}({})", name, index);
}

std::string ShaderText::store(const Column& column, const std::string& index, const std::string& value) {
  return store_bits(column, index, to_bits(column.type(), value));
}

std::string ShaderText::quad(const Column& column, const std::string& quad, bool writes) {
  return fmt::format("{}[{}]", buffer(column.slot, "quads", "uvec4", writes), position(column, quad, 16));
}

std::string ShaderText::atomic(const Column& column, const std::string& index) {
  if (column.type() == Scalar::U32) return element(column, index, true);
  return fmt::format("{}[{}]", buffer(column.slot, "ints", "int", true), position(column, index, 4));
}

std::string ShaderText::finish(const std::string& entry) const {
  std::string text = "#version 450\n";
  if ((needs_ & kernels::NeedInt64) != 0)
    text += "#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require\n";
  if ((needs_ & kernels::NeedBytes) != 0) text += "#extension GL_EXT_shader_8bit_storage : require\n";
  if (!uniforms_.empty()) {
    text += "\nlayout(set = 0, binding = 0, std140) uniform Uniforms {\n";
    for (const auto& [offset, member] : uniforms_)
      text += fmt::format("  layout(offset = {}) {};\n", offset, member);
    text += "} u;\n";
  }
  std::size_t binding = 0;
  for (const auto& [name, block] : buffers_) {
    text += fmt::format("layout(set = 0, binding = {}, std430) {}buffer {}_block {{ {} {}[]; }};\n",
                        ++binding, block.writes ? "" : "readonly ", name, block.element, name);
  }
  return text + "\n" + definitions_ + entry;
}

std::map<std::string, std::uint32_t> ShaderText::slots() const {
  std::map<std::string, std::uint32_t> all;
  for (const auto& [name, block] : buffers_) all[name + "_block"] = block.slot;
  return all;
}

}  // namespace toco::spirv

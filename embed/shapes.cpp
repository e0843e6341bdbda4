#include "embed/shapes.h"

#include <algorithm>
#include <utility>

namespace toco::embed {
namespace {

std::size_t aligned(std::size_t offset, std::size_t alignment) {
  return (offset + alignment - 1) / alignment * alignment;
}

/// Lays out a C struct.
struct StructLayout {
  std::size_t end = 0;
  std::size_t alignment = 1;

  /// Gives the new member's offset.
  std::size_t add(std::size_t member_size, std::size_t member_alignment) {
    const std::size_t offset = aligned(end, member_alignment);
    end = offset + member_size;
    alignment = std::max(alignment, member_alignment);
    return offset;
  }
  [[nodiscard]] std::size_t size() const { return std::max<std::size_t>(aligned(end, alignment), 1); }
};

}  // namespace

const Shape& Shapes::of(const Type& type) {
  if (const auto found = known_.find(&type); found != known_.end()) return found->second;
  Shape shape{.type = &type};
  StructLayout layout;
  for (const Field& field : type.fields)
    shape.members.push_back({field.type != nullptr ? &of(*field.type) : nullptr});
  if (type.is_scalar()) {
    layout.add(size_of(type.scalar()), size_of(type.scalar()));
  } else if (type.kind == TypeKind::Record) {
    for (auto& [part, offset] : shape.members) offset = layout.add(part->size, part->alignment);
  } else if (type.kind == TypeKind::Enum) {
    std::size_t size = 0;
    std::size_t alignment = 1;
    for (const auto& [payload, offset] : shape.members) {
      if (payload == nullptr) continue;
      size = std::max(size, payload->size);
      alignment = std::max(alignment, payload->alignment);
    }
    layout.add(sizeof(std::int32_t), alignof(std::int32_t));
    const std::size_t payloads = layout.add(size, alignment);
    for (Shape::Member& member : shape.members) member.offset = payloads;
  } else {
    layout.add(sizeof(void*) + std::max(type.rank, 1) * sizeof(std::size_t), alignof(void*));
    if (type.item != nullptr) shape.item = &of(*type.item);
  }
  shape.size = layout.size();
  shape.alignment = layout.alignment;
  return known_.emplace(&type, std::move(shape)).first->second;
}

PortsShape Shapes::of_ports(const auto& slots) {
  PortsShape all;
  StructLayout layout;
  for (const Slot& slot : slots) {
    const Shape& shape = of(*slot.type);
    const std::size_t present = layout.add(shape.alignment + shape.size, shape.alignment);
    all.ports.push_back({&shape, present, present + shape.alignment});
  }
  all.size = layout.size();
  return all;
}

Shapes::Shapes(const ProgramInfo& info) : inputs_(of_ports(info.inputs)), outputs_(of_ports(info.outputs)) {}

}  // namespace toco::embed

// Where a C compiler puts the parts of the types that compiler/build/library_header.cpp declares.
#pragma once

#include <cstddef>
#include <map>
#include <vector>

#include "vm/program.h"

namespace toco::embed {

/// A text, array or grid in C is a pointer, and then a `size_t` for each dimension. An enum is its case's
/// number as an `int32_t`, and then a union of the payloads. A struct with no members has one `char`.
struct Shape {
  struct Member {
    const Shape* shape = nullptr;  ///< Null for a case with no payload.
    std::size_t offset = 0;
  };

  const Type* type = nullptr;
  std::size_t size = 0;
  std::size_t alignment = 1;
  std::vector<Member> members;  ///< For each of the type's fields or cases.
  const Shape* item = nullptr;
};

/// The struct of all inputs, or of all outputs.
struct PortsShape {
  struct Port {
    const Shape* shape = nullptr;
    std::size_t present = 0;  ///< The offset of its `bool`.
    std::size_t value = 0;
  };

  std::vector<Port> ports;
  std::size_t size = 0;
};

/// The shapes of one program's ports.
class Shapes {
 public:
  explicit Shapes(const ProgramInfo& info);
  Shapes(const Shapes&) = delete;
  Shapes& operator=(const Shapes&) = delete;

  [[nodiscard]] const PortsShape& inputs() const { return inputs_; }
  [[nodiscard]] const PortsShape& outputs() const { return outputs_; }

 private:
  const Shape& of(const Type& type);
  PortsShape of_ports(const auto& slots);

  std::map<const Type*, Shape> known_;
  PortsShape inputs_;
  PortsShape outputs_;
};

}  // namespace toco::embed

// One shader's GLSL as it is written: its statements, and what they turn out to use.
//
// No name or text from a user's program goes into it. The uniform block and the buffers are laid out as
// vm/kernels/description.h says.
#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "vm/kernels/description.h"
#include "vm/scalar.h"

namespace toco::spirv {

/// GLSL expressions that are quick and have no effects: variables, uniforms and literals.
using Names = std::vector<std::string>;

/// The statements of one function.
class Code {
 public:
  template <class... Arguments>
  void line(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    add(fmt::format(format, std::forward<Arguments>(arguments)...));
  }
  /// Starts a block after these words.
  template <class... Arguments>
  void open(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    add(fmt::format(format, std::forward<Arguments>(arguments)...) + " {");
    ++depth_;
  }
  void close() {
    --depth_;
    add("}");
  }
  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  void add(const std::string& statement) { text_.append(2 * depth_, ' ').append(statement).push_back('\n'); }

  std::string text_;
  std::size_t depth_ = 0;
};

/// A slot of the launch, with the name that the shader gives it.
struct Slot {
  std::uint32_t number = 0;
  std::string name;
};

/// One column of the array in a slot.
struct Column {
  const Slot& slot;
  std::span<const Scalar> layout;
  std::size_t index = 0;

  [[nodiscard]] Scalar type() const { return layout[index]; }
};

/// Whether all the columns have 32 bits, so that four items can be moved at once.
inline bool has_quads(std::span<const Scalar> layout) {
  return std::ranges::all_of(layout, [](Scalar column) { return size_of(column) == 4; });
}

/// How columns of bytes are reached.
enum class Bytes : std::uint8_t {
  Stored,   ///< As 8-bit integers, which is quicker.
  InWords,  ///< Within their words, for languages that have no such type.
};

class ShaderText {
 public:
  explicit ShaderText(Bytes bytes = Bytes::Stored) : bytes_(bytes) {}

  /// A `u8` is a `uint` below 256.
  std::string type(Scalar scalar);
  /// Whether `name` has no definition yet. If so, the caller goes on to `define` it.
  bool lacks(const std::string& name) { return defined_.insert(name).second; }
  /// Adds a function or a global, after those that it uses.
  void define(const std::string& text) { definitions_ += text + "\n"; }

  /// A member of the uniform block.
  std::string uniform(std::size_t offset, Scalar scalar, const std::string& name);
  std::string length(const Slot& slot);
  std::string size(const Slot& slot, std::size_t axis);
  /// The index of the item at these coordinates, or -1. One coordinate counts through a whole grid.
  std::string locate(const Slot& slot, const Names& coordinates);

  /// A leaf at an index that is in range.
  std::string load(const Column& column, const std::string& index);
  /// A leaf, or zero at the index -1.
  std::string load_or_zero(const Column& column, const std::string& index);
  /// The statement that stores a leaf.
  std::string store(const Column& column, const std::string& index, const std::string& value);

  /// The same for a leaf's bits, which are a `uvec2` if there are 64 and else a `uint`.
  std::string load_bits(const Column& column, const std::string& index);
  std::string store_bits(const Column& column, const std::string& index, const std::string& bits);
  std::string from_bits(Scalar scalar, const std::string& bits);
  std::string to_bits(Scalar scalar, const std::string& value);
  /// The bits of the `quad`-th four leaves as a `uvec4`, in an array that `has_quads`. Its spare room counts.
  std::string quad(const Column& column, const std::string& quad, bool writes);
  /// An `i32` or `u32` leaf, as the first argument of an atomic function.
  std::string atomic(const Column& column, const std::string& index);

  /// The whole shader: all that was used, then `entry`, which has `main` and what else its stage needs.
  [[nodiscard]] std::string finish(const std::string& entry) const;
  /// Bits of `kernels::Need`.
  [[nodiscard]] std::uint32_t needs() const { return needs_; }
  /// The slot of each buffer block, by the block's name.
  [[nodiscard]] std::map<std::string, std::uint32_t> slots() const;

 private:
  struct Buffer {
    std::uint32_t slot = 0;
    std::string element;
    bool writes = false;
  };

  std::string position(const Column& column, const std::string& index, std::size_t width);
  std::string buffer(const Slot& slot, std::string_view kind, std::string_view element, bool writes);
  std::string element(const Column& column, const std::string& index, bool writes);

  Bytes bytes_;
  std::uint32_t needs_ = 0;
  std::map<std::size_t, std::string> uniforms_;  // By offset.
  std::map<std::string, Buffer> buffers_;
  std::set<std::string> defined_;
  std::string definitions_;
};

}  // namespace toco::spirv

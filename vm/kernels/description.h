// All that running a kernel on a device takes: its shaders, and plain facts about it.
//
// A description is one block of 32-bit words with no addresses, which the compiler puts among a program's
// constants. Its operands are words: the kernel's sizes, then its input arrays, then its other values.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

namespace toco {

/// What a host needs to know of a program's kernels. Their descriptions are in the program's code.
struct DeviceKernels {
  std::size_t count = 0;
};

}  // namespace toco

namespace toco::kernels {

/// Each form has its own sequence of passes. Comments list the shaders, in order.
enum class Form : std::uint32_t {
  Generate,        ///< fill.
  Reduce,          ///< join items, join results.
  Scan,            ///< fill, total runs, spread totals.
  Collect,         ///< fill, total runs, spread totals, pack.
  Sort,            ///< rank, merge, gather. The inputs are the items and the keys.
  ScatterAtomic,   ///< update. The order of the updates does not matter.
  ScatterLast,     ///< locate, claim, update. Only the last update of an item counts.
  ScatterInOrder,  ///< locate, merge, update.
};

constexpr bool is_scatter(Form form) { return form >= Form::ScatterAtomic; }

/// What a device must have beyond the least that Vulkan asks, as bits.
enum Need : std::uint32_t { NeedInt64 = 1, NeedFloat64 = 2, NeedBytes = 4 };

constexpr std::uint32_t none = 0xffffffff;

/// A shader finds each of its buffers in a numbered slot: these, then the inputs, then the outputs.
enum WorkSlot : std::uint32_t { StatusSlot, FromSlot, ToSlot, KeySlot, FirstInputSlot };

constexpr std::size_t max_slots = 32;
constexpr std::size_t max_bindings = 4 * max_slots;  ///< A slot has one for each kind of element.
constexpr std::size_t max_values = 1024;

/// Invocations in a group: the most that every device allows. Groups of a grid are tiles of this width.
constexpr std::uint32_t group_size = 128;
constexpr std::uint32_t tile_width = 16;
/// The most items that one invocation of a `Reduce` or a scan goes through. A power of two.
constexpr std::int32_t max_run = 32;
/// How many steps of loops an invocation that burns fuel may take.
constexpr std::int32_t fuel_steps = 65535;

/// The uniform block starts with this. Then come a `Shape` for each slot, and a word for each value.
struct Pass {
  std::array<std::uint32_t, 2> first{};  ///< The invocation with which this dispatch starts.
  std::array<std::int32_t, 3> sizes{};   ///< Of what the pass goes through.
  std::int32_t run = 1;                  ///< How many items belong together.
  std::int32_t burn = 0;                 ///< 1 if loops burn fuel, and the status says whether they ran out.
  std::uint32_t padding = 0;
};

struct Shape {
  std::int32_t length = 0;
  std::array<std::int32_t, 3> sizes{};
  std::uint32_t eighth = 0;  ///< Of the capacity, by which columns are apart.
  std::uint32_t padding = 0;
};

constexpr std::size_t shape_offset(std::size_t slot) { return sizeof(Pass) + slot * sizeof(Shape); }
constexpr std::size_t value_offset(std::size_t slots, std::size_t value) {
  return shape_offset(slots) + value * sizeof(std::uint64_t);
}

/// Some rows further on in a description. The offset counts words from its start.
template <class Row>
struct Rows {
  std::uint32_t offset = 0;
  std::uint32_t count = 0;
};

struct Input {
  std::uint32_t renewed = 0;  ///< The host may make it anew on every tick, so an upload serves only once.
};

struct Output {
  std::uint32_t layout = 0;  ///< An index of `Frame::layouts`.
  /// The input that it starts as. The shaders read that input through this output's slot.
  std::uint32_t original = none;
  std::uint32_t in_place = 0;   ///< The program does not need the original again.
  std::uint32_t read_back = 0;  ///< The host may go on to read its items.
};

/// A loop inside the kernel's body. It comes after the one that it is in.
struct Loop {
  std::uint32_t parent = none;
  std::uint32_t limit = none;    ///< The most trips, or `none` if only an item can tell,
  std::uint32_t operand = none;  ///< or this `i32` operand, if that is more.
  std::uint32_t usual = none;    ///< It is not expected to take more trips than these.
  std::uint32_t steps = 1;       ///< Iterations of the shader's loops for one trip.
  std::uint32_t cost = 0;        ///< Of one trip, without inner loops.
};

struct Binding {
  std::uint32_t slot = 0;
  std::uint32_t writes = 0;
};

struct Shader {
  Rows<std::uint32_t> code;
  Rows<Binding> bindings;  ///< From binding 1 on.
};

struct Description {
  Form form = Form::Generate;
  std::uint32_t forced = 0;  ///< It goes to the device whatever that costs.
  std::uint32_t needs = 0;
  std::uint32_t has_fuel = 0;  ///< Its shaders can give up when their loops go on for too long.
  std::uint32_t rank = 0;      ///< How many sizes it has. With none, it goes through its first input.
  std::uint32_t values = 0;
  std::int32_t run = 1;          ///< How many items an invocation of a `Generate` makes.
  std::uint32_t cost = 0;        ///< Of one item, without loops; roughly in operations.
  std::uint32_t work_bytes = 0;  ///< Of an entry of `FromSlot` and `ToSlot`, if it is not an output's.
  Rows<Input> inputs;
  Rows<Output> outputs;
  Rows<Loop> loops;
  Rows<Shader> shaders;

  template <class Row>
  std::span<const Row> operator[](Rows<Row> rows) const {
    return {reinterpret_cast<const Row*>(reinterpret_cast<const std::uint32_t*>(this) + rows.offset),
            rows.count};
  }

  [[nodiscard]] std::uint32_t first_output_slot() const { return FirstInputSlot + inputs.count; }
  [[nodiscard]] std::uint32_t slots() const { return first_output_slot() + outputs.count; }
};

/// The most loops that a description lists.
constexpr std::size_t max_loops = 256;

}  // namespace toco::kernels

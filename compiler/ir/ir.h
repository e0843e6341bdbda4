// The IR: pure dataflow over scalars and arrays. Operands come before their users.
//
// A node is not listed in any body. It belongs to the innermost one on whose parameters it depends, so
// loop-invariant work is outside its loop from the moment that it is built.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "compiler/graph/diagnostic.h"
#include "compiler/ir/op.h"
#include "vm/program.h"

namespace toco::ir {

enum class NodeId : std::uint32_t {};
enum class BodyId : std::uint32_t {};
enum class LayoutId : std::uint32_t {};
enum class OriginId : std::uint32_t {};
enum class FunctionId : std::uint32_t {};

using Nodes = std::vector<NodeId>;

constexpr NodeId no_node{0xffffffff};
/// The body that a whole function is.
constexpr BodyId root_body{0};
/// How deep bodies may nest: one bit of `Node::depths` each.
constexpr int max_depth = 63;

template <class Id>
constexpr std::size_t index_of(Id id) {
  return static_cast<std::size_t>(id);
}

/// Rows found by a typed index. References to rows stay valid as it grows.
template <class Id, class Row>
class Table {
 public:
  Id add(Row row) {
    rows_.push_back(std::move(row));
    return static_cast<Id>(rows_.size() - 1);
  }
  const Row& operator[](Id id) const { return rows_[index_of(id)]; }
  Row& operator[](Id id) { return rows_[index_of(id)]; }
  [[nodiscard]] std::size_t size() const { return rows_.size(); }
  [[nodiscard]] auto begin() const { return rows_.begin(); }
  [[nodiscard]] auto end() const { return rows_.end(); }
  auto begin() { return rows_.begin(); }
  auto end() { return rows_.end(); }

 private:
  std::deque<Row> rows_;
};

/// What an analysis knows about each row of a `Table`.
template <class Id, class Fact>
class Facts {
 public:
  Facts() = default;
  explicit Facts(std::size_t size, const Fact& initial = {}) : facts_(size, initial) {}
  decltype(auto) operator[](Id id) const { return facts_[index_of(id)]; }
  decltype(auto) operator[](Id id) { return facts_[index_of(id)]; }

 private:
  std::vector<Fact> facts_;
};

struct Node {
  Op op = Op::Const;
  Scalar type = Scalar::Bool;  ///< Meaningless for tuples and `Write`.
  LayoutId layout{};           ///< Of the array that an `Item`, `Literal`, `Set` or `Sort` works on.
  std::uint64_t imm = 0;
  Nodes operands;
  BodyId body = root_body;
  BodyId combine = root_body;

  // The builder works these out.
  BodyId scope = root_body;
  std::uint64_t depths = 0;  ///< Bit d: it depends on a parameter of the enclosing body of depth d.
  bool timeless = true;      ///< It depends on no state, input or tick.
  OriginId origin{};

  /// The bodies that a kernel runs.
  [[nodiscard]] std::vector<BodyId> bodies() const {
    if (!is_kernel(op)) return {};
    return op == Op::Reduce ? std::vector{body, combine} : std::vector{body};
  }
  [[nodiscard]] bool is_ref() const { return type == Scalar::Ref && !is_tuple(op) && op != Op::Write; }
};

struct Body {
  BodyId parent = root_body;
  int depth = 0;
  Nodes bounds;  ///< Parameter k counts from 0 up to `bounds[k]`.
  Nodes params;
  Nodes results;                  ///< Of the root body: what a `Once` or `Call` gives, or else the `Write`s.
  std::vector<LayoutId> layouts;  ///< Of the arrays that the kernel makes.
  std::vector<OriginId> fused;    ///< The other kernels whose work it has taken over.
};

struct Function {
  std::string name;
  Table<NodeId, Node> nodes;
  Table<BodyId, Body> bodies;
  std::size_t cache_offset = 0;  ///< For the function of a `Once`: the slot that keeps its results.

  Function() { bodies.add({}); }
  const Node& operator[](NodeId id) const { return nodes[id]; }
  const Body& operator[](BodyId id) const { return bodies[id]; }
  [[nodiscard]] const Nodes& results() const { return bodies[root_body].results; }
};

/// A constant array with no `Ref`s: its columns, one after another with no gaps.
struct Data {
  LayoutId layout{};
  std::int32_t length = 0;
  std::string bytes;
  std::size_t cache_offset = 0;
};

/// The graph node that IR came from, and the call that placed it.
struct Origin {
  Place place;
  OriginId caller{};  ///< Origin 0 is no place at all.
};

/// A whole program.
struct Module {
  static constexpr FunctionId start{0};
  static constexpr FunctionId step{1};

  ProgramInfo info;
  Table<FunctionId, Function> functions;
  std::vector<Data> data;
  Table<OriginId, Origin> origins;
  std::map<OriginId, std::int32_t> sites;  ///< Indices of `info.sites`.

  Module() { origins.add({}); }

  LayoutId layout(const std::vector<Scalar>& columns);
  [[nodiscard]] const std::vector<Scalar>& columns(LayoutId id) const { return info.layouts[index_of(id)]; }
  /// The index of an equal `Data`, which is added if it is new.
  std::size_t intern(Data constant);
  /// Reserves a flag word and `leaves` more, and gives the flag's offset.
  std::size_t add_slot(std::size_t leaves);
  std::size_t add_cache(std::vector<Scalar> leaves);
  [[nodiscard]] std::int32_t site(OriginId origin) const;

 private:
  std::map<std::vector<Scalar>, LayoutId> layout_ids_;
  std::map<std::pair<LayoutId, std::string>, std::size_t> data_ids_;
};

/// The `imm` of a `Format`: an index of `ProgramInfo::text_types`, and the decimals or -1.
constexpr std::uint64_t format_code(std::size_t type, int decimals) {
  return type << 16 | static_cast<std::uint64_t>(decimals + 1);
}
constexpr std::size_t format_type(std::uint64_t code) { return code >> 16; }
constexpr int format_decimals(std::uint64_t code) { return static_cast<int>(code & 0xffff) - 1; }

}  // namespace toco::ir

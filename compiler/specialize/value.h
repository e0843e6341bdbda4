// What a wire carries while a program is being specialized.
#pragma once

#include <deque>
#include <functional>
#include <map>

#include "compiler/ir/builder.h"
#include "compiler/specialize/reporter.h"
#include "compiler/specialize/shape.h"

namespace toco::specialize {

struct Env;

/// Integer literals are exact within this type.
__extension__ using Exact = __int128;

/// Immutable. Those with a `shape` are data; the others exist only while compiling.
struct Value {
  enum class Kind : std::uint8_t {
    Leaves,    ///< A typed value that is not a record.
    Record,    ///< `fields`, in the shape's order.
    Integer,   ///< A constant literal.
    Float,     ///< A constant literal.
    Deferred,  ///< An array of literals or a choice among them, which `make` builds once its type is known.
    Function,  ///< `node`, a function or lambda, with the `env` around it.
    Builtin,   ///< `op`.
    Outs,      ///< A block with named outs: its `env`.
    Module,    ///< `env`.
    Enum,      ///< The name of an enum `type`.
    Case,      ///< What builds case number `integer` of `type` from its payload.
  };

  Kind kind = Kind::Leaves;
  const Shape* shape = nullptr;
  ir::Nodes leaves;
  std::vector<const Value*> fields;
  Exact integer = 0;
  double real = 0;
  /// For a constant literal that can be adjusted while the program runs: its i64 or f64. `integer` or `real`,
  /// which it starts as, still decides its types and errors.
  ir::NodeId live = ir::no_node;
  bool inexact = false;  ///< An integer that a division rounded.
  bool passed = false;   ///< A function that came through a parameter.
  graph::Op op{};
  graph::NodeIndex node{};
  Env* env = nullptr;
  const Type* type = nullptr;
  /// May be asked for a type whose records lack some fields, and then leaves those out.
  std::function<ir::Nodes(const Type*)> make;

  [[nodiscard]] bool is_constant_literal() const { return kind == Kind::Integer || kind == Kind::Float; }
  [[nodiscard]] bool is_adjustable() const { return live != ir::no_node; }
  [[nodiscard]] bool is_callable() const {
    return kind == Kind::Function || kind == Kind::Builtin || kind == Kind::Case;
  }
  /// The record's field of that name, or null.
  [[nodiscard]] const Value* field(std::string_view name) const;
  [[nodiscard]] std::vector<std::string> field_names() const;
};

using NamedValues = std::vector<std::pair<std::string, const Value*>>;

/// Makes values, and gives literals the types that they meet. Errors are reported at the builder's origin.
class Values {
 public:
  Values(ir::Builder& builder, Reporter& reporter)
      : shapes(*builder.module().info.types), builder_(builder), reporter_(reporter) {}

  const Value* add(Value value) { return &values_.emplace_back(std::move(value)); }
  const Value* integer(Exact value, bool inexact = false);
  const Value* real(double value);
  /// A constant literal with that `Value::live`, which may be none.
  const Value* adjustable(const Value* literal, ir::NodeId live);
  const Value* scalar(ir::NodeId node);
  const Value* typed(const Type* type, std::span<const ir::NodeId> leaves);
  const Value* record(NamedValues fields);
  /// A value of any shape that is built by `make`: now if the shape is a type, or else when it meets one.
  const Value* deferred(const Shape* shape, std::function<ir::Nodes(const Type*)> make);
  /// `a` where `condition` is true, and otherwise `b`. `shape` unifies theirs.
  const Value* choose(ir::NodeId condition, const Value* a, const Value* b, const Shape* shape);

  /// The leaves of a value as a type that its shape unifies with. Fails if a literal does not fit.
  ir::Nodes leaves(const Value* value, const Type* type);
  /// Its leaves where no type is in sight.
  ir::Nodes leaves(const Value* value) { return leaves(value, shapes.settle(value->shape)); }
  /// A number as one node, with literals at full width.
  ir::NodeId wide(const Value* number);
  /// The value with its literals made i32 and f32.
  const Value* settle(const Value* value);

  Shapes shapes;

 private:
  ir::NodeId literal(const Value& value, Scalar type);

  ir::Builder& builder_;
  Reporter& reporter_;
  std::deque<Value> values_;
  std::map<std::pair<const Value*, const Type*>, ir::Nodes> made_;
};

std::string to_string(Exact value);

}  // namespace toco::specialize

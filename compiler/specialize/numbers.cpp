// Arithmetic, bit operations and conversions.
#include <fmt/core.h>

#include <algorithm>

#include "compiler/specialize/literals.h"
#include "compiler/specialize/specializer.h"

namespace toco::specialize {
namespace {

using graph::Op;
using Kind = Value::Kind;

enum class Domain : std::uint8_t { Numbers, Integers, Floats };

struct Lowering {
  Op op;
  ir::Op lowered;
  Domain domain;
};

constexpr Lowering lowerings[] = {
    {Op::Add, ir::Op::Add, Domain::Numbers},
    {Op::Subtract, ir::Op::Subtract, Domain::Numbers},
    {Op::Multiply, ir::Op::Multiply, Domain::Numbers},
    {Op::Divide, ir::Op::Divide, Domain::Numbers},
    {Op::Negate, ir::Op::Negate, Domain::Numbers},
    {Op::Abs, ir::Op::Abs, Domain::Numbers},
    {Op::Min, ir::Op::Min, Domain::Numbers},
    {Op::Max, ir::Op::Max, Domain::Numbers},
    {Op::Mod, ir::Op::Remainder, Domain::Numbers},
    {Op::Remainder, ir::Op::Remainder, Domain::Integers},
    {Op::BitOr, ir::Op::BitOr, Domain::Integers},
    {Op::BitXor, ir::Op::BitXor, Domain::Integers},
    {Op::BitAnd, ir::Op::BitAnd, Domain::Integers},
    {Op::BitNot, ir::Op::BitXor, Domain::Integers},
    {Op::ShiftLeft, ir::Op::ShiftLeft, Domain::Integers},
    {Op::ShiftRight, ir::Op::ShiftRight, Domain::Integers},
    {Op::Popcount, ir::Op::Popcount, Domain::Integers},
    {Op::Clz, ir::Op::Clz, Domain::Integers},
    {Op::Ctz, ir::Op::Ctz, Domain::Integers},
    {Op::Sqrt, ir::Op::Sqrt, Domain::Floats},
    {Op::Floor, ir::Op::Floor, Domain::Floats},
    {Op::Ceil, ir::Op::Ceil, Domain::Floats},
    {Op::Trunc, ir::Op::Trunc, Domain::Floats},
    {Op::Round, ir::Op::Round, Domain::Floats},
    {Op::Fma, ir::Op::Fma, Domain::Floats},
};

const Lowering& lowering(Op op) { return *std::ranges::find(lowerings, op, &Lowering::op); }

void require_domain(Reporter& reporter, Op op, const Shape& shape) {
  const Domain domain = lowering(op).domain;
  const bool fits = domain == Domain::Integers ? shape.is_integer()
                    : domain == Domain::Floats ? shape.is_float() || shape.is_literal()
                                               : shape.is_number();
  if (fits || shape.form == Shape::Form::Anything) return;
  std::string fix = domain == Domain::Floats ? "write `f32(x)`" : "write `i32(x)`";
  if (shape.form == Shape::Form::Array) fix = "apply it to each item with `map`";
  if (shape.is(TypeKind::Text) || shape.is(TypeKind::Enum)) fix = "give it a number";
  if (op == Op::Add && (shape.is(TypeKind::Text) || shape.form == Shape::Form::Array))
    fix = "join texts and arrays with `++`";
  if (op == Op::Remainder && shape.is_float()) fix = "write `mod(a, b)` for floats";
  if (op == Op::BitXor && shape.is_float()) fix = "write `pow(a, b)` for a power";
  if (domain == Domain::Integers && shape.is(TypeKind::Bool))
    fix = "write `and`, `or`, `not` or `!=` for bools";
  constexpr std::string_view nouns[] = {"numbers", "integers", "floats"};
  reporter.fail(DiagCode::TypeMismatch,
                fmt::format("`{}` is for {}, but gets {}", info(op).spelling, nouns[ir::index_of(domain)],
                            describe(shape)),
                fix);
}

}  // namespace

const Value* Specializer::by_field(
    const std::vector<const Value*>& operands,
    const std::function<const Value*(const std::vector<const Value*>&)>& leaf) {
  const auto first = std::ranges::find(operands, Kind::Record, &Value::kind);
  if (first == operands.end()) return leaf(operands);
  const Shape& shape = *(*first)->shape;
  for (const Value* other : operands) {
    if (other->kind != Kind::Record ||
        std::ranges::equal(other->shape->fields, shape.fields, {}, &ShapeField::name, &ShapeField::name))
      continue;
    reporter_.fail(DiagCode::TypeMismatch,
                   fmt::format("arithmetic goes field by field, but one record has {} and the other {}",
                               quoted_list((*first)->field_names()), quoted_list(other->field_names())),
                   "give them the same fields; `v.xy` picks some of a vector's");
  }
  NamedValues fields;
  for (std::size_t k = 0; k < shape.fields.size(); ++k) {
    std::vector<const Value*> parts;
    for (const Value* operand : operands)
      parts.push_back(operand->kind == Kind::Record ? operand->fields[k] : operand);
    fields.emplace_back(shape.fields[k].name, by_field(parts, leaf));
  }
  return values_.record(std::move(fields));
}

const Value* Specializer::numeric(Op op, const std::vector<const Value*>& operands) {
  const Lowering& how = lowering(op);
  const Shape* shape =
      values_.shapes.loose(how.domain == Domain::Floats ? Shape::Form::Float : Shape::Form::Integer);
  for (const Value* operand : operands) require_domain(reporter_, op, *operand->shape);
  for (const Value* operand : operands) {
    const Shape* unified = values_.shapes.unify(shape, operand->shape);
    shape = unified != nullptr
                ? unified
                : common(shape, operand->shape, fmt::format("the operands of `{}`", info(op).spelling),
                         float_start_fix(operands[0], *operand->shape) + float_start_fix(operand, *shape));
  }
  const bool counts_bits = op == Op::Popcount || op == Op::Clz || op == Op::Ctz;
  const bool stays_literal = !counts_bits && std::ranges::all_of(operands, &Value::is_constant_literal);
  if (!stays_literal) return values_.scalar(lowered(op, operands, values_.shapes.settle(shape)));
  if (!shape->is_float()) return fold_integers(op, operands);

  const Type* f64 = types_.scalar(Scalar::F64);
  const ir::NodeId result = lowered(op, operands, f64);
  if (const std::optional<Word> bits = b_.bits(result)) return values_.real(from_word<double>(*bits));
  std::vector<const Value*> as_written;
  for (const Value* operand : operands)
    as_written.push_back(
        values_.real(operand->kind == Kind::Float ? operand->real : static_cast<double>(operand->integer)));
  return values_.adjustable(numeric(op, as_written), result);
}

ir::NodeId Specializer::lowered(Op op, const std::vector<const Value*>& operands, const Type* type) {
  ir::Nodes nodes;
  for (const Value* operand : operands) nodes.push_back(values_.leaves(operand, type)[0]);
  if (op == Op::BitNot) nodes.push_back(b_.convert(b_.constant(Scalar::U64, ~Word{0}), type->scalar()));
  return op == Op::Mod ? floored_remainder(nodes[0], nodes[1])
                       : b_.op(lowering(op).lowered, std::move(nodes));
}

const Value* Specializer::fold_integers(Op op, const std::vector<const Value*>& operands) {
  const Value* folded = fold_integer_literals(values_, op, operands);
  if (folded == nullptr) {
    reporter_.fail(DiagCode::LiteralRange,
                   "arithmetic on literals is exact, and this result is beyond its range of 126 bits",
                   "give one of them a type, as in `u64(1)`, so that it wraps");
  }
  if (std::ranges::none_of(operands, &Value::is_adjustable)) return folded;
  return values_.adjustable(folded, lowered(op, operands, types_.scalar(Scalar::I64)));
}

ir::NodeId Specializer::floored_remainder(ir::NodeId a, ir::NodeId b) {
  using ir::Op;
  const Scalar type = b_[a].type;
  if (is_float(type))
    return b_.op(Op::Subtract, {a, b_.op(Op::Multiply, {b, b_.op(Op::Floor, {b_.op(Op::Divide, {a, b})})})});
  const ir::NodeId rest = b_.op(Op::Remainder, {a, b});
  if (!is_signed(type)) return rest;
  const ir::NodeId zero = b_.zero(type);
  const ir::NodeId wrong_sign =
      b_.select(b_.op(Op::Less, {b, zero}), b_.op(Op::Less, {zero, rest}), b_.op(Op::Less, {rest, zero}));
  return b_.select(wrong_sign, b_.op(Op::Add, {rest, b}), rest);
}

const Value* Specializer::shift(Op op, const Value* value, const Value* count) {
  require_domain(reporter_, op, *value->shape);
  require_domain(reporter_, op, *count->shape);
  if (value->kind == Kind::Integer && count->kind == Kind::Integer) return fold_integers(op, {value, count});
  const Type* type = values_.shapes.settle(
      value->shape->type == nullptr && count->shape->type != nullptr ? count->shape : value->shape);
  const auto width = static_cast<int>(8 * size_of(type->scalar()));
  if (count->kind == Kind::Integer && count->integer >= width) {
    reporter_.warn(DiagCode::ShiftCount,
                   fmt::format("shift counts are taken modulo the width, so this shifts the {} by {}",
                               toco::to_string(*type), to_string(count->integer % width)),
                   "convert the value to a wider type first, as in `u64(x)`");
  }
  const ir::NodeId shifted = values_.leaves(value, type)[0];
  return values_.scalar(
      b_.op(lowering(op).lowered, {shifted, b_.convert(values_.wide(count), type->scalar())}));
}

const Value* Specializer::conversion(Scalar to, const Value* value) {
  if (!value->shape->is_number() && !value->shape->is(TypeKind::Bool)) {
    reporter_.fail(
        DiagCode::TypeMismatch,
        fmt::format("`{}` converts numbers and bools, but gets {}", name_of(to), describe(*value->shape)),
        value->shape->form == Shape::Form::Array ? fmt::format("write `map(xs, {})`", name_of(to))
                                                 : "give it a number");
  }
  if (value->kind == Kind::Integer && !value->is_adjustable() && is_integer(to)) {
    return values_.scalar(b_.convert(b_.constant(Scalar::U64, static_cast<Word>(value->integer)), to));
  }
  if (value->inexact && is_float(to)) values_.leaves(value, types_.scalar(to));
  return values_.scalar(b_.convert(values_.wide(value), to));
}

const Value* Specializer::reinterpret(Op op, const Value* value) {
  const Shape& shape = *value->shape;
  const bool to_bits = op == Op::Bits;
  const bool fits = to_bits
                        ? shape.is_float() || shape.is_literal()
                        : shape.is(TypeKind::U32) || shape.is(TypeKind::U64) || shape.is_integer_literal();
  if (!fits) {
    reporter_.fail(DiagCode::TypeMismatch,
                   fmt::format("`{}` is for {}, but gets {}", info(op).spelling,
                               to_bits ? "floats" : "u32 and u64", describe(shape)),
                   to_bits ? "write `u32(x)` for an integer's bits" : "write `from_bits(u32(x))`");
  }
  const Scalar for_literal = value->integer > 0xffffffff ? Scalar::U64 : Scalar::U32;
  const Type* type = shape.type != nullptr ? shape.type : types_.scalar(to_bits ? Scalar::F32 : for_literal);
  return values_.scalar(b_.op(to_bits ? ir::Op::Bits : ir::Op::FromBits, values_.leaves(value, type)));
}

}  // namespace toco::specialize

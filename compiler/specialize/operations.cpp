// The dispatch over the table of operations, and the operations on presence and truth.
#include <fmt/core.h>

#include <algorithm>

#include "compiler/specialize/specializer.h"

namespace toco::specialize {

using graph::Op;

Signal Specializer::operate(Op op, const Signals& operands, const Context& context) {
  const auto boolean = [&](ir::NodeId node) { return constant(values_.scalar(node)); };
  std::vector<const Value*> values;
  for (const Signal& signal : operands) values.push_back(signal.value);
  const auto strict = [&](const Value* value) { return Signal{value, all_present(operands)}; };
  const auto fieldwise = [&](const auto& leaf) { return strict(by_field(values, leaf)); };
  const auto convert_to = [&](Scalar type) {
    return fieldwise([&](const auto& v) { return conversion(type, v[0]); });
  };

  switch (op) {
    case Op::Else: return merge(operands[0], operands[1]);
    case Op::When: return when(operands[0], operands[1]);
    case Op::Or:
    case Op::And: {
      const std::string what = fmt::format("an operand of `{}`", info(op).spelling);
      return boolean(b_.op(op == Op::Or ? ir::Op::Or : ir::Op::And,
                           {truth(operands[0], what), truth(operands[1], what)}));
    }
    case Op::Not: return boolean(b_.op(ir::Op::Not, {truth(operands[0], "the operand of `not`")}));
    case Op::Present:
      return {values_.scalar(operands[0].presence.node), always(b_), operands[0].presence.cases};
    case Op::Tick: return constant(values_.scalar(b_.add({.op = ir::Op::Tick, .type = Scalar::I32})));
    case Op::Dt:
      return constant(values_.scalar(b_.add({.op = ir::Op::Dt, .type = Scalar::F32})));
      // clang-format off
    case Op::Equal: case Op::NotEqual: case Op::Less: case Op::LessEqual: case Op::Greater: case Op::GreaterEqual:
      return strict(compare(op, values[0], values[1]));
    case Op::BitOr: case Op::BitXor: case Op::BitAnd: case Op::Add: case Op::Subtract: case Op::Multiply:
    case Op::Divide: case Op::Remainder: case Op::Negate: case Op::BitNot: case Op::Sqrt: case Op::Abs:
    case Op::Floor: case Op::Ceil: case Op::Trunc: case Op::Round: case Op::Min: case Op::Max: case Op::Mod:
    case Op::Fma: case Op::Popcount: case Op::Clz: case Op::Ctz:
      return fieldwise([&](const auto& v) { return numeric(op, v); });
    case Op::Len: case Op::Size: case Op::Slice: case Op::Flatten: case Op::Bytes: case Op::FromBytes:
      return strict(array_function(op, values));
    // clang-format on
    case Op::ShiftLeft:
    case Op::ShiftRight: return fieldwise([&](const auto& v) { return shift(op, v[0], v[1]); });
    case Op::Bits:
    case Op::FromBits: return fieldwise([&](const auto& v) { return reinterpret(op, v[0]); });
    case Op::ToU8: return convert_to(Scalar::U8);
    case Op::ToI32: return convert_to(Scalar::I32);
    case Op::ToU32: return convert_to(Scalar::U32);
    case Op::ToI64: return convert_to(Scalar::I64);
    case Op::ToU64: return convert_to(Scalar::U64);
    case Op::ToF32: return convert_to(Scalar::F32);
    case Op::ToF64: return convert_to(Scalar::F64);
    case Op::Join: return strict(join(values[0], values[1]));
    case Op::Text: return strict(values_.typed(types_.text(), ir::Nodes{to_text(values[0], -1)}));
    case Op::Get: return get(operands);
    case Op::Set: return strict(set(values));
    case Op::Range: {
      const ir::BodyId body = b_.open(context.body, {count_of(values[0], "the count of `range`")});
      return strict(generate(constant(values_.scalar(b_.function()[body].params[0])), body, "range").value);
    }
    case Op::Grid: return grid(operands, context);
    case Op::Map: return map(operands, context);
    case Op::Sort: return sort(operands, context);
    case Op::Collect: return collect(operands, context);
    case Op::Fold:
    case Op::Scan:
    case Op::Loop: return accumulate(op, operands, context);
    case Op::Sum:
    case Op::Reduce: return reduce(operands, context);
    case Op::Scatter: return scatter(operands, context);
    case Op::Each: return each(operands, context);
    case Op::Zero: return constant(zero_like(values[0]));
    case Op::Ordinal:
      enum_of(values[0], "the operand of `ordinal`");
      return strict(values_.scalar(values[0]->leaves[0]));
    case Op::FromOrdinal: return from_ordinal(operands);
    case Op::Shader: return shader(operands[0], context);
    case Op::StageShader: return stage_shader(operands, context);
    case Op::Asset: return strict(asset(values[0]));
    case Op::FontTable: return strict(font_table(values[0]));
    case Op::Native: return {native(values), operands[1].presence};
    case Op::Quote: return quotation(*values[0]);
    case Op::Afresh: return afresh(operands, context);
    case Op::PerFloat: return per_float(operands, context);
  }
  throw std::logic_error("specialize: unknown operation");
}

ir::NodeId Specializer::truth(const Signal& signal, std::string_view what) {
  const Shape& shape = *signal.value->shape;
  if (!shape.is(TypeKind::Bool)) {
    reporter_.fail(DiagCode::TypeMismatch, fmt::format("{} must be a bool, but is {}", what, describe(shape)),
                   signal.presence.can_be_absent ? "write `present(x)` to ask whether it is there"
                                                 : "compare it with something, as in `x != 0`");
  }
  return b_.both(signal.presence.node, signal.value->leaves[0]);
}

Signal Specializer::when(const Signal& value, const Signal& condition) {
  Presence open = gate(b_, truth(condition, "the condition of `when`"));
  const ir::NodeId flag = condition.value->leaves[0];
  open.gates = note_gate(flag, condition.presence);
  open.varies = condition.presence.varies | b_[flag].depths;
  open.cases = b_.bits(flag) == 1 && condition.presence.cases ? condition.presence.cases : condition.true_in;
  // The condition comes first, so that the value's own conditions are computed only where it holds.
  return {value.value, both(b_, open, value.presence)};
}

Signal Specializer::merge(const Signal& first, const Signal& second) {
  const Shape* shape = common(first.value->shape, second.value->shape, "the two sides of `else`");
  Signal merged{values_.choose(first.presence.node, first.value, second.value, shape),
                either(b_, first.presence, second.presence)};
  open_chains_.erase(first.presence.cases);
  open_chains_.erase(second.presence.cases);
  if (const auto& cases = merged.presence.cases) {
    const auto covered = static_cast<std::size_t>(std::ranges::count(cases->covered, true));
    if (covered > 1 && covered < cases->covered.size()) open_chains_[cases] = b_.origin;
  }
  return merged;
}

const Value* Specializer::compare(Op op, const Value* a, const Value* b) {
  const Shape* shape = common(a->shape, b->shape, fmt::format("the two sides of `{}`", info(op).spelling),
                              float_start_fix(a, *b->shape) + float_start_fix(b, *a->shape));
  const bool equality = op == Op::Equal || op == Op::NotEqual;
  if (!equality && !shape->is_number() && !shape->is(TypeKind::Text)) {
    reporter_.fail(
        DiagCode::TypeMismatch,
        fmt::format("`{}` orders numbers and texts, but gets {}", info(op).spelling, describe(*shape)),
        "compare one number of it at a time");
  }
  if (op == Op::Greater || op == Op::GreaterEqual) std::swap(a, b);
  const ir::Op order = op == Op::Less || op == Op::Greater ? ir::Op::Less : ir::Op::LessEqual;

  ir::Nodes left;
  ir::Nodes right;
  const bool integers = a->kind == Value::Kind::Integer && b->kind == Value::Kind::Integer;
  if (integers && (a->is_adjustable() || b->is_adjustable())) {
    left = {b_.convert(values_.wide(a), Scalar::I64)};
    right = {b_.convert(values_.wide(b), Scalar::I64)};
  } else if (integers) {
    left = {b_.i32(a->integer < b->integer ? 0 : 1)};
    right = {b_.i32(b->integer < a->integer ? 0 : 1)};
  } else {
    const bool constants = a->is_constant_literal() && b->is_constant_literal();
    const Type* type = constants ? types_.scalar(Scalar::F64) : values_.shapes.settle(shape);
    left = values_.leaves(a, type);
    right = values_.leaves(b, type);
  }
  if (shape->is(TypeKind::Text) && !equality) {
    return values_.scalar(b_.op(order, {b_.op(ir::Op::CompareTexts, {left[0], right[0]}), b_.i32(0)}));
  }
  if (!equality) return values_.scalar(b_.op(order, {left[0], right[0]}));
  ir::NodeId same = b_.boolean(true);
  for (std::size_t k = 0; k < left.size(); ++k) {
    same =
        b_.both(same, b_.op(b_[left[k]].is_ref() ? ir::Op::ArraysEqual : ir::Op::Equal, {left[k], right[k]}));
  }
  return values_.scalar(op == Op::Equal ? same : b_.op(ir::Op::Not, {same}));
}

}  // namespace toco::specialize

// The type `value`, and calls of the machine's functions on it. vm/values/native.h describes them.
#include <fmt/core.h>

#include <algorithm>

#include "compiler/quote/answer.h"
#include "compiler/specialize/specializer.h"

namespace toco::specialize {

const Type* Specializer::value_type() {
  if (value_type_ == nullptr) value_type_ = values_.shapes.of(values::make_value_type(types_))->type;
  return value_type_;
}

const Value* Specializer::native(const std::vector<const Value*>& operands) {
  const ir::Node& name = b_[convert(operands[0], types_.text(), "the name of a native function")[0]];
  return call_native(name.op == ir::Op::Data ? b_.module().data[name.imm].bytes : "", operands[1],
                     operands.size() > 2 ? operands[2] : nullptr);
}

const Value* Specializer::call_native(std::string_view name, const Value* operand, const Value* like) {
  // A process that compiles such a call can compile what it asks for.
  values::use_compiler(quoting::answer);
  const Type* reply =
      values::reply_type(types_, like != nullptr ? values_.shapes.settle(like->shape) : value_type());
  const Type* signature = values::signature_of(types_, values_.shapes.settle(operand->shape), reply);
  std::vector<const Type*>& known = b_.module().info.text_types;
  const auto index = static_cast<std::size_t>(std::ranges::find(known, signature) - known.begin());
  const std::optional<std::uint64_t> code = values::native_code(name, index);
  if (!code || operand->shape->form != Shape::Form::Record) {
    reporter_.fail(DiagCode::UnknownName,
                   fmt::format("this release has no native function `{}` of a record", name),
                   "the project's standard modules need a newer Toco");
  }
  if (index == known.size()) known.push_back(signature);
  const ir::NodeId one =
      b_.add({.op = ir::Op::Native, .type = Scalar::Ref, .imm = *code, .operands = values_.leaves(operand)});
  return values_.typed(reply, b_.item(one, layout(reply), ir::Nodes{b_.i32(0)}));
}

}  // namespace toco::specialize

#include "vm/values/native.h"

#include <algorithm>

#include "vm/residence.h"

namespace toco::values {
namespace {

constexpr int function_bits = 16;

const std::vector<Native>& all_functions() {
  static const std::vector<Native> all = [] {
    std::vector<Native> joined;
    for (const std::span<const Native> part : {cell_functions(), graph_functions(), compiler_functions()})
      joined.insert(joined.end(), part.begin(), part.end());
    return joined;
  }();
  return all;
}

Reply run(Frame& frame, const Native& function, const Type& record, const Word* leaves) {
  if (!frame.heap->residents().empty()) to_host(record.leaves, leaves);
  Call call{frame, record};
  call.operands.reserve(record.fields.size());
  std::vector<std::string> converted(record.fields.size());
  for (std::size_t k = 0; k < converted.size(); ++k) {
    const Field& field = record.fields[k];
    if (is_value_type(*field.type)) {
      call.operands.push_back(view_of(leaves + field.first_leaf));
      continue;
    }
    Writer out;
    write_typed(out, *field.type, leaves + field.first_leaf, function.floats);
    call.operands.emplace_back(converted[k] = out.finish());
  }
  return function.run(call);
}

}  // namespace

View Call::operator[](std::string_view name) const {
  const Field* field = record.find(name);
  return field != nullptr ? operands[field - record.fields.data()] : View();
}

std::optional<std::uint64_t> native_code(std::string_view name, std::size_t signature) {
  const std::vector<Native>& all = all_functions();
  const auto found = std::ranges::find(all, name, &Native::name);
  if (found == all.end()) return std::nullopt;
  return signature << function_bits | static_cast<std::uint64_t>(found - all.begin());
}

const Type* reply_type(TypeTable& types, const Type* like) {
  return types.record({{"error", types.text()}, {"found", types.scalar(Scalar::Bool)}, {"result", like}});
}

const Type* signature_of(TypeTable& types, const Type* operands, const Type* reply) {
  return types.record({{"operands", operands}, {"reply", reply}});
}

Array* call_native(Frame& frame, std::uint64_t code, const Word* leaves) {
  const Type& signature = *frame.info->text_types[code >> function_bits];
  const Type& type = *signature.fields[1].type;
  const Field& result = type.fields[2];
  Reply reply =
      run(frame, all_functions()[code & ((1U << function_bits) - 1)], *signature.fields[0].type, leaves);

  Heap& heap = *frame.heap;
  std::vector<Word> row(type.leaves.size());
  if (reply.result)
    reply.error = read_typed(View(*reply.result), *result.type, heap, row.data() + result.first_leaf);
  if (!reply.error.empty()) row[0] = to_word(heap.text(reply.error));
  row[1] = to_word(reply.result && reply.error.empty());
  Array* one = heap.allocate(heap.layout(type.leaves), extent_1d(1));
  for (std::size_t c = 0; c < row.size(); ++c) one->put(c, 0, row[c]);
  return one;
}

}  // namespace toco::values

#include "graph-editor/time/typed_value.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <cstring>
#include <utility>

#include "vm/error.h"
#include "vm/read_value.h"

namespace toco::editor::time {
namespace {

bool is_in_word(char letter) {
  return std::isalnum(static_cast<unsigned char>(letter)) != 0 || std::strchr("_.+-", letter) != nullptr;
}

std::size_t quoted_length(std::string_view text) {
  std::size_t end = 1;
  while (end < text.size() && text[end] != '"') end += text[end] == '\\' ? 2 : 1;
  return std::min(end + 1, text.size());
}

bool is_bare_in_json(std::string_view word) {
  const char first = word[word.size() > 1 && word[0] == '-' ? 1 : 0];
  return word == "true" || word == "false" || std::isdigit(static_cast<unsigned char>(first)) != 0;
}

/// Puts quotes around the names of fields and cases.
std::string as_json(std::string_view text) {
  std::string json;
  while (!text.empty()) {
    const auto length =
        text[0] == '"' ? quoted_length(text) : std::ranges::find_if_not(text, is_in_word) - text.begin();
    const std::string_view token = text.substr(0, std::max<std::size_t>(length, 1));
    text.remove_prefix(token.size());
    const bool is_name = length != 0 && token[0] != '"' && !is_bare_in_json(token);
    json += is_name ? fmt::format("\"{}\"", token) : std::string(token);
  }
  return json;
}

[[noreturn]] void lacks_part(std::string_view name) {
  throw Error(fmt::format("there is no `{}` on this tick", name));
}

/// Consumes the `Ref`s of `item`.
Array* with_item(const Array& array, std::size_t index, const std::vector<Word>& item, Heap& heap) {
  Array* copy = heap.allocate(array.layout, array.extent);
  const std::vector<Scalar>& columns = array.layout->columns;
  for (std::size_t c = 0; c < columns.size(); ++c) {
    std::memcpy(copy->column(c), array.column(c), array.length * size_of(columns[c]));
    if (columns[c] == Scalar::Ref) {
      for (Array* inner : copy->items<Array*>(c)) retain(inner);
      release(as_array(copy->get(c, index)));
    }
    copy->put(c, index, item[c]);
  }
  return copy;
}

}  // namespace

std::string with_bare_keys(std::string_view json) {
  std::string bare;
  while (!json.empty()) {
    const std::string_view token = json.substr(0, json[0] == '"' ? quoted_length(json) : 1);
    json.remove_prefix(token.size());
    const bool is_key =
        token.size() > 2 && json.starts_with(':') && !is_bare_in_json(token.substr(1, token.size() - 2));
    bare += is_key ? token.substr(1, token.size() - 2) : token;
  }
  return bare;
}

std::vector<Word> item_leaves(const Array& array, std::size_t index) {
  std::vector<Word> leaves(array.layout->columns.size());
  for (std::size_t k = 0; k < leaves.size(); ++k) leaves[k] = array.get(k, index);
  return leaves;
}

std::vector<Word> parse_value(std::string_view text, const Type& type, Heap& heap, std::string_view name) {
  if (type.kind == TypeKind::Text) return {to_word(heap.text(text))};
  if (const Field* chosen = type.kind == TypeKind::Enum ? type.find(text) : nullptr) {
    std::vector<Word> leaves(type.leaves.size());
    leaves[0] = chosen - type.fields.data();
    return leaves;
  }
  Json json;
  try {
    json = parse_json(as_json(text));
  } catch (const Error&) {
    throw Error(
        fmt::format("`{}` needs a value of type {}, but is given {}", name, to_string(type), quote(text)));
  }
  return read_value(json, type, heap, name);
}

std::vector<Word> with_part(const Type& type, const Word* leaves, std::span<const std::int32_t> steps,
                            std::string_view text, Heap& heap, std::string_view name) {
  if (steps.empty()) return parse_value(text, type, heap, name);
  const auto step = static_cast<std::size_t>(steps.front());
  if (type.kind == TypeKind::Array) {
    const Array* array = as_array(*leaves);
    if (std::cmp_greater_equal(step, length_of(array))) lacks_part(name);
    const std::vector<Word> item =
        with_part(*type.item, item_leaves(*array, step).data(), steps.subspan(1), text, heap, name);
    return {to_word(with_item(*array, step, item, heap))};
  }
  if (step >= type.fields.size() || type.fields[step].type == nullptr ||
      (type.kind == TypeKind::Enum && *leaves != step)) {
    lacks_part(name);
  }
  const Field& field = type.fields[step];
  const std::vector<Word> part =
      with_part(*field.type, leaves + field.first_leaf, steps.subspan(1), text, heap, name);
  std::vector<Word> whole(leaves, leaves + type.leaves.size());
  retain(type.leaves, whole.data());
  release(field.type->leaves, whole.data() + field.first_leaf);
  std::ranges::copy(part, whole.data() + field.first_leaf);
  return whole;
}

}  // namespace toco::editor::time

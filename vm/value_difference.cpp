#include "vm/value_difference.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

#include "vm/format.h"

namespace toco {
namespace {

constexpr std::size_t max_shown_bytes = 200;
constexpr std::int64_t max_shown_items = 10'000;

std::vector<Word> item_of(const Type& item, const Array& array, std::size_t index) {
  std::vector<Word> leaves;
  for (std::size_t k = 0; k < item.leaves.size(); ++k) leaves.push_back(array.get(k, index));
  return leaves;
}

/// Takes the value's items, nested ones too, from `budget`, and stops once that is negative.
void count_items(std::span<const Scalar> leaves, const Word* words, std::int64_t& budget) {
  for (std::size_t k = 0; k < leaves.size(); ++k) {
    const Array* array = leaves[k] == Scalar::Ref ? as_array(words[k]) : nullptr;
    if (array == nullptr) continue;
    budget -= array->length;
    for (std::size_t column = 0; array->layout->has_refs && column < array->layout->columns.size();
         ++column) {
      for (std::int32_t item = 0; item < array->length && budget >= 0; ++item) {
        const Word word = array->get(column, item);
        count_items({&array->layout->columns[column], 1}, &word, budget);
      }
    }
  }
}

template <class Float>
bool are_equal_floats(Word left, Word right, Floats floats) {
  const auto a = from_word<Float>(left);
  const auto b = from_word<Float>(right);
  if (floats == Floats::ByValue) return a == b;
  return to_word(a) == to_word(b) || (std::isnan(a) && std::isnan(b));
}

bool are_equal(const Type& type, Word left, Word right, Floats floats) {
  if (type.kind == TypeKind::F32) return are_equal_floats<float>(left, right, floats);
  if (type.kind == TypeKind::F64) return are_equal_floats<double>(left, right, floats);
  if (type.kind == TypeKind::Text) return as_text(as_array(left)) == as_text(as_array(right));
  return left == right;
}

std::optional<ValueDifference> under(const std::string& step, std::optional<ValueDifference> found) {
  if (found) found->path.insert(0, step);
  return found;
}

std::optional<ValueDifference> in_field(const Field& field, const Word* left, const Word* right,
                                        Floats floats) {
  if (field.type == nullptr) return std::nullopt;
  return under("." + field.name,
               first_difference(*field.type, left + field.first_leaf, right + field.first_leaf, floats));
}

std::optional<ValueDifference> in_arrays(const Type& type, const Array* left, const Array* right,
                                         Floats floats) {
  const bool same_size = used_sizes(left) == used_sizes(right);
  const std::int32_t shared = same_size || type.rank == 1 ? std::min(length_of(left), length_of(right)) : 0;
  for (std::int32_t item = 0; item < shared; ++item) {
    if (std::optional<ValueDifference> found =
            first_difference(*type.item, item_of(*type.item, *left, item).data(),
                             item_of(*type.item, *right, item).data(), floats)) {
      return under(show_index(*left, type.rank, item), std::move(found));
    }
  }
  if (same_size) return std::nullopt;
  return ValueDifference{"", show_size(left, type.rank), show_size(right, type.rank)};
}

}  // namespace

std::optional<ValueDifference> first_difference(const Type& type, const Word* left, const Word* right,
                                                Floats floats) {
  if (type.kind == TypeKind::Array) return in_arrays(type, as_array(*left), as_array(*right), floats);
  if (type.kind == TypeKind::Record) {
    for (const Field& field : type.fields) {
      if (std::optional<ValueDifference> found = in_field(field, left, right, floats)) return found;
    }
    return std::nullopt;
  }
  if (!are_equal(type, *left, *right, floats))
    return ValueDifference{"", show_briefly(type, left), show_briefly(type, right)};
  return type.kind == TypeKind::Enum ? in_field(type.fields.at(*left), left, right, floats) : std::nullopt;
}

std::string show_briefly(const Type& type, const Word* leaves) {
  std::int64_t budget = max_shown_items;
  count_items(type.leaves, leaves, budget);
  if (budget < 0 && type.kind == TypeKind::Array) return show_size(as_array(*leaves), type.rank);
  if (budget < 0 && type.kind != TypeKind::Text) return "a large value";
  std::string text;
  append_json(text, type, leaves);
  if (text.size() <= max_shown_bytes) return text;
  std::size_t end = max_shown_bytes;
  while ((static_cast<unsigned char>(text[end]) & 0xc0) == 0x80) --end;  // Not inside a character.
  return text.substr(0, end) + " ...";
}

std::string show_size(const Array* array, int rank) {
  const Extent sizes = used_sizes(array);
  if (rank == 1) return fmt::format("{} item{}", sizes[0], sizes[0] == 1 ? "" : "s");
  return fmt::format("a grid of {}", fmt::join(sizes.begin(), sizes.begin() + rank, " by "));
}

std::string show_index(const Array& array, int rank, std::size_t item) {
  std::vector<std::size_t> position;
  for (int axis = 0; axis + 1 < rank; ++axis) {
    position.push_back(item % array.extent[axis]);
    item /= array.extent[axis];
  }
  position.push_back(item);
  return fmt::format("[{}]", fmt::join(position, ", "));
}

}  // namespace toco

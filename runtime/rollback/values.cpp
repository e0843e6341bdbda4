#include "runtime/rollback/values.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "vm/store/encoding.h"

namespace toco::rollback {
namespace {

using store::append_count;
using store::Damaged;

void append(std::string& out, const Type& type, const Word* leaves);

void append_item(std::string& out, const Type& item, const Array& array, std::size_t index) {
  std::vector<Word> leaves(item.leaves.size());
  for (std::size_t k = 0; k < leaves.size(); ++k) leaves[k] = array.get(k, index);
  append(out, item, leaves.data());
}

void append(std::string& out, const Type& type, const Word* leaves) {
  if (type.is_scalar()) {
    out.append(reinterpret_cast<const char*>(leaves), size_of(type.scalar()));
  } else if (type.kind == TypeKind::Text) {
    const std::string_view text = as_text(as_array(*leaves));
    append_count(out, text.size());
    out += text;
  } else if (type.kind == TypeKind::Record) {
    if (type.fields.empty()) out += '\0';
    for (const Field& field : type.fields) append(out, *field.type, leaves + field.first_leaf);
  } else if (type.kind == TypeKind::Enum) {
    append_count(out, *leaves);
    const Field& chosen = type.fields.at(*leaves);
    if (chosen.type != nullptr) append(out, *chosen.type, leaves + chosen.first_leaf);
  } else {
    const Array* array = as_array(*leaves);
    const Extent sizes = used_sizes(array);
    for (int axis = 0; axis < type.rank; ++axis) append_count(out, sizes.at(axis));
    for (std::int32_t i = 0; i < length_of(array); ++i) append_item(out, *type.item, *array, i);
  }
}

/// Checks a value, and with a heap also makes it.
class Reader {
 public:
  Reader(std::string_view bytes, Origin origin, Heap* heap)
      : in_{bytes},
        origin_(origin),
        heap_(heap),
        items_left_(origin == Origin::Player ? most_player_items : max_array_items) {}

  void read_all(const Type& type, Word* leaves) {
    read(type, leaves);
    if (!in_.rest.empty()) throw Damaged("it goes on after its end");
  }

 private:
  void read(const Type& type, Word* leaves) {
    if (type.is_scalar()) {
      *leaves = scalar(type.scalar());
    } else if (type.kind == TypeKind::Text) {
      const std::string_view text = in_.take(in_.take_count());
      if (heap_ != nullptr) *leaves = to_word(heap_->text(text));
    } else if (type.kind == TypeKind::Record) {
      if (type.fields.empty()) in_.take_byte();
      for (const Field& field : type.fields) read(*field.type, leaves + field.first_leaf);
    } else if (type.kind == TypeKind::Enum) {
      *leaves = in_.take_count();
      if (*leaves >= type.fields.size()) throw Damaged("it has a case that " + type.name + " lacks");
      const Field& chosen = type.fields[*leaves];
      if (chosen.type != nullptr) read(*chosen.type, leaves + chosen.first_leaf);
    } else {
      *leaves = to_word(array(type));
    }
  }

  Word scalar(Scalar kind) {
    Word word = 0;
    std::ranges::copy(in_.take(size_of(kind)), reinterpret_cast<char*>(&word));
    if (kind == Scalar::Bool && word > 1) throw Damaged("it has a bool that is neither true nor false");
    if (origin_ == Origin::Player && is_float(kind) &&
        !std::isfinite(kind == Scalar::F32 ? from_word<float>(word) : from_word<double>(word)))
      throw Damaged("it has a number that is not finite");
    return word;
  }

  Array* array(const Type& type) {
    Extent extent{unused_size, unused_size, unused_size};
    std::int64_t count = 1;
    for (int axis = 0; axis < type.rank; ++axis) {
      const std::uint64_t size = in_.take_count();
      if (size > max_array_items || (count *= static_cast<std::int64_t>(size)) > items_left_)
        throw Damaged("it has too many items");
      extent.at(axis) = static_cast<std::int32_t>(size);
    }
    if (count > std::ssize(in_.rest)) throw Damaged("it is cut short");
    items_left_ -= count;
    OwnedArray made(heap_ != nullptr ? heap_->allocate(heap_->layout(type.item->leaves), extent) : nullptr);
    std::vector<Word> leaves(type.item->leaves.size());
    for (std::int64_t i = 0; i < count; ++i) {
      std::ranges::fill(leaves, 0);
      read(*type.item, leaves.data());
      for (std::size_t k = 0; made && k < leaves.size(); ++k) made->put(k, i, leaves[k]);
    }
    return made.release();
  }

  store::Cursor in_;
  Origin origin_;
  Heap* heap_;
  std::int64_t items_left_;
};

}  // namespace

std::string pack(const Type& type, const Word* leaves) {
  std::string bytes;
  append(bytes, type, leaves);
  return bytes;
}

std::string pack_item(const Type& item, const Array& array, std::size_t index) {
  std::string bytes;
  append_item(bytes, item, array, index);
  return bytes;
}

std::string fault_of(std::string_view bytes, const Type& type, Origin origin) {
  if (origin == Origin::Player && bytes.size() > largest_player_value) return "it is too large";
  std::vector<Word> leaves(type.leaves.size());
  try {
    Reader(bytes, origin, nullptr).read_all(type, leaves.data());
  } catch (const Damaged& fault) {
    return fault.what();
  }
  return "";
}

void unpack(std::string_view bytes, const Type& type, Heap& heap, std::span<Word> leaves) {
  Reader(bytes, Origin::Host, &heap).read_all(type, leaves.data());
}

}  // namespace toco::rollback

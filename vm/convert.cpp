#include "vm/convert.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <set>
#include <utility>

#include "vm/leaves.h"
#include "vm/residence.h"

namespace toco {
namespace {

using Kind = StateChange::Kind;

template <class Visit>
Word with_number(Scalar type, Visit visit) {
  if (type == Scalar::I32) return visit(std::int32_t{});
  if (type == Scalar::U32) return visit(std::uint32_t{});
  if (type == Scalar::I64) return visit(std::int64_t{});
  if (type == Scalar::U64) return visit(std::uint64_t{});
  if (type == Scalar::F32) return visit(float{});
  if (type == Scalar::F64) return visit(double{});
  return visit(std::uint8_t{});
}

Word convert_number(Scalar from, Word word, Scalar to) {
  return with_number(from, [&]<class From>(From) {
    return with_number(to, [&]<class To>(To) {
      const auto x = from_word<From>(word);
      if constexpr (std::is_floating_point_v<From> && std::is_integral_v<To>) {
        using Limits = std::numeric_limits<To>;
        if (std::isnan(x)) return Word{0};
        if (x <= static_cast<From>(Limits::min())) return to_word(Limits::min());
        if (x >= static_cast<From>(Limits::max())) return to_word(Limits::max());
      }
      return to_word(static_cast<To>(x));
    });
  });
}

using TypePairs = std::set<std::pair<const Type*, const Type*>>;

/// Aliases can describe a type whose spelling is exponentially long, so no two records are compared twice.
bool are_alike(const Type& a, const Type& b, TypePairs& seen) {
  if (&a == &b) return true;
  if (a.kind != b.kind || a.rank != b.rank) return false;
  if (a.kind == TypeKind::Array) return are_alike(*a.item, *b.item, seen);
  if (!a.fields.empty() && !seen.emplace(&a, &b).second) return true;
  return std::ranges::equal(a.fields, b.fields, [&](const Field& x, const Field& y) {
    if (x.name != y.name) return false;
    return x.type == nullptr || y.type == nullptr ? x.type == y.type : are_alike(*x.type, *y.type, seen);
  });
}

/// Whether anything of a `from` can go on as a `to`.
bool is_kin(const Type& from, const Type& to) {
  if (from.is_number() && to.is_number()) return true;
  if (from.kind != to.kind) return false;
  return to.kind != TypeKind::Array || (from.rank == to.rank && is_kin(*from.item, *to.item));
}

bool identical_arrays(const Array* a, const Array* b) {
  if (a == b) return true;
  if (used_sizes(a) != used_sizes(b)) return false;
  if (length_of(a) == 0) return true;
  to_host(a);
  to_host(b);
  const std::vector<Scalar>& columns = a->layout->columns;
  for (std::size_t c = 0; c < columns.size(); ++c) {
    const bool same = columns[c] == Scalar::Ref
                          ? std::ranges::equal(a->items<Array*>(c), b->items<Array*>(c), identical_arrays)
                          : std::memcmp(a->column(c), b->column(c), a->length * size_of(columns[c])) == 0;
    if (!same) return false;
  }
  return true;
}

/// The field or case of `to` that `field` of `from` is: the one of its name, or else a renamed one. That is
/// where the types differ in nothing but this one name, and for a case not in its place either.
const Field* counterpart(const Type& from, const Field& field, const Type& to) {
  if (const Field* same = to.find(field.name)) return same;
  const auto alike = [](const Field& a, const Field& b) {
    return a.type == nullptr || b.type == nullptr ? a.type == b.type : same_type(*a.type, *b.type);
  };
  const auto stays = [&](const Field& other) {
    const Field* same = to.find(other.name);
    return &other == &field || (same != nullptr && alike(other, *same));
  };
  if (from.fields.size() != to.fields.size() || !std::ranges::all_of(from.fields, stays)) return nullptr;
  const auto renamed =
      std::ranges::find_if(to.fields, [&](const Field& other) { return from.find(other.name) == nullptr; });
  const bool in_place =
      to.kind != TypeKind::Enum || renamed - to.fields.begin() == &field - from.fields.data();
  return in_place && alike(field, *renamed) ? &*renamed : nullptr;
}

void list_at(const Type& from, const Type& to, const std::string& path, StateChanges& changes);

void list_fields(const Type& from, const Type& to, const std::string& path, StateChanges& changes) {
  const bool is_enum = to.kind == TypeKind::Enum;
  for (const Field& field : to.fields) {
    const std::string part = path + "." + field.name;
    const Field* old = counterpart(to, field, from);
    if (old != nullptr && old->name != field.name) {
      changes.push_back(
          {Kind::Converted, part, fmt::format("`{}` goes on from `{}.{}`", part, path, old->name)});
    } else if (old != nullptr && old->type != nullptr && field.type != nullptr) {
      list_at(*old->type, *field.type, part, changes);
    } else if (old == nullptr ? !is_enum : field.type != nullptr) {
      changes.push_back({Kind::Added, part, fmt::format("`{}` is new", part)});
    }
  }
  for (const Field& old : from.fields) {
    const std::string part = path + "." + old.name;
    const Field* field = counterpart(from, old, to);
    if (field == nullptr && is_enum) {
      changes.push_back({Kind::Reset, path,
                         fmt::format("`{}` is reset if it was `{}`, a case that is gone", path, old.name)});
    } else if (field == nullptr || (field->type == nullptr && old.type != nullptr)) {
      changes.push_back({Kind::Removed, part, fmt::format("`{}` is gone", part)});
    }
  }
}

void list_at(const Type& from, const Type& to, const std::string& path, StateChanges& changes) {
  if (same_type(from, to)) return;
  if (!is_kin(from, to)) {
    changes.push_back(
        {Kind::Reset, path,
         fmt::format("`{}` is reset: it was {}, and is now {}", path, to_string(from), to_string(to))});
  } else if (from.kind != to.kind) {
    changes.push_back({Kind::Converted, path,
                       fmt::format("`{}` is converted from {} to {}", path, to_string(from), to_string(to))});
  } else if (to.kind == TypeKind::Array) {
    list_at(*from.item, *to.item, path + "[]", changes);
  } else {
    list_fields(from, to, path, changes);
  }
}

/// Writes a converted value to `out`, which is all zeros and owns whatever has been written if this throws.
void convert_into(const Type& from, const Word* leaves, const Type& to, const Fallback& fallback, Heap& heap,
                  Word* out);

void fall_back(const Type& type, const Word* leaves, Word* out) {
  if (leaves == nullptr) return;
  std::copy_n(leaves, type.leaves.size(), out);
  retain(type.leaves, out);
}

Fallback part_of(Fallback whole, const Field& field) {
  if (whole.leaves != nullptr) whole.leaves += field.first_leaf;
  return {whole.leaves};
}

void convert_field(const Field* old, const Word* leaves, const Field& field, const Fallback& fallback,
                   Heap& heap, Word* out) {
  if (field.type == nullptr) return;
  const Fallback part = part_of(fallback, field);
  if (old == nullptr || old->type == nullptr)
    return fall_back(*field.type, part.leaves, out + field.first_leaf);
  convert_into(*old->type, leaves + old->first_leaf, *field.type, part, heap, out + field.first_leaf);
}

void read_item(const Array& array, std::size_t index, std::vector<Word>& leaves) {
  for (std::size_t c = 0; c < leaves.size(); ++c) leaves[c] = array.get(c, index);
}

Array* convert_array(const Type& from, Array* old, const Type& to, const Fallback& fallback, Heap& heap) {
  if (old == nullptr || same_type(from, to)) return retain(old);
  OwnedArray array(heap.allocate(heap.layout(to.leaves), old->extent));
  const Array* model = fallback.leaves != nullptr ? as_array(fallback.leaves[0]) : nullptr;
  to_host(old);
  to_host(model);
  std::vector<Word> item(from.leaves.size());
  std::vector<Word> model_item(to.leaves.size());
  std::vector<Word> made(to.leaves.size());
  for (std::int32_t index = 0; index < old->length; ++index) {
    Fallback inner{nullptr, fallback.item_depth - 1, fallback.item};
    if (fallback.item_depth == 1) inner.leaves = fallback.item;
    if (index < length_of(model)) {
      read_item(*model, index, model_item);
      inner.leaves = model_item.data();
    }
    read_item(*old, index, item);
    std::ranges::fill(made, 0);
    fill_leaves(to.leaves, made.data(),
                [&](Word* out) { convert_into(from, item.data(), to, inner, heap, out); });
    for (std::size_t c = 0; c < made.size(); ++c) array->put(c, index, made[c]);
  }
  return array.release();
}

void convert_into(const Type& from, const Word* leaves, const Type& to, const Fallback& fallback, Heap& heap,
                  Word* out) {
  if (!is_kin(from, to)) return fall_back(to, fallback.leaves, out);
  if (from.kind != to.kind) {
    *out = convert_number(from.scalar(), *leaves, to.scalar());
  } else if (to.kind == TypeKind::Array) {
    *out = to_word(convert_array(*from.item, as_array(*leaves), *to.item, fallback, heap));
  } else if (to.kind == TypeKind::Record) {
    for (const Field& field : to.fields)
      convert_field(counterpart(to, field, from), leaves, field, fallback, heap, out);
  } else if (to.kind == TypeKind::Enum) {
    const Field& old = from.fields.at(*leaves);
    const Field* field = counterpart(from, old, to);
    if (field == nullptr) return fall_back(to, fallback.leaves, out);
    *out = static_cast<Word>(field - to.fields.data());
    convert_field(&old, leaves, *field, fallback, heap, out);
  } else {
    fall_back(to, leaves, out);
  }
}

}  // namespace

bool same_type(const Type& a, const Type& b) {
  TypePairs seen;
  return are_alike(a, b, seen);
}

bool identical(const Type& type, const Word* a, const Word* b) {
  for (std::size_t k = 0; k < type.leaves.size(); ++k) {
    if (a[k] != b[k] && (type.leaves[k] != Scalar::Ref || !identical_arrays(as_array(a[k]), as_array(b[k]))))
      return false;
  }
  return true;
}

void list_changes(const Type& from, const Type& to, std::string_view name, StateChanges& changes) {
  list_at(from, to, std::string(name), changes);
}

std::vector<Word> convert(const Type& from, const Word* leaves, const Type& to, const Fallback& fallback,
                          Heap& heap, std::string_view name, StateChanges& changes) {
  list_changes(from, to, name, changes);
  return make_leaves(to.leaves, [&](Word* out) { convert_into(from, leaves, to, fallback, heap, out); });
}

}  // namespace toco

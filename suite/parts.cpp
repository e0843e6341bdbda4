#include "suite/parts.h"

#include <fmt/core.h>
#include <xxhash.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "vm/headless.h"

namespace toco::suite {
namespace {

std::uint64_t hash_of(std::string_view bytes) { return XXH3_64bits(bytes.data(), bytes.size()); }

void add_parts(const Type& type, Part part, std::vector<Part>& parts) {
  if (type.kind == TypeKind::Array) {
    part.path += "[]";
    part.shape += fmt::format("[{}]", type.rank);
    part.arrays.push_back(&type);
    part.columns.push_back(0);
    return add_parts(*type.item, std::move(part), parts);
  }
  if (type.kind != TypeKind::Record) {
    Part& added = parts.emplace_back(part);
    added.type = &type;
    added.shape += type.kind == TypeKind::Enum ? "enum" : to_string(type);
  }
  for (const Field& field : type.fields) {
    if (field.type == nullptr) continue;
    Part inner = part;
    inner.path += "." + field.name;
    inner.columns.back() += field.first_leaf;
    add_parts(*field.type, std::move(inner), parts);
  }
}

std::vector<Part> bare_parts(const ProgramInfo& program) {
  std::vector<Part> parts;
  const auto add = [&](Part::Role role, const Slot& slot) {
    add_parts(*slot.type, {.role = role, .slot = &slot, .path = slot.name, .columns = {0}}, parts);
  };
  for (const StateSlot& state : program.states)
    add(state.local ? Part::Role::LocalState : Part::Role::State, state);
  for (const OutputSlot& output : program.outputs) {
    if (is_printed(output)) add(Part::Role::Output, output);
  }
  return parts;
}

/// The case names of the enum that has most names in common with `type`, among those of its own name if
/// there are any. Several modules may have one.
std::set<std::string_view> nearest_cases(const Type& type, const std::set<const Type*>& enums) {
  std::set<std::string_view> best;
  std::pair<bool, std::size_t> best_rank;
  for (const Type* other : enums) {
    std::set<std::string_view> shared;
    for (const Field& option : type.fields) {
      if (other->find(option.name) != nullptr) shared.insert(option.name);
    }
    const std::pair rank(other->name == type.name, shared.size());
    if (rank < best_rank || (rank == best_rank && !(shared < best))) continue;
    best_rank = rank;
    best = std::move(shared);
  }
  return best;
}

/// A value of the part as a word that is equal exactly when the values are.
Word canonical(const Part& part, Word word) {
  const TypeKind kind = part.type->kind;
  if (kind == TypeKind::Enum) return part.cases.at(word);
  if (kind == TypeKind::Text) return hash_of(as_text(as_array(word)));
  const bool is_nan = (kind == TypeKind::F32 && std::isnan(from_word<float>(word))) ||
                      (kind == TypeKind::F64 && std::isnan(from_word<double>(word)));
  return is_nan ? ~Word{0} : word;
}

/// Whether a column's bytes are equal exactly when its values are.
bool is_plain(const Type& type, const Array& array, std::size_t column) {
  const auto is_nan = [](auto number) { return std::isnan(number); };
  if (type.kind == TypeKind::F32) return std::ranges::none_of(array.items<float>(column), is_nan);
  if (type.kind == TypeKind::F64) return std::ranges::none_of(array.items<double>(column), is_nan);
  return type.is_scalar();
}

void gather(const Part& part, std::size_t depth, Word word, std::vector<Word>& words) {
  if (depth == part.arrays.size()) return words.push_back(canonical(part, word));
  const Array* array = as_array(word);
  std::vector<Word> items;
  for (const std::int32_t size : used_sizes(array)) items.push_back(size);
  const std::size_t column = part.columns[depth + 1];
  const std::size_t length = length_of(array);
  if (length > 0 && depth + 1 == part.arrays.size() && is_plain(*part.type, *array, column)) {
    items.push_back(XXH3_64bits(array->column(column), length * size_of(part.type->scalar())));
  } else {
    for (std::size_t item = 0; item < length; ++item)
      gather(part, depth + 1, array->get(column, item), items);
  }
  words.push_back(XXH3_64bits(items.data(), items.size() * sizeof(Word)));
}

std::string show_value(const Part& part, Word word) {
  return part.type->kind == TypeKind::Enum ? part.type->fields.at(word).name
                                           : show_briefly(*part.type, &word);
}

/// `path` is what is left of the right part's path at this depth.
std::optional<ValueDifference> differ(const Part& left, Word a, const Part& right, Word b, std::size_t depth,
                                      std::string_view path) {
  if (depth == left.arrays.size()) {
    if (canonical(left, a) == canonical(right, b)) return std::nullopt;
    return ValueDifference{std::string(path), show_value(left, a), show_value(right, b)};
  }
  const std::string_view name = path.substr(0, path.find('['));
  const int rank = left.arrays[depth]->rank;
  const Array* before = as_array(a);
  const Array* after = as_array(b);
  if (used_sizes(before) != used_sizes(after))
    return ValueDifference{std::string(name), show_size(before, rank), show_size(after, rank)};
  for (std::int32_t item = 0; item < length_of(before); ++item) {
    std::optional<ValueDifference> found =
        differ(left, before->get(left.columns[depth + 1], item), right,
               after->get(right.columns[depth + 1], item), depth + 1, path.substr(name.size() + 2));
    if (!found) continue;
    found->path.insert(0, std::string(name) + show_index(*after, rank, item));
    return found;
  }
  return std::nullopt;
}

/// A pair, with the old part's value at some depth.
struct Source {
  Pair pair;
  Word word = 0;
};

Word rebuild_value(const Source& source, Heap& heap) {
  const auto& [old, now] = source.pair;
  if (now->type->kind == TypeKind::Text) return to_word(heap.text(as_text(as_array(source.word))));
  if (now->type->kind != TypeKind::Enum) return source.word;
  const auto found = std::ranges::find(now->cases, old->cases.at(source.word));
  return found == now->cases.end() ? 0 : static_cast<Word>(found - now->cases.begin());
}

Word rebuild(std::span<const Source> sources, std::size_t depth, Heap& heap) {
  if (sources.empty()) return 0;
  const Part& first = *sources.front().pair.now;
  if (depth == first.arrays.size()) return rebuild_value(sources.front(), heap);
  const Array* model = as_array(sources.front().word);
  if (model == nullptr) return 0;
  const std::vector<Scalar>& columns = first.arrays[depth]->item->leaves;
  OwnedArray array(heap.allocate(heap.layout(columns), model->extent));
  std::vector<Source> inner;
  for (std::size_t column = 0; column < columns.size(); ++column) {
    for (std::int32_t item = 0; item < model->length; ++item) {
      inner.clear();
      for (const auto& [pair, word] : sources) {
        if (pair.now->columns[depth + 1] == column && item < length_of(as_array(word)))
          inner.push_back({pair, as_array(word)->get(pair.old->columns[depth + 1], item)});
      }
      array->put(column, item, rebuild(inner, depth + 1, heap));
    }
  }
  return to_word(array.release());
}

}  // namespace

std::vector<Part> parts_of(const ProgramInfo& program, const ProgramInfo& other) {
  std::set<const Type*> enums;
  for (const Part& part : bare_parts(other)) {
    if (part.type->kind == TypeKind::Enum) enums.insert(part.type);
  }
  std::vector<Part> parts = bare_parts(program);
  for (Part& part : parts) {
    if (part.type->kind != TypeKind::Enum) continue;
    const std::set<std::string_view> shared = nearest_cases(*part.type, enums);
    std::uint64_t renamed = 0;
    for (const Field& option : part.type->fields)
      part.cases.push_back(shared.contains(option.name) ? hash_of(option.name) : renamed++);
  }
  return parts;
}

std::uint64_t digest(const Part& part, const Machine& machine) {
  std::vector<Word> words;
  if (const Word* leaves = machine.read(*part.slot)) gather(part, 0, leaves[part.columns[0]], words);
  return XXH3_64bits(words.data(), words.size() * sizeof(Word));
}

std::optional<ValueDifference> first_difference(const Part& left, const Machine& left_machine,
                                                const Part& right, const Machine& right_machine) {
  const Word* a = left_machine.read(*left.slot);
  const Word* b = right_machine.read(*right.slot);
  if (a != nullptr && b != nullptr)
    return differ(left, a[left.columns[0]], right, b[right.columns[0]], 0, right.path);
  if (a == b) return std::nullopt;
  return ValueDifference{right.slot->name, a != nullptr ? show_briefly(*left.slot->type, a) : "absent",
                         b != nullptr ? show_briefly(*right.slot->type, b) : "absent"};
}

Word rebuild_leaf(std::span<const Pair> pairs, const Machine& source, Heap& heap) {
  std::vector<Source> sources;
  for (const Pair& pair : pairs) {
    if (const Word* leaves = source.read(*pair.old->slot))
      sources.push_back({pair, leaves[pair.old->columns[0]]});
  }
  return rebuild(sources, 0, heap);
}

}  // namespace toco::suite

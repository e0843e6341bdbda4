// NaNs, and reads that are out of range.
//
// A program cannot tell one NaN from another. So each one that an operation makes gets the number of that
// operation as its payload, and carries it through any arrays and loops to the state where it ends.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "compiler/inspect/run.h"

namespace toco {
namespace {

constexpr Word payload_mask = (Word{1} << 22) - 1;
/// Past this many NaNs, those of one operation share a number, and so lose their items.
constexpr std::size_t max_told_apart = 10'000;

bool is_nan(Scalar type, Word word) {
  return type == Scalar::F32 ? std::isnan(from_word<float>(word))
                             : type == Scalar::F64 && std::isnan(from_word<double>(word));
}

Word nan_with(Scalar type, Word payload) {
  return (type == Scalar::F32 ? Word{0x7fc00000} : Word{0x7ff8000000000000}) | (payload & payload_mask);
}

struct Found {
  std::string path;
  Word bits = 0;
};

/// The first item with a NaN that has one of the `wanted` bits, in this column or in its arrays.
std::optional<std::size_t> first_with_nan(const Array* array, std::size_t column, Word wanted);

bool holds_nan(Scalar type, Word word, Word wanted) {
  if (type != Scalar::Ref) return is_nan(type, word) && (word & wanted) != 0;
  const Array* array = as_array(word);
  for (std::size_t column = 0; array != nullptr && column < array->layout->columns.size(); ++column) {
    if (first_with_nan(array, column, wanted)) return true;
  }
  return false;
}

std::optional<std::size_t> first_with_nan(const Array* array, std::size_t column, Word wanted) {
  const Scalar type = array->layout->columns[column];
  if (!is_float(type) && type != Scalar::Ref) return std::nullopt;
  for (std::size_t item = 0; item < static_cast<std::size_t>(array->length); ++item) {
    if (holds_nan(type, array->get(column, item), wanted)) return item;
  }
  return std::nullopt;
}

std::string position_text(const Array& array, int rank, std::size_t item) {
  std::string text;
  for (int axis = 0; axis < rank; ++axis) {
    const auto size = static_cast<std::size_t>(array.extent[static_cast<std::size_t>(axis)]);
    text += fmt::format("{}{}", axis == 0 ? "[" : ", ", item % size);
    item /= size;
  }
  return text + "]";
}

std::optional<Found> search(const Type& type, const Word* leaves, Word wanted) {
  if (type.is_scalar())
    return holds_nan(type.scalar(), leaves[0], wanted) ? std::optional(Found{"", leaves[0]}) : std::nullopt;
  for (const Field& field : type.fields) {
    if (field.type == nullptr) continue;
    if (const auto found = search(*field.type, leaves + field.first_leaf, wanted))
      return Found{"." + field.name + found->path, found->bits};
  }
  const Array* array = type.kind == TypeKind::Array ? as_array(leaves[0]) : nullptr;
  for (std::size_t column = 0; array != nullptr && column < type.item->leaves.size(); ++column) {
    const std::optional<std::size_t> item = first_with_nan(array, column, wanted);
    if (!item) continue;
    std::vector<Word> words;
    for (std::size_t k = 0; k < type.item->leaves.size(); ++k) words.push_back(array->get(k, *item));
    const Found inner = search(*type.item, words.data(), wanted).value();
    return Found{position_text(*array, type.rank, *item) + inner.path, inner.bits};
  }
  return std::nullopt;
}

}  // namespace

std::map<std::string, std::string> find_nans(const Machine& machine) {
  std::map<std::string, std::string> nans;
  for (const StateSlot& state : machine.info().states) {
    const Word* leaves = machine.read(state);
    if (leaves == nullptr) continue;
    if (const std::optional<Found> found = search(*state.type, leaves, ~Word{0}))
      nans.emplace(state.name, state.name + found->path);
  }
  return nans;
}

void Moment::Run::observe(std::function<Word(ir::NodeId, Word)> observer, const std::function<void()>& work) {
  const auto set = [&](std::function<Word(ir::NodeId, Word)> to) {
    evaluation_.forget();
    entered_.clear();
    evaluation_.observer = std::move(to);
  };
  set(std::move(observer));
  try {
    work();
  } catch (...) {
    set({});
    throw;
  }
  set({});
}

std::map<LevelId, std::int64_t> Moment::Run::items_at(ir::NodeId node) {
  const ir::Function& function = parts_.trace.function;
  std::map<LevelId, std::int64_t> items;
  for (ir::BodyId id = function[node].scope; id != ir::root_body; id = function[id].parent) {
    const auto kernel = parts_.kernels.find(id);
    if (kernel == parts_.kernels.end()) continue;
    const ir::Body& body = function[id];
    Word item = 0;
    for (std::size_t axis = body.bounds.size(); axis-- > 0;)
      item = item * evaluation_.value(body.bounds[axis]) + evaluation_.value(body.params[axis]);
    items[kernel->second.level] = static_cast<std::int64_t>(item);
  }
  return items;
}

std::optional<FreshNan> Moment::Run::fresh_nan() {
  begin();
  const ir::Function& function = parts_.trace.function;
  std::vector<std::pair<ir::NodeId, std::map<LevelId, std::int64_t>>> makers(1);
  std::unordered_map<ir::NodeId, Word> numbers;
  const auto stamp = [&](ir::NodeId id, Word word) {
    const ir::Node& node = function[id];
    const bool computes = info(node.op).kind == ir::OpClass::Arithmetic && node.op != ir::Op::Select;
    if ((!computes && node.op != ir::Op::Const) || !is_nan(node.type, word)) return word;
    for (const ir::NodeId operand : node.operands) {
      const Word given = evaluation_.value(operand);
      if (is_nan(function[operand].type, given)) return nan_with(node.type, given);
    }
    if (makers.size() < max_told_apart || !numbers.contains(id)) {
      numbers[id] = makers.size();
      makers.emplace_back(id, items_at(id));
    }
    return nan_with(node.type, numbers[id]);
  };

  std::optional<FreshNan> result;
  observe(stamp, [&] {
    for (const Word wanted : {payload_mask, ~Word{0}}) {
      for (std::size_t k = 0; k < parts_.trace.next_states.size() && !result; ++k) {
        const Trace::NextState& next = parts_.trace.next_states[k];
        if (evaluation_.value(next.changes) == 0) continue;
        const StateSlot& state = parts_.module.info.states[k];
        const std::optional<Found> found =
            search(*state.type, evaluation_.values(next.leaves).data(), wanted);
        if (!found) continue;
        result = {state.name + found->path};
        const Word number = found->bits & payload_mask;
        if (number == 0 || number >= makers.size()) continue;
        result->maker = parts_.site_of(function[makers[number].first].origin);
        result->maker->focus.items = makers[number].second;
      }
    }
  });
  return result;
}

std::vector<Site> Moment::Run::stray_reads() {
  begin();
  const ir::Function& function = parts_.trace.function;
  std::map<NodeRef, Site> sites;
  std::unordered_multimap<ir::NodeId, const Trace::Read*> watched;
  const auto flag = [&](const Trace::Read& read, std::map<LevelId, std::int64_t> items) {
    Site site = parts_.site_of(read.origin);
    site.focus.items = std::move(items);
    sites.try_emplace(site.node, std::move(site));
  };
  for (const Trace::Read& read : parts_.trace.reads) {
    if (function[read.inside].op == ir::Op::Const) flag(read, {});
    if (function[read.item].op != ir::Op::Const) watched.emplace(read.item, &read);
  }
  const auto check = [&](ir::NodeId id, Word word) {
    for (auto [read, end] = watched.equal_range(id); read != end; ++read) {
      if (sites.contains(parts_.node_of(read->second->origin))) continue;
      if (evaluation_.value(read->second->inside) == 0) flag(*read->second, items_at(id));
    }
    return word;
  };
  if (!watched.empty()) {
    for (const OutputSlot& output : parts_.module.info.outputs) memory_[output.wanted_offset] = 1;
    observe(check, [&] {
      for (const ir::NodeId sink : function.results()) {
        if (evaluation_.value(function[sink].operands[0]) != 0) evaluation_.value(function[sink].operands[1]);
      }
    });
  }
  std::vector<Site> all;
  for (auto& [node, site] : sites) all.push_back(std::move(site));
  return all;
}

}  // namespace toco

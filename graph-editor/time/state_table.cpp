#include "graph-editor/time/state_table.h"

#include <algorithm>
#include <utility>

#include "graph-editor/live/output_log.h"
#include "graph-editor/time/chronicle.h"
#include "vm/value_difference.h"
#include "vm/values/typed.h"

namespace toco::editor::time {
namespace {

bool is_whole(const Type& type, const Word* leaves, std::string_view brief) {
  if (type.kind == TypeKind::Text)
    return brief == as_text(as_array(*leaves)) && brief.find('\n') == brief.npos;
  return !brief.ends_with("...") && brief.find(" items]") == brief.npos;
}

std::int32_t count_parts(const Type& type, const Word* leaves) {
  if (values::is_value_type(type)) return 0;
  if (type.kind == TypeKind::Array) return length_of(as_array(*leaves));
  if (type.kind == TypeKind::Enum) return type.fields.at(*leaves).type != nullptr ? 1 : 0;
  return static_cast<std::int32_t>(type.fields.size());
}

ValueRow row_of(StatePlace place, std::string label, const Type& type, const Word* leaves) {
  ValueRow row{std::move(place), std::move(label), to_string(type), type.kind};
  if (values::is_value_type(type)) {
    row.kind = TypeKind::Record;  // It is typed in as JSON, and has no cases to choose from.
  } else if (type.kind == TypeKind::Enum) {
    for (const Field& option : type.fields) row.cases.push_back(option.name);
  }
  row.has_value = leaves != nullptr;
  if (leaves == nullptr) return row;
  row.value = live::brief_text(type, leaves);
  row.is_whole = is_whole(type, leaves, row.value);
  if (type.kind != TypeKind::Text) row.value = with_bare_keys(row.value);
  row.parts = count_parts(type, leaves);
  return row;
}

void add_rows(const StatePlace& place, std::string label, const Type& type, const Word* leaves,
              const Unfolded& unfolded, std::vector<ValueRow>& rows) {
  const std::int32_t parts = rows.emplace_back(row_of(place, std::move(label), type, leaves)).parts;
  const auto open = unfolded.find(place.path);
  if (parts == 0 || open == unfolded.end()) return;
  const auto add = [&](std::int32_t step, const std::string& name, const Type& part, const Word* words) {
    StatePlace inner{place.state, place.steps, place.path + (type.kind == TypeKind::Array ? "" : ".") + name};
    inner.steps.push_back(step);
    add_rows(inner, name, part, words, unfolded, rows);
  };
  if (type.kind == TypeKind::Array) {
    const Array& array = *as_array(*leaves);
    const std::int32_t first = std::clamp(open->second, 0, std::max(0, parts - items_per_page));
    for (std::int32_t k = first; k < first + std::min(items_per_page, parts - first); ++k)
      add(k, show_index(array, type.rank, k), *type.item, item_leaves(array, k).data());
    return;
  }
  for (std::int32_t k = 0; k < std::ssize(type.fields); ++k) {
    const Field& field = type.fields[k];
    if (type.kind == TypeKind::Record || std::cmp_equal(*leaves, k))
      add(k, field.name, *field.type, leaves + field.first_leaf);
  }
}

}  // namespace

const Word* coming_value(const Machine& machine, const StateSlot& state) {
  if (const Word* leaves = machine.read(state)) return leaves;
  return state.initial ? state.initial->data() : nullptr;
}

StateTable tabulate(const Machine& machine, const Unfolded& unfolded) {
  StateTable table{machine.tick()};
  for (const StateSlot& state : machine.info().states)
    add_rows({state.name, {}, state.name}, state.name, *state.type, coming_value(machine, state), unfolded,
             table.states);
  for (const InputSlot& input : machine.info().inputs) {
    if (!is_own_port(input)) continue;
    const std::vector<Word> zero(input.type->leaves.size());
    const Word* leaves = input.event ? nullptr : machine.read(input);
    ValueRow& row = table.inputs.emplace_back(row_of({input.name, {}, input.name}, input.name, *input.type,
                                                     leaves != nullptr ? leaves : zero.data()));
    row.is_event = input.event;
    row.parts = 0;
  }
  return table;
}

}  // namespace toco::editor::time

#include "graph-editor/live/output_log.h"

#include <fmt/core.h>

#include <algorithm>

#include "vm/format.h"
#include "vm/headless.h"
#include "vm/values/typed.h"

namespace toco::editor::live {
namespace {

constexpr std::size_t longest_text = 200;

/// Takes the items of an array, and of those in it, out of `room`. False if they do not fit.
bool fits(const Array* array, std::int64_t& room) {
  if (array == nullptr) return true;
  // A grid with no columns still prints its rows.
  room -= std::max<std::int64_t>(array->length,
                                 std::int64_t{std::max(array->extent[1], 1)} * std::max(array->extent[2], 1));
  for (std::size_t c = 0; room >= 0 && c < array->layout->columns.size(); ++c) {
    if (array->layout->columns[c] != Scalar::Ref) continue;
    if (!std::ranges::all_of(array->items<Array*>(c), [&](const Array* inner) { return fits(inner, room); }))
      return false;
  }
  return room >= 0;
}

bool is_small(const Type& type, const Word* leaves) {
  auto room = static_cast<std::int64_t>(longest_text);
  for (std::size_t k = 0; k < type.leaves.size(); ++k) {
    if (type.leaves[k] == Scalar::Ref && !fits(as_array(leaves[k]), room)) return false;
  }
  return true;
}

void append_brief(std::string& out, const Type& type, const Word* leaves) {
  if (is_small(type, leaves) || values::is_value_type(type)) {
    append_text(out, type, leaves);
  } else if (type.kind == TypeKind::Text) {
    out += as_text(as_array(*leaves)).substr(0, longest_text + 1);
  } else if (type.kind == TypeKind::Array) {
    out += fmt::format("[{} items]", length_of(as_array(*leaves)));
  } else {
    const char* separator = "{";
    for (std::size_t k = 0; k < type.fields.size() && out.size() <= longest_text; ++k) {
      if (type.kind == TypeKind::Enum && k != *leaves) continue;
      out += std::exchange(separator, ", ") + type.fields[k].name + ": ";
      append_brief(out, *type.fields[k].type, leaves + type.fields[k].first_leaf);
    }
    out += '}';
  }
}

}  // namespace

std::string brief_text(const Type& type, const Word* leaves) {
  std::string text;
  append_brief(text, type, leaves);
  if (text.size() <= longest_text) return text;
  std::size_t end = longest_text;
  while (end > 0 && (text[end] & 0xc0) == 0x80) --end;
  return text.substr(0, end) + "...";
}

void OutputLog::follow(const Machine& machine, const std::function<void(std::int32_t, std::string)>& log) {
  for (const OutputSlot& slot : machine.info().outputs) {
    if (!is_printed(slot)) continue;
    Output& output = outputs_[slot.name];
    const Word* leaves = machine.read(slot);
    if (leaves != nullptr) {
      std::string value = brief_text(*slot.type, leaves);
      if (!output.present || value != output.value) {
        output.unlogged = fmt::format("{} = {}", slot.name, value);
        output.changed_on = machine.tick() - 1;
      }
      output.value = std::move(value);
    }
    output.present = leaves != nullptr;
    output.credit = std::min(output.credit + 1, burst * ticks_per_line);
    if (output.unlogged.empty() || output.credit < ticks_per_line) continue;
    output.credit -= ticks_per_line;
    log(output.changed_on, std::exchange(output.unlogged, {}));
  }
}

std::vector<std::pair<std::string, std::string>> OutputLog::values(const Machine& machine) {
  std::vector<std::pair<std::string, std::string>> values;
  for (const OutputSlot& slot : machine.info().outputs) {
    if (!is_printed(slot)) continue;
    std::string& value = outputs_[slot.name].value;
    if (const Word* leaves = machine.read(slot)) value = brief_text(*slot.type, leaves);
    values.emplace_back(slot.name, value);
  }
  return values;
}

}  // namespace toco::editor::live

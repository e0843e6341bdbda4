// The functions behind std.value.
#include <algorithm>
#include <array>

#include "vm/error.h"
#include "vm/values/json.h"
#include "vm/values/native.h"

namespace toco::values {
namespace {

/// A text finds the first item with that key, and a number counts from 0.
bool is_place(const View& place, const Entry& entry, std::size_t index) {
  if (place.kind() == Kind::Number) return place.as_natural() == index;
  return !place.as_text().empty() && place.as_text() == entry.key;
}

std::vector<Entry>::iterator find_place(std::vector<Entry>& entries, const View& place) {
  return std::ranges::find_if(
      entries, [&](const Entry& entry) { return is_place(place, entry, &entry - entries.data()); });
}

/// With no items, it has keys if `keyed_if_empty`.
Reply cell_of(const std::vector<Entry>& entries, bool keyed_if_empty) {
  const bool keyed =
      entries.empty() ? keyed_if_empty
                      : std::ranges::any_of(entries, [](const Entry& entry) { return !entry.key.empty(); });
  Writer out;
  keyed ? out.open_object() : out.open_list();
  for (const Entry& entry : entries) (keyed ? out.key(entry.key) : out).value(entry.item);
  return {out.close().finish()};
}

Reply convert(const Call& call) { return {std::string(call["of"].bytes())}; }

Reply kind(const Call& call) {
  constexpr std::array<std::string_view, 7> names{"none", "bool", "number", "text", "blob", "symbol", "cell"};
  return {Writer().symbol(names.at(static_cast<std::size_t>(call["of"].kind()))).finish()};
}

Reply count(const Call& call) { return {Writer().natural(call["of"].count()).finish()}; }

Reply at(const Call& call) {
  const View place = call["place"];
  std::size_t index = 0;
  for (View::Cursor cursor(call["of"]); const std::optional<Entry> entry = cursor.next(); ++index) {
    if (is_place(place, *entry, index)) return {std::string(entry->item.bytes())};
  }
  return {};
}

Reply keys(const Call& call) {
  Writer out;
  out.open_list();
  for (const Entry& entry : call["of"].entries()) out.text(entry.key);
  return {out.close().finish()};
}

Reply items(const Call& call) {
  std::vector<Entry> entries = call["of"].entries();
  for (Entry& entry : entries) entry.key = {};
  return cell_of(entries, false);
}

Reply cell(const Call& call) {
  std::vector<Entry> entries = call["items"].entries();
  const std::vector<Entry> names = call["keys"].entries();
  for (std::size_t k = 0; k < std::min(entries.size(), names.size()); ++k)
    entries[k].key = names[k].item.as_text();
  return cell_of(entries, true);
}

Reply put(const Call& call) {
  std::vector<Entry> entries = call["of"].entries();
  const View place = call["place"];
  if (const auto found = find_place(entries, place); found != entries.end()) {
    found->item = call["item"];
  } else if (place.kind() != Kind::Number || place.as_natural() == entries.size()) {
    entries.push_back({place.as_text(), call["item"]});
  } else {
    return convert(call);
  }
  return cell_of(entries, true);
}

Reply remove(const Call& call) {
  std::vector<Entry> entries = call["of"].entries();
  const auto found = find_place(entries, call["place"]);
  if (found == entries.end()) return convert(call);
  entries.erase(found);
  return cell_of(entries, call["of"].has_keys());
}

Reply symbol(const Call& call) { return {Writer().symbol(call["of"].as_text()).finish()}; }

Reply write_json(const Call& call) { return {Writer().text(to_json(call["of"])).finish()}; }

Reply read_json(const Call& call) {
  try {
    return {from_json(parse_json(call["of"].as_text()))};
  } catch (const Error& error) {
    return Reply::failure(error.what());
  }
}

}  // namespace

std::span<const Native> cell_functions() {
  static constexpr Native all[] = {
      {"convert", convert}, {"kind", kind},     {"count", count},        {"at", at},
      {"keys", keys},       {"items", items},   {"cell", cell},          {"put", put},
      {"remove", remove},   {"symbol", symbol}, {"to_json", write_json}, {"from_json", read_json},
  };
  return all;
}

}  // namespace toco::values

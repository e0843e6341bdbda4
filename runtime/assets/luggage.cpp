#include "runtime/assets/luggage.h"

#include "runtime/assets/streamer.h"

namespace toco {
namespace {

using store::Item;
using store::Value;

constexpr std::string_view key = "assets";

const Value* find_in(const Value& program, std::string_view name) {
  return program.kind() == store::Kind::Cell ? program.find(name) : nullptr;
}

}  // namespace

Value Luggage::pack(const Value& program, const Assets& assets) {
  if (find_in(program, "modules") == nullptr) return program;
  std::vector<Item> forms;
  for (const std::shared_ptr<const Asset>& asset : assets) {
    if (packed_.contains(asset->path())) continue;
    const std::shared_ptr<const LoadedAsset> loaded = Streamer::shared().get(asset, Patience::Wait);
    if (loaded->bytes.empty() || bytes_ + loaded->bytes.size() > max_bytes) continue;
    packed_.insert(asset->path());
    bytes_ += loaded->bytes.size();
    forms.push_back({asset->path(), Value::blob(loaded->bytes)});
  }
  if (forms.empty()) return program;
  std::vector<Item> items = without(program).items();
  items.push_back({std::string(key), Value::cell(std::move(forms))});
  return Value::cell(std::move(items));
}

Value Luggage::unpack(const Recording& recording) {
  std::vector<Item> forms;
  const auto add = [&](const Value& program) {
    if (const Value* carried = find_in(program, key))
      forms.insert(forms.end(), carried->items().begin(), carried->items().end());
  };
  for (const Take& take : recording.takes) {
    add(take.program);
    for (const RecordedEvent& event : take.events) {
      if (event.kind == RecordedEvent::Kind::Program) add(event.value);
    }
  }
  return Value::cell(std::move(forms));
}

Value Luggage::without(const Value& program) {
  if (find_in(program, key) == nullptr) return program;
  std::vector<Item> items = program.items();
  std::erase_if(items, [](const Item& item) { return item.key == key; });
  return Value::cell(std::move(items));
}

}  // namespace toco

#include "runtime/input/input_ports.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <limits>
#include <vector>

namespace toco {
namespace {

bool is_list(const Type& type) { return type.kind == TypeKind::Array && type.rank == 1; }

bool holds_keys(const Type& type) {
  if (!is_list(type) || !is_list(*type.item)) return false;
  const Type& key = *type.item->item;
  return key.kind == TypeKind::Enum && key.leaves.size() == 1;
}

bool holds_vectors(const Type& type) { return to_string(type) == "[{x: f32, y: f32}]"; }

bool holds_size(const Type& type) { return to_string(type) == "{x: i32, y: i32}"; }

const InputSlot* find_port(const Machine& machine, std::string_view name, bool (*fits)(const Type&)) {
  const InputSlot* port = machine.find_input(name);
  if (port == nullptr || fits(*port->type)) return port;
  fmt::print(stderr, "warning: the input `{}` is {}, unlike that of std.{}, so no device feeds it\n", name,
             to_string(*port->type), name.substr(0, name.find('.')));
  return nullptr;
}

Array* allocate(Heap& heap, const Type& list, std::size_t length) {
  return heap.allocate(heap.layout(list.item->leaves), extent_1d(static_cast<std::int32_t>(length)));
}

Word float_word(double value) {
  constexpr double largest = std::numeric_limits<float>::max();
  return to_word(static_cast<float>(std::clamp(value, -largest, largest)));
}

}  // namespace

InputPorts::InputPorts(Machine& machine) : machine_(&machine) { find_ports(); }

void InputPorts::forget() {
  held_.reset();
  pointer_.reset();
}

void InputPorts::find_ports() {
  program_ = machine_->program();
  keys_ = find_port(*machine_, "input.keys", holds_keys);
  pointers_ = find_port(*machine_, "input.pointers", holds_vectors);
  wheels_ = find_port(*machine_, "input.wheels", holds_vectors);
  pixels_ = find_port(*machine_, "window.pixels", holds_size);
  cases_.clear();
  if (keys_ == nullptr) held_.emplace();
  if (pointers_ == nullptr) pointer_.reset();
  if (keys_ == nullptr) return;
  const std::vector<Field>& cases = keys_->type->item->item->fields;
  for (std::size_t i = 0; i < cases.size(); ++i) {
    if (const std::optional<Key> key = key_named(cases[i].name)) cases_[*key] = i;
  }
}

void InputPorts::feed(const Controls& controls, const Viewport& viewport) {
  if (program_ != machine_->program()) find_ports();
  if (keys_ != nullptr && controls.held != held_) {
    held_ = controls.held;
    set_keys(controls.held);
  }
  if (pointers_ != nullptr && controls.pointer) {
    const Vec2 pointer = viewport.to_canvas(*controls.pointer);
    if (pointer != pointer_) set_vector(*pointers_, pointer);
    pointer_ = pointer;
  }
  if (wheels_ != nullptr && controls.wheel != Vec2{}) set_vector(*wheels_, controls.wheel);
  if (pixels_ != nullptr)
    machine_->set_input(*pixels_, std::array{to_word(viewport.size.width), to_word(viewport.size.height)});
}

void InputPorts::set_keys(const std::set<Key>& held) {
  std::vector<Word> numbers;
  for (const Key key : held) {
    if (const auto found = cases_.find(key); found != cases_.end()) numbers.push_back(found->second);
  }
  Array* keys = allocate(machine_->heap(), *keys_->type->item, numbers.size());
  for (std::size_t i = 0; i < numbers.size(); ++i) keys->put(0, i, numbers[i]);
  Array* players = allocate(machine_->heap(), *keys_->type, 1);
  players->put(0, 0, to_word(keys));
  const Word leaf = to_word(players);
  machine_->set_input(*keys_, {&leaf, 1});
}

void InputPorts::set_vector(const InputSlot& port, Vec2 value) {
  Array* players = allocate(machine_->heap(), *port.type, 1);
  players->put(0, 0, float_word(value.x));
  players->put(1, 0, float_word(value.y));
  const Word leaf = to_word(players);
  machine_->set_input(port, {&leaf, 1});
}

}  // namespace toco

#include "runtime/input/input_ports.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <limits>
#include <string>
#include <utility>
#include <vector>

#include "runtime/input/json_ports.h"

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

std::vector<std::set<Key>> keys_by_player(const Controls& controls) {
  std::vector<std::set<Key>> players{controls.held};
  for (std::size_t player = 0; player < controls.pads.size(); ++player) {
    if (player > 0) players.emplace_back();
    players.back().insert(controls.pads[player].held.begin(), controls.pads[player].held.end());
  }
  return players;
}

std::string pads_json(const std::vector<Pad>& pads) {
  std::string json;
  for (const Pad& pad : pads) {
    const Pad::Axes& at = pad.axes;
    json += fmt::format(R"({}{{"connected": {}, "name": {}, "left_stick": {{"x": {}, "y": {}}}, )"
                        R"("right_stick": {{"x": {}, "y": {}}}, "left_trigger": {}, "right_trigger": {}}})",
                        json.empty() ? "" : ",", pad.connected, json_string(pad.name), at[0], at[1], at[2],
                        at[3], at[4], at[5]);
  }
  return "[" + json + "]";
}

std::string edits_json(const std::vector<TextEdit>& edits) {
  std::string json;
  for (const TextEdit& edit : edits) {
    json += fmt::format(R"({}{{"kind": "{}", "text": {}, "select": {}, "word": {}}})",
                        json.empty() ? "" : ",", edit.kind, json_string(edit.text), edit.select, edit.word);
  }
  return "[[" + json + "]]";
}

std::string status_json(const WindowStatus& status) {
  return fmt::format(R"({{"focused": {}, "full_screen": {}, "monitor": {}, "monitors": {}}})", status.focused,
                     status.full_screen, status.monitor, status.monitors);
}

}  // namespace

InputPorts::InputPorts(Machine& machine) : machine_(&machine) { find_ports(); }

void InputPorts::forget() {
  held_.reset();
  last_pads_.reset();
  last_status_.reset();
  pointer_.reset();
}

void InputPorts::find_ports() {
  program_ = machine_->program();
  keys_ = find_port(*machine_, "input.keys", holds_keys);
  pointers_ = find_port(*machine_, "input.pointers", holds_vectors);
  wheels_ = find_port(*machine_, "input.wheels", holds_vectors);
  pixels_ = find_port(*machine_, "window.pixels", holds_size);
  motions_ = find_port(*machine_, "input.motions", holds_vectors);
  pads_ = machine_->find_input("input.pads");
  edits_ = machine_->find_input("typing.edits");
  status_ = machine_->find_input("window.status");
  cases_.clear();
  if (keys_ == nullptr) held_.emplace(1);
  if (pads_ == nullptr) last_pads_.emplace();
  if (status_ == nullptr) last_status_.emplace();
  if (pointers_ == nullptr) pointer_.reset();
  if (keys_ == nullptr) return;
  const std::vector<Field>& cases = keys_->type->item->item->fields;
  for (std::size_t i = 0; i < cases.size(); ++i) {
    if (const std::optional<Key> key = key_named(cases[i].name)) cases_[*key] = i;
  }
}

void InputPorts::feed(const Controls& controls, const Viewport& viewport, const WindowStatus& status) {
  if (program_ != machine_->program()) find_ports();
  if (keys_ != nullptr) {
    std::vector<std::set<Key>> held = keys_by_player(controls);
    if (held != held_) set_keys(held);
    held_ = std::move(held);
  }
  if (pads_ != nullptr && controls.pads != last_pads_)
    set_json(pads_, pads_json(last_pads_.emplace(controls.pads)));
  if (edits_ != nullptr && !controls.edits.empty()) set_json(edits_, edits_json(controls.edits));
  if (status_ != nullptr && status != last_status_)
    set_json(status_, status_json(last_status_.emplace(status)));
  if (motions_ != nullptr && controls.motion != Vec2{}) set_vector(*motions_, controls.motion);
  if (pointers_ != nullptr && controls.pointer) {
    const Vec2 pointer = viewport.to_canvas(*controls.pointer);
    if (pointer != pointer_) set_vector(*pointers_, pointer);
    pointer_ = pointer;
  }
  if (wheels_ != nullptr && controls.wheel != Vec2{}) set_vector(*wheels_, controls.wheel);
  if (pixels_ != nullptr)
    machine_->set_input(*pixels_, std::array{to_word(viewport.size.width), to_word(viewport.size.height)});
}

void InputPorts::set_keys(const std::vector<std::set<Key>>& players) {
  OwnedArray lists(allocate(machine_->heap(), *keys_->type, players.size()));
  for (std::size_t player = 0; player < players.size(); ++player) {
    std::vector<Word> numbers;
    for (const Key key : players[player]) {
      if (const auto found = cases_.find(key); found != cases_.end()) numbers.push_back(found->second);
    }
    Array* keys = allocate(machine_->heap(), *keys_->type->item, numbers.size());
    for (std::size_t i = 0; i < numbers.size(); ++i) keys->put(0, i, numbers[i]);
    lists->put(0, player, to_word(keys));
  }
  const Word leaf = to_word(lists.release());
  machine_->set_input(*keys_, {&leaf, 1});
}

/// A port that turns out to be of another type is not tried again.
void InputPorts::set_json(const InputSlot*& port, std::string_view json) {
  if (!set_from_json(*machine_, *port, json)) port = nullptr;
}

void InputPorts::set_vector(const InputSlot& port, Vec2 value) {
  Array* players = allocate(machine_->heap(), *port.type, 1);
  players->put(0, 0, float_word(value.x));
  players->put(1, 0, float_word(value.y));
  const Word leaf = to_word(players);
  machine_->set_input(port, {&leaf, 1});
}

}  // namespace toco

#include "runtime/input/pad_queue.h"

#include <algorithm>
#include <cmath>

namespace toco {

void PadQueue::apply(const PadEvent& event) {
  switch (event.kind) {
    case PadEvent::Kind::Plugged:
    case PadEvent::Kind::Unplugged:
      release_all();
      latest_.connected = event.kind == PadEvent::Kind::Plugged;
      latest_.name = event.name;
      break;
    case PadEvent::Kind::Button: change({pad_button(event.number), event.value != 0}); break;
    case PadEvent::Kind::Axis:
      if (event.number >= 0 && event.number < std::ssize(latest_.axes)) move_axis(event.number, event.value);
      break;
  }
}

void PadQueue::release_all() {
  for (int axis = 0; axis < std::ssize(latest_.axes); ++axis) move_axis(axis, 0);
  while (!latest_.held.empty()) change({*latest_.held.begin(), false});
}

void PadQueue::change(const Change& change) {
  const bool changed =
      change.down ? latest_.held.insert(change.key).second : latest_.held.erase(change.key) > 0;
  if (changed) waiting_.push_back(change);
}

void PadQueue::move_axis(int axis, float position) {
  latest_.axes[axis] = position;
  const Key end = pad_axis_end(axis, position > 0);
  change({pad_axis_end(axis, position <= 0), false, axis, position});
  const bool down = std::abs(position) >= (latest_.held.contains(end) ? release_under : press_at);
  change({end, down, axis, position});
  const auto press = std::ranges::find(waiting_.rbegin(), waiting_.rend(), end, &Change::key);
  if (down && press != waiting_.rend() && std::abs(position) > std::abs(press->position))
    press->position = position;
}

const Pad& PadQueue::next_tick() {
  seen_.connected = latest_.connected;
  seen_.name = latest_.name;
  std::set<Key> changed;
  for (; !waiting_.empty(); waiting_.pop_front()) {
    const Change& change = waiting_.front();
    if (!changed.insert(change.key).second && waiting_.size() <= max_waiting) break;
    if (change.down) {
      seen_.held.insert(change.key);
    } else {
      seen_.held.erase(change.key);
    }
    if (change.axis >= 0) seen_.axes[change.axis] = change.position;
  }
  for (int axis = 0; axis < std::ssize(seen_.axes); ++axis) {
    if (std::ranges::count(waiting_, axis, &Change::axis) == 0) seen_.axes[axis] = latest_.axes[axis];
  }
  return seen_;
}

}  // namespace toco

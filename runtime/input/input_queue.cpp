#include "runtime/input/input_queue.h"

#include <algorithm>
#include <utility>

namespace toco {

void InputQueue::set_key(Key key, bool down) {
  const bool changed = down ? down_.insert(key).second : down_.erase(key) > 0;
  if (changed) waiting_.emplace_back(KeyChange{key, down});
}

void InputQueue::move_pointer(Vec2 pixel) {
  if (!waiting_.empty() && std::holds_alternative<Vec2>(waiting_.back())) waiting_.pop_back();
  waiting_.emplace_back(pixel);
}

void InputQueue::turn_wheel(Vec2 notches) { wheel_ = wheel_ + notches; }

void InputQueue::release_all() {
  while (!down_.empty()) set_key(*down_.begin(), false);
}

const Controls& InputQueue::next_tick() {
  controls_.wheel = std::exchange(wheel_, {});
  std::set<Key> changed;
  for (; !waiting_.empty(); waiting_.pop_front()) {
    const bool may_wait = waiting_.size() <= max_waiting;
    if (const auto* change = std::get_if<KeyChange>(&waiting_.front())) {
      if (!changed.insert(change->key).second && may_wait) break;
      if (change->down) {
        controls_.held.insert(change->key);
      } else {
        controls_.held.erase(change->key);
      }
    } else {
      if (std::ranges::any_of(changed, is_mouse_button) && may_wait) break;
      controls_.pointer = std::get<Vec2>(waiting_.front());
    }
  }
  return controls_;
}

}  // namespace toco

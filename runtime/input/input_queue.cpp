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

void InputQueue::add_motion(Vec2 points) { motion_ = motion_ + points; }

void InputQueue::type(TextEdit edit) { waiting_.emplace_back(std::move(edit)); }

void InputQueue::apply(const PadEvent& event) {
  if (event.player >= pads_.size()) pads_.resize(event.player + 1);
  pads_[event.player].apply(event);
}

void InputQueue::release_all() {
  while (!down_.empty()) set_key(*down_.begin(), false);
  for (PadQueue& pad : pads_) pad.release_all();
}

void InputQueue::take_wheel() {
  const Vec2 wheel = controls_.wheel = std::exchange(wheel_, {});
  for (const auto& [side, turned] : {std::pair(Side::Left, wheel.x < 0), std::pair(Side::Right, wheel.x > 0),
                                     std::pair(Side::Up, wheel.y > 0), std::pair(Side::Down, wheel.y < 0)}) {
    if (turned) {
      controls_.held.insert(wheel_key(side));
    } else {
      controls_.held.erase(wheel_key(side));
    }
  }
}

const Controls& InputQueue::next_tick() {
  take_wheel();
  controls_.motion = std::exchange(motion_, {});
  controls_.edits.clear();
  controls_.pads.resize(pads_.size());
  for (std::size_t player = 0; player < pads_.size(); ++player)
    controls_.pads[player] = pads_[player].next_tick();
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
    } else if (auto* edit = std::get_if<TextEdit>(&waiting_.front())) {
      controls_.edits.push_back(std::move(*edit));
    } else {
      if (std::ranges::any_of(changed, is_mouse_button) && may_wait) break;
      controls_.pointer = std::get<Vec2>(waiting_.front());
    }
  }
  return controls_;
}

}  // namespace toco

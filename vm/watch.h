// How history learns which parts of an array have changed, at no cost to a run without history.
//
// A watch holds a reference to its array. Code that updates in place thus finds the array shared and leaves
// its quick path, as it would anyway, and `claim` or `claim_item` then tell it that it need not copy.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "vm/array.h"
#include "vm/residence.h"

namespace toco {

/// Changes are noted for runs of this many items.
constexpr std::size_t chunk_items = 64;

/// A keyframe's copy of an array, as far as a watch knows it; see keyframe.cpp.
struct Likeness {
  mutable Array* original = nullptr;  ///< A watched array that is still equal to it.
};

struct Watch {
  Array* array = nullptr;
  std::shared_ptr<const Likeness> copy;  ///< The latest.
  std::vector<std::uint64_t> dirty;      ///< A bit for each chunk that differs from the latest *whole* copy.
  std::int64_t writes_left = 0;          ///< Past these, a whole copy is cheaper than noting more.
  std::size_t position = 0;              ///< Among its heap's watches.

  /// Says that the array no longer equals `copy`.
  void note_change() const {
    if (copy != nullptr && copy->original == array) copy->original = nullptr;
  }
};

/// The watches of one heap. Destroying it releases no array.
class Watches {
 public:
  Watches() = default;
  ~Watches();
  Watches(const Watches&) = delete;
  Watches& operator=(const Watches&) = delete;

  /// The array's watch; a new one if it has none.
  Watch& watch(Array& array);
  /// Ends a watch, and releases its array.
  void drop(Watch& watch);
  /// Ends those whose arrays nothing else holds.
  void drop_unused();
  void drop_all();

 private:
  std::vector<std::unique_ptr<Watch>> watches_;
};

/// Ends the watch of an array that only it and the caller hold, and tells whether that was so.
bool claim_from_watch(Array& array);

/// Whether the caller's reference is the only one, so that it may `write_on_device`. No item moves.
inline bool claim_for_device(Array& array) {
  return array.references == 1 || (array.watch != nullptr && claim_from_watch(array));
}

/// Whether the caller's reference is the only one, so that it may change the array's own columns as it likes.
/// If so, the array leaves the device.
inline bool claim(Array& array) {
  if (!claim_for_device(array)) return false;
  leave_device(array);
  return true;
}

/// Whether the caller may overwrite one item while the array stays watched. If so, that is noted.
inline bool claim_item(Array& array, std::int32_t index) {
  Watch* watch = array.watch;
  if (watch == nullptr || array.references != 2 || watch->writes_left == 0) return false;
  leave_device(array);
  --watch->writes_left;
  watch->note_change();
  const std::size_t chunk = static_cast<std::size_t>(index) / chunk_items;
  watch->dirty[chunk / 64] |= std::uint64_t{1} << (chunk % 64);
  return true;
}

}  // namespace toco

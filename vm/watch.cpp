#include "vm/watch.h"

#include "vm/heap.h"

namespace toco {

Watches::~Watches() {
  for (const std::unique_ptr<Watch>& watch : watches_) watch->note_change();
}

Watch& Watches::watch(Array& array) {
  if (array.watch == nullptr) {
    watches_.push_back(std::make_unique<Watch>(Watch{.array = &array, .position = watches_.size()}));
    array.watch = watches_.back().get();
    retain(&array);
  }
  return *array.watch;
}

void Watches::drop(Watch& watch) {
  Array* array = watch.array;
  const std::size_t position = watch.position;
  watch.note_change();
  watches_.back()->position = position;
  watches_[position].swap(watches_.back());
  watches_.pop_back();
  array->watch = nullptr;
  release(array);
}

void Watches::drop_unused() {
  // Freeing an array may leave those in it unused.
  for (std::size_t before = 0; before != watches_.size();) {
    before = watches_.size();
    for (std::size_t k = before; k-- > 0;) {
      if (watches_[k]->array->references == 1) drop(*watches_[k]);
    }
  }
}

void Watches::drop_all() {
  while (!watches_.empty()) drop(*watches_.back());
}

bool claim_from_watch(Array& array) {
  if (array.references != 2) return false;
  array.heap->watches().drop(*array.watch);
  return true;
}

}  // namespace toco

#include "vm/state_hash.h"

#include <xxhash.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <new>

namespace toco {
namespace {

template <class T>
T canonical(T value) {
  return std::isnan(value) ? std::numeric_limits<T>::quiet_NaN() : value;
}

}  // namespace

/// What is hashed: a number's little-endian bytes; an array's three sizes, and then its items, leaf by leaf.
class StateHasher::Stream {
 public:
  Stream() : state_(XXH3_createState(), XXH3_freeState) {
    if (state_ == nullptr) throw std::bad_alloc();
  }

  void reset() { XXH3_64bits_reset(state_.get()); }
  [[nodiscard]] std::uint64_t digest() const { return XXH3_64bits_digest(state_.get()); }

  void add_leaf(Scalar scalar, Word word) {
    if (scalar == Scalar::Ref) {
      add_array(as_array(word));
      return;
    }
    if (scalar == Scalar::F32) word = to_word(canonical(from_word<float>(word)));
    if (scalar == Scalar::F64) word = to_word(canonical(from_word<double>(word)));
    add_bytes(&word, size_of(scalar));
  }

 private:
  void add_bytes(const void* bytes, std::size_t size) { XXH3_64bits_update(state_.get(), bytes, size); }

  template <class T>
  void add_floats(std::span<const T> items) {
    std::array<T, 512> batch;
    for (std::size_t at = 0; at < items.size(); at += batch.size()) {
      const std::size_t count = std::min(batch.size(), items.size() - at);
      for (std::size_t i = 0; i < count; ++i) batch[i] = canonical(items[at + i]);
      add_bytes(batch.data(), count * sizeof(T));
    }
  }

  void add_array(const Array* array) {
    const Extent sizes = used_sizes(array);
    add_bytes(sizes.data(), sizeof sizes);
    if (length_of(array) == 0) return;
    const std::vector<Scalar>& columns = array->layout->columns;
    for (std::size_t c = 0; c < columns.size(); ++c) {
      if (columns[c] == Scalar::F32) {
        add_floats(array->items<float>(c));
      } else if (columns[c] == Scalar::F64) {
        add_floats(array->items<double>(c));
      } else if (columns[c] == Scalar::Ref) {
        for (const Array* item : array->items<Array*>(c)) add_array(item);
      } else {
        add_bytes(array->column(c), array->length * size_of(columns[c]));
      }
    }
  }

  std::unique_ptr<XXH3_state_t, decltype(&XXH3_freeState)> state_;
};

StateHasher::StateHasher(const Machine& machine) : machine_(machine), stream_(std::make_unique<Stream>()) {}

StateHasher::~StateHasher() = default;

std::uint64_t StateHasher::hash() {
  if (program_ != machine_.program()) {
    program_ = machine_.program();
    states_.clear();
    for (const StateSlot& state : machine_.info().states) {
      if (!state.local) states_.push_back(&state);
    }
    std::ranges::stable_sort(states_, {}, &StateSlot::name);
  }
  stream_->reset();
  for (const StateSlot* state : states_) {
    const Word* words = machine_.read(*state);
    if (words == nullptr) continue;
    for (const Scalar scalar : state->type->leaves) stream_->add_leaf(scalar, *words++);
  }
  return stream_->digest();
}

}  // namespace toco

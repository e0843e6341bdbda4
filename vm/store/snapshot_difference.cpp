#include "vm/store/snapshot_difference.h"

#include <deque>
#include <vector>

#include "vm/store/typed_value.h"

namespace toco::store {
namespace {

/// A snapshot's shared states. Their arrays go when the heap does.
class SharedStates {
 public:
  explicit SharedStates(const Value& snapshot) {
    for (const Item& state : snapshot.at("states").items()) {
      if (state.value.find("local") != nullptr) continue;
      const Type* type = type_from_value(state.value.at("type"), types_);
      const std::vector<Word>& leaves =
          leaves_.emplace_back(from_value(state.value.at("value"), *type, heap_));
      values_.push_back({state.value.at("name").as_text(), {}, type, leaves.data()});
    }
  }

  [[nodiscard]] std::span<const CarriedValue> values() const { return values_; }

 private:
  TypeTable types_;
  Heap heap_{default_memory_limit};
  std::deque<std::vector<Word>> leaves_;
  std::vector<CarriedValue> values_;
};

}  // namespace

std::optional<ValueDifference> first_state_difference(const Value& here, const Value& there) {
  return toco::first_state_difference(SharedStates(here).values(), SharedStates(there).values());
}

}  // namespace toco::store

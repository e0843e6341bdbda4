#include "vm/store/snapshot.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <deque>
#include <limits>
#include <utility>

#include "vm/match_states.h"
#include "vm/store/encoding.h"
#include "vm/store/typed_value.h"
#include "vm/text_file.h"

namespace toco::store {
namespace {

constexpr std::uint64_t snapshot_version = 1;

std::vector<Item> describe(const Slot& slot, const Word* leaves) {
  return {{"name", Value::text(slot.name)},
          {"type", type_to_value(*slot.type)},
          {"value", to_value(*slot.type, leaves)}};
}

void check_version(const Value& snapshot) {
  const Value* version = snapshot.kind() == Kind::Cell ? snapshot.find("snapshot") : nullptr;
  if (version == nullptr || version->kind() != Kind::Number)
    throw Damaged("it is a Toco value, but no snapshot");
  if (version->as_natural() > snapshot_version) {
    throw Error(fmt::format("it is a snapshot of version {}, and this Toco reads up to {}: use a newer Toco",
                            version->as_natural(), snapshot_version));
  }
}

/// A snapshot's values, in a heap.
class Unpacked {
 public:
  Unpacked() = default;
  Unpacked(const Unpacked&) = delete;
  Unpacked& operator=(const Unpacked&) = delete;
  ~Unpacked() {
    for (const Held& held : held_) release(held.type->leaves, held.leaves.data());
  }

  /// It borrows from `snapshot` and from this.
  CarriedRun unpack(const Value& snapshot, Heap& heap) {
    check_version(snapshot);
    const std::uint64_t tick = snapshot.at("tick").as_natural();
    if (tick > std::numeric_limits<std::int32_t>::max()) throw Damaged("its tick is too large");
    const auto dt = from_word<float>(from_value(snapshot.at("dt"), *types_.scalar(Scalar::F32), heap)[0]);
    if (!std::isfinite(dt) || dt <= 0) throw Damaged("its `dt` is no time step");
    CarriedRun run{static_cast<std::int32_t>(tick), dt};
    for (const Item& item : snapshot.at("states").items())
      run.states.push_back(unpack_slot(item.value, heap));
    for (const Item& item : snapshot.at("inputs").items())
      run.held_inputs.push_back(unpack_slot(item.value, heap));
    return run;
  }

 private:
  struct Held {
    const Type* type = nullptr;
    std::vector<Word> leaves;
    std::vector<std::uint64_t> key;
  };

  CarriedValue unpack_slot(const Value& slot, Heap& heap) {
    const Type* type = type_from_value(slot.at("type"), types_);
    held_.push_back({type, from_value(slot.at("value"), *type, heap)});
    Held& held = held_.back();
    if (const Value* key = slot.find("key")) {
      for (const Item& id : key->items()) held.key.push_back(id.value.as_natural());
    }
    return {slot.at("name").as_text(), held.key, type, held.leaves.data()};
  }

  TypeTable types_;
  std::deque<Held> held_;
};

void require_kinship(const CarriedRun& run, const ProgramInfo& info) {
  const std::vector<const CarriedValue*> matches = match_states(run.states, info.states);
  if (run.states.empty() || std::ranges::any_of(matches, [](const auto* match) { return match != nullptr; }))
    return;
  throw Error(fmt::format("it is of another program: this one has none of its states, such as `{}`",
                          run.states[0].name));
}

StateChanges restore(Machine& machine, const Value& snapshot, bool must_be_kin) {
  const auto unpack_and = [&](Heap& heap, const auto& use) {
    Unpacked unpacked;
    const CarriedRun run = unpacked.unpack(snapshot, heap);
    if (must_be_kin) require_kinship(run, machine.info());
    return use(run);
  };
  // Such a machine has no values to lose, but it must not pass for whole if the snapshot is refused.
  if (!machine.is_whole()) {
    Heap trial(std::numeric_limits<std::size_t>::max());
    unpack_and(trial, [&](const CarriedRun&) { machine.reset(); });
  }
  return unpack_and(machine.heap(),
                    [&](const CarriedRun& run) { return machine.adopt(machine.program(), run); });
}

}  // namespace

Value take_snapshot(const Machine& machine) {
  if (!machine.is_whole())
    throw Error(fmt::format("tick {} did not finish, so there is no state to save", machine.tick()));
  std::vector<Item> inputs;
  for (const InputSlot& input : machine.info().inputs) {
    const Word* leaves = input.event ? nullptr : machine.read(input);
    if (leaves != nullptr) inputs.push_back({{}, Value::cell(describe(input, leaves))});
  }
  std::vector<Item> states;
  for (const StateSlot& state : machine.info().states) {
    const Word* leaves = machine.read(state);
    if (leaves == nullptr) continue;
    std::vector<Item> key;
    for (const std::uint64_t id : state.key) key.push_back({{}, Value::natural(id)});
    std::vector<Item> items = describe(state, leaves);
    items.push_back({"key", Value::cell(std::move(key))});
    if (state.local) items.push_back({"local", Value::boolean(true)});
    states.push_back({{}, Value::cell(std::move(items))});
  }
  return Value::cell({{"snapshot", Value::natural(snapshot_version)},
                      {"tick", Value::integer(machine.tick())},
                      {"dt", Value::real(machine.dt())},
                      {"inputs", Value::cell(std::move(inputs))},
                      {"states", Value::cell(std::move(states))}});
}

StateChanges restore_snapshot(Machine& machine, const Value& snapshot) {
  return restore(machine, snapshot, false);
}

StateChanges restore_own_snapshot(Machine& machine, const Value& snapshot) {
  return restore(machine, snapshot, true);
}

void save_snapshot(const Machine& machine, const std::filesystem::path& path) {
  const std::string bytes = to_stream(take_snapshot(machine));
  if (bytes.size() > max_file_bytes) {
    throw Error(fmt::format("cannot save {}: the snapshot takes {} MiB, and the limit is {} MiB",
                            path.string(), bytes.size() >> 20, max_file_bytes >> 20));
  }
  replace_file(path, bytes);
}

StateChanges load_snapshot(Machine& machine, const std::filesystem::path& path) {
  std::string bytes = read_file(path);
  try {
    const Value snapshot = from_stream(std::exchange(bytes, {}));
    return restore_own_snapshot(machine, snapshot);
  } catch (const Cancelled&) {
    throw;
  } catch (const PlacedError&) {
    throw;
  } catch (const Error& error) {
    throw Error(fmt::format("cannot load the snapshot {}: {}", path.string(), error.what()));
  }
}

}  // namespace toco::store

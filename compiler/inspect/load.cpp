// Taking a tick's states and inputs from a machine.
#include <algorithm>

#include "compiler/inspect/run.h"
#include "vm/convert.h"
#include "vm/match_states.h"
#include "vm/starting.h"

namespace toco {
namespace {

/// The same array in another heap. An array that is shared stays shared.
Array* transplant(const Array* array, Heap& heap, std::map<const Array*, Array*>& shared) {
  if (array == nullptr) return nullptr;
  if (const auto known = shared.find(array); known != shared.end()) return retain(known->second);
  const std::vector<Scalar>& columns = array->layout->columns;
  Array* copy = heap.allocate(heap.layout(columns), array->extent);
  const auto length = static_cast<std::size_t>(array->length);
  for (std::size_t k = 0; k < columns.size(); ++k) {
    if (columns[k] != Scalar::Ref)
      std::memcpy(copy->column(k), array->column(k), length * size_of(columns[k]));
    for (std::size_t item = 0; columns[k] == Scalar::Ref && item < length; ++item)
      copy->put(k, item, to_word(transplant(as_array(array->get(k, item)), heap, shared)));
  }
  if (array->references > 1) shared[array] = copy;
  return copy;
}

}  // namespace

Moment::Run::Run(std::shared_ptr<const Inspector> inspector)
    : inspector_(std::move(inspector)),
      parts_(*inspector_->parts_),
      memory_(parts_.module.info.memory_words),
      evaluation_(parts_.module, parts_.trace.function, frame) {
  frame.memory = memory_.data();
  frame.info = &parts_.module.info;
}

void Moment::Run::clear() {
  evaluation_.forget();
  entered_.clear();
  if (frame.heap == nullptr) return;
  const ProgramInfo& info = parts_.module.info;
  for (const Slot& slot : info.inputs) release(slot.type->leaves, &memory_[slot.offset] + 1);
  for (const Slot& slot : info.states) release(slot.type->leaves, &memory_[slot.offset] + 1);
  for (const CacheSlot& cache : info.caches) release(cache.leaves, &memory_[cache.offset] + 1);
  std::ranges::fill(memory_, 0);
  frame.heap = nullptr;
  if (owner_->heap) owner_.reset();
}

void Moment::Run::match(const ProgramInfo& info) {
  const ProgramInfo& own = parts_.module.info;
  std::vector<CarriedValue> states;
  for (const StateSlot& state : info.states) states.push_back({state.name, state.key, state.type});
  const std::vector<const CarriedValue*> matches = match_states(states, own.states);
  sources_.clear();
  const auto add = [&](const Slot& from, const Slot& to) {
    sources_.push_back({&from, &to, same_type(*from.type, *to.type)});
  };
  for (std::size_t k = 0; k < matches.size(); ++k) {
    if (matches[k] != nullptr) add(info.states[matches[k] - states.data()], own.states[k]);
  }
  for (const InputSlot& input : own.inputs) {
    const auto found = std::ranges::find(info.inputs, input.name, &Slot::name);
    if (found != info.inputs.end()) add(*found, input);
  }
}

void Moment::Run::take(const Machine& machine, Heap* heap) {
  clear();
  if (matched_.lock() != machine.program()) match(machine.info());
  matched_ = machine.program();
  // If a GPU fails at this, the machine makes all its arrays anew, so none may have been taken yet.
  if (machine.gpu() != nullptr) {
    for (const Source& source : sources_) static_cast<void>(machine.read(*source.from));
  }
  frame.tick = machine.tick();
  frame.dt = machine.dt();
  load([&](const Slot& slot) { return machine.read(slot); }, heap);
}

void Moment::Run::take_given_inputs(const Machine& machine) {
  const std::vector<InputSlot>& own = parts_.module.info.inputs;
  std::map<const Array*, Array*> shared;
  for (const InputSlot* given : machine.given_inputs()) {
    const auto input = std::ranges::find(own, given->name, &Slot::name);
    if (input == own.end() || !same_type(*input->type, *given->type)) continue;
    const Word* leaves = machine.read(*given);
    Word* place = &memory_[input->offset];
    release(input->type->leaves, place + 1);
    *place++ = 1;
    for (const Scalar type : input->type->leaves) {
      const Word leaf = *leaves++;
      *place++ = type == Scalar::Ref ? to_word(transplant(as_array(leaf), *frame.heap, shared)) : leaf;
    }
  }
}

void Moment::Run::load(const std::function<const Word*(const Slot&)>& read, Heap* heap) {
  std::atomic_ref(frame.cancel).store(Cancel::No);
  if (heap == nullptr || !owner_) {
    owner_ = std::make_shared<Owner>();
    owner_->inspector = inspector_;
  }
  frame.heap = heap != nullptr ? heap : &owner_->heap.emplace();
  layouts_.clear();
  for (const std::vector<Scalar>& columns : parts_.module.info.layouts)
    layouts_.push_back(frame.heap->layout(columns));
  frame.layouts = layouts_.data();

  std::map<const Array*, Array*> shared;
  std::vector<Word> leaves;
  for (const Source& source : sources_) {
    const Word* given = read(*source.from);
    if (given == nullptr) continue;
    const std::vector<Scalar>& types = source.from->type->leaves;
    leaves.assign(given, given + types.size());
    for (std::size_t k = 0; k < types.size(); ++k) {
      if (types[k] != Scalar::Ref) continue;
      leaves[k] = to_word(heap != nullptr ? retain(as_array(leaves[k]))
                                          : transplant(as_array(leaves[k]), *frame.heap, shared));
    }
    if (!source.same_type) {
      StateChanges changes;
      std::vector<Word> converted =
          convert(*source.from->type, leaves.data(), *source.to->type, {}, *frame.heap, {}, changes);
      if (heap != nullptr)
        release(types, leaves.data());  // A copy goes with its heap, and `shared` may name it.
      leaves = std::move(converted);
    }
    memory_[source.to->offset] = 1;
    std::ranges::copy(leaves, &memory_[source.to->offset] + 1);
  }
}

/// Gives what has no value yet its initial one, as the machine is about to.
void Moment::Run::start() {
  const ProgramInfo& info = parts_.module.info;
  const auto unset = [&](const Slot& slot) { return memory_[slot.offset] == 0; };
  const auto waits = [&](const InputSlot& input) { return !input.event && unset(input); };
  if (std::ranges::none_of(info.states, unset) && std::ranges::none_of(info.inputs, waits)) return;
  start_slots(info, memory_, [&] {
    Evaluation(parts_.module, parts_.module.functions[ir::Module::start], frame).run_sinks();
  });
}

}  // namespace toco

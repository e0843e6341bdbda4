#include "vm/machine.h"

#include <fmt/core.h>

#include <algorithm>
#include <new>
#include <utility>

#include "vm/convert.h"
#include "vm/starting.h"

namespace toco {
namespace {

template <class Port>
const Port* find_port(const std::vector<Port>& ports, std::string_view name) {
  const auto found = std::ranges::find(ports, name, &Port::name);
  return found != ports.end() ? &*found : nullptr;
}

void overwrite(const Type& type, Word* flag, std::span<const Word> leaves) {
  release(type.leaves, flag + 1);
  std::ranges::copy(leaves, flag + 1);
  *flag = 1;
}

}  // namespace

Machine::Machine(std::shared_ptr<Program> program, const MachineOptions& options)
    : gpu_(options.gpu),
      warn_(options.warn),
      heap_(options.memory_limit),
      workers_(options.threads),
      frame_{.heap = &heap_,
             .workers = &workers_,
             .dt = options.dt,
             .gpu = gpu_.get(),
             .gpu_forced = options.gpu_forced} {
  Loaded loaded = load(std::move(program));
  exchange(loaded);
}

Machine::Loaded Machine::load(std::shared_ptr<Program> program) {
  const ProgramInfo& info = program->info();
  Loaded loaded{std::move(program), std::vector<Word>(info.memory_words)};
  for (const std::vector<Scalar>& columns : info.layouts) loaded.layouts.push_back(heap_.layout(columns));
  return loaded;
}

void Machine::exchange(Loaded& other) {
  program_.swap(other.program);
  memory_.swap(other.memory);
  layouts_.swap(other.layouts);
  frame_.memory = memory_.data();
  frame_.layouts = layouts_.data();
  frame_.info = &program_->info();
  filled_.clear();
  filled_.reserve(info().outputs.size());
  given_.clear();
  given_.reserve(info().inputs.size());
  wishes_changed_ = true;
  started_ = false;
}

void Machine::release_all(const Loaded& loaded) {
  const ProgramInfo& info = loaded.program->info();
  const auto release_slots = [&](const auto& slots) {
    for (const Slot& slot : slots) release(slot.type->leaves, loaded.memory.data() + slot.offset + 1);
  };
  release_slots(info.inputs);
  release_slots(info.outputs);
  release_slots(info.states);
  for (const CacheSlot& cache : info.caches) release(cache.leaves, loaded.memory.data() + cache.offset + 1);
}

void Machine::reset() {
  Loaded fresh = load(program_);
  exchange(fresh);
  heap_.clear();
  frame_.tick = 0;
  whole_ = true;
}

const InputSlot* Machine::find_input(std::string_view name) const { return find_port(info().inputs, name); }

const OutputSlot* Machine::find_output(std::string_view name) const {
  return find_port(info().outputs, name);
}

void Machine::set_input(const InputSlot& input, std::span<const Word> leaves) {
  Word* flag = &memory_[input.offset];
  const bool is_news = *flag == 0 || (!input.event && !identical(*input.type, flag + 1, leaves.data()) &&
                                      std::ranges::find(given_, &input) == given_.end());
  if (is_news) given_.push_back(&input);
  overwrite(*input.type, flag, leaves);
}

void Machine::set_state(const StateSlot& state, std::span<const Word> leaves) {
  overwrite(*state.type, &memory_[state.offset], leaves);
}

void Machine::want(const OutputSlot& output, bool wanted) {
  if (unwanted_.contains(output.name) != wanted) return;
  if (wanted) {
    unwanted_.erase(output.name);
  } else {
    unwanted_.insert(output.name);
  }
  wishes_changed_ = true;
}

void Machine::mute(bool muted) {
  if (std::exchange(muted_, muted) != muted) wishes_changed_ = true;
}

void Machine::step() {
  const std::atomic_ref cancel(frame_.cancel);
  if (cancel.load(std::memory_order_relaxed) != Cancel::No) [[unlikely]]
    give_up();
  if (!whole_) [[unlikely]]
    require_whole();
  for (const OutputSlot* output : filled_) {
    if (memory_[output->offset] != 0) clear(*output);
  }
  try {
    if (wishes_changed_) [[unlikely]] {
      list_wanted_outputs();
      if (!started_) start();
    }
    program_->step(frame_);
    if (frame_.gpu != nullptr) submit_tick();
  } catch (const DeviceFailure& failure) {
    whole_ = false;
    end_if_forced(failure);
    throw;
  } catch (const Error& error) {
    whole_ = false;
    fail(error.what());
  } catch (const std::bad_alloc&) {
    whole_ = false;
    fail("the system has no more memory");
  }
  if (cancel.load(std::memory_order_relaxed) == Cancel::Obeyed) [[unlikely]] {
    whole_ = false;
    give_up();
  }
  for (; !given_.empty(); given_.pop_back()) {
    if (given_.back()->event) clear(*given_.back());
  }
  frame_.tick = static_cast<std::int32_t>(static_cast<std::uint32_t>(frame_.tick) + 1);
}

void Machine::cancel() noexcept {
  Cancel idle = Cancel::No;
  std::atomic_ref(frame_.cancel).compare_exchange_strong(idle, Cancel::Asked);
}

void Machine::give_up() {
  std::atomic_ref(frame_.cancel).store(Cancel::No);
  throw Cancelled(fmt::format("stopped on tick {}", tick()));
}

void Machine::require_whole() const {
  if (!whole_) throw Error(fmt::format("tick {} did not finish, so the states are lost", tick()));
}

void Machine::start() {
  start_slots(info(), memory_, [&] { program_->start(frame_); });
  started_ = true;
}

void Machine::list_wanted_outputs() {
  filled_.clear();
  for (const OutputSlot& output : info().outputs) {
    const bool wanted = !muted_ && !unwanted_.contains(output.name);
    memory_[output.wanted_offset] = wanted ? 1 : 0;
    if (wanted) filled_.push_back(&output);
  }
  wishes_changed_ = false;
}

void Machine::clear(const Slot& slot) {
  Word* flag = &memory_[slot.offset];
  release(slot.type->leaves, flag + 1);
  std::fill_n(flag, slot.type->leaves.size() + 1, 0);
}

void Machine::fail(std::string_view cause) {
  // What a cancelled loop leaves behind may well pass a limit.
  if (std::atomic_ref(frame_.cancel).load() == Cancel::Obeyed) give_up();
  const auto number = static_cast<std::size_t>(frame_.site);
  if (number >= info().sites.size()) throw Error(fmt::format("on tick {}: {}", tick(), cause));
  const std::string_view site = info().sites[number];
  const std::size_t split = site.rfind(": ");
  const std::string_view name = split != std::string_view::npos ? site.substr(split + 2) : "this node";
  throw PlacedError(
      fmt::format("{}: error[limit]: in `{}` on tick {}: {}", site.substr(0, split), name, tick(), cause));
}

}  // namespace toco

#include "vm/machine.h"

#include <fmt/core.h>

#include <algorithm>
#include <new>
#include <utility>

namespace toco {
namespace {

template <class Port>
const Port* find_port(const std::vector<Port>& ports, std::string_view name) {
  const auto found = std::ranges::find(ports, name, &Port::name);
  return found != ports.end() ? &*found : nullptr;
}

}  // namespace

Machine::Machine(std::shared_ptr<Program> program, const MachineOptions& options)
    : program_(std::move(program)), heap_(options.memory_limit), workers_(options.threads) {
  const ProgramInfo& info = program_->info();
  memory_.resize(info.memory_words);
  for (const std::vector<Scalar>& columns : info.layouts) layouts_.push_back(heap_.layout(columns));
  for (const OutputSlot& output : info.outputs) memory_[output.wanted_offset] = 1;
  filled_.reserve(info.outputs.size());
  arrived_.reserve(info.inputs.size());
  frame_ = {.memory = memory_.data(),
            .layouts = layouts_.data(),
            .heap = &heap_,
            .workers = &workers_,
            .info = &info,
            .dt = options.dt};
}

const InputSlot* Machine::find_input(std::string_view name) const { return find_port(info().inputs, name); }

const OutputSlot* Machine::find_output(std::string_view name) const {
  return find_port(info().outputs, name);
}

void Machine::set_input(const InputSlot& input, std::span<const Word> leaves) {
  Word* flag = &memory_[input.offset];
  if (input.event && *flag == 0) arrived_.push_back(&input);
  release(input.type->leaves, flag + 1);
  std::ranges::copy(leaves, flag + 1);
  *flag = 1;
}

void Machine::want(const OutputSlot& output, bool wanted) {
  const Word wish = wanted ? 1 : 0;
  if (std::exchange(memory_[output.wanted_offset], wish) != wish) wishes_changed_ = true;
}

void Machine::step() {
  for (const OutputSlot* output : filled_) {
    if (memory_[output->offset] != 0) clear(*output);
  }
  try {
    if (wishes_changed_) [[unlikely]] {
      list_wanted_outputs();
      if (!started_) start();
    }
    program_->step(frame_);
  } catch (const LimitError& error) {
    fail(error.what());
  } catch (const std::bad_alloc&) {
    fail("the system has no more memory");
  }
  for (; !arrived_.empty(); arrived_.pop_back()) clear(*arrived_.back());
  frame_.tick = static_cast<std::int32_t>(static_cast<std::uint32_t>(frame_.tick) + 1);
}

void Machine::start() {
  for (const StateSlot& state : info().states) {
    if (!state.initial || memory_[state.offset] != 0) continue;
    std::ranges::copy(*state.initial, memory_.data() + state.offset + 1);
    memory_[state.offset] = 1;
  }
  program_->start(frame_);
  for (const StateSlot& state : info().states) memory_[state.offset] = 1;
  for (const InputSlot& input : info().inputs) {
    if (!input.event) memory_[input.offset] = 1;
  }
  started_ = true;
}

void Machine::list_wanted_outputs() {
  filled_.clear();
  for (const OutputSlot& output : info().outputs) {
    if (memory_[output.wanted_offset] != 0) filled_.push_back(&output);
  }
  wishes_changed_ = false;
}

void Machine::clear(const Slot& slot) {
  Word* flag = &memory_[slot.offset];
  release(slot.type->leaves, flag + 1);
  std::fill_n(flag, slot.type->leaves.size() + 1, 0);
}

void Machine::fail(std::string_view cause) const {
  const auto number = static_cast<std::size_t>(frame_.site);
  if (number >= info().sites.size()) throw Error(fmt::format("on tick {}: {}", tick(), cause));
  const std::string_view site = info().sites[number];
  const std::size_t split = site.rfind(": ");
  const std::string_view name = split != std::string_view::npos ? site.substr(split + 2) : "this node";
  throw PlacedError(
      fmt::format("{}: error[limit]: in `{}` on tick {}: {}", site.substr(0, split), name, tick(), cause));
}

}  // namespace toco

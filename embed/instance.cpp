#include "embed/instance.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <limits>
#include <utility>

#include "vm/store/encoding.h"
#include "vm/store/snapshot.h"

namespace toco::embed {

Instance::Instance(std::shared_ptr<Program> program, const MachineOptions& options)
    : machine_(std::move(program), options),
      hasher_(machine_),
      shapes_(machine_.info()),
      arena_(options.memory_limit),
      staged_(machine_.info().memory_words) {
  static_cast<void>(hasher_.hash());  // Only its first hash allocates.
}

void Instance::step(const std::byte* inputs, std::byte* outputs) {
  require_not_lost();
  if (tick() == std::numeric_limits<std::int32_t>::max())
    throw Error(fmt::format("a run has at most {} ticks", tick()));
  // This comes first, since inputs may point into the last outputs.
  if (inputs != nullptr) take_inputs(inputs);
  lost_ = true;
  if (outputs != nullptr) std::memset(outputs, 0, shapes_.outputs().size);
  machine_.mute(outputs == nullptr);
  machine_.step();
  if (outputs != nullptr) give_outputs(outputs);
  lost_ = false;
}

void Instance::take_inputs(const std::byte* inputs) {
  const auto for_each_given = [&](const auto& visit) {
    for (std::size_t k = 0; k < machine_.info().inputs.size(); ++k) {
      const InputSlot& slot = machine_.info().inputs[k];
      const PortsShape::Port& port = shapes_.inputs().ports[k];
      if (inputs[port.present] != std::byte{0})
        visit(slot, port, std::span(staged_).subspan(slot.offset + 1, slot.type->leaves.size()));
    }
  };
  try {
    for_each_given([&](const InputSlot& slot, const PortsShape::Port& port, std::span<Word> leaves) {
      from_c(*port.shape, inputs + port.value, machine_.heap(), leaves.data(), slot.name);
    });
  } catch (...) {
    for_each_given([](const InputSlot& slot, const PortsShape::Port&, std::span<Word> leaves) {
      release(slot.type->leaves, leaves.data());
      std::ranges::fill(leaves, 0);
    });
    throw;
  }
  for_each_given([&](const InputSlot& slot, const PortsShape::Port&, std::span<Word> leaves) {
    machine_.set_input(slot, leaves);
    std::ranges::fill(leaves, 0);
  });
}

void Instance::give_outputs(std::byte* outputs) {
  arena_.clear();
  try {
    for (std::size_t k = 0; k < machine_.info().outputs.size(); ++k) {
      const Word* leaves = machine_.read(machine_.info().outputs[k]);
      if (leaves == nullptr) continue;
      const PortsShape::Port& port = shapes_.outputs().ports[k];
      outputs[port.present] = std::byte{1};
      to_c(*port.shape, leaves, arena_, outputs + port.value);
    }
  } catch (...) {
    std::memset(outputs, 0, shapes_.outputs().size);
    throw;
  }
}

void Instance::want(std::string_view output, bool wanted) {
  const OutputSlot* slot = machine_.find_output(output);
  if (slot == nullptr) throw Error(fmt::format("the program has no output `{}`", output));
  machine_.want(*slot, wanted);
}

std::string_view Instance::save() {
  require_not_lost();
  return saved_ = store::to_stream(store::take_snapshot(machine_));
}

std::string Instance::load(std::string_view bytes) {
  StateChanges changes;
  try {
    changes = store::restore_own_snapshot(machine_, store::from_stream(bytes));
  } catch (const Error& error) {
    throw Error(fmt::format("cannot load the save: {}", error.what()));
  }
  lost_ = false;
  std::string lines;
  for (const StateChange& change : changes) lines += (lines.empty() ? "" : "\n") + change.message;
  return lines;
}

void Instance::require_not_lost() const {
  if (lost_) throw Error("an earlier tick did not finish, so the state is lost; load a save, or start again");
}

}  // namespace toco::embed

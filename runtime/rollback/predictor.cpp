#include "runtime/rollback/predictor.h"

#include <algorithm>
#include <utility>

#include "vm/store/snapshot.h"

namespace toco::rollback {
namespace {

constexpr std::size_t spare_bytes = std::size_t{64} << 20;

}  // namespace

Predictor::Predictor(const std::shared_ptr<Program>& program, const MachineOptions& options)
    : ports_(program), memory_(spare_bytes), machine_(program, options) {}

void Predictor::restart(const Machine& confirmed) {
  steps_.clear();
  wrong_.reset();
  store::restore_snapshot(machine_, store::take_snapshot(confirmed));
  first_ = machine_.tick();
}

void Predictor::revise(std::int32_t tick, TickInputs inputs) {
  const auto index = static_cast<std::size_t>(tick - first_);
  if (index == steps_.size()) steps_.emplace_back();
  Step& step = steps_.at(index);
  if (tick < machine_.tick() && !same_inputs(step.inputs, inputs))
    wrong_ = std::min(tick, wrong_.value_or(tick));
  step.inputs = std::move(inputs);
}

void Predictor::run(std::int32_t confirmed, const Stepper& stepper) {
  if (const std::optional<std::int32_t> tick = std::exchange(wrong_, std::nullopt)) {
    ++figures_.rollbacks;
    figures_.deepest = std::max(figures_.deepest, machine_.tick() - *tick);
    steps_.at(*tick - first_).before.value().restore(machine_);
  }
  const std::int32_t end = first_ + static_cast<std::int32_t>(steps_.size());
  for (std::int32_t tick = machine_.tick(); tick < end; ++tick) {
    Step& step = steps_[tick - first_];
    if (tick >= confirmed) step.before.emplace(machine_, memory_);
    try {
      stepper(
          [&] {
            ports_.give(machine_, step.inputs);
            machine_.step();
          },
          tick + 1 == end);
    } catch (const Error&) {
      if (tick < confirmed || machine_.is_whole()) throw;
      step.before->restore(machine_);
      break;
    }
  }
  for (; first_ < confirmed && !steps_.empty(); ++first_) steps_.pop_front();
}

}  // namespace toco::rollback

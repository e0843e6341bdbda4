// The part of `Machine` that deals with a compute device.
#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "vm/machine.h"
#include "vm/residence.h"
#include "vm/watch.h"

namespace toco {

void Machine::use_gpu(std::shared_ptr<Gpu> gpu, bool forced) {
  if (gpu != gpu_ && whole_) {
    heap_.watches().drop_unused();
    try {
      leave_device(heap_);
    } catch (const DeviceFailure& failure) {
      lose_gpu(failure);
    }
  }
  if (gpu != gpu_) heap_.residents().remove_all();
  gpu_ = std::move(gpu);
  frame_.gpu = gpu_.get();
  frame_.gpu_forced = forced && gpu_ != nullptr;
}

void Machine::lose_gpu(const DeviceFailure& failure) const {
  if (gpu_ == nullptr) return;
  end_if_forced(failure);
  if (!recover_) throw DeviceFailure(describe(failure));
  recover_(failure);
}

void Machine::fetch(const Slot& slot) const {
  try {
    if (const Word* leaves = read_in_place(slot)) to_host(slot.type->leaves, leaves);
  } catch (const DeviceFailure& failure) {
    lose_gpu(failure);
  }
}

/// Brings to the host the arrays that a program's code does not expect elsewhere.
void Machine::fit_residence(const Loaded& loaded) {
  if (gpu_ == nullptr) return;
  const ProgramInfo& info = loaded.program->info();
  for (const StateSlot& state : info.states) {
    const std::span<const Scalar> leaves = state.type->leaves;
    for (std::size_t k = 0; k < leaves.size(); ++k) {
      if (leaves[k] != Scalar::Ref) continue;
      const Word* leaf = &loaded.memory[state.offset + 1 + k];
      const bool is_flat = *leaf == 0 || !as_array(*leaf)->layout->has_refs;
      if (!is_flat || !std::ranges::binary_search(state.device_leaves, k))
        to_host(leaves.subspan(k, 1), leaf);
    }
  }
  if (info.kernels == nullptr) heap_.residents().drop_copies();
}

void Machine::submit_tick() {
  gpu_->submit();
  if (!frame_.gpu_was_full || std::exchange(warned_of_room_, true) || !warn_) return;
  warn_(fmt::format("on tick {}, the GPU ({}) ran out of memory; what does not fit runs on the CPU", tick(),
                    gpu_->features().name));
}

std::string Machine::describe(const DeviceFailure& failure) const {
  return fmt::format("on tick {}, the GPU ({}) failed: {}", tick(), gpu_->features().name, failure.what());
}

void Machine::end_if_forced(const DeviceFailure& failure) const {
  if (frame_.gpu_forced) throw Error(describe(failure) + "; leave out --backend gpu to fall back on the CPU");
}

void Machine::abandon_gpu(const DeviceFailure& failure) {
  end_if_forced(failure);
  const std::string news = describe(failure);
  heap_.residents().remove_all();
  gpu_.reset();
  frame_.gpu = nullptr;
  if (whole_) {
    for (const CacheSlot& cache : info().caches) {
      release(cache.leaves, &memory_[cache.offset] + 1);
      std::fill_n(&memory_[cache.offset], cache.leaves.size() + 1, 0);
    }
  }
  if (warn_) warn_(news + "; going on on the CPU from the last good state");
}

}  // namespace toco

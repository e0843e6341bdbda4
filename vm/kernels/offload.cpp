// The passes of each form. compiler/spirv/shaders.cpp and compute.cpp write their shaders.
#include "vm/kernels/offload.h"

#include <algorithm>
#include <utility>

#include "vm/kernels/launch.h"

namespace toco::kernels {
namespace {

constexpr std::size_t word_bytes = sizeof(std::uint32_t);

std::int32_t runs_in(std::int32_t count, std::int32_t run) { return (count - 1) / run + 1; }

void generate(Launch& launch) {
  const Description& kernel = launch.job().kernel;
  // New arrays come first, since they may not fit.
  for (const bool reuses : {false, true}) {
    for (std::size_t k = 0; k < kernel.outputs.count; ++k) {
      if ((kernel[kernel.outputs][k].original != none) == reuses)
        launch.make_output(k, launch.job().extent());
    }
  }
  launch.run_body(0, launch.job().extent(), kernel.run);
  launch.check_loops();
}

// A run holds a power of two of items, so it is a whole subtree of the language's pairing.
void reduce(Launch& launch, std::int32_t count, Word* leaves) {
  const Description& kernel = launch.job().kernel;
  const std::int32_t run = kernel.loops.count == 0 ? max_run : 2;
  const Temporary first(launch.gpu(), runs_in(count, run), kernel.work_bytes);
  const Temporary second(launch.gpu(), runs_in(runs_in(count, run), run), kernel.work_bytes);
  View from = second.view();
  View to = first.view();
  std::size_t shader = 0;
  do {
    launch.bind(FromSlot, from);
    launch.bind(ToSlot, to);
    launch.run_body(std::exchange(shader, 1), extent_1d(count), run);
    std::swap(from, to);
    count = runs_in(count, run);
  } while (count > 1);
  launch.check_loops();
  launch.gpu().download(from.buffer, 0,
                        std::as_writable_bytes(std::span(leaves, kernel.work_bytes / sizeof(Word))));
}

/// Replaces each item by the total up to it, with shaders 1 and 2.
void accumulate(Launch& launch, const View& items) {
  const std::int32_t count = items.shape.length;
  const std::int32_t runs = runs_in(count, max_run);
  std::optional<Temporary> totals;
  if (runs > 1) {
    totals.emplace(launch.gpu(), runs, items.bytes / (std::size_t{8} * items.shape.eighth));
    launch.bind(FromSlot, items);
    launch.bind(ToSlot, totals->view());
    launch.run_helper(1, runs, count, max_run);
    accumulate(launch, totals->view());
  }
  launch.bind(FromSlot, totals ? totals->view() : View{});
  launch.bind(ToSlot, items);
  launch.run_helper(2, runs, count, max_run);
}

void scan(Launch& launch, std::int32_t count) {
  const View items = launch.make_output(0, extent_1d(count));
  launch.run_body(0, extent_1d(count));
  launch.check_loops();
  accumulate(launch, items);
}

void collect(Launch& launch, std::int32_t count) {
  const Temporary items(launch.gpu(), count, launch.job().kernel.work_bytes);
  const Temporary kept(launch.gpu(), count, word_bytes);
  launch.bind(ToSlot, items.view());
  launch.bind(KeySlot, kept.view());
  launch.run_body(0, extent_1d(count));
  launch.check_loops();
  accumulate(launch, kept.view());
  std::int32_t length = 0;
  launch.gpu().download(kept.view().buffer, (count - 1) * word_bytes,
                        std::as_writable_bytes(std::span(&length, 1)));
  if (length == 0) return;
  launch.make_output(0, extent_1d(length));
  launch.bind(FromSlot, items.view());
  launch.run_helper(3, count, count);
}

/// Shader 0 makes an entry for each item, 1 merges runs of entries, and 2 uses them in their order.
void in_sorted_order(Launch& launch, std::int32_t count) {
  const Description& kernel = launch.job().kernel;
  const Temporary first(launch.gpu(), count, kernel.work_bytes);
  const Temporary second(launch.gpu(), count, kernel.work_bytes);
  launch.make_output(0, extent_1d(count));
  View sorted = first.view();
  View spare = second.view();
  launch.bind(ToSlot, sorted);
  launch.run_body(0, extent_1d(count));
  for (std::int64_t run = 1; run < count; run *= 2) {
    launch.bind(FromSlot, sorted);
    launch.bind(ToSlot, spare);
    launch.run_helper(1, count, count, static_cast<std::int32_t>(run));
    std::swap(sorted, spare);
  }
  launch.bind(FromSlot, sorted);
  launch.run_body(2, extent_1d(count));
  launch.check_loops();
}

void scatter_atomically(Launch& launch, std::int32_t count) {
  launch.make_output(0, {});
  launch.run_body(0, extent_1d(count));
  launch.check_loops();
}

void scatter_last(Launch& launch, std::int32_t count) {
  const Temporary places(launch.gpu(), count, word_bytes);
  const Temporary winners(launch.gpu(), launch.job().input(0)->length, word_bytes);
  launch.make_output(0, {});
  launch.bind(KeySlot, places.view());
  launch.bind(ToSlot, winners.view());
  launch.run_body(0, extent_1d(count));
  launch.run_helper(1, count, count);
  launch.run_body(2, extent_1d(count));
  launch.check_loops();
}

void run_form(Launch& launch, Word* results) {
  const std::int32_t count = launch.job().extent()[0];
  switch (launch.job().kernel.form) {
    case Form::Generate: return generate(launch);
    case Form::Reduce: return reduce(launch, count, results);
    case Form::Scan: return scan(launch, count);
    case Form::Collect: return collect(launch, count);
    case Form::Sort:
    case Form::ScatterInOrder: return in_sorted_order(launch, count);
    case Form::ScatterAtomic: return scatter_atomically(launch, count);
    case Form::ScatterLast: return scatter_last(launch, count);
  }
}

bool is_equipped(const GpuFeatures& features, const Description& kernel) {
  const std::uint32_t has = (features.int64 ? NeedInt64 : 0U) | (features.float64 ? NeedFloat64 : 0U) |
                            (features.bytes ? NeedBytes : 0U);
  return (kernel.needs & ~has) == 0 && std::ranges::all_of(kernel[kernel.shaders], [&](const Shader& shader) {
           return shader.bindings.count <= features.max_bindings;
         });
}

}  // namespace

std::int32_t offload(Frame& frame, const Description& kernel, const Word* operands, Word* results) {
  const Job job{kernel, operands};
  if (frame.gpu == nullptr || job.items() == 0) return 0;
  if (is_scatter(kernel.form) && length_of(job.input(0)) == 0) return 0;
  // The sizes of a cancelled tick are rubbish.
  if (std::atomic_ref(frame.cancel).load(std::memory_order_relaxed) == Cancel::Obeyed) return 0;
  const Work work = measure(kernel.cost, kernel[kernel.loops], operands);
  if (kernel.forced == 0 && !frame.gpu_forced &&
      (!pays_on_device(job, work, frame) || frame.gpu->features().software))
    return 0;
  const Caution caution = caution_for(job, work, frame.gpu->features());
  if (caution == Caution::Refuse || !is_equipped(frame.gpu->features(), kernel)) return 0;
  try {
    Launch launch(frame, job, work, caution);
    run_form(launch, results);
    launch.finish(results);
    return launch.dispatches();
  } catch (const Unable&) {
    return 0;
  } catch (const DeviceFull&) {
    if (frame.gpu_forced) throw;
    frame.gpu_was_full = true;
    return 0;
  }
}

}  // namespace toco::kernels

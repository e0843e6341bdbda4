#include "vm/kernels/job.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "vm/residence.h"

namespace toco::kernels {
namespace {

// The model is a desktop processor beside a modest discrete GPU. Times are in nanoseconds.
constexpr double cpu_operations = 64;  // A nanosecond, in vector lanes on several threads.
constexpr double cpu_serial_operations = 4;
constexpr double cpu_bytes = 20;
constexpr double gpu_operations = 1000;
constexpr double gpu_lane_operations = 0.25;
constexpr double gpu_bytes = 100;
constexpr double bus_bytes = 5;
constexpr double dispatch_time = 10'000;
constexpr double wait_time = 100'000;
/// The ticks that share the cost of uploading an array which then stays.
constexpr double ticks_of_residence = 100;
/// Operations of the CPU's sort for an item.
constexpr double cpu_sort_cost = 30;
/// Under the cap of a driver that has one, with room for the loops around a body.
constexpr double safe_steps = 65'000;

double bytes_of(const Array* array) {
  return array != nullptr ? static_cast<double>(array->layout->item_bytes) * array->length : 0;
}

double download_time(double bytes) { return wait_time + bytes / bus_bytes; }

double bytes_written(const Job& job, const Output& output, const Frame& frame) {
  if (is_scatter(job.kernel.form)) return bytes_of(job.input(output.original));
  return static_cast<double>(frame.layouts[output.layout]->item_bytes) * job.items();
}

/// What a form adds to the work of the kernel's body.
struct Overhead {
  double dispatches = 1;
  double cost = 0;  ///< For an item.
  bool waits = false;
};

Overhead overhead_of(Form form, double items) {
  const double halvings = std::log2(items + 1);
  const double levels = std::ceil(halvings / std::log2(max_run));
  const double merging = 4 * halvings * halvings;
  switch (form) {
    case Form::Generate: return {};
    case Form::Reduce: return {levels, 10, true};
    case Form::Scan: return {2 * levels, 100};
    case Form::Collect: return {2 * levels + 1, 150, true};
    case Form::Sort: return {halvings + 2, merging};
    case Form::ScatterAtomic: return {1, 100};
    case Form::ScatterLast: return {3, 200};
    case Form::ScatterInOrder: break;
  }
  return {halvings + 2, merging, true};
}

double cpu_work_time(Form form, double items, double cost) {
  if (form == Form::Sort) cost = cpu_sort_cost;
  const bool in_lanes = form == Form::Generate || form == Form::Reduce || form == Form::Collect;
  return items * cost / (in_lanes ? cpu_operations : cpu_serial_operations);
}

}  // namespace

Extent Job::extent() const {
  if (kernel.rank == 0) return extent_1d(length_of(input(0)));
  Extent sizes = extent_1d(0);
  for (std::size_t axis = 0; axis < kernel.rank; ++axis)
    sizes[axis] = from_word<std::int32_t>(operands[axis]);
  return sizes;
}

double Job::items() const {
  double count = 1;
  for (const std::int32_t size : extent()) count *= size == unused_size ? 1 : size;
  return count;
}

Work measure(double cost, std::span<const Loop> loops, const Word* operands) {
  struct Runs {
    double usual = 1;
    double worst = 1;
  };
  Work work{cost, cost};
  if (loops.empty()) return work;
  std::array<Runs, max_loops> runs;
  std::size_t count = 0;
  for (const Loop& loop : loops) {
    double trips = loop.limit != none ? loop.limit : std::numeric_limits<double>::infinity();
    if (loop.operand != none)
      trips = std::max<double>(trips, from_word<std::int32_t>(operands[loop.operand]));
    const Runs outer = loop.parent != none ? runs[loop.parent] : Runs{};
    // The test that ends a loop counts as a trip.
    const Runs& inner =
        runs[count++] = {outer.usual * std::min<double>(trips, loop.usual), outer.worst * (trips + 1)};
    work.usual_cost += inner.usual * loop.cost;
    work.worst_cost += inner.worst * (loop.cost + 1);
    work.worst_steps += inner.worst * loop.steps;
  }
  return work;
}

bool can_pay(double items, double cost) {
  constexpr double roomy_item_bytes = 64;
  return items * std::max(cost / cpu_serial_operations, roomy_item_bytes / cpu_bytes) > dispatch_time;
}

bool pays_on_device(const Job& job, const Work& work, const Frame& frame) {
  const Description& kernel = job.kernel;
  const double items = job.items();
  const Overhead overhead = overhead_of(kernel.form, items);
  double cpu = 0;
  double gpu = overhead.dispatches * dispatch_time;
  double traffic = 0;
  for (std::size_t k = 0; k < kernel.inputs.count; ++k) {
    const Array* array = job.input(k);
    const double bytes = bytes_of(array);
    if (bytes == 0) continue;
    traffic += std::min(bytes, items * static_cast<double>(array->layout->item_bytes));
    if (!is_on_host(array)) cpu += download_time(bytes);
    if (!is_on_device(array))
      gpu += bytes / bus_bytes / (kernel[kernel.inputs][k].renewed != 0 ? 1 : ticks_of_residence);
  }
  for (const Output& output : kernel[kernel.outputs]) {
    const double bytes = bytes_written(job, output, frame);
    if (!is_scatter(kernel.form)) traffic += bytes;
    if (output.read_back != 0) gpu += download_time(bytes);
  }
  if (overhead.waits || work.worst_cost > safe_cost) gpu += wait_time;
  cpu += std::max(cpu_work_time(kernel.form, items, work.usual_cost), traffic / cpu_bytes);
  gpu += std::max({items * (work.usual_cost + overhead.cost) / gpu_operations, traffic / gpu_bytes,
                   work.usual_cost / gpu_lane_operations});
  return gpu < cpu;
}

bool is_always_safe(Form form, const Work& work) {
  // An invocation of a `Reduce` with loops goes through two items.
  return work.worst_cost <= safe_cost && (form == Form::Reduce ? 2 : 1) * work.worst_steps <= safe_steps;
}

Caution caution_for(const Job& job, const Work& work, const GpuFeatures& features) {
  if (is_always_safe(job.kernel.form, work)) return Caution::None;
  // No watchdog stops a device that is the processor, so there a loop of unknown length may take its time.
  const bool may_run_free =
      work.worst_cost <= safe_cost || (features.software && std::isinf(work.worst_cost));
  if (may_run_free && !features.caps_loops) return Caution::None;
  return job.kernel.has_fuel != 0 ? Caution::Fuel : Caution::Refuse;
}

}  // namespace toco::kernels

#include "vm/kernels/launch.h"

#include <algorithm>

#include "vm/heap.h"
#include "vm/kernels/items.h"
#include "vm/residence.h"
#include "vm/watch.h"

namespace toco::kernels {
namespace {

/// The most operations in one dispatch: a fraction of a second on a weak GPU, whose watchdog allows two.
constexpr double max_dispatch_cost = 0x1p37;

/// Shaders count the elements of a buffer in 32 bits.
void require_room(const Gpu& gpu, double bytes) {
  if (bytes > std::min(static_cast<double>(gpu.features().max_binding_bytes), 0x1p31)) throw Unable();
}

View view_of(const Array& array, Gpu::Buffer buffer) {
  if (array.length == 0) return {.shape = {.sizes = array.extent}};
  return {buffer,
          array.data_bytes(),
          {array.length, array.extent, static_cast<std::uint32_t>(array.capacity / 8)}};
}

std::int64_t divide_up(std::int64_t count, std::int64_t by) { return (count + by - 1) / by; }

/// The most that an item can cost before its fuel is gone.
double cost_on_fuel(const Description& kernel) {
  double dearest = 0;
  for (const Loop& loop : kernel[kernel.loops]) dearest = std::max<double>(dearest, loop.cost + 1);
  return kernel.cost + dearest * fuel_steps;
}

}  // namespace

Temporary::Temporary(Gpu& gpu, std::int32_t length, std::size_t item_bytes) : gpu_(gpu) {
  const auto eighth = static_cast<std::uint32_t>(divide_up(length, 8));
  const std::size_t bytes = std::size_t{8} * eighth * item_bytes;
  require_room(gpu, static_cast<double>(bytes));
  view_ = {gpu.allocate(bytes), bytes, {length, extent_1d(length), eighth}};
}

Launch::Launch(Frame& frame, const Job& job, const Work& work, Caution caution)
    : frame_(frame),
      gpu_(*frame.gpu),
      job_(job),
      item_cost_(work.worst_cost <= safe_cost ? work.worst_cost : cost_on_fuel(job.kernel)) {
  // Nothing is uploaded for a job that is plainly too large.
  for (std::size_t k = 0; k < job.kernel.inputs.count; ++k) {
    if (job.input(k) != nullptr) require_room(gpu_, static_cast<double>(job.input(k)->data_bytes()));
  }
  for (const Output& output : job.kernel[job.kernel.outputs]) {
    if (output.original == none)
      require_room(gpu_, job.items() * static_cast<double>(frame.layouts[output.layout]->item_bytes));
  }
  for (std::uint32_t k = 0; k < job.kernel.inputs.count; ++k) {
    const Array* array = job.input(k);
    if (array != nullptr)
      bind(FirstInputSlot + k, view_of(*array, to_device(gpu_, array->length != 0 ? array : nullptr)));
  }
  if (caution != Caution::Fuel) return;
  bind(StatusSlot, status_.emplace(gpu_, 1, sizeof(std::uint32_t)).view());
  gpu_.upload(views_[StatusSlot].buffer, 0, std::array<std::byte, sizeof(std::uint32_t)>{});
}

const View& Launch::make_output(std::size_t output, Extent extent) {
  const Output& wanted = job_.kernel[job_.kernel.outputs][output];
  Array* original = wanted.original != none ? job_.input(wanted.original) : nullptr;
  OwnedArray& array = outputs_[output];
  Gpu::Buffer buffer{};
  // A job that may give up leaves the original for the CPU to start again from.
  if (original != nullptr && wanted.in_place != 0 && !status_ && claim_for_device(*original)) {
    buffer = write_on_device(gpu_, original);
    array.reset(retain(original));
  } else {
    array.reset(frame_.heap->allocate(frame_.layouts[wanted.layout],
                                      original != nullptr ? original->extent : extent));
    require_room(gpu_, static_cast<double>(array->data_bytes()));
    buffer = write_on_device(gpu_, array.get());
    if (original != nullptr) copy_to_device(*array, 0, *original, 0, original->length);
  }
  return views_[job_.kernel.first_output_slot() + output] = view_of(*array, buffer);
}

void Launch::run_body(std::size_t shader, Extent sizes, std::int32_t run) {
  const bool tiled = sizes[1] != unused_size;
  for (std::int32_t& size : sizes) size = size == unused_size ? 1 : size;
  cover(shader, {.sizes = sizes, .run = run, .burn = status_ ? 1 : 0},
        {divide_up(sizes[0], run), std::int64_t{sizes[1]} * sizes[2]}, tiled, item_cost_ * run);
}

void Launch::run_helper(std::size_t shader, std::int32_t invocations, std::int32_t items, std::int32_t run) {
  cover(shader, {.sizes = {items, 1, 1}, .run = run}, {invocations, 1}, false, 1);
}

void Launch::cover(std::size_t shader, Pass pass, std::array<std::int64_t, 2> invocations, bool tiled,
                   double cost) {
  const Description& kernel = job_.kernel;
  const Shader& code = kernel[kernel.shaders][shader];
  std::array<Gpu::Binding, max_bindings> bindings;
  std::size_t count = 0;
  for (const Binding& binding : kernel[code.bindings])
    bindings[count++] = {views_[binding.slot].buffer, 0, views_[binding.slot].bytes, binding.writes != 0};
  std::array<std::byte, value_offset(max_slots, max_values)> uniforms;
  for (std::size_t slot = 0; slot < kernel.slots(); ++slot)
    std::memcpy(&uniforms[shape_offset(slot)], &views_[slot].shape, sizeof(Shape));
  std::ranges::copy(std::as_bytes(job_.values()), &uniforms[value_offset(kernel.slots(), 0)]);

  const std::array<std::int64_t, 2> tile{tiled ? tile_width : group_size,
                                         tiled ? group_size / tile_width : 1};
  const std::array groups{divide_up(invocations[0], tile[0]), divide_up(invocations[1], tile[1])};
  const auto affordable =
      static_cast<std::int64_t>(std::max(max_dispatch_cost / (group_size * (cost + 1)), 1.0));
  const auto across = std::min<std::int64_t>({groups[0], gpu_.features().max_groups[0], affordable});
  const auto down = std::min<std::int64_t>(gpu_.features().max_groups[1], affordable / across);
  const Gpu::Kernel pipeline = gpu_.kernel(kernel[code.code], count);
  for (std::int64_t y = 0; y < groups[1]; y += down) {
    for (std::int64_t x = 0; x < groups[0]; x += across) {
      pass.first = {static_cast<std::uint32_t>(x * tile[0]), static_cast<std::uint32_t>(y * tile[1])};
      std::memcpy(uniforms.data(), &pass, sizeof pass);
      gpu_.dispatch(pipeline, std::span(uniforms).first(value_offset(kernel.slots(), kernel.values)),
                    std::span(bindings).first(count),
                    {static_cast<std::uint32_t>(std::min(across, groups[0] - x)),
                     static_cast<std::uint32_t>(std::min(down, groups[1] - y)), 1});
      ++dispatches_;
      if (groups[0] * groups[1] <= affordable) continue;
      gpu_.submit();  // Some watchdogs time whole submissions.
      if (obey_cancel(frame_)) throw Unable();
    }
  }
}

void Launch::check_loops() {
  if (!status_) return;
  std::uint32_t gave_up = 0;
  gpu_.download(status_->view().buffer, 0, std::as_writable_bytes(std::span(&gave_up, 1)));
  if (gave_up != 0) throw Unable();
}

void Launch::finish(Word* results) {
  for (std::size_t k = 0; k < job_.kernel.outputs.count; ++k) results[k] = to_word(outputs_[k].release());
}

}  // namespace toco::kernels

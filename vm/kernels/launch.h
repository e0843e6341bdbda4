// The buffers, uniforms and dispatches of one job.
#pragma once

#include <exception>
#include <optional>

#include "vm/kernels/job.h"

namespace toco::kernels {

/// The device cannot do a job after all. Its inputs are unspoilt, unless the tick is cancelled.
class Unable : public std::exception {};

/// An array on the device, as a shader sees it.
struct View {
  Gpu::Buffer buffer = Gpu::Buffer::None;
  std::size_t bytes = 0;
  Shape shape;
};

/// Device memory for the passes of one job. It is laid out like an array, and is uninitialised.
class Temporary {
 public:
  /// @throws Unable, DeviceFull
  Temporary(Gpu& gpu, std::int32_t length, std::size_t item_bytes);
  Temporary(const Temporary&) = delete;
  Temporary& operator=(const Temporary&) = delete;
  ~Temporary() { gpu_.free(view_.buffer); }

  [[nodiscard]] const View& view() const { return view_; }

 private:
  Gpu& gpu_;
  View view_;
};

class Launch {
 public:
  /// Puts the job's inputs on the device.
  /// @throws Unable, DeviceFull
  Launch(Frame& frame, const Job& job, const Work& work, Caution caution);

  [[nodiscard]] Gpu& gpu() const { return gpu_; }
  [[nodiscard]] const Job& job() const { return job_; }
  [[nodiscard]] std::int32_t dispatches() const { return dispatches_; }

  void bind(std::uint32_t slot, const View& view) { views_[slot] = view; }
  /// Makes an output, and binds it. One with an original takes that array's sizes and items, and is that very
  /// array where it may be. Shaders change it for good, so all that can fail comes before they run.
  /// @throws Unable, DeviceFull, LimitError
  const View& make_output(std::size_t output, Extent extent);

  /// Runs a shader that holds the kernel's body, once for each run of items.
  void run_body(std::size_t shader, Extent sizes, std::int32_t run = 1);
  /// Runs another shader, in so many invocations.
  void run_helper(std::size_t shader, std::int32_t invocations, std::int32_t items, std::int32_t run = 1);

  /// Waits for the device if loops burn fuel.
  /// @throws Unable if one of them did not run to its end.
  void check_loops();
  /// Hands over the outputs.
  void finish(Word* results);

 private:
  void cover(std::size_t shader, Pass pass, std::array<std::int64_t, 2> invocations, bool tiled, double cost);

  Frame& frame_;
  Gpu& gpu_;
  const Job& job_;
  double item_cost_;  // At worst.
  std::optional<Temporary> status_;
  std::array<View, max_slots> views_;
  std::array<OwnedArray, max_slots> outputs_;
  std::int32_t dispatches_ = 0;
};

}  // namespace toco::kernels

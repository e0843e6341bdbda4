#include "compiler/llvm/profile.h"

#include <algorithm>
#include <chrono>
#include <nlohmann/json.hpp>
#include <set>
#include <span>

#include "compiler/ir/source.h"
#include "compiler/llvm/codegen.h"
#include "compiler/llvm/linker.h"
#include "compiler/spirv/placement.h"
#include "vm/gpu.h"

namespace toco::native {
namespace {

using Json = nlohmann::ordered_json;
using Clock = std::chrono::steady_clock;

/// The counter that probes read.
std::uint64_t cycles() {
#if defined(__x86_64__)
  return __builtin_ia32_rdtsc();
#else
  std::uint64_t count = 0;
  asm volatile("mrs %0, cntvct_el0" : "=r"(count));
  return count;
#endif
}

class Profiled final : public MeasuredProgram {
 public:
  Profiled(const Project& project, ir::Module module, const CompileOptions& options)
      : module_(std::move(module)) {
    const std::optional<spirv::Placement> placement = spirv::place(module_, options);
    const std::string object = generate_code(module_, host_target(options.simd), Tier::Optimised,
                                             Output::Object, placement ? &*placement : nullptr, &probes_);
    counters_.resize(probes_.counters + 1);
    code_.emplace(object, counters_.data());
    for (const Probe& probe : probes_.list) {
      Json& nodes = nodes_.emplace_back(Json::array());
      auto& owners = owners_.emplace_back();
      std::set<std::string> seen;
      for (const ir::OriginId origin : probe.origins) {
        owners.push_back(user_nodes(project, module_, origin));
        const ir::Source source = ir::source_of(project, module_, origin);
        if (origin != ir::OriginId{} && seen.insert(source.place).second)
          nodes.push_back({{"at", source.place}, {"name", source.name}});
      }
    }
  }

  [[nodiscard]] const ProgramInfo& info() const override { return module_.info; }
  void start(Frame& frame) override {
    count_device_work(frame);
    code_->start(&frame);
  }
  void step(Frame& frame) override {
    count_device_work(frame);
    const std::uint64_t before = cycles();
    code_->step(&frame);
    step_cycles_ += cycles() - before;
    ++ticks_;
    // The machine is about to do this, but the last tick must count too.
    if (frame.gpu != nullptr) frame.gpu->submit();
    count_device_work(frame);
  }

  [[nodiscard]] std::string report() const override {
    const double per_cycle = seconds_per_cycle();
    const auto seconds = [&](std::uint64_t count) { return static_cast<double>(count) * per_cycle; };
    std::vector<Json> kernels;
    Json regions = Json::array();
    for (std::size_t k = 0; k < probes_.list.size(); ++k) {
      const Probe& probe = probes_.list[k];
      const std::uint64_t count = counters_[probe.counter];
      if (probe.kind == Probe::Kind::Kernel) {
        kernels.push_back({{"function", probe.function},
                           {"kind", probe.operation},
                           {"runs", count},
                           {"seconds", seconds(counters_[probe.counter + 1])},
                           {"dispatches", counters_[probe.counter + 2]},
                           {"nodes", nodes_[k]}});
      } else if (probe.function == "step" && !nodes_[k].empty()) {
        regions.push_back({{"active", count}, {"nodes", nodes_[k]}});
      }
    }
    std::ranges::stable_sort(kernels, std::greater(),
                             [](const Json& kernel) { return kernel["seconds"].get<double>(); });
    const Json whole{{"ticks", ticks_},
                     {"seconds", seconds(step_cycles_)},
                     {"dispatches", totals_.dispatches},
                     {"submissions", totals_.submissions},
                     {"bytes_uploaded", totals_.bytes_uploaded},
                     {"bytes_downloaded", totals_.bytes_downloaded},
                     {"kernels", kernels},
                     {"regions", regions}};
    return whole.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
  }

  Costs take_costs() override {
    const double per_cycle = seconds_per_cycle();
    Costs costs{ticks_, static_cast<double>(step_cycles_) * per_cycle};
    for (std::size_t k = 0; k < probes_.list.size(); ++k) {
      const Probe& probe = probes_.list[k];
      if (probe.kind == Probe::Kind::Kernel) {
        add_time(owners_[k], static_cast<double>(counters_[probe.counter + 1]) * per_cycle, costs);
      } else if (probe.function == "step") {
        add_activity(owners_[k], counters_[probe.counter], costs);
      }
    }
    std::ranges::fill(counters_, 0);
    ticks_ = step_cycles_ = 0;
    totals_ = {};
    return costs;
  }

 private:
  /// The `user_nodes` of each of a probe's origins.
  using Owners = std::vector<std::vector<NodeRef>>;

  static void add_time(const Owners& owners, double seconds, Costs& costs) {
    if (owners.front().empty() || seconds == 0) return;
    const NodeRef kernel = owners.front().front();
    costs.nodes[kernel].own_seconds += seconds;
    for (const NodeRef node : owners.front()) costs.nodes[node].seconds += seconds;
    for (const std::vector<NodeRef>& fused : std::span(owners).subspan(1)) {
      if (!fused.empty() && fused.front() != kernel) costs.nodes[fused.front()].fused_into = kernel;
    }
  }

  static void add_activity(const Owners& owners, std::uint64_t ticks, Costs& costs) {
    for (const std::vector<NodeRef>& nodes : owners) {
      for (const NodeRef node : nodes) {
        std::optional<std::uint64_t>& active = costs.nodes[node].active;
        active = std::max(active.value_or(0), ticks);
      }
    }
  }

  [[nodiscard]] double seconds_per_cycle() const {
    return std::chrono::duration<double>(Clock::now() - began_).count() /
           static_cast<double>(cycles() - first_cycle_);
  }

  /// Adds what the frame's device has done since it was last seen.
  void count_device_work(const Frame& frame) {
    const GpuCounts now = frame.gpu != nullptr ? frame.gpu->counts() : GpuCounts{};
    const GpuCounts before = std::exchange(seen_, now);
    if (std::exchange(gpu_, frame.gpu) != frame.gpu) return;
    for (const auto count : {&GpuCounts::dispatches, &GpuCounts::submissions, &GpuCounts::bytes_uploaded,
                             &GpuCounts::bytes_downloaded})
      totals_.*count += now.*count - before.*count;
  }

  ir::Module module_;
  Probes probes_;
  std::vector<Json> nodes_;  // By probe.
  std::vector<Owners> owners_;
  std::vector<std::uint64_t> counters_;
  std::optional<LinkedCode> code_;
  const Gpu* gpu_ = nullptr;  // Only compared, since it may be gone.
  GpuCounts seen_;
  GpuCounts totals_;
  std::uint64_t ticks_ = 0;
  std::uint64_t step_cycles_ = 0;
  Clock::time_point began_ = Clock::now();
  std::uint64_t first_cycle_ = cycles();
};

}  // namespace

std::vector<NodeRef> user_nodes(const Project& project, const ir::Module& module, ir::OriginId origin) {
  std::vector<NodeRef> nodes;
  for (; origin != ir::OriginId{}; origin = module.origins[origin].caller) {
    const Place& place = module.origins[origin].place;
    const Module& home = project[place.module];
    if (!home.standard && place.node) nodes.push_back({place.module, home.graph[*place.node].id});
  }
  return nodes;
}

std::shared_ptr<MeasuredProgram> jit_with_probes(const Project& project, ir::Module module,
                                                 const CompileOptions& options) {
  return std::make_shared<Profiled>(project, std::move(module), options);
}

}  // namespace toco::native

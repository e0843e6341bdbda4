#include "compiler/llvm/jit.h"

#include <sys/resource.h>

#include <atomic>
#include <future>
#include <list>

#include "compiler/ir/deep_stack.h"
#include "compiler/llvm/code_cache.h"
#include "compiler/llvm/linker.h"
#include "compiler/spirv/placement.h"
#include "vm/sized_program.h"

namespace toco::native {
namespace {

/// Optimising takes far more time and memory than an edit does, and cannot be stopped. So only two programs
/// are at it at once. Another asks again on each of its ticks, and one that has been replaced never does.
constexpr int most_optimisers = 2;
std::atomic<int> optimisers = 0;

/// What code is made from.
struct Source {
  Source(ir::Module from, const CompileOptions& options)
      : module(std::move(from)), target(host_target(options.simd)), placement(spirv::place(module, options)) {
    if (options.cache) cache.emplace(module, target, placement ? &*placement : nullptr);
  }

  [[nodiscard]] std::size_t bytes() const {
    constexpr std::size_t operands = 32;
    constexpr std::size_t lists_of_a_body = 128;
    std::size_t sum = module.origins.size() * sizeof(ir::Origin);
    for (const ir::Function& function : module.functions) {
      sum += function.nodes.size() * (sizeof(ir::Node) + operands) +
             function.bodies.size() * (sizeof(ir::Body) + lists_of_a_body);
    }
    // Each is also a key.
    for (const ir::Data& constant : module.data) sum += 2 * constant.bytes.size();
    return sum;
  }

  ir::Module module;
  Target target;
  std::optional<spirv::Placement> placement;
  std::optional<CodeCache> cache;
};

class JitProgram final : public SizedProgram {
 public:
  JitProgram(ir::Module module, const CompileOptions& options)
      : source_(std::make_unique<Source>(std::move(module), options)),
        info_(source_->module.info),
        bytes_(source_->bytes()) {
    for (const std::string& site : info_.sites) bytes_ += sizeof(std::string) + site.size();
  }

  [[nodiscard]] const ProgramInfo& info() const override { return info_; }
  [[nodiscard]] std::size_t bytes() const override { return bytes_; }
  void start(Frame& frame) override { code_.load(std::memory_order_acquire)->start(&frame); }
  void step(Frame& frame) override {
    if (waiting_.load(std::memory_order_relaxed) && waiting_.exchange(false)) optimise_in_background();
    code_.load(std::memory_order_acquire)->step(&frame);
  }

  /// Changes to a tier's code if it is in the cache.
  bool load(Tier tier) {
    const std::optional<std::string> object = source_->cache ? source_->cache->find(tier) : std::nullopt;
    if (!object) return false;
    use(*object);
    finish(tier);
    return true;
  }

  void build(Tier tier) {
    const std::string object = generate_code(source_->module, source_->target, tier, Output::Object,
                                             source_->placement ? &*source_->placement : nullptr);
    use(object);
    if (source_->cache) source_->cache->keep(tier, object);
    finish(tier);
  }

  void optimise_in_background() {
    int running = optimisers;
    if (running >= most_optimisers || !optimisers.compare_exchange_strong(running, running + 1)) {
      waiting_ = true;
      return;
    }
    const auto leave = [](std::atomic<int>* count) { --*count; };
    std::unique_ptr<std::atomic<int>, decltype(leave)> place(&optimisers);
    background_ = std::async(std::launch::async, [this, place = std::move(place)]() mutable {
      // The future keeps this function, so the place must not stay in it.
      const auto taken = std::move(place);
      // On Linux this is the thread's own, and its children's. The game's first frames matter more.
      setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + 10);
      ir::on_deep_stack([this] { build(Tier::Optimised); });
    });
  }

 private:
  void use(const std::string& object) {
    code_.store(&linked_.emplace_back(object), std::memory_order_release);
    bytes_ += object.size();
  }

  void finish(Tier tier) {
    if (tier != Tier::Optimised) return;
    bytes_ -= source_->bytes();
    source_.reset();
  }

  std::unique_ptr<Source> source_;  // Until there is optimised code.
  ProgramInfo info_;
  std::atomic<std::size_t> bytes_;
  std::list<LinkedCode> linked_;  // A tick may still be running the earlier tier.
  std::atomic<const LinkedCode*> code_ = nullptr;
  std::atomic<bool> waiting_ = false;  // For its turn to be optimised.
  std::future<void> background_;       // Last, so that it is waited for first.
};

}  // namespace

std::shared_ptr<Program> jit(ir::Module module, const CompileOptions& options) {
  auto program = std::make_shared<JitProgram>(std::move(module), options);
  if (program->load(Tier::Optimised)) return program;
  if (options.backend != Backend::Auto) {
    program->build(Tier::Optimised);
    return program;
  }
  if (!program->load(Tier::Quick)) program->build(Tier::Quick);
  program->optimise_in_background();
  return program;
}

}  // namespace toco::native

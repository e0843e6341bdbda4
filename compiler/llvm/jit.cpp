#include "compiler/llvm/jit.h"

#include <sys/resource.h>

#include <atomic>
#include <future>
#include <list>

#include "compiler/ir/deep_stack.h"
#include "compiler/llvm/code_cache.h"
#include "compiler/llvm/linker.h"
#include "compiler/spirv/placement.h"

namespace toco::native {
namespace {

class JitProgram final : public Program {
 public:
  JitProgram(ir::Module module, const CompileOptions& options)
      : module_(std::move(module)),
        target_(host_target(options.simd)),
        placement_(spirv::place(module_, options)) {
    if (options.cache) cache_.emplace(module_, target_, placement_ ? &*placement_ : nullptr);
  }

  [[nodiscard]] const ProgramInfo& info() const override { return module_.info; }
  void start(Frame& frame) override { code_.load(std::memory_order_acquire)->start(&frame); }
  void step(Frame& frame) override { code_.load(std::memory_order_acquire)->step(&frame); }

  /// Changes to a tier's code if it is in the cache.
  bool load(Tier tier) {
    const std::optional<std::string> object = cache_ ? cache_->find(tier) : std::nullopt;
    if (object) use(*object);
    return object.has_value();
  }

  void build(Tier tier) {
    const std::string object =
        generate_code(module_, target_, tier, Output::Object, placement_ ? &*placement_ : nullptr);
    use(object);
    if (cache_) cache_->keep(tier, object);
  }

  void optimise_in_background() {
    background_ = std::async(std::launch::async, [this] {
      // On Linux this is the thread's own, and its children's. The game's first frames matter more.
      setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + 10);
      ir::on_deep_stack([this] { build(Tier::Optimised); });
    });
  }

 private:
  void use(const std::string& object) {
    code_.store(&linked_.emplace_back(object), std::memory_order_release);
  }

  ir::Module module_;
  Target target_;
  std::optional<spirv::Placement> placement_;
  std::optional<CodeCache> cache_;
  std::list<LinkedCode> linked_;  // A tick may still be running the earlier tier.
  std::atomic<const LinkedCode*> code_ = nullptr;
  std::future<void> background_;  // Last, so that it is waited for first.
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

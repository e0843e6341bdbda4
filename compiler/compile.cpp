#include "compiler/compile.h"

#include "compiler/interpreter/interpreter.h"
#include "compiler/ir/print.h"
#include "compiler/llvm/codegen.h"
#include "compiler/llvm/jit.h"
#include "compiler/llvm/profile.h"
#include "compiler/passes/passes.h"
#include "compiler/schedule/copies.h"
#include "compiler/schedule/print.h"
#include "compiler/spirv/explain.h"
#include "compiler/spirv/placement.h"
#include "compiler/with_module.h"

namespace toco {
namespace {

auto back_end(const CompileOptions& options) {
  return [&options](ir::Module module) {
    if (options.backend == Backend::Interpreter) return interpret(std::move(module));
    passes::optimise(module);
    return native::jit(std::move(module), options);
  };
}

std::string print_schedules(const ir::Module& module) {
  std::string text;
  for (const ir::Function& function : module.functions) {
    text += (text.empty() ? "" : "\n") + schedule::print(module, function, schedule::plan(module, function));
  }
  return text;
}

}  // namespace

void check(const Project& project, Diagnostics& diagnostics) {
  with_module(project, diagnostics, [](const ir::Module&) { return true; });
}

std::shared_ptr<Program> compile(const Project& project, const CompileOptions& options,
                                 Diagnostics& diagnostics, TestPlan* test) {
  return with_module(project, diagnostics, back_end(options), test);
}

std::shared_ptr<Program> compile_tweakable(const Project& project, const std::vector<NodeRef>& literals,
                                           const CompileOptions& options) {
  Diagnostics diagnostics;
  specialize::Trace trace{.tweaked = literals};
  return with_module(project, diagnostics, back_end(options), nullptr, &trace);
}

std::shared_ptr<ProfiledProgram> compile_with_probes(const Project& project, const CompileOptions& options,
                                                     Diagnostics& diagnostics) {
  return with_module(project, diagnostics, [&](ir::Module module) {
    passes::optimise(module);
    return native::jit_with_probes(project, std::move(module), options);
  });
}

std::vector<KernelPlacement> placement(const Project& project, const CompileOptions& options,
                                       Diagnostics& diagnostics) {
  return with_module(project, diagnostics, [&](ir::Module module) {
    passes::optimise(module);
    return spirv::list_placement(project, module, options.backend);
  });
}

std::string explain(const Project& project, Stage stage, const CompileOptions& options,
                    Diagnostics& diagnostics) {
  return with_module(project, diagnostics, [&](ir::Module module) {
    passes::optimise(module);
    const auto code = [&](native::Output output) {
      const std::optional<spirv::Placement> placed = spirv::place(module, options);
      return native::generate_code(module, native::host_target(options.simd), native::Tier::Optimised, output,
                                   placed ? &*placed : nullptr);
    };
    switch (stage) {
      case Stage::Graph: return ir::print(module);
      case Stage::Schedule: return print_schedules(module);
      case Stage::Memory: return schedule::describe_copies(project, module);
      case Stage::Llvm: return code(native::Output::LlvmIr);
      case Stage::Placement:
      case Stage::Glsl:
      case Stage::Spirv:
      case Stage::Msl:
      case Stage::Hlsl: return spirv::explain(project, module, stage, options.backend);
      case Stage::Asm: break;
    }
    return code(native::Output::Assembly);
  });
}

}  // namespace toco

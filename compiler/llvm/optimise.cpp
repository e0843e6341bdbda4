#include "compiler/llvm/optimise.h"

#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Target/TargetMachine.h>

#include "compiler/llvm/keep_exact.h"
#include "compiler/llvm/widen_masks.h"

namespace toco::native {
namespace {

void prune_releases(llvm::Module& module) {
  for (const char* name : {"toco_release", "toco_retain"}) {
    llvm::Function* function = module.getFunction(name);
    if (function == nullptr) continue;
    for (llvm::User* user : llvm::make_early_inc_range(function->users())) {
      auto* call = llvm::cast<llvm::CallInst>(user);
      if (llvm::isa<llvm::ConstantPointerNull>(call->getArgOperand(0))) call->eraseFromParent();
    }
  }
}

}  // namespace

void optimise(llvm::Module& module, llvm::TargetMachine& machine, unsigned register_bits, bool thorough) {
  llvm::LoopAnalysisManager loops;
  llvm::FunctionAnalysisManager functions;
  llvm::CGSCCAnalysisManager calls;
  llvm::ModuleAnalysisManager modules;
  llvm::PassBuilder builder(&machine);
  builder.registerModuleAnalyses(modules);
  builder.registerCGSCCAnalyses(calls);
  builder.registerFunctionAnalyses(functions);
  builder.registerLoopAnalyses(loops);
  builder.crossRegisterProxies(loops, functions, calls, modules);
  const auto run = [&](const char* pipeline) {
    llvm::ModulePassManager passes;
    llvm::cantFail(builder.parsePassPipeline(passes, pipeline));
    passes.run(module, modules);
    modules.invalidate(module, llvm::PreservedAnalyses::none());
  };

  run("function(mem2reg,instsimplify)");
  prune_releases(module);
  if (!thorough) return;
  run("function(early-cse<memssa>,simplifycfg,loop-mssa(licm),early-cse)");
  for (llvm::Function& function : module) widen_masks(function, register_bits);
  modules.invalidate(module, llvm::PreservedAnalyses::none());
  run("function(adce)");
  if (machine.getTargetTriple().isAArch64()) {
    for (llvm::Function& function : module) keep_exact(function);
  }
}

}  // namespace toco::native

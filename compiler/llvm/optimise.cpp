#include "compiler/llvm/optimise.h"

#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/Passes/PassBuilder.h>

namespace toco::native {
namespace {

/// LLVM's instruction selection and scheduling take time that grows faster than a block does.
constexpr std::size_t max_block_size = 600;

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

void split_long_blocks(llvm::Module& module) {
  std::vector<llvm::Instruction*> cuts;
  for (llvm::Function& function : module) {
    for (llvm::BasicBlock& block : function) {
      std::size_t size = 0;
      for (llvm::Instruction& instruction : block) {
        if (llvm::isa<llvm::PHINode, llvm::AllocaInst>(instruction)) {
          size = 0;
        } else if (++size % max_block_size == 0) {
          cuts.push_back(&instruction);
        }
      }
    }
  }
  for (llvm::Instruction* cut : llvm::reverse(cuts)) cut->getParent()->splitBasicBlock(cut);
}

}  // namespace

void optimise(llvm::Module& module, llvm::TargetMachine& machine, bool thorough) {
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
  if (thorough) run("function(early-cse<memssa>,simplifycfg,loop-mssa(licm),early-cse,adce)");
  split_long_blocks(module);
}

}  // namespace toco::native

#include "compiler/llvm/codegen.h"

#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/Verifier.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Target/TargetMachine.h>

#include <algorithm>
#include <mutex>

#include "compiler/llvm/emitter.h"
#include "compiler/llvm/optimise.h"

namespace toco::native {
namespace {

std::unique_ptr<llvm::TargetMachine> make_machine(const Target& target, Tier tier) {
  static std::once_flag registered;
  std::call_once(registered, [] {
    llvm::InitializeNativeTarget();
    llvm::InitializeNativeTargetAsmPrinter();
    // Scheduling again after register allocation gains nothing on processors that reorder, and is quadratic.
    if (llvm::cl::Option* option = llvm::cl::getRegisteredOptions().lookup("disable-post-ra"))
      option->addOccurrence(0, "", "true");
  });
  static std::once_flag cross_registered;
  if (target.triple.starts_with("aarch64")) {
    std::call_once(cross_registered, [] {
      LLVMInitializeAArch64TargetInfo();
      LLVMInitializeAArch64Target();
      LLVMInitializeAArch64TargetMC();
      LLVMInitializeAArch64AsmPrinter();
    });
  }
  std::string error;
  const llvm::Target* found = llvm::TargetRegistry::lookupTarget(target.triple, error);
  if (found == nullptr) throw std::runtime_error("LLVM has no back end for this processor: " + error);
  llvm::TargetOptions options;
  options.AllowFPOpFusion = llvm::FPOpFusion::Strict;
  return std::unique_ptr<llvm::TargetMachine>(found->createTargetMachine(
      target.triple, target.cpu, target.features, options, llvm::Reloc::PIC_, llvm::CodeModel::Small,
      tier == Tier::Quick ? llvm::CodeGenOptLevel::None : llvm::CodeGenOptLevel::Default));
}

llvm::Type* scalar_type(llvm::LLVMContext& context, Scalar scalar) {
  if (scalar == Scalar::Ref) return llvm::PointerType::get(context, 0);
  if (is_float(scalar))
    return scalar == Scalar::F32 ? llvm::Type::getFloatTy(context) : llvm::Type::getDoubleTy(context);
  return llvm::Type::getIntNTy(context,
                               scalar == Scalar::Bool ? 1 : static_cast<unsigned>(8 * size_of(scalar)));
}

}  // namespace

llvm::Type* Emitter::type_of(Scalar scalar) { return scalar_type(b_.getContext(), scalar); }

Unit::Unit(const ir::Module& program, const Target& machine, llvm::Module& into, Probes* counters)
    : source(program), target(machine), module(into), probes(counters) {
  llvm::LLVMContext& context = module.getContext();
  llvm::MDBuilder metadata(context);
  llvm::MDNode* root = metadata.createTBAARoot("toco");
  constexpr std::array names{"frame", "slots", "header", "items"};
  for (std::size_t k = 0; k < names.size(); ++k) {
    llvm::MDNode* type = metadata.createTBAAScalarTypeNode(names[k], root);
    alias_tags[k] = metadata.createTBAAStructTagNode(type, type, 0);
  }

  llvm::Type* byte = llvm::Type::getInt8Ty(context);
  llvm::Type* room = llvm::ArrayType::get(byte, 2 * array_slack + sizeof(Array));
  auto* zeros = new llvm::GlobalVariable(module, room, true, llvm::GlobalValue::PrivateLinkage,
                                         llvm::Constant::getNullValue(room), "empty");
  zeros->setAlignment(llvm::Align(alignof(Array)));
  empty_array = llvm::ConstantExpr::getGetElementPtr(
      byte, zeros, llvm::ConstantInt::get(llvm::Type::getInt64Ty(context), array_slack));
}

llvm::Function* Unit::define(ir::FunctionId id, const std::vector<llvm::Type*>& arguments) {
  llvm::LLVMContext& context = module.getContext();
  const ir::Function& function = source.functions[id];
  std::vector<llvm::Type*> params{scalar_type(context, Scalar::Ref)};
  params.insert(params.end(), arguments.begin(), arguments.end());
  const auto vector = std::ranges::find_if(arguments, &llvm::Type::isVectorTy);
  const auto shaped = [&](Scalar scalar) {
    return vector != arguments.end() ? (*vector)->getWithNewType(scalar_type(context, scalar))
                                     : scalar_type(context, scalar);
  };
  if (vector != arguments.end()) params.push_back(shaped(Scalar::Bool));
  std::vector<llvm::Type*> results;
  for (const ir::NodeId result : function.results()) results.push_back(shaped(function[result].type));
  auto* type = llvm::FunctionType::get(
      arguments.empty() ? llvm::Type::getVoidTy(context) : llvm::StructType::get(context, results), params,
      false);

  llvm::Function*& made = functions[{id, type}];
  if (made == nullptr) {
    made = declare("toco_" + function.name, type);
    Emitter(*this, plan(id), made).emit_function();
  }
  return made;
}

llvm::Function* Unit::declare(const std::string& name, llvm::FunctionType* type) {
  llvm::Function* function = llvm::Function::Create(type, llvm::GlobalValue::InternalLinkage, name, module);
  function->setUWTableKind(llvm::UWTableKind::Sync);  // A `LimitError` unwinds through it.
  function->addFnAttr("probe-stack", "inline-asm");
  const std::string bits = std::to_string(8 * target.vector_bytes());
  function->addFnAttr("prefer-vector-width", bits);
  function->addFnAttr("min-legal-vector-width", bits);
  return function;
}

namespace {

/// Vector code takes LLVM several times as long as scalar code. A program with more kernels than this is a
/// whole game, most of whose arrays are short, so it starts on scalar ones.
constexpr std::ptrdiff_t most_quick_kernels = 64;

std::ptrdiff_t count_kernels(const ir::Module& module) {
  std::ptrdiff_t count = 0;
  for (const ir::Function& function : module.functions) {
    count += std::ranges::count_if(ir::reachable(function, function.results()),
                                   [&](ir::NodeId id) { return ir::is_kernel(function[id].op); });
  }
  return count;
}

std::string emit(llvm::Module& code, llvm::TargetMachine& machine, Output output) {
  llvm::SmallString<0> bytes;
  llvm::raw_svector_ostream stream(bytes);
  if (output == Output::LlvmIr) {
    code.print(stream, nullptr);
  } else {
    llvm::legacy::PassManager passes;
    machine.addPassesToEmitFile(
        passes, stream, nullptr,
        output == Output::Object ? llvm::CodeGenFileType::ObjectFile : llvm::CodeGenFileType::AssemblyFile);
    passes.run(code);
  }
  return bytes.str().str();
}

/// An empty `prefix` leaves the functions as the JIT finds them.
std::string generate(const ir::Module& module, const Target& target, Tier tier, Output output,
                     const spirv::Placement* placement, Probes* probes, const std::string& prefix) {
  const std::unique_ptr<llvm::TargetMachine> machine = make_machine(target, tier);
  llvm::LLVMContext context;
  context.setDiscardValueNames(output == Output::Object);
  llvm::Module code("toco", context);
  code.setTargetTriple(target.triple);
  code.setDataLayout(machine->createDataLayout());
  Unit unit(module, target, code, probes);
  unit.one_lane = tier == Tier::Quick && count_kernels(module) > most_quick_kernels;
  unit.placement = placement;
  unit.offloads = placement != nullptr && tier == Tier::Optimised;
  for (const ir::FunctionId id : {ir::Module::start, ir::Module::step}) {
    llvm::Function* function = unit.define(id, {});
    function->setLinkage(llvm::GlobalValue::ExternalLinkage);
    if (prefix.empty()) continue;
    function->setName(prefix + (id == ir::Module::start ? "_start" : "_step"));
    function->setVisibility(llvm::GlobalValue::HiddenVisibility);
  }

  std::string faults;
  if (llvm::raw_string_ostream stream(faults); llvm::verifyModule(code, &stream))
    throw std::logic_error("compiler bug: LLVM refuses the emitted code:\n" + faults);
  optimise(code, *machine, static_cast<unsigned>(8 * target.vector_bytes()), tier == Tier::Optimised);
  return emit(code, *machine, output);
}

}  // namespace

std::string generate_code(const ir::Module& module, const Target& target, Tier tier, Output output,
                          const spirv::Placement* placement, Probes* probes) {
  return generate(module, target, tier, output, placement, probes, "");
}

std::string generate_object(const ir::Module& module, const Target& target, const spirv::Placement* placement,
                            const std::string& prefix) {
  return generate(module, target, Tier::Optimised, Output::Object, placement, nullptr, prefix);
}

std::string data_object(std::string_view bytes, const Target& target, const std::string& symbol) {
  const std::unique_ptr<llvm::TargetMachine> machine = make_machine(target, Tier::Quick);
  llvm::LLVMContext context;
  llvm::Module code("toco", context);
  code.setTargetTriple(target.triple);
  code.setDataLayout(machine->createDataLayout());
  const auto define = [&](const std::string& name, llvm::Constant* value) {
    auto* global = new llvm::GlobalVariable(code, value->getType(), true, llvm::GlobalValue::ExternalLinkage,
                                            value, name);
    global->setVisibility(llvm::GlobalValue::HiddenVisibility);
    return global;
  };
  define(symbol, llvm::ConstantDataArray::getString(context, bytes, false))->setSection("." + symbol);
  define(symbol + "_size", llvm::ConstantInt::get(llvm::Type::getInt64Ty(context), bytes.size()));
  return emit(code, *machine, Output::Object);
}

}  // namespace toco::native

#include "compiler/llvm/linker.h"

#include <llvm/ExecutionEngine/JITLink/EHFrameSupport.h>
#include <llvm/ExecutionEngine/Orc/Core.h>
#include <llvm/ExecutionEngine/Orc/ExecutionUtils.h>
#include <llvm/ExecutionEngine/Orc/ObjectLinkingLayer.h>

#include "compiler/llvm/codegen.h"
#include "vm/entry_points.h"
#include "vm/error.h"

namespace toco::native {
namespace {

namespace orc = llvm::orc;

void require(llvm::Error error) {
  if (error) throw Error("cannot load the compiled program: " + llvm::toString(std::move(error)));
}

template <class T>
T require(llvm::Expected<T> expected) {
  require(expected.takeError());
  return std::move(*expected);
}

}  // namespace

struct LinkedCode::Session {
  Session() : session(require(orc::SelfExecutorProcessControl::Create())), layer(session) {}
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session() { llvm::consumeError(session.endSession()); }

  orc::ExecutionSession session;
  orc::ObjectLinkingLayer layer;
};

LinkedCode::LinkedCode(const std::string& object, std::uint64_t* counters)
    : session_(std::make_unique<Session>()) {
  orc::ExecutionSession& session = session_->session;
  session_->layer.addPlugin(std::make_unique<orc::EHFrameRegistrationPlugin>(
      session, std::make_unique<llvm::jitlink::InProcessEHFrameRegistrar>()));
  orc::JITDylib& library = session.createBareJITDylib("toco");
  library.addGenerator(require(orc::DynamicLibrarySearchGenerator::GetForCurrentProcess('\0')));
  orc::SymbolMap symbols;
  const auto provide = [&](std::string_view name, void* address) {
    symbols[session.intern(name)] = {orc::ExecutorAddr::fromPtr(address), llvm::JITSymbolFlags::Exported};
  };
  for (const EntryPoint& entry : entry_points()) provide(entry.name, entry.address);
  if (counters != nullptr) provide(counters_symbol, counters);
  require(library.define(orc::absoluteSymbols(std::move(symbols))));
  require(session_->layer.add(library, llvm::MemoryBuffer::getMemBufferCopy(object)));
  start = require(session.lookup({&library}, start_symbol)).getAddress().toPtr<void (*)(Frame*)>();
  step = require(session.lookup({&library}, step_symbol)).getAddress().toPtr<void (*)(Frame*)>();
}

LinkedCode::~LinkedCode() = default;

}  // namespace toco::native

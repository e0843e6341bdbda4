#include "compiler/llvm/archive.h"

#include <llvm/ObjCopy/ConfigManager.h>
#include <llvm/ObjCopy/ObjCopy.h>
#include <llvm/Object/ArchiveWriter.h>

#include <utility>

#include "vm/error.h"

namespace toco::native {
namespace {

void check(llvm::Error error) {
  if (error)
    throw Error("cannot make an archive of what the linker gave: " + llvm::toString(std::move(error)));
}

template <class T>
T checked(llvm::Expected<T> result) {
  check(result.takeError());
  return std::move(*result);
}

}  // namespace

std::string archive_of(std::string_view object, const std::string& member,
                       const std::map<std::string, std::string>& exports) {
  namespace objcopy = llvm::objcopy;
  objcopy::ConfigManager config;
  config.Common.StripUnneeded = true;
  for (const auto& [inner, outer] : exports) {
    check(config.Common.SymbolsToKeepGlobal.addMatcher(objcopy::NameOrPattern::create(
        inner, objcopy::MatchStyle::Literal, [](llvm::Error error) { return error; })));
    config.Common.SymbolsToRename[inner] = outer;
  }
  std::string sealed;
  llvm::raw_string_ostream stream(sealed);
  check(objcopy::executeObjcopyOnBinary(config, *checked(llvm::object::createBinary({object, member})),
                                        stream));

  const llvm::NewArchiveMember only(llvm::MemoryBufferRef(sealed, member));
  return checked(llvm::writeArchiveToBuffer(only, llvm::SymtabWritingMode::NormalSymtab,
                                            llvm::object::Archive::K_GNU, /*Deterministic=*/true,
                                            /*Thin=*/false))
      ->getBuffer()
      .str();
}

}  // namespace toco::native

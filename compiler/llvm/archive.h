// Static libraries. No LLVM header is needed to use it.
#pragma once

#include <map>
#include <string>
#include <string_view>

namespace toco::native {

/// An archive whose one `member` is this ELF object. The symbols that are keys of `exports` take the names
/// that they map to, and all others that it defines become its own. It holds no time, owner or path.
/// @throws Error if it is no such object.
std::string archive_of(std::string_view object, const std::string& member,
                       const std::map<std::string, std::string>& exports);

}  // namespace toco::native

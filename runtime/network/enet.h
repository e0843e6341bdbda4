// ENet has no static archive, and a player's computer may lack it. So its shared library is carried inside
// the program, and loaded on first use.
#pragma once

#include <enet/enet.h>

namespace toco::network {

/// Where the library has `name`. It is the release whose header this was compiled with.
/// @throws Error if that release cannot be loaded.
void* enet_symbol(const char* name);

}  // namespace toco::network

/// The function `enet_NAME`.
#define TOCO_ENET(name)                                                                        \
  ([] {                                                                                        \
    static const auto function =                                                               \
        reinterpret_cast<decltype(&enet_##name)>(::toco::network::enet_symbol("enet_" #name)); \
    return function;                                                                           \
  }())

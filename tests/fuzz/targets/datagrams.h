#pragma once

#include "tests/fuzz/target.h"

namespace toco::fuzz {

/// Datagrams, each after its length, for a link's check of them and for the connection that gets their
/// pieces.
Entry datagram_entry();

}  // namespace toco::fuzz

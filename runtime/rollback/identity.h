#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "vm/program.h"

namespace toco::rollback {

/// Changes with the form or the meaning of any message.
constexpr std::uint32_t protocol_version = 1;

/// What two machines must have in common to play together.
struct Identity {
  std::uint32_t protocol = protocol_version;
  std::string release;                ///< Of Toco.
  std::string name;                   ///< The program's, for messages. It may differ.
  std::string program;                ///< The hash of what it computes.
  std::uint32_t dt = 0;               ///< The bits of that `f32`.
  std::vector<std::uint64_t> assets;  ///< Hashes of their compiled forms.
};

/// That of a run by this release. It reads all the program's assets.
Identity identity_of(const ProgramInfo& info, std::string name, std::string hash, float dt);

/// Why the guest cannot play with the host, in a sentence that suits both and has no full stop. Empty if it
/// can. `info` is of the host's program.
std::string mismatch(const Identity& host, const Identity& guest, const ProgramInfo& info);

}  // namespace toco::rollback

#include "runtime/rollback/identity.h"

#include <fmt/core.h>
#include <xxhash.h>

#include <algorithm>
#include <utility>

#include "vm/asset.h"
#include "vm/error.h"

namespace toco::rollback {
namespace {

/// Further assets share these hashes, so that an identity fits in one message.
constexpr std::size_t most_asset_hashes = 4096;

/// One that is missing or damaged is drawn as a placeholder, on whichever machine lacks it.
std::string content_of(const Asset& asset) {
  try {
    return asset.read();
  } catch (const Error&) {
    return "";
  }
}

}  // namespace

Identity identity_of(const ProgramInfo& info, std::string name, std::string hash, float dt) {
  Identity identity{.release = TOCO_VERSION,
                    .name = std::move(name),
                    .program = std::move(hash),
                    .dt = std::bit_cast<std::uint32_t>(dt)};
  identity.assets.resize(std::min(info.assets.size(), most_asset_hashes));
  for (std::size_t k = 0; k < info.assets.size(); ++k) {
    const std::string content = content_of(*info.assets[k]);
    std::uint64_t& sum = identity.assets[k % most_asset_hashes];
    sum = XXH3_64bits_withSeed(content.data(), content.size(), sum);
  }
  return identity;
}

std::string mismatch(const Identity& host, const Identity& guest, const ProgramInfo& info) {
  if (host.protocol != guest.protocol || host.release != guest.release) {
    return fmt::format("the host has Toco {} (protocol {}), and the guest has Toco {:.20} (protocol {})",
                       host.release, host.protocol, guest.release, guest.protocol);
  }
  if (host.program != guest.program || host.assets.size() != guest.assets.size()) {
    return fmt::format("the host runs {} (program {:.12}), and the guest runs {}{:.60} (program {:.12})",
                       host.name, host.program, host.name == guest.name ? "another version of " : "",
                       guest.name, guest.program);
  }
  if (host.dt != guest.dt) {
    return fmt::format("the host runs {:.0f} ticks a second, and the guest {:.0f}; see --tick-rate",
                       1 / std::bit_cast<float>(host.dt), 1 / std::bit_cast<float>(guest.dt));
  }
  const auto other = std::ranges::mismatch(host.assets, guest.assets).in1;
  if (other == host.assets.end()) return "";
  return fmt::format("the asset '{}'{} differs between the host and the guest",
                     info.assets.at(other - host.assets.begin())->path(),
                     info.assets.size() > most_asset_hashes ? ", or a later one," : "");
}

}  // namespace toco::rollback

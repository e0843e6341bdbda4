#include "player/game/linked.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "vm/asset.h"

#pragma GCC visibility push(hidden)
extern "C" {
extern const char toco_pack[];
extern const std::uint64_t toco_pack_size;
void toco_game_sse2_start(toco::Frame*), toco_game_sse2_step(toco::Frame*);
void toco_game_avx2_start(toco::Frame*), toco_game_avx2_step(toco::Frame*);
void toco_game_avx512_start(toco::Frame*), toco_game_avx512_step(toco::Frame*);
}
#pragma GCC visibility pop

namespace toco::player {
namespace {

constexpr std::array<ImageCode, 3> codes{{{toco_game_sse2_start, toco_game_sse2_step},
                                          {toco_game_avx2_start, toco_game_avx2_step},
                                          {toco_game_avx512_start, toco_game_avx512_step}}};

class PackedAsset final : public Asset {
 public:
  using Asset::Asset;

  [[nodiscard]] std::string identity() const override { return "packed " + path(); }
  [[nodiscard]] std::string read() const override {
    const std::vector<store::GamePack::File>& files = linked_pack().assets;
    const auto file = std::ranges::find(files, path(), &store::GamePack::File::path);
    try {
      return store::unsqueeze(file != files.end() ? file->squeezed : "");
    } catch (const store::Damaged& error) {
      throw Error(fmt::format("cannot read the asset '{}': {}", path(), error.what()));
    }
  }
};

}  // namespace

const store::GamePack& linked_pack() {
  static const store::GamePack pack = store::read_pack({&toco_pack[0], toco_pack_size});
  return pack;
}

std::optional<std::string> linked_file(const std::string& path) {
  const std::vector<store::GamePack::File>& files = linked_pack().data;
  const auto file = std::ranges::find(files, path, &store::GamePack::File::path);
  return file != files.end() ? std::optional(store::unsqueeze(file->squeezed)) : std::nullopt;
}

Build linked_program(std::optional<VectorLevel> level, bool gpu) {
  const VectorLevel best = best_vector_level();
  if (level > best) {
    throw Error(fmt::format("this processor has no {}; leave out --simd to use what it has",
                            level == VectorLevel::Avx2 ? "AVX2" : "AVX-512"));
  }
  const store::GamePack& pack = linked_pack();
  ProgramInfo info =
      unflatten_info(pack.info, [](const std::string& path) { return std::make_shared<PackedAsset>(path); });
  if (!gpu) {
    info.kernels = nullptr;
    for (StateSlot& state : info.states) state.device_leaves.clear();
  }
  return {std::make_shared<ImageProgram>(std::move(info),
                                         codes.at(static_cast<std::size_t>(level.value_or(best)))),
          store::mark_value({std::string(pack.name), std::string(pack.hash)})};
}

}  // namespace toco::player

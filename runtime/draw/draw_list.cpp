#include "runtime/draw/draw_list.h"

#include <functional>
#include <span>
#include <string_view>

namespace toco {

std::uint64_t fingerprint(const DrawList& list) {
  std::uint64_t hash = 0;
  const auto add_all = [&](const auto& items) {
    const auto bytes = std::as_bytes(std::span(items));
    hash = hash * 0x9e3779b97f4a7c15 +
           std::hash<std::string_view>()({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
  };
  const auto add = [&](auto... numbers) { add_all(std::array{static_cast<double>(numbers)...}); };
  add_all(list.words);
  add_all(list.quads);
  for (const TextureSource& texture : list.textures)
    add(texture.pass, reinterpret_cast<std::uintptr_t>(texture.asset.get()));
  for (const Pass& pass : list.passes) {
    add(pass.size.width, pass.size.height, pass.background);
    for (const Draw& draw : pass.draws) {
      add(draw.kind, draw.blend, draw.texture, draw.count, draw.clip.low.x, draw.clip.low.y, draw.clip.high.x,
          draw.clip.high.y);
    }
  }
  return hash;
}

}  // namespace toco

#include "runtime/draw/supplies.h"

#include <fmt/core.h>

#include "vm/assets/image.h"

namespace toco {

Supplies::Found Supplies::find(const std::shared_ptr<const Asset>& asset, assets::Kind kind) {
  const auto [entry, is_new] = known_.try_emplace(asset);
  if (is_new) entry->second = Streamer::shared().get(asset, patience_);
  const std::shared_ptr<const LoadedAsset>& loaded = entry->second;
  if (loaded == nullptr || loaded->bytes.empty()) return {.faulty = loaded != nullptr};
  const assets::Kind found = assets::kind_of(loaded->bytes);
  if (found == kind) return {loaded};
  const auto named = [](assets::Kind which) {
    return fmt::format("{} {}", which == assets::Kind::Image ? "an" : "a", assets::kind_name(which));
  };
  Streamer::shared().complain(
      fmt::format("the asset '{}' is drawn as {}, but it is {}", asset->path(), named(kind), named(found)));
  return {.faulty = true};
}

TextureSource Supplies::image(const std::shared_ptr<const Asset>& asset) {
  const auto [loaded, faulty] = find(asset, assets::Kind::Image);
  if (loaded == nullptr)
    return placeholder(faulty ? TextureSource::Kind::Faulty : TextureSource::Kind::Loading);
  const assets::ImageForm form(loaded->bytes);
  return {
      TextureSource::Kind::Asset, {static_cast<int>(form.width()), static_cast<int>(form.height())}, loaded};
}

TextureSource placeholder(TextureSource::Kind kind) { return {kind, {2, 2}}; }

}  // namespace toco

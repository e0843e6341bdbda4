#pragma once

#include <memory>
#include <unordered_map>

#include "runtime/assets/streamer.h"
#include "runtime/draw/draw_list.h"
#include "vm/assets/form.h"

namespace toco {

/// The assets of one frame. Each is asked for once, so a frame shows one version of it.
class Supplies {
 public:
  /// An asset that is neither here nor faulty is still loading.
  struct Found {
    std::shared_ptr<const LoadedAsset> loaded;  ///< Of the wanted kind.
    bool faulty = false;                        ///< The user has been told.
  };

  explicit Supplies(Patience patience) : patience_(patience) {}

  [[nodiscard]] Patience patience() const { return patience_; }
  /// Lets go of the last frame's.
  void start_frame() { known_.clear(); }

  Found find(const std::shared_ptr<const Asset>& asset, assets::Kind kind);
  /// An image, or its placeholder.
  TextureSource image(const std::shared_ptr<const Asset>& asset);

 private:
  Patience patience_;
  std::unordered_map<std::shared_ptr<const Asset>, std::shared_ptr<const LoadedAsset>> known_;
};

/// The placeholder of that kind.
TextureSource placeholder(TextureSource::Kind kind);

}  // namespace toco

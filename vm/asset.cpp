#include "vm/asset.h"

#include "vm/error.h"

namespace toco {
namespace {

class UnknownAsset final : public Asset {
 public:
  using Asset::Asset;

  [[nodiscard]] std::string identity() const override { return "unknown " + path(); }
  [[nodiscard]] std::string read() const override {
    throw Error("a state holds the asset '" + path() + "', which the program no longer names");
  }
};

}  // namespace

std::shared_ptr<const Asset> find_asset(std::span<const std::shared_ptr<const Asset>> assets,
                                        std::string_view path) {
  if (path.empty()) return nullptr;
  for (const std::shared_ptr<const Asset>& asset : assets) {
    if (asset->path() == path) return asset;
  }
  return std::make_shared<UnknownAsset>(std::string(path));
}

}  // namespace toco

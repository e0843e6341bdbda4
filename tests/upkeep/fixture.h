#pragma once

#include <fmt/core.h>

#include <random>

#include "compiler/assets/stock.h"
#include "compiler/upkeep/collect.h"
#include "compiler/upkeep/verify.h"
#include "compiler/versions/repository.h"
#include "tests/document/fixture.h"

namespace toco::upkeep {

/// The project `game.tocodb`, with an editor's document and the commands for versions.
class Upkeep : public editor::Editing {
 protected:
  [[nodiscard]] versions::Repository repository(const std::string& name = "game.tocodb") const {
    return versions::Repository({.project = folder / name, .is_art = assets::looks_like_asset});
  }

  /// Bytes that do not compress.
  static store::Value noise(std::uint64_t seed, std::size_t size) {
    std::mt19937_64 random(seed);
    std::string bytes(size, '\0');
    for (char& byte : bytes) byte = static_cast<char>(random());
    return store::Value::blob(std::move(bytes));
  }

  void put_asset(const std::string& path, const store::Value& form) const {
    assets::put_asset(project, path, {.form = form, .sources = {{.path = path}}});
  }
  [[nodiscard]] store::Value form_of(const std::string& path, const std::string& name = "game.tocodb") const {
    return assets::kept_asset(folder / name, path).value_or(assets::Imported{}).form;
  }

  /// It is large enough for a record of its own.
  static std::string function(const std::string& name, int number) {
    return fmt::format("fn {}(v) = min(v * {} + 1, v - 2) * max(v, 3) + abs(v)\n", name, number);
  }

  const std::filesystem::path project = folder / "game.tocodb";
};

}  // namespace toco::upkeep

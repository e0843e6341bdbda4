#pragma once

#include <memory>
#include <vector>

#include "vm/array.h"
#include "vm/asset.h"
#include "vm/shader.h"
#include "vm/type.h"

namespace toco::scene {

/// One tick's three-dimensional scene; see scene.h.
struct Scene;

/// Reads values of `stage.Scene`. Keep one for as long as its program runs, since it remembers the meshes
/// that it has read, and copies share that memory.
///
/// Projects keep their own copy of std.stage, so fields and cases are found by name, and a field that is
/// missing reads as zero.
class ScenePort {
 public:
  /// `shaders` and `assets` are the program's.
  /// @throws Error if `type` is not a scene that this release can draw.
  ScenePort(const Type& type, std::vector<std::shared_ptr<const Shader>> shaders, Assets assets);

  /// The result refers to nothing in the machine, and any thread may draw it, at any size. Arrays that are on
  /// a device are brought to the host. What has a NaN or an infinity in it is left out.
  /// @throws Error past a limit of scene.h.
  [[nodiscard]] std::shared_ptr<const Scene> read(const Array* parts) const;

 private:
  class Reader;
  std::shared_ptr<Reader> reader_;
};

}  // namespace toco::scene

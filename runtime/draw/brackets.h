#pragma once

#include <cstdint>
#include <vector>

#include "runtime/draw/picture.h"

namespace toco {

/// The groups that are open while `screen` is read. Each function but `close` opens one, inside the last.
/// Groups that are left open end with the picture.
class Brackets {
 public:
  /// `picture` has only its first group, and must outlive this.
  explicit Brackets(Picture& picture) : picture_(&picture) {}

  /// Of the commands that come now.
  [[nodiscard]] std::uint32_t group() const { return open_.back().group; }
  /// The size of the texture that they are drawn into, which is 0 on the canvas.
  [[nodiscard]] Vec2 extent() const { return open_.back().extent; }
  /// Whether they should be left out.
  [[nodiscard]] bool hidden() const { return open_.back().hidden; }

  void hide();
  void transform(const Affine& transform);
  /// To the command's rectangle. One that is round or turned merges its commands.
  void clip(const Picture::Command& command);
  void tint(Rgba color);
  void layer(double layer);
  void blend(Blend blend);
  /// Its transform is to the units of the commands that come now.
  void paint(Picture::Gradient gradient);
  /// Adds the command that lays the group's surface on its parent.
  void merge(Picture::Command command);
  void into(Picture::Surface texture);

  /// It does nothing if no group is open.
  void close();

 private:
  struct Open {
    std::uint32_t group = 0;
    Vec2 extent;
    bool hidden = false;
  };

  Picture::Group& open();

  Picture* picture_;
  std::vector<Open> open_{Open{0, {}, false}};
};

}  // namespace toco

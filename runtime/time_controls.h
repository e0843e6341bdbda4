#pragma once

#include <optional>
#include <vector>

#include "runtime/overlay/overlay.h"
#include "runtime/overlay/timeline.h"
#include "runtime/transport.h"
#include "runtime/window.h"

namespace toco {

/// The keys and the timeline through which a window works a `Transport`. Without history it takes no event,
/// and draws only notices.
class TimeControls final : public WindowListener {
 public:
  /// `transport` must outlive it.
  explicit TimeControls(Transport& transport);

  bool function_key(int number, bool shift, bool repeat) override;
  bool press(Vec2 pixel) override;
  void drag(Vec2 pixel) override;

  /// Carries out the last press or drag, since a mouse moves more often than is worth seeking.
  void follow_pointer();

  /// What goes over the game. It is valid until the next call.
  const Picture& draw(PixelSize window);

 private:
  [[nodiscard]] bool offers(int key) const;
  void toggle(Transport::Mode mode);
  Timeline describe();

  Transport* transport_;
  Overlay overlay_;
  bool pinned_ = false;               ///< The timeline stays while the game runs.
  std::optional<TimelineView> view_;  ///< As it was last drawn.
  std::vector<BranchId> lanes_;       ///< The branches of `view_`.
  BranchId dragged_{};
  std::optional<std::int32_t> pointed_tick_;
};

}  // namespace toco

#pragma once

#include "runtime/overlay/notices.h"
#include "runtime/rollback/peer.h"
#include "runtime/window.h"

namespace toco::rollback {

/// The keys of a network game, and what is drawn over it.
class Panel final : public WindowListener {
 public:
  /// Both must outlive it. With `answers_time_keys`, it takes F4 to F10 and says that they are off.
  Panel(Peer& peer, const Predictor& predictor, bool answers_time_keys)
      : peer_(&peer), predictor_(&predictor), answers_time_keys_(answers_time_keys) {}

  bool function_key(int number, bool shift, bool repeat) override;
  bool press(Vec2 /*pixel*/) override { return false; }
  void drag(Vec2 /*pixel*/) override {}

  Notices& notices() { return notices_; }
  /// It is valid until the next call.
  const Picture& draw(PixelSize window);

 private:
  void draw_banner(const std::string& text, Rgba edge);
  void draw_figures();

  Peer* peer_;
  const Predictor* predictor_;
  bool answers_time_keys_;
  bool shows_figures_ = false;
  Notices notices_;
  Overlay overlay_;
};

}  // namespace toco::rollback

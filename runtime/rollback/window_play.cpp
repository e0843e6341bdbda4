#include "runtime/rollback/window_play.h"

#include <algorithm>
#include <utility>

#include "runtime/draw/painter.h"
#include "runtime/draw/png.h"
#include "runtime/graphics.h"
#include "runtime/rollback/panel.h"
#include "runtime/vulkan/offscreen.h"

namespace toco::rollback {
namespace {

using namespace std::chrono_literals;

/// While no tick is due, the window answers this often.
constexpr Time longest_frame = 50ms;
/// However fast ticks come, there are no more frames than this allows.
constexpr Time shortest_frame = 4ms;
constexpr int usual_frame_rate = 60;

class WindowPlay {
 public:
  WindowPlay(Peer& peer, Predictor& predictor, const WindowPlayOptions& options)
      : peer_(peer),
        predictor_(predictor),
        options_(options),
        hooks_(peer.hooks),
        game_(predictor.machine()),
        ports_(peer.desk()),
        panel_(peer, predictor, options.answers_time_keys),
        window_(options.play.title, ", or add --headless to play with no window"),
        graphics_(window_) {
    peer.hooks.tell = [this](const std::string& sentence, News news) {
      panel_.notices().add(sentence, news == News::Plain ? Notices::Tone::Plain : Notices::Tone::Warning);
      if (hooks_.tell) hooks_.tell(sentence, news);
    };
    peer.hooks.feed = [this] {
      ports_.feed(game_.input().next_tick(), Viewport(game_.picture(), window_.pixels()), window_.status());
    };
    // A guess must not close the window or fill the clipboard.
    WindowRequests::want(peer.session().machine());
    peer.hooks.after_tick = [this] {
      requests_.read(peer_.session().machine());
      if (hooks_.after_tick) hooks_.after_tick();
    };
  }
  WindowPlay(const WindowPlay&) = delete;
  WindowPlay& operator=(const WindowPlay&) = delete;
  ~WindowPlay() { peer_.hooks = hooks_; }

  void run() {
    open();
    while (!window_.closed() && !options_.play.interrupted()) {
      if (peer_.ended() && (peer_.ending().empty() || options_.play.screenshot)) break;
      if (peer_.ended()) peer_.leave();
      wait_for_frame();
      follow_requests();
      window_.poll(game_.input(), panel_);
      advance();
      draw();
    }
    if (options_.play.screenshot) {
      write_png(
          vulkan::draw_offscreen(*graphics_.device(), Painter().paint(game_.picture(), window_.pixels())),
          *options_.play.screenshot);
    }
  }

 private:
  /// A first tick with no input gives the window its proportions, and a picture to wait in front of.
  void open() {
    game_.run(1, window_.pixels(), true, [this](const auto& /*feed*/) { predictor_.machine().step(); });
    window_.show(natural_size(game_.picture().canvas), game_.window().take_changes());
    peer_.attach(predictor_);
    panel_.notices().add("F1 shows the state of the network");
    last_frame_ = peer_.now();
  }

  [[nodiscard]] bool blends() const {
    return peer_.playing() && game_.can_blend() && !options_.play.screenshot;
  }

  void wait_for_frame() {
    Time due = last_frame_ + longest_frame;
    if (blends()) {
      const int rate = options_.play.frame_rate.value_or(window_.refresh_rate());
      due = std::min(due, last_frame_ + Time(1s) / (rate > 0 ? rate : usual_frame_rate));
    }
    if (peer_.playing()) due = std::min(due, peer_.now() + peer_.clock().until_next(peer_.now()));
    due = std::max(due, last_frame_ + shortest_frame);
    do {
      peer_.exchange(std::max(due - peer_.now(), Time()));
    } while (peer_.now() < due);
    panel_.notices().pass(peer_.now() - std::exchange(last_frame_, peer_.now()));
  }

  void follow_requests() {
    window_.change(requests_.take_changes());
    window_.set_cursor(peer_.playing() ? std::string_view(requests_.cursor()) : "arrow");
    window_.set_typing(peer_.playing() && ports_.takes_text() && requests_.allows_typing());
    if (ports_.takes_pads()) window_.controllers().listen(true);
    if (options_.edited && options_.edited())
      peer_.hooks.tell("The program has changed, but edits are not taken into a network game", News::Plain);
  }

  void advance() {
    // Keys that are tapped while the game waits must not wait for it.
    if (!peer_.playing()) game_.input().next_tick();
    peer_.advance();
    Machine& machine = predictor_.machine();
    peer_.predict([&](const std::function<void()>& step, bool last) {
      game_.run(1, window_.pixels(), last && (window_.visible() || options_.play.screenshot),
                [&](const auto& /*feed*/) {
                  options_.speakers->feed(machine, false);
                  step();
                  options_.speakers->take(machine);
                });
    });
    if (!peer_.playing() || !peer_.waiting_for().empty()) options_.speakers->rest();
    if (blends() && window_.visible()) game_.redraw(static_cast<float>(peer_.clock().fraction()));
  }

  void draw() {
    if (!window_.visible()) return;
    try {
      const PixelSize size = graphics_.presenter().prepare(window_.pixels());
      if (!size.empty())
        graphics_.presenter().present(painter_.paint(game_.picture(), size, panel_.draw(size)));
      has_failed_ = false;
    } catch (const DeviceFailure& failure) {
      if (std::exchange(has_failed_, true)) throw;
      peer_.hooks.tell(std::string(failure.what()) + "; starting it again", News::Warning);
      graphics_.restart();
    }
  }

  Peer& peer_;
  Predictor& predictor_;
  const WindowPlayOptions& options_;
  PeerHooks hooks_;  ///< As the caller had them.
  Game game_;
  InputPorts ports_;
  WindowRequests requests_;
  Panel panel_;
  Window window_;
  Graphics graphics_;
  Painter painter_{Patience::Stream};
  Time last_frame_{};
  bool has_failed_ = false;  ///< The last frame lost its device.
};

}  // namespace

void play_in_window(Peer& peer, Predictor& predictor, const WindowPlayOptions& options) {
  WindowPlay(peer, predictor, options).run();
}

}  // namespace toco::rollback

#include "runtime/sound/speakers.h"

#include <SDL.h>
#include <dlfcn.h>
#include <fmt/core.h>

#include <optional>
#include <utility>

#include "runtime/sound/conductor.h"
#include "runtime/sound/mixer.h"
#include "vm/error.h"

namespace toco::sound {
namespace {

/// What the card takes at a time: 11 ms.
constexpr Uint16 card_frames = 512;

/// With no card, ALSA prints eight lines about its configuration. SDL reports the failure too, in one.
void quieten_alsa() {
  using Handler = void (*)(const char*, int, const char*, int, const char*, ...);
  struct Quiet {
    static void ignore(const char*, int, const char*, int, const char*, ...) {}
  };
  if (void* set_handler = ::dlsym(RTLD_DEFAULT, "snd_lib_error_set_handler"))
    reinterpret_cast<int (*)(Handler)>(set_handler)(Quiet::ignore);
}

/// An open sound card, whose thread renders a mixer. SDL converts to what the card wants, and follows the
/// system's choice of card.
class Card {
 public:
  explicit Card(Mixer& mixer) {
    SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
    quieten_alsa();
    if (SDL_InitSubSystem(SDL_INIT_AUDIO) != 0) throw Error(SDL_GetError());
    const SDL_AudioSpec wanted{.freq = rate,
                               .format = AUDIO_F32SYS,
                               .channels = 2,
                               .samples = card_frames,
                               .callback = fill,
                               .userdata = &mixer};
    id_ = SDL_OpenAudioDevice(nullptr, 0, &wanted, nullptr, 0);
    if (id_ == 0) {
      const std::string cause = SDL_GetError();
      SDL_QuitSubSystem(SDL_INIT_AUDIO);
      throw Error(cause);
    }
    SDL_PauseAudioDevice(id_, 0);
  }
  Card(const Card&) = delete;
  Card& operator=(const Card&) = delete;
  ~Card() {
    SDL_CloseAudioDevice(id_);
    SDL_QuitSubSystem(SDL_INIT_AUDIO);
  }

 private:
  static void fill(void* mixer, Uint8* bytes, int size) {
    static_cast<Mixer*>(mixer)->render(
        {reinterpret_cast<Frame*>(bytes), static_cast<std::size_t>(size) / sizeof(Frame)});
  }

  SDL_AudioDeviceID id_ = 0;
};

class Speakers final : public PortDevice {
 public:
  Speakers(const Conductor::Warn& warn, bool predicted)
      : warn_(warn), conductor_(Patience::Stream, warn), predicted_(predicted) {}
  ~Speakers() override { finish(); }

  void feed(Machine& machine, bool jumped) override {
    jumped_ = jumped_ || (jumped && !predicted_);
    const OutputSlot* port = conductor_.port(machine);
    if (port == nullptr) return;
    if (mixer_ == nullptr) open();
    if (card_) machine.want(*port, true);
  }

  void take(Machine& machine) override {
    if (!card_) return;
    const Conductor::Score score = predicted_
                                       ? conductor_.read_predicted(machine, jumped_, Mixer::longest_block)
                                       : conductor_.read(machine, jumped_, Mixer::longest_block);
    if (score.cues.empty()) return;
    // A tick that finds no room is lost, and the voices must then find their places again.
    jumped_ = !mixer_->post(score.cues, score.block);
    paused_ = paused_ && score.cues.back().kind != Cue::Kind::Tick;
  }

  void rest() override {
    const Cue pause{.kind = Cue::Kind::Pause};
    if (card_ && !paused_) paused_ = mixer_->post({&pause, 1}, {});
  }

  /// It waits a moment for the sound to fade, since closing the card would cut it off with a click.
  void finish() override {
    if (!card_) return;
    rest();
    constexpr Uint32 step_ms = 5;
    constexpr Uint32 fade_ms = 35;
    for (int steps = 0; steps < 20 && mixer_->backlog() > 0; ++steps) SDL_Delay(step_ms);
    SDL_Delay(fade_ms);
    card_.reset();
  }

 private:
  void open() {
    mixer_ = std::make_unique<Mixer>(Mixer::Clock::Card);
    try {
      card_.emplace(*mixer_);
    } catch (const Error& error) {
      if (warn_) warn_(fmt::format("there is no sound device, so the game runs silent ({})", error.what()));
    }
  }

  Conductor::Warn warn_;
  Conductor conductor_;
  std::unique_ptr<Mixer> mixer_;
  std::optional<Card> card_;
  bool predicted_;
  bool jumped_ = false;
  bool paused_ = true;
};

}  // namespace

std::shared_ptr<PortDevice> make_speakers(const std::function<void(const std::string&)>& warn) {
  return std::make_shared<Speakers>(warn, false);
}

std::shared_ptr<PortDevice> make_predicting_speakers(const std::function<void(const std::string&)>& warn) {
  return std::make_shared<Speakers>(warn, true);
}

}  // namespace toco::sound

#include "runtime/input/controllers.h"

#include <SDL.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstdio>

namespace toco {
namespace {

using Kind = PadEvent::Kind;

std::string text_or_none(const char* text) { return text != nullptr ? text : ""; }

float position_of(std::int16_t value) { return std::max(-1.0F, static_cast<float>(value) / 32767); }

}  // namespace

struct Controllers::Device {
  explicit Device(SDL_GameController* opened)
      : handle(opened, SDL_GameControllerClose),
        instance(SDL_JoystickInstanceID(SDL_GameControllerGetJoystick(opened))),
        name(text_or_none(SDL_JoystickName(SDL_GameControllerGetJoystick(opened)))) {
    std::array<char, 33> guid{};
    SDL_JoystickGetGUIDString(SDL_JoystickGetGUID(SDL_GameControllerGetJoystick(opened)), guid.data(),
                              static_cast<int>(guid.size()));
    model = guid.data() + name + text_or_none(SDL_GameControllerGetSerial(opened));
#if SDL_VERSION_ATLEAST(2, 24, 0)
    path = text_or_none(SDL_GameControllerPath(opened));
#endif
  }

  std::unique_ptr<SDL_GameController, decltype(&SDL_GameControllerClose)> handle;
  SDL_JoystickID instance;
  std::string name;
  std::string model;
  std::string path;
};

Controllers::Controllers() = default;

Controllers::~Controllers() { listen(false); }

void Controllers::listen(bool listening) {
  if (std::exchange(listening_, listening) == listening) return;
  if (!listening) {
    for (std::size_t player = 0; player < seats_.size(); ++player) unseat(player);
    if (std::exchange(started_, false)) SDL_QuitSubSystem(SDL_INIT_GAMECONTROLLER);
    return;
  }
  // Buttons go by their places, as keys do.
  SDL_SetHint(SDL_HINT_GAMECONTROLLER_USE_BUTTON_LABELS, "0");
  started_ = SDL_InitSubSystem(SDL_INIT_GAMECONTROLLER) == 0;
  if (!started_) fmt::print(stderr, "warning: game controllers cannot be used: {}\n", SDL_GetError());
}

void Controllers::handle(const SDL_Event& event) {
  const auto add = [&](Kind kind, SDL_JoystickID instance, int number, float value) {
    if (const std::size_t player = player_of(instance); player < seats_.size())
      events_.push_back({kind, player, number, value});
  };
  switch (event.type) {
    case SDL_CONTROLLERDEVICEADDED:
      if (started_) plug(event.cdevice.which);
      break;
    case SDL_CONTROLLERDEVICEREMOVED: unseat(player_of(event.cdevice.which)); break;
    case SDL_CONTROLLERBUTTONDOWN: add(Kind::Button, event.cbutton.which, event.cbutton.button, 1); break;
    case SDL_CONTROLLERBUTTONUP: add(Kind::Button, event.cbutton.which, event.cbutton.button, 0); break;
    case SDL_CONTROLLERAXISMOTION:
      add(Kind::Axis, event.caxis.which, event.caxis.axis, position_of(event.caxis.value));
      break;
    default: break;
  }
}

/// The number of seats if it has none.
std::size_t Controllers::player_of(std::int32_t instance) const {
  const auto has_it = [&](const Seat& seat) { return seat.device && seat.device->instance == instance; };
  return std::ranges::find_if(seats_, has_it) - seats_.begin();
}

void Controllers::plug(int index) {
  if (player_of(SDL_JoystickGetDeviceInstanceID(index)) < seats_.size()) return;
  if (SDL_GameController* opened = SDL_GameControllerOpen(index)) seat(std::make_unique<Device>(opened));
}

void Controllers::seat(std::unique_ptr<Device> device) {
  // Its own seat is best, if that is empty or only borrowed; then any that is empty.
  const auto fit = [&](const Seat& seat) {
    const bool awaits_it = seat.model == device->model && (!seat.device || seat.device->model != seat.model);
    return awaits_it ? (seat.path == device->path ? 3 : 2) : seat.device ? 0 : 1;
  };
  auto best = std::ranges::max_element(seats_, {}, fit);
  if (best == seats_.end() || fit(*best) == 0) {
    if (seats_.size() == max_players) return;
    best = seats_.insert(seats_.end(), Seat{.model = device->model});
  }
  const auto player = static_cast<std::size_t>(best - seats_.begin());
  std::unique_ptr<Device> borrower = unseat(player);
  if (best->model == device->model) best->path = device->path;
  SDL_GameControllerSetPlayerIndex(device->handle.get(), static_cast<int>(player));
  events_.push_back({.kind = Kind::Plugged, .player = player, .name = device->name});
  best->device = std::move(device);
  if (borrower) seat(std::move(borrower));
}

std::unique_ptr<Controllers::Device> Controllers::unseat(std::size_t player) {
  if (player >= seats_.size() || !seats_[player].device) return nullptr;
  events_.push_back({Kind::Unplugged, player});
  return std::move(seats_[player].device);
}

}  // namespace toco

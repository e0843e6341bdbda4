#include "runtime/game.h"

#include <utility>

namespace toco {
namespace {

Picture no_screen_notice() {
  Picture picture;
  picture.texts.push_back({.content = "This program is running, but has no `out screen` to draw.\n"
                                      "Run it with --headless to see its other outputs.",
                           .anchor = {0.5, 0.5}});
  picture.commands.push_back(
      {.shape = Picture::Shape::Text, .at = picture.canvas * 0.5, .size = {0, 32}, .color = 0xb0b8c8ff});
  return picture;
}

}  // namespace

Game::Game(Machine& machine, Hook before_tick, Hook after_tick)
    : machine_(&machine),
      before_tick_(std::move(before_tick)),
      after_tick_(std::move(after_tick)),
      ports_(machine),
      screen_(machine.find_output("screen")) {
  if (screen_ != nullptr) {
    reader_.emplace(*screen_->type);
  } else {
    picture_ = no_screen_notice();
  }
}

void Game::run(std::int64_t ticks, PixelSize target, bool draw) {
  for (std::int64_t left = ticks; left > 0; --left) {
    const bool wanted = screen_was_absent_ || (draw && left == 1);
    if (reader_) machine_->want(*screen_, wanted);
    ports_.feed(input_.next_tick(), Viewport(picture_.canvas, target));
    if (before_tick_) before_tick_();
    machine_->step();
    if (reader_ && wanted) {
      if (const Word* commands = machine_->read(*screen_)) {
        reader_->read(as_array(*commands), picture_);
      } else {
        screen_was_absent_ = true;
      }
    }
    if (after_tick_) after_tick_();
  }
}

}  // namespace toco

#include "runtime/game.h"

#include <utility>

#include "vm/redraw.h"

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
      ports_(machine) {
  follow_program();
}

void Game::check_screen(const ProgramInfo& program) {
  for (const OutputSlot& output : program.outputs) {
    if (output.name == "screen") static_cast<void>(ScreenPort(*output.type));
  }
}

void Game::run(std::int64_t ticks, PixelSize target, bool draw, const Stepper& stepper) {
  for (std::int64_t left = ticks; left > 0; --left) {
    bool wanted = screen_was_absent_ || (draw && left == 1);
    const auto feed = [&](bool jumped) {
      want_screen(wanted);
      if (jumped) ports_.forget();
      ports_.feed(input_.next_tick(), Viewport(picture_, target), status_);
      if (before_tick_) before_tick_();
      if (wanted && fraction_ < 1 && redraw(fraction_)) want_screen(wanted = false);
    };
    want_screen(wanted);
    WindowRequests::want(*machine_);
    if (stepper) {
      stepper(feed);
    } else {
      feed(false);
      machine_->step();
    }
    if (wanted && !read_screen()) screen_was_absent_ = true;
    window_.read(*machine_);
    if (after_tick_) after_tick_();
    if (window_.quits()) return;
  }
}

bool Game::can_blend() const { return blends_ && !screen_was_absent_; }

bool Game::redraw(float fraction) {
  follow_program();
  if (!can_blend()) return false;
  try {
    toco::redraw(*machine_, *screen_, fraction);
  } catch (const Cancelled&) {
    throw;
  } catch (const DeviceFailure& failure) {
    machine_->lose_gpu(failure);
    return false;
  } catch (const Error&) {
    // If the tick itself fails too, that is reported.
    blends_ = false;
    return false;
  }
  return read_screen();
}

void Game::revisit(const Hook& move) {
  want_screen(true);
  move();
  read_screen();
}

void Game::follow_program() {
  if (program_ == machine_->program()) return;
  const OutputSlot* screen = machine_->find_output("screen");
  if (screen != nullptr) {
    reader_ = ScreenPort(*screen->type, machine_->info().shaders, machine_->info().assets);
    if (screen_ == nullptr) picture_ = {};
  } else {
    picture_ = no_screen_notice();
  }
  if (screen == nullptr || screen_ == nullptr) ++picture_version_;
  screen_ = screen;
  blends_ = screen != nullptr && redraw_port(machine_->info()) != nullptr;
  program_ = machine_->program();
}

void Game::want_screen(bool wanted) {
  follow_program();
  if (screen_ != nullptr) machine_->want(*screen_, wanted);
}

/// False if `screen` is absent.
bool Game::read_screen() {
  follow_program();
  if (screen_ == nullptr || !reader_) return true;
  if (!toco::read_screen(*machine_, *screen_, *reader_, drawer_, picture_)) return false;
  ++picture_version_;
  return true;
}

}  // namespace toco

#include "graph-editor/live/live_game.h"

#include <utility>

#include "runtime/compute/choice.h"
#include "runtime/devices.h"
#include "runtime/input/controls_device.h"
#include "runtime/input/profile.h"
#include "vm/tick_rate.h"

namespace toco::editor::live {

using Mode = Transport::Mode;

namespace {

/// Ends a frame after the tick on which the observer wants to pause.
struct Halt {};

LogLine line_of(const LogEntry& entry) {
  const LogLine::Kind kind = entry.level == LogEntry::Level::Error     ? LogLine::Kind::Error
                             : entry.level == LogEntry::Level::Warning ? LogLine::Kind::Warning
                                                                       : LogLine::Kind::Output;
  return {kind, entry.tick, entry.message};
}

}  // namespace

LiveGame::LiveGame(Playable playable, const std::filesystem::path& file, Board& board, Watchdog& watchdog,
                   SharedGpu& gpu)
    : board_(&board),
      watchdog_(&watchdog),
      playable_(std::move(playable)),
      machine_(playable_.build.program, {.dt = tick_length(playable_.build.program->info()),
                                         .warn = [this](const std::string& news) { warn(news); }}),
      session_(machine_, playable_.build.source, false, {.history = true}),
      transport_(session_, transport_options(file)) {
  const auto open = [this, &gpu] {
    if (!gpu) gpu = open_gpu({.warn = [this](const std::string& news) { warn(news); }});
    return *gpu;
  };
  session_.offer_gpu(open, false);
  session_.attach(controls_device(profiles_folder(file.stem().string()),
                                  [this](const std::string& news) { warn(news); }));
  attach_devices(session_, {.live = true,
                            .files = default_access(file),
                            .log = [this](const LogEntry& entry) { board_->log(line_of(entry)); },
                            .warn = [this](const std::string& news) { warn(news); }});
}

void LiveGame::warn(const std::string& news) { board_->log({LogLine::Kind::Warning, machine_.tick(), news}); }

TransportOptions LiveGame::transport_options(const std::filesystem::path& file) {
  TransportOptions options{.quick_save = std::filesystem::path(file).replace_extension(".quicksave"),
                           .outlives_quit = true};
  options.before_tick = [this] {
    if (machine_.program() == playable_.build.program) feed_knobs(machine_, playable_.knobs, playable_.tweak);
    if (observer_) observer_->before_tick(*this, --ticks_left_ <= 0);
  };
  options.after_tick = [this] {
    preview_due_ = false;
    outputs_.follow(machine_, [this](std::int32_t tick, std::string line) {
      board_->log({LogLine::Kind::Output, tick, std::move(line)});
    });
    if (observer_ && observer_->after_tick(*this)) throw Halt();
  };
  options.next_edit = [this] {
    return std::exchange(offered_, true) ? std::nullopt : std::optional(Edit{playable_.build});
  };
  options.report = [this](const std::string& line) { report(line); };
  return options;
}

void LiveGame::report(const std::string& line) {
  using enum LogLine::Kind;
  LogLine entry{line == transport_.failure() ? Error : Note, machine_.tick(), line};
  for (const auto& [prefix, kind] : {std::pair<std::string_view, LogLine::Kind>{"note: ", Note},
                                     {"warning: ", Warning},
                                     {"error: ", Error}}) {
    if (line.starts_with(prefix)) entry = {kind, entry.tick, line.substr(prefix.size())};
  }
  board_->log(std::move(entry));
}

void LiveGame::set_program(Playable playable) {
  if (playable.build.program != playable_.build.program || playable.tweak != playable_.tweak) {
    offered_ = false;
    preview_due_ = true;
  }
  playable_ = std::move(playable);
}

void LiveGame::set_values(const Tweak& tweak) {
  if (tweak.drag != playable_.tweak.drag || tweak == playable_.tweak) return;
  playable_.tweak = tweak;
  // Like any edit, it may mend what has stopped the game.
  offered_ = offered_ && transport_.failure().empty();
  preview_due_ = true;
}

void LiveGame::advance(std::int64_t ticks, PixelSize view) {
  if (!observer_ && (observer_ = board_->observer())) observer_->begin_run();
  ticks_left_ = ticks;
  const std::int32_t before = machine_.tick();
  try {
    const Watchdog::Work work(*watchdog_, machine_);
    try {
      transport_.advance(ticks, view, true);
    } catch (const Halt&) {
      // That tick may not have computed its picture.
      transport_.go_to(session_.history()->branch().id, machine_.tick());
    }
  } catch (const Cancelled&) {
    // A new tick takes itself back, but a move through the past may stop anywhere.
    if (!machine_.is_whole() || machine_.tick() < before) session_.seek(before);
  } catch (const Error& error) {
    transport_.stop_for(error);
  } catch (const std::bad_alloc&) {
    transport_.stop_for(Error("the system has no more memory"));
  }
}

bool LiveGame::visit_past(const std::function<void(Session&)>& work) {
  const std::int32_t here = machine_.tick();
  bool finished = true;
  try {
    const Watchdog::Work guard(*watchdog_, machine_);
    work(session_);
  } catch (const std::exception&) {
    finished = false;
  }
  if (!finished || machine_.tick() != here) session_.seek(here);
  return finished;
}

void LiveGame::update_picture() {
  const Game& game = transport_.game();
  if (std::exchange(picture_version_, game.picture_version()) != game.picture_version())
    picture_ =
        machine_.find_output("screen") != nullptr ? std::make_shared<const Picture>(game.picture()) : nullptr;
  const std::pair here(session_.history()->branch().id, machine_.tick());
  if (transport_.mode() != Mode::Paused || previewed_ != here) preview_.reset();
  if (transport_.mode() != Mode::Paused || !std::exchange(preview_due_, false) ||
      !transport_.failure().empty())
    return;

  if (!preview_) preview_.emplace(session_);
  previewed_ = here;
  if (std::shared_ptr<const Picture> picture = preview_->draw(playable_, *watchdog_))
    picture_ = std::move(picture);
}

void LiveGame::publish() {
  update_picture();
  const std::shared_ptr<Program>& next =
      transport_.mode() == Mode::Live ? machine_.program() : transport_.latest().program;
  board_->set_game({.has_program = true,
                    .mode = transport_.mode(),
                    .tick = machine_.tick(),
                    .failure = transport_.failure(),
                    .picture = picture_,
                    .outputs = outputs_.values(machine_),
                    .takes_pads = transport_.game().takes_pads(),
                    .takes_text = transport_.game().takes_text()},
                   next == playable_.build.program ? std::optional(playable_.meaning) : std::nullopt);
  if (observer_) observer_->after_frame(*this);
}

}  // namespace toco::editor::live

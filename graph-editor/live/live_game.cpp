#include "graph-editor/live/live_game.h"

#include <utility>

namespace toco::editor::live {

using Mode = Transport::Mode;

LiveGame::LiveGame(Playable playable, const std::filesystem::path& file, Board& board, Watchdog& watchdog)
    : board_(&board),
      watchdog_(&watchdog),
      playable_(std::move(playable)),
      machine_(playable_.build.program),
      session_(machine_, playable_.build.source, false, {.history = true}),
      transport_(session_, transport_options(file)) {}

TransportOptions LiveGame::transport_options(const std::filesystem::path& file) {
  TransportOptions options{.quick_save = std::filesystem::path(file).replace_extension(".quicksave")};
  options.before_tick = [this] {
    if (machine_.program() == playable_.build.program) feed_knobs(machine_, playable_.knobs, playable_.tweak);
  };
  options.after_tick = [this] {
    preview_due_ = false;
    outputs_.follow(machine_, [this](std::int32_t tick, std::string line) {
      board_->log({LogLine::Kind::Output, tick, std::move(line)});
    });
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
  const std::int32_t before = machine_.tick();
  try {
    const Watchdog::Work work(*watchdog_, machine_);
    transport_.advance(ticks, view, true);
  } catch (const Cancelled&) {
    // A new tick takes itself back, but a move through the past may stop anywhere.
    if (!machine_.is_whole() || machine_.tick() < before) session_.seek(before);
  } catch (const Error& error) {
    transport_.stop_for(error);
  } catch (const std::bad_alloc&) {
    transport_.stop_for(Error("the system has no more memory"));
  }
}

void LiveGame::update_picture() {
  const Game& game = transport_.game();
  if (std::exchange(picture_version_, game.picture_version()) != game.picture_version())
    picture_ =
        machine_.find_output("screen") != nullptr ? std::make_shared<const Picture>(game.picture()) : nullptr;
  if (transport_.mode() != Mode::Paused) preview_.reset();
  if (transport_.mode() != Mode::Paused || !std::exchange(preview_due_, false) ||
      !transport_.failure().empty())
    return;

  const std::pair here(session_.history()->branch().id, machine_.tick());
  if (!preview_ || previewed_ != here) preview_.emplace(session_);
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
                    .outputs = outputs_.values(machine_)},
                   next == playable_.build.program ? std::optional(playable_.meaning) : std::nullopt);
}

}  // namespace toco::editor::live

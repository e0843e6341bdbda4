#include "runtime/transport.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "runtime/assets/streamer.h"
#include "vm/store/snapshot.h"
#include "vm/tick_rate.h"

namespace toco {
namespace {

using Tone = Notices::Tone;

/// A branch has no picture before its first tick, so it is shown from after that.
std::int32_t earliest_shown(std::int32_t first, std::int32_t end) { return first < end ? first + 1 : first; }

}  // namespace

Transport::Transport(Session& session, TransportOptions options)
    : session_(&session),
      options_(std::move(options)),
      game_(session.machine(), options_.before_tick, options_.after_tick),
      latest_(session.build()),
      ticks_left_(options_.ticks.value_or(std::numeric_limits<std::int64_t>::max())) {
  Streamer::shared().prefetch(session.machine().info().assets);
}

void Transport::advance(std::int64_t ticks, PixelSize target, bool draw) {
  take_edit();
  // Keys that are tapped while the game stands still must not wait for it.
  if (mode_ != Mode::Live && steps_due_ == 0) game_.input().next_tick();
  const std::int32_t now = session_->machine().tick();
  switch (mode_) {
    case Mode::Live: play(ticks, target, draw); break;
    case Mode::Paused: play(std::exchange(steps_due_, 0), target, true); break;
    case Mode::Backward:
      if (ticks == 0) break;
      seek(now - static_cast<std::int32_t>(ticks));
      if (session_->machine().tick() >= now) mode_ = Mode::Paused;
      break;
    case Mode::Forward:
      for (; ticks > 0 && mode_ == Mode::Forward; --ticks) {
        if (!replay_known_tick()) mode_ = Mode::Paused;
      }
      break;
  }
  if (mode_ != Mode::Live) session_->rest_devices();
  if (session_->recording_failed() && !std::exchange(told_of_recording_, true)) {
    try {
      session_->finish_recording();
    } catch (const std::exception& error) {
      tell(fmt::format("The recording ends here: {}", error.what()), Tone::Warning);
    }
  }
}

void Transport::play(std::int64_t ticks, PixelSize target, bool draw) {
  if (options_.replay != nullptr) {
    play_recording(ticks, target, draw);
    return;
  }
  try {
    run_new(ticks, target, draw);
  } catch (const PlacedError& error) {
    if (!has_run_ || options_.ticks || !options_.next_edit || session_->history() == nullptr) throw;
    stop_for(error);
  }
}

void Transport::run_new(std::int64_t ticks, PixelSize target, bool draw) {
  ticks = std::clamp<std::int64_t>(ticks_left_, 0, ticks);
  if (ticks == 0) return;
  apply_latest();
  game_.run(ticks, target, draw, [this](const Session::Feed& feed) {
    session_->step(feed);
    --ticks_left_;
  });
  has_run_ = true;
  if (!game_.window().quits()) return;
  if (options_.outlives_quit) {
    set_mode(Mode::Paused);
    tell("The game has quit");
  } else {
    ticks_left_ = 0;
  }
}

/// A recording has one future, so what has been played is played again and never forked.
void Transport::play_recording(std::int64_t ticks, PixelSize target, bool draw) {
  for (; ticks > 0; --ticks) {
    if (replay_known_tick()) continue;
    const std::vector<BranchInfo> takes = session_->history()->branches();
    const auto here = std::ranges::find(takes, session_->history()->branch().id, &BranchInfo::id);
    if (takes.end() - here > 1) {
      game_.revisit([&] { session_->seek(here[1].id, earliest_shown(here[1].first, here[1].end)); });
    } else if (options_.replay->ticks_left() > 0) {
      game_.run(1, target, draw && (ticks == 1 || options_.replay->ticks_left() == 1),
                [this](const Session::Feed& /*feed*/) { options_.replay->step(*session_); });
    } else {
      mode_ = Mode::Paused;
      notices_.add("End of the recording");
      return;
    }
  }
}

bool Transport::replay_known_tick() {
  if (session_->machine().tick() >= session_->history()->end()) return false;
  game_.revisit([this] { session_->replay_tick(); });
  return true;
}

void Transport::stop_for(const Error& error) {
  failure_ = error.what();
  report(failure_);
  notices_.set_error("The game has stopped. Save an edit to go on, or rewind.", error.what());
  mode_ = Mode::Paused;
  session_->rest_devices();
}

void Transport::take_edit() {
  std::optional<Edit> edit = options_.next_edit ? options_.next_edit() : std::nullopt;
  if (!edit) return;
  if (edit->build.program == nullptr) {
    refuse_edit(edit->errors);
    return;
  }
  try {
    const ProgramInfo& edited = edit->build.program->info();
    Game::check_screen(edited);
    if (const std::int32_t rate = tick_rate_of(edited); rate != tick_rate_of(latest_.program->info()))
      tell(fmt::format("The rate of {} ticks a second takes effect when the game is started again", rate));
  } catch (const Error& error) {
    report(fmt::format("error: {}", error.what()));
    refuse_edit(error.what());
    return;
  }
  latest_ = std::move(edit->build);
  Streamer::shared().prefetch(latest_.program->info().assets);
  notices_.set_error("", "");
  if (!failure_.empty()) set_mode(Mode::Live);
  if (mode_ != Mode::Live) notices_.add("The edit takes over when the game goes on");
}

void Transport::refuse_edit(const std::string& errors) {
  notices_.set_error("The edit has errors, so the last good program is still running.", errors);
}

void Transport::apply_latest() {
  if (latest_.program == session_->machine().program()) return;
  try {
    const StateChanges changes = session_->change_program(latest_);
    tell(fmt::format("Reloaded on tick {}", session_->machine().tick()));
    tell_changes(changes);
  } catch (const Cancelled&) {
    throw;
  } catch (const Error& error) {
    report(error.what());
    refuse_edit(error.what());
    latest_ = session_->build();
  }
}

void Transport::set_mode(Mode mode) {
  if (!std::exchange(failure_, {}).empty()) notices_.set_error("", "");
  if (mode != Mode::Paused) steps_due_ = 0;
  mode_ = mode;
  if (mode != Mode::Live) session_->rest_devices();
}

void Transport::step(std::int32_t ticks) {
  set_mode(Mode::Paused);
  const std::int64_t wanted = std::int64_t{session_->machine().tick()} + ticks;
  const std::int32_t end = session_->history()->end();
  if (ticks < 0 || session_->machine().tick() < end) {
    seek(static_cast<std::int32_t>(std::min<std::int64_t>(wanted, end)));
  } else {
    steps_due_ += ticks;
  }
}

void Transport::seek(std::int32_t tick) {
  const History& history = *session_->history();
  game_.revisit([&] { session_->seek(std::max(tick, earliest_shown(history.first(), history.end()))); });
}

void Transport::go_to(BranchId branch, std::int32_t tick) {
  set_mode(Mode::Paused);
  const std::vector<BranchInfo> branches = session_->history()->branches();
  const auto info = std::ranges::find(branches, branch, &BranchInfo::id);
  if (info == branches.end()) return;
  game_.revisit([&] { session_->seek(branch, std::max(tick, earliest_shown(info->first, info->end))); });
  if (options_.replay != nullptr && branch == branches.back().id)
    steps_due_ = std::max(0, std::min(tick, options_.replay->take_end()) - info->end);
}

void Transport::switch_branch(int direction) {
  const BranchId current = session_->history()->branch().id;
  std::vector<BranchInfo> branches = session_->history()->branches();
  std::erase_if(branches,
                [&](const BranchInfo& each) { return each.first == each.end && each.id != current; });
  const auto count = std::ssize(branches);
  if (count == 1) {
    notices_.add("There is one branch. Rewind and resume to start another");
    return;
  }
  const auto here = std::ranges::find(branches, current, &BranchInfo::id);
  go_to(branches[(here - branches.begin() + count + direction) % count].id, session_->machine().tick());
}

void Transport::quick_save() {
  try {
    store::save_snapshot(session_->machine(), options_.quick_save);
    tell(fmt::format("Saved to {}", options_.quick_save.string()));
  } catch (const Error& error) {
    tell(fmt::format("Not saved: {}", error.what()), Tone::Warning);
  }
}

void Transport::quick_load() {
  std::error_code ignored;
  if (!std::filesystem::exists(options_.quick_save, ignored)) {
    notices_.add("There is no quick save yet");
    return;
  }
  try {
    const StateChanges changes = session_->load(options_.quick_save);
    tell(fmt::format("Loaded {}", options_.quick_save.string()));
    tell_changes(changes);
    mark_.reset();
    // A snapshot holds no picture, so a paused game runs one tick to get one.
    if (mode_ != Mode::Live) step(1);
  } catch (const Cancelled&) {
    throw;
  } catch (const Error& error) {
    tell(fmt::format("Not loaded: {}", error.what()), Tone::Warning);
  }
}

void Transport::set_mark() {
  mark_ = session_->machine().tick();
  notices_.add(fmt::format("The next test starts at tick {}", *mark_));
}

void Transport::save_test() {
  const Machine& machine = session_->machine();
  const auto span_ticks = static_cast<std::int32_t>(std::lround(test_seconds / machine.dt()));
  Take span;
  game_.revisit([&] { span = session_->span(mark_.value_or(machine.tick() - span_ticks)); });
  if (span.first == span.end) {
    notices_.add("A test needs at least one tick after its start", Tone::Warning);
    return;
  }
  try {
    tell(fmt::format("Saved ticks {} to {} as {}", span.first, span.end - 1,
                     options_.save_test(span).string()));
    mark_.reset();
  } catch (const Error& error) {
    tell(fmt::format("The test was not saved: {}", error.what()), Tone::Warning);
  }
}

void Transport::tell(const std::string& message, Tone tone) {
  notices_.add(message, tone);
  report(message);
}

/// The terminal gets all of them, and the window those that lost something.
void Transport::tell_changes(const StateChanges& changes) {
  std::string lost;
  for (const StateChange& change : changes) {
    const bool reset = change.kind == StateChange::Kind::Reset;
    report((reset ? "warning: " : "note: ") + change.message);
    if (reset || change.kind == StateChange::Kind::Removed) lost += change.message + "\n";
  }
  if (!lost.empty()) notices_.add(lost, Tone::Warning);
}

void Transport::report(const std::string& line) const {
  if (options_.report) options_.report(line);
}

}  // namespace toco

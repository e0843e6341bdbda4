#include "graph-editor/time/traveller.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <utility>

#include "graph-editor/live/live_game.h"
#include "vm/store/snapshot.h"

namespace toco::editor::time {
namespace {

using Clock = std::chrono::steady_clock;
using Mode = Transport::Mode;

constexpr std::chrono::milliseconds slice{20};
/// Values that changed on every frame could not be read.
constexpr std::chrono::milliseconds table_period{200};

/// `Game` asks for it again whenever it needs it.
void spare_screen(Machine& machine) {
  if (const OutputSlot* screen = machine.find_output("screen")) machine.want(*screen, false);
}

}  // namespace

Traveller::Traveller(live::LiveGame& game, Desk& desk, live::Board& board, live::Watchdog& watchdog)
    : game_(&game),
      session_(&game.session()),
      desk_(&desk),
      board_(&board),
      watchdog_(&watchdog),
      run_(desk.start_run()),
      origins_{{here().branch, "first run"}} {
  session_->listen([this] { give_inputs(); }, [this] { note_tick(); });
}

Traveller::Spot Traveller::here() const {
  return {session_->history()->branch().id, session_->machine().tick() - 1};
}

void Traveller::tell(std::string message, bool is_error) {
  desk_->tell({is_error ? LogLine::Kind::Error : LogLine::Kind::Note, here().tick, std::move(message)});
  board_->wake();
}

void Traveller::attempt(std::string_view failure, const std::function<void()>& action) {
  try {
    action();
  } catch (const Error& error) {
    tell(fmt::format("{}: {}", failure, error.what()), true);
  }
}

void Traveller::give_inputs() {
  Machine& machine = session_->machine();
  for (const auto& [name, text] : std::exchange(unsent_, {})) {
    if (const InputSlot* port = machine.find_input(name))
      attempt("Not sent",
              [&] { machine.set_input(*port, parse_value(text, *port->type, machine.heap(), port->name)); });
  }
  coming_inputs_ = inputs_of(machine);
}

void Traveller::note_tick() {
  const Spot spot = here();
  desk_->write_chronicle([&](Chronicle& chronicle) {
    chronicle.add(spot.branch, session_->parent_of(spot.branch), spot.tick, coming_inputs_);
  });
}

Transport& Traveller::take_over() {
  if (is_busy()) end_task();
  return game_->transport();
}

void Traveller::go_to(BranchId branch, std::int32_t tick) { take_over().go_to(branch, tick + 1); }

void Traveller::send(const std::string& port, const std::string& text) {
  take_over();
  attempt("Not sent", [&] {
    const InputSlot* input = session_->machine().find_input(port);
    if (input == nullptr) throw Error(fmt::format("there is no input `{}`", port));
    release(input->type->leaves, parse_value(text, *input->type, session_->machine().heap(), port).data());
    unsent_[port] = text;
  });
}

void Traveller::deliver_inputs(PixelSize view) {
  Transport& transport = game_->transport();
  if (unsent_.empty() || transport.mode() == Mode::Live) return;
  transport.set_mode(Mode::Live);
  game_->advance(1, view);
  if (transport.mode() == Mode::Live) transport.set_mode(Mode::Paused);
}

void Traveller::edit_state(std::int32_t tick, const StatePlace& place, const std::string& text) {
  take_over();
  Spot after = here();
  attempt("Not changed", [&] {
    const live::Watchdog::Work work(*watchdog_, session_->machine());
    rewrite_tick(tick, place, text);
    after = here();
  });
  go_to(after.branch, after.tick);
}

void Traveller::rewrite_tick(std::int32_t tick, const StatePlace& place, const std::string& text) {
  Machine& machine = session_->machine();
  const BranchInfo from = session_->history()->branch();
  ScriptReader reader(*session_, tick, tick + 1, ScriptReader::Start::Skipped);
  reader.read_tick();
  const Script& script = reader.script();

  const std::optional<BranchId> parent = session_->parent_of(from.id);
  const bool replaces = from.id == last_edit_ && from.fork == tick && from.end == tick + 1 && parent &&
                        std::ranges::count(session_->history()->branches(), *parent, &BranchInfo::id) > 0;
  session_->seek(replaces ? *parent : from.id, tick);
  run_by_script(*session_, script, script.builds.begin()->second, [&] {
    const auto state = std::ranges::find(machine.info().states, place.state, &StateSlot::name);
    const Word* leaves = state != machine.info().states.end() ? coming_value(machine, *state) : nullptr;
    if (leaves == nullptr) throw Error(fmt::format("`{}` has no value before tick {}", place.state, tick));
    session_->set_state(*state,
                        with_part(*state->type, leaves, place.steps, text, machine.heap(), place.path));
    InputFeeder(script.take).feed(machine);
  });
  if (replaces) session_->forget(from.id);
  last_edit_ = here().branch;
  origins_[*last_edit_] = "edit of " + place.state;
}

void Traveller::quick_save() {
  const std::filesystem::path& file = take_over().options().quick_save;
  attempt("Not saved", [&] {
    store::save_snapshot(session_->machine(), file);
    tell(fmt::format("Saved the game's state to {}. F9 loads it.", file.filename().string()));
  });
}

void Traveller::quick_load() {
  Transport& transport = take_over();
  if (std::error_code ignored; !std::filesystem::exists(transport.options().quick_save, ignored))
    return tell("There is no quick save yet. F5 makes one.");
  const BranchId before = here().branch;
  transport.quick_load();
  if (here().branch == before) return tell("The quick save was not loaded. The Log panel says why.", true);
  origins_[here().branch] = "quick load";
}

void Traveller::start_task(std::string title, Span span) {
  game_->transport().set_mode(Mode::Paused);
  task_ = std::move(title);
  task_span_ = span;
  after_task_ = here();
}

void Traveller::replay() {
  take_over();
  const Span span{std::max(here().tick, session_->history()->first()), session_->history()->end()};
  if (span.first >= span.end) return tell("There are no ticks to replay yet.");
  start_task("Replaying", span);
  task_origin_ = "replay";
  reader_.emplace(*session_, span.first, span.end, ScriptReader::Start::Snapshot);
  when_read_ = [this](Script read) {
    const auto script = std::make_shared<const Script>(std::move(read));
    session_->seek(script->take.first);
    rerun_.emplace(*session_, game_->playable(), script, script);
  };
}

void Traveller::show_test(TestRun test) {
  take_over();
  attempt("The test cannot be shown", [&] {
    const Take& take = test.carried->take;
    const Build& build = game_->playable().build;
    const bool afresh = take.snapshot.kind() == store::Kind::None;
    start_task("Running " + test.name, {take.first, take.end});
    task_origin_ = "test " + test.name;
    after_task_.tick = test.tick;
    session_->restore(build, afresh ? store::take_snapshot(Machine(build.program, {.dt = test.carried->dt}))
                                    : take.snapshot);
    rerun_.emplace(*session_, game_->playable(), test.carried, test.recorded);
  });
}

void Traveller::cut_test(Span span, std::function<void(Take, bool)> done) {
  take_over();
  span = {std::max(span.first, session_->history()->first()), std::min(span.end, session_->history()->end())};
  if (span.first >= span.end)
    return tell("The test was not saved: this branch has none of those ticks.", true);
  start_task("Saving a test", span);
  reader_.emplace(*session_, span.first, span.end, ScriptReader::Start::Snapshot);
  when_read_ = [this, done = std::move(done)](Script script) {
    const bool as_seen =
        script.builds.size() == 1 && script.builds.begin()->second.program == game_->playable().build.program;
    attempt("The test was not saved", [&] { done(as_test(std::move(script)), as_seen); });
  };
}

void Traveller::step_task() {
  if (rerun_) return rerun_->step();
  reader_->read_tick();
  if (!reader_->finished()) return;
  Script script = std::move(reader_->script());
  reader_.reset();
  when_read_(std::move(script));
}

bool Traveller::work() {
  if (!is_busy()) return false;
  bool has_more = false;
  const Mode mode = game_->transport().mode();
  const auto is_due = [this] { return reader_ || (rerun_ && !rerun_->finished()); };
  attempt(task_ + " stopped", [&] {
    if (mode != Mode::Paused) return;
    const live::Watchdog::Work work(*watchdog_, session_->machine());
    spare_screen(session_->machine());
    for (const auto end = Clock::now() + slice; is_due() && Clock::now() < end;) step_task();
    has_more = is_due();
  });
  if (has_more) {
    if (desk_->set_overview(describe())) board_->wake();
    return true;
  }
  end_task();
  game_->transport().set_mode(mode);
  return false;
}

void Traveller::end_task() {
  if (rerun_ && rerun_->comparison().span.end > task_span_.first) {
    after_task_.branch = haunted_ = rerun_->branch();
    origins_[haunted_] = task_origin_;
    comparisons_[haunted_] = rerun_->comparison();
    ghost_ = rerun_->take_ghost();
  }
  reader_.reset();
  rerun_.reset();
  game_->transport().go_to(after_task_.branch, after_task_.tick + 1);
}

Overview Traveller::describe() const {
  const Machine& machine = session_->machine();
  const Spot spot = is_busy() ? after_task_ : here();
  Overview overview{.run = run_, .current = spot.branch, .tick = spot.tick, .dt = machine.dt()};
  for (BranchInfo& info : session_->history()->branches()) {
    const BranchId id = info.id;
    const auto origin = origins_.find(id);
    Branch& branch = overview.branches.emplace_back(Branch{std::move(info), session_->parent_of(id)});
    branch.origin = rerun_ && id == rerun_->branch() ? task_origin_ : "played on";
    if (origin != origins_.end()) branch.origin = origin->second;
    if (comparisons_.contains(id)) branch.comparison = comparisons_.at(id);
  }
  if (is_busy()) {
    // Reading is the first third, since the rerun has two machines.
    const float share = static_cast<float>(machine.tick() - task_span_.first) /
                        static_cast<float>(task_span_.end - task_span_.first);
    overview.task = task_;
    overview.progress = (rerun_ ? 1 + 2 * share : share) / 3;
  } else {
    overview.outdated = machine.program() != game_->playable().build.program;
    overview.has_ghost = ghost_ && overview.author(spot.branch, spot.tick) == haunted_;
  }
  return overview;
}

void Traveller::publish() {
  const Desk::Wishes wishes = desk_->wishes();
  Overview overview = describe();
  if (overview.has_ghost && wishes.ghost) {
    try {
      overview.ghost = ghost_->picture(overview.tick);
    } catch (const Error& error) {
      ghost_.reset();
      tell(fmt::format("The old run cannot be shown: {}", error.what()), true);
    }
  }
  desk_->write_chronicle([&](Chronicle& chronicle) { chronicle.keep_only(session_->history()->branches()); });
  if (desk_->set_overview(std::move(overview))) board_->wake();
  publish_states(wishes.states);
}

void Traveller::publish_states(const std::optional<Unfolded>& unfolded) {
  std::shared_ptr<const StateTable> table;
  const auto take = [&] {
    table = std::make_shared<const StateTable>(tabulate(session_->machine(), *unfolded));
  };
  const Spot spot = here();
  if (!unfolded) {
    tabulated_.reset();
  } else if (game_->transport().mode() != Mode::Paused) {
    if (Clock::now() < next_table_) return;
    next_table_ = Clock::now() + table_period;
    tabulated_.reset();
    take();
  } else if (tabulated_ == std::pair(spot, *unfolded)) {
    return;
  } else if (tabulated_.emplace(spot, *unfolded); spot.tick < session_->history()->first()) {
    take();
  } else {
    session_->seek(spot.tick);
    session_->replay_tick(take);
  }
  if (desk_->set_states(std::move(table))) board_->wake();
}

}  // namespace toco::editor::time

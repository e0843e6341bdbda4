#include "runtime/session.h"

#include <algorithm>
#include <system_error>
#include <thread>
#include <utility>

#include "vm/store/snapshot.h"

namespace toco {

std::shared_ptr<Program> destroyed_in_background(std::shared_ptr<Program> program) {
  Program* pointer = program.get();
  if (pointer == nullptr) return nullptr;
  return {pointer, [program = std::move(program)](Program* /*same*/) mutable {
            try {
              std::thread([last = std::move(program)] {}).detach();
            } catch (const std::system_error&) {
              program.reset();
            }
          }};
}

Session::Session(Machine& machine, store::Value source, bool restored, const SessionOptions& options)
    : machine_(&machine),
      rewinds_(options.history),
      sources_{{machine.program(), std::move(source)}},
      jumped_(restored) {
  if (options.record) {
    Take start = restored ? take_from_here() : Take{.program = build().source};
    start.program = luggage_.pack(start.program, machine.info().assets);
    writer_ = std::make_unique<RecordingWriter>(*options.record, machine.dt(), start);
  }
  if (options.history) history_ = std::make_unique<History>(machine);
  insure();
}

void Session::use_gpu(std::shared_ptr<Gpu> gpu, bool forced) {
  offered_gpu_ = nullptr;
  machine_->use_gpu(std::move(gpu), forced);
  insure();
}

void Session::offer_gpu(std::function<std::shared_ptr<Gpu>()> open, bool forced) {
  if (forced) return use_gpu(open(), true);
  offered_gpu_ = std::move(open);
  take_offer();
}

void Session::take_offer() {
  if (offered_gpu_ && machine_->info().kernels != nullptr && machine_->is_whole()) use_gpu(offered_gpu_());
}

void Session::insure() {
  constexpr std::size_t budget = std::size_t{16} << 20;
  if (history_ == nullptr && machine_->gpu() != nullptr && !machine_->gpu_is_forced())
    history_ = std::make_unique<History>(*machine_, budget, History::Purpose::Recovery);
}

std::optional<BranchId> Session::parent_of(BranchId branch) const {
  const auto found = parents_.find(branch);
  return found != parents_.end() ? std::optional(found->second) : std::nullopt;
}

Build Session::build() const {
  const auto found = std::ranges::find(sources_, machine_->program(),
                                       [](const Source& source) { return source.program.lock(); });
  return {machine_->program(), found != sources_.end() ? found->value : store::Value()};
}

void Session::attach(std::shared_ptr<PortDevice> device) { devices_.push_back(std::move(device)); }

void Session::rest_devices() {
  for (const auto& device : devices_) device->rest();
}

void Session::finish_devices() {
  for (const auto& device : std::exchange(devices_, {})) device->finish();
}

void Session::step(const Feed& feed) {
  run_tick([&](bool jumped) {
    for (const auto& device : devices_) device->feed(*machine_, jumped);
    feed(jumped);
  });
  for (const auto& device : devices_) device->take(*machine_);
}

void Session::run_tick(const Feed& feed) {
  take_offer();
  resume();
  // Until the tick has run: the events of one that fails must not reach its next attempt.
  broken_off_ = true;
  feed(std::exchange(jumped_, false));
  if (fed_) fed_();
  if (writer_) recorder_.record(*machine_, [this](RecordedEvent event) { writer_->add(std::move(event)); });
  if (history_) {
    history_->step();
  } else {
    machine_->step();
  }
  broken_off_ = false;
  if (writer_) writer_->reach(machine_->tick());
  note_fork();
  if (ran_) ran_();
}

void Session::step_by_script(const std::function<void()>& feed) {
  run_tick([&](bool /*jumped*/) { feed(); });
  jumped_ = true;
}

void Session::listen(std::function<void()> fed, std::function<void()> ran) {
  fed_ = std::move(fed);
  ran_ = std::move(ran);
}

void Session::set_state(const StateSlot& state, std::span<const Word> leaves) {
  history_->set_state(state, leaves);
  broken_off_ = true;
}

StateChanges Session::change_program(const Build& build) {
  resume();
  StateChanges changes =
      history_ ? history_->change_program(build.program) : machine_->change_program(build.program);
  remember(build);
  if (writer_) {
    writer_->add({.tick = machine_->tick(),
                  .kind = RecordedEvent::Kind::Program,
                  .value = luggage_.pack(build.source, machine_->info().assets)});
  }
  return changes;
}

StateChanges Session::load(const std::filesystem::path& snapshot) {
  StateChanges changes = store::load_snapshot(*machine_, snapshot);
  restarted();
  return changes;
}

StateChanges Session::restore(const Build& build, const store::Value& snapshot) {
  if (build.program != machine_->program()) machine_->adopt(build.program, {.dt = machine_->dt()});
  remember(build);
  StateChanges changes = store::restore_snapshot(*machine_, snapshot);
  restarted();
  return changes;
}

void Session::seek(BranchId branch, std::int32_t tick) {
  leave();
  history_->seek(branch, tick);
}

void Session::seek(std::int32_t tick) {
  leave();
  history_->seek(tick);
}

bool Session::replay_tick(const std::function<void()>& before) {
  leave();
  return history_->replay_tick(before);
}

void Session::forget(BranchId branch) { history_->forget(branch); }

Take Session::span(std::int32_t from) {
  const std::int32_t end = machine_->tick();
  const BranchInfo branch = history_->branch();
  for (const std::int32_t change : branch.program_changes) {
    if (change < end) from = std::max(from, change);
  }
  for (const StateEdit& edit : branch.state_edits) {
    if (edit.tick < end) from = std::max(from, edit.tick);
  }
  seek(std::min(from, end));
  Take take{.first = end};
  InputRecorder recorder;
  const auto record = [&] {
    if (take.first == end) take = take_from_here();
    recorder.record(*machine_, [&](RecordedEvent event) { take.events.push_back(std::move(event)); });
  };
  while (machine_->tick() < end && history_->replay_tick(record)) {
  }
  take.end = end;
  return take;
}

void Session::finish_recording() {
  if (writer_) writer_->finish();
}

Session::Place Session::place() const { return {history_->branch().id, machine_->tick()}; }

Take Session::take_from_here() const {
  return {.program = build().source,
          .snapshot = store::take_snapshot(*machine_),
          .first = machine_->tick(),
          .end = machine_->tick()};
}

void Session::remember(const Build& build) {
  std::erase_if(sources_, [&](const Source& source) {
    return source.program.expired() || source.program.lock() == build.program;
  });
  sources_.push_back({build.program, build.source});
}

void Session::leave() {
  rest_devices();
  if (!left_) left_ = place();
}

void Session::restarted() {
  if (history_) history_->restart();
  broken_off_ = true;
}

void Session::resume() {
  if (!left_ && !broken_off_) return;
  if (broken_off_ || *left_ != place()) {
    jumped_ = true;
    recorder_ = {};
    if (writer_) writer_->start_take(take_from_here());
  }
  if (history_) may_fork_ = place().branch;
  left_.reset();
  broken_off_ = false;
}

void Session::note_fork() {
  if (!may_fork_) return;
  if (const BranchId now = place().branch; now != *may_fork_) parents_[now] = *may_fork_;
  may_fork_.reset();
}

}  // namespace toco

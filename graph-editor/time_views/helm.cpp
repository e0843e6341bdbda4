#include "graph-editor/time_views/helm.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

namespace toco::editor::time {
namespace {

using Mode = Transport::Mode;

constexpr std::array speeds{0.05, 0.1, 0.25, 0.5, 1.0, 2.0, 4.0, 8.0};

}  // namespace

Helm::Helm(Workspace& workspace, std::function<void()> wake)
    : workspace_(&workspace), bench_(workspace.document().file(), std::move(wake)) {}

void Helm::begin_frame() {
  Desk& desk = workspace_->runner().desk();
  if (std::exchange(overview_, desk.overview()).run != overview_.run) {
    bookmarks.clear();
    bookmarks_made_ = 0;
    span.reset();
  }
  for (const std::vector<LogLine>& messages : {desk.take_messages(), bench_.take_messages()}) {
    for (const LogLine& message : messages) workspace_->tell(message.text, message.kind);
  }
  if (const std::uint64_t saved = bench_.status().saved; std::exchange(tests_saved_, saved) != saved)
    span.reset();
  if (std::optional<TestRun> test = bench_.take_opened()) {
    when_compiled([this, run = std::move(*test)] {
      wishes.ghost = true;
      workspace_->runner().travel([run](Traveller& traveller) { traveller.show_test(run); });
    });
  }
  wishes.states.reset();
}

void Helm::end_frame() {
  Runner& runner = workspace_->runner();
  if (when_compiled_ && !workspace_->has_work()) {
    const RunStatus status = runner.status();
    const std::shared_ptr<const Analysis> analysis = runner.analysis();
    if (!status.compiling && status.current) {
      std::exchange(when_compiled_, {})();
    } else if (!status.compiling && analysis && has_errors(analysis->diagnostics)) {
      when_compiled_ = {};
      workspace_->tell("The program has errors. Mend them first.", LogLine::Kind::Error);
    }
  }
  runner.desk().set_wishes(wishes);
}

void Helm::when_compiled(std::function<void()> action) { when_compiled_ = std::move(action); }

const Comparison* Helm::comparison() const {
  return branch() != nullptr && branch()->comparison ? &*branch()->comparison : nullptr;
}

void Helm::seek(BranchId branch, std::int32_t tick) { workspace_->runner().seek(branch, tick); }

void Helm::step(std::int32_t ticks) {
  workspace_->runner().travel([ticks](Traveller& traveller) { traveller.take_over().step(ticks); });
}

std::int32_t Helm::ticks_per_second() const {
  return static_cast<std::int32_t>(std::lround(1 / overview_.dt));
}

void Helm::toggle(Mode mode) {
  workspace_->runner().travel([mode](Traveller& traveller) {
    Transport& transport = traveller.take_over();
    const Session& session = transport.session();
    const bool at_end = session.machine().tick() >= session.history()->end();
    const Mode wanted = mode == Mode::Forward && at_end ? Mode::Live : mode;
    transport.set_mode(transport.mode() == wanted ? Mode::Paused : wanted);
  });
}

void Helm::change_speed(int direction) {
  const std::ptrdiff_t index = std::ranges::lower_bound(speeds, wishes.speed) - speeds.begin() + direction;
  wishes.speed = speeds[std::clamp<std::ptrdiff_t>(index, 0, std::ssize(speeds) - 1)];
}

void Helm::switch_branch(int direction) {
  workspace_->runner().travel(
      [direction](Traveller& traveller) { traveller.take_over().switch_branch(direction); });
}

void Helm::stop_task() {
  workspace_->runner().travel([](Traveller& traveller) { traveller.take_over(); });
}

void Helm::replay() {
  when_compiled([this] {
    wishes.ghost = true;
    workspace_->runner().travel([](Traveller& traveller) { traveller.replay(); });
  });
}

void Helm::save_test(const std::string& name) {
  if (!span) return;
  when_compiled([this, name, ticks = *span] {
    const TestBench::Saver saver = bench_.saver(workspace_->document().revision(), name, overview_.dt);
    workspace_->runner().travel([ticks, saver](Traveller& traveller) { traveller.cut_test(ticks, saver); });
    if (workspace_->document().unsaved())
      workspace_->tell(
          "The test is of the program in the editor. Save that too, for `toco test` to find it.");
  });
}

void Helm::go_to_difference() {
  if (const Comparison* found = comparison(); found != nullptr && found->divergence)
    seek(found->divergence->tick);
}

std::size_t Helm::add_bookmark() {
  const auto here = std::ranges::find_if(bookmarks, [this](const Bookmark& each) {
    return each.tick == overview_.tick && is_on_this_branch(each);
  });
  if (here != bookmarks.end()) return here - bookmarks.begin();
  bookmarks.push_back({fmt::format("mark {}", ++bookmarks_made_),
                       overview_.author(overview_.current, overview_.tick), overview_.tick});
  return bookmarks.size() - 1;
}

bool Helm::is_on_this_branch(const Bookmark& bookmark) const {
  return overview_.author(overview_.current, bookmark.tick) == bookmark.branch ||
         overview_.find(bookmark.branch) == nullptr;
}

void Helm::go_to(const Bookmark& bookmark) {
  seek(is_on_this_branch(bookmark) ? overview_.current : bookmark.branch, bookmark.tick);
}

void Helm::go_to_next_bookmark(int direction) {
  const Bookmark* best = nullptr;
  const auto distance = [&](const Bookmark& each) { return (each.tick - overview_.tick) * direction; };
  for (const Bookmark& each : bookmarks) {
    if (distance(each) > 0 && (best == nullptr || distance(each) < distance(*best))) best = &each;
  }
  if (best != nullptr) go_to(*best);
}

void Helm::start_span() {
  const std::int32_t tick = std::max(overview_.tick, 0);
  span = {tick, span && span->end > tick ? span->end : tick + 1};
}

void Helm::end_span() {
  const std::int32_t end = std::max(overview_.tick, 0) + 1;
  span = {span && span->first < end ? span->first : end - 1, end};
}

void Helm::propose_span() {
  if (span && span->end - span->first == 1 && overview_.tick > span->first) end_span();
  if (span || branch() == nullptr) return;
  const BranchInfo& info = branch()->info;
  const std::int32_t end = overview_.tick + 1;
  std::int32_t first =
      std::max(info.first, end - static_cast<std::int32_t>(Transport::test_seconds) * ticks_per_second());
  for (const StateEdit& edit : info.state_edits) {
    if (edit.tick < end) first = std::max(first, edit.tick);
  }
  span = {first, end};
}

}  // namespace toco::editor::time

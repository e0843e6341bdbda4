#include "runtime/time_controls.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

namespace toco {
namespace {

using Mode = Transport::Mode;

/// Each is the number of its function key.
enum TimeKey : std::uint8_t { Pin = 1, StepBack, StepOn, Branch, Save, Pause, Rewind, Forward, Load, Test };

struct KeyHint {
  TimeKey key;
  Timeline::Hint hint;
};

constexpr std::array<KeyHint, 10> key_hints{{{Pause, {"F6", "pause"}},
                                             {Rewind, {"F7", "rewind"}},
                                             {Forward, {"F8", "replay"}},
                                             {StepBack, {"F2 F3", "step"}},
                                             {Branch, {"F4", "branch"}},
                                             {Save, {"F5", "save"}},
                                             {Load, {"F9", "load"}},
                                             {Test, {"Shift+F10", "mark"}},
                                             {Test, {"F10", "save test"}},
                                             {Pin, {"F1", "pin"}}}};

std::string_view status_of(Mode mode, bool recorded) {
  switch (mode) {
    case Mode::Live: return recorded ? "Playing" : "Live";
    case Mode::Paused: return "Paused";
    case Mode::Backward: return "Rewinding";
    case Mode::Forward: break;
  }
  return "Replaying";
}

}  // namespace

TimeControls::TimeControls(Transport& transport)
    : transport_(&transport), pinned_(transport.options().replay != nullptr) {
  if (offers(Pin) && !pinned_) transport.notices().add("F1 shows the timeline");
}

bool TimeControls::offers(int key) const {
  if (transport_->session().history() == nullptr || key > Test) return false;
  if (key == Test) return static_cast<bool>(transport_->options().save_test);
  return (key != Load && key != Forward) || transport_->options().replay == nullptr;
}

bool TimeControls::function_key(int number, bool shift, bool repeat) {
  if (!offers(number)) return false;
  if (repeat && number != StepBack && number != StepOn) return true;
  const auto stride =
      static_cast<std::int32_t>(shift ? std::lround(1 / transport_->session().machine().dt()) : 1);
  switch (static_cast<TimeKey>(number)) {
    case Pin: pinned_ = !pinned_; break;
    case StepBack: transport_->step(-stride); break;
    case StepOn: transport_->step(stride); break;
    case Branch: transport_->switch_branch(shift ? -1 : 1); break;
    case Save: transport_->quick_save(); break;
    case Pause: toggle(Mode::Live); break;
    case Rewind: toggle(Mode::Backward); break;
    case Forward: toggle(Mode::Forward); break;
    case Load: transport_->quick_load(); break;
    case Test: shift ? transport_->set_mark() : transport_->save_test(); break;
  }
  return true;
}

void TimeControls::toggle(Mode mode) {
  transport_->set_mode(transport_->mode() == mode ? Mode::Paused : mode);
}

bool TimeControls::press(Vec2 pixel) {
  const Vec2 point = overlay_.to_points(pixel);
  if (!view_ || !view_->covers(point)) return false;
  dragged_ = lanes_.at(view_->branch_at(point));
  drag(pixel);
  return true;
}

void TimeControls::drag(Vec2 pixel) {
  if (view_) pointed_tick_ = view_->position_at(overlay_.to_points(pixel));
}

void TimeControls::follow_pointer() {
  if (const std::optional<std::int32_t> tick = std::exchange(pointed_tick_, std::nullopt))
    transport_->go_to(dragged_, *tick);
}

const Picture& TimeControls::draw(PixelSize window) {
  overlay_.clear(window);
  view_.reset();
  if (offers(Pin) && (pinned_ || transport_->mode() != Mode::Live)) view_.emplace(describe(), overlay_);
  transport_->notices().draw(overlay_);
  return overlay_.picture();
}

Timeline TimeControls::describe() {
  const Session& session = transport_->session();
  const bool recorded = transport_->options().replay != nullptr;
  const BranchInfo current = session.history()->branch();
  Timeline timeline{.status = status_of(transport_->mode(), recorded),
                    .dt = session.machine().dt(),
                    .now = {.position = session.machine().tick()},
                    .mark = transport_->mark()};
  lanes_.clear();
  for (const BranchInfo& branch : session.history()->branches()) {
    // One that holds no tick has no picture to go to.
    if (branch.first == branch.end && branch.id != current.id) continue;
    Timeline::Branch lane{.first = branch.first, .end = branch.end};
    const auto parent = std::ranges::find(lanes_, session.parent_of(branch.id));
    if (parent != lanes_.end())
      lane = {std::max(branch.first, branch.fork), branch.end, parent - lanes_.begin()};
    if (branch.id == current.id) timeline.now.branch = lanes_.size();
    for (const std::int32_t change : branch.program_changes) {
      if (change >= lane.first) timeline.code_changes.push_back({lanes_.size(), change});
    }
    timeline.branches.push_back(lane);
    lanes_.push_back(branch.id);
  }
  if (recorded) {
    std::int32_t& end = timeline.branches.back().end;
    end = std::max(end, transport_->options().replay->take_end());
  }
  for (auto [key, hint] : key_hints) {
    if (key == Pause && transport_->mode() != Mode::Live)
      hint.action = !recorded && timeline.now.position < current.end ? "play from here" : "resume";
    if (key == Pin && pinned_) hint.action = "unpin";
    if (offers(key)) timeline.hints.push_back(hint);
  }
  return timeline;
}

}  // namespace toco

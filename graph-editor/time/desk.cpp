#include "graph-editor/time/desk.h"

#include <algorithm>
#include <utility>

namespace toco::editor::time {

const Branch* Overview::find(BranchId id) const {
  const auto found =
      std::ranges::lower_bound(branches, id, {}, [](const Branch& each) { return each.info.id; });
  return found != branches.end() && found->info.id == id ? &*found : nullptr;
}

BranchId Overview::author(BranchId id, std::int32_t on) const {
  for (const Branch* branch = find(id); branch != nullptr && branch->parent && on < branch->info.fork;
       branch = find(id))
    id = *branch->parent;
  return id;
}

void Desk::set_wishes(const Wishes& wishes) {
  if (const std::scoped_lock lock(mutex_); std::exchange(wishes_, wishes) == wishes) return;
  poke_();
}

Overview Desk::overview() const {
  const std::scoped_lock lock(mutex_);
  return overview_;
}

std::shared_ptr<const StateTable> Desk::states() const {
  const std::scoped_lock lock(mutex_);
  return states_;
}

std::vector<Lane> Desk::lanes(BranchId branch, Span span, std::int32_t grain) const {
  const std::scoped_lock lock(mutex_);
  return chronicle_.lanes(branch, span, grain);
}

std::vector<LogLine> Desk::take_messages() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(messages_, {});
}

void Desk::tell(LogLine message) {
  const std::scoped_lock lock(mutex_);
  messages_.push_back(std::move(message));
}

Desk::Wishes Desk::wishes() const {
  const std::scoped_lock lock(mutex_);
  return wishes_;
}

double Desk::speed() const {
  const std::scoped_lock lock(mutex_);
  return wishes_.speed;
}

std::uint64_t Desk::start_run() {
  const std::scoped_lock lock(mutex_);
  chronicle_ = {};
  return ++runs_;
}

void Desk::write_chronicle(const std::function<void(Chronicle&)>& write) {
  const std::scoped_lock lock(mutex_);
  write(chronicle_);
}

bool Desk::set_overview(Overview overview) {
  const std::scoped_lock lock(mutex_);
  std::swap(overview, overview_);
  return overview != overview_;
}

bool Desk::set_states(std::shared_ptr<const StateTable> states) {
  const std::scoped_lock lock(mutex_);
  states.swap(states_);
  return states && states_ ? *states != *states_ : states != states_;
}

}  // namespace toco::editor::time

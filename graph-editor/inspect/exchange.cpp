#include "graph-editor/inspect/exchange.h"

#include <utility>

namespace toco::editor::inspect {

void Exchange::close() {
  wish({});
  const std::scoped_lock lock(calling_);
  wake_ = poke_ = nullptr;
}

void Exchange::poke() {
  const std::scoped_lock lock(calling_);
  if (poke_) poke_();
}

void Exchange::wish(Wishes wishes) {
  {
    const std::scoped_lock lock(mutex_);
    if (wishes == *wishes_) return;
    wishes_ = std::make_shared<const Wishes>(std::move(wishes));
  }
  poke();
}

std::shared_ptr<const Wishes> Exchange::wishes() const {
  const std::scoped_lock lock(mutex_);
  return wishes_;
}

void Exchange::publish(const std::function<void(Findings&)>& edit) {
  Findings old;  // It may hold the last of a large tick, which is freed outside the lock.
  {
    const std::scoped_lock lock(mutex_);
    old = findings_;
    edit(findings_);
  }
  const std::scoped_lock lock(calling_);
  if (wake_) wake_();
}

void Exchange::add_strays(const std::vector<Site>& sites, std::int32_t tick) {
  if (sites.empty()) return;
  publish([&](Findings& findings) {
    for (const Site& site : sites) findings.strays.try_emplace(site.node, Stray{site, tick});
  });
}

Findings Exchange::findings() const {
  const std::scoped_lock lock(mutex_);
  Findings findings = findings_;
  findings.ticks_inspected = ticks_inspected_;
  return findings;
}

}  // namespace toco::editor::inspect

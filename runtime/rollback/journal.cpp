#include "runtime/rollback/journal.h"

#include <system_error>
#include <utility>

#include "vm/store/snapshot.h"

namespace toco::rollback {
namespace {

constexpr std::size_t most_stretches = 3;

}  // namespace

void Journal::restart(std::int32_t stretch) {
  length_ = stretch;
  stretches_.clear();
}

void Journal::begin_tick(const Machine& machine) {
  if (!stretches_.empty() && std::ssize(stretches_.back().hashes) < length_) return;
  if (stretches_.size() == most_stretches) stretches_.pop_front();
  stretches_.push_back(
      {{.snapshot = store::take_snapshot(machine), .first = machine.tick(), .end = machine.tick()}});
  recorder_ = {};
}

void Journal::add_inputs(const Machine& machine) {
  recorder_.record(
      machine, [this](RecordedEvent event) { stretches_.back().take.events.push_back(std::move(event)); });
}

void Journal::end_tick(std::uint32_t hash) {
  stretches_.back().hashes.push_back(hash);
  ++stretches_.back().take.end;
}

std::optional<std::uint32_t> Journal::hash_after(std::int32_t tick) const {
  for (const auto& [take, hashes] : stretches_) {
    if (tick >= take.first && tick < take.end) return hashes[tick - take.first];
  }
  return std::nullopt;
}

Take Journal::take_from(std::int32_t tick) const {
  auto stretch = stretches_.begin();
  while (stretch + 1 != stretches_.end() && stretch->take.end <= tick) ++stretch;
  Take take = stretch->take;
  while (++stretch != stretches_.end()) {
    take.events.insert(take.events.end(), stretch->take.events.begin(), stretch->take.events.end());
    take.end = stretch->take.end;
  }
  return take;
}

void Journal::save(const std::filesystem::path& file, const Session& session) const {
  Take take = take_from(0);
  take.program = Luggage().pack(session.build().source, session.machine().info().assets);
  std::error_code ignored;
  std::filesystem::create_directories(file.parent_path(), ignored);
  write_recording(file, {session.machine().dt(), {std::move(take)}});
}

}  // namespace toco::rollback

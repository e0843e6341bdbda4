#include "vm/store/recording.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <limits>
#include <variant>

#include "vm/store/recording_file.h"
#include "vm/text_file.h"

namespace toco {
namespace {

using store::Damaged;
using store::Item;
using store::Kind;
using store::Value;

/// In the order of `RecordedEvent::Kind`.
constexpr std::array<std::string_view, 3> event_names{"input", "port", "program"};

Item event_item(const RecordedEvent& event) {
  return {std::string(event_names.at(static_cast<std::size_t>(event.kind))),
          Value::cell({{"", Value::integer(event.tick)}, {event.port, event.value}})};
}

Value take_value(const Take& take) {
  std::vector<Item> items;
  if (take.program.kind() != Kind::None) {
    items = {{"program", take.program}, {"snapshot", take.snapshot}, {"first", Value::integer(take.first)}};
  }
  std::vector<Item> events;
  events.reserve(take.events.size());
  for (const RecordedEvent& event : take.events) events.push_back(event_item(event));
  items.push_back({"end", Value::integer(take.end)});
  items.push_back({"events", Value::cell(std::move(events))});
  return Value::cell(std::move(items));
}

std::int32_t tick_of(const Value& value, std::int32_t earliest) {
  const std::int64_t tick = value.as_integer();
  if (tick < earliest || tick > std::numeric_limits<std::int32_t>::max())
    throw Damaged("its ticks are out of order");
  return static_cast<std::int32_t>(tick);
}

void add_event(Take& take, const Item& event) {
  const std::vector<Item>& parts = event.value.items();
  const auto kind = static_cast<std::size_t>(std::ranges::find(event_names, event.key) - event_names.begin());
  if (parts.size() != 2 || kind == event_names.size()) throw Damaged("an event is of no known kind");
  take.events.push_back(
      {.tick = tick_of(parts[0].value, take.events.empty() ? take.first : take.events.back().tick),
       .kind = static_cast<RecordedEvent::Kind>(kind),
       .port = parts[1].key,
       .value = parts[1].value});
}

void add_take(Recording& recording, const Value& value) {
  if (const Value* program = value.find("program")) {
    const std::int32_t first = tick_of(value.at("first"), 0);
    const Value& snapshot = value.at("snapshot");
    if (snapshot.kind() == Kind::None && (first != 0 || !recording.takes.empty()))
      throw Damaged("a take has no state to start from");
    recording.takes.push_back({.program = *program, .snapshot = snapshot, .first = first, .end = first});
  }
  if (recording.takes.empty()) throw Damaged("it holds no program");
  Take& take = recording.takes.back();
  take.end = tick_of(value.at("end"), take.end);
  for (const Item& event : value.at("events").items()) add_event(take, event);
}

float dt_of(const Value& value) {
  const store::Number number = value.as_number();
  const double* dt = std::get_if<double>(&number);
  if (dt == nullptr || !(*dt >= 1e-6 && *dt <= 1e6)) throw Damaged("its ticks have no length");
  return static_cast<float>(*dt);
}

Recording parse_recording(std::string_view bytes) {
  Recording recording;
  for (const Value& block : store::read_blocks(bytes)) {
    recording.dt = dt_of(block.at("dt"));
    for (const Item& take : block.at("takes").items()) add_take(recording, take.value);
  }
  if (recording.takes.empty()) throw Damaged("it holds no program");
  // These were written for a tick that then never finished.
  for (Take& take : recording.takes) {
    while (!take.events.empty() && take.events.back().tick >= take.end) take.events.pop_back();
  }
  return recording;
}

}  // namespace

Value recording_block(const Recording& part) {
  std::vector<Item> takes;
  takes.reserve(part.takes.size());
  for (const Take& take : part.takes) takes.push_back({"", take_value(take)});
  return Value::cell({{"dt", Value::real(part.dt)}, {"takes", Value::cell(std::move(takes))}});
}

void write_recording(const std::filesystem::path& file, const Recording& recording) {
  replace_file(file, store::whole_file(recording_block(recording)));
}

Recording read_recording(const std::filesystem::path& file) {
  const std::string bytes = read_file(file);
  try {
    return parse_recording(bytes);
  } catch (const Error& error) {
    throw Error(fmt::format("cannot read the recording '{}': {}", file.string(), error.what()));
  }
}

}  // namespace toco

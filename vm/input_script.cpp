#include "vm/input_script.h"

#include <fmt/core.h>

#include <algorithm>
#include <compare>
#include <utility>

#include "vm/json.h"
#include "vm/read_value.h"
#include "vm/text_file.h"

namespace toco {
namespace {

constexpr std::string_view tick_key = "tick";
constexpr std::string_view example = R"({"tick": 3, "jump": true})";

std::int32_t read_tick(const Json& line, Heap& heap) {
  const auto count = std::ranges::count(line.items, tick_key, &Json::key);
  if (count != 1) throw Error(fmt::format(R"(a line needs one "tick", as in {})", example));
  const Json& json = *std::ranges::find(line.items, tick_key, &Json::key);
  const auto refuse = [&] {
    return Error(fmt::format("`tick` needs a whole number from 0 to {}, but is given {}", max_ticks - 1,
                             describe(json)));
  };
  Word tick = 0;
  try {
    tick = read_value(json, {.kind = TypeKind::U64, .leaves = {Scalar::U64}}, heap, tick_key).front();
  } catch (const Error&) {
    throw refuse();
  }
  if (tick >= max_ticks) throw refuse();
  return static_cast<std::int32_t>(tick);
}

const InputSlot& find_port(const Machine& machine, std::string_view name) {
  if (const InputSlot* port = machine.find_input(name)) return *port;
  std::vector<std::string_view> known;
  for (const InputSlot& input : machine.info().inputs) known.emplace_back(input.name);
  throw Error(
      fmt::format("the program has no input {}; {}", quote(name), suggest_name(name, known, "inputs")));
}

std::vector<Word> read_port(const Json& member, const InputSlot& port, Heap& heap) {
  try {
    return read_value(member, *port.type, heap, port.name);
  } catch (const LimitError& error) {
    throw Error(fmt::format("input `{}` is too large: {}", port.name, error.what()));
  } catch (const Error& error) {
    const bool null = member.kind == Json::Kind::Null;
    throw Error(fmt::format("input {}{}", error.what(), null ? "; to send nothing, leave it out" : ""));
  }
}

}  // namespace

struct InputScript::PortUse {
  std::int32_t tick;
  const InputSlot* port;
  std::size_t line_number;

  auto operator<=>(const PortUse&) const = default;
};

InputScript::InputScript(std::string_view bytes, std::string file, Machine& machine)
    : text_(decode_text(bytes)), file_(std::move(file)) {
  std::vector<PortUse> uses;
  for (Line line{.number = 1}; line.offset < text_.size(); line.offset += line.length + 1, ++line.number) {
    line.length = std::min(text_.find('\n', line.offset), text_.size()) - line.offset;
    if (std::string_view(text_).substr(line.offset, line.length).find_first_not_of(" \t") ==
        std::string_view::npos)
      continue;
    try {
      line.tick = check(line, machine, uses);
    } catch (const Error& error) {
      fail(line.number, error.what());
    }
    lines_.push_back(line);
  }
  check_repeats(std::move(uses));
  std::ranges::stable_sort(lines_, {}, &Line::tick);
}

std::optional<std::int32_t> InputScript::last_tick() const {
  if (lines_.empty()) return std::nullopt;
  return lines_.back().tick;
}

void InputScript::feed(Machine& machine) {
  while (fed_ > 0 && lines_[fed_ - 1].tick >= machine.tick()) --fed_;  // The run was rewound.
  for (; fed_ < lines_.size() && lines_[fed_].tick <= machine.tick(); ++fed_) {
    const Line& line = lines_[fed_];
    if (line.tick < machine.tick()) continue;
    const Json json = parse_json(std::string_view(text_).substr(line.offset, line.length));
    try {
      for (const Json& member : json.items) {
        if (member.key == tick_key) continue;
        const InputSlot& port = find_port(machine, member.key);
        machine.set_input(port, read_port(member, port, machine.heap()));
      }
    } catch (const Error& error) {
      fail(line.number, error.what());
    }
  }
}

std::int32_t InputScript::check(const Line& line, Machine& machine, std::vector<PortUse>& uses) const {
  const std::string_view text = std::string_view(text_).substr(line.offset, line.length);
  const std::size_t last = text.find_last_not_of(" \t");
  if (text[last] == '{' || text[last] == '[' || text[last] == ',') {
    throw Error(
        fmt::format("each line must be one whole JSON object with no comma after it, as in {}", example));
  }
  const Json json = parse_json(text);
  if (json.kind != Json::Kind::Object) {
    throw Error(
        fmt::format("each line must be one JSON object, as in {}, but this is {}", example, describe(json)));
  }
  const std::int32_t tick = read_tick(json, machine.heap());
  for (const Json& member : json.items) {
    if (member.key == tick_key) continue;
    const InputSlot& port = find_port(machine, member.key);
    release(port.type->leaves, read_port(member, port, machine.heap()).data());
    uses.push_back({tick, &port, line.number});
  }
  return tick;
}

void InputScript::check_repeats(std::vector<PortUse> uses) const {
  std::ranges::sort(uses);
  const auto first = std::ranges::adjacent_find(
      uses, [](const PortUse& a, const PortUse& b) { return a.tick == b.tick && a.port == b.port; });
  if (first == uses.end()) return;
  fail(first[1].line_number,
       fmt::format("input `{}` is given twice for tick {}, first on line {}; a port takes one value a tick",
                   first->port->name, first->tick, first->line_number));
}

void InputScript::fail(std::size_t line_number, std::string_view message) const {
  throw PlacedError(fmt::format("{}:{}:1: error[input]: {}", file_, line_number, message));
}

}  // namespace toco

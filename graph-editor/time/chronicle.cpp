#include "graph-editor/time/chronicle.h"

#include <algorithm>
#include <utility>

#include "graph-editor/live/output_log.h"

namespace toco::editor::time {
namespace {

using Kind = LaneName::Kind;
using Stretch = Lane::Stretch;

constexpr std::string_view keys_port = "input.keys";
/// The other ports of the mouse and the controllers, with the lane that each is shown in.
constexpr std::pair<std::string_view, std::string_view> device_lanes[] = {{"input.pointers", "pointer"},
                                                                          {"input.motions", "pointer"},
                                                                          {"input.wheels", "wheel"},
                                                                          {"input.pads", "controllers"}};
/// Ports of std modules that only the runtime has any use in setting.
constexpr std::string_view inner_ports[] = {"frames.between", "network.status", "window.status"};
/// Ticks are forgotten from a lane only once they are this many, since that moves all the others.
constexpr std::ptrdiff_t least_forgotten = 1024;

std::int32_t first_of(const Stretch& stretch) { return stretch.span.first; }
std::int32_t end_of(const Stretch& stretch) { return stretch.span.end; }

const Type* item_of(const Type* type) { return type != nullptr && type->rank == 1 ? type->item : nullptr; }

/// Empty if it has none.
std::string_view device_lane(std::string_view port) {
  for (const auto& [name, lane] : device_lanes) {
    if (name == port) return lane;
  }
  return {};
}

void add_keys(const Machine& machine, TickInputs& inputs) {
  const InputSlot* port = machine.find_input(keys_port);
  const Type* key = port != nullptr ? item_of(item_of(port->type)) : nullptr;
  const Word* leaves = key != nullptr && key->kind == TypeKind::Enum ? machine.read(*port) : nullptr;
  if (leaves == nullptr || length_of(as_array(*leaves)) == 0) return;
  const Array* held = as_array(as_array(*leaves)->get(0, 0));
  for (std::int32_t k = 0; k < length_of(held); ++k)
    inputs.push_back({{Kind::Key, key->fields.at(held->get(0, k)).name}, ""});
}

void cut(std::vector<Stretch>& stretches, std::int32_t end) {
  stretches.erase(std::ranges::lower_bound(stretches, end, {}, first_of), stretches.end());
  if (!stretches.empty()) stretches.back().span.end = std::min(stretches.back().span.end, end);
}

std::vector<Stretch> thinned(const std::vector<Stretch>& all, Span span, std::int32_t grain) {
  std::vector<Stretch> shown;
  auto next = std::ranges::upper_bound(all, span.first, {}, end_of);
  while (next != all.end() && next->span.first < span.end) {
    Stretch& joined = shown.emplace_back(*next++);
    while (joined.span.end < span.end) {
      const auto after = std::ranges::lower_bound(next, all.end(), joined.span.end + grain, {}, first_of);
      if (after == next) break;
      next = after;
      joined = {{joined.span.first, std::prev(next)->span.end}, ""};
    }
  }
  return shown;
}

}  // namespace

bool is_own_port(const InputSlot& input) {
  return !input.name.starts_with('#') && input.name != keys_port && device_lane(input.name).empty() &&
         std::ranges::count(inner_ports, input.name) == 0;
}

TickInputs inputs_of(const Machine& machine) {
  TickInputs inputs;
  add_keys(machine, inputs);
  for (const InputSlot* port : machine.given_inputs()) {
    if (is_own_port(*port)) {
      inputs.push_back({{Kind::Port, port->name}, live::brief_text(*port->type, machine.read(*port))});
    } else if (port->name.starts_with('#')) {
      inputs.push_back({{Kind::Literals, "dragged literals"}, ""});
    } else if (const std::string_view lane = device_lane(port->name); !lane.empty()) {
      inputs.push_back({{Kind::Pointer, std::string(lane)}, ""});
    }
  }
  return inputs;
}

void Chronicle::add(BranchId branch, std::optional<BranchId> parent, std::int32_t tick,
                    const TickInputs& inputs) {
  const auto [place, is_new] = branches_.try_emplace(branch);
  Lanes& lanes = place->second;
  if (is_new && parent && branches_.contains(*parent)) {
    lanes = branches_[*parent];
    for (auto& [name, stretches] : lanes) cut(stretches, tick);
    std::erase_if(lanes, [](const auto& lane) { return lane.second.empty(); });
  }
  for (const auto& [name, value] : inputs) {
    std::vector<Stretch>& stretches = lanes[name];
    if (!stretches.empty() && stretches.back().span.end >= tick && stretches.back().value == value) {
      stretches.back().span.end = tick + 1;
    } else {
      stretches.push_back({{tick, tick + 1}, value});
    }
  }
}

void Chronicle::keep_only(const std::vector<BranchInfo>& branches) {
  std::erase_if(branches_, [&](const auto& entry) {
    return !std::ranges::binary_search(branches, entry.first, {}, &BranchInfo::id);
  });
  for (const BranchInfo& branch : branches) {
    const auto found = branches_.find(branch.id);
    if (found == branches_.end()) continue;
    for (auto& [name, stretches] : found->second) {
      const auto kept = std::ranges::upper_bound(stretches, branch.first, {}, end_of);
      if (kept - stretches.begin() >= least_forgotten) stretches.erase(stretches.begin(), kept);
    }
  }
}

std::vector<Lane> Chronicle::lanes(BranchId branch, Span span, std::int32_t grain) const {
  std::vector<Lane> shown;
  const auto found = branches_.find(branch);
  if (found == branches_.end()) return shown;
  for (const auto& [name, stretches] : found->second)
    shown.push_back({name, thinned(stretches, span, grain)});
  return shown;
}

}  // namespace toco::editor::time

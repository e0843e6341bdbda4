#include "graph-editor/live/tweak.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "graph-editor/edit/commands.h"
#include "graph-editor/model/revision.h"

namespace toco::editor::live {
namespace {

using graph::NodeKind;

std::int64_t whole(double value) {
  constexpr double largest = 0x1p63 - 1024;
  return std::isnan(value) ? 0 : std::llround(std::clamp(value, -largest, largest));
}

std::string spelling(NodeKind kind, double value) {
  if (kind == NodeKind::Bool) return value != 0 ? "true" : "false";
  if (kind == NodeKind::Integer) return std::to_string(whole(value));
  const std::string digits = fmt::format("{}", value);
  return digits.find_first_of(".e") == std::string::npos ? digits + ".0" : digits;
}

void feed_array(Machine& machine, std::string_view name, const std::vector<Word>& items) {
  const InputSlot* port = machine.find_input(name);
  if (port == nullptr) return;
  Heap& heap = machine.heap();
  Array* array = heap.allocate(heap.layout(port->type->item->leaves),
                               extent_1d(static_cast<std::int32_t>(items.size())));
  for (std::size_t k = 0; k < items.size(); ++k) array->put(0, k, items[k]);
  const Word leaf = to_word(array);
  machine.set_input(*port, {&leaf, 1});
}

}  // namespace

std::vector<Knob> find_knobs(const Project& project, const Tweak& tweak) {
  std::map<NodeRef, std::size_t> positions;
  for (std::size_t k = 0; k < tweak.literals.size(); ++k) positions[tweak.literals[k].first] = k;
  std::vector<Knob> knobs;
  for (std::uint32_t m = 0; m < project.modules.size(); ++m) {
    const graph::Graph& graph = project.modules[m].graph;
    if (project.modules[m].standard) continue;
    for (const graph::Node& user : graph.nodes) {
      for (const graph::Wire& wire : user.inputs) {
        const graph::Node& node = graph[wire.from];
        if (node.kind != NodeKind::Integer && node.kind != NodeKind::Float && node.kind != NodeKind::Bool)
          continue;
        const auto found = positions.find({ModuleId{m}, node.id});
        if (found == positions.end()) continue;
        knobs.push_back({found->second, found->first, node.kind,
                         user.kind == NodeKind::Operator && user.op == graph::Op::Negate});
      }
    }
  }
  return knobs;
}

void feed_knobs(Machine& machine, const std::vector<Knob>& knobs, const Tweak& tweak) {
  std::vector<Word> floats;
  std::vector<Word> integers;
  for (const Knob& knob : knobs) {
    const double shown = tweak.literals[knob.position].second;
    const double value = knob.negated ? -shown : shown;
    floats.push_back(knob.kind == NodeKind::Float ? to_word(value) : 0);
    integers.push_back(knob.kind == NodeKind::Integer ? to_word(whole(value))
                                                      : Word{knob.kind == NodeKind::Bool && value != 0});
  }
  feed_array(machine, tweaked_floats, floats);
  feed_array(machine, tweaked_integers, integers);
}

std::optional<Project> with_values(Project project, const std::vector<Knob>& knobs, const Tweak& tweak) {
  std::map<ModuleId, SetLiterals> commands;
  for (const Knob& knob : knobs)
    commands[knob.node.module].literals.emplace_back(
        knob.node.id, spelling(knob.kind, tweak.literals[knob.position].second));
  for (const auto& [module, command] : commands) {
    if (execute(project, {.canvas = {module}, .commands = {command}}).refusal) return std::nullopt;
  }
  return make_revision(std::move(project))->project;
}

}  // namespace toco::editor::live

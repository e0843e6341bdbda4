#include <algorithm>
#include <set>

#include "compiler/inspect/parts.h"
#include "compiler/ir/deep_stack.h"
#include "compiler/ir/source.h"
#include "compiler/specialize/specialize.h"

namespace toco {
namespace {

std::uint64_t mix(std::uint64_t hash, std::uint64_t word) {
  hash = (hash ^ word) * 0x9e3779b97f4a7c15;
  return hash ^ hash >> 31;
}

std::optional<NodeRef> find_command_type(const Project& project) {
  const auto draw = std::ranges::find(project.modules, "std.draw", &Module::key);
  if (draw == project.modules.end()) return std::nullopt;
  for (const graph::NodeIndex member : draw->graph[graph::Graph::root].members) {
    const graph::Node& node = draw->graph[member];
    if (node.kind == graph::NodeKind::TypeAlias && node.name == "Command")
      return NodeRef{static_cast<ModuleId>(draw - project.modules.begin()), node.id};
  }
  return std::nullopt;
}

}  // namespace

std::unique_ptr<Inspector::Parts> Inspector::Parts::make(std::shared_ptr<const Project> project,
                                                         Trace trace) {
  auto parts = std::make_unique<Parts>();
  parts->project = std::move(project);
  parts->trace = std::move(trace);
  std::optional<ir::Module> module;
  Diagnostics diagnostics;
  ir::on_deep_stack(
      [&] { module = specialize::specialize(*parts->project, diagnostics, nullptr, &parts->trace); });
  if (!module) return nullptr;
  parts->module = std::move(*module);
  parts->index();
  return parts;
}

void Inspector::Parts::index() {
  // A call's origin comes after that of the call around it.
  std::vector<std::uint64_t> hashes{0};
  for (std::uint32_t origin = 1; origin < module.origins.size(); ++origin) {
    const ir::OriginId caller = module.origins[ir::OriginId{origin}].caller;
    hashes.push_back(
        mix(hashes[ir::index_of(caller)] + 1, static_cast<std::uint64_t>(node_of(ir::OriginId{origin}).id)));
  }
  std::set<std::pair<NodeRef, std::uint64_t>> taken;
  call_ids.emplace_back();
  for (std::size_t k = 1; k < trace.calls.size(); ++k) {
    const Trace::Call& call = trace.calls[k];
    const std::uint64_t hash = hashes[ir::index_of(call.origin)];
    std::uint64_t id = hash;
    while (!taken.emplace(call.function, id).second) id = mix(id, 1);
    call_ids.push_back(CallId{id});
    calls_by_function[call.function].push_back(k);
    calls_by_origin.emplace(call.origin, k);
    if (call.body == ir::root_body) continue;
    const NodeRef operation = node_of(ir::user_origin(*project, module, call.origin));
    kernels.try_emplace(call.body, Kernel{.level = LevelId{hash}, .operation = operation});
  }
  for (std::uint32_t id = 0; id < trace.function.nodes.size(); ++id) {
    for (const ir::BodyId body : trace.function[ir::NodeId{id}].bodies()) {
      if (const auto found = kernels.find(body); found != kernels.end()) found->second.node = ir::NodeId{id};
    }
  }
}

std::vector<std::size_t> Inspector::Parts::candidates(NodeRef function, const Focus& focus) const {
  const auto found = calls_by_function.find(function);
  if (found == calls_by_function.end()) return {};
  std::vector<std::size_t> calls = found->second;
  if (const std::size_t around = trace.calls[calls[0]].around; around != 0) {
    const std::optional<std::size_t> outer = focused_call(trace.calls[around].function, focus);
    std::erase_if(calls, [&](std::size_t call) { return trace.calls[call].around != outer; });
  }
  return calls;
}

std::optional<std::size_t> Inspector::Parts::focused_call(NodeRef function, const Focus& focus) const {
  const std::vector<std::size_t> calls = candidates(function, focus);
  if (calls.empty()) return std::nullopt;
  if (const auto wanted = focus.calls.find(function); wanted != focus.calls.end()) {
    for (const std::size_t call : calls) {
      if (call_ids[call] == wanted->second) return call;
    }
  }
  return calls.front();
}

std::optional<std::size_t> Inspector::Parts::call_around(NodeRef node, const Focus& focus) const {
  const auto some = trace.wires.lower_bound({node, 0});
  if (some == trace.wires.end() || some->first.first != node) return std::nullopt;
  if (some->first.second == 0) return 0;
  return focused_call(trace.calls[some->first.second].function, focus);
}

NodeRef Inspector::Parts::node_of(ir::OriginId origin) const {
  const Place& place = module.origins[origin].place;
  return {place.module, (*project)[place.module].graph[place.node.value_or(graph::Graph::root)].id};
}

std::vector<NodeRef> Inspector::Parts::path_to(ir::OriginId call) const {
  std::vector<NodeRef> path;
  for (; call != ir::OriginId{}; call = module.origins[call].caller) {
    if (const NodeRef node = node_of(call); !(*project)[node.module].standard) path.push_back(node);
  }
  std::ranges::reverse(path);
  return path;
}

Site Inspector::Parts::site_of(ir::OriginId origin) const {
  const ir::OriginId user = ir::user_origin(*project, module, origin);
  Site site{node_of(user), path_to(module.origins[user].caller)};
  for (ir::OriginId at = module.origins[user].caller; at != ir::OriginId{}; at = module.origins[at].caller) {
    for (auto [call, end] = calls_by_origin.equal_range(at); call != end; ++call)
      site.focus.calls.emplace(trace.calls[call->second].function, call_ids[call->second]);
  }
  return site;
}

std::shared_ptr<const Inspector> Inspector::Parts::tagging() const {
  std::call_once(tagging_made_, [&] {
    const std::optional<NodeRef> command = find_command_type(*project);
    if (!command) return;
    if (auto parts = make(project, {.values = true, .tweaked = trace.tweaked, .tagged = command}))
      tagging_ = std::make_shared<Inspector>(std::move(parts));
  });
  return tagging_;
}

std::shared_ptr<const Inspector> Inspector::make(std::shared_ptr<const Project> project,
                                                 std::vector<NodeRef> tweaked) {
  auto parts = Parts::make(std::move(project), {.values = true, .tweaked = std::move(tweaked)});
  return parts ? std::make_shared<Inspector>(std::move(parts)) : nullptr;
}

Inspector::Inspector(std::unique_ptr<Parts> parts) : parts_(std::move(parts)) {}
Inspector::~Inspector() = default;

const ProgramInfo& Inspector::info() const { return parts_->module.info; }

std::vector<CallChoice> Inspector::calls_of(NodeRef function, const Focus& focus) const {
  std::vector<CallChoice> choices;
  for (const std::size_t call : parts_->candidates(function, focus))
    choices.push_back({parts_->call_ids[call], parts_->path_to(parts_->trace.calls[call].origin)});
  return choices;
}

}  // namespace toco

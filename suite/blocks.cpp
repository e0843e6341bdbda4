#include "suite/blocks.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "compiler/graph/report.h"
#include "compiler/specialize/test_plan.h"
#include "suite/failure.h"
#include "vm/input_script.h"
#include "vm/value_difference.h"

namespace toco::suite {
namespace {

using graph::NodeIndex;
using graph::NodeKind;

/// `file:line:column: message`, and under it that line of the text.
std::string at(const Project& project, const Place& place, std::string_view message) {
  constexpr std::size_t max_shown_bytes = 200;
  std::string_view line = project[place.module].source;
  for (std::uint32_t k = 1; k < place.location.line; ++k) line.remove_prefix(line.find('\n') + 1);
  line = line.substr(0, line.find('\n'));
  line.remove_prefix(std::min(line.find_first_not_of(" \t"), line.size()));
  return fmt::format("{}:{}:{}: {}\n  {}", project[place.module].path, place.location.line,
                     place.location.column, message, line.substr(0, max_shown_bytes));
}

std::string describe(const Comparison& comparison, const Machine& machine) {
  const std::vector<OutputSlot>& outputs = machine.info().outputs;
  const Type& type = *outputs[comparison.left].type;
  const Word* left = machine.read(outputs[comparison.left]);
  const Word* right = machine.read(outputs[comparison.right]);
  std::string text =
      fmt::format("\nthe `{}` at {}:{} compares\n  left:  {}\n  right: {}", info(comparison.op).spelling,
                  comparison.place.location.line, comparison.place.location.column,
                  left != nullptr ? show_briefly(type, left) : "absent",
                  right != nullptr ? show_briefly(type, right) : "absent");
  if (comparison.op != graph::Op::Equal || left == nullptr || right == nullptr) return text;
  const std::optional<ValueDifference> first = first_difference(type, left, right);
  if (!first || (first->path.empty() && type.kind != TypeKind::Array)) return text;
  return text + fmt::format("\nthey first differ {}: {} against {}",
                            first->path.empty() ? "in size" : "at " + first->path, first->left, first->right);
}

std::string describe(const Project& project, const Expectation& expectation, const Machine& machine) {
  std::string text = at(project, expectation.place, fmt::format("false on tick {}", machine.tick() - 1));
  for (const Comparison& comparison : expectation.comparisons) {
    if (machine.read(machine.info().outputs[comparison.failed]) != nullptr)
      return text + describe(comparison, machine);
  }
  return text;
}

/// The `Expect` nodes of a test, with those in functions that it never calls.
std::vector<NodeIndex> expects_in(const graph::Graph& graph, NodeIndex test) {
  std::vector<NodeIndex> found;
  for (std::vector<NodeIndex> open{test}; !open.empty();) {
    const graph::Node& node = graph[open.back()];
    if (node.kind == NodeKind::Expect) found.push_back(open.back());
    open.pop_back();
    open.insert(open.end(), node.members.begin(), node.members.end());
    for (const graph::Wire& wire : node.inputs) {
      if (graph[wire.from].kind > NodeKind::Expect) open.push_back(wire.from);  // Not to a definition.
    }
  }
  std::ranges::sort(found, {}, [&](NodeIndex index) { return graph[index].location; });
  return found;
}

class Faults {
 public:
  void add(NodeRef expect, std::string message) {
    if (messages_.empty()) first_ = expect;
    messages_.push_back(std::move(message));
  }
  void fail_if_any(std::optional<std::int32_t> tick) const {
    if (!messages_.empty()) throw Failure(fmt::format("{}", fmt::join(messages_, "\n")), tick, first_);
  }

 private:
  std::vector<std::string> messages_;
  NodeRef first_;
};

}  // namespace

std::shared_ptr<Program> Engine::build(const Project& project, std::int64_t ticks, TestPlan* test) const {
  CompileOptions options = compile;
  if (options.backend == Backend::Auto) options.backend = ticks <= 1 ? Backend::Interpreter : Backend::Cpu;
  Diagnostics diagnostics;
  std::shared_ptr<Program> program = toco::compile(project, options, diagnostics, test);
  if (program != nullptr) return program;
  std::erase_if(diagnostics, [](const Diagnostic& each) { return is_warning(each.code); });
  throw PlacedError(render(project, diagnostics));
}

std::vector<NodeIndex> test_blocks(const Module& module) {
  std::vector<NodeIndex> tests = module.graph[graph::Graph::root].members;
  std::erase_if(tests, [&](NodeIndex index) { return module.graph[index].kind != NodeKind::Test; });
  return tests;
}

std::unique_ptr<Machine> run_block(const Project& project, ModuleId module, NodeIndex test, bool draws,
                                   const Engine& engine) {
  const graph::Graph& graph = project[module].graph;
  if (graph[test].number > max_ticks) {
    throw PlacedError(at(project, {module, graph[test].location},
                         fmt::format("a test runs for at most {} ticks", max_ticks)));
  }
  const auto ticks = static_cast<std::int32_t>(graph[test].number);
  TestPlan plan{.module = module, .test = test, .draws = draws};
  auto machine = std::make_unique<Machine>(engine.build(project, ticks, &plan), engine.machine);
  const Interrupter::Scope scope(engine.interrupter, *machine);
  const OutputSlot* screen = machine->find_output("screen");

  std::vector<bool> seen(graph.nodes.size());
  Faults faults;
  while (machine->tick() < ticks) {
    if (screen != nullptr) machine->want(*screen, machine->tick() == ticks - 1);
    machine->step();
    for (const Expectation& expectation : plan.expectations) {
      const Word* holds = machine->read(machine->info().outputs[expectation.output]);
      if (holds == nullptr) continue;
      const NodeIndex expect = expectation.place.node.value_or(test);
      seen[static_cast<std::size_t>(expect)] = true;
      if (*holds == 0) faults.add({module, graph[expect].id}, describe(project, expectation, *machine));
    }
    faults.fail_if_any(machine->tick() - 1);
  }
  for (const NodeIndex expect : expects_in(graph, test)) {
    if (seen[static_cast<std::size_t>(expect)]) continue;
    faults.add({module, graph[expect].id}, at(project, {module, graph[expect].location},
                                              fmt::format("never present in {} tick{}, so it checks nothing",
                                                          ticks, ticks == 1 ? "" : "s")));
  }
  faults.fail_if_any(std::nullopt);
  return machine;
}

}  // namespace toco::suite

#include "compiler/schedule/copies.h"

#include <fmt/core.h>

#include <optional>

#include "compiler/ir/analysis.h"
#include "compiler/ir/source.h"
#include "compiler/schedule/schedule.h"

namespace toco::schedule {
namespace {

using ir::NodeId;
using ir::Op;

/// What can be told of an array before the program runs. A state counts as its initial value.
struct Estimate {
  std::optional<ir::LayoutId> layout;
  std::optional<Word> items;
};

class Estimator {
 public:
  explicit Estimator(const ir::Module& module) : module_(module) {}

  Estimate array(const ir::Function& function, NodeId id) {
    const ir::Node& node = function[id];
    if (++steps_ > max_steps) return {};
    if (node.op == Op::Data) return {module_.data[node.imm].layout, module_.data[node.imm].length};
    if (node.op == Op::Literal)
      return {node.layout, node.operands.size() / (1 + module_.columns(node.layout).size())};
    if (node.op == Op::Set) return {node.layout, array(function, node.operands[0]).items};
    if (node.op == Op::Sort) return array(function, node.operands[0]);
    if (node.op == Op::Select) return array(function, node.operands[2]);
    if (node.op == Op::Take || node.op == Op::Read) return initial(node.imm);
    if (node.op == Op::Param) {
      for (const ir::Node& kernel : function.nodes) {
        if (kernel.op == Op::Loop && kernel.body == node.body)
          return array(function, kernel.operands[node.imm]);
      }
    }
    if (node.op != Op::Result) return {};
    const ir::Node& kernel = function[node.operands[0]];
    if (kernel.op == Op::Loop) return array(function, kernel.operands[node.imm + 1]);
    if (kernel.op == Op::Once) {
      const ir::Function& constant = module_.functions[static_cast<ir::FunctionId>(kernel.imm)];
      return array(constant, constant.results()[node.imm]);
    }
    if (kernel.op == Op::Reduce) return {};
    Estimate made{function[kernel.body].layouts[node.imm],
                  kernel.op == Op::Collect ? std::nullopt : std::optional<Word>(1)};
    for (const NodeId bound : function[kernel.body].bounds) {
      const ir::Node& size = function[bound];
      const std::optional<Word> count = size.op == Op::Const    ? size.imm
                                        : size.op == Op::Length ? array(function, size.operands[0]).items
                                                                : std::nullopt;
      made.items = made.items && count ? std::optional(*made.items * *count) : std::nullopt;
    }
    return made;
  }

 private:
  static constexpr int max_steps = 1000;

  Estimate initial(std::size_t offset) {
    const ir::Function& start = module_.functions[ir::Module::start];
    for (const NodeId write : start.results()) {
      if (start[write].imm == offset) return array(start, start[write].operands[1]);
    }
    return {};
  }

  const ir::Module& module_;
  int steps_ = 0;
};

std::string describe_size(const ir::Module& module, const ir::Function& function, const Copy& copy) {
  Estimate size = Estimator(module).array(function, copy.array);
  const ir::Node& update = function[copy.update];
  if (!size.layout && update.op == Op::Set) size.layout = update.layout;
  if (!size.layout && update.op == Op::Concat)
    size.layout = Estimator(module).array(function, update.operands.back()).layout;
  if (!size.layout) return "all its items";
  std::size_t bytes = 0;
  for (const Scalar column : module.columns(*size.layout)) bytes += size_of(column);
  if (!size.items) return fmt::format("{} bytes for each item", bytes);
  return fmt::format("{} bytes ({} items of {})", *size.items * bytes, *size.items, bytes);
}

}  // namespace

std::vector<CopyReport> list_copies(const Project& project, const ir::Module& module) {
  const ir::Function& step = module.functions[ir::Module::step];
  std::vector<CopyReport> reports;
  for (const Copy& copy : plan(module, step).copies) {
    CopyReport report{.update = step[copy.update].origin,
                      .size = describe_size(module, step, copy),
                      .reason =
                          "the array is a constant, an input or an item of another array, or comes from "
                          "outside this function"};
    if (step[copy.update].scope != ir::root_body) report.size += ", on every step of its kernel";
    if (copy.reader != ir::no_node) {
      report.reader = step[copy.reader].origin;
      const ir::Source reader = ir::source_of(project, module, report.reader);
      report.reason = fmt::format("`{}` at {} still needs the old array", reader.name, reader.place);
    }
    reports.push_back(std::move(report));
  }
  return reports;
}

std::string describe_copies(const Project& project, const ir::Module& module) {
  std::string text;
  for (const CopyReport& copy : list_copies(project, module)) {
    const ir::Source update = ir::source_of(project, module, copy.update);
    text +=
        fmt::format("{}: `{}` copies {}\n  because {}\n", update.place, update.name, copy.size, copy.reason);
  }
  return text.empty() ? "no copies: every update is done in place\n" : text;
}

}  // namespace toco::schedule

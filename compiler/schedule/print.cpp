#include "compiler/schedule/print.h"

#include <fmt/core.h>

#include "compiler/ir/print.h"

namespace toco::schedule {
namespace {

class Printer {
 public:
  Printer(const ir::Module& module, const ir::Function& function, const Schedule& schedule)
      : module_(module), function_(function), schedule_(schedule) {}

  void body(ir::BodyId id, int depth) {
    out += "(" + list(function_[id].params) + ") {\n";
    if (id == ir::root_body) {
      for (std::uint32_t k = 0; k < function_.nodes.size(); ++k) {
        const ir::Op op = function_[ir::NodeId{k}].op;
        if (ir::is_ambient(op) && op != ir::Op::Const && op != ir::Op::Param)
          line(1, ir::print_node(module_, function_, ir::NodeId{k}) + "\n");
      }
    }
    region(id, schedule_.bodies.at(id), depth + 1);
    line(depth, "}");
  }

  std::string out;

 private:
  void line(int depth, std::string_view text) { out += fmt::format("{:{}}{}", "", 2 * depth, text); }
  [[nodiscard]] std::string name(ir::NodeId id) const { return ir::print_operand(function_, id); }

  [[nodiscard]] std::string list(const ir::Nodes& nodes) const {
    std::string text;
    for (const ir::NodeId id : nodes) text += (text.empty() ? "" : ", ") + name(id);
    return text;
  }

  [[nodiscard]] std::string value(ir::NodeId variable, Word bits) const {
    const Scalar type = function_[variable].type;
    if (type == Scalar::I32) return std::to_string(from_word<std::int32_t>(bits));
    return type == Scalar::I64 ? std::to_string(from_word<std::int64_t>(bits)) : std::to_string(bits);
  }

  [[nodiscard]] std::string formula(const std::vector<Decision>& decisions) const {
    const auto target = [](std::size_t k) {
      return k < 2 ? std::string(k == 1 ? "true" : "false") : fmt::format("d{}", k - 2);
    };
    std::string text;
    for (std::size_t k = 0; k < decisions.size(); ++k) {
      const ir::NodeId variable = decisions[k].variable;
      if (k + 1 < decisions.size()) text += target(k + 2) + " = ";
      for (const auto& [bits, to] : decisions[k].cases) {
        text += fmt::format("{}{} ? {} : ", name(variable),
                            function_[variable].type == Scalar::Bool ? "" : " == " + value(variable, bits),
                            target(to));
      }
      text += target(decisions[k].otherwise) + (k + 1 < decisions.size() ? "; " : "");
    }
    return "(" + text + ")";
  }

  void compute(const Step& step, int depth) {
    const ir::Node& node = function_[step.node];
    line(depth, ir::print_node(module_, function_, step.node));
    for (std::size_t k = 0; k < step.moves.size(); ++k) {
      if (step.moves[k]) out += " <takes " + name(node.operands[k]) + ">";
    }
    for (const ir::NodeId spare : step.spares) {
      if (spare != ir::no_node) out += " <overwrites " + name(spare) + ">";
    }
    for (const ir::BodyId inner : node.bodies()) {
      out += " ";
      body(inner, depth);
    }
    if (const auto results = schedule_.results.find(step.node); results != schedule_.results.end())
      out += " -> " + list(results->second);
    out += "\n";
  }

  void region(ir::BodyId owner, RegionId id, int depth) {
    for (const Step& step : schedule_.regions[id].steps) {
      if (step.kind == Step::Kind::Compute) compute(step, depth);
      if (step.kind == Step::Kind::Drop) line(depth, "drop " + name(step.node) + "\n");
      const ir::Nodes& results = function_[owner].results;
      if (step.kind == Step::Kind::Yield && !results.empty() && function_[results[0]].op != ir::Op::Write)
        line(depth, "yield " + list(results) + "\n");
      if (step.kind != Step::Kind::Branch) continue;
      const bool is_switch = step.node != ir::no_node && function_[step.node].type != Scalar::Bool;
      const std::string test = step.node != ir::no_node ? name(step.node) : formula(step.formula);
      if (is_switch) line(depth, "switch " + test + "\n");
      for (const Arm& arm : step.arms) {
        const bool first = &arm == step.arms.data();
        line(depth, is_switch ? "case " + value(step.node, arm.value) + " {\n"
                    : first   ? fmt::format("if {}{} {{\n", arm.value != 0 ? "" : "not ", test)
                              : "else {\n");
        region(owner, arm.region, depth + 1);
        line(depth, "}\n");
      }
    }
  }

  const ir::Module& module_;
  const ir::Function& function_;
  const Schedule& schedule_;
};

}  // namespace

std::string print(const ir::Module& module, const ir::Function& function, const Schedule& schedule) {
  Printer printer(module, function, schedule);
  printer.body(ir::root_body, 0);
  return "function " + function.name + printer.out + "\n";
}

}  // namespace toco::schedule

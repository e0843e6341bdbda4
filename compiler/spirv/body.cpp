#include "compiler/spirv/body.h"

#include <fmt/format.h>

#include <algorithm>

#include "compiler/ir/analysis.h"
#include "compiler/ir/deep_stack.h"
#include "compiler/spirv/numbers.h"

namespace toco::spirv {
namespace {

using ir::NodeId;
using ir::Op;

std::string variable_of(NodeId id) { return fmt::format("v{}", ir::index_of(id)); }

/// Whether a parameter of a `Loop` starts at 0 and goes up by 1, and so is the same as the index.
bool counts_trips(const ir::Function& function, const ir::Node& loop, std::size_t position) {
  const auto is_constant = [&](NodeId id, Word bits) {
    return function[id].op == Op::Const && function[id].imm == bits;
  };
  const ir::Body& body = function[loop.body];
  const NodeId param = body.params[position];
  const ir::Node& next = function[body.results[position]];
  return next.op == Op::Add && next.type == Scalar::I32 && is_constant(loop.operands[position], 0) &&
         std::ranges::count(next.operands, param) == 1 &&
         is_constant(next.operands[next.operands[0] == param ? 1 : 0], 1);
}

}  // namespace

BodyWriter::BodyWriter(const Context& context, ir::FunctionId function, Code& code)
    : context_(context),
      shader_(context.shader),
      function_(context.module.functions[function]),
      schedule_(context.schedules(function)),
      code_(code) {}

void BodyWriter::bind(NodeId id, std::string name) {
  if (names_.insert_or_assign(id, std::move(name)).second) named_.push_back(id);
}

void BodyWriter::forget_since(std::size_t mark) {
  for (; named_.size() > mark; named_.pop_back()) names_.erase(named_.back());
}

std::string BodyWriter::name(NodeId id) {
  if (const auto found = names_.find(id); found != names_.end()) return found->second;
  const ir::Node& node = function_[id];
  return node.is_ref() ? "" : literal(shader_, node.type, node.op == Op::Const ? node.imm : 0);
}

Names BodyWriter::names(std::span<const NodeId> nodes) {
  Names all;
  for (const NodeId id : nodes) all.push_back(name(id));
  return all;
}

std::string BodyWriter::variable(Scalar type, const std::string& name, const std::string& initial) {
  code_.line("{}{} {} = {};", is_float(type) ? "precise " : "", shader_.type(type), name, initial);
  return name;
}

void BodyWriter::define(NodeId id, const std::string& expression) {
  if (exported_.contains(id)) return code_.line("{} = {};", variable_of(id), expression);
  bind(id, variable(function_[id].type, variable_of(id), expression));
}

void BodyWriter::define_results(NodeId tuple, const Names& values) {
  for (const NodeId id : schedule_.results.at(tuple)) define(id, values[function_[id].imm]);
}

Names BodyWriter::run(ir::BodyId body, const Names& arguments) {
  const std::size_t mark = named_.size();
  for (std::size_t k = 0; k < arguments.size(); ++k) bind(function_[body].params[k], arguments[k]);
  run_region(schedule_.bodies.at(body));
  Names results = names(function_[body].results);
  forget_since(mark);
  return results;
}

void BodyWriter::run_region(schedule::RegionId region) {
  ir::check_stack();
  for (const Step& step : schedule_.regions[region].steps) {
    if (step.kind == Step::Kind::Branch) branch(step);
    if (step.kind == Step::Kind::Compute && !(special && special(step.node))) compute(step.node);
  }
}

std::string BodyWriter::decide(const std::vector<schedule::Decision>& formula) {
  Names targets{"false", "true"};
  for (const schedule::Decision& decision : formula) {
    std::string choice;
    for (const auto& [constant, target] : decision.cases) {
      choice += fmt::format("{} == {} ? {} : ", name(decision.variable),
                            literal(shader_, function_[decision.variable].type, constant), targets[target]);
    }
    targets.push_back(
        variable(Scalar::Bool, fmt::format("test{}", ++temporaries_), choice + targets[decision.otherwise]));
  }
  return targets.back();
}

void BodyWriter::branch(const Step& step) {
  ir::Nodes declared;
  for (const NodeId id : step.exports) {
    if (exported_.contains(id)) continue;
    define(id, literal(shader_, function_[id].type, 0));
    exported_.insert(declared.emplace_back(id));
  }
  const bool has_node = step.node != ir::no_node;
  const Scalar type = has_node ? function_[step.node].type : Scalar::Bool;
  const std::string tested = has_node ? name(step.node) : decide(step.formula);
  for (const schedule::Arm& arm : step.arms) {
    if (type == Scalar::Bool) {
      code_.open("if ({}{})", arm.value != 0 ? "" : "!", tested);
    } else {
      code_.open("if ({} == {})", tested, literal(shader_, type, arm.value));
    }
    const std::size_t mark = named_.size();
    run_region(arm.region);
    forget_since(mark);
    code_.close();
  }
  for (const NodeId id : declared) exported_.erase(id);
}

void BodyWriter::compute(NodeId id) {
  const ir::Node& node = function_[id];
  if (node.op == Op::Item) return define(id, item(node));
  if (node.op == Op::Length) return define(id, shader_.length(arrays_.at(node.operands[0])));
  if (node.op == Op::Size) return define(id, shader_.size(arrays_.at(node.operands[0]), node.imm));
  if (node.op == Op::Loop) return loop(id);
  if (node.op == Op::Reduce) return reduce(id);
  if (node.op == Op::Call) return call(id);
  define(id, arithmetic(shader_, node.op, function_[node.operands[0]].type, node.type, names(node.operands)));
}

std::string BodyWriter::item(const ir::Node& node) {
  const Slot& slot = arrays_.at(node.operands[0]);
  const Column column{slot, context_.module.columns(node.layout), node.imm};
  const Names at = names(std::span(node.operands).subspan(1));
  if (!ir::is_in_range(function_, node)) return shader_.load_or_zero(column, shader_.locate(slot, at));
  std::string index = at.back();
  for (std::size_t axis = at.size() - 1; axis-- > 0;)
    index = fmt::format("({} * {} + {})", index, shader_.size(slot, axis), at[axis]);
  return shader_.load(column, index);
}

void BodyWriter::open_loop(const std::string& index, const std::string& count) {
  variable(Scalar::I32, index, "0");
  code_.open("for (; {0} < {1}; ++{0})", index, count);
  if (!context_.burn.empty()) code_.line("if ((fuel -= {}) < 0) break;", context_.burn);
}

/// All at once, since a value may be one of the variables.
void BodyWriter::assign(const Names& variables, Names values, std::span<const NodeId> typed_as) {
  for (std::size_t k = 0; k < values.size(); ++k) {
    if (std::ranges::count(std::span(variables).first(k), values[k]) != 0)
      values[k] = variable(function_[typed_as[k]].type, fmt::format("old{}", ++temporaries_), values[k]);
  }
  for (std::size_t k = 0; k < values.size(); ++k) {
    if (variables[k] != values[k]) code_.line("{} = {};", variables[k], values[k]);
  }
}

void BodyWriter::loop(NodeId id) {
  const ir::Node& node = function_[id];
  const ir::Body& body = function_[node.body];
  const std::string index = variable_of(body.params[0]);
  Names arguments{index};
  for (std::size_t k = 1; k < body.params.size(); ++k) {
    const NodeId param = body.params[k];
    arguments.push_back(counts_trips(function_, node, k)
                            ? index
                            : variable(function_[param].type, variable_of(param), name(node.operands[k])));
  }
  const Names accumulators(arguments.begin() + 1, arguments.end());
  open_loop(index, name(node.operands[0]));
  Names results = run(node.body, arguments);
  if (results[0] != "true") code_.line("if (!{}) break;", results[0]);
  for (std::size_t k = 1; k < results.size(); ++k) {
    if (arguments[k] == index) results[k] = index;
  }
  assign(accumulators, {results.begin() + 1, results.end()}, std::span(body.params).subspan(1));
  code_.close();
  define_results(id, accumulators);
}

// Finished subtrees wait on a stack, like the digits of a binary counter: item i closes as many as i has
// trailing ones, and the last item closes them all.
Names BodyWriter::join(NodeId reduce, const std::string& count, std::uint32_t most,
                       const std::function<Names(const std::string&)>& item) {
  const ir::Node& node = function_[reduce];
  const ir::Nodes& leaves = function_[node.combine].results;
  const bool orderless = ir::is_orderless(function_, node);
  const std::string stem = variable_of(reduce);
  const std::string index = stem + "_index";
  Names totals;
  Names arguments;
  for (std::size_t k = 0; k < leaves.size(); ++k) {
    const ir::Node& leaf = function_[leaves[k]];
    const Word start = orderless ? ir::identity_of(leaf.op, leaf.type).value_or(0) : 0;
    totals.push_back(
        variable(leaf.type, fmt::format("{}_total{}", stem, k), literal(shader_, leaf.type, start)));
    if (!orderless)
      code_.line("{} {}_stack{}[{}];", shader_.type(leaf.type), stem, k, std::bit_width(most) + 1);
  }
  if (!orderless) variable(Scalar::I32, stem + "_height", "0");
  open_loop(index, count);
  Names items = item(index);
  if (orderless) {
    arguments = std::move(items);
  } else {
    assign(totals, items, leaves);
    code_.open(
        "for (int {0}_joins = {1} + 1 == {2} ? {0}_height : findLSB(~{1}); {0}_joins > 0; --{0}_joins)", stem,
        index, count);
    code_.line("--{}_height;", stem);
    for (std::size_t k = 0; k < leaves.size(); ++k) {
      arguments.push_back(variable(function_[leaves[k]].type, fmt::format("{}_left{}", stem, k),
                                   fmt::format("{0}_stack{1}[{0}_height]", stem, k)));
    }
  }
  arguments.insert(arguments.end(), totals.begin(), totals.end());
  assign(totals, run(node.combine, arguments), leaves);
  if (!orderless) {
    code_.close();
    for (std::size_t k = 0; k < leaves.size(); ++k)
      code_.line("{0}_stack{1}[{0}_height] = {2};", stem, k, totals[k]);
    code_.line("++{}_height;", stem);
  }
  code_.close();
  return totals;
}

void BodyWriter::reduce(NodeId id) {
  const ir::Node& node = function_[id];
  const ir::Node& bound = function_[node.operands[0]];
  const std::string count = name(node.operands[0]);
  Names totals =
      join(id, count, static_cast<std::uint32_t>(bound.op == Op::Const ? bound.imm : max_array_items),
           [&](const std::string& index) { return run(node.body, {index}); });
  for (std::size_t k = 0; k < totals.size(); ++k)
    totals[k] = fmt::format("{} == 0 ? {} : {}", count, name(node.operands[k + 1]), totals[k]);
  define_results(id, totals);
}

/// GLSL cannot pass a buffer, so there is a function for each choice of arrays.
std::string BodyWriter::define_function(const ir::Node& call) {
  const auto id = static_cast<ir::FunctionId>(call.imm);
  const ir::Function& callee = context_.module.functions[id];
  std::string name = fmt::format("function{}", call.imm);
  for (const NodeId argument : call.operands) {
    if (function_[argument].is_ref()) name += "_" + arrays_.at(argument).name;
  }
  if (!shader_.lacks(name)) return name;

  Code code;
  BodyWriter writer(context_, id, code);
  Names params;
  for (std::size_t k = 0; k < call.operands.size(); ++k) {
    const NodeId param = callee[ir::root_body].params[k];
    if (callee[param].is_ref()) {
      writer.bind_array(param, arrays_.at(call.operands[k]));
    } else {
      writer.bind(param, variable_of(param));
      params.push_back(shader_.type(callee[param].type) + " " + variable_of(param));
    }
  }
  for (std::size_t k = 0; k < callee.results().size(); ++k)
    params.push_back(fmt::format("out {} result{}", shader_.type(callee[callee.results()[k]].type), k));
  code.open("void {}({})", name, fmt::join(params, ", "));
  const Names results = writer.run(ir::root_body, {});
  for (std::size_t k = 0; k < results.size(); ++k) code.line("result{} = {};", k, results[k]);
  code.close();
  shader_.define(code.text());
  return name;
}

void BodyWriter::call(NodeId id) {
  const ir::Node& node = function_[id];
  const ir::Function& callee = context_.module.functions[static_cast<ir::FunctionId>(node.imm)];
  Names arguments = names(node.operands);
  std::erase(arguments, "");
  Names results;
  for (const NodeId result : callee.results()) {
    results.push_back(fmt::format("{}_result{}", variable_of(id), results.size()));
    code_.line("{} {};", shader_.type(callee[result].type), results.back());
    arguments.push_back(results.back());
  }
  code_.line("{}({});", define_function(node), fmt::join(arguments, ", "));
  define_results(id, results);
}

}  // namespace toco::spirv

#include "compiler/spirv/forms.h"

#include <algorithm>

#include "compiler/passes/terms.h"

namespace toco::spirv {
namespace {

using ir::NodeId;
using ir::Op;
using kernels::Form;

/// Drivers expand every call, and take minutes over more.
constexpr std::size_t max_nodes = 30'000;

constexpr std::string_view holds_references = "it works on texts or nested arrays";
constexpr std::string_view goes_in_order = "each of its steps needs the one before";

/// Recognises a `Loop` that does nothing to an array but update one item a step, at a place that does not
/// depend on the array. That is what a `scatter` has become, with whatever was fused into it.
class ScatterMatcher {
 public:
  ScatterMatcher(const ir::Function& function, const ir::Usage& usage, NodeId loop)
      : function_(function), usage_(usage), loop_(loop), body_(function[function[loop].body]) {}

  /// Empty if it is one, which is then filled in.
  std::string_view match(Kernel& kernel) {
    if (body_.params.size() != 2 || !function_[body_.params[1]].is_ref() ||
        !passes::always_goes_on(function_, body_))
      return goes_in_order;
    carried_ = passes::carried(usage_, loop_, body_);
    if (!find_set() || !find_old_leaves()) return goes_in_order;
    if (!rest_is_plain()) return holds_references;
    kernel.set = set_;
    kernel.form = choose_form(kernel.joins);
    return "";
  }

 private:
  [[nodiscard]] NodeId array() const { return body_.params[1]; }
  [[nodiscard]] std::span<const NodeId> coordinates() const {
    return std::span(function_[set_].operands).subspan(1, function_[set_].imm);
  }
  [[nodiscard]] std::span<const NodeId> leaves() const {
    return std::span(function_[set_].operands).subspan(1 + function_[set_].imm);
  }

  bool find_set() {
    const passes::Term update = passes::peel_choices(function_, carried_, array(), body_.results[1]);
    set_ = update.term;
    updates_ = {array(), set_};
    NodeId choice = body_.results[1];
    for (const auto& [condition, value] : update.conditions) {
      updates_.insert(choice);
      choice = function_[choice].operands[value ? 1 : 2];
    }
    const auto is_carried = [&](NodeId id) { return carried_.contains(id); };
    return function_[set_].op == Op::Set && function_[set_].operands[0] == array() &&
           std::ranges::none_of(coordinates(), is_carried);
  }

  bool find_old_leaves() {
    old_.assign(leaves().size(), ir::no_node);
    for (const NodeId update : updates_) {
      for (const NodeId id : usage_.users[update]) {
        if (id == loop_ || updates_.contains(id)) continue;
        const ir::Node& user = function_[id];
        if (update != array() || user.op != Op::Item ||
            !std::ranges::equal(std::span(user.operands).subspan(1), coordinates()))
          return false;
        old_[user.imm] = id;
      }
    }
    return true;
  }

  [[nodiscard]] bool rest_is_plain() const {
    const auto is_plain = [&](ir::BodyId body) { return ir::is_plain(function_, usage_, body); };
    return std::ranges::none_of(leaves(), [&](NodeId id) { return function_[id].is_ref(); }) &&
           std::ranges::all_of(usage_.members[function_[loop_].body], [&](NodeId id) {
             const ir::Node& node = function_[id];
             return updates_.contains(id) || (!node.is_ref() && info(node.op).kind != ir::OpClass::Library &&
                                              std::ranges::all_of(node.bodies(), is_plain));
           });
  }

  Form choose_form(std::vector<std::optional<Op>>& joins) const {
    bool overwrites = true;
    bool is_atomic = true;
    for (std::size_t k = 0; k < old_.size(); ++k) {
      const NodeId leaf = leaves()[k];
      std::optional<Op>& join = joins.emplace_back();
      if (leaf == old_[k]) continue;
      overwrites = overwrites && !carried_.contains(leaf);
      if (const auto term = passes::match_term(function_, carried_, old_[k], leaf)) join = term->op;
      is_atomic = is_atomic && join && join != Op::Multiply && size_of(function_[leaf].type) == 4;
    }
    return overwrites ? Form::ScatterLast : is_atomic ? Form::ScatterAtomic : Form::ScatterInOrder;
  }

  const ir::Function& function_;
  const ir::Usage& usage_;
  NodeId loop_;
  const ir::Body& body_;
  std::set<NodeId> carried_;
  std::set<NodeId> updates_;  // The array, the `Set`, and the choices between the two.
  NodeId set_ = ir::no_node;
  ir::Nodes old_;  // By column.
};

/// Empty if the kernel has a form, which is then filled in.
std::string_view match_kernel(const ir::Function& function, const ir::Usage& usage, Kernel& kernel) {
  const ir::Node& node = function[kernel.node];
  if (node.op == Op::Loop) return ScatterMatcher(function, usage, kernel.node).match(kernel);
  const auto is_plain = [&](ir::BodyId body) { return ir::is_plain(function, usage, body); };
  if (!std::ranges::all_of(node.bodies(), is_plain)) return holds_references;
  if (node.op != Op::Scan) {
    kernel.form = node.op == Op::Generate ? Form::Generate
                  : node.op == Op::Reduce ? Form::Reduce
                                          : Form::Collect;
    return "";
  }
  const auto terms = passes::terms_of(function, usage, kernel.node);
  if (!terms) return "its steps are not exactly associative, as sums of integers are";
  kernel.form = Form::Scan;
  for (const passes::Term& term : *terms) kernel.joins.emplace_back(term.op);
  return "";
}

std::vector<ir::LayoutId> layouts_made(const ir::Function& function, const Kernel& kernel) {
  const ir::Node& node = function[kernel.node];
  if (kernel.form == Form::Sort) return {node.layout};
  return kernel.set != ir::no_node ? std::vector{function[kernel.set].layout} : function[node.body].layouts;
}

std::string_view check_limits(const ir::Module& module, const Kernel& kernel) {
  const ir::Function& function = module.functions[kernel.function];
  const ir::Node& node = function[kernel.node];
  const std::vector<ir::LayoutId> layouts = layouts_made(function, kernel);
  for (const ir::LayoutId layout : layouts) {
    if (std::ranges::count(module.columns(layout), Scalar::Ref) != 0) return holds_references;
  }
  const auto is_empty = [&](ir::LayoutId layout) { return module.columns(layout).empty(); };
  if (std::ranges::any_of(layouts, is_empty) || (kernel.form == Form::Reduce && node.operands.size() == 1))
    return "its items hold nothing";
  const Survey& survey = kernel.survey;
  if (survey.reads_nested) return holds_references;
  if (kernels::FirstInputSlot + survey.arrays.size() + layouts.size() > kernels::max_slots)
    return "it uses more arrays than a shader can";
  if (survey.nodes > max_nodes || survey.loops.size() >= kernels::max_loops ||
      survey.values + node.operands.size() > kernels::max_values)
    return "its function is too large for a shader";
  return "";
}

}  // namespace

std::variant<Kernel, std::string_view> find_form(const ir::Module& module, Usages& usages,
                                                 ir::FunctionId function, NodeId node) {
  const ir::Function& source = module.functions[function];
  const ir::Nodes& operands = source[node].operands;
  Kernel kernel{function, node};
  if (source[node].op == Op::Sort) {
    if (static_cast<Scalar>(source[node].imm) == Scalar::Ref) return holds_references;
    kernel.form = Form::Sort;
    kernel.survey.arrays = operands;
  } else {
    if (const std::string_view fault = match_kernel(source, usages[function], kernel); !fault.empty())
      return fault;
    kernel.survey = survey(module, usages, function, node);
    if (is_scatter(kernel.form)) kernel.survey.arrays.insert(kernel.survey.arrays.begin(), operands[1]);
  }
  if (const std::string_view fault = check_limits(module, kernel); !fault.empty()) return fault;
  return kernel;
}

}  // namespace toco::spirv

// The specializer places a copy of a function at every call, and folds it there. This pass finds the copies
// that still look alike, and makes them call one function again. So a "signature" is whatever folding left of
// the types, presence and literals, and nothing is lost by sharing.
#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "compiler/ir/analysis.h"
#include "compiler/ir/deep_stack.h"
#include "compiler/ir/rewriter.h"
#include "compiler/passes/passes.h"
#include "compiler/schedule/schedule.h"

namespace toco::passes {
namespace {

using ir::NodeId;
using ir::Op;

/// When sharing pays: the nodes of one copy, and those that all the copies but one add up to. A call in a
/// kernel spills vector registers, so there it has to save far more.
struct Threshold {
  std::size_t size;
  std::size_t saved;
};
constexpr Threshold in_function{10, 200};
constexpr Threshold in_kernel{80, 1500};
constexpr std::size_t max_arguments = 24;
constexpr std::size_t max_call_depth = 24;

/// The nodes that one call left in one body.
struct Copy {
  ir::BodyId scope{};
  ir::Nodes members;
  ir::Nodes outputs;
  ir::Nodes inputs;  ///< Constants too, in the order in which the signature meets them.
  std::size_t size = 0;
  std::vector<std::uint64_t> signature;
};

/// What takes the place of a copy.
struct Call {
  ir::FunctionId function{};
  ir::Nodes arguments;
  ir::Nodes outputs;
};

class Finder {
 public:
  Finder(const ir::Module& module, const ir::Function& function)
      : module_(module), function_(function), usage_(function) {}

  /// Sets of copies that are alike, with the outermost calls first.
  std::vector<std::vector<Copy>> run() {
    std::vector<std::vector<Copy>> shared;
    for (std::size_t depth = 0; depth < max_call_depth; ++depth) {
      std::map<std::pair<ir::OriginId, ir::BodyId>, Copy> copies;
      for (const NodeId id : usage_.live) {
        const ir::Node& node = function_[id];
        const std::vector<ir::OriginId>& calls = calls_of(module_.origins[node.origin].caller);
        if (depth < calls.size() && !ir::is_ambient(node.op) && node.op != Op::Data && !is_claimed(id))
          copies[{calls[depth], node.scope}].members.push_back(id);
      }
      if (copies.empty()) break;
      std::map<std::vector<std::uint64_t>, std::vector<Copy>> alike;
      for (auto& [key, copy] : copies) {
        copy.scope = key.second;
        if (describe(copy)) alike[copy.signature].push_back(std::move(copy));
      }
      for (auto& [signature, group] : alike) {
        if (!pays(group)) continue;
        std::erase_if(group, [&](const Copy& copy) { return !keeps_demand(copy); });
        if (!pays(group)) continue;
        for (const Copy& copy : group) claimed_.insert(copy.members.begin(), copy.members.end());
        shared.push_back(std::move(group));
      }
    }
    return shared;
  }

 private:
  static bool pays(const std::vector<Copy>& group) {
    if (group.size() < 2) return false;
    const Threshold least = group[0].scope == ir::root_body ? in_function : in_kernel;
    std::size_t arguments = 0;
    for (std::size_t k = 0; k < group[0].inputs.size(); ++k) {
      arguments +=
          std::ranges::any_of(group, [&](const Copy& copy) { return copy.inputs[k] != group[0].inputs[k]; })
              ? 1
              : 0;
    }
    const std::size_t overhead = arguments + group[0].outputs.size();
    return arguments > 0 && overhead <= max_arguments &&
           group[0].size >= std::max(least.size, 2 * overhead) &&
           (group.size() - 1) * group[0].size >= least.saved;
  }

  /// The outermost calls of a chain.
  const std::vector<ir::OriginId>& calls_of(ir::OriginId call) {
    if (const auto found = chains_.find(call); found != chains_.end()) return found->second;
    ir::check_stack();
    std::vector<ir::OriginId> chain;
    if (call != ir::OriginId{}) chain = calls_of(module_.origins[call].caller);
    if (call != ir::OriginId{} && chain.size() < max_call_depth) chain.push_back(call);
    return chains_[call] = std::move(chain);
  }

  [[nodiscard]] bool is_claimed(NodeId id) const {
    const ir::BodyId scope = function_[id].scope;
    return claimed_.contains(id) || (scope != ir::root_body && is_claimed(usage_.kernel_of[scope]));
  }

  [[nodiscard]] bool is_inside(const Copy& copy, NodeId id) const {
    if (id == ir::no_node || function_[id].op == Op::Const) return false;
    while (function_[id].scope != copy.scope && function_[id].scope != ir::root_body)
      id = usage_.kernel_of[function_[id].scope];
    return std::ranges::binary_search(copy.members, id);
  }

  /// Fills in the copy, and tells whether a call can take its place.
  bool describe(Copy& copy) const {
    for (const NodeId id : copy.members) {
      const auto is_outside = [&](NodeId user) { return !is_inside(copy, user); };
      if (std::ranges::any_of(usage_.users[id], is_outside)) copy.outputs.push_back(id);
    }
    std::unordered_map<NodeId, std::size_t> numbers;
    bool fits = std::ranges::none_of(copy.outputs, [&](NodeId id) { return ir::is_tuple(function_[id].op); });
    const auto write = [&](const auto& self, NodeId id) -> void {
      const auto [entry, added] = numbers.try_emplace(id, numbers.size());
      copy.signature.push_back(entry->second);
      if (!added || !fits) return;
      ir::check_stack();
      const ir::Node& node = function_[id];
      if (!is_inside(copy, id)) {
        // If every input precedes every output, no cycle can pass through the call.
        fits = !ir::is_tuple(node.op) && (node.op == Op::Const || id < copy.outputs.front());
        copy.inputs.push_back(id);
        copy.signature.insert(copy.signature.end(), {~std::uint64_t{0}, ir::index_of(node.type)});
        return;
      }
      const bool computes =
          info(node.op).kind != ir::OpClass::Library && node.op != Op::Once && node.op != Op::Write;
      fits = computes && !node.is_ref() && std::ranges::all_of(node.bodies(), [&](ir::BodyId body) {
               return ir::is_plain(function_, usage_, body);
             });
      ++copy.size;
      copy.signature.insert(copy.signature.end(),
                            {ir::index_of(node.op), ir::index_of(node.type), ir::index_of(node.layout),
                             node.imm, node.operands.size()});
      for (const ir::BodyId body : node.bodies()) {
        for (const NodeId param : function_[body].params) self(self, param);
      }
      ir::for_each_input(function_, node, [&](NodeId input) { self(self, input); });
    };
    for (const NodeId id : copy.outputs) write(write, id);
    copy.signature.push_back(copy.scope == ir::root_body ? 0 : 1);
    return fits;
  }

  /// Whether a call, which computes all its results from all its arguments, would do no work that the copy
  /// skips.
  bool keeps_demand(const Copy& copy) {
    if (!demand_) demand_ = schedule::demand_classes(module_, function_);
    const ir::Facts<NodeId, int>& demand = *demand_;
    const int when = demand[copy.outputs.front()];
    if (!std::ranges::all_of(copy.outputs, [&](NodeId id) { return demand[id] == when; })) return false;
    std::set<NodeId> certain;
    for (ir::Nodes open = copy.outputs; !open.empty();) {
      const NodeId id = open.back();
      open.pop_back();
      if (!certain.insert(id).second || !is_inside(copy, id)) continue;
      const ir::Node& node = function_[id];
      const bool chooses = ir::is_choice(node.op);
      open.insert(open.end(), node.operands.begin(),
                  chooses ? node.operands.begin() + 1 : node.operands.end());
    }
    return std::ranges::all_of(copy.inputs, [&](NodeId id) {
      const ir::Node& node = function_[id];
      const auto is_given = [&](NodeId operand) { return ir::is_ambient(function_[operand].op); };
      return certain.contains(id) || demand[id] == when || demand[id] == schedule::always_demanded ||
             ir::is_ambient(node.op) ||
             (ir::is_speculable(node) && std::ranges::all_of(node.operands, is_given));
    });
  }

  const ir::Module& module_;
  const ir::Function& function_;
  ir::Usage usage_;
  std::optional<ir::Facts<NodeId, int>> demand_;
  std::unordered_map<ir::OriginId, std::vector<ir::OriginId>> chains_;
  std::set<NodeId> claimed_;
};

/// Makes the function from one copy.
class Extractor : public ir::Rewriter {
 public:
  using Rewriter::Rewriter;

  void extract(const Copy& copy, const ir::Nodes& arguments) {
    for (const NodeId id : arguments) params_[id] = to_.add_param(ir::root_body, from_[id].type);
    to_.close(ir::root_body, rewrite(copy.outputs, around(copy.scope)));
  }

 private:
  Scope& around(ir::BodyId body) {
    return body == ir::root_body ? root() : enter(body, around(from_[body].parent), ir::root_body, {});
  }

  NodeId visit(NodeId old, Scope& scope) override {
    return params_.contains(old) ? params_[old] : copy(old, scope);
  }

  std::map<NodeId, NodeId> params_;
};

class Replacer : public ir::Rewriter {
 public:
  Replacer(const ir::Function& from, ir::Builder& to, const std::map<NodeId, Call>& calls)
      : Rewriter(from, to), calls_(calls) {}

 private:
  NodeId visit(NodeId old, Scope& scope) override {
    const auto found = calls_.find(old);
    if (found == calls_.end()) return copy(old, scope);
    const Call& call = found->second;
    const NodeId made = to_.add(
        {.op = Op::Call, .imm = ir::index_of(call.function), .operands = rewrite(call.arguments, scope)});
    return to_.result(made,
                      static_cast<std::size_t>(std::ranges::find(call.outputs, old) - call.outputs.begin()),
                      from_[old].type);
  }

  const std::map<NodeId, Call>& calls_;
};

}  // namespace

bool share_functions(ir::Module& module, ir::FunctionId function) {
  const ir::Function& source = module.functions[function];
  if (source.nodes.size() < in_function.saved) return false;
  std::map<NodeId, Call> calls;
  for (const std::vector<Copy>& group : Finder(module, source).run()) {
    // A constant that is the same at every call stays in the function.
    auto arguments_of = [&, varies = std::vector<bool>()](const Copy& copy) mutable {
      for (std::size_t k = varies.size(); k < copy.inputs.size(); ++k) {
        const NodeId first = group[0].inputs[k];
        varies.push_back(source[first].op != Op::Const || std::ranges::any_of(group, [&](const Copy& other) {
                           return other.inputs[k] != first;
                         }));
      }
      ir::Nodes arguments;
      for (std::size_t k = 0; k < varies.size(); ++k) {
        if (varies[k]) arguments.push_back(copy.inputs[k]);
      }
      return arguments;
    };
    const ir::FunctionId id = module.functions.add({});
    module.functions[id].name = fmt::format("shared{}", ir::index_of(id));
    ir::Builder builder(module, module.functions[id]);
    Extractor(source, builder).extract(group[0], arguments_of(group[0]));
    share_functions(module, id);
    for (const Copy& copy : group) {
      for (const NodeId output : copy.outputs) calls[output] = {id, arguments_of(copy), copy.outputs};
    }
  }
  if (!calls.empty()) ir::rewrite_function<Replacer>(module, function, calls);
  return !calls.empty();
}

}  // namespace toco::passes

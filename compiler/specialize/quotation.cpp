// `graph.quote(f)`: a function's graph as a value, with copies of the definitions that it needs.
#include <fmt/core.h>

#include <algorithm>

#include "compiler/graph/walk.h"
#include "compiler/ir/deep_stack.h"
#include "compiler/quote/tree_of.h"
#include "compiler/specialize/specializer.h"
#include "compiler/text/lexer.h"
#include "vm/error.h"

namespace toco::specialize {

using graph::NodeIndex;
using graph::NodeKind;
using values::Tree;

namespace {

/// None if values of the type have no literals.
std::optional<Tree> tree_of_type(const Type& type) {
  if (type.kind == TypeKind::Enum || type.rank > 1) return std::nullopt;
  if (type.kind == TypeKind::Array) {
    std::optional<Tree> item = tree_of_type(*type.item);
    return item ? std::optional(Tree{"array-type", "", {std::move(*item)}}) : std::nullopt;
  }
  if (type.kind != TypeKind::Record) return Tree{"type-name", toco::to_string(type)};
  Tree record{"record-type"};
  for (const Field& field : type.fields) {
    std::optional<Tree> part = tree_of_type(*field.type);
    if (!part) return std::nullopt;
    part->label = field.name;
    record.inputs.push_back(std::move(*part));
  }
  return record;
}

Tree tree_of_literal(const Value& value) {
  if (value.kind == Value::Kind::Float)
    return values::literal(values::View(values::Writer().real(value.real).finish()));
  const Tree size{"integer", to_string(value.integer < 0 ? -value.integer : value.integer)};
  return value.integer < 0 ? Tree{"op", "-", {size}} : size;
}

/// `(a, b) => callee(a, b)`.
Tree forwarder(const std::string& callee, const std::vector<std::string>& parameters) {
  Tree lambda{"lambda"};
  Tree call{"call", callee};
  for (const std::string& name : parameters) {
    lambda.inputs.push_back({"parameter", name});
    call.inputs.push_back({"name", name});
  }
  lambda.inputs.push_back(std::move(call));
  return lambda;
}

}  // namespace

class Specializer::Quoter {
 public:
  explicit Quoter(Specializer& owner) : s_(owner) {}

  Signal run(const Value& function) {
    const bool named =
        function.kind == Value::Kind::Function && !s_.at(*function.env, function.node).name.empty();
    const std::string name = named ? free_name(s_.at(*function.env, function.node).name, false) : "";
    Tree tree = function_tree(function);
    if (tree.kind == "fn") tree.name = name;
    if (!definitions_.empty()) {
      definitions_.push_back({"fn", named ? name : free_name("main", false), std::move(tree.inputs)});
      tree = {"module", "", std::move(definitions_)};
    }
    const Value* graph =
        s_.values_.typed(s_.value_type(), ir::Nodes{s_.b_.i32(0), s_.b_.text(values::write_tree(tree))});
    if (captured_.empty()) return {graph, s_.all_present(signals_)};
    const Value* operands = s_.values_.record({{"captured", s_.values_.record(captured_)}, {"graph", graph}});
    return {s_.call_native("capture", operands)->field("result"), s_.all_present(signals_)};
  }

 private:
  [[nodiscard]] bool is_standard(const Env& env, NodeIndex node) const {
    return s_.project_[env.module].standard && s_.at(env, node).kind <= NodeKind::Expect &&
           s_.at(env, node).owner == graph::Graph::root;
  }

  Tree function_tree(const Value& function) {
    if (function.kind == Value::Kind::Case)
      s_.reporter_.fail(DiagCode::NotAFunction, "an enum's case has no graph",
                        "quote a function that builds it");
    std::vector<std::string> parameters;
    if (function.kind == Value::Kind::Builtin) {
      const graph::OpInfo& row = info(function.op);
      for (int k = 0; k < row.min_operands; ++k) parameters.emplace_back(1, static_cast<char>('a' + k));
      return forwarder(std::string(row.spelling), parameters);
    }
    Env& env = *function.env;
    if (!is_standard(env, function.node)) return copy(env, function.node);
    for (const NodeIndex index : s_.at(env, function.node).members) {
      if (s_.at(env, index).inputs.empty()) parameters.push_back(s_.at(env, index).name);
    }
    return forwarder(standard_name(env, function.node), parameters);
  }

  Tree copy(Env& env, NodeIndex top) {
    ir::check_stack();
    const graph::Graph& graph = s_.project_[env.module].graph;
    const std::vector<NodeIndex> nodes = graph::preorder(graph, top);
    const std::set<NodeIndex> inside(nodes.begin(), nodes.end());
    return quoting::tree_of(graph, top, [&](const quoting::Reference& reference) {
      return inside.contains(reference.definition) ? quoting::written(graph, reference)
                                                   : outer_name(env, reference);
    });
  }

  std::string outer_name(Env& env, const quoting::Reference& reference) {
    const Node& node = s_.at(env, reference.definition);
    if (node.kind == NodeKind::Use) return member_name(env, reference);
    if (is_standard(env, reference.definition)) return standard_name(env, reference.definition);
    Thunk& thunk = s_.member(env, reference.definition);
    if (env.module != Project::main && node.owner == graph::Graph::root) return define_qualified(thunk);
    return define(thunk, graph::written_name(node), false);
  }

  /// Another module may name it too, in a scope that hides its own name. So `shapes.area` is `shapes_area`.
  std::string define_qualified(Thunk& thunk) {
    const std::string& name = graph::written_name(s_.at(*thunk.env, thunk.node));
    const std::string wish = fmt::format("{}_{}", s_.project_[thunk.env->module].name, name);
    return define(thunk, syntax::is_name(wish) ? wish : "module_" + name, true);
  }

  /// The standard library is named, and not copied.
  std::string standard_name(const Env& env, NodeIndex definition) {
    const std::string& name = s_.at(env, definition).name;
    if (env.module == Project::prelude) return name;
    return use(&s_.project_[env.module], env.module, s_.project_[env.module].name, true) + "." + name;
  }

  std::string member_name(Env& env, const quoting::Reference& reference) {
    const Node& node = s_.at(env, reference.definition);
    const auto used = s_.project_[env.module].uses.find(reference.definition);
    if (used == s_.project_[env.module].uses.end()) throw Failed{};
    if (reference.member.empty()) {
      s_.reporter_.fail(DiagCode::NotAValue, "a quoted function cannot pass a module on",
                        fmt::format("name something in it, as in `{}.name`", node.name));
    }
    if (s_.project_[used->second].standard)
      return fmt::format("{}.{}", use(&node, used->second, node.name, false), reference.member);
    Env& module = s_.envs_[ir::index_of(used->second)];
    const ModuleNames& theirs = s_.names(module);
    const auto& table =
        !reference.as_type && theirs.values.contains(reference.member) ? theirs.values : theirs.types;
    const auto found = table.find(reference.member);
    if (found == table.end()) throw Failed{};
    return define_qualified(s_.member(module, found->second));
  }

  std::string use(const void* key, ModuleId module, const std::string& wish, bool is_new) {
    const auto [known, added] = names_.try_emplace(key);
    if (!added) return known->second;
    known->second = free_name(wish, is_new);
    Tree tree{"use", s_.project_[module].key};
    if (known->second != s_.project_[module].name) tree.inputs.push_back({"name", known->second});
    definitions_.insert(definitions_.begin(), std::move(tree));
    return known->second;
  }

  std::string define(Thunk& thunk, const std::string& wish, bool is_new) {
    const auto [known, added] = names_.try_emplace(&thunk);
    if (!added) return known->second;
    known->second = free_name(wish, is_new);
    Tree tree = definition_of(thunk, wish);
    tree.name = known->second;
    definitions_.push_back(std::move(tree));
    return known->second;
  }

  /// Functions, types and the constants of a module are copied. Anything else gives its value on this tick.
  Tree definition_of(Thunk& thunk, const std::string& name) {
    const Node& node = s_.at(*thunk.env, thunk.node);
    if (node.kind == NodeKind::Function || node.kind == NodeKind::TypeAlias)
      return copy(*thunk.env, thunk.node);
    const Signal forced = s_.force(thunk);
    if (forced.value->is_callable()) return {"fn", "", function_tree(*forced.value).inputs};
    const Signal signal = s_.data(forced);
    if (node.kind == NodeKind::Let && node.owner == graph::Graph::root &&
        s_.b_[signal.presence.node].timeless && is_timeless(signal.value)) {
      return copy(*thunk.env, thunk.node);
    }
    signals_.push_back(signal);
    if (signal.value->is_constant_literal()) return {"let", "", {tree_of_literal(*signal.value)}};
    const Value* value = s_.values_.settle(signal.value);
    std::optional<Tree> type = tree_of_type(*value->shape->type);
    if (!type) {
      s_.reporter_.fail(
          DiagCode::NotConstant,
          fmt::format("a quoted function cannot capture `{}`, which is {}", name, describe(*value->shape)),
          "make it a parameter: only numbers, texts, and records and arrays of them are captured");
    }
    captured_.emplace_back(fmt::format("c{}", captured_.size()), value);
    return {"let", "", {std::move(*type), {"captured", captured_.back().first}}};
  }

  bool is_timeless(const Value* value) {
    if (value->is_constant_literal()) return true;
    if (value->kind == Value::Kind::Record)
      return std::ranges::all_of(value->fields, [&](const Value* field) { return is_timeless(field); });
    return std::ranges::all_of(s_.values_.leaves(value),
                               [&](ir::NodeId leaf) { return s_.b_[leaf].timeless; });
  }

  /// All copies stand in one scope. A name that the text already uses for a definition is hidden from none of
  /// its users there; one that `is_new` must be written nowhere.
  std::string free_name(const std::string& wish, bool is_new) {
    const ModuleNames& prelude = s_.names_[ir::index_of(Project::prelude)];
    for (int count = 1;; ++count) {
      const std::string name = count == 1 ? wish : fmt::format("{}_{}", wish, count);
      if (prelude.values.contains(name) || prelude.types.contains(name) || graph::find_builtin(name, false))
        continue;
      if ((is_new || count > 1) && is_written(name)) continue;
      if (taken_.insert(name).second) return name;
    }
  }

  [[nodiscard]] bool is_written(const std::string& name) const {
    return std::ranges::any_of(s_.project_.modules, [&](const Module& module) {
      return std::ranges::any_of(module.graph.nodes, [&](const Node& node) {
        return node.kind != NodeKind::Use && node.kind != NodeKind::Field &&
               graph::written_name(node) == name;
      });
    });
  }

  Specializer& s_;
  std::vector<Tree> definitions_;
  std::map<const void*, std::string> names_;  ///< By the thunk, `Use` or module that was defined.
  std::set<std::string> taken_;
  NamedValues captured_;
  Signals signals_;  ///< Of all that is captured.
};

Signal Specializer::quotation(const Value& function) {
  try {
    return Quoter(*this).run(function);
  } catch (const Error& error) {
    reporter_.fail(DiagCode::Limit, fmt::format("this function cannot be quoted: {}", error.what()),
                   "split its longest expression with `let`s");
  }
}

}  // namespace toco::specialize

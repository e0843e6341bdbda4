#include "compiler/specialize/names.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "compiler/graph/walk.h"
#include "compiler/ir/deep_stack.h"
#include "compiler/specialize/recursion.h"
#include "compiler/specialize/reporter.h"
#include "compiler/text/words.h"
#include "stdlib/embedded.h"

namespace toco::specialize {
namespace {

using graph::Graph;
using graph::Node;
using graph::NodeIndex;
using graph::NodeKind;
using syntax::type_names;

/// What other languages call our types and functions.
const std::map<std::string_view, std::string_view> foreign_names = {
    {"float", "f32"}, {"double", "f64"},  {"int", "i32"},     {"uint", "u32"},     {"long", "i64"},
    {"byte", "u8"},   {"string", "text"}, {"str", "text"},    {"boolean", "bool"}, {"number", "f32"},
    {"lerp", "mix"},  {"True", "true"},   {"False", "false"},
};

/// Searching for near names takes time in proportion to the module, so only this many errors get one.
constexpr std::size_t max_suggestions = 100;

template <class Map>
void add_keys(std::vector<std::string>& names, const Map& map) {
  for (const auto& entry : map) names.push_back(entry.first);
}

ModuleNames index_module(const Module& module, bool is_prelude) {
  const Graph& graph = module.graph;
  ModuleNames names;
  names.positions.resize(graph.nodes.size());
  for (const Node& node : graph.nodes) {
    if (const auto placed = graph.placements.find(node.id);
        placed != graph.placements.end() && placed->second.bypassed)
      names.bypassed.insert(static_cast<NodeIndex>(&node - graph.nodes.data()));
    for (std::uint32_t k = 0; k < node.members.size(); ++k)
      names.positions[ir::index_of(node.members[k])] = k;
  }
  for (const NodeIndex index : graph[Graph::root].members) {
    const Node& node = graph[index];
    if (node.name.empty() || (is_prelude && node.name.starts_with('_'))) continue;
    if (node.kind == NodeKind::Let || node.kind == NodeKind::Function) names.values.emplace(node.name, index);
    if (node.kind == NodeKind::TypeAlias) names.types.emplace(node.name, index);
  }
  names.recursive = find_recursion(graph);
  return names;
}

class NameChecker {
 public:
  NameChecker(const Project& project, ModuleId id, std::vector<ModuleNames>& all, Diagnostics& diagnostics,
              bool parsed_whole)
      : project_(project),
        id_(id),
        graph_(project[id].graph),
        all_(all),
        names_(all[ir::index_of(id)]),
        diagnostics_(diagnostics),
        parsed_whole_(parsed_whole),
        used_(graph_.nodes.size()) {}

  void run() {
    walk(Graph::root);
    if (id_ == Project::main && !has_errors(diagnostics_)) warn_of_unused();
  }

 private:
  void report(NodeIndex index, DiagCode code, std::string message, std::string fix,
              std::vector<Note> notes = {}) {
    if (!is_warning(code)) names_.faulty.insert(index);
    diagnostics_.push_back({code, place(index), std::move(message), std::move(fix), std::move(notes)});
  }
  [[nodiscard]] Place place(NodeIndex index) const { return {id_, graph_[index].location, index}; }
  [[nodiscard]] const ModuleNames& prelude() const { return all_[ir::index_of(Project::prelude)]; }

  void follow(const graph::Wire& wire) {
    const NodeKind kind = graph_[wire.from].kind;
    if (defines_value(kind) || kind == NodeKind::TypeAlias) {
      used_[ir::index_of(wire.from)] = true;
    } else {
      walk(wire.from);
    }
  }

  void walk(NodeIndex index) {
    ir::check_stack();
    const Node& node = graph_[index];
    if (node.kind == NodeKind::Next) {
      check_next(index);
      return follow(node.inputs[0]);
    }
    if (node.kind == NodeKind::Field && names_prelude_type(node.inputs[0].from)) return;
    check(index);
    scopes_.push_back(index);
    if (node.type) follow(*node.type);
    for (const graph::Wire& wire : node.inputs) follow(wire);
    for (const NodeIndex member : node.members) walk(member);
    scopes_.pop_back();
  }

  [[nodiscard]] bool names_prelude_type(NodeIndex index) const {
    return graph_[index].kind == NodeKind::Name && prelude().types.contains(graph_[index].name);
  }

  void check(NodeIndex index) {
    const Node& node = graph_[index];
    if (node.kind == NodeKind::Name) check_name(index);
    if (node.kind == NodeKind::TypeName) check_type_name(index);
    if (node.kind == NodeKind::Field) check_member(index);
    if (node.kind == NodeKind::Block) check_block(index);
    if (node.kind == NodeKind::Hole && parsed_whole_) {
      report(index, DiagCode::Hole, "this socket is not wired", "replace the `?` with a value");
    }
    if (node.kind == NodeKind::Expect && !in_test()) {
      report(index, DiagCode::Misplaced, "`expect` stands only in a test",
             "put it in `test \"name\" { ... }`");
    }
    const bool is_port = node.kind == NodeKind::Input || node.kind == NodeKind::Output;
    if (is_port && node.owner == Graph::root && node.name == "tick") {
      report(index, DiagCode::Misplaced, "no port may be named `tick`: every line of JSON has that key",
             "choose another name, as in `out now = tick`");
    }
    if (node.kind == NodeKind::Input && node.flag && !node.inputs.empty()) {
      report(index, DiagCode::Misplaced, "an event has no default: it is absent until it arrives",
             fmt::format("remove the default, and write `{} else ...` where it is read", node.name));
    }
  }

  [[nodiscard]] bool in_test() const {
    return std::ranges::any_of(scopes_,
                               [&](NodeIndex scope) { return graph_[scope].kind == NodeKind::Test; });
  }

  [[nodiscard]] std::string fix_for(std::string_view name, bool as_type) const {
    if (const auto foreign = foreign_names.find(name); foreign != foreign_names.end()) {
      return fmt::format("did you mean `{}`?", foreign->second);
    }
    if (diagnostics_.size() > max_suggestions) return {};
    std::vector<std::string> known;
    if (as_type) {
      known.assign(type_names.begin(), type_names.end());
      add_keys(known, names_.types);
      add_keys(known, prelude().types);
      return suggest(name, known, "the built-in types are bool, u8, i32, u32, i64, u64, f32, f64 and text");
    }
    for (const NodeIndex scope : scopes_) {
      for (const NodeIndex member : graph_[scope].members) {
        const Node& node = graph_[member];
        if (defines_value(node.kind)) known.push_back(node.name);
        if (node.kind == NodeKind::Output && node.name == name && std::ranges::count(scopes_, member) == 0) {
          return fmt::format("an output cannot be read: write `let {0} = ...` and `out {0}`", name);
        }
      }
    }
    for (const auto& [use, module] : project_[id_].uses) {
      if (all_[ir::index_of(module)].values.contains(name))
        return fmt::format("did you mean `{}.{}`?", graph_[use].name, name);
    }
    add_keys(known, prelude().values);
    for (const graph::OpInfo& row : graph::op_table) {
      if (graph::find_builtin(row.spelling, false)) known.emplace_back(row.spelling);
    }
    return suggest(name, known, fmt::format("define it with `let {} = ...`", name));
  }

  static bool is_standard_module(const std::string& name) {
    const std::string key = "std." + name;
    return std::ranges::count(embedded_modules(), std::string_view(key), &EmbeddedModule::key) > 0;
  }

  /// Whether a name stands before a dot, and is that of a standard module.
  [[nodiscard]] bool lacks_its_use(NodeIndex index) const {
    if (diagnostics_.size() > max_suggestions) return false;
    if (!is_standard_module(graph_[index].name)) return false;
    return std::ranges::any_of(graph_.nodes, [&](const Node& node) {
      return (node.kind == NodeKind::Field || node.kind == NodeKind::TypeName) && !node.inputs.empty() &&
             node.inputs[0].from == index;
    });
  }

  void check_name(NodeIndex index) {
    const std::string& name = graph_[index].name;
    if (prelude().values.contains(name) || graph::find_builtin(name, id_ == Project::prelude)) return;
    report(index, DiagCode::UnknownName, fmt::format("`{}` is not defined", name),
           lacks_its_use(index) ? fmt::format("add `use std.{}`", name) : fix_for(name, false));
  }

  /// The module that a wire comes from, if it is a `Use` that was found.
  [[nodiscard]] std::optional<ModuleId> module_of(const graph::Wire& wire) const {
    const auto found = project_[id_].uses.find(wire.from);
    return found == project_[id_].uses.end() ? std::nullopt : std::optional(found->second);
  }

  void check_type_name(NodeIndex index) {
    const Node& node = graph_[index];
    if (node.inputs.empty()) {
      if (builtin_type(node.name) || prelude().types.contains(node.name)) return;
      const std::string module = node.name.substr(0, node.name.find('.'));
      return report(index, DiagCode::UnknownType, fmt::format("there is no type `{}`", node.name),
                    module != node.name && is_standard_module(module)
                        ? fmt::format("add `use std.{}`", module)
                        : fix_for(node.name, true));
    }
    const Node& qualifier = graph_[node.inputs[0].from];
    const std::optional<ModuleId> module = module_of(node.inputs[0]);
    if (module && all_[ir::index_of(*module)].types.contains(node.name)) return;
    if (!module && (qualifier.kind == NodeKind::Use || qualifier.kind == NodeKind::Name)) {
      names_.faulty.insert(index);
      return;
    }
    std::vector<std::string> known;
    if (module) add_keys(known, all_[ir::index_of(*module)].types);
    report(index, DiagCode::UnknownType, fmt::format("`{}` has no type `{}`", qualifier.name, node.name),
           module ? suggest(node.name, known, "its types are " + quoted_list(known))
                  : "only modules hold types");
  }

  void check_member(NodeIndex index) {
    const Node& node = graph_[index];
    const std::optional<ModuleId> module = module_of(node.inputs[0]);
    if (!module) return;
    const ModuleNames& theirs = all_[ir::index_of(*module)];
    if (theirs.values.contains(node.name) || theirs.types.contains(node.name)) return;
    std::vector<std::string> known;
    add_keys(known, theirs.values);
    add_keys(known, theirs.types);
    std::string fix = suggest(node.name, known, "it has " + quoted_list(known));
    const Graph& other = project_[*module].graph;
    for (const NodeIndex member : other[Graph::root].members) {
      if (other[member].name == node.name && other[member].kind != NodeKind::Use) {
        fix = "a module's states and ports cannot be named from another file: give it a `let` there";
      }
    }
    report(index, DiagCode::UnknownName,
           fmt::format("the module `{}` has no function, let or type `{}`", graph_[node.inputs[0].from].name,
                       node.name),
           fix);
  }

  void check_next(NodeIndex index) {
    const Node& node = graph_[index];
    const NodeIndex target = node.inputs[1].from;
    const Node& state = graph_[target];
    if (state.kind == NodeKind::State && state.owner == node.owner) {
      const auto [first, added] = names_.next_of.emplace(target, index);
      if (added) return;
      return report(index, DiagCode::DuplicateNext, fmt::format("`{}` already has a `next`", state.name),
                    fmt::format("join them: `next {} = a when c else b when d`", state.name),
                    {{place(first->second), "the first one is here"}});
    }
    if (state.kind == NodeKind::State) {
      return report(index, DiagCode::NextWithoutState,
                    fmt::format("the `next` of `{}` must stand in the same block as the state", state.name),
                    "return the new value, and write the `next` beside the state",
                    {{place(target), "the state is here"}});
    }
    std::vector<std::string> states;
    for (const NodeIndex member : graph_[node.owner].members) {
      if (graph_[member].kind == NodeKind::State) states.push_back(graph_[member].name);
    }
    report(index, DiagCode::NextWithoutState,
           fmt::format("`{}` is not a state, so it has no `next`", state.name),
           suggest(state.name, states, fmt::format("define it with `state {} = ...`", state.name)));
  }

  void check_block(NodeIndex index) {
    std::vector<NodeIndex> returns;
    bool has_outs = false;
    for (const NodeIndex member : graph_[index].members) {
      if (graph_[member].kind == NodeKind::Return) returns.push_back(member);
      has_outs = has_outs || graph_[member].kind == NodeKind::Output;
    }
    if (returns.size() > 1) {
      report(returns[1], DiagCode::BlockResult, "a block has one `return`",
             "join them: `return a when c else b`");
    } else if (has_outs && !returns.empty()) {
      report(returns[0], DiagCode::BlockResult, "a block has one `return` or named `out`s, never both",
             "make this one an `out` too, or turn the `out`s into `let`s");
    } else if (!has_outs && returns.empty() && graph_[scopes_.back()].kind != NodeKind::Test) {
      if (parsed_whole_)
        report(index, DiagCode::BlockResult, "this block has no result",
               "end it with `return ...`, or give it `out`s");
    } else {
      return;
    }
    names_.faulty.insert(index);
  }

  void warn_of_unused() {
    for (std::uint32_t k = 0; k < graph_.nodes.size(); ++k) {
      const Node& node = graph_.nodes[k];
      const bool named =
          (defines_value(node.kind) && node.kind != NodeKind::Parameter) || node.kind == NodeKind::TypeAlias;
      if (!named || used_[k] || node.name.empty() || node.name.starts_with('_')) continue;
      if (node.kind == NodeKind::Use && has_outputs(NodeIndex{k})) continue;
      report(NodeIndex{k}, DiagCode::Unused, fmt::format("`{}` is never used", node.name),
             fmt::format("remove it, or name it `_{}` to keep it", node.name));
    }
  }

  [[nodiscard]] bool has_outputs(NodeIndex use) const {
    const Graph& other = project_[project_[id_].uses.at(use)].graph;
    return std::ranges::any_of(other[Graph::root].members,
                               [&](NodeIndex member) { return other[member].kind == NodeKind::Output; });
  }

  const Project& project_;
  ModuleId id_;
  const Graph& graph_;
  const std::vector<ModuleNames>& all_;
  ModuleNames& names_;
  Diagnostics& diagnostics_;
  bool parsed_whole_;  // After a syntax error, holes and empty blocks are the parser's and not the user's.
  std::vector<bool> used_;
  std::vector<NodeIndex> scopes_;  // The nodes around the one being checked.
};

}  // namespace

std::optional<int> builtin_type(std::string_view name) {
  const auto* const found = std::ranges::find(type_names, name);
  return found == type_names.end() ? std::nullopt
                                   : std::optional(static_cast<int>(found - type_names.begin()));
}

std::vector<ModuleNames> check_names(const Project& project, Diagnostics& diagnostics) {
  const bool parsed_whole =
      std::ranges::none_of(diagnostics, [](const Diagnostic& d) { return d.code <= DiagCode::Limit; });
  std::vector<ModuleNames> all;
  for (const Module& module : project.modules) all.push_back(index_module(module, all.empty()));
  for (std::uint32_t k = 0; k < all.size(); ++k)
    NameChecker(project, ModuleId{k}, all, diagnostics, parsed_whole).run();
  return all;
}

}  // namespace toco::specialize

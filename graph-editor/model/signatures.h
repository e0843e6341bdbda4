// What names stand for across modules, and what calls take.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "graph-editor/model/cards.h"

namespace toco::editor {

/// A node of any module.
struct Definition {
  ModuleId module{};
  graph::NodeIndex node{};
  friend auto operator<=>(const Definition&, const Definition&) = default;
};

struct Signature {
  struct Parameter {
    std::string name;
    std::optional<std::string> fallback;  ///< Its default, as Toco.
    std::optional<NodeRef> node;
  };
  std::vector<Parameter> parameters;
  std::vector<std::string> outs;
  std::optional<NodeRef> function;  ///< None for a built-in.
  bool takes_more = false;
};

/// Answers for one module, and remembers. `project` must outlive it.
class Signatures {
 public:
  Signatures(const Project& project, ModuleId module) : project_(project), module_(module) {}

  const Cards& cards(ModuleId module);
  /// The definition that the node is, or that it names in the prelude or another module.
  std::optional<Definition> resolve(graph::NodeIndex node);
  const graph::Node& operator[](Definition at) const { return project_[at.module].graph[at.node]; }
  /// Whether it is `Shape.circle`.
  bool is_case(graph::NodeIndex node);
  /// It has no parameters if the callee is not known.
  Signature of_call(const graph::Node& call);

 private:
  std::optional<Definition> find(ModuleId module, std::string_view name);
  const Signature& of_function(Definition function);

  const Project& project_;
  ModuleId module_;
  std::map<ModuleId, Cards> cards_;
  std::map<ModuleId, std::unordered_map<std::string_view, graph::NodeIndex>> items_;
  std::map<Definition, Signature> functions_;
};

/// A type's node, as Toco.
std::string type_text(const graph::Graph& graph, graph::NodeIndex type);

}  // namespace toco::editor

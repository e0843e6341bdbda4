#pragma once

#include <deque>
#include <unordered_map>

#include "compiler/ir/builder.h"

namespace toco::ir {

/// Copies a function through a builder, from its results backward, so that dead nodes stay behind and the
/// rest is folded again. A pass overrides `visit` to replace some nodes.
class Rewriter {
 public:
  Rewriter(const Function& from, Builder& to);
  Rewriter(const Rewriter&) = delete;
  Rewriter& operator=(const Rewriter&) = delete;
  virtual ~Rewriter() = default;

  /// One copy of an old body. Fusion copies a body several times, with different arguments.
  struct Scope {
    BodyId old_body = root_body;
    Scope* parent = nullptr;
    BodyId context = root_body;  ///< The new body that the copy is part of.
    std::unordered_map<NodeId, NodeId> copies;
  };

  Scope& root() { return scopes_.front(); }

  /// Starts a copy of `old_body` whose parameters are `arguments`. `parent` holds the enclosing copies.
  Scope& enter(BodyId old_body, Scope& parent, BodyId context, std::span<const NodeId> arguments);

  /// The new node for `old`. A node of a body that `scope` holds no copy of stays itself, which lets a body
  /// be copied within its own function.
  NodeId rewrite(NodeId old, Scope& scope);
  Nodes rewrite(std::span<const NodeId> old, Scope& scope);

  /// Copies the parameters and results of the whole function.
  void run();

 protected:
  /// Makes the new node for `old`, whose own body `scope` is a copy of.
  virtual NodeId visit(NodeId old, Scope& scope) { return copy(old, scope); }
  NodeId copy(NodeId old, Scope& scope);
  BodyId copy_body(BodyId old, Scope& scope);
  /// The copy of `old_body` that `scope` is or lies in, or null.
  static Scope* find(BodyId old_body, Scope& scope);

  const Function& from_;
  Builder& to_;

 private:
  std::deque<Scope> scopes_;
};

/// Runs a `Rewriter` of the class `Pass` on a function of the module, and puts the result in its place.
template <class Pass, class... Arguments>
void rewrite_function(Module& module, FunctionId id, Arguments&&... arguments) {
  Function result;
  result.name = module.functions[id].name;
  result.cache_offset = module.functions[id].cache_offset;
  Builder builder(module, result);
  Pass(module.functions[id], builder, std::forward<Arguments>(arguments)...).run();
  module.functions[id] = std::move(result);
}

}  // namespace toco::ir

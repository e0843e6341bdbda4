// The inside of an `Inspector`: a trace, and the ways to find things in it.
#pragma once

#include <mutex>

#include "compiler/inspect/inspector.h"
#include "compiler/specialize/trace.h"

namespace toco {

struct Inspector::Parts {
  using Trace = specialize::Trace;

  /// A body that runs a function.
  struct Kernel {
    ir::NodeId node = ir::no_node;
    LevelId level{};
    NodeRef operation;
  };

  /// Null if the project has errors.
  static std::unique_ptr<Parts> make(std::shared_ptr<const Project> project, Trace trace);

  /// The index of the focused call of a function, if it is called.
  [[nodiscard]] std::optional<std::size_t> focused_call(NodeRef function, const Focus& focus) const;
  [[nodiscard]] std::vector<std::size_t> candidates(NodeRef function, const Focus& focus) const;
  /// The focused call that a node is in, if it has a value in any.
  [[nodiscard]] std::optional<std::size_t> call_around(NodeRef node, const Focus& focus) const;
  [[nodiscard]] NodeRef node_of(ir::OriginId origin) const;
  [[nodiscard]] std::vector<NodeRef> path_to(ir::OriginId call) const;
  /// With no items in its focus.
  [[nodiscard]] Site site_of(ir::OriginId origin) const;
  /// The same project with tagged drawing commands, or null if it does not use `std.draw`.
  [[nodiscard]] std::shared_ptr<const Inspector> tagging() const;

  std::shared_ptr<const Project> project;
  Trace trace;
  ir::Module module;
  std::vector<CallId> call_ids;
  std::map<NodeRef, std::vector<std::size_t>> calls_by_function;
  std::multimap<ir::OriginId, std::size_t> calls_by_origin;
  std::map<ir::BodyId, Kernel> kernels;

 private:
  void index();

  mutable std::once_flag tagging_made_;
  mutable std::shared_ptr<const Inspector> tagging_;
};

}  // namespace toco

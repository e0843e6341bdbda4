#pragma once

#include "compiler/schedule/conditions.h"

namespace toco::schedule {

/// One reason to compute a node.
struct Need {
  static constexpr std::size_t captured = ~std::size_t{0};

  ir::NodeId node{};
  Bdd when = Bdd::False;     ///< The user's demand and the condition on this wire.
  std::size_t position = 0;  ///< Which operand or result it is, or `captured` for one that a body reads.
};

/// When each node is needed, given that its body runs.
///
/// Demand goes backward from the sinks. It may mention only variables that come before the node in `order`;
/// the others are quantified away, because exact demand can be circular.
class Demand {
 public:
  Demand(const ir::Module& module, const ir::Function& function, const ir::Usage& usage,
         Conditions& conditions);

  [[nodiscard]] Bdd of(ir::NodeId id) const { return demand_[id]; }
  /// A body's nodes, but for ambient ones, with every condition before what it guards.
  [[nodiscard]] const ir::Nodes& order(ir::BodyId body) const { return order_[body]; }
  [[nodiscard]] std::size_t position(ir::NodeId id) const { return position_[id]; }
  /// Whether a variable has been computed by the time that a node is.
  [[nodiscard]] bool precedes(ir::NodeId variable, ir::NodeId id) const;

  /// The values that a node reads. The condition of a `Write` is not among them: it is the demand.
  [[nodiscard]] const std::vector<Need>& needs(ir::NodeId id) const { return needs_[id]; }
  /// The results that a body hands over.
  [[nodiscard]] const std::vector<Need>& yields(ir::BodyId body) const { return yields_[body]; }

 private:
  using Captured = std::map<ir::NodeId, Bdd>;

  void enumerate(ir::NodeId id);
  Bdd wire_condition(const ir::Node& node, std::size_t position);
  Captured propagate(ir::BodyId body);
  template <class Keep>
  Bdd widen(Bdd a, Keep keep);

  const ir::Module& module_;
  const ir::Function& function_;
  const ir::Usage& usage_;
  Conditions& conditions_;
  ir::Facts<ir::NodeId, Bdd> demand_;
  ir::Facts<ir::NodeId, std::size_t> position_;  // From 1.
  ir::Facts<ir::BodyId, ir::Nodes> order_;
  ir::Facts<ir::NodeId, std::vector<Need>> needs_;
  ir::Facts<ir::BodyId, std::vector<Need>> yields_;
  std::size_t count_ = 0;
};

}  // namespace toco::schedule

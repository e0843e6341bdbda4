// The order in which a function's nodes run, the conditions under which they do, and who owns each array.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "compiler/ir/ir.h"

namespace toco::schedule {

enum class RegionId : std::uint32_t {};

/// One node of a decision diagram. A target is 0 (false), 1 (true), or 2 plus an earlier decision's index.
struct Decision {
  ir::NodeId variable{};
  std::vector<std::pair<Word, std::size_t>> cases;  ///< A value of the variable, and its target.
  std::size_t otherwise = 0;
};

struct Arm {
  Word value = 0;
  RegionId region{};
};

struct Step {
  enum class Kind : std::uint8_t {
    Compute,  ///< Runs `node`. A tuple also defines its `Result`s.
    Branch,   ///< Runs the arm for the value of `node`, a bool or an integer, or else of `formula`.
    Yield,    ///< Hands over the results of the body.
    Drop,     ///< Releases the array that `node` holds, if it still does.
  };

  Kind kind = Kind::Compute;
  ir::NodeId node = ir::no_node;
  std::vector<Decision> formula;  ///< Its last decision is its value.
  std::vector<Arm> arms;
  ir::Nodes exports;  ///< Values from inside the arms that later steps read. They are zero if not computed.
  /// By operand, or by result for a `Yield`: the array is not needed again, and may be taken from its node.
  std::vector<bool> moves;
  ir::Nodes spares;  ///< For each array of a `Generate`: an array that it may overwrite, or `no_node`.
};

struct Region {
  std::vector<Step> steps;
};

/// An update that cannot be done in place.
struct Copy {
  ir::NodeId update{};
  ir::NodeId array{};
  ir::NodeId reader = ir::no_node;  ///< What still needs the old array; none if the array is not ours.
};

/// A node that no step computes is not needed, and reads as zero.
struct Schedule {
  ir::Table<RegionId, Region> regions;
  std::map<ir::BodyId, RegionId> bodies;
  std::map<ir::BodyId, ir::Nodes>
      captures;                             ///< The nodes from outside, but for constants, that a body reads.
  std::map<ir::NodeId, ir::Nodes> results;  ///< The `Result`s of each tuple that are read.
  ir::Nodes early_reads;                    ///< `Read`s that are used after their word is written.
  std::vector<Copy> copies;
};

/// Whether a node holds a reference of its own, which a step takes or drops. Other arrays are borrowed.
bool is_owner(const ir::Function& function, ir::NodeId id);

struct Budget {
  int total_nodes =
      1'000'000;            ///< For all the BDDs of a function. Past it, scheduling starts again, coarser.
  int formula_nodes = 128;  ///< Past it, a condition becomes a plain bool and a demand is widened.
};

/// Schedules a function and verifies the result. Needs `ir::on_deep_stack`.
Schedule plan(const ir::Module& module, const ir::Function& function, Budget budget = {});

constexpr int always_demanded = 1;

/// For each node, a number that is the same for nodes of one body that are needed on the same ticks.
ir::Facts<ir::NodeId, int> demand_classes(const ir::Module& module, const ir::Function& function);

}  // namespace toco::schedule

// A way through the IR, told as the wires that the user drew.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "compiler/graph/project.h"
#include "compiler/ir/ir.h"

namespace toco::specialize {

/// How an input or a state reaches a state.
struct Way {
  Place source;                ///< Its `in` or `state`.
  ir::OriginId source_call{};  ///< The call that holds it, if any.
  std::string source_name;
  std::vector<ir::OriginId> through;  ///< Of the IR nodes between, in order.
  ir::OriginId state{};
  std::string state_name;
  bool initial = false;  ///< It reaches the initial value, and not the `next`.
};

class WayFinder {
 public:
  /// Both must outlive it.
  WayFinder(const Project& project, const ir::Module& module) : project_(project), module_(module) {}

  /// The source, each of the user's definitions on the way, and the state. The middle of a long way is left
  /// out.
  std::vector<Note> tell(const Way& way);

 private:
  using Goal = std::function<bool(graph::NodeIndex)>;

  [[nodiscard]] Place user_place(const Place& place, ir::OriginId call) const;
  [[nodiscard]] Place end_of(const Way& way) const;
  [[nodiscard]] std::vector<Place> wire_back(const Place& to, const Goal& is_start) const;
  [[nodiscard]] std::vector<Place> fill_in(const Place& source, const std::vector<ir::Origin>& stops) const;
  const graph::Node& definition_of(const Place& place);

  const Project& project_;
  const ir::Module& module_;
  std::map<ModuleId, std::vector<graph::NodeIndex>> parents_;
};

}  // namespace toco::specialize

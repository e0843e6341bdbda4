#include "compiler/passes/updates.h"

#include <algorithm>

namespace toco::passes {

using ir::NodeId;
using ir::Op;

std::set<NodeId> arrays_read(const ir::Function& function, const ir::Usage& usage, ir::BodyId body) {
  std::set<NodeId> arrays;
  for (const NodeId id : usage.members[body]) {
    for (const ir::BodyId inner : function[id].bodies()) arrays.merge(arrays_read(function, usage, inner));
    for (const NodeId operand : function[id].operands) {
      if (function[operand].is_ref()) arrays.insert(operand);
    }
  }
  std::erase_if(arrays, [&](NodeId array) { return function[array].scope == body; });
  return arrays;
}

bool is_updated_by(const ir::Function& function, const ir::Usage& usage, const std::set<NodeId>& arrays,
                   NodeId reader) {
  return std::ranges::any_of(arrays, [&](NodeId array) {
    NodeId last = reader;
    while (function[last].scope != function[array].scope && function[last].scope != ir::root_body) {
      last = usage.kernel_of[function[last].scope];
    }
    return std::ranges::any_of(usage.users[array], [&](NodeId id) {
      if (id > last) return false;
      const ir::Node& user = function[id];
      if (user.op == Op::Set || user.op == Op::Concat) return user.operands[0] == array;
      return user.op == Op::Loop || user.op == Op::Scan || user.op == Op::Select;
    });
  });
}

}  // namespace toco::passes

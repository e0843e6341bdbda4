#pragma once

#include <string>
#include <vector>

#include "compiler/graph/project.h"
#include "compiler/ir/ir.h"

namespace toco::schedule {

/// An update of an array that has to copy it.
struct CopyReport {
  ir::OriginId update{};
  ir::OriginId reader{};  ///< What still needs the old array, if that is the reason.
  std::string size;
  std::string reason;
};

/// These two need `ir::on_deep_stack`.
std::vector<CopyReport> list_copies(const Project& project, const ir::Module& module);
std::string describe_copies(const Project& project, const ir::Module& module);

}  // namespace toco::schedule

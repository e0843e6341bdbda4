#pragma once

#include <cstdint>
#include <memory>

#include "compiler/graph/project.h"
#include "compiler/inspect/survey.h"
#include "vm/store/value.h"

namespace toco::editor {

/// The program at one moment. It never changes, so threads share it.
struct Revision {
  /// Each module's `source` is its graph's text view, and its locations refer to that. A module keeps its
  /// `ModuleId` only while no `use` changes.
  Project project;
  Diagnostics diagnostics;  ///< Of loading it.
  store::Value value;       ///< Its `program_value`.
  /// Equal for revisions that differ only in positions, frames, comments and the like.
  std::uint64_t meaning = 0;
};

/// What the compiler made of a revision.
struct Analysis {
  std::shared_ptr<const Revision> revision;
  Survey survey;
  Diagnostics diagnostics;  ///< All of them. Each has a `Place::node`, unless it is of no node.
};

}  // namespace toco::editor

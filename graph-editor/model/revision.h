#pragma once

#include <cstdint>
#include <memory>

#include "compiler/graph/project_file.h"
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

/// The revision of a project whose graphs were edited, or that was just loaded. Texts, locations and `uses`
/// are made afresh, and a module that a new `use` names is read.
std::shared_ptr<const Revision> make_revision(Project project);
/// The same for the arguments of `load_edited`.
std::shared_ptr<const Revision> make_revision(std::vector<StoredModule> modules,
                                              const std::filesystem::path& file);

/// `Revision::meaning`, of any project whose nodes are in preorder.
std::uint64_t meaning_of(const Project& project);

/// Runs `survey`, which may take long.
Analysis analyse(std::shared_ptr<const Revision> revision);
/// What `analyse` would give for another revision of the same `meaning`, with no work for the compiler.
Analysis carry_over(const Analysis& analysis, std::shared_ptr<const Revision> revision);

}  // namespace toco::editor

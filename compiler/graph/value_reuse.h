// The values of a program that has changed little. They equal those of `to_value` and `program_value`, but
// share their unchanged definitions with an earlier value, so comparing and storing them is quick.
#pragma once

#include <functional>
#include <map>
#include <span>

#include "compiler/graph/project_file.h"
#include "compiler/graph/stretch.h"
#include "vm/store/value.h"

namespace toco {

/// `program_value`, with what `graph_value` gives for each module's graph.
store::Value program_value_with(const Project& project,
                                const std::function<store::Value(ModuleId)>& graph_value);

/// `like` is any `program_value`. Each definition is made and compared, unless `modules` starts with the
/// `modules_of` it: then only those are, that differ as graphs.
store::Value program_value_like(const Project& project, const store::Value& like,
                                std::span<const StoredModule> modules = {});

/// `earlier` is the value of a project with the same modules, which differs only in those stretches and in
/// the own nodes of their modules. Nothing else is looked at.
store::Value program_value_after(const Project& project, const store::Value& earlier,
                                 const std::map<ModuleId, graph::Stretch>& changes);

}  // namespace toco

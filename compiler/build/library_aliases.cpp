#include "compiler/build/library_aliases.h"

#include <algorithm>

namespace toco::build {

using graph::NodeKind;

std::vector<std::string> Aliases::of(const Type& type) {
  std::vector<std::string> names;
  const Module& prelude = project_[Project::prelude];
  for (const Module& module : project_.modules) {
    if (!module.standard) add_from(module, type, names);
  }
  add_from(prelude, type, names);
  if (!names.empty()) return names;
  for (const Module& module : project_.modules) {
    if (module.standard && &module != &prelude) add_from(module, type, names);
  }
  if (!names.empty()) names.resize(1);
  return names;
}

void Aliases::add_from(const Module& module, const Type& type, std::vector<std::string>& names) {
  const bool bare = &module == &project_[Project::main] || &module == &project_[Project::prelude];
  for (const graph::NodeIndex index : module.graph[graph::Graph::root].members) {
    const graph::Node& item = module.graph[index];
    if (item.kind != NodeKind::TypeAlias || (module.standard && item.name.starts_with('_'))) continue;
    if (spells(module, index, type)) names.push_back(bare ? item.name : module.name + '.' + item.name);
  }
}

bool Aliases::spells(const Module& module, graph::NodeIndex index, const Type& type) {
  const graph::Node& node = module.graph[index];
  if (node.kind == NodeKind::TypeName) return name_spells(module, node, type);
  if (node.kind == NodeKind::ArrayType) {
    return type.kind == TypeKind::Array && std::cmp_equal(node.number, type.rank) &&
           spells(module, node.inputs[0].from, *type.item);
  }
  if (node.kind == NodeKind::RecordType) {
    return type.kind == TypeKind::Record && type.fields.size() == node.inputs.size() &&
           std::ranges::all_of(node.inputs, [&](const graph::Wire& wire) {
             const Field* field = type.find(wire.label);
             return field != nullptr && spells(module, wire.from, *field->type);
           });
  }
  if (node.kind != NodeKind::TypeAlias || !node.type) return false;
  if (const graph::Node& body = module.graph[node.type->from]; body.kind == NodeKind::EnumType) {
    const auto name_of_case = [&](graph::NodeIndex each) { return module.graph[each].name; };
    return type.kind == TypeKind::Enum && type.name == node.name &&
           std::ranges::equal(body.members, type.fields, {}, name_of_case, &Field::name);
  }
  const auto [known, is_new] = known_.try_emplace({&node, &type}, false);
  if (is_new) known->second = spells(module, node.type->from, type);
  return known->second;
}

bool Aliases::name_spells(const Module& module, const graph::Node& name, const Type& type) {
  const auto used = name.inputs.empty() ? module.uses.end() : module.uses.find(name.inputs[0].from);
  const Module& home = project_[used != module.uses.end() ? used->second : Project::prelude];
  for (const graph::NodeIndex index : home.graph[graph::Graph::root].members) {
    const graph::Node& item = home.graph[index];
    if (item.kind == NodeKind::TypeAlias && item.name == name.name) return spells(home, index, type);
  }
  return type.kind != TypeKind::Record && type.kind != TypeKind::Array && to_string(type) == name.name;
}

}  // namespace toco::build

#include "compiler/graph/project_file.h"

#include "compiler/graph/stored_graph.h"
#include "compiler/graph/value_reuse.h"
#include "vm/store/page_check.h"
#include "vm/store/store.h"

namespace toco {
namespace {

using store::Item;
using store::Value;

Value module_value(const Project& project, const Module& module, Value graph) {
  std::vector<Item> uses;
  uses.reserve(module.uses.size());
  for (const auto& [node, used] : module.uses) {
    const auto id = static_cast<std::uint64_t>(module.graph[node].id);
    uses.push_back(
        {"", Value::cell({{"node", Value::natural(id)}, {"key", Value::text(project[used].key)}})});
  }
  return Value::cell({{"key", Value::text(module.key)},
                      {"name", Value::text(module.name)},
                      {"standard", Value::boolean(module.standard)},
                      {"uses", Value::cell(std::move(uses))},
                      {"graph", std::move(graph)}});
}

StoredModule module_of(const Value& value) {
  StoredModule module{.name = value.at("name").as_text(),
                      .key = value.at("key").as_text(),
                      .standard = value.at("standard").as_bool(),
                      .graph = graph::from_value(value.at("graph"))};
  for (const Item& use : value.at("uses").items()) {
    module.uses[graph::StableId{use.value.at("node").as_natural()}] = use.value.at("key").as_text();
  }
  return module;
}

}  // namespace

bool is_project_file(const std::filesystem::path& file) {
  return file.extension() == ".tocodb" || store::is_lmdb_file(file);
}

Value program_value(const Project& project) {
  return program_value_with(project, [&](ModuleId id) { return graph::to_value(project[id].graph); });
}

Value program_value_with(const Project& project, const std::function<Value(ModuleId)>& graph_value) {
  std::vector<Item> modules;
  for (auto k = static_cast<std::size_t>(Project::main); k < project.modules.size(); ++k)
    modules.push_back({"", module_value(project, project.modules[k], graph_value(static_cast<ModuleId>(k)))});
  return Value::cell({{"modules", Value::cell(std::move(modules))}});
}

std::vector<StoredModule> modules_of(const Value& program) {
  std::vector<StoredModule> modules;
  for (const Item& module : program.at("modules").items()) modules.push_back(module_of(module.value));
  if (modules.empty()) throw store::Damaged("it holds no program");
  return modules;
}

void write_project(const std::filesystem::path& file, const Project& project) {
  const Value program = program_value(project);
  store::Store::update(
      file, [&](store::Transaction& change) { change.set_root(main_branch, change.put(program)); });
}

std::vector<StoredModule> read_project(const std::filesystem::path& file) {
  std::vector<StoredModule> modules;
  store::Store(file, store::Store::Access::Read).read([&](const store::Transaction& view) {
    const std::optional<store::Hash> root = view.root(main_branch);
    if (!root) throw store::Damaged("it holds no program");
    modules = modules_of(view.get(*root));
  });
  return modules;
}

}  // namespace toco

#include "graph-editor/model/revision.h"

#include <cstring>
#include <span>

#include "compiler/graph/locate.h"
#include "compiler/graph/walk.h"
#include "compiler/text/load.h"
#include "vm/store/encoding.h"

namespace toco::editor {
namespace {

/// Writes out all that the compiler reads of some modules.
class Meaning {
 public:
  void add(const Module& module) {
    add(module.key);
    add_number(module.graph.nodes.size());
    for (const graph::Node& node : module.graph.nodes) add(node);
    for (const auto& [node, used] : module.uses) {
      add_number(node);
      add_number(used);
    }
    for (const auto& [id, placement] : module.graph.placements) {
      if (placement.bypassed) add_number(id);
    }
  }

  [[nodiscard]] std::uint64_t hash() const {
    std::uint64_t hash = 0;
    std::memcpy(&hash, store::hash_of(bytes_).data(), sizeof hash);
    return hash;
  }

 private:
  void add(const graph::Node& node) {
    add_number(node.kind);
    add_number(node.op);
    add_number(node.flag);
    add_number(node.id);
    add_number(node.number);
    add(node.name);
    add(node.text);
    add_number(node.type.has_value());
    add_number(node.inputs.size());
    add_number(node.members.size());
    graph::for_each_wire(node, [this](const graph::Wire& wire) {
      add_number(wire.from);
      add(wire.label);
    });
  }

  void add(const std::string& text) {
    add_number(text.size());
    bytes_ += text;
  }

  void add_number(auto number) { store::append_count(bytes_, static_cast<std::uint64_t>(number)); }

  std::string bytes_;
};

}  // namespace

std::uint64_t meaning_of(const Project& project) {
  Meaning meaning;
  for (const Module& module : std::span(project.modules).subspan(static_cast<std::size_t>(Project::main)))
    meaning.add(module);
  return meaning.hash();
}

std::shared_ptr<const Revision> make_revision(std::vector<StoredModule> modules,
                                              const std::filesystem::path& file) {
  auto revision = std::make_shared<Revision>();
  revision->project = load_edited(std::move(modules), revision->diagnostics, file);
  locate(revision->project, revision->diagnostics);
  revision->value = program_value(revision->project);
  revision->meaning = meaning_of(revision->project);
  return revision;
}

std::shared_ptr<const Revision> make_revision(Project project) {
  std::vector<StoredModule> modules;
  for (Module& module : std::span(project.modules).subspan(static_cast<std::size_t>(Project::main)))
    modules.push_back({module.name, module.key, module.standard, std::move(module.graph)});
  return make_revision(std::move(modules), project[Project::main].path);
}

}  // namespace toco::editor

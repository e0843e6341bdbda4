#pragma once

#include <filesystem>
#include <stdexcept>

#include "compiler/graph/walk.h"
#include "compiler/text/load.h"
#include "graph-editor/model/scene.h"

namespace toco::editor {

/// A program, and the scenes of its canvases.
class Sample {
 public:
  explicit Sample(const std::string& text) { revision_->project = load_source(text, revision_->diagnostics); }

  static Sample of_file(const std::filesystem::path& file) {
    Sample sample;
    sample.revision_->project = load_project(file, sample.revision_->diagnostics);
    return sample;
  }

  [[nodiscard]] const Revision& revision() const { return *revision_; }
  graph::Graph& graph() { return revision_->project.modules[1].graph; }
  [[nodiscard]] Cards cards() const { return {revision_->project, Project::main}; }

  /// The first definition of that name.
  graph::NodeIndex index(std::string_view name) {
    for (const graph::NodeIndex node : graph::preorder(graph())) {
      if (graph::is_member(graph()[node].kind) && graph::written_name(graph()[node]) == name) return node;
    }
    throw std::out_of_range(std::string(name));
  }
  StableId id(std::string_view name) { return graph()[index(name)].id; }
  graph::NodeIndex value(std::string_view name) { return graph()[index(name)].inputs[0].from; }

  void analyse() { analysis_ = editor::analyse(revision_); }

  [[nodiscard]] Scene scene(StableId canvas = {}) const {
    return build_scene(*revision_, {Project::main, canvas}, analysis_ ? &*analysis_ : nullptr,
                       estimate_width);
  }

  std::vector<StableId> canvases() {
    std::vector<StableId> all{{}};
    for (const graph::Node& node : graph().nodes) {
      if (node.kind == graph::NodeKind::Function || node.kind == graph::NodeKind::Test)
        all.push_back(node.id);
    }
    return all;
  }

  /// Gives every card of the scene its position in the graph.
  void fix(const Scene& scene) {
    for (const Box& box : scene.boxes) {
      graph::Placement& placement = graph().placements[box.id];
      (box.kind == CardKind::Result ? placement.result : placement.position) = box.position;
    }
  }

 private:
  Sample() = default;

  std::shared_ptr<Revision> revision_ = std::make_shared<Revision>();
  std::optional<Analysis> analysis_;
};

/// The examples, and the compiler's cases that have no errors.
inline std::vector<std::filesystem::path> sample_files() {
  std::vector<std::filesystem::path> files;
  for (const char* folder : {"examples", "tests/scene", "tests/compiler/cases/programs",
                             "tests/compiler/cases/language", "tests/compiler/cases/each"}) {
    for (const auto& entry :
         std::filesystem::directory_iterator(std::filesystem::path(TOCO_SOURCE_DIR) / folder)) {
      if (entry.path().extension() == ".toco") files.push_back(entry.path());
    }
  }
  std::ranges::sort(files);
  return files;
}

}  // namespace toco::editor

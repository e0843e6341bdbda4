#pragma once

#include <map>
#include <memory>
#include <string>
#include <utility>

#include "compiler/compile.h"
#include "compiler/graph/report.h"
#include "compiler/text/load.h"
#include "runtime/scene/scene_port.h"
#include "vm/assets/model.h"
#include "vm/error.h"
#include "vm/machine.h"

namespace toco::scene {

/// The compiled forms of assets, by path.
using Forms = std::map<std::string, std::string>;

class MemoryAsset final : public Asset {
 public:
  MemoryAsset(std::string path, std::string form) : Asset(std::move(path)), form_(std::move(form)) {}

  [[nodiscard]] std::string identity() const override { return path() + form_; }
  [[nodiscard]] std::string read() const override { return form_; }

 private:
  std::string form_;
};

/// A running program that uses the modules of a scene. Its assets are `forms`, and need no files.
struct Running {
  explicit Running(const std::string& source, const Forms& forms = {})
      : machine(build(source), {.threads = 1}) {
    for (const auto& [path, form] : forms) assets.push_back(std::make_shared<MemoryAsset>(path, form));
  }

  static std::shared_ptr<Program> build(const std::string& source) {
    Diagnostics diagnostics;
    const Project project = load_source(
        "use std.draw\nuse std.mesh\nuse std.post\nuse std.quat\nuse std.scene\nuse std.stage\n" + source,
        diagnostics, "main.toco");
    auto program = compile(project, {.backend = Backend::Interpreter}, diagnostics);
    if (program == nullptr) throw Error(render(project, diagnostics));
    return program;
  }

  [[nodiscard]] const OutputSlot& output() const { return machine.info().outputs.front(); }
  /// Runs a tick, and gives its one output.
  const Array* step() {
    machine.step();
    return as_array(*machine.read(output()));
  }

  Machine machine;
  Assets assets;
};

/// A white, unlit square from -0.5 to 0.5 that faces +z. Its second level of detail is one triangle, which
/// strays by 0.1. In one second, the animation "right" moves it by 1 along x, and "up" along y.
inline assets::ModelData square_model() {
  assets::ModelData model;
  for (const float y : {0.5F, -0.5F}) {
    for (const float x : {-0.5F, 0.5F}) {
      model.vertices.push_back({.position = {x, y, 0},
                                .normal = {0, 0, 1},
                                .uv = {x + 0.5F, 0.5F - y},
                                .weights = {255, 0, 0, 0}});
    }
  }
  model.indices = {0, 2, 1, 1, 2, 3};
  model.parts = {{.bounds = {{-1.5F, -1.5F, 0}, {1.5F, 1.5F, 0}},
                  .level_count = 2,
                  .levels = {{{0, 6, 0}, {0, 3, 0.1F}}}}};
  model.materials = {{.unlit = 1}};
  model.joints.resize(1);
  model.animations = {{model.add_name("right"), 1, 2, 0}, {model.add_name("up"), 1, 2, 2}};
  model.poses = {{}, {.position = {1, 0, 0}}, {}, {.position = {0, 1, 0}}};
  return model;
}

}  // namespace toco::scene

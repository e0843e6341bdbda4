// A program with its devices.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "compiler/compile.h"
#include "compiler/graph/report.h"
#include "compiler/text/load.h"
#include "runtime/devices.h"
#include "runtime/session.h"
#include "tests/runtime/process.h"
#include "vm/format.h"

namespace toco {

/// `project/` and `saves/` in a temporary folder are the program's.
class Rig {
 public:
  Rig() { std::filesystem::create_directory(project); }

  void start(const std::string& source, float dt = 1.0F / 60) {
    session.reset();
    machine = std::make_unique<Machine>(build(source).program, MachineOptions{.threads = 1, .dt = dt});
    session = std::make_unique<Session>(*machine, store::Value(), false, SessionOptions{.history = true});
    attach_devices(*session, options);
  }

  [[nodiscard]] Build build(const std::string& source) const {
    Diagnostics diagnostics;
    const Project loaded = load_source(source, diagnostics, project / "game.toco");
    const Build made{compile(loaded, {.backend = Backend::Interpreter}, diagnostics)};
    if (made.program == nullptr) throw Error(render(loaded, diagnostics));
    return made;
  }

  void run(int ticks) const {
    for (; ticks > 0; --ticks) session->step([](bool /*jumped*/) {});
  }

  /// An output of the last tick, as it prints.
  [[nodiscard]] std::string out(std::string_view name) const {
    const OutputSlot& slot = *machine->find_output(name);
    if (machine->read(slot) == nullptr) return "absent";
    std::string text;
    append_text(text, *slot.type, machine->read(slot));
    return text;
  }

  Sandbox sandbox;
  std::filesystem::path project = sandbox.folder / "project";
  std::filesystem::path saves = sandbox.folder / "saves";
  std::vector<std::string> warnings;
  DeviceOptions options{.files = FileAccess{project, saves},
                        .warn = [this](const std::string& message) { warnings.push_back(message); }};
  std::unique_ptr<Machine> machine;
  std::unique_ptr<Session> session;
};

}  // namespace toco

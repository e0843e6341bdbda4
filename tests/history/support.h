#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "compiler/compile.h"
#include "compiler/graph/report.h"
#include "compiler/text/load.h"
#include "vm/format.h"
#include "vm/json.h"
#include "vm/machine.h"
#include "vm/read_value.h"
#include "vm/state_hash.h"

namespace toco {

inline std::shared_ptr<Program> build(std::string source, Backend backend = Backend::Interpreter) {
  Diagnostics diagnostics;
  const Project project = load_source(std::move(source), diagnostics, "main.toco");
  auto program = compile(project, {.backend = backend, .cache = false}, diagnostics);
  if (program == nullptr) throw std::logic_error(render(project, diagnostics));
  return program;
}

inline void give(Machine& machine, std::string_view name, const std::string& json) {
  const InputSlot* input = machine.find_input(name);
  if (input == nullptr) throw std::logic_error("no input " + std::string(name));
  machine.set_input(*input, read_value(parse_json(json), *input->type, machine.heap(), name));
}

/// An output as the language prints it, or "absent".
inline std::string output(const Machine& machine, std::string_view name) {
  const OutputSlot* slot = machine.find_output(name);
  if (slot == nullptr) throw std::logic_error("no output " + std::string(name));
  if (machine.read(*slot) == nullptr) return "absent";
  std::string text;
  append_text(text, *slot->type, machine.read(*slot));
  return text;
}

inline std::uint64_t hash(const Machine& machine) { return StateHasher(machine).hash(); }

/// For a `Machine` or a `History`.
template <class Runner>
void run(Runner& runner, int ticks) {
  for (int k = 0; k < ticks; ++k) runner.step();
}

inline std::vector<std::string> messages(const StateChanges& changes) {
  std::vector<std::string> all;
  for (const StateChange& change : changes) all.push_back(change.message);
  return all;
}

template <class Thrown = Error, class Action>
std::string error_of(Action action) {
  try {
    action();
  } catch (const Thrown& error) {
    return error.what();
  }
  return "no error";
}

}  // namespace toco

#include "tests/fuzz/targets/programs.h"

#include "compiler/compile.h"
#include "compiler/text/load.h"
#include "tests/fuzz/target.h"
#include "vm/format.h"
#include "vm/state_hash.h"

namespace toco::fuzz {

std::string sample_source() { return source_file("tests/fuzz/seeds/sample.toco"); }

std::string sample_lines() { return source_file("tests/fuzz/seeds/sample.jsonl"); }

std::shared_ptr<Program> sample_program() {
  static const std::shared_ptr<Program> program = [] {
    Diagnostics diagnostics;
    return compile(load_source(sample_source(), diagnostics), {.backend = Backend::Interpreter}, diagnostics);
  }();
  require(program != nullptr, "the sample compiles");
  return program;
}

void step_and_read(Machine& machine) {
  machine.step();
  static_cast<void>(StateHasher(machine).hash());
  std::string text;
  for (const OutputSlot& output : machine.info().outputs) {
    if (const Word* leaves = machine.read(output)) append_json(text, *output.type, leaves);
  }
}

}  // namespace toco::fuzz

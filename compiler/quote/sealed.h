// Compiles code that a program gave. It is sealed off: it reaches no file, no asset and no module but `std`.
#pragma once

#include <functional>
#include <memory>
#include <set>
#include <string>

#include "compiler/graph/project.h"
#include "vm/program.h"

namespace toco::quoting {

/// Whether the project is such code.
bool is_sealed(const Project& project);

/// A module's text, and the lines that were added to it in order to call it.
struct Code {
  std::string source;
  std::string call;
  bool has_lines = true;  ///< The user has this text, or can print it, so an error may name a place in it.
};

/// A program, or else an error.
struct Compiled {
  std::shared_ptr<Program> program;
  std::set<std::string> needed_inputs;  ///< Those of its own module that have no default.
  std::string error;
};

/// The code's first error, or an empty text.
std::string check_sealed(const Code& code);

/// The machine code of what `make` gives, which may throw `Error`. The latest few hundred are kept by their
/// `key`, which must tell all that `make` depends on. Any thread may call it.
std::shared_ptr<const Compiled> compile_sealed(const std::string& key, const std::function<Code()>& make);

}  // namespace toco::quoting

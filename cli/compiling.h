// What the subcommands that compile a program share.
#pragma once

#include "cli/commands.h"
#include "compiler/compile.h"

namespace toco::cli {

/// The operand FILE, a program or a project.
Option program_operand(std::filesystem::path& file);

/// As `load_project`, but the file may also be a game that was built with its source.
Project load_program(const std::filesystem::path& file, Diagnostics& diagnostics);

Option simd_option(CompileOptions& options);

/// The rows for every command that compiles a program to run it.
Options compile_options(CompileOptions& options);

/// Prints errors and warnings, and gives the exit status that they call for.
int print_diagnostics(const Project& project, const Diagnostics& diagnostics);

}  // namespace toco::cli

// The subcommands of `toco`. Each returns its exit status: 0, or 1 for a faulty program or file.
// Each may also throw `Error`, which `main` prints.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "compiler/compile.h"
#include "graph-editor/ui/run_editor.h"
#include "suite/runner.h"
#include "vm/headless.h"
#include "vm/machine.h"

namespace toco::cli {

/// The options of `toco run` and `toco replay`; docs/command-line.md describes them.
struct RunOptions {
  std::filesystem::path file;  ///< The program to run, or the recording to replay.
  bool headless = false;
  std::optional<std::int32_t> ticks;
  std::optional<std::filesystem::path> input;
  std::optional<Print> print;
  bool hash = false;
  std::optional<std::filesystem::path> screenshot;
  std::optional<std::filesystem::path> profile;
  std::optional<std::filesystem::path> save;
  std::optional<std::filesystem::path> load;
  std::optional<std::filesystem::path> record;
  std::optional<bool> history;
  std::optional<std::int32_t> at;
  std::optional<std::filesystem::path> program;
  CompileOptions compile;
  MachineOptions machine;
};

/// The options of `toco test`; docs/testing.md describes them.
struct TestOptions {
  std::vector<std::filesystem::path> paths;
  bool update = false;
  bool picture = false;
  std::optional<std::filesystem::path> junit;
  std::string filter;
  int tolerance = suite::default_tolerance;
  std::optional<std::filesystem::path> add;
  std::optional<std::int32_t> from;
  std::optional<std::int32_t> to;
  std::string name;
  CompileOptions compile;
  MachineOptions machine;
};

/// Opens the node editor, and returns when its window is closed.
int edit_command(const editor::EditorOptions& options);

/// Writes a new program: a small game or, with `empty`, nothing yet.
int new_command(const std::filesystem::path& name, bool empty);

/// Compiles a program and runs it, in a window or headless.
int run_command(const RunOptions& options);

/// Plays a recording, in a window or headless.
int replay_command(const RunOptions& options);

/// Runs the tests in files and folders. It fails if one of them does.
int test_command(const TestOptions& options);

/// Reports the errors and warnings of each program.
int check_command(const std::vector<std::filesystem::path>& files);

/// Prints what one stage of the compiler makes of a program.
int explain_command(const std::filesystem::path& file, Stage stage, const CompileOptions& options);

/// Stores a text program, with the modules that it uses, in a project file.
int import_command(const std::filesystem::path& source, const std::filesystem::path& project);

/// Writes a project's program as text.
int export_command(const std::filesystem::path& project, const std::filesystem::path& target);

/// Rewrites each file in the standard layout or, with `check_only`, fails if one is not in it.
int fmt_command(const std::vector<std::filesystem::path>& files, bool check_only);

}  // namespace toco::cli

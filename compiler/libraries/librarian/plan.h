// Adding, updating and removing a library: first a plan, which changes nothing, and then carrying it out.
#pragma once

#include <filesystem>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "compiler/libraries/librarian/in_project.h"
#include "compiler/versions/diff.h"

namespace toco::libraries {

/// What a list of libraries shows of one.
struct Standing {
  std::string name;
  Pin pin;
  std::vector<std::string> modules;  ///< Their keys, without those of its own libraries.
  std::vector<std::string> used;     ///< The keys of those that the program has.
  std::vector<std::string> edited;   ///< As `Library::edited`.
};

/// `program` was loaded from its file, or is the editor's revision of that. So it is for all below, and they
/// throw `Error`.
std::vector<Standing> list(const Project& program);

/// The source, with the ref and the start of the commit if there are any.
std::string describe(const Origin& origin);

/// The start of its hash, as lists show it.
std::string short_hash(const Pin& pin);

/// What the user asks for.
struct Wish {
  std::string name;            ///< For a new library, empty if its source is to give it.
  std::string source;          ///< For an update, empty if it stays.
  std::string ref;             ///< The same.
  bool reset = false;          ///< An update replaces an edited copy even if the source has nothing new.
  std::filesystem::path base;  ///< The folder that a path in `source` is from, if not the current one.
};

struct Plan {
  std::string name;
  std::optional<Pin> before;     ///< None if it is being added.
  std::optional<Library> after;  ///< None if it is being removed.
  bool changes = true;           ///< False if it is up to date.
  /// Of an update: of the modules by meaning, and then of other files, whose module is the library's folder.
  std::vector<versions::Difference> differences;
  std::vector<std::string> edited;  ///< The files of the present copy that differ from its pin.
  std::vector<std::string> warnings;
  Project program;     ///< As it would be.
  Diagnostics breaks;  ///< The errors that it would have, and has not now.
  Values values;       ///< See `import_assets`.

  /// `Update the library 'shapes'`.
  [[nodiscard]] std::string title() const;
};

Plan plan_adding(const Project& program, const Wish& wish, const std::stop_token& stop = {});
Plan plan_update(const Project& program, const Wish& wish, const std::stop_token& stop = {});
Plan plan_removal(const Project& program, const std::string& name);

/// Does the slow part of `carry_out` ahead, for a caller that wants that to be quick. It changes no file.
void import_assets(Plan& plan);

/// Changes the program's file, or the folder beside it and its `project` if that exists. Edited files are
/// kept aside. Gives warnings.
std::vector<std::string> carry_out(const Plan& plan, const std::filesystem::path& project);

}  // namespace toco::libraries

// The versions and branches of one project, and all that can be done with them.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "compiler/versions/conflicts.h"
#include "compiler/versions/diff.h"
#include "compiler/versions/working_files.h"

namespace toco::versions {

/// Each command is one durable transaction, after which any text files and sources of assets are written. It
/// first keeps unnamed changes as an automatic version, if it would lose them. Everything throws `Error`.
class Repository {
 public:
  struct Place {
    std::filesystem::path project;
    std::optional<std::filesystem::path> text;  ///< The main file, if the program is worked on as text too.
    IsArt is_art;
    /// Assets whose files have changed since the project took its copies, as `asset/PATH` holds them.
    std::map<std::string, store::Value> fresh_assets;
  };

  /// What a command has done.
  struct Report {
    std::string summary;             ///< A sentence, with no full stop.
    std::vector<std::string> notes;  ///< Warnings.
    std::vector<Conflict> conflicts;
  };

  struct Overview {
    Head head;
    std::vector<Version> versions;  ///< As `history` gives them.
  };

  /// A version that changed a definition.
  struct Touch {
    std::optional<Version> version;  ///< None for the changes that no version has yet.
    std::vector<Difference> differences;
  };

  explicit Repository(Place place) : place_(std::move(place)) {}

  /// With `all`, the versions of every branch. A project that does not exist has none.
  [[nodiscard]] Overview overview(bool all) const;
  /// What is being worked on.
  [[nodiscard]] Content working() const;
  /// Of a version, by any name that `find_version` takes.
  [[nodiscard]] Content content(const std::string& version) const;
  /// The changes to the definitions of that name, the newest first. It follows them through renamings, and
  /// shows what a merge has brought as the merge's own.
  [[nodiscard]] std::vector<Touch> history_of(const std::string& definition) const;

  /// Makes a version of what is being worked on. That also ends a merge, and so is refused while there are
  /// conflicts.
  Report commit(const std::string& name);
  /// Starts a branch and switches to it. Without `from`, it goes on with what is being worked on.
  Report start_branch(const std::string& name, const std::optional<std::string>& from = {});
  Report switch_branch(const std::string& name);
  /// Its versions stay, and can be found by their names and ids.
  Report delete_branch(const std::string& name);
  /// Brings an old state back as a new version, so nothing is lost.
  Report restore(const std::string& version, const std::optional<std::string>& definition = {});
  /// With no conflicts, the result is a version at once.
  Report merge(const std::string& version);
  Report abort_merge();
  /// Resolves the conflicts that `chosen` is true of. The last one ends the merge.
  Report resolve(const std::function<bool(const Conflict&)>& chosen, Side side);

  /// Makes an automatic version of any unnamed changes, unless a merge is under way.
  Report keep(const std::string& name);
  /// Is given what is being worked on, or none if there is no program yet. It may store versions and move
  /// branches, and gives the state to go on with, or none to leave that and the files alone.
  using Intake = std::function<std::optional<State>(store::Transaction&, Head&, const std::optional<State>&)>;
  /// Takes in versions from elsewhere. Neither the project nor its text has to exist. `title` is for undo.
  Report take_in(const std::string& title, const Intake& intake);

 private:
  class Session;

  void read(const std::function<void(const store::Transaction&)>& look) const;
  Report run(const std::function<void(Session&)>& command, bool creates = false);

  Place place_;
};

}  // namespace toco::versions

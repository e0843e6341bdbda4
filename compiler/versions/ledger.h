// Versions and branches as a project file holds them. docs/formats.md describes the roots.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "compiler/versions/content.h"
#include "vm/store/store.h"

namespace toco::versions {

/// A `Content` that is in a store.
struct State {
  store::Hash program{};
  Hashes assets;
  friend bool operator==(const State&, const State&) = default;
};

struct Version {
  store::Hash id{};  ///< The hash of all the rest.
  std::string name;
  bool automatic = false;  ///< A command has made it and chosen its name.
  std::string author;
  std::int64_t time = 0;  ///< In seconds since 1970.
  std::vector<store::Hash> parents;
  State state;
};

/// The start of an id, as lists show it and commands take it.
std::string short_id(const store::Hash& id);

/// When it was made, to the minute, in the local time.
std::string date_of(const Version& version);

struct Head {
  std::string branch = "main";
  Hashes branches;                     ///< Each one's newest version. Empty until there is a version.
  std::optional<store::Hash> merging;  ///< The second parent of the next version.
  Hashes strays;               ///< Assets that are in the project only because another version had them.
  store::Hash last_program{};  ///< What the latest command has made, and its title for undo.
  std::string last_title;

  [[nodiscard]] std::optional<store::Hash> tip() const;
};

/// A blob, so that reading what holds it does not read what it names.
store::Value hash_value(const store::Hash& hash);
store::Hash hash_in(const store::Value& value);

Head head_of(const store::Transaction& view);
void put_head(store::Transaction& change, const Head& head);

/// The title of the command that has made this program, if the latest did.
std::optional<std::string> title_of_change(const store::Transaction& view, const store::Hash& program);

Version version_of(const store::Transaction& view, const store::Hash& id);
/// The version whose stored form is `value`.
Version version_in(const store::Value& value, const store::Hash& id);
/// Whether that is the id of one of the project's versions.
bool has_version(const store::Transaction& view, const store::Hash& id);
/// Gives roots to a version that is in the store, and to what its state names.
void list_version(store::Transaction& change, const store::Hash& id, const State& state);
/// Gives its id. What its state names must be in the store, and gets roots.
store::Hash put_version(store::Transaction& change, const Version& version);
/// Gives a value a root, so that it stays.
void keep_value(store::Transaction& change, const store::Hash& hash);

Content content_of(const store::Transaction& view, const State& state);

/// The project's program and assets, without the strays that the program does not mention.
State working_state(const store::Transaction& view, const Head& head);
/// Makes that the working state. Assets that it lacks become strays.
void put_working_state(store::Transaction& change, Head& head, const State& state);

/// These versions and all before them. Each comes before its parents, and otherwise the newest first.
std::vector<Version> history(const store::Transaction& view, const std::vector<store::Hash>& tips);
/// The newest version that both come from.
std::optional<Version> common_ancestor(const store::Transaction& view, const store::Hash& one,
                                       const store::Hash& two);

/// By a branch's name, a version's name, or 4 or more digits of an id. `~2` after it goes two versions back,
/// and alone counts from the newest of the current branch. Of versions with one name, the newest in this
/// branch counts.
/// @throws Error if there is none.
Version find_version(const store::Transaction& view, const Head& head, const std::string& name);

}  // namespace toco::versions

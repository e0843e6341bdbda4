#include "compiler/versions/repository.h"

#include <fmt/core.h>
#include <pwd.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <utility>

#include "compiler/versions/merge.h"
#include "compiler/versions/pins.h"
#include "compiler/versions/restore_definition.h"
#include "vm/file_stamp.h"
#include "vm/harmless.h"
#include "vm/store/memo.h"

namespace toco::versions {
namespace {

namespace fs = std::filesystem;
using store::Hash;
using store::Transaction;
using store::Value;

constexpr std::size_t longest_name = 200;

std::string user_name() {
  passwd entry{};
  passwd* found = nullptr;
  std::array<char, 4096> buffer{};
  ::getpwuid_r(::getuid(), &entry, buffer.data(), buffer.size(), &found);
  return found != nullptr ? entry.pw_name : "";
}

void check_name(const std::string& name, std::string_view what) {
  if (name.find_first_not_of(' ') == std::string::npos) throw Error(fmt::format("a {} needs a name", what));
  if (name.size() > longest_name || harmless(name) != name || name.find('\n') != std::string::npos)
    throw Error(fmt::format("the name of a {} is one line of up to {} bytes", what, longest_name));
}

}  // namespace

/// A command, within its transaction.
class Repository::Session {
 public:
  Session(Transaction& transaction, const Place& place, TextFiles* texts)
      : change(transaction), head(head_of(change)), place_(place) {
    is_blank = !change.root(main_branch) && !(place.text && stamp_of(*place.text).exists());
    if (is_blank) return;
    if (texts != nullptr) {
      const TextFiles::Reading reading = texts->read(&change);
      if (reading.displaces) {
        state = working_state(change, head);
        keep("The project before its text was read");
      }
      const Hash program = change.put(reading.program);
      if (const std::optional<Hash> old = change.root(main_branch);
          !old || !are_equal(change, *old, program)) {
        retitle(program, "Outside edit");
        change.set_root(main_branch, program);
      }
      texts->record(change);
    }
    state = working_state(change, head);
    for (const auto& [path, asset] : place.fresh_assets) state.assets[path] = change.put(asset);
    if (place.text) take_libraries(change, state.assets, *place.text);
    before = state;
    // The merge has been undone in the editor.
    if (head.merging && !has_changes()) head.merging.reset();
  }

  [[nodiscard]] bool has_changes() const {
    const std::optional<Hash> tip = head.tip();
    if (!tip) return true;
    const State kept = version_of(change, *tip).state;
    return kept.assets != state.assets || !are_equal(change, kept.program, state.program);
  }

  Hash add_version(std::string name, bool automatic) {
    const auto now = std::chrono::system_clock::now().time_since_epoch();
    Version version{.name = std::move(name),
                    .automatic = automatic,
                    .author = user_name(),
                    .time = std::chrono::duration_cast<std::chrono::seconds>(now).count(),
                    .state = state};
    for (const std::optional<Hash>& parent : {head.tip(), std::exchange(head.merging, {})}) {
      if (parent) version.parents.push_back(*parent);
    }
    return head.branches[head.branch] = put_version(change, version);
  }

  /// Gives the newest version, which then holds all that is being worked on.
  Hash keep(std::string name) {
    return has_changes() ? add_version(std::move(name), true) : head.branches.at(head.branch);
  }

  [[nodiscard]] Content content() const { return content_of(change, state); }

  void become(const State& next, std::string title) {
    state = next;
    retitle(state.program, std::move(title));
  }
  /// `sides` are what it was made from.
  void become(Content next, const std::vector<const Content*>& sides, std::string title) {
    const Value program = pinned_program(change, {std::move(next.modules), next.assets}, sides,
                                         place_.text.value_or(place_.project));
    become(State{change.put(program), std::move(next.assets)}, std::move(title));
  }

  void refuse_conflicts() const {
    if (const std::size_t count = conflicts_in(content()).size(); count > 0) {
      throw Error(fmt::format("{} not resolved yet; see `toco resolve`",
                              count == 1 ? "a conflict is" : fmt::format("{} conflicts are", count)));
    }
  }

  /// A branch's name if it is the newest of one, and else its own.
  [[nodiscard]] std::string title_of(const Hash& version) const {
    for (const auto& [name, tip] : head.branches) {
      if (tip == version && name != head.branch) return name;
    }
    return version_of(change, version).name;
  }

  /// Ends a merge that has no conflicts.
  void conclude() {
    report.conflicts = conflicts_in(content());
    if (!report.conflicts.empty() || !head.merging) return;
    const std::string theirs = title_of(*head.merging);
    add_version(fmt::format("Merge '{}'", theirs), true);
    report.summary = fmt::format("Merged '{}' into '{}'", theirs, head.branch);
  }

  Transaction& change;
  Head head;
  State state;
  State before;  ///< What the files beside the project go with.
  Report report;
  bool is_blank = false;     ///< There is no program yet, and so no `state`.
  bool mends_files = false;  ///< Files are written even if the state stays as it was.

 private:
  void retitle(const Hash& program, std::string title) {
    head.last_program = program;
    head.last_title = std::move(title);
  }

  const Place& place_;
};

Repository::Report Repository::run(const std::function<void(Session&)>& command, bool creates) {
  std::optional<TextFiles> texts;
  if (place_.text) texts.emplace(*place_.text);
  Report report;
  State before;
  State after;
  bool mends_files = false;
  const auto transaction = [&](Transaction& change) {
    Session session(change, place_, texts ? &*texts : nullptr);
    if (session.is_blank && !creates) throw store::Damaged("it holds no program");
    command(session);
    mends_files = session.mends_files;
    put_working_state(change, session.head, session.state);
    put_head(change, session.head);
    report = std::move(session.report);
    before = std::move(session.before);
    after = std::move(session.state);
  };
  if (texts || creates) {
    store::Store::update(place_.project, transaction);
  } else {
    store::Store(place_.project, store::Store::Access::Write).write(transaction);
  }
  if (before == after && !mends_files) return report;

  // Should this be cut short, the texts are merely behind the project, as they are before the editor saves.
  store::Store store(place_.project, store::Store::Access::Write);
  const auto value_of = [&](const Hash& hash) {
    Value value;
    store.read([&](const Transaction& view) { value = view.get(hash); });
    return value;
  };
  if (place_.text) write_libraries(store, *place_.text, before.assets, after.assets, report.notes);
  if (texts && (before.program != after.program || mends_files)) {
    texts->write(modules_of(value_of(after.program)), report.notes);
    store.write([&](Transaction& change) { texts->record(change); });
  }
  const fs::path folder = fs::absolute(place_.text.value_or(place_.project)).parent_path();
  for (const auto& [path, hash] : after.assets) {
    const auto old = before.assets.find(path);
    if (old != before.assets.end() && old->second == hash && !mends_files) continue;
    if (is_of_library(after.assets, path)) continue;
    write_sources(folder, path,
                  old != before.assets.end() ? std::optional(value_of(old->second)) : std::nullopt,
                  value_of(hash), texts.has_value(), place_.is_art, report.notes);
  }
  return report;
}

Repository::Report Repository::commit(const std::string& name) {
  check_name(name, "version");
  return run([&](Session& session) {
    session.refuse_conflicts();
    const Hash id = session.add_version(name, false);
    session.report.summary =
        fmt::format("Made the version '{}' ({}) on '{}'", name, short_id(id), session.head.branch);
  });
}

Repository::Report Repository::start_branch(const std::string& name, const std::optional<std::string>& from) {
  check_name(name, "branch");
  return run([&](Session& session) {
    Head& head = session.head;
    if (head.branches.contains(name) || name == head.branch)
      throw Error(fmt::format("there is a branch '{}' already", name));
    const std::string before = fmt::format("Before starting '{}'", name);
    if (from) {
      const Version start = find_version(session.change, head, *from);
      session.keep(before);
      session.become(start.state, fmt::format("Switch to '{}'", name));
      head.branches[name] = start.id;
    } else {
      const Hash start = head.tip() ? head.branches.at(head.branch) : session.keep(before);
      head.branches[name] = start;
    }
    head.branch = name;
    session.report.summary = fmt::format("Started the branch '{}', and switched to it", name);
  });
}

Repository::Report Repository::switch_branch(const std::string& name) {
  return run([&](Session& session) {
    Head& head = session.head;
    session.report.summary =
        fmt::format("{} the branch '{}'", name == head.branch ? "Already on" : "Switched to", name);
    if (name == head.branch) return;
    if (!head.branches.contains(name)) throw Error(fmt::format("there is no branch '{}'", name));
    if (session.has_changes())
      session.report.summary += fmt::format("; your changes stay on '{}'", head.branch);
    session.keep(fmt::format("Before switching to '{}'", name));
    head.branch = name;
    session.become(version_of(session.change, head.branches.at(name)).state,
                   fmt::format("Switch to '{}'", name));
  });
}

Repository::Report Repository::delete_branch(const std::string& name) {
  return run([&](Session& session) {
    if (name == session.head.branch)
      throw Error(fmt::format("'{}' is the current branch; switch to another first", name));
    const auto branch = session.head.branches.extract(name);
    if (!branch) throw Error(fmt::format("there is no branch '{}'", name));
    session.report.summary =
        fmt::format("Deleted the branch '{}', whose newest version is {}", name, short_id(branch.mapped()));
  });
}

Repository::Report Repository::restore(const std::string& version,
                                       const std::optional<std::string>& definition) {
  return run([&](Session& session) {
    const Version old = find_version(session.change, session.head, version);
    const std::string what =
        definition ? fmt::format("'{}' from '{}'", *definition, old.name) : fmt::format("'{}'", old.name);
    if (!definition) session.head.merging.reset();
    if (session.head.merging) throw Error("a merge is under way; resolve its conflicts, or abort it");
    session.keep("Before restoring " + what);
    if (definition) {
      // It is its own side, so that a library's definition can be restored too.
      const Content restored =
          restore_definition(session.content(), content_of(session.change, old.state), *definition);
      session.become(restored, {&restored}, "Restore " + what);
    } else {
      session.become(old.state, "Restore " + what);
    }
    session.report.summary = session.has_changes() ? "Restored " + what : "Nothing differs from " + what;
    session.keep("Restore " + what);
  });
}

Repository::Report Repository::merge(const std::string& version) {
  return run([&](Session& session) {
    Head& head = session.head;
    const Version theirs = find_version(session.change, head, version);
    const std::string name = session.title_of(theirs.id);
    session.refuse_conflicts();
    const Hash ours = session.keep(fmt::format("Before merging '{}'", name));
    const std::optional<Version> base = common_ancestor(session.change, ours, theirs.id);
    const std::string title = fmt::format("Merge '{}'", name);
    if (base && base->id == theirs.id) {
      session.report.summary = fmt::format("'{}' has all of '{}' already", head.branch, name);
    } else if (base && base->id == ours) {
      session.become(theirs.state, title);
      head.branches[head.branch] = theirs.id;
      session.report.summary =
          fmt::format("Merged '{}' into '{}', which had no changes of its own", name, head.branch);
    } else {
      const Content own = session.content();
      const Content other = content_of(session.change, theirs.state);
      session.become(versions::merge(base ? content_of(session.change, base->state) : Content{}, own, other),
                     {&own, &other}, title);
      head.merging = theirs.id;
      session.report.summary = fmt::format("Merged '{}' into '{}', with conflicts", name, head.branch);
    }
    session.conclude();
  });
}

Repository::Report Repository::abort_merge() {
  return run([&](Session& session) {
    const std::optional<Hash> theirs = std::exchange(session.head.merging, {});
    if (!theirs || session.head.branches.empty()) throw Error("no merge is under way");
    const State old = version_of(session.change, session.head.branches.at(session.head.branch)).state;
    session.keep("Before aborting the merge");
    session.become(old, "Abort the merge");
    session.keep("Abort the merge");
    session.report.summary = fmt::format("Aborted the merge of '{}'", session.title_of(*theirs));
  });
}

Repository::Report Repository::resolve(const std::function<bool(const Conflict&)>& chosen, Side side) {
  return run([&](Session& session) {
    const Content unresolved = session.content();
    Content content = unresolved;
    session.report.summary = resolve_chosen(content, chosen, side);
    session.become(std::move(content), {&unresolved}, "Resolve a conflict");
    session.conclude();
  });
}

Repository::Report Repository::keep(const std::string& name) {
  return run([&](Session& session) {
    if (!session.head.merging) session.keep(name);
  });
}

Repository::Report Repository::take_in(const std::string& title, const Intake& intake) {
  const auto command = [&](Session& session) {
    const std::optional<State> next =
        intake(session.change, session.head, session.is_blank ? std::nullopt : std::optional(session.state));
    if (next && *next != session.state) session.become(*next, title);
    // An earlier attempt may have been killed between its transaction and its files.
    session.mends_files = next.has_value();
    if (!session.head.tip()) session.keep("Before the first exchange");
  };
  return run(command, true);
}

}  // namespace toco::versions

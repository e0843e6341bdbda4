#include "compiler/upkeep/salvage.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "compiler/upkeep/mend.h"
#include "compiler/upkeep/shapes.h"
#include "compiler/upkeep/verify.h"
#include "compiler/versions/ledger.h"
#include "vm/store/remains.h"

namespace toco::upkeep {
namespace {

namespace fs = std::filesystem;
using store::Hash;
using store::Remains;
using store::Transaction;
using store::Value;
using versions::hash_in;
using versions::hash_value;

/// Fills a new project.
class Rescue {
 public:
  Rescue(Remains& remains, Transaction& change, fs::path beside)
      : remains_(remains), change_(change), beside_(std::move(beside)) {}

  Salvage run() && {
    const Hash program = save_program();
    change_.set_root(main_branch, program);
    for (const StoredModule& module : modules_of(change_.get(program))) {
      if (!module.standard) report_.definitions += module.graph[graph::Graph::root].members.size();
    }
    save_plain_roots();
    save_versions();
    save_steps(program);
    return std::move(report_);
  }

 private:
  bool save(const Hash& hash) {
    if (remains_.is_whole(hash)) remains_.copy(hash, change_);
    return remains_.is_whole(hash);
  }

  [[nodiscard]] std::optional<Hash> current(std::string_view name) const {
    const auto root = remains_.roots().find(std::string(name));
    if (root == remains_.roots().end() || !root->second.current) return std::nullopt;
    return root->second.hashes[0];
  }

  /// The newest whole value that a root has had. `what` is for the sentence about a loss.
  std::optional<Hash> newest_whole(std::string_view name, std::string_view what) {
    const auto root = remains_.roots().find(std::string(name));
    if (root == remains_.roots().end()) return std::nullopt;
    for (const Hash& hash : root->second.hashes) {
      if (!remains_.is_whole(hash)) continue;
      if (current(name) != hash) report_.losses.push_back(fmt::format("{} may be an earlier one", what));
      return hash;
    }
    report_.losses.push_back(fmt::format("{} is lost", what));
    return std::nullopt;
  }

  std::optional<Hash> save_mended(const Hash& program, std::vector<std::string>& losses) {
    const std::optional<Value> mended = mend_program(remains_.get(program), beside_, losses);
    return mended ? std::optional(change_.put(*mended)) : std::nullopt;
  }

  Hash save_program() {
    if (const std::optional<Hash> named = current(main_branch)) {
      if (const std::optional<Hash> saved = save_mended(*named, report_.losses)) return *saved;
    }
    std::vector<Value> values;
    for (const Hash& hash : remains_.hashes()) {
      if (const std::optional<Hash> saved = save_mended(hash, report_.losses)) {
        report_.losses.emplace_back("the program is the newest that is left, which may be an earlier one");
        return *saved;
      }
      values.push_back(remains_.get(hash));
    }
    report_.losses.emplace_back(
        "no program is left, so the definitions that are whole have been put into one module");
    return change_.put(gather_definitions(values, beside_));
  }

  void save_plain_roots() {
    for (const auto& [name, root] : remains_.roots()) {
      if (name == main_branch || name == editor_root || name == versions_root ||
          name.starts_with(version_prefix))
        continue;
      if (name.starts_with(kept_prefix)) {
        if (save(root.hashes[0])) versions::keep_value(change_, root.hashes[0]);
        continue;
      }
      const bool asset = name.starts_with(asset_prefix);
      const std::string what = asset ? fmt::format("the asset '{}'", name.substr(asset_prefix.size()))
                                     : fmt::format("the root '{}'", name);
      if (const std::optional<Hash> hash = newest_whole(name, what); hash && save(*hash)) {
        change_.set_root(name, *hash);
        report_.assets += asset ? 1 : 0;
      }
    }
  }

  /// Its parents are saved already. One that has lost something, or comes after such a one, gets a new id.
  void save_version(versions::Version version) {
    std::vector<Hash> parents;
    for (const Hash& parent : version.parents) {
      for (const Hash& heir : heirs_[parent]) {
        if (std::ranges::count(parents, heir) == 0) parents.push_back(heir);
      }
    }
    const auto [known, is_new] = programs_.try_emplace(version.state.program, version.state.program);
    std::optional<Hash>& program = known->second;
    if (std::vector<std::string> ignored; is_new && !save(version.state.program))
      program = save_mended(version.state.program, ignored);
    if (!program) {
      report_.losses.push_back(fmt::format("the version '{}' is lost", version.name));
      heirs_[version.id] = parents;
      return;
    }
    const std::size_t lost_assets =
        std::erase_if(version.state.assets, [&](const auto& asset) { return !save(asset.second); });
    if (lost_assets > 0 || *program != version.state.program)
      report_.losses.push_back(fmt::format("the version '{}' has lost a part", version.name));
    version.parents = parents;
    version.state.program = *program;
    heirs_[version.id] = {versions::put_version(change_, version)};
    ++report_.versions;
  }

  void save_history(const Hash& tip) {
    for (std::vector pending{tip}; !pending.empty();) {
      const Hash id = pending.back();
      if (!heirs_.contains(id) && !save(id)) {
        report_.losses.push_back(fmt::format("the version {} is lost", versions::short_id(id)));
        heirs_[id];
      }
      if (heirs_.contains(id)) {
        pending.pop_back();
        continue;
      }
      const versions::Version version = versions::version_of(change_, id);
      for (const Hash& parent : version.parents) {
        if (!heirs_.contains(parent)) pending.push_back(parent);
      }
      if (pending.back() == id) save_version(version);
    }
  }

  void save_versions() {
    for (const auto& [name, root] : remains_.roots()) {
      if (!name.starts_with(version_prefix)) continue;
      // Its id is there twice, and damage may have spared either.
      const Hash named = versions::hash_from_hex(name.substr(version_prefix.size())).value_or(root.hashes[0]);
      save_history(remains_.is_whole(named) ? named : root.hashes[0]);
    }
    if (const std::optional<Hash> root = newest_whole(versions_root, "the list of branches");
        root && save(*root))
      change_.set_root(versions_root, *root);
    versions::Head head = versions::head_of(change_);
    const auto heir_of = [&](const Hash& id) {
      save_history(id);
      return heirs_[id].empty() ? std::nullopt : std::optional(heirs_[id][0]);
    };
    if (head.merging) head.merging = heir_of(*head.merging);
    for (const auto& [name, tip] : std::exchange(head.branches, {})) {
      if (const std::optional<Hash> heir = heir_of(tip)) head.branches[name] = *heir;
    }
    give_branches_to_loose_versions(head);
    if (change_.root(versions_root) || !head.branches.empty()) versions::put_head(change_, head);
  }

  /// Otherwise versions that damage has cut off would be in no list, and be garbage.
  void give_branches_to_loose_versions(versions::Head& head) {
    std::vector<Hash> all;
    for (const auto& [old, heirs] : heirs_) all.insert(all.end(), heirs.begin(), heirs.end());
    std::set<Hash> led_to;
    for (const auto& [name, tip] : head.branches) led_to.insert(tip);
    for (const versions::Version& version : versions::history(change_, all)) {
      if (!led_to.contains(version.id))
        head.branches[head.tip() ? "saved-" + versions::short_id(version.id) : head.branch] = version.id;
      led_to.insert(version.parents.begin(), version.parents.end());
    }
    // Commands expect the current branch to have a version once any has.
    if (!head.tip() && !head.branches.empty()) head.branches[head.branch] = head.branches.begin()->second;
  }

  void save_steps(const Hash& program) {
    const std::optional<Hash> root = newest_whole(editor_root, "the list of steps to undo");
    if (!root) return;
    Value editor = remains_.get(*root);
    bool lost = false;
    const auto get = [&](const Hash& hash) {
      lost = lost || !remains_.is_whole(hash);
      return remains_.is_whole(hash) ? remains_.get(hash) : Value();
    };
    for (const char* stack : {"undo", "redo"}) {
      std::vector<Value> steps = steps_from(editor.at(stack), get);
      std::ranges::reverse(steps);
      Value top;
      for (const Value& step : steps) {
        if (save(hash_in(step.at("program")))) {
          top = with(step, "below", top == Value() ? top : hash_value(change_.put(top)));
          ++report_.steps;
        } else {
          lost = true;
        }
      }
      editor = with(editor, stack, top);
    }
    if (lost) report_.losses.emplace_back("some steps to undo are lost");
    if (!save(hash_in(editor.at("program")))) editor = with(editor, "program", hash_value(program));
    // Otherwise the editor would take the losses for edits, and save them over a text that is whole.
    if (current(main_branch) != program || current(editor_root) != root)
      editor = with(editor, "files", Value::cell({}));
    change_.set_root(editor_root, change_.put(editor));
  }

  Remains& remains_;
  Transaction& change_;
  fs::path beside_;
  std::map<Hash, std::optional<Hash>> programs_;  ///< Of versions, and what has become of them.
  std::map<Hash, std::vector<Hash>> heirs_;  ///< By a version's old id: its new one, or else its parents'.
  Salvage report_;
};

}  // namespace

std::optional<Salvage> salvage(const fs::path& damaged, const fs::path& target) {
  if (std::error_code ignored; fs::exists(fs::symlink_status(target, ignored)))
    throw Error(fmt::format("'{}' exists already, so nothing was saved; name another file", target.string()));
  Remains remains(damaged);
  if (remains.hashes().empty()) return std::nullopt;
  Salvage report;
  store::Store::update(target, [&](Transaction& change) {
    report = Rescue(remains, change, fs::path(damaged).replace_extension(".tocodb")).run();
    verify(change);
  });
  return report;
}

}  // namespace toco::upkeep

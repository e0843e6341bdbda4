#include "compiler/upkeep/collect.h"

#include <algorithm>
#include <set>

#include "compiler/upkeep/shapes.h"
#include "compiler/upkeep/verify.h"
#include "compiler/versions/pins.h"
#include "vm/store/pieces.h"

namespace toco::upkeep {
namespace {

using store::Hash;
using store::Kind;
using store::Store;
using store::Transaction;
using store::Value;

/// Shorter texts, such as the names of keys, end a file's name by chance.
constexpr std::size_t shortest_ending = 3;

/// Calls `visit` with the key and the value of everything in a value, itself included.
template <class Visit>
void for_each_part(const Value& value, const Visit& visit, std::string_view key = "") {
  visit(key, value);
  if (value.kind() != Kind::Cell) return;
  for (const store::Item& item : value.items()) for_each_part(item.value, visit, item.key);
}

Hash identity_of(const Value& value) { return store::hash_of(store::to_stream(value)); }

std::string title_of(const Value& definition) {
  const auto& [kind, node] = definition.items()[0];
  for (const char* key : {"name", "text"}) {
    if (const Value* name = node.find(key); name != nullptr && name->kind() == Kind::Text)
      return kind + " " + name->as_text();
  }
  return kind;
}

/// Sorts a project's records and roots into those that stay and the garbage.
class Census {
 public:
  Census(const Transaction& view, Steps steps) : view_(view), roots_(view.roots()) {
    const std::optional<Hash> program = view.root(main_branch);
    if (!program) throw store::Damaged("it holds no program");
    if (steps == Steps::Drop) drop_steps(*program);
    for (const auto& [name, hash] : roots_) {
      if (!is_weak(name) && name != versions_root) reach(hash);
    }
    const versions::Head head = versions::head_of(view);
    for (const auto& [name, tip] : head.branches) reach(tip);
    if (head.merging) reach(*head.merging);
    // It also names strays and the last command's program, but only to compare others with.
    if (const std::optional<Hash> root = view.root(versions_root)) reach(*root, false);
    sort_weak_roots(versions::working_state(view, head).assets);
    list_records();
  }

  [[nodiscard]] const Garbage& garbage() const { return garbage_; }

  void copy_to(Transaction& fresh) const {
    for (const Hash& hash : view_.hashes()) {
      if (live_.contains(hash)) fresh.put_record(view_.get_record(hash));
    }
    for (const auto& [name, hash] : roots_) fresh.set_root(name, hash);
    if (editor_) fresh.set_root(editor_root, fresh.put(*editor_));
  }

 private:
  /// Whether the root stays only if something else needs it.
  static bool is_weak(std::string_view root) {
    return root.starts_with(asset_prefix) || root.starts_with(version_prefix) ||
           root.starts_with(kept_prefix);
  }

  void drop_steps(const Hash& program) {
    const std::optional<Hash> root = view_.root(editor_root);
    if (!root) return;
    const Value old = view_.get(*root);
    for (const char* stack : {"undo", "redo"})
      garbage_.steps += steps_from(old.at(stack), [&](const Hash& hash) { return view_.get(hash); }).size();
    const Value bare =
        with(with(with(old, "undo", {}), "redo", {}), "program", versions::hash_value(program));
    if (bare == old) return;
    editor_ = bare;
    roots_.erase(std::string(editor_root));
  }

  /// One piece, with hashes in place of its links. `parts` gets the records that hold it, and `links` those.
  Value piece(const Hash& hash, std::set<Hash>& parts, std::vector<Hash>& links) const {
    return store::read_piece(
        hash, 0,
        [&](const Hash& part) {
          parts.insert(part);
          return view_.get_record(part);
        },
        [&](const Hash& link, int) { return versions::hash_value(links.emplace_back(link)); });
  }

  /// Steps and versions name values by hashes in blobs, and conflicts by hashes in comments. So anything that
  /// is the hash of a record counts as a link, whichever root leads to it.
  static std::optional<Hash> hash_named_by(const Value& value) {
    if (value.kind() == Kind::Blob && value.as_blob().size() == sizeof(Hash)) return versions::hash_in(value);
    if (value.kind() == Kind::Text && value.as_text().starts_with("# "))
      return versions::hash_from_hex(std::string_view(value.as_text()).substr(2));
    return std::nullopt;
  }

  void reach(const Hash& start, bool follows_names = true) {
    for (std::vector pending{start}; !pending.empty();) {
      const Hash hash = pending.back();
      pending.pop_back();
      if (!reached_.insert(hash).second) continue;
      const Value whole = piece(hash, live_, pending);
      for_each_part(whole, [&](std::string_view key, const Value& part) {
        const std::optional<Hash> named = follows_names ? hash_named_by(part) : std::nullopt;
        if (named && !reached_.contains(*named) && view_.contains(*named)) pending.push_back(*named);
        if (part.kind() == Kind::Text && (key == "text" || &part == &whole)) texts_.insert(part.as_text());
        if (is_definition(part)) definitions_.insert(identity_of(part));
      });
    }
  }

  /// A program may put a path together, so the end of the file's name is enough.
  [[nodiscard]] bool may_be_named(std::string_view path) const {
    const std::string_view name = path.substr(path.rfind('/') + 1);
    return std::ranges::any_of(texts_, [&](const std::string& text) {
      return text.ends_with(name) || (text.size() >= shortest_ending && name.ends_with(text));
    });
  }

  /// A library stays whole, used or not, for as long as it is among the `working` assets.
  void sort_weak_roots(const versions::Hashes& working) {
    std::vector<Hash> assets;
    std::erase_if(roots_, [&](const auto& root) {
      const auto& [name, hash] = root;
      if (!name.starts_with(asset_prefix)) return false;
      const std::string path = name.substr(asset_prefix.size());
      const bool pinned = working.contains(path) && versions::is_of_library(working, path);
      if (pinned || reached_.contains(hash) || may_be_named(name)) {
        assets.push_back(hash);
        return false;
      }
      garbage_.unused_assets.push_back(path);
      unused_.insert(hash);
      return true;
    });
    for (const Hash& asset : assets) reach(asset);
    std::erase_if(roots_, [&](const auto& root) {
      const auto& [name, hash] = root;
      if (reached_.contains(hash)) return false;
      if (name.starts_with(version_prefix)) garbage_.versions.push_back(versions::version_of(view_, hash));
      return true;
    });
    std::ranges::stable_sort(garbage_.versions, std::greater(), &versions::Version::time);
  }

  void list_records() {
    std::set<Hash> read;
    std::vector<Hash> all = view_.hashes();
    // A piece is thus met before its chunks, which are no values.
    std::ranges::reverse(all);
    for (const Hash& hash : all) {
      if (live_.contains(hash)) continue;
      ++garbage_.records;
      garbage_.bytes += view_.get_record(hash).bytes.size();
      if (read.contains(hash)) continue;
      std::vector<Hash> links;
      const Value whole = piece(hash, read, links);
      if (starts_with_key(whole, "modules")) ++garbage_.programs;
      if (starts_with_key(whole, "form") && !unused_.contains(hash)) {
        const Value asset = view_.get(hash);
        if (const auto& sources = asset.at("sources").items(); !sources.empty())
          garbage_.old_assets.push_back(sources[0].value.at("path").as_text());
      }
      for_each_part(whole, [&](std::string_view, const Value& part) {
        if (is_definition(part) && definitions_.insert(identity_of(part)).second)
          ++garbage_.definitions[title_of(part)];
      });
    }
  }

  const Transaction& view_;
  std::map<std::string, Hash> roots_;  ///< That stay.
  std::optional<Value> editor_;        ///< The editor's root, if that changes.
  std::set<Hash> reached_;             ///< Pieces.
  std::set<Hash> live_;                ///< Those, and their chunks.
  std::set<std::string> texts_;        ///< Of the nodes that stay.
  std::set<Hash> definitions_;         ///< That stay or are listed. Small ones have no records of their own.
  std::set<Hash> unused_;
  Garbage garbage_;
};

}  // namespace

Garbage find_garbage(const std::filesystem::path& project, Steps steps) {
  Garbage garbage;
  Store(project, Store::Access::Read).read([&](const Transaction& view) {
    garbage = Census(view, steps).garbage();
  });
  return garbage;
}

Garbage remove_garbage(const std::filesystem::path& project, Steps steps) {
  Garbage garbage;
  Store(project, Store::Access::Write).rewrite([&](const Transaction& old, Transaction& fresh) {
    // What only a damaged record leads to would pass for garbage, and might still be saved.
    verify(old);
    const Census census(old, steps);
    census.copy_to(fresh);
    verify(fresh);
    garbage = census.garbage();
  });
  return garbage;
}

}  // namespace toco::upkeep

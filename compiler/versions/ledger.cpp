#include "compiler/versions/ledger.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <ctime>
#include <set>

#include "compiler/graph/near_name.h"
#include "compiler/graph/roots.h"

namespace toco::versions {
namespace {

using store::Hash;
using store::Item;
using store::Transaction;
using store::Value;

constexpr std::size_t shortest_id = 4;

Value hashes_value(const Hashes& hashes) {
  std::vector<Item> items;
  for (const auto& [name, hash] : hashes) items.push_back({name, hash_value(hash)});
  return Value::cell(std::move(items));
}

Hashes hashes_in(const Value& value) {
  Hashes hashes;
  for (const Item& item : value.items()) hashes[item.key] = hash_in(item.value);
  return hashes;
}

/// By what follows the prefix.
Hashes roots_under(const Transaction& view, std::string_view prefix) {
  Hashes found;
  for (const auto& [name, hash] : view.roots()) {
    if (name.starts_with(prefix)) found[name.substr(prefix.size())] = hash;
  }
  return found;
}

std::optional<Version> find_plain(const Transaction& view, const Head& head, const std::string& name,
                                  std::vector<std::string>& known) {
  const auto branch = head.branches.find(name.empty() ? head.branch : name);
  if (branch != head.branches.end()) return version_of(view, branch->second);
  std::vector<Hash> all;
  std::vector<Hash> by_id;
  for (const auto& [digits, id] : roots_under(view, version_prefix)) {
    all.push_back(id);
    if (name.size() >= shortest_id && digits.starts_with(name)) by_id.push_back(id);
  }
  const std::optional<Hash> tip = head.tip();
  for (const std::vector<Hash>& tips : {tip ? std::vector{*tip} : std::vector<Hash>{}, all}) {
    for (Version& version : history(view, tips)) {
      if (version.name == name) return std::move(version);
      if (!version.automatic) known.push_back(version.name);
    }
  }
  if (by_id.size() > 1)
    throw Error(fmt::format("several versions have ids that start with {}; give more digits", name));
  return by_id.empty() ? std::nullopt : std::optional(version_of(view, by_id[0]));
}

}  // namespace

std::string short_id(const Hash& id) { return hex_of(id).substr(0, 8); }

std::string date_of(const Version& version) {
  const std::time_t time = version.time;
  std::tm parts{};
  std::array<char, 64> text{};
  if (::localtime_r(&time, &parts) != nullptr)
    std::strftime(text.data(), text.size(), "%Y-%m-%d %H:%M", &parts);
  return text.data();
}

Value hash_value(const Hash& hash) { return Value::blob(std::string(store::view(hash))); }
Hash hash_in(const Value& value) { return store::Cursor{value.as_blob()}.take_hash(); }

std::optional<Hash> Head::tip() const {
  const auto found = branches.find(branch);
  return found == branches.end() ? std::nullopt : std::optional(found->second);
}

Head head_of(const Transaction& view) {
  const std::optional<Hash> root = view.root(versions_root);
  if (!root) return {};
  const Value value = view.get(*root);
  const Value& merging = value.at("merging");
  return {value.at("branch").as_text(),
          hashes_in(value.at("branches")),
          merging.kind() == store::Kind::None ? std::nullopt : std::optional(hash_in(merging)),
          hashes_in(value.at("strays")),
          hash_in(value.at("last").at("program")),
          value.at("last").at("title").as_text()};
}

void put_head(Transaction& change, const Head& head) {
  const Value last =
      Value::cell({{"program", hash_value(head.last_program)}, {"title", Value::text(head.last_title)}});
  change.set_root(versions_root,
                  change.put(Value::cell({{"branch", Value::text(head.branch)},
                                          {"branches", hashes_value(head.branches)},
                                          {"merging", head.merging ? hash_value(*head.merging) : Value()},
                                          {"strays", hashes_value(head.strays)},
                                          {"last", last}})));
}

std::optional<std::string> title_of_change(const Transaction& view, const Hash& program) {
  Head head = head_of(view);
  return head.last_program == program ? std::optional(std::move(head.last_title)) : std::nullopt;
}

Version version_of(const Transaction& view, const Hash& id) { return version_in(view.get(id), id); }

Version version_in(const Value& value, const Hash& id) {
  Version version{id,
                  value.at("name").as_text(),
                  value.at("automatic").as_bool(),
                  value.at("author").as_text(),
                  value.at("time").as_integer(),
                  {},
                  {hash_in(value.at("program")), hashes_in(value.at("assets"))}};
  for (const Item& parent : value.at("parents").items()) version.parents.push_back(hash_in(parent.value));
  return version;
}

void keep_value(Transaction& change, const Hash& hash) {
  const std::string root = std::string(kept_prefix) + hex_of(hash);
  if (!change.root(root)) change.set_root(root, hash);
}

bool has_version(const Transaction& view, const Hash& id) {
  return view.root(std::string(version_prefix) + hex_of(id)).has_value();
}

void list_version(Transaction& change, const Hash& id, const State& state) {
  change.set_root(std::string(version_prefix) + hex_of(id), id);
  keep_value(change, state.program);
  for (const auto& [path, asset] : state.assets) keep_value(change, asset);
}

Hash put_version(Transaction& change, const Version& version) {
  std::vector<Item> parents;
  parents.reserve(version.parents.size());
  for (const Hash& parent : version.parents) parents.push_back({"", hash_value(parent)});
  const Hash id = change.put(Value::cell({{"name", Value::text(version.name)},
                                          {"automatic", Value::boolean(version.automatic)},
                                          {"author", Value::text(version.author)},
                                          {"time", Value::integer(version.time)},
                                          {"parents", Value::cell(std::move(parents))},
                                          {"program", hash_value(version.state.program)},
                                          {"assets", hashes_value(version.state.assets)}}));
  list_version(change, id, version.state);
  return id;
}

Content content_of(const Transaction& view, const State& state) {
  return {modules_of(view.get(state.program)), state.assets};
}

State working_state(const Transaction& view, const Head& head) {
  const std::optional<Hash> program = view.root(main_branch);
  if (!program) throw store::Damaged("it holds no program");
  State state{*program, roots_under(view, asset_prefix)};
  if (head.strays.empty()) return state;
  const std::vector<StoredModule> modules = modules_of(view.get(*program));
  std::erase_if(state.assets, [&](const auto& asset) {
    const auto stray = head.strays.find(asset.first);
    return stray != head.strays.end() && stray->second == asset.second && !mentions(modules, asset.first);
  });
  return state;
}

void put_working_state(Transaction& change, Head& head, const State& state) {
  if (change.root(main_branch) != state.program) change.set_root(main_branch, state.program);
  head.strays = roots_under(change, asset_prefix);
  for (const auto& [path, hash] : state.assets) {
    const auto present = head.strays.extract(path);
    if (!present || present.mapped() != hash) change.set_root(std::string(asset_prefix) + path, hash);
  }
}

std::vector<Version> history(const Transaction& view, const std::vector<Hash>& tips) {
  std::map<Hash, Version> versions;
  std::map<Hash, int> children;
  for (std::vector<Hash> pending = tips; !pending.empty();) {
    const Hash id = pending.back();
    pending.pop_back();
    if (versions.contains(id)) continue;
    for (const Hash& parent : versions.emplace(id, version_of(view, id)).first->second.parents) {
      ++children[parent];
      pending.push_back(parent);
    }
  }
  std::set<std::pair<std::int64_t, Hash>, std::greater<>> ready;
  for (const auto& [id, version] : versions) {
    if (!children.contains(id)) ready.emplace(version.time, id);
  }
  std::vector<Version> ordered;
  while (!ready.empty()) {
    ordered.push_back(versions.at(ready.extract(ready.begin()).value().second));
    for (const Hash& parent : ordered.back().parents) {
      if (--children[parent] == 0) ready.emplace(versions.at(parent).time, parent);
    }
  }
  return ordered;
}

std::optional<Version> common_ancestor(const Transaction& view, const Hash& one, const Hash& two) {
  std::set<Hash> before_two;
  for (const Version& version : history(view, {two})) before_two.insert(version.id);
  for (Version& version : history(view, {one})) {
    if (before_two.contains(version.id)) return std::move(version);
  }
  return std::nullopt;
}

Version find_version(const Transaction& view, const Head& head, const std::string& name) {
  if (head.branches.empty()) throw Error("there are no versions yet; `toco commit` makes one");
  std::vector<std::string> known;
  if (std::optional<Version> version = find_plain(view, head, name, known)) return std::move(*version);
  const std::size_t sign = name.rfind('~');
  std::size_t steps = 0;
  const char* const end = name.data() + name.size();
  if (sign != std::string::npos && sign + 1 < name.size() &&
      std::from_chars(&name[sign + 1], end, steps).ptr == end) {
    Version version = find_version(view, head, name.substr(0, sign));
    for (; steps > 0; --steps) {
      if (version.parents.empty()) throw Error(fmt::format("'{}' would lie before the first version", name));
      version = version_of(view, version.parents[0]);
    }
    return version;
  }
  for (const auto& [branch, tip] : head.branches) known.push_back(branch);
  const auto near = near_name(name, known);
  throw Error(fmt::format("there is no version or branch '{}'; {}", name,
                          near ? fmt::format("did you mean '{}'?", *near) : "`toco log --all` lists them"));
}

}  // namespace toco::versions

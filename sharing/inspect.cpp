#include "sharing/inspect.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "compiler/assets/stock.h"
#include "compiler/libraries/library.h"
#include "compiler/text/print.h"
#include "sharing/outside.h"
#include "sharing/unpacker.h"
#include "sharing/wares.h"
#include "vm/assets/form.h"
#include "vm/harmless.h"
#include "vm/text_file.h"

namespace toco::sharing {
namespace {

namespace fs = std::filesystem;
using store::Item;
using store::Value;
using versions::Version;

constexpr std::size_t longest_name = 500;

void check_name(const std::string& name, std::string_view what) {
  if (name.size() > longest_name || harmless(name) != name) {
    throw Error(fmt::format("{} '{}' is not one line of up to {} bytes", what, harmless(name.substr(0, 80)),
                            longest_name));
  }
}

Delivery::State checked_state(const Value& snapshot) {
  Delivery::State state{tick_of(snapshot), store::to_stream(snapshot)};
  if (state.bytes.size() > max_file_bytes) {
    throw Error(fmt::format("the state takes {} MiB, and the limit is {} MiB", state.bytes.size() >> 20,
                            max_file_bytes >> 20));
  }
  return state;
}

class Inspector {
 public:
  Inspector(const Site& site, const Spool& spool)
      : site_(site),
        folder_(fs::absolute(site.file).parent_path()),
        holdings_(site.project),
        unpacker_(holdings_, spool, site.largest_value) {}

  Delivery run(const Offer& offer) && {
    std::set<Hash> tips;
    for (const auto& [name, tip] : offer.branches) tips.insert(tip);
    std::set<Hash> seen;
    for (std::vector<Hash> pending(tips.begin(), tips.end()); !pending.empty();) {
      const Hash id = pending.back();
      pending.pop_back();
      if (!seen.insert(id).second || has_version(id)) continue;
      const Version& version = delivery_.versions.emplace_back(versions::version_in(unpacker_.get(id), id));
      check_version(version, tips.contains(id));
      pending.insert(pending.end(), version.parents.begin(), version.parents.end());
    }
    if (offer.state) delivery_.state = checked_state(unpacker_.get(*offer.state));
    delivery_.records = unpacker_.new_records();
    return std::move(delivery_);
  }

 private:
  bool has_version(const Hash& id) {
    bool found = false;
    holdings_.read([&](const store::Transaction& view) { found = versions::has_version(view, id); });
    return found;
  }

  bool is_current_asset(const std::string& path, const Hash& hash) {
    bool found = false;
    holdings_.read([&](const store::Transaction& view) { found = view.root("asset/" + path) == hash; });
    return found;
  }

  void check_version(const Version& version, bool is_tip) {
    check_name(version.name, "the version");
    check_name(version.author, "the author");
    check_program(unpacker_.get(version.state.program), is_tip);
    for (const auto& [path, asset] : version.state.assets) {
      check_name(path, "the asset");
      if (assets_.emplace(path, asset).second && !is_current_asset(path, asset))
        check_asset(path, unpacker_.get(asset));
    }
  }

  /// Links in the folder count by where they lead.
  void check_place(const fs::path& path, std::string_view what, bool has_fit_name = true) const {
    if (site_.allow_outside) return;
    std::error_code fault;
    const fs::path reached =
        fs::weakly_canonical(folder_ / path, fault).lexically_relative(fs::weakly_canonical(folder_, fault));
    if (has_fit_name && !leaves_or_hides(path) && !leaves_or_hides(reached)) return;
    throw Error(fmt::format("{} '{}' is {}; a receiver who trusts the sender can give --allow-outside", what,
                            path.string(),
                            has_fit_name ? "hidden or outside the project's folder" : "no .toco file"));
  }

  /// A branch's newest program may be written as text, so it must have a text that can be read.
  void check_program(const Value& program, bool is_tip) {
    const std::vector<Item>& modules = program.at("modules").items();
    if (modules.empty()) throw store::Damaged("a version has no program");
    std::vector<Item> unseen;
    for (const Item& module : modules) {
      const std::string& key = module.value.at("key").as_text();
      check_name(key, "the module");
      check_name(module.value.at("name").as_text(), "the module");
      if (&module != modules.data() && !module.value.at("standard").as_bool()) {
        check_place(key, "the module", key.ends_with(".toco"));
        if (is_tip) delivery_.modules.insert(fs::path(key).lexically_normal());
      }
      Value& latest = modules_[key];
      if (is_tip || latest != module.value) unseen.push_back(module);
      latest = module.value;
    }
    if (unseen.empty()) return;
    std::vector<Item> part = program.items();
    std::ranges::find(part, "modules", &Item::key)->value = Value::cell(std::move(unseen));
    for (const StoredModule& module : modules_of(Value::cell(std::move(part)))) {
      if (is_tip) versions::parse_whole(syntax::print(module.graph), module.key);
    }
  }

  void check_asset(const std::string& path, const Value& value) const {
    check_place(path, "the asset");
    const assets::Imported asset = assets::imported_from(value);
    if (const std::optional<std::string> library = libraries::name_of_lock(path)) {
      libraries::library_from(*library, value);
    } else {
      assets::check_form(asset.form.as_blob());
    }
    for (const assets::Imported::Source& source : asset.sources) {
      check_name(source.path, "the asset's file");
      if (source.copy) check_place(fs::path(path).parent_path() / source.path, "the asset's file");
    }
  }

  const Site& site_;
  fs::path folder_;
  Holdings holdings_;
  Unpacker unpacker_;
  std::map<std::string, Value> modules_;  ///< The one that was checked last, of each key.
  std::set<std::pair<std::string, Hash>> assets_;
  Delivery delivery_;
};

}  // namespace

void check_branches(const Offer& offer) {
  if (offer.branches.size() > longest_list)
    throw Error(fmt::format("the project has more than {} branches", longest_list));
  if (!offer.branches.contains(offer.branch)) throw Error("the current branch is not among those offered");
  for (const auto& [name, tip] : offer.branches) {
    check_name(name, "the branch");
    if (name.find_first_not_of(' ') == std::string::npos) throw Error("a branch has no name");
  }
}

Delivery inspect(const Offer& offer, const Site& site, const Spool& spool) {
  return Inspector(site, spool).run(offer);
}

}  // namespace toco::sharing

#include "compiler/upkeep/verify.h"

#include "compiler/upkeep/shapes.h"
#include "compiler/versions/ledger.h"

namespace toco::upkeep {
namespace {

using store::Damaged;
using store::Hash;
using store::Transaction;
using store::Value;

void require(const Transaction& view, const Hash& hash, const std::string& what) {
  if (!view.contains(hash)) throw Damaged(what + " is missing");
}

void verify_versions(const Transaction& view) {
  const versions::Head head = versions::head_of(view);
  std::vector<Hash> tips;
  for (const auto& [name, tip] : head.branches) tips.push_back(tip);
  if (head.merging) tips.push_back(*head.merging);
  for (const auto& [name, hash] : view.roots()) {
    if (name.starts_with(version_prefix)) tips.push_back(hash);
  }
  for (const versions::Version& version : versions::history(view, tips)) {
    if (view.root(std::string(version_prefix) + versions::hex_of(version.id)) != version.id)
      throw Damaged("a version is not listed");
    require(view, version.state.program, "the program of a version");
    for (const auto& [path, asset] : version.state.assets) require(view, asset, "an asset of a version");
  }
}

void verify_steps(const Transaction& view) {
  const std::optional<Hash> root = view.root(editor_root);
  if (!root) return;
  const Value editor = view.get(*root);
  require(view, versions::hash_in(editor.at("program")), "the editor's program");
  for (const char* stack : {"undo", "redo"}) {
    for (const Value& step : steps_from(editor.at(stack), [&](const Hash& hash) { return view.get(hash); }))
      require(view, versions::hash_in(step.at("program")), "the program of a step");
  }
}

}  // namespace

Transaction::Totals verify(const Transaction& view) {
  const Transaction::Totals totals = view.verify();
  const std::optional<Hash> program = view.root(main_branch);
  if (!program) throw Damaged("it holds no program");
  modules_of(view.get(*program));
  verify_versions(view);
  verify_steps(view);
  return totals;
}

Transaction::Totals verify(const std::filesystem::path& project) {
  Transaction::Totals totals;
  store::Store(project, store::Store::Access::Read).read([&](const Transaction& view) {
    totals = verify(view);
  });
  return totals;
}

}  // namespace toco::upkeep

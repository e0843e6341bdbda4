#include "compiler/versions/files.h"

#include <fmt/core.h>

#include <algorithm>

#include "compiler/graph/roots.h"
#include "compiler/text/print.h"
#include "compiler/versions/merge.h"
#include "compiler/versions/pins.h"
#include "compiler/versions/working_files.h"
#include "vm/file_stamp.h"
#include "vm/store/record.h"
#include "vm/text_file.h"

namespace toco::versions {
namespace {

namespace fs = std::filesystem;
using store::Hash;
using store::Store;
using store::Transaction;

void write_text(const fs::path& file, const Content& content) {
  replace_file(file, encoded_like(read_file(file), syntax::print(content.modules[0].graph)));
}

/// Keeps the hash, which storing the value anew would not if an earlier format had stored it.
void copy_records(Transaction& change, const Transaction& other, const Hash& hash) {
  for (std::vector pending{hash}; !pending.empty();) {
    if (change.contains(pending.back())) {
      pending.pop_back();
      continue;
    }
    const store::Record record = other.get_record(pending.back());
    const std::size_t waiting = pending.size();
    for (const Hash& link : record.links) {
      if (!change.contains(link)) pending.push_back(link);
    }
    if (pending.size() > waiting) continue;
    change.put_record(record);
    pending.pop_back();
  }
}

/// Takes in all versions of another project, and its branches.
void receive(Transaction& change, Head& head, const Transaction& other) {
  const Head theirs = head_of(other);
  for (const auto& [name, hash] : other.roots()) {
    const bool asset = name.starts_with(asset_prefix);
    if (!asset && !name.starts_with(version_prefix) && !name.starts_with(kept_prefix)) continue;
    copy_records(change, other, hash);
    if (asset) {
      keep_value(change, hash);
    } else {
      change.set_root(name, hash);
    }
  }
  for (const auto& [name, tip] : theirs.branches) {
    const auto [own, is_new] = head.branches.emplace(name, tip);
    const std::optional<Version> base = common_ancestor(change, own->second, tip);
    if (is_new || (base && base->id == tip)) continue;
    if (base && base->id == own->second) {
      own->second = tip;
      continue;
    }
    std::string aside = name + "-theirs";
    for (int k = 2; head.branches.contains(aside); ++k) aside = fmt::format("{}-theirs-{}", name, k);
    head.branches[aside] = tip;
    // What they were working on is being merged, so the next version has all of theirs.
    if (name == head.branch && name == theirs.branch) head.merging = tip;
  }
}

}  // namespace

Content content_of_file(const fs::path& file, const fs::path& shown) {
  Content content;
  if (stamp_of(file).empty || file == "/dev/null") return content;
  if (is_project_file(file)) {
    Store(file, Store::Access::Read).read([&](const Transaction& view) {
      content = content_of(view, working_state(view, head_of(view)));
    });
  } else {
    content.modules.push_back({.name = shown.stem().string(),
                               .key = shown.filename().string(),
                               .graph = parse_whole(decode_text(read_file(file)), shown)});
  }
  return content;
}

std::vector<Conflict> merge_files(const fs::path& base, const fs::path& ours, const fs::path& theirs) {
  const bool projects = is_project_file(ours);
  if (is_project_file(theirs) != projects || (!stamp_of(base).empty && is_project_file(base) != projects))
    throw Error("the three files must all be texts, or all be projects");
  const Content old = content_of_file(base, base);
  Content own = content_of_file(ours, ours);
  Content other = content_of_file(theirs, theirs);
  for (Content* side : {&own, &other}) {
    if (side->modules.empty()) side->modules.push_back({.graph = graph_of(nullptr)});
  }
  if (!projects) {
    const Content merged = merge(old, own, other);
    write_text(ours, merged);
    return conflicts_in(merged);
  }
  if (std::error_code ignored; fs::equivalent(ours, theirs, ignored)) return conflicts_in(own);
  std::vector<Conflict> conflicts;
  Store source(theirs, Store::Access::Read);
  Store(ours, Store::Access::Write).write([&](Transaction& change) {
    Head head = head_of(change);
    const Content latest = content_of(change, working_state(change, head));
    Content merged = merge(old, latest, other);
    conflicts = conflicts_in(merged);
    source.read([&](const Transaction& view) { receive(change, head, view); });
    const Hash program = change.put(pinned_program(change, merged, {&latest, &other}, ours));
    head.last_program = program;
    head.last_title = "Merge";
    put_working_state(change, head, {program, std::move(merged.assets)});
    put_head(change, head);
  });
  return conflicts;
}

std::string resolve_in_text(const fs::path& file, const std::function<bool(const Conflict&)>& chosen,
                            Side side) {
  Content content = content_of_file(file, file);
  std::string summary = resolve_chosen(content, chosen, side);
  write_text(file, content);
  return summary;
}

}  // namespace toco::versions

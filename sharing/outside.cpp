#include "sharing/outside.h"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>
#include <set>

#include "vm/store/encoding_parts.h"
#include "vm/store/pieces.h"

namespace toco::sharing {
namespace {

namespace fs = std::filesystem;
using store::Hash;
using store::Item;
using store::Tag;
using store::Value;
using versions::Version;

/// That of a module in a program, and of a source in an asset.
constexpr int depth_of_files = 2;

/// A program or an asset, with none in place of its large graphs and blobs, which are not read.
Value outline(const store::Transaction& view, const Hash& hash, int depth = 0) {
  store::Record start = view.get_record(hash);
  if (start.joined) start = view.get_record(start.links.at(0));
  const auto tag = static_cast<Tag>(store::Cursor{start.bytes}.take_byte());
  if (tag == Tag::Blob || (depth > depth_of_files && tag != Tag::Text)) return {};
  return store::read_piece(
      hash, depth, [&](const Hash& part) { return view.get_record(part); },
      [&](const Hash& link, int deeper) { return outline(view, link, deeper); });
}

void check(const fs::path& path, const Version& version) {
  if (!leaves_or_hides(path)) return;
  throw Error(
      fmt::format("the version {} holds '{}', which is hidden or outside the project's folder; a sender who "
                  "means to share that can give --allow-outside",
                  versions::short_id(version.id), path.lexically_normal().string()));
}

void check_modules(const Value& program, const Version& version) {
  for (const Item& module : program.at("modules").items() | std::views::drop(1)) {
    if (!module.value.at("standard").as_bool()) check(module.value.at("key").as_text(), version);
  }
}

void check_asset(const fs::path& path, const Value& asset, const Version& version) {
  check(path, version);
  for (const Item& source : asset.at("sources").items()) {
    // One that was looked for in vain has no hash.
    if (source.value.at("hash") != Value::blob(""))
      check(path.parent_path() / source.value.at("path").as_text(), version);
  }
}

}  // namespace

bool leaves_or_hides(const fs::path& path) {
  return path.empty() || path.is_absolute() ||
         std::ranges::any_of(path.lexically_normal(),
                             [](const fs::path& part) { return part.native().starts_with('.'); });
}

void refuse_outside(const store::Transaction& view, const std::vector<Version>& sent) {
  std::set<std::pair<std::string, Hash>> assets;
  for (const Version& version : sent) {
    check_modules(outline(view, version.state.program), version);
    for (const auto& [path, hash] : version.state.assets) {
      if (assets.emplace(path, hash).second) check_asset(path, outline(view, hash), version);
    }
  }
}

}  // namespace toco::sharing

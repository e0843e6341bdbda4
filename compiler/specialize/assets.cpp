// `asset(path)`. vm/asset.h describes the handle.
#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "compiler/assets/shelf.h"
#include "compiler/quote/sealed.h"
#include "compiler/specialize/specializer.h"

namespace toco::specialize {
namespace {

namespace fs = std::filesystem;

std::optional<std::string> constant_text(const ir::Builder& b, ir::NodeId id) {
  const ir::Node& node = b[id];
  if (node.op == ir::Op::Const) return "";
  if (node.op == ir::Op::Data) return b.module().data[node.imm].bytes;
  if (node.op != ir::Op::Concat) return std::nullopt;
  std::string whole;
  for (const ir::NodeId operand : node.operands) {
    const std::optional<std::string> part = constant_text(b, operand);
    if (!part) return std::nullopt;
    whole += *part;
  }
  return whole;
}

std::string fix_for_missing(const fs::path& file) {
  std::vector<std::string> neighbours;
  std::error_code error;
  for (fs::directory_iterator entry(file.parent_path(), error); !error && entry != fs::directory_iterator();
       entry.increment(error)) {
    neighbours.push_back(entry->path().filename().string());
  }
  std::ranges::sort(neighbours);
  return suggest(file.filename().string(), neighbours,
                 "the path is relative to the file that names it, with `/` between folders");
}

}  // namespace

const Type* Specializer::asset_type() {
  if (asset_type_ == nullptr) {
    asset_type_ =
        values_.shapes.of(types_.enumeration(std::string(Asset::type_name), {{"(opaque)", types_.text()}}))
            ->type;
  }
  return asset_type_;
}

const Value* Specializer::asset(const Value* path) {
  const std::optional<std::string> written =
      constant_text(b_, convert(path, types_.text(), "the path of `asset`", "write it in quotes")[0]);
  if (!written) {
    reporter_.fail(DiagCode::NotConstant, "the path of `asset` must be a constant text",
                   R"(choose among handles instead: `[asset("a.png"), asset("b.png")][i]`)");
  }
  std::string key;
  if (!written->empty()) {
    if (quoting::is_sealed(project_))
      reporter_.fail(DiagCode::Misplaced, "code that is run as a value has no assets",
                     "pass the handle to it");
    const Module& module = project_[place(reporter_.user_origin(b_.origin)).module];
    const fs::path folder = module.standard ? fs::path() : fs::path(module.key).parent_path();
    key = (folder / *written).lexically_normal().generic_string();
    const std::shared_ptr<const Shelf> shelf = shelf_of(project_);
    if (!shelf->has(key)) {
      reporter_.warn(DiagCode::BadAsset,
                     fmt::format("there is no file '{}', so a placeholder stands in", key),
                     fix_for_missing(shelf->source_of(key)));
    }
    Assets& known = b_.module().info.assets;
    if (std::ranges::find(known, key, &Asset::path) == known.end()) known.push_back(shelf->find(key));
  }
  return values_.typed(asset_type(), ir::Nodes{b_.i32(0), b_.text(key)});
}

}  // namespace toco::specialize

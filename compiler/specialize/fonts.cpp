// `font_table(font)`: what a program needs to measure a text. vm/assets/font.h describes the table.
#include <algorithm>
#include <cctype>
#include <filesystem>
#include <set>

#include "compiler/assets/shelf.h"
#include "compiler/quote/sealed.h"
#include "compiler/specialize/specializer.h"
#include "vm/assets/font.h"
#include "vm/assets/form.h"
#include "vm/error.h"

namespace toco::specialize {
namespace {

namespace fs = std::filesystem;

ir::NodeId constant_table(ir::Builder& b, assets::Measures measures) {
  const std::size_t index =
      b.module().intern({b.module().layout({Scalar::U32}), static_cast<std::int32_t>(measures.table().size()),
                         std::string(assets::bytes_of(measures.table()))});
  return b.add({.op = ir::Op::Data, .type = Scalar::Ref, .imm = index});
}

/// It is empty unless the asset is a sound font. The runtime names the fault, if the font is drawn.
ir::NodeId table_of(ir::Builder& b, const Shelf& shelf, const std::string& path) {
  try {
    const std::string form = shelf.find(path)->read();
    assets::check_form(form);
    return constant_table(b, assets::FontForm(form).measures());
  } catch (const Error&) {
    return b.zero(Scalar::Ref);
  }
}

bool names_font(std::string_view path) {
  std::string end(path.substr(path.size() - std::min<std::size_t>(path.size(), 4)));
  std::ranges::transform(end, end.begin(), [](unsigned char c) { return std::tolower(c); });
  return end == ".ttf" || end == ".otf" || end == ".ttc";
}

/// Definitions have no order, so a font that is named further on is found by its text.
std::set<std::string> fonts_of(const Project& project, const Assets& named) {
  std::set<std::string> paths;
  for (const std::shared_ptr<const Asset>& asset : named) {
    if (names_font(asset->path())) paths.insert(asset->path());
  }
  for (const Module& module : project.modules) {
    for (const graph::Node& node : module.graph.nodes) {
      if (!module.standard && node.kind == graph::NodeKind::Text && names_font(node.text))
        paths.insert((fs::path(module.key).parent_path() / node.text).lexically_normal().generic_string());
    }
  }
  return paths;
}

}  // namespace

/// For a bool it is the built-in font's table: the bold one, or the regular.
const Value* Specializer::font_table(const Value* font) {
  const auto table = [&](ir::NodeId words) {
    return values_.typed(types_.array(types_.scalar(Scalar::U32)), ir::Nodes{words});
  };
  if (font->shape->is(TypeKind::Bool)) {
    const ir::NodeId bold = values_.leaves(font)[0];
    const auto built_in = [&](bool heavy) { return constant_table(b_, assets::built_in_measures(heavy)); };
    const std::optional<Word> known = b_.bits(bold);
    return table(known ? built_in(*known != 0) : b_.select(bold, built_in(true), built_in(false)));
  }

  const ir::NodeId path = convert(font, asset_type(), "a font")[1];
  const ir::NodeId none = b_.zero(Scalar::Ref);
  if (path == none || quoting::is_sealed(project_)) return table(none);
  const std::shared_ptr<const Shelf> shelf = shelf_of(project_);
  if (b_[path].op == ir::Op::Data)
    return table(table_of(b_, *shelf, std::string(b_.module().data[b_[path].imm].bytes)));

  ir::NodeId chosen = none;
  for (const std::string& candidate : fonts_of(project_, b_.module().info.assets)) {
    const Value* same = compare(graph::Op::Equal, font,
                                values_.typed(asset_type(), ir::Nodes{b_.i32(0), b_.text(candidate)}));
    chosen = b_.select(same->leaves[0], table_of(b_, *shelf, candidate), chosen);
  }
  return table(chosen);
}

}  // namespace toco::specialize

#include "vm/assets/font.h"

#include "vm/assets/form.h"

namespace toco::assets {
namespace {

constexpr std::uint32_t most_units = 0xffff;

}  // namespace

Measures::Letter Measures::letter(char32_t character) const {
  const std::size_t page = character / page_size;
  if (page >= table_[PageCount]) return {table_[Missing]};
  return {table_[table_[HeadWords + page] + character % page_size]};
}

std::int32_t Measures::kerning(Letter first, Letter second) const {
  const std::size_t cell = std::size_t{first.row()} * table_[KerningColumns] + second.column();
  const std::size_t word = table_[KerningAt] + cell / 2;
  return word < table_.size() ? static_cast<std::int16_t>(table_[word] >> (cell % 2 * 16)) : 0;
}

void Measures::check() const {
  require(table_.size() >= HeadWords && table_.size() - HeadWords >= table_[PageCount],
          "its measures are cut short");
  require(table_[Units] > 0 && table_[Units] <= most_units && table_[CapHeight] <= most_units,
          "its size is out of bounds");
  require(table_[KerningAt] <= table_.size() && table_[KerningColumns] <= 256,
          "its kerning is out of bounds");
  for (const std::size_t page : table_.subspan(HeadWords, table_[PageCount]))
    require(page + page_size <= table_.size(), "a page of its letters is out of bounds");
}

FontForm::FontForm(std::string_view form) {
  const Sections sections(form, Kind::Font);
  table_ = sections.array<std::uint32_t>(0);
  outlines_ = sections.array<unsigned char>(1);
}

void FontForm::check() const {
  measures().check();
  require(!outlines_.empty(), "it has no outlines");
}

std::string write_font(Measures measures, std::string_view outlines) {
  return write_form(Kind::Font, {bytes_of(measures.table()), outlines});
}

}  // namespace toco::assets

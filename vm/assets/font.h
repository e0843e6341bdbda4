// The compiled form of a font: the measures that lay its text out, and the outlines that draw it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace toco::assets {

/// A view of a font's advances and kerning, in whole units of the font. The runtime and `draw.measure` lay
/// text out from this one table, which is why they agree; std.draw reads it by these same positions.
///
/// After the head comes the position of each page, then the pages, and then the kerning. A page has the
/// letters of 64 characters. The kerning has a row for each class of first letter and a column for each class
/// of second letter, with two 16-bit numbers to a word.
class Measures {
 public:
  enum Head : std::uint8_t { Units, CapHeight, Missing, PageCount, KerningAt, KerningColumns, HeadWords };
  static constexpr std::uint32_t page_size = 64;

  /// One word: the advance in its low half, then its class as a first letter, and as a second.
  struct Letter {
    std::uint32_t word = 0;

    /// It is 0 for accents and for characters that do not show. Kerning reaches across those.
    [[nodiscard]] std::int32_t advance() const { return static_cast<std::int32_t>(word & 0xffffU); }
    [[nodiscard]] std::uint32_t row() const { return word >> 16U & 0xffU; }
    [[nodiscard]] std::uint32_t column() const { return word >> 24U; }
  };

  explicit Measures(std::span<const std::uint32_t> table) : table_(table) {}

  [[nodiscard]] std::span<const std::uint32_t> table() const { return table_; }
  /// How many of its units make a font size.
  [[nodiscard]] std::int32_t units() const { return static_cast<std::int32_t>(table_[Units]); }
  [[nodiscard]] std::int32_t cap_height() const { return static_cast<std::int32_t>(table_[CapHeight]); }
  /// A character that the font lacks has the letter of the box that stands in for it.
  [[nodiscard]] Letter letter(char32_t character) const;
  /// What to add to the advance of `first`. It is 0 after `Letter()`.
  [[nodiscard]] std::int32_t kerning(Letter first, Letter second) const;

  /// @throws Error if some character would be looked for outside the table.
  void check() const;

 private:
  std::span<const std::uint32_t> table_;
};

/// The measures of the built-in font. They are kept in the repository, so they do not depend on which version
/// of its outlines a build finds.
Measures built_in_measures(bool bold);

/// A view of a checked form.
class FontForm {
 public:
  /// @throws Error if the form is of another kind.
  explicit FontForm(std::string_view form);

  [[nodiscard]] Measures measures() const { return Measures(table_); }
  /// The TrueType or OpenType file.
  [[nodiscard]] std::span<const unsigned char> outlines() const { return outlines_; }

  /// This kind's part of `check_form`.
  void check() const;

 private:
  std::span<const std::uint32_t> table_;
  std::span<const unsigned char> outlines_;
};

std::string write_font(Measures measures, std::string_view outlines);

}  // namespace toco::assets

// The compiled forms of assets, which are used where they lie in memory.
//
// A form is a header, a table of sections, and the sections: arrays of plain little-endian records, each
// starting at a multiple of 16 bytes. Each kind has a view (`ImageForm`, `SoundForm`, `ModelForm`) that names
// its sections. A view copies nothing, so the bytes must outlive it, and it trusts them: call `check_form`
// once first. The bytes must start at a multiple of 8, as those of a `std::string` do.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>

namespace toco::assets {

enum class Kind : std::uint8_t { Image, Font, Sound, Model };

/// "image", "font", "sound" or "model".
std::string_view kind_name(Kind kind);

/// Rises whenever the layout of any kind changes.
inline constexpr std::uint32_t form_version = 1;

/// Whether the bytes start as a form does, damaged or not.
bool is_form(std::string_view bytes);

/// Checks a whole form, so that its view can be trusted, and gives its kind.
/// @throws Error, without naming a file, if it is damaged or of a later version.
Kind check_form(std::string_view bytes);

/// The kind of a form that has been checked.
Kind kind_of(std::string_view form);

/// A form with these sections; see `bytes_of`.
std::string write_form(Kind kind, std::initializer_list<std::string_view> sections);

/// The bytes of an array of records, which must have no padding.
template <class Records>
std::string_view bytes_of(const Records& records) {
  static_assert(std::is_trivially_copyable_v<typename Records::value_type>);
  return {reinterpret_cast<const char*>(records.data()), records.size() * sizeof(*records.data())};
}

/// The bytes of a section that is one record.
template <class Record>
std::string_view bytes_of_one(const Record& record) {
  return bytes_of(std::span(&record, 1));
}

/// For the checks of each kind.
/// @throws Error, saying that the form is damaged and that `fault` is why, unless `sound`.
void require(bool sound, const char* fault);

/// The sections of a form, for the views of each kind.
class Sections {
 public:
  /// @throws Error if the form is of another kind, saying which: "it is a sound, not an image".
  Sections(std::string_view form, Kind kind);

  /// @throws Error if there is no such section.
  [[nodiscard]] std::string_view bytes(std::size_t index) const;

  /// @throws Error if the section is not a whole number of records.
  template <class Record>
  [[nodiscard]] std::span<const Record> array(std::size_t index) const {
    const std::string_view section = bytes(index);
    require(section.size() % sizeof(Record) == 0, "a section has the wrong size");
    return {reinterpret_cast<const Record*>(section.data()), section.size() / sizeof(Record)};
  }

  /// @throws Error if the section is not one record.
  template <class Record>
  [[nodiscard]] const Record& one(std::size_t index) const {
    const std::span<const Record> records = array<Record>(index);
    require(records.size() == 1, "a section has the wrong size");
    return records.front();
  }

 private:
  std::string_view form_;
};

}  // namespace toco::assets

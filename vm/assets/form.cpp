#include "vm/assets/form.h"

#include <xxhash.h>

#include <array>
#include <bit>
#include <cstring>

#include "vm/assets/font.h"
#include "vm/assets/image.h"
#include "vm/assets/model.h"
#include "vm/assets/sound.h"
#include "vm/error.h"

namespace toco::assets {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr std::string_view magic = "TOCOFORM";
constexpr std::size_t section_alignment = 16;

struct Header {
  std::array<char, 8> magic;
  std::uint64_t checksum;  // XXH3 of all that follows it.
  std::uint32_t version;
  std::uint16_t kind;
  std::uint16_t section_count;
  std::uint64_t size;
};

struct Extent {
  std::uint64_t offset;
  std::uint64_t size;
};

const Header& header_of(std::string_view form) { return *reinterpret_cast<const Header*>(form.data()); }

std::span<const Extent> table_of(std::string_view form) {
  return {reinterpret_cast<const Extent*>(form.data() + sizeof(Header)), header_of(form).section_count};
}

std::uint64_t checksum_of(std::string_view form) {
  form.remove_prefix(offsetof(Header, version));
  return XXH3_64bits(form.data(), form.size());
}

std::size_t aligned(std::size_t size) { return (size + section_alignment - 1) & ~(section_alignment - 1); }

std::string with_article(Kind kind) {
  return (kind == Kind::Image ? "an " : "a ") + std::string(kind_name(kind));
}

void check_frame(std::string_view bytes) {
  if (!is_form(bytes)) throw Error("it is not a compiled asset");
  require(bytes.size() >= sizeof(Header), "it is cut short");
  if (reinterpret_cast<std::uintptr_t>(bytes.data()) % alignof(Header) != 0)
    throw Error("the compiled asset is not aligned in memory");
  const Header& header = header_of(bytes);
  if (header.version != form_version)
    throw Error("it is a compiled asset of version " + std::to_string(header.version) +
                ", and this Toco reads version " + std::to_string(form_version) +
                "; import its source again");
  require(header.size <= bytes.size(), "it is cut short");
  require(header.size == bytes.size(), "there are bytes after its end");
  require(header.checksum == checksum_of(bytes), "its checksum is wrong");
  require(header.kind <= static_cast<std::uint16_t>(Kind::Model), "its kind is unknown");
  require(sizeof(Header) + header.section_count * sizeof(Extent) <= bytes.size(), "its table is cut short");
  for (const Extent& extent : table_of(bytes))
    require(extent.offset % section_alignment == 0 && extent.offset <= bytes.size() &&
                extent.size <= bytes.size() - extent.offset,
            "a section lies outside it");
}

}  // namespace

std::string_view kind_name(Kind kind) {
  constexpr std::array<std::string_view, 4> names = {"image", "font", "sound", "model"};
  return names.at(static_cast<std::size_t>(kind));
}

bool is_form(std::string_view bytes) { return bytes.starts_with(magic); }

Kind kind_of(std::string_view form) { return static_cast<Kind>(header_of(form).kind); }

Kind check_form(std::string_view bytes) {
  check_frame(bytes);
  const Kind kind = kind_of(bytes);
  switch (kind) {
    case Kind::Image: ImageForm(bytes).check(); break;
    case Kind::Font: FontForm(bytes).check(); break;
    case Kind::Sound: SoundForm(bytes).check(); break;
    case Kind::Model: ModelForm(bytes).check(); break;
  }
  return kind;
}

std::string write_form(Kind kind, std::initializer_list<std::string_view> sections) {
  const std::size_t start = sizeof(Header) + sections.size() * sizeof(Extent);
  std::size_t size = start;
  for (const std::string_view section : sections) size += aligned(section.size());

  std::string form;
  form.reserve(size);
  form.resize(start);
  std::size_t row = sizeof(Header);
  for (const std::string_view section : sections) {
    const Extent extent{form.size(), section.size()};
    std::memcpy(&form[row], &extent, sizeof extent);
    row += sizeof extent;
    form += section;
    form.resize(aligned(form.size()));
  }
  Header header{
      {},  0, form_version, static_cast<std::uint16_t>(kind), static_cast<std::uint16_t>(sections.size()),
      size};
  magic.copy(header.magic.data(), header.magic.size());
  std::memcpy(form.data(), &header, sizeof header);
  header.checksum = checksum_of(form);
  std::memcpy(form.data(), &header, sizeof header);
  return form;
}

void require(bool sound, const char* fault) {
  if (!sound) throw Error(std::string("the compiled asset is damaged: ") + fault);
}

Sections::Sections(std::string_view form, Kind kind) : form_(form) {
  if (kind_of(form) != kind)
    throw Error("it is " + with_article(kind_of(form)) + ", not " + with_article(kind));
}

std::string_view Sections::bytes(std::size_t index) const {
  const std::span<const Extent> table = table_of(form_);
  require(index < table.size(), "a section is missing");
  return form_.substr(table[index].offset, table[index].size);
}

}  // namespace toco::assets

#include "vm/values/encoding.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <utility>

#include "vm/error.h"

namespace toco::values {
namespace {

namespace tag {
constexpr char none = 'n';
constexpr char no = 'f';
constexpr char yes = 't';
constexpr char natural = '+';
constexpr char negative = '-';
constexpr char real = '.';
constexpr char text = '"';
constexpr char blob = 'b';
constexpr char symbol = 's';
constexpr char list = '[';
constexpr char object = '{';
}  // namespace tag

constexpr std::size_t number_bytes = 9;
constexpr std::size_t string_head = 5;
constexpr std::size_t depth_at = 1;
constexpr std::size_t count_at = 3;
constexpr std::size_t length_at = 7;
constexpr std::size_t cell_head = 11;
/// A key's length is one byte, or this and then four.
constexpr unsigned char long_key = 255;
constexpr std::uint64_t the_nan = 0x7ff8000000000000;

/// Zero if `bytes` ends too soon.
template <class T>
T load(std::string_view bytes, std::size_t at) {
  T value{};
  if (at + sizeof value <= bytes.size()) std::memcpy(&value, bytes.data() + at, sizeof value);
  return value;
}

template <class T>
void append(std::string& bytes, T value) {
  bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
}

template <class T>
void store(std::string& bytes, std::size_t at, T value) {
  std::memcpy(bytes.data() + at, &value, sizeof value);
}

std::pair<Kind, std::size_t> kind_and_size(std::string_view bytes) {
  const auto string_size = [&] { return string_head + load<std::uint32_t>(bytes, 1); };
  switch (load<char>(bytes, 0)) {
    case tag::no:
    case tag::yes: return {Kind::Bool, 1};
    case tag::natural:
    case tag::negative:
    case tag::real: return {Kind::Number, number_bytes};
    case tag::text: return {Kind::Text, string_size()};
    case tag::blob: return {Kind::Blob, string_size()};
    case tag::symbol: return {Kind::Symbol, string_size()};
    case tag::list:
    case tag::object: return {Kind::Cell, cell_head + load<std::uint32_t>(bytes, length_at)};
    default: return {Kind::None, 0};
  }
}

}  // namespace

View::View(std::string_view bytes, int deepest) {
  const auto [kind, size] = kind_and_size(bytes);
  if (size > bytes.size()) return;
  if (const int depth = load<std::uint16_t>(bytes, depth_at);
      kind == Kind::Cell && (depth < 1 || depth > deepest))
    return;
  bytes_ = bytes.substr(0, size);
  kind_ = kind;
}

bool View::as_bool() const { return bytes_.starts_with(tag::yes); }

Number View::as_number() const {
  if (bytes_.starts_with(tag::real)) return load<double>(bytes_, 1);
  if (bytes_.starts_with(tag::negative)) return load<std::int64_t>(bytes_, 1);
  return kind_ == Kind::Number ? load<std::uint64_t>(bytes_, 1) : 0;
}

std::optional<std::uint64_t> View::as_natural() const {
  if (bytes_.starts_with(tag::natural)) return load<std::uint64_t>(bytes_, 1);
  if (!bytes_.starts_with(tag::real)) return std::nullopt;
  const auto real = load<double>(bytes_, 1);
  if (real >= 0 && real < 0x1p64 && real == std::trunc(real)) return static_cast<std::uint64_t>(real);
  return std::nullopt;
}

std::string_view View::as_text() const {
  const bool string = kind_ == Kind::Text || kind_ == Kind::Blob || kind_ == Kind::Symbol;
  return string ? bytes_.substr(string_head) : std::string_view();
}

bool View::has_keys() const { return bytes_.starts_with(tag::object); }

int View::depth() const { return kind_ == Kind::Cell ? load<std::uint16_t>(bytes_, depth_at) : 0; }

std::size_t View::count() const {
  if (kind_ != Kind::Cell) return 0;
  return std::min<std::size_t>(load<std::uint32_t>(bytes_, count_at), bytes_.size() - cell_head);
}

View::Cursor::Cursor(const View& cell)
    : rest_(cell.kind_ == Kind::Cell ? cell.bytes_.substr(cell_head) : std::string_view()),
      keyed_(cell.has_keys()),
      depth_(cell.depth()) {}

std::optional<Entry> View::Cursor::next() {
  std::string_view key;
  if (keyed_) {
    const bool is_long = load<unsigned char>(rest_, 0) == long_key;
    const std::size_t head = is_long ? string_head : 1;
    const std::size_t length = is_long ? load<std::uint32_t>(rest_, 1) : load<unsigned char>(rest_, 0);
    if (head + length > rest_.size()) return std::nullopt;
    key = rest_.substr(head, length);
    rest_.remove_prefix(head + length);
  }
  if (rest_.empty()) return std::nullopt;
  const View item(rest_, depth_ - 1);
  rest_.remove_prefix(std::max<std::size_t>(item.bytes_.size(), 1));
  return Entry{key, item};
}

std::vector<Entry> View::entries() const {
  std::vector<Entry> all;
  all.reserve(count());
  for (Cursor cursor(*this); const std::optional<Entry> entry = cursor.next();) all.push_back(*entry);
  return all;
}

std::optional<View> View::find(std::string_view key) const {
  if (!has_keys()) return std::nullopt;
  for (Cursor cursor(*this); const std::optional<Entry> entry = cursor.next();) {
    if (entry->key == key) return entry->item;
  }
  return std::nullopt;
}

void Writer::begin_item(std::size_t bytes, int depth) {
  if (bytes_.size() + bytes > limit_)
    throw LimitError(fmt::format("a value is past the limit of {} KiB", limit_ >> 10));
  if (std::ssize(open_) + depth > max_depth)
    throw LimitError(fmt::format("a value nests past the limit of {} levels", max_depth));
  if (open_.empty()) return;
  ++open_.back().count;
  open_.back().depth = std::max(open_.back().depth, depth + 1);
}

Writer& Writer::none() {
  begin_item(1);
  if (!open_.empty()) bytes_ += tag::none;
  return *this;
}

Writer& Writer::boolean(bool value) {
  begin_item(1);
  bytes_ += value ? tag::yes : tag::no;
  return *this;
}

Writer& Writer::word(char tag, std::uint64_t bits) {
  begin_item(number_bytes);
  bytes_ += tag;
  append(bytes_, bits);
  return *this;
}

Writer& Writer::natural(std::uint64_t value) { return word(tag::natural, value); }

Writer& Writer::integer(std::int64_t value) {
  return word(value < 0 ? tag::negative : tag::natural, static_cast<std::uint64_t>(value));
}

Writer& Writer::real(double value) {
  return word(tag::real, std::isnan(value) ? the_nan : std::bit_cast<std::uint64_t>(value));
}

Writer& Writer::string(char tag, std::string_view bytes) {
  begin_item(string_head + bytes.size());
  bytes_ += tag;
  append(bytes_, static_cast<std::uint32_t>(bytes.size()));
  bytes_ += bytes;
  return *this;
}

Writer& Writer::text(std::string_view bytes) { return string(tag::text, bytes); }
Writer& Writer::blob(std::string_view bytes) { return string(tag::blob, bytes); }
Writer& Writer::symbol(std::string_view name) { return string(tag::symbol, name); }

Writer& Writer::value(const View& whole) {
  if (whole.kind() == Kind::None) return none();
  begin_item(whole.bytes().size(), whole.depth());
  bytes_ += whole.bytes();
  return *this;
}

Writer& Writer::open(char tag) {
  begin_item(cell_head, 1);
  open_.push_back({.start = bytes_.size()});
  bytes_.append(1, tag).append(cell_head - 1, '\0');
  return *this;
}

Writer& Writer::open_list() { return open(tag::list); }
Writer& Writer::open_object() { return open(tag::object); }

Writer& Writer::key(std::string_view name) {
  bytes_ += static_cast<char>(std::min<std::size_t>(name.size(), long_key));
  if (name.size() >= long_key) append(bytes_, static_cast<std::uint32_t>(name.size()));
  bytes_ += name;
  return *this;
}

Writer& Writer::close() {
  const Open cell = open_.back();
  open_.pop_back();
  store(bytes_, cell.start + depth_at, static_cast<std::uint16_t>(cell.depth));
  store(bytes_, cell.start + count_at, cell.count);
  store(bytes_, cell.start + length_at, static_cast<std::uint32_t>(bytes_.size() - cell.start - cell_head));
  if (!open_.empty()) open_.back().depth = std::max(open_.back().depth, cell.depth + 1);
  return *this;
}

std::string Writer::finish() { return std::move(bytes_); }

}  // namespace toco::values

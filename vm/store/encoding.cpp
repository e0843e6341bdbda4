#include "vm/store/encoding.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "vm/store/encoding_parts.h"

namespace toco::store {
namespace {

constexpr std::string_view stream_magic = "\x89TOCO\r\n\x1a";

void append_tag(std::string& out, Tag tag) { out += static_cast<char>(tag); }

void append_number(std::string& out, const Number& number) {
  if (const auto* natural = std::get_if<std::uint64_t>(&number)) {
    append_tag(out, Tag::Natural);
    append_count(out, *natural);
  } else if (const auto* negative = std::get_if<std::int64_t>(&number)) {
    append_tag(out, Tag::Negative);
    append_count(out, ~static_cast<std::uint64_t>(*negative));
  } else {
    append_tag(out, Tag::Real);
    const auto bits = std::bit_cast<std::uint64_t>(std::get<double>(number));
    for (int shift = 0; shift < 64; shift += 8) out += static_cast<char>(bits >> shift);
  }
}

void append_bytes(std::string& out, Tag kind, std::string_view content) {
  append_tag(out, kind);
  append_count(out, content.size());
  out += content;
}

void append_whole(std::string& out, const Value& value) {
  append_head(out, value);
  if (value.kind() != Kind::Cell) return;
  for (const Item& item : value.items()) {
    append_count(out, item.key.size());
    out += item.key;
    append_whole(out, item.value);
  }
}

Value read(Cursor& cursor, int depth, const GetPiece& get) {
  if (depth > max_depth) throw Damaged("its cells nest too deeply");
  switch (static_cast<Tag>(cursor.take_byte())) {
    case Tag::None: return {};
    case Tag::False: return Value::boolean(false);
    case Tag::True: return Value::boolean(true);
    case Tag::Natural: return Value::natural(cursor.take_count());
    case Tag::Negative: {
      const auto number = static_cast<std::int64_t>(~cursor.take_count());
      if (number >= 0) throw Damaged("a negative number is too large");
      return Value::integer(number);
    }
    case Tag::Real: {
      std::uint64_t bits = 0;
      for (int shift = 0; shift < 64; shift += 8) bits |= std::uint64_t{cursor.take_byte()} << shift;
      return Value::real(std::bit_cast<double>(bits));
    }
    case Tag::Text: return Value::text(std::string(cursor.take(cursor.take_count())));
    case Tag::Blob: return Value::blob(std::string(cursor.take(cursor.take_count())));
    case Tag::Symbol: return Value::symbol(cursor.take(cursor.take_count()));
    case Tag::Cell: {
      std::vector<Item> items;
      const std::uint64_t count = cursor.take_count();
      items.reserve(std::min<std::uint64_t>(count, 16));
      read_items(cursor, count, depth, get, items);
      return Value::cell(std::move(items));
    }
    case Tag::Link: return get(cursor.take_hash(), depth);
    case Tag::LongCell:
    case Tag::Part: break;
  }
  throw Damaged("a value is of no known kind");
}

}  // namespace

void append_count(std::string& out, std::uint64_t count) {
  for (; count >= 0x80; count >>= 7) out += static_cast<char>(count | 0x80);
  out += static_cast<char>(count);
}

std::string_view Cursor::take(std::uint64_t bytes) {
  if (bytes > rest.size()) throw Damaged("a value is cut short");
  const std::string_view taken = rest.substr(0, bytes);
  rest.remove_prefix(bytes);
  return taken;
}

std::uint64_t Cursor::take_count() {
  std::uint64_t count = 0;
  for (int shift = 0; shift < 64; shift += 7) {
    const std::uint8_t byte = take_byte();
    if (shift == 63 && byte > 1) break;
    count |= std::uint64_t{byte & 0x7fU} << shift;
    if (byte < 0x80) return count;
  }
  throw Damaged("a number has more than 64 bits");
}

Hash Cursor::take_hash() {
  Hash hash{};
  std::ranges::copy(take(hash.size()), hash.begin());
  return hash;
}

void append_head(std::string& out, const Value& value) {
  switch (value.kind()) {
    case Kind::None: return append_tag(out, Tag::None);
    case Kind::Bool: return append_tag(out, value.as_bool() ? Tag::True : Tag::False);
    case Kind::Number: return append_number(out, value.as_number());
    case Kind::Text: return append_bytes(out, Tag::Text, value.as_text());
    case Kind::Blob: return append_bytes(out, Tag::Blob, value.as_blob());
    case Kind::Symbol: return append_bytes(out, Tag::Symbol, value.as_symbol());
    case Kind::Cell: append_tag(out, Tag::Cell); return append_count(out, value.items().size());
  }
}

void read_items(Cursor& cursor, std::uint64_t count, int depth, const GetPiece& get,
                std::vector<Item>& items) {
  for (; count > 0; --count) {
    const std::string_view key = cursor.take(cursor.take_count());
    items.push_back({std::string(key), read(cursor, depth + 1, get)});
  }
}

Value decode_piece(std::string_view bytes, int depth, const GetPiece& get) {
  if (bytes.starts_with(static_cast<char>(Tag::Link))) throw Damaged("a value is nothing but a link");
  Cursor cursor{bytes};
  Value value = read(cursor, depth, get);
  if (!cursor.rest.empty()) throw Damaged("bytes follow a value's end");
  return value;
}

std::string to_stream(const Value& value) {
  std::string bytes(stream_magic);
  append_count(bytes, format_version);
  append_whole(bytes, value);
  bytes += view(hash_of(bytes));
  return bytes;
}

Value from_stream(std::string_view bytes) {
  if (!bytes.starts_with(stream_magic)) throw Damaged("it is not a Toco value");
  Cursor cursor{bytes.substr(stream_magic.size())};
  if (const std::uint64_t version = cursor.take_count(); version > format_version) {
    throw Error(fmt::format("it has format {}, and this Toco reads up to {}: use a newer Toco", version,
                            format_version));
  }
  constexpr std::size_t sum = sizeof(Hash);
  if (cursor.rest.size() < sum || !bytes.ends_with(view(hash_of(bytes.substr(0, bytes.size() - sum))))) {
    throw Damaged("it is cut short or was altered");
  }
  cursor.rest.remove_suffix(sum);
  return decode_piece(cursor.rest, 0,
                      [](const Hash&, int) -> Value { throw Damaged("it links to a value outside it"); });
}

}  // namespace toco::store

#include "vm/store/encoding.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

namespace toco::store {
namespace {

enum class Tag : std::uint8_t { None, False, True, Natural, Negative, Real, Text, Blob, Symbol, Cell, Link };

/// Anything shorter is packed into the cell that holds it. Hashes depend on this.
constexpr std::size_t smallest_piece = 256;
constexpr std::string_view stream_magic = "\x89TOCO\r\n\x1a";

class Encoder {
 public:
  explicit Encoder(const PutPiece* put) : put_(put) {}

  void write(const Value& value) {
    switch (value.kind()) {
      case Kind::None: return tag(Tag::None);
      case Kind::Bool: return tag(value.as_bool() ? Tag::True : Tag::False);
      case Kind::Number: return write_number(value.as_number());
      case Kind::Text: return write_bytes(Tag::Text, value.as_text());
      case Kind::Blob: return write_bytes(Tag::Blob, value.as_blob());
      case Kind::Symbol: return write_bytes(Tag::Symbol, value.as_symbol());
      case Kind::Cell:
        tag(Tag::Cell);
        append_count(bytes, value.items().size());
        for (const Item& item : value.items()) write_item(item);
        return;
    }
  }

  std::string bytes;
  std::vector<std::size_t> links;

 private:
  void tag(Tag tag) { bytes += static_cast<char>(tag); }

  void write_number(const Number& number) {
    if (const auto* natural = std::get_if<std::uint64_t>(&number)) {
      tag(Tag::Natural);
      append_count(bytes, *natural);
    } else if (const auto* negative = std::get_if<std::int64_t>(&number)) {
      tag(Tag::Negative);
      append_count(bytes, ~static_cast<std::uint64_t>(*negative));
    } else {
      tag(Tag::Real);
      const auto bits = std::bit_cast<std::uint64_t>(std::get<double>(number));
      for (int shift = 0; shift < 64; shift += 8) bytes += static_cast<char>(bits >> shift);
    }
  }

  void write_bytes(Tag kind, std::string_view content) {
    tag(kind);
    append_count(bytes, content.size());
    bytes += content;
  }

  void write_item(const Item& item) {
    append_count(bytes, item.key.size());
    bytes += item.key;
    const std::size_t start = bytes.size();
    const std::size_t first_link = links.size();
    write(item.value);
    if (put_ == nullptr || bytes.size() - start < smallest_piece) return;
    const std::span inner = std::span(links).subspan(first_link);
    for (std::size_t& link : inner) link -= start;
    const Hash hash = (*put_)(std::string_view(bytes).substr(start), inner);
    bytes.resize(start);
    links.resize(first_link);
    tag(Tag::Link);
    links.push_back(bytes.size());
    bytes += view(hash);
  }

  const PutPiece* put_;
};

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
      while (items.size() < count) {
        std::string key(cursor.take(cursor.take_count()));
        items.push_back({std::move(key), read(cursor, depth + 1, get)});
      }
      return Value::cell(std::move(items));
    }
    case Tag::Link: return get(cursor.take_hash(), depth);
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

Hash encode_pieces(const Value& value, const PutPiece& put) {
  Encoder encoder(&put);
  encoder.write(value);
  return put(encoder.bytes, encoder.links);
}

Value decode_piece(std::string_view bytes, int depth, const GetPiece& get) {
  if (bytes.starts_with(static_cast<char>(Tag::Link))) throw Damaged("a value is nothing but a link");
  Cursor cursor{bytes};
  Value value = read(cursor, depth, get);
  if (!cursor.rest.empty()) throw Damaged("bytes follow a value's end");
  return value;
}

std::string to_stream(const Value& value) {
  Encoder encoder(nullptr);
  encoder.bytes = stream_magic;
  append_count(encoder.bytes, format_version);
  encoder.write(value);
  encoder.bytes += view(hash_of(encoder.bytes));
  return std::move(encoder.bytes);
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

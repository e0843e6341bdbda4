#include "runtime/rollback/shared_state.h"

#include <fmt/core.h>
#include <zstd.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "vm/store/compression.h"
#include "vm/store/encoding.h"
#include "vm/store/encoding_parts.h"
#include "vm/store/snapshot.h"
#include "vm/store/typed_value.h"

namespace toco::rollback {
namespace {

using store::Item;
using store::Value;

constexpr std::size_t piece_bytes = std::size_t{32} << 10;
/// The game goes on while the host compresses, so speed counts for more than size.
constexpr int compression_level = 1;

/// A piece starts with one of these.
constexpr char more_follows = '\0';
constexpr char last_piece = '\1';

/// Whether a value in the stream form has few enough parts. It makes none of them.
bool has_few_parts(std::string_view stream) {
  using store::Tag;
  constexpr std::size_t magic_bytes = 8;
  store::Cursor in{stream};
  in.take(magic_bytes);
  in.take_count();
  for (std::uint64_t read = 0, known = 1; read < known; ++read) {
    if (read > 0) in.take(in.take_count());
    const auto tag = static_cast<Tag>(in.take_byte());
    if (tag == Tag::Natural || tag == Tag::Negative) in.take_count();
    if (tag == Tag::Real) in.take(sizeof(double));
    if (tag == Tag::Text || tag == Tag::Blob || tag == Tag::Symbol) in.take(in.take_count());
    if (tag == Tag::Cell) known += std::min(in.take_count(), most_shared_parts);
    if (known > most_shared_parts) return false;
  }
  return true;
}

Value expand(std::string_view packed) {
  const std::optional<std::string> stream = store::decompress(packed, largest_shared_state);
  if (!stream || !has_few_parts(*stream)) throw store::Damaged("it is damaged or too large");
  return store::from_stream(*stream);
}

}  // namespace

// States go by their order and not by their ids, which a text and a project of one program need not share.
std::string pack_shared_state(const Machine& machine) {
  std::vector<Item> values;
  for (const StateSlot& state : machine.info().states) {
    if (state.local) continue;
    const Word* leaves = machine.read(state);
    values.push_back({{}, leaves != nullptr ? store::to_value(*state.type, leaves) : Value()});
  }
  const std::string bytes = store::to_stream(Value::cell(std::move(values)));
  if (bytes.size() > largest_shared_state) {
    throw Error(fmt::format("the game's state takes {} MiB, and at most {} MiB can be sent",
                            bytes.size() >> 20, largest_shared_state >> 20));
  }
  if (!has_few_parts(bytes)) {
    throw Error(fmt::format("the game's state has more than the {} texts, enums and arrays that can be sent",
                            most_shared_parts));
  }
  return store::compress(bytes, {.level = compression_level});
}

Value snapshot_with(std::string_view packed, std::int32_t tick, Machine& own) {
  const Value values = expand(packed);
  Machine joined(own.program(), {.threads = 1, .memory_limit = own.heap().limit()});
  store::restore_snapshot(joined, store::take_snapshot(own));
  std::size_t next = 0;
  for (const StateSlot& state : joined.info().states) {
    if (state.local) continue;
    if (next == values.items().size()) throw store::Damaged("it has too few states");
    const Value& value = values.items()[next++].value;
    if (value.kind() != store::Kind::None)
      joined.set_state(state, store::from_value(value, *state.type, joined.heap()));
  }
  std::vector<Item> items = store::take_snapshot(joined).items();
  for (Item& item : items) {
    if (item.key == "tick") item.value = Value::integer(tick);
  }
  return Value::cell(std::move(items));
}

std::string Upload::next() {
  const bool is_last = packed_->size() - sent_ <= piece_bytes;
  std::string message = (is_last ? last_piece : more_follows) + packed_->substr(sent_, piece_bytes);
  sent_ += piece_bytes;
  if (is_last) *this = {};
  return message;
}

std::optional<std::string> Download::add(std::string_view message) {
  if (message.empty()) return std::nullopt;
  if (packed_.size() > ZSTD_compressBound(largest_shared_state)) throw store::Damaged("it is too large");
  packed_ += message.substr(1);
  if (message.front() == more_follows) return std::nullopt;
  return std::exchange(packed_, {});
}

}  // namespace toco::rollback

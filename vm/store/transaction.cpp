#include <lmdb.h>

#include <charconv>

#include "vm/store/encoding_parts.h"
#include "vm/store/lmdb_status.h"
#include "vm/store/memo.h"
#include "vm/store/pieces.h"
#include "vm/store/store.h"

namespace toco::store {
namespace {

MDB_val to_lmdb(std::string_view bytes) { return {bytes.size(), const_cast<char*>(bytes.data())}; }
std::string_view from_lmdb(const MDB_val& value) {
  return {static_cast<const char*>(value.mv_data), value.mv_size};
}

std::optional<std::string_view> look_up(MDB_txn* handle, MDB_dbi table, std::string_view key) {
  MDB_val name = to_lmdb(key);
  MDB_val found{};
  const int code = mdb_get(handle, table, &name, &found);
  if (code == MDB_NOTFOUND) return std::nullopt;
  check(code);
  return from_lmdb(found);
}

void insert(MDB_txn* handle, MDB_dbi table, std::string_view key, std::string_view bytes,
            unsigned flags = 0) {
  MDB_val name = to_lmdb(key);
  MDB_val value = to_lmdb(bytes);
  check(mdb_put(handle, table, &name, &value, flags));
}

class TableCursor {
 public:
  TableCursor(MDB_txn* handle, MDB_dbi table) { check(mdb_cursor_open(handle, table, &cursor_)); }
  TableCursor(const TableCursor&) = delete;
  TableCursor& operator=(const TableCursor&) = delete;
  ~TableCursor() { mdb_cursor_close(cursor_); }

  bool move(MDB_cursor_op where) {
    const int code = mdb_cursor_get(cursor_, &key_, &value_, where);
    if (code != MDB_NOTFOUND) check(code);
    return code == 0;
  }
  std::string_view key() const { return from_lmdb(key_); }
  std::string_view value() const { return from_lmdb(value_); }

 private:
  MDB_cursor* cursor_ = nullptr;
  MDB_val key_{};
  MDB_val value_{};
};

/// Positions are eight bytes, the high one first, so that LMDB's order is theirs.
std::string next_position(MDB_txn* handle, MDB_dbi records) {
  TableCursor last(handle, records);
  std::string position = last.move(MDB_LAST) ? std::string(last.key()) : std::string(8, '\0');
  for (auto byte = position.rbegin(); byte != position.rend(); ++byte) {
    *byte = static_cast<char>(*byte + 1);
    if (*byte != 0) break;
  }
  return position;
}

/// Has releases that know no long cells refuse the file by its version.
void require_format(MDB_txn* handle) {
  MDB_dbi about = 0;
  check(mdb_dbi_open(handle, "toco", 0, &about));
  const std::string version = std::to_string(store_version);
  if (look_up(handle, about, "format") != version) insert(handle, about, "format", version);
}

}  // namespace

Transaction::Transaction(MDB_txn* handle, bool fresh) : handle_(handle) {
  const unsigned flags = fresh ? MDB_CREATE : 0;
  MDB_dbi about = 0;
  const int code = mdb_dbi_open(handle, "toco", flags, &about);
  if (code == MDB_NOTFOUND || code == MDB_INCOMPATIBLE) throw Foreign{};
  check(code);
  if (fresh) insert(handle, about, "format", "1");
  const std::string_view digits = look_up(handle, about, "format").value_or("");
  unsigned long long version = 0;
  std::from_chars(digits.data(), digits.data() + digits.size(), version);
  if (version == 0) throw Damaged("it has no format version");
  if (version > store_version) throw NewerFormat{version};
  check(mdb_dbi_open(handle, "records", flags, &records_));
  check(mdb_dbi_open(handle, "positions", flags, &positions_));
  check(mdb_dbi_open(handle, "roots", flags, &roots_));
}

Hash Transaction::put(const Value& value) {
  return encode_pieces(value, [this](std::string_view bytes, std::span<const std::size_t> links) {
    return put_piece(bytes, links);
  });
}

Hash Transaction::put_piece(std::string_view bytes, std::span<const std::size_t> links) {
  return put_chunks(bytes, links, [this](const Record& record) { return put_record(record); });
}

Hash Transaction::put_record(const Record& record) {
  const std::string content = record.content();
  const Hash hash = hash_of(content);
  if (look_up(handle_, positions_, view(hash))) {
    get_record(hash);  // A damaged copy must not pass for this one.
    return hash;
  }
  if (record.bytes.starts_with(static_cast<char>(Tag::Part))) require_format(handle_);
  const std::string position = next_position(handle_, records_);
  insert(handle_, records_, position, seal(hash, content), MDB_APPEND);
  insert(handle_, positions_, view(hash), position);
  return hash;
}

std::string_view Transaction::position_of(const Hash& hash) const {
  const std::optional<std::string_view> position = look_up(handle_, positions_, view(hash));
  if (!position || position->size() != 8) throw Damaged("a value is missing");
  return *position;
}

Record Transaction::get_record(const Hash& hash) const {
  const std::optional<std::string_view> stored = look_up(handle_, records_, position_of(hash));
  if (!stored || !stored->starts_with(view(hash))) throw Damaged("a value is missing");
  return unseal(*stored);
}

Value Transaction::get(const Hash& hash) const { return Memo().get(*this, hash); }

bool Transaction::contains(const Hash& hash) const {
  return look_up(handle_, positions_, view(hash)).has_value();
}

void Transaction::set_root(std::string_view name, const Hash& hash) {
  if (name.empty() || name.size() > 511) throw Error("the name of a root must have 1 to 511 bytes");
  if (!contains(hash)) throw Error("a root must name a value that is stored");
  insert(handle_, roots_, name, view(hash));
}

std::optional<Hash> Transaction::root(std::string_view name) const {
  if (name.empty() || name.size() > 511) return std::nullopt;
  const std::optional<std::string_view> found = look_up(handle_, roots_, name);
  return found ? std::optional(Cursor{*found}.take_hash()) : std::nullopt;
}

std::map<std::string, Hash> Transaction::roots() const {
  std::map<std::string, Hash> all;
  for (TableCursor cursor(handle_, roots_); cursor.move(MDB_NEXT);) {
    all.emplace(cursor.key(), Cursor{cursor.value()}.take_hash());
  }
  return all;
}

std::vector<Hash> Transaction::hashes() const {
  std::vector<Hash> all;
  for (TableCursor cursor(handle_, records_); cursor.move(MDB_NEXT);)
    all.push_back(Cursor{cursor.value()}.take_hash());
  return all;
}

Transaction::Totals Transaction::verify() const {
  Totals totals;
  for (TableCursor cursor(handle_, records_); cursor.move(MDB_NEXT);) {
    if (position_of(Cursor{cursor.value()}.take_hash()) != cursor.key()) throw Damaged("its index is wrong");
    for (const Hash& link : unseal(cursor.value()).links) {
      if (position_of(link) >= cursor.key()) throw Damaged("a record links to a later one");
    }
    ++totals.records;
    totals.bytes += cursor.value().size();
  }
  for (const auto& [name, hash] : roots()) get_record(hash);
  return totals;
}

}  // namespace toco::store

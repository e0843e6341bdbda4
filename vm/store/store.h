// Values in one LMDB file, each stored once, after all that it links to, and found by its hash.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "vm/store/encoding.h"

struct MDB_env;
struct MDB_txn;

namespace toco::store {

struct Record;

/// One consistent view of a store. It lives only inside `Store::read` or `Store::write`.
class Transaction {
 public:
  /// Stores what is not there yet. Equal values have equal hashes, in every store.
  Hash put(const Value& value);
  /// Checks all that it reads against its hash.
  Value get(const Hash& hash) const;
  bool contains(const Hash& hash) const;

  /// A root's name has 1 to 511 bytes, and its value is in the store.
  void set_root(std::string_view name, const Hash& hash);
  std::optional<Hash> root(std::string_view name) const;
  std::map<std::string, Hash> roots() const;

  struct Totals {
    std::uint64_t records = 0;
    std::uint64_t bytes = 0;
  };
  /// Checks every record's hash, that it links only to earlier ones, and that every root is there.
  Totals verify() const;

  /// The hashes of all records, each after those that it links to.
  std::vector<Hash> hashes() const;
  Record get_record(const Hash& hash) const;
  /// All that it links to must be in the store.
  Hash put_record(const Record& record);

 private:
  friend class Store;
  Transaction(MDB_txn* handle, bool fresh);

  Hash put_piece(std::string_view bytes, std::span<const std::size_t> links);
  std::string_view position_of(const Hash& hash) const;

  MDB_txn* handle_;
  unsigned records_ = 0;    ///< From position to sealed record.
  unsigned positions_ = 0;  ///< From hash to position.
  unsigned roots_ = 0;      ///< From name to hash.
};

/// An open file, for one thread at a time. Any number of them, in any processes, may have the same file open.
///
/// A transaction holds a lock on the file itself, shared for reading. So there is no lock file, a read-only
/// folder will do, and a process that dies leaves no stale reader. Keep transactions short, and do not nest
/// them. If another file has taken this one's name, the next transaction is on that.
///
/// Everything throws `Error`, naming the file, if it is missing, foreign, newer, damaged or cannot be
/// written.
class Store {
 public:
  enum class Access : std::uint8_t { Read, Write };
  using Change = std::function<void(Transaction&)>;

  Store(const std::filesystem::path& path, Access access);
  Store(const Store&) = delete;
  Store& operator=(const Store&) = delete;
  ~Store();

  void read(const std::function<void(const Transaction&)>& look);

  /// Makes the change durable, or none of it if it throws. It runs again whenever the map had to grow.
  void write(const Change& change);

  /// Replaces the file, at once and durably, with a new one that holds only what `copy` puts there. All other
  /// transactions wait meanwhile. As a change does, `copy` may run again.
  void rewrite(const std::function<void(const Transaction& old, Transaction& fresh)>& copy);

  /// As `write` on the file, which is created if it is missing or empty. It appears only with the change in
  /// it.
  static void update(const std::filesystem::path& path, const Change& change);

 private:
  class File;
  struct CloseEnvironment {
    void operator()(MDB_env* environment) const;
  };

  Store(std::filesystem::path path, const std::filesystem::path& file, Access access);
  void open_environment();
  void transact(bool writes, const Change& work);
  void attempt(bool writes, const Change& work);

  std::filesystem::path path_;  ///< As messages show it.
  std::unique_ptr<File> file_;
  Access access_;
  bool fresh_;
  std::uint64_t checked_size_ = 0;
  std::size_t map_size_ = 0;
  std::unique_ptr<MDB_env, CloseEnvironment> environment_;
};

}  // namespace toco::store

// What is left of a damaged store. It is found without LMDB, which needs all of its pages.
#pragma once

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "vm/store/record.h"
#include "vm/store/store.h"

namespace toco::store {

/// What `Store` throws for a file that is damaged, or seems to be no store.
class BrokenFile : public Error {
 public:
  BrokenFile(const std::string& message, std::string how) : Error(message), cause(std::move(how)) {}
  std::string cause;  ///< A clause, such as "it is cut short".
};

/// Each record in a file that still matches its hash, and the roots. It takes no lock, and writes nothing.
class Remains {
 public:
  /// @throws Error if the file cannot be opened.
  explicit Remains(const std::filesystem::path& file);

  struct Root {
    /// What it names, and then what it named in earlier transactions, the newest first.
    std::vector<Hash> hashes;
    bool current = false;  ///< Otherwise its entry is lost, and the first hash may be an earlier one too.
  };
  [[nodiscard]] const std::map<std::string, Root>& roots() const { return roots_; }

  /// Of the records, the newest first.
  [[nodiscard]] std::vector<Hash> hashes() const;
  /// Whether that record is left, with all that it links to.
  [[nodiscard]] bool is_whole(const Hash& hash) const;
  /// The value, with none in place of each piece that is lost.
  Value get(const Hash& hash);
  /// Puts a value that `is_whole` into a store.
  void copy(const Hash& hash, Transaction& change);

 private:
  struct Place {
    std::uint64_t offset = 0;
    std::uint64_t size = 0;
    std::string position;
    std::vector<Hash> links;
    bool whole = false;
  };
  struct Entry;

  std::string read(std::uint64_t offset, std::uint64_t size);
  std::vector<Entry> entries(std::uint64_t page);
  void note_record(const Entry& entry);
  void find_current_roots();
  void settle();
  Record record(const Hash& hash);
  Value piece(const Hash& hash, int depth);

  std::ifstream file_;
  std::uint64_t size_ = 0;
  std::uint64_t page_size_ = 4096;
  std::map<Hash, Place> places_;
  std::map<std::string, Root> roots_;
  std::map<Hash, Value> pieces_;
};

}  // namespace toco::store

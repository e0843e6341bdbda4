// Cuts values into pieces and puts them together again, at a cost that follows what has changed.
#pragma once

#include <memory>

#include "vm/store/store.h"

namespace toco::store {

/// The pieces of the value that was last written or read, with their hashes. It knows a piece by the identity
/// of what its `Value` shares with its copies, and keeps that alive. It never changes a result.
///
/// A store that has the last value has all of these pieces, so only that one is looked for. A memo
/// is thus right with any store, and after a failed change or a collection. It is for one thread at a time.
class Memo {
 public:
  Memo();
  Memo(Memo&&) noexcept;
  Memo& operator=(Memo&&) noexcept;
  ~Memo();

  /// As `Transaction::put`, but it passes over the pieces that it knows.
  Hash put(Transaction& change, const Value& value);
  /// As `Transaction::get`. Pieces that it knows, or meets again, are shared and not read.
  Value get(const Transaction& view, const Hash& hash);

 private:
  friend Hash encode_pieces(const Value& value, const PutPiece& put);
  struct Known;
  class Writer;
  class Reader;

  void forget_unless_in(const Transaction& view);

  std::unique_ptr<Known> known_;
};

/// Whether two hashes name equal values. A long cell that format 1 stored has another hash than it gets now.
bool are_equal(const Transaction& view, const Hash& one, const Hash& other);

}  // namespace toco::store

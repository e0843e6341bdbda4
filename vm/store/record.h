// The store's unit. A record lists what it links to, so it can be moved or collected without being
// understood.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "vm/store/encoding.h"

namespace toco::store {

struct Record {
  bool joined = false;  ///< Its bytes are those of its links, one after another.
  std::vector<Hash> links;
  std::string bytes;

  /// What its hash is taken of.
  std::string content() const;
};

/// A record's stored form: its hash, and its content, compressed if that pays.
std::string seal(const Hash& hash, std::string_view content);

/// @throws Damaged unless the content has the hash that it starts with.
Record unseal(std::string_view stored);

/// The length of the first chunk of some bytes. Chunks end where the content says, so that an insertion
/// changes only the chunks around it.
std::size_t first_chunk(std::string_view bytes);

}  // namespace toco::store

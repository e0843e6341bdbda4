// LMDB trusts its file: a short or garbled one ends in a signal. These read the file without mapping it.
#pragma once

#include <filesystem>

namespace toco::store {

/// Whether the path is a regular file that starts as LMDB's do.
bool is_lmdb_file(const std::filesystem::path& path);

/// Follows every page that LMDB could reach in the open file, which no one may write meanwhile. It reads the
/// pages of the trees, but only the headers of large records.
/// @return false if the file uses a feature of LMDB that no store does.
/// @throws Damaged if a page is missing or malformed.
bool check_pages(int descriptor);

}  // namespace toco::store

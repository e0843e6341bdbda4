// How the store's own files pass on LMDB's failures, until `Store` words them for the user.
#pragma once

namespace toco::store {

/// An error code of LMDB or of the system.
struct LmdbFailure {
  int code;
};

/// The file is sound, but is not a store.
struct Foreign {};

struct NewerFormat {
  unsigned long long version;
};

inline void check(int code) {
  if (code != 0) throw LmdbFailure{code};
}

}  // namespace toco::store

// `hash_of` of encoding.h. It stands alone so that embed/ can do without libsodium.
#include <sodium.h>

#include "vm/store/encoding.h"

namespace toco::store {

Hash hash_of(std::string_view bytes) {
  // This only picks the quickest code for the processor, so hashing is right even if it fails.
  [[maybe_unused]] static const int started = sodium_init();
  Hash hash{};
  crypto_generichash_blake2b(reinterpret_cast<unsigned char*>(hash.data()), hash.size(),
                             reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size(), nullptr, 0);
  return hash;
}

}  // namespace toco::store

#include "vm/store/compression.h"

#include <gtest/gtest.h>

namespace toco::store {
namespace {

TEST(Compression, GivesBackTheBytesUpToItsLimit) {
  // Zeros are as compressible as anything can be.
  for (const std::size_t size : {0, 1, 5000, 20 << 20}) {
    const std::string bytes(size, '\0');
    for (const Compression how : {Compression{}, Compression{1, true, true}}) {
      const std::string frame = compress(bytes, how);
      EXPECT_TRUE(decompress(frame, size) == bytes) << size;
      EXPECT_FALSE(decompress(frame.substr(0, frame.size() - 1), size)) << size;
      EXPECT_TRUE(size == 0 || !decompress(frame, size - 1)) << size;
    }
  }
}

TEST(Compression, OneCallsOptionsDoNotReachTheNext) {
  const std::string plain = compress("some text");
  EXPECT_EQ(compress("some text", {.checksum = true}).size(), plain.size() + 4);
  EXPECT_EQ(compress("some text"), plain);
}

TEST(Compression, RefusesASizeThatIsOnlyClaimed) {
  // The magic number, a header that says 2^60 bytes, and an empty last block.
  const std::string frame("\x28\xb5\x2f\xfd\xc0\0\0\0\0\0\0\0\0\x10\x01\0\0", 17);
  EXPECT_FALSE(decompress(frame, std::uint64_t{1} << 61));
}

}  // namespace
}  // namespace toco::store

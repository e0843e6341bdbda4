// What the importer writes to its standard output: records, each a `ReplyHead` and then its bytes.
#pragma once

#include <cstdint>

namespace toco::assets {

/// `Form` and `Failure` end a reply. One with neither was cut off.
enum class Reply : std::uint32_t { Source, Warning, Form, Failure };

struct ReplyHead {
  Reply kind;
  std::uint32_t size;
};

}  // namespace toco::assets

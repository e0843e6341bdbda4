#include "vm/store/pieces.h"

namespace toco::store {

Value read_piece(const Hash& hash, int depth, const GetRecord& get, const GetPiece& linked) {
  Record record = get(hash);
  if (record.joined) {
    for (const Hash& chunk : record.links) {
      record.bytes += get(chunk).bytes;
      if (record.bytes.size() > largest_piece) throw Damaged("a value has more than 2 GiB");
    }
  }
  return decode_piece(record.bytes, depth, linked);
}

}  // namespace toco::store

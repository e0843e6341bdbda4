#include "sharing/site.h"

#include "vm/file_stamp.h"

namespace toco::sharing {

Holdings::Holdings(const std::filesystem::path& project) {
  if (const FileStamp stamp = stamp_of(project); stamp.exists() && !stamp.empty)
    store_.emplace(project, store::Store::Access::Read);
}

void Holdings::read(const std::function<void(const store::Transaction&)>& look) {
  if (store_) store_->read(look);
}

bool Holdings::contains(const store::Hash& hash) {
  bool found = false;
  read([&](const store::Transaction& view) { found = view.contains(hash); });
  return found;
}

store::Record Holdings::get(const store::Hash& hash) {
  std::optional<store::Record> record;
  read([&](const store::Transaction& view) {
    if (view.contains(hash)) record = view.get_record(hash);
  });
  if (!record) throw store::Damaged("a value is missing");
  return std::move(*record);
}

}  // namespace toco::sharing

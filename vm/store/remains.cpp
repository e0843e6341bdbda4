#include "vm/store/remains.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <set>

#include "vm/store/lmdb_layout.h"
#include "vm/store/pieces.h"

namespace toco::store {
namespace {

using namespace lmdb;

/// Past the end of the bytes it is zeros.
template <class Plain>
Plain load(std::string_view bytes, std::size_t offset = 0) {
  Plain plain{};
  if (offset + sizeof plain <= bytes.size()) std::memcpy(&plain, bytes.data() + offset, sizeof plain);
  return plain;
}

}  // namespace

/// A node of a page: a key, and in a leaf where its data lies, or in a branch the page below.
struct Remains::Entry {
  std::string key;
  std::uint64_t offset = 0;
  std::uint64_t size = 0;
  std::uint64_t below = no_page;
};

Remains::Remains(const std::filesystem::path& file) : file_(file, std::ios::binary) {
  std::error_code fault;
  size_ = std::filesystem::file_size(file, fault);
  if (!file_ || fault) throw Error(fmt::format("cannot read '{}'", file.string()));
  // The second page is a meta page too. If that is lost, the usual size is the best guess.
  for (std::uint64_t size = 512; size <= 32768; size *= 2) {
    const auto meta = load<Meta>(read(size, sizeof(Meta)));
    if (meta.magic == lmdb_magic && meta.free.page_size == size) page_size_ = size;
  }
  // Freed pages are read too. No other table than that of the roots has data as long as a hash.
  for (std::uint64_t page = 2; page * page_size_ < size_; ++page) {
    for (const Entry& entry : entries(page)) {
      if (entry.size == sizeof(Hash) && !entry.key.empty()) {
        roots_[entry.key].hashes.push_back(load<Hash>(read(entry.offset, entry.size)));
      } else if (entry.size > sizeof(Hash) && entry.key.size() == 8) {
        note_record(entry);
      }
    }
  }
  settle();
  for (auto& [name, root] : roots_) {
    std::ranges::sort(root.hashes, std::greater(), [&](const Hash& hash) {
      const auto place = places_.find(hash);
      return place != places_.end() ? place->second.position : "";
    });
  }
  find_current_roots();
}

/// It gives nothing unless the file has all of it.
std::string Remains::read(std::uint64_t offset, std::uint64_t size) {
  if (offset > size_ || size > size_ - offset) return {};
  std::string bytes(size, '\0');
  file_.clear();
  file_.seekg(static_cast<std::streamoff>(offset)).read(bytes.data(), static_cast<std::streamsize>(size));
  return file_ ? bytes : "";
}

/// It trusts as little of the page as it can, so that one wrong byte costs one entry at most.
std::vector<Remains::Entry> Remains::entries(std::uint64_t page) {
  if (page > size_ / page_size_) return {};
  const std::uint64_t base = page * page_size_;
  const std::string bytes = read(base, std::min(page_size_, size_ - base));
  const auto header = load<PageHeader>(bytes);
  const bool branch = header.flags == branch_page;
  if (header.flags == overflow_page || (header.number != page && header.flags != leaf_page)) return {};
  std::vector<Entry> found;
  for (std::size_t slot = sizeof header; slot < std::min<std::size_t>(header.lower, bytes.size());
       slot += 2) {
    const std::size_t start = load<std::uint16_t>(bytes, slot);
    const auto node = load<NodeHeader>(bytes, start);
    const std::size_t data = start + sizeof node + node.key_size;
    if (start <= slot || data > bytes.size() || node.key_size > 511) continue;
    const std::uint64_t count = node.low | std::uint64_t{node.high} << 16;
    Entry& entry = found.emplace_back(Entry{bytes.substr(start + sizeof node, node.key_size)});
    if (branch) {
      entry.below = count | std::uint64_t{node.flags} << 32;
    } else {
      entry.size = count;
      entry.offset = node.flags == big_node ? load<std::uint64_t>(bytes, data) * page_size_ + sizeof header
                                            : base + data;
    }
  }
  return found;
}

void Remains::note_record(const Entry& entry) {
  const auto hash = load<Hash>(read(entry.offset, sizeof(Hash)));
  if (places_.contains(hash)) return;
  try {
    std::vector<Hash> links = unseal(read(entry.offset, entry.size)).links;
    places_[hash] = {entry.offset, entry.size, entry.key, std::move(links)};
  } catch (const Damaged&) {
    return;
  }
}

/// Finds out which records are whole. In the order of positions one pass does it, unless those are damaged.
void Remains::settle() {
  std::vector<Hash> ordered = hashes();
  std::ranges::reverse(ordered);
  for (bool more = true; more;) {
    more = false;
    for (const Hash& hash : ordered) {
      Place& place = places_.at(hash);
      if (!place.whole && std::ranges::all_of(place.links, [&](const Hash& link) { return is_whole(link); }))
        more = place.whole = true;
    }
  }
}

void Remains::find_current_roots() {
  const auto first = load<Meta>(read(0, sizeof(Meta)));
  const auto second = load<Meta>(read(page_size_, sizeof(Meta)));
  // With one of the two lost, the other may be the older.
  if (first.magic != lmdb_magic || second.magic != lmdb_magic ||
      std::max(first.transaction, second.transaction) - std::min(first.transaction, second.transaction) > 1)
    return;
  std::vector<std::uint64_t> pending;
  for (const Entry& table : entries((first.transaction < second.transaction ? second : first).main.root)) {
    if (table.key == "roots") pending.push_back(load<Tree>(read(table.offset, sizeof(Tree))).root);
  }
  for (std::set<std::uint64_t> seen; !pending.empty();) {
    const std::uint64_t page = pending.back();
    pending.pop_back();
    if (!seen.insert(page).second) continue;
    for (const Entry& entry : entries(page)) {
      pending.push_back(entry.below);
      if (entry.size != sizeof(Hash) || entry.key.empty()) continue;
      Root& root = roots_[entry.key];
      root.hashes.insert(root.hashes.begin(), load<Hash>(read(entry.offset, entry.size)));
      root.current = true;
    }
  }
}

std::vector<Hash> Remains::hashes() const {
  std::vector<Hash> all;
  all.reserve(places_.size());
  for (const auto& [hash, place] : places_) all.push_back(hash);
  std::ranges::sort(all, std::greater(), [&](const Hash& hash) { return places_.at(hash).position; });
  return all;
}

bool Remains::is_whole(const Hash& hash) const {
  const auto place = places_.find(hash);
  return place != places_.end() && place->second.whole;
}

Record Remains::record(const Hash& hash) {
  const auto place = places_.find(hash);
  if (place == places_.end()) throw Damaged("a value is missing");
  return unseal(read(place->second.offset, place->second.size));
}

Value Remains::get(const Hash& hash) { return piece(hash, 0); }

Value Remains::piece(const Hash& hash, int depth) {
  if (const auto found = pieces_.find(hash); found != pieces_.end()) return found->second;
  try {
    return pieces_[hash] = read_piece(
               hash, depth, [this](const Hash& wanted) { return record(wanted); },
               [this](const Hash& link, int deeper) { return piece(link, deeper); }, nullptr, Losses::Allow);
  } catch (const Damaged&) {
    return {};
  }
}

void Remains::copy(const Hash& hash, Transaction& change) {
  for (std::vector pending{hash}; !pending.empty();) {
    const Hash next = pending.back();
    const std::size_t waiting = pending.size();
    if (!change.contains(next)) {
      for (const Hash& link : places_.at(next).links) {
        if (!change.contains(link)) pending.push_back(link);
      }
      if (pending.size() > waiting) continue;
      change.put_record(record(next));
    }
    pending.pop_back();
  }
}

}  // namespace toco::store

#include "vm/store/page_check.h"

#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <fstream>
#include <vector>

#include "vm/store/lmdb_layout.h"
#include "vm/store/value.h"

namespace toco::store {
namespace {

using namespace lmdb;

void require(bool holds, std::uint64_t page) {
  if (!holds) throw Damaged(fmt::format("its page {} is garbled", page));
}

template <class Plain>
Plain load(std::string_view bytes, std::size_t offset, std::uint64_t page) {
  require(offset + sizeof(Plain) <= bytes.size(), page);
  Plain plain;
  std::memcpy(&plain, bytes.data() + offset, sizeof plain);
  return plain;
}

class Checker {
 public:
  explicit Checker(int descriptor) : descriptor_(descriptor) {
    struct stat status{};
    if (::fstat(descriptor, &status) == 0) file_size_ = status.st_size;
  }

  bool run() {
    const Meta first = read_meta(0);
    page_size_ = first.free.page_size;
    require(std::has_single_bit(page_size_) && page_size_ >= 512 && page_size_ <= 32768, 0);
    const Meta second = read_meta(1);
    const Meta& meta = first.transaction < second.transaction ? second : first;
    require(second.free.page_size == page_size_, 1);
    require(meta.transaction - std::min(first.transaction, second.transaction) <= 1, 0);
    require(meta.transaction % 2 == meta.header.number && meta.last_page > 0, 0);
    require((meta.free.flags & (tree_options | 1)) == integer_keys, 0);
    last_page_ = meta.last_page;
    used_.resize(file_size_ / page_size_);
    check_tree(meta.main, Role::Main);
    check_tree(meta.free, Role::Free);
    // Pages at the end that were freed at once may never have been written.
    if (last_page_ >= used_.size() + unwritten_) cut_short();
    return !foreign_;
  }

 private:
  enum class Role : std::uint8_t { Main, Named, Free };

  [[noreturn]] static void cut_short() { throw Damaged("it is cut short"); }

  std::string read(std::uint64_t offset, std::size_t size) const {
    if (offset + size > file_size_) cut_short();
    std::string bytes(size, '\0');
    if (::pread(descriptor_, bytes.data(), size, static_cast<off_t>(offset)) != static_cast<ssize_t>(size)) {
      throw Damaged("a part of it cannot be read");
    }
    return bytes;
  }

  Meta read_meta(std::uint64_t page) const {
    const auto meta = load<Meta>(read(page * page_size_, sizeof(Meta)), 0, page);
    require(meta.header.number == page && meta.header.flags == meta_page && meta.magic == lmdb_magic &&
                meta.version == 1,
            page);
    return meta;
  }

  void claim(std::uint64_t page) {
    require(page >= 2 && page <= last_page_, page);
    if (page >= used_.size()) cut_short();
    require(!used_[page], page);
    used_[page] = true;
  }

  void check_tree(const Tree& tree, Role role) {
    if (role != Role::Free && tree.flags != 0) {
      foreign_ = true;
    } else if (tree.root != no_page) {
      require(tree.depth >= 1 && tree.depth < 32, tree.root);
      check_page(tree.root, tree.depth, role);
    } else {
      require(tree.depth == 0, 0);
    }
  }

  void check_page(std::uint64_t number, int depth, Role role) {
    claim(number);
    const std::string page = read(number * page_size_, page_size_);
    const auto header = load<PageHeader>(page, 0, number);
    const std::size_t fewest = depth > 1 && role != Role::Free ? 2 : 1;
    require(header.number == number && header.flags == (depth > 1 ? branch_page : leaf_page), number);
    require(
        header.lower >= sizeof header + 2 * fewest && header.lower % 2 == 0 && header.lower <= header.upper,
        number);
    std::vector<std::pair<std::size_t, std::size_t>> extents;
    for (std::size_t slot = sizeof header; slot < header.lower; slot += 2) {
      const auto start = load<std::uint16_t>(page, slot, number);
      const auto node = load<NodeHeader>(page, start, number);
      const std::uint64_t count = node.low | std::uint64_t{node.high} << 16;
      const std::size_t data = start + sizeof node + node.key_size;
      const std::size_t size = depth > 1 ? 0 : (node.flags == big_node ? 8 : count);
      require(data + size <= page_size_ && node.key_size < 512, number);
      require(role != Role::Free || node.key_size == 8 || (depth > 1 && slot == sizeof header), number);
      extents.emplace_back(start, (data + size + 1) / 2 * 2);
      if (depth > 1) {
        check_page(count | std::uint64_t{node.flags} << 32, depth - 1, role);
      } else {
        check_data(node.flags, std::string_view(page).substr(data, size), count, role, number);
      }
    }
    // The nodes fill the end of the page, with no gap and no overlap.
    std::ranges::sort(extents);
    std::size_t filled = header.upper;
    for (const auto& [start, end] : extents) {
      require(start == filled, number);
      filled = end;
    }
    require(filled == page_size_, number);
  }

  void check_data(std::uint16_t flags, std::string_view data, std::size_t size, Role role,
                  std::uint64_t page) {
    if (flags == tree_node && role == Role::Main) return check_tree(load<Tree>(data, 0, page), Role::Named);
    require(flags == 0 || flags == big_node, page);
    if (flags == 0) {
      if (role == Role::Free) check_free_list(data, page);
      return;
    }
    const auto first = load<std::uint64_t>(data, 0, page);
    claim(first);
    const auto header = load<PageHeader>(read(first * page_size_, sizeof(PageHeader)), 0, first);
    const std::uint64_t pages = header.lower | std::uint64_t{header.upper} << 16;
    require(
        header.number == first && header.flags == overflow_page && sizeof header + size <= pages * page_size_,
        first);
    for (std::uint64_t i = 1; i < pages; ++i) claim(first + i);
    if (role == Role::Free) check_free_list(read(first * page_size_ + sizeof header, size), first);
  }

  void check_free_list(std::string_view list, std::uint64_t page) {
    const auto count = load<std::uint64_t>(list, 0, page);
    for (std::uint64_t i = 1; i <= count; ++i) {
      const auto free = load<std::uint64_t>(list, 8 * i, page);
      if (free >= used_.size() && free <= last_page_) {
        ++unwritten_;
      } else {
        claim(free);
      }
    }
  }

  int descriptor_;
  std::uint64_t file_size_ = 0;
  std::uint64_t page_size_ = 0;
  std::uint64_t last_page_ = 0;
  std::uint64_t unwritten_ = 0;
  std::vector<bool> used_;
  bool foreign_ = false;
};

}  // namespace

bool is_lmdb_file(const std::filesystem::path& path) {
  std::error_code error;
  if (!std::filesystem::is_regular_file(path, error)) return false;
  Meta meta{};
  std::ifstream(path, std::ios::binary).read(reinterpret_cast<char*>(&meta), sizeof meta);
  return meta.magic == lmdb_magic;
}

bool check_pages(int descriptor) { return Checker(descriptor).run(); }

}  // namespace toco::store

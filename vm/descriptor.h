#pragma once

#include <string_view>
#include <utility>

namespace toco {

/// Owns a file descriptor. Closing it leaves `errno` as it was.
class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(other.release()) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor();

  [[nodiscard]] int get() const { return number_; }
  [[nodiscard]] bool is_open() const { return number_ >= 0; }
  /// Gives it up, unclosed.
  int release() { return std::exchange(number_, -1); }

 private:
  int number_;
};

/// False, with `errno` set, if not all could be written.
[[nodiscard]] bool write_all(const Descriptor& file, std::string_view bytes);

}  // namespace toco

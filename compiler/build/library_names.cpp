#include "compiler/build/library_names.h"

#include <fmt/core.h>

#include <algorithm>

namespace toco::build {
namespace {

/// The keywords of C23, C++23 and GNU C; the types that a header uses; and the macros without arguments that
/// compilers and the C library define with a small first letter.
constexpr std::string_view reserved_words =
    " alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t char32_t"
    " class co_await co_return co_yield compl concept const const_cast consteval constexpr constinit continue"
    " contract_assert decltype default delete do double dynamic_cast else enum explicit export extern false"
    " float for friend goto if inline int long mutable namespace new noexcept not not_eq nullptr operator or"
    " or_eq private protected public register reinterpret_cast requires restrict return short signed sizeof"
    " static static_assert static_cast struct switch template this thread_local throw true try typedef typeid"
    " typename typeof typeof_unqual union unsigned using virtual void volatile wchar_t while xor xor_eq"
    " size_t uint8_t int32_t uint32_t int64_t uint64_t"
    " basename complex d_fileno errno h_addr h_errno i386 imaginary linux math_errhandling noreturn s6_addr"
    " sa_handler sa_sigaction sched_priority si_addr si_addr_lsb si_arch si_band si_call_addr si_fd si_int"
    " si_lower si_overrun si_pid si_pkey si_ptr si_status si_stime si_syscall si_timerid si_uid si_upper"
    " si_utime si_value st_atime st_ctime st_mtime stderr stdin stdout unix ";

bool is_reserved(std::string_view name) {
  return reserved_words.find(fmt::format(" {} ", name)) != std::string_view::npos;
}

bool is_small(char c) { return c >= 'a' && c <= 'z'; }
bool is_capital(char c) { return c >= 'A' && c <= 'Z'; }
bool is_letter(char c) { return is_small(c) || is_capital(c); }
bool is_alphanumeric(char c) { return is_letter(c) || (c >= '0' && c <= '9'); }

std::string with_underscores(std::string_view name) {
  std::string word(name);
  std::ranges::replace_if(word, std::not_fn(is_alphanumeric), '_');
  return word;
}

/// Its runs of letters and digits, with one underscore between each two.
std::string words_of(std::string_view name) {
  std::string words;
  for (const char c : with_underscores(name)) {
    if (c != '_' || (!words.empty() && words.back() != '_')) words += c;
  }
  if (words.ends_with('_')) words.pop_back();
  return words;
}

}  // namespace

std::string prefix_of(std::string_view name) {
  const std::string words = words_of(name);
  return !words.empty() && is_letter(words[0]) ? words : words_of("toco_" + words);
}

std::string commented(std::string_view text) {
  std::string safe;
  for (const char c : text) {
    const bool plain = c >= ' ' && c <= '~' && c != '*' && c != '?' && c != '\\';
    safe += plain ? std::string(1, c) : fmt::format("\\x{:02x}", static_cast<unsigned char>(c));
  }
  return safe;
}

std::string CNames::global(std::string_view name) {
  const std::string words = words_of(name);
  const std::string wanted = prefix_ + '_' + (words.empty() ? "x" : words);
  std::string given = wanted;
  // POSIX keeps names that end in `_t` for itself.
  for (int number = 2; is_reserved(given) || given.ends_with("_t") || globals_.contains(given); ++number)
    given = fmt::format("{}_{}", wanted, number);
  globals_.insert(given);
  return given;
}

std::vector<std::string> CNames::members(std::span<const std::string> names) const {
  // A capital may start any macro of the host's. In C++ a member must not hide a type, and no global name
  // ends in an underscore.
  const auto is_good = [&](const std::string& name) {
    return !name.empty() && is_small(name[0]) && !is_reserved(name) && !name.starts_with(prefix_ + '_');
  };
  std::vector<std::string> given(names.size());
  std::set<std::string> taken;
  for (std::size_t k = 0; k < names.size(); ++k) {
    if (is_good(names[k]) && names[k] == with_underscores(names[k]) && taken.insert(names[k]).second)
      given[k] = names[k];
  }
  for (std::size_t k = 0; k < names.size(); ++k) {
    if (!given[k].empty()) continue;
    std::string name = names[k] == with_underscores(names[k]) ? names[k] : words_of(names[k]);
    if (name.empty() || !is_letter(name[0])) name.insert(name.begin(), 'x');
    if (!is_good(name)) name += '_';
    while (!taken.insert(name).second) name += '_';
    given[k] = name;
  }
  return given;
}

}  // namespace toco::build

// Reading and writing whole files, as people really save them.
#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

namespace toco {

/// `read_file` refuses anything larger.
constexpr std::size_t max_file_bytes = std::size_t{1} << 30;

/// All the bytes of a file or pipe.
/// @throws Error, naming the path and the cause, if it is missing, a folder, unreadable or too large.
std::string read_file(const std::filesystem::path& path);

/// A text file's content as UTF-8 with `\n` line ends. Drops a byte order mark, converts UTF-16 of either
/// byte order (with or without a mark; broken code units become U+FFFD), and turns CRLF and a lone CR into
/// `\n`. All other bytes pass unchanged, valid UTF-8 or not.
std::string decode_text(std::string_view bytes);

/// The text if it is valid UTF-8, and otherwise its conversion from Windows-1252, in which spreadsheets save.
std::string from_windows_1252_unless_utf8(std::string text);

/// Creates or replaces a file, so that it holds either all its old bytes or all the new ones, even after a
/// power cut. It follows symbolic links and keeps the old file's mode. A device or pipe is simply written to.
/// @throws Error, naming the path and the cause; the old file is then whole.
void replace_file(const std::filesystem::path& path, std::string_view bytes);

}  // namespace toco

// Results go to standard output, and everything else to standard error.
#pragma once

#include <string>
#include <string_view>

#include "vm/error.h"

namespace toco::player {

/// Whoever read the results has stopped, as `head` does. That is no fault, but there is no use in going on.
class OutputClosed : public Error {
 public:
  OutputClosed() : Error("standard output was closed") {}
};

/// Writes to standard output, through a buffer.
/// @throws OutputClosed, or Error if the bytes cannot be written.
void print_result(std::string_view bytes);

/// Empties that buffer. It throws as `print_result` does.
void flush_results();

/// Prints an error, after any results that came before it.
void print_error(const Error& error);

/// Prints lines that are neither results nor the error that ends a command. On a terminal, labels such as
/// `warning:` have their colours.
void print_note(std::string_view lines);

/// Prints a sentence as a warning.
void print_warning(std::string_view sentence);

/// Each is the number by which a terminal knows it.
enum class Colour : char { Red = '1', Green = '2', Yellow = '3', Cyan = '6' };

/// The text for `print_result`, in that colour if results go to a terminal and `NO_COLOR` is not set.
std::string coloured_result(std::string_view text, Colour colour);

/// Whether `show_progress` shows anything: only a terminal gets it.
bool shows_progress();

/// Shows what long work is at, on a line that the next call, message or result replaces. An empty text
/// removes it.
void show_progress(std::string_view text);

}  // namespace toco::player

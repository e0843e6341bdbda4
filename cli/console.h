// Results go to standard output, and everything else to standard error.
#pragma once

#include <string_view>

#include "compiler/graph/project.h"
#include "vm/error.h"

namespace toco::cli {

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

/// Prints lines that are neither results nor the error that ends a command.
void print_note(std::string_view lines);

/// Prints a sentence as a warning.
void print_warning(std::string_view sentence);

/// Prints errors and warnings, and gives the exit status that they call for.
int print_diagnostics(const Project& project, const Diagnostics& diagnostics);

}  // namespace toco::cli

// A wire's value on one tick, and what the debugger makes of it.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "compiler/inspect/inspector.h"

namespace toco::editor::inspect {

/// One wire, in one call and for one item.
struct Probe {
  NodeRef node;
  std::string out;  ///< One of a block's named outs, or empty.
  Focus focus;
  friend auto operator<=>(const Probe&, const Probe&) = default;
};

/// As `Moment::read`. A block with named outs has no leaves, so it is told by `full_text` alone.
Reading read(Moment& moment, const Probe& probe);

/// Whether it is present and, if it is a bool, true.
bool is_on(const Reading& reading);
/// Equal for equal readings, and all but never for others.
std::uint64_t fingerprint(const Reading& reading);

/// As `text(x)` gives it, cut to about a line; or `absent`. Its time does not grow with the value.
std::string full_text(const Reading& reading);
/// A few characters, for a wire: `3.142`, `640, 360`, `17 items`.
std::string short_text(const Type& type, const Word* leaves);

/// The leaves of an array's item.
std::vector<Word> item_of(const Array& array, std::size_t item);
double number_of(Scalar type, Word word);

/// How many lines its plot has: one for a number or bool, one for each of a record's two to four numbers, and
/// otherwise none.
std::size_t plotted_lines(const Type& type);

/// One tick of a plot.
struct Sample {
  std::size_t lines = 0;  ///< 0 if the wire had nothing to plot.
  std::array<double, 4> numbers{};
};
Sample sample_of(const Reading& reading);

}  // namespace toco::editor::inspect

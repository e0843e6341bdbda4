#pragma once

#include <string>

namespace toco {

/// Has on the device: states, a constant, an output, and an array within an array. The host sets items of one
/// state that kernels read, and of one that they write.
inline std::string cells_program(const std::string& rule = "c * 3") {
  return R"(
in poke: event i32
in bias: i32 = 0
let table = map(range(40), i => i * i)
state knobs = [1, 2, 3, 4]
state cells = map(range(40), i => i + 1)
next knobs = set(knobs, poke % 4, poke)
let grown = map(cells, (c, i) => ()" +
         rule + R"( + table[(i + tick) % 40] + knobs[i % 4] + bias) % 1000)
next cells = set(grown, 5, poke) else grown
out doubled = map(cells, c => c * 2)
out nested = [cells, knobs] when tick % 3 == 2
out total = sum(cells) when tick % 4 == 1
)";
}

}  // namespace toco

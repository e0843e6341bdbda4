// The machine's way to a compiler, which a built game or library does not hold.
#pragma once

#include "vm/values/native.h"

namespace toco::values {

/// Answers a request, as a pure function of it, and obeys `Frame::cancel`.
///
/// A request is a cell. `verb` is `parse`, `print`, `check`, `run` or `step`, and `code` is a graph or its
/// text. The last two verbs also have:
///  - `given`, the arguments or inputs by name. An empty name is that of a first parameter;
///  - `types`, the type of each in the language's words, and `enums`, the definitions that those need;
///  - `memory`, the limit in bytes, and `widen`, whether results may have `Floats::Widened`;
///  - for `run`, the name of a `function`, or an empty one for the last;
///  - for `step`, the `states` that the last step gave, `dt`, and the outputs' `defaults`.
using Compiler = Reply (*)(const View& request, Frame& frame);

/// Sets the compiler of this process. Until then each request gets an error. Any thread may call it.
void use_compiler(Compiler compiler);

/// A reply as a value, to be sent to another process; and back.
std::string write_reply(const Reply& reply);
Reply read_reply(const View& value);

}  // namespace toco::values

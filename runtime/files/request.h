// The requests of `out files`, and the inputs that answer them.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>

#include "runtime/files/clerk.h"
#include "runtime/value_view.h"
#include "vm/machine.h"

namespace toco::files {

/// As `Action` in std.files.
enum class Action : std::uint8_t { Read, Watch, Write, Load, Save, Keep, Remove, List, Gather, Unknown };

struct Request {
  Action action = Action::Unknown;
  std::string path;
  std::string into;  ///< The input that gets what is read; empty if it reads nothing.
  Format format = Format::Auto;

  friend bool operator==(const Request&, const Request&) = default;
};

/// One item of `out files`, without its value.
Request read_request(const ValueView& item);

/// The job that a request stands for. With a `Keep`, a value makes it a write.
Job job_for(const Request& request, std::string_view json);

/// The input that the request names.
/// @throws Failure if there is none, or it is of the wrong sort.
const InputSlot& input_for(const Machine& machine, const Request& request);

/// The leaves of what was read, for that input. The caller owns the `Ref`s.
/// @throws Failure
std::vector<Word> value_for(Machine& machine, const Request& request, std::string_view bytes);

/// Gathers results for the input `files.ended`, and warns of the failures among them.
class Results {
 public:
  using Warn = std::function<void(const std::string&)>;

  explicit Results(Warn warn) : warn_(std::move(warn)) {}

  /// `verb` is what could not be done. A failure that the path has just had is not warned of again.
  void add(const Request& request, Status status = Status::Ok, std::string_view cause = {},
           std::string_view verb = "read");
  /// Only warns.
  void warn(const std::string& path, const std::string& message);
  /// Gives them to the next tick.
  void deliver(Machine& machine);

 private:
  Warn warn_;
  std::string json_;
  std::map<std::string, std::string> warned_;  ///< By path.
};

/// `cannot read 'a.csv': ...`
std::string failure_message(std::string_view verb, std::string_view path, std::string_view cause);

}  // namespace toco::files

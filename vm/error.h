#pragma once

#include <stdexcept>

namespace toco {

/// A fault in something the user gave us (a file, an input line, a device). `what()` names the cause and,
/// where there is one, the fix. The command line prints it after "error: " and exits with status 1.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A running program passed the memory limit or the limit on an array's items.
class LimitError : public Error {
 public:
  using Error::Error;
};

/// `Machine::cancel` stopped the program.
class Cancelled : public Error {
 public:
  using Error::Error;
};

/// The GPU could not do what was asked.
class DeviceFailure : public Error {
 public:
  using Error::Error;
};

/// An error whose `what()` is a whole diagnostic, starting with its place (`file:line: error[code]: `), and
/// is printed as it stands.
class PlacedError : public Error {
 public:
  using Error::Error;
};

}  // namespace toco

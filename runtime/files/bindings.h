#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "runtime/files/request.h"

namespace toco::files {

/// The inputs that `watch` and `keep` hold at the value of a file. The file is not rewound, so after a jump
/// in time or an edit each input is given its value again.
class Bindings {
 public:
  /// Passes a job on, and gives its id.
  using Give = std::function<std::uint64_t(Job)>;

  /// `results` must outlive it. With `polls`, watched files are looked at a few times a second.
  Bindings(Give give, Results& results, bool polls)
      : give_(std::move(give)), results_(&results), polls_(polls) {}

  /// For each `watch` or `keep` of a tick, with its value or none; and then `end_tick`.
  void name(Machine& machine, const Request& request, std::string_view json);
  void end_tick(float dt);

  /// Takes the outcome of a read, if that is still wanted.
  void accept(Outcome& outcome);
  /// Has all inputs given again. `tick` is the one that runs next.
  void refresh(std::int32_t tick);
  /// Gives the inputs that have news.
  void feed(Machine& machine);

 private:
  /// What a kept file needs before it is replaced.
  enum class Care : std::uint8_t { None, Copy, LeaveAlone };

  struct Binding {
    Request request;
    Outcome file;                         ///< As it was last read or written.
    std::uint64_t job = 0;                ///< The read that is under way, or 0.
    bool known = false;                   ///< `file` has been read.
    bool due = false;                     ///< The input is to be given its value.
    bool named = false;                   ///< On this tick.
    bool passed_over = false;             ///< The last tick's value lost to the file's.
    std::optional<std::int32_t> told_on;  ///< The tick that got its result.
    Care care = Care::None;
    std::string early;  ///< A value that came before the file was known.
    float unchecked_for = 0;
  };

  void ask(Binding& binding);
  void store(Binding& binding, std::string_view json);
  void give_input(Machine& machine, Binding& binding);

  Give give_;
  Results* results_;
  bool polls_;
  std::map<std::string, Binding> bindings_;  ///< By input.
};

}  // namespace toco::files

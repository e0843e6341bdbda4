#pragma once

#include <set>
#include <string>

#include "compiler/graph/project.h"
#include "compiler/ir/builder.h"

namespace toco::specialize {

/// Thrown once an error has been reported. Whatever depends on the faulty wire fails in silence, so that
/// one mistake gives one message.
struct Failed {};

/// Turns origins into diagnostics that show their chain of calls.
class Reporter {
 public:
  Reporter(const Project& project, ir::Builder& builder, Diagnostics& diagnostics)
      : project_(project), builder_(builder), diagnostics_(diagnostics) {}

  /// While one lives, nothing is reported.
  class Silence {
   public:
    explicit Silence(Reporter& reporter) : reporter_(reporter) { reporter_.silent_ = true; }
    Silence(const Silence&) = delete;
    Silence& operator=(const Silence&) = delete;
    ~Silence() { reporter_.silent_ = false; }

   private:
    Reporter& reporter_;
  };

  /// Reports at `origin`, unless that node has such a diagnostic already. An error inside the standard
  /// library is shown at the user's call, and a warning there is dropped.
  void report(ir::OriginId origin, DiagCode code, std::string message, std::string fix = {},
              std::vector<Note> notes = {});
  /// Reports at the builder's origin.
  void warn(DiagCode code, std::string message, std::string fix) {
    report(builder_.origin, code, std::move(message), std::move(fix));
  }
  [[noreturn]] void fail(DiagCode code, std::string message, std::string fix = {},
                         std::vector<Note> notes = {});

  /// The innermost place of the chain that is not in the standard library, if there is one.
  [[nodiscard]] ir::OriginId user_origin(ir::OriginId origin) const;

 private:
  const Project& project_;
  ir::Builder& builder_;
  Diagnostics& diagnostics_;
  std::set<std::tuple<ModuleId, graph::Location, DiagCode>> reported_;
  bool silent_ = false;
};

/// "did you mean `x`?" if a candidate is near, or else `otherwise`.
std::string suggest(std::string_view wanted, const std::vector<std::string>& candidates,
                    std::string otherwise = {});

/// "`a`, `b` and `c`".
std::string quoted_list(const std::vector<std::string>& names);

}  // namespace toco::specialize

// A built game holds no compiler, so it has an installed `toco` compile and run its graphs. Each message
// between them is a length of eight bytes and a value. `toco` speaks first, and names its release.
#pragma once

#include <sys/types.h>

#include <filesystem>
#include <string>

#include "vm/descriptor.h"
#include "vm/values/compiling.h"

namespace toco::player {

/// The name of the subcommand that calls `serve_graphs`.
constexpr const char* serve_graphs_name = "serve-graphs";

/// Answers the requests that come through the socket on standard input. The process ends when that closes,
/// even in the middle of one.
/// @throws Error if standard input is no socket.
[[noreturn]] void serve_graphs(const std::string& release, values::Compiler compiler);

/// The other end. For one thread at a time.
class CompilerProcess {
 public:
  /// It starts with the first request: the `toco` in `folder`, or else the one on the `PATH`.
  CompilerProcess(std::filesystem::path folder, std::string release)
      : folder_(std::move(folder)), release_(std::move(release)) {}
  CompilerProcess(const CompilerProcess&) = delete;
  CompilerProcess& operator=(const CompilerProcess&) = delete;
  ~CompilerProcess() { stop(); }

  /// As a `values::Compiler`. If there is no `toco` of this release, every request gets an error that says
  /// so.
  /// @throws Error if the process dies, since that is no function of the request.
  values::Reply ask(const values::View& request, Frame& frame);

 private:
  void start();
  void stop();

  std::filesystem::path folder_;
  std::string release_;
  std::string lack_;  ///< Why it cannot be had, once that is known.
  Descriptor socket_;
  pid_t process_ = 0;
};

}  // namespace toco::player

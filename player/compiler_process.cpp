#include "player/compiler_process.h"

#include <fmt/core.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <optional>
#include <thread>

#include "vm/error.h"
#include "vm/spawn.h"
#include "vm/workers.h"

namespace toco::player {
namespace {

constexpr int poll_milliseconds = 10;
constexpr int greeting_milliseconds = 60'000;

bool send_all(int socket, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t sent = ::send(socket, bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (sent < 0 && errno != EINTR) return false;
    if (sent > 0) bytes.remove_prefix(static_cast<std::size_t>(sent));
  }
  return true;
}

bool receive_all(int socket, char* to, std::size_t size) {
  while (size > 0) {
    const ssize_t count = ::recv(socket, to, size, 0);
    if (count < 0 && errno == EINTR) continue;
    if (count <= 0) return false;
    to += count;
    size -= static_cast<std::size_t>(count);
  }
  return true;
}

bool send_message(int socket, std::string_view bytes) {
  const std::uint64_t size = bytes.size();
  return send_all(socket, {reinterpret_cast<const char*>(&size), sizeof size}) && send_all(socket, bytes);
}

std::optional<std::string> receive_message(int socket) {
  std::uint64_t size = 0;
  if (!receive_all(socket, reinterpret_cast<char*>(&size), sizeof size) || size > values::max_bytes)
    return std::nullopt;
  std::string bytes(size, '\0');
  return receive_all(socket, bytes.data(), bytes.size()) ? std::optional(std::move(bytes)) : std::nullopt;
}

bool wait_for(int socket, short events, int milliseconds) {
  pollfd watched{socket, events, 0};
  return ::poll(&watched, 1, milliseconds) > 0;
}

}  // namespace

void serve_graphs(const std::string& release, values::Compiler compiler) {
  if (struct stat status{}; ::fstat(STDIN_FILENO, &status) != 0 || !S_ISSOCK(status.st_mode))
    throw Error("a built game starts this command by itself, when it runs a graph");
  std::thread([] {
    while (!wait_for(STDIN_FILENO, POLLRDHUP, -1)) continue;
    std::_Exit(0);
  }).detach();
  Workers workers(0);
  for (std::string message = release; send_message(STDIN_FILENO, message);) {
    const std::optional<std::string> request = receive_message(STDIN_FILENO);
    if (!request) break;
    Frame frame{.workers = &workers};
    message = values::write_reply(compiler(values::View(*request), frame));
  }
  std::_Exit(0);
}

void CompilerProcess::start() {
  std::error_code ignored;
  const std::filesystem::path beside = folder_ / "toco";
  // The game itself may have that name.
  const bool is_beside = std::filesystem::is_regular_file(beside, ignored) &&
                         !std::filesystem::equivalent(beside, "/proc/self/exe", ignored);
  std::array<int, 2> ends{};
  if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
    throw Error("cannot start Toco's compiler: too many files are open");
  socket_ = Descriptor(ends[0]);
  {
    const Descriptor theirs(ends[1]);
    process_ = spawn({.words = {is_beside ? beside.string() : "toco", std::string(serve_graphs_name)},
                      .given = {{STDIN_FILENO, theirs.get()}},
                      .opened = {{STDOUT_FILENO, "/dev/null"}},
                      .apart = Spawn::Apart::Group});
  }
  const std::optional<std::string> theirs =
      wait_for(socket_.get(), POLLIN, greeting_milliseconds) ? receive_message(socket_.get()) : std::nullopt;
  if (theirs == release_) return;
  lack_ = fmt::format(
      "this game needs Toco {} in order to run a graph, but {}; install it, or put `toco` beside the game",
      release_, theirs ? "finds " + *theirs : "finds none that works");
  stop();
}

void CompilerProcess::stop() {
  socket_ = Descriptor();
  if (process_ == 0) return;
  ::kill(process_, SIGKILL);
  wait_for_end(process_);
  process_ = 0;
}

values::Reply CompilerProcess::ask(const values::View& request, Frame& frame) {
  if (lack_.empty() && process_ == 0) start();
  if (!lack_.empty()) return values::Reply::failure(lack_);
  const bool sent = send_message(socket_.get(), request.bytes());
  while (sent && !wait_for(socket_.get(), POLLIN, poll_milliseconds)) {
    if (!obey_cancel(frame)) continue;
    stop();
    return values::Reply::failure("it was stopped");
  }
  if (const std::optional<std::string> reply = sent ? receive_message(socket_.get()) : std::nullopt)
    return values::read_reply(values::View(*reply));
  stop();
  throw Error("the `toco` that runs this game's graphs has ended");
}

}  // namespace toco::player

// The relay as a program. It prints its port, and on SIGINT or SIGTERM what it carried. SIGUSR1 cuts the
// line, and SIGUSR2 restores it.
#include <charconv>
#include <csignal>
#include <exception>
#include <iostream>
#include <stdexcept>
#include <string>
#include <string_view>

#include "tests/link/relay.h"

namespace {

constexpr const char* usage =
    "usage: relay SERVER_PORT [--port N] [--delay MS] [--jitter MS] [--loss CHANCE] [--duplication CHANCE]\n"
    "             [--reordering CHANCE] [--rate BYTES_PER_SECOND] [--queue BYTES] [--seed N]";

template <class Number>
Number read(std::string_view text) {
  Number number{};
  const auto [end, problem] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (problem != std::errc() || end != text.data() + text.size()) throw std::invalid_argument(usage);
  return number;
}

void run(int count, char** words) {
  if (count % 2 != 0) throw std::invalid_argument(usage);
  toco::test::Line line;
  std::uint16_t port = 0;
  for (int i = 2; i < count; i += 2) {
    const std::string_view name = words[i], value = words[i + 1];
    if (name == "--port")
      port = read<std::uint16_t>(value);
    else if (name == "--delay")
      line.delay = std::chrono::milliseconds(read<unsigned>(value));
    else if (name == "--jitter")
      line.jitter = std::chrono::milliseconds(read<unsigned>(value));
    else if (name == "--loss")
      line.loss = read<double>(value);
    else if (name == "--duplication")
      line.duplication = read<double>(value);
    else if (name == "--reordering")
      line.reordering = read<double>(value);
    else if (name == "--rate")
      line.bytes_per_second = read<std::size_t>(value);
    else if (name == "--queue")
      line.queue_bytes = read<std::size_t>(value);
    else if (name == "--seed")
      line.seed = read<std::uint64_t>(value);
    else
      throw std::invalid_argument(usage);
  }

  sigset_t signals;
  sigemptyset(&signals);
  for (const int signal : {SIGINT, SIGTERM, SIGUSR1, SIGUSR2}) sigaddset(&signals, signal);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);

  toco::test::Relay relay(read<std::uint16_t>(words[1]), line, port);
  std::cout << relay.port() << std::endl;
  for (int signal = 0; sigwait(&signals, &signal) == 0 && signal != SIGINT && signal != SIGTERM;)
    signal == SIGUSR1 ? relay.cut() : relay.restore();
  std::cout << relay.to_server().bytes << " bytes to the server, " << relay.to_clients().bytes
            << " to clients, " << relay.to_server().dropped + relay.to_clients().dropped
            << " datagrams dropped\n";
}

}  // namespace

int main(int count, char** words) {
  try {
    run(count, words);
  } catch (const std::exception& error) {
    std::cerr << error.what() << "\n";
    return 1;
  }
}

// The link over lines of several kinds: how fast bulk data goes, and what that does to the delay of inputs.
// With a number, only that line is measured.
#include "runtime/network/link.h"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "tests/link/relay.h"

namespace {

using namespace std::chrono_literals;
using namespace toco::network;
using toco::test::Line;
using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

struct Case {
  const char* name;
  std::optional<Line> line;  ///< Without one, there is no relay.
  std::size_t bulk_bytes;
  /// Whether both sides poll once a frame, as a game does, or wait for events.
  bool by_frames = false;
};

struct Result {
  double seconds = 0;
  std::size_t inputs_sent = 0;
  std::vector<double> delays;  ///< Of the inputs that arrived, in milliseconds.
};

constexpr auto frame = 16667us;

std::vector<LinkEvent> next_events(Link& link, bool by_frames) {
  if (by_frames) std::this_thread::sleep_for(frame);
  return link.poll(by_frames ? 0ms : 1ms);
}

/// The host sends an input each frame, and `bulk_bytes` after a second. With none, it goes on for two
/// seconds.
Result measure(const Case& test, std::size_t bulk_bytes) {
  const auto host = listen({}, 1);
  Address address = host->address();
  std::optional<toco::test::Relay> relay;
  if (test.line) address.port = relay.emplace(address.port, *test.line).port();

  Result result;
  std::atomic<std::size_t> received = 0;
  std::jthread client([&](const std::stop_token& stop) {
    const auto link = connect(address);
    for (bool open = true; open && !stop.stop_requested();) {
      for (const LinkEvent& event : next_events(*link, test.by_frames)) {
        open = event.kind != LinkEvent::Kind::Disconnected;
        if (event.kind != LinkEvent::Kind::Message) continue;
        if (event.lane == Lane::Bulk) received += event.bytes.size();
        if (event.lane != Lane::Inputs) continue;
        const Clock::time_point sent(Clock::duration(std::stoll(event.bytes)));
        result.delays.push_back(Seconds(Clock::now() - sent).count() * 1000);
      }
    }
  });

  std::vector<LinkEvent> events = host->poll(10s);
  const PeerId peer = events.at(0).peer;
  for (const auto end = Clock::now() + 1s; Clock::now() < end;) next_events(*host, test.by_frames);

  const std::string block(largest_message(Lane::Bulk), 'x');
  const Clock::time_point start = Clock::now();
  for (std::size_t queued = 0; bulk_bytes == 0 ? Clock::now() < start + 2s : received < bulk_bytes;) {
    if (Clock::now() >= start + result.inputs_sent * frame) {
      host->send(peer, Lane::Inputs, std::to_string(Clock::now().time_since_epoch().count()));
      ++result.inputs_sent;
    }
    while (queued < bulk_bytes && host->backlog(peer, Lane::Bulk) < (2 << 20)) {
      const std::string_view part = std::string_view(block).substr(0, bulk_bytes - queued);
      host->send(peer, Lane::Bulk, part);
      queued += part.size();
    }
    host->flush();
    if (!next_events(*host, test.by_frames).empty()) std::abort();
  }
  result.seconds = Seconds(Clock::now() - start).count();
  for (const auto end = Clock::now() + 400ms; Clock::now() < end;) host->poll(10ms);
  host->close(peer, {});
  for (const auto end = Clock::now() + 400ms; Clock::now() < end;) host->poll(10ms);
  client.request_stop();
  client.join();
  std::ranges::sort(result.delays);
  return result;
}

void print_inputs(const Result& result) {
  const std::vector<double>& delays = result.delays;
  if (delays.empty()) std::abort();
  std::printf(" | %5.0f %5.0f %4.0f%%", delays[delays.size() / 2], delays[delays.size() * 95 / 100],
              100 - 100.0 * static_cast<double>(delays.size()) / static_cast<double>(result.inputs_sent));
}

}  // namespace

int main(int count, char** words) {
  const Line bad{.delay = 150ms, .jitter = 30ms, .loss = 0.1, .duplication = 0.02, .reordering = 0.05};
  const Case cases[] = {
      {"loopback", std::nullopt, 200'000'000},
      {"loopback, by frames", std::nullopt, 20'000'000, true},
      {"20 ms, 125 KB/s", Line{.delay = 20ms, .bytes_per_second = 125'000}, 500'000, true},
      {"20 ms, 1.25 MB/s", Line{.delay = 20ms, .bytes_per_second = 1'250'000}, 5'000'000, true},
      {"the same, 12 KB queue", Line{.delay = 20ms, .bytes_per_second = 1'250'000, .queue_bytes = 12'000},
       5'000'000},
      {"20 ms, 12.5 MB/s", Line{.delay = 20ms, .bytes_per_second = 12'500'000, .queue_bytes = 1 << 20},
       40'000'000},
      {"150+-30 ms, 10% loss", bad, 500'000, true},
      {"the same, more data", bad, 5'000'000, true},
  };
  std::printf("%-22s | %-25s | %-17s | %s\n", "", "", "inputs alone", "inputs beside bulk");
  std::printf("%-22s | %8s %7s %8s | %s | %s\n", "line, one way", "KB", "s", "KB/s", "median  95%  lost",
              "median  95%  lost (ms)");
  for (const Case& test : cases) {
    if (count > 1 && &test - &cases[0] != std::atoi(words[1])) continue;
    const Result idle = measure(test, 0), busy = measure(test, test.bulk_bytes);
    const double kilobytes = static_cast<double>(test.bulk_bytes) / 1000;
    std::printf("%-22s | %8.0f %7.2f %8.0f", test.name, kilobytes, busy.seconds, kilobytes / busy.seconds);
    print_inputs(idle);
    print_inputs(busy);
    std::printf("\n");
    std::fflush(stdout);
  }
}

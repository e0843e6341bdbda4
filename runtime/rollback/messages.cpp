#include "runtime/rollback/messages.h"

#include <algorithm>
#include <concepts>
#include <type_traits>

#include "vm/flat.h"
#include "vm/harmless.h"

namespace toco::rollback {
namespace {

constexpr std::string_view mark = "toco play";
constexpr std::size_t longest_text = 600;

template <class T, class Kind>
concept Is = std::same_as<std::remove_const_t<T>, Kind>;

void fields(auto& io, Is<Hello> auto& hello) {
  auto& identity = hello.identity;
  io(identity.protocol, identity.release);
  if (identity.protocol != protocol_version) return;
  io(identity.name, identity.program, identity.dt, identity.assets, hello.plays, hello.secret);
}
void fields(auto& io, Is<Farewell> auto& farewell) { io(farewell.kind, farewell.reason); }
void fields(auto& io, Is<Admitted> auto& admitted) { io(admitted.seat, admitted.secret, admitted.missing); }
void fields(auto& io, Is<Start> auto& start) {
  io(start.rules.seats, start.rules.window, start.rules.tick_nanoseconds, start.tick);
}
void fields(auto& io, Is<Desync> auto& desync) { io(desync.tick); }
void fields(auto& io, Is<Finding> auto& finding) { io(finding.text); }

void clean(std::string& text) {
  text.resize(std::min(text.size(), longest_text));
  std::ranges::replace(text, '\n', ' ');
  text = harmless(text);
}

bool within(std::int64_t number, std::int64_t least, std::int64_t most) {
  return number >= least && number <= most;
}

bool accept(Hello& hello) {
  for (std::string* text : {&hello.identity.release, &hello.identity.name, &hello.identity.program})
    clean(*text);
  return true;
}
bool accept(Farewell& farewell) {
  clean(farewell.reason);
  return farewell.kind <= Farewell::Kind::Dropped;
}
bool accept(Admitted& admitted) {
  clean(admitted.secret);
  return within(admitted.seat, no_seat, most_seats - 1) && within(admitted.missing, 0, most_seats);
}
bool accept(const Start& start) {
  return within(start.rules.seats, 2, most_seats) && within(start.rules.window, 1, largest_window) &&
         within(start.rules.tick_nanoseconds, 1000, 2'000'000'000) && start.tick >= 0;
}
bool accept(const Desync& desync) { return desync.tick >= 0; }
bool accept(Finding& finding) {
  clean(finding.text);
  return true;
}

template <std::size_t Index = 0>
std::optional<Message> read_kind(std::size_t kind, FlatReader& io) {
  if constexpr (Index == std::variant_size_v<Message>) {
    return std::nullopt;
  } else {
    if (kind != Index) return read_kind<Index + 1>(kind, io);
    std::variant_alternative_t<Index, Message> message;
    fields(io, message);
    if (!accept(message)) return std::nullopt;
    return message;
  }
}

}  // namespace

std::string write_message(const Message& message) {
  FlatWriter io;
  io(mark, message.index());
  std::visit([&](const auto& each) { fields(io, each); }, message);
  return std::move(io.bytes);
}

std::optional<Message> read_message(std::string_view bytes) {
  try {
    FlatReader io(bytes);
    if (io.next<std::string_view>() != mark) return std::nullopt;
    return read_kind(io.next<std::size_t>(), io);
  } catch (const Error&) {
    return std::nullopt;
  }
}

}  // namespace toco::rollback

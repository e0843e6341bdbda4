#include "runtime/files/request.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "vm/format.h"
#include "vm/read_value.h"

namespace toco::files {
namespace {

constexpr std::array<std::string_view, 9> actions{"read", "watch",  "write", "load",  "save",
                                                  "keep", "remove", "list",  "gather"};
constexpr std::array<std::string_view, 5> formats{"auto", "text", "json", "csv", "bytes"};
constexpr std::array<std::string_view, 5> statuses{"ok", "missing", "denied", "malformed", "failed"};

constexpr std::size_t most_warned = 1024;
constexpr std::size_t longest_path_shown = 200;

}  // namespace

Request read_request(const ValueView& item) {
  const auto format = std::ranges::find(formats, item["format"].option());
  return {static_cast<Action>(std::ranges::find(actions, item["std_files"].option()) - actions.begin()),
          std::string(item["path"].text()), std::string(item["into"].text()),
          format != formats.end() ? static_cast<Format>(format - formats.begin()) : Format::Auto};
}

Job job_for(const Request& request, std::string_view json) {
  using enum Action;
  const Action action = request.action;
  const bool writes = action == Write || action == Save || (action == Keep && !json.empty());
  return {.kind = writes             ? Job::Kind::Write
                  : action == Remove ? Job::Kind::Remove
                  : action == List   ? Job::Kind::List
                  : action == Gather ? Job::Kind::Gather
                                     : Job::Kind::Read,
          .folder = action == Read || action == Watch || action == Write || action == Gather ? Folder::Project
                                                                                             : Folder::Saves,
          .path = request.path,
          .content = std::string(json),
          .format = request.format};
}

const InputSlot& input_for(const Machine& machine, const Request& request) {
  const InputSlot* input = machine.find_input(request.into);
  if (input == nullptr) {
    std::vector<std::string_view> known;
    for (const InputSlot& each : machine.info().inputs) known.emplace_back(each.name);
    throw Failure(Status::Failed, fmt::format("the program has no input {}; {}", quote(request.into),
                                              suggest_name(request.into, known, "inputs")));
  }
  if (input->event && (request.action == Action::Watch || request.action == Action::Keep)) {
    throw Failure(
        Status::Failed,
        fmt::format("`watch` and `keep` need an input that holds its value; remove `event` from `{}`",
                    input->name));
  }
  return *input;
}

std::vector<Word> value_for(Machine& machine, const Request& request, std::string_view bytes) {
  const InputSlot& input = input_for(machine, request);
  const Reading reading{.path = request.path,
                        .format = request.action == Action::List || request.action == Action::Gather
                                      ? Format::Json
                                      : request.format,
                        .type = input.type,
                        .name = input.name,
                        .fill = request.action == Action::Load || request.action == Action::Keep,
                        .defaults = request.action == Action::Keep ? machine.read(input) : nullptr};
  try {
    return decode(bytes, reading, machine.heap());
  } catch (const LimitError& error) {
    throw Failure(Status::Failed, error.what());
  } catch (const Error& error) {
    throw Failure(Status::Malformed, error.what());
  }
}

std::string failure_message(std::string_view verb, std::string_view path, std::string_view cause) {
  return fmt::format("cannot {} '{}{}': {}", verb, path.substr(0, longest_path_shown),
                     path.size() > longest_path_shown ? "..." : "", cause);
}

void Results::add(const Request& request, Status status, std::string_view cause, std::string_view verb) {
  const std::string message = status != Status::Ok ? failure_message(verb, request.path, cause) : "";
  const bool first_run =
      status == Status::Missing && (request.action == Action::Load || request.action == Action::Keep);
  if (status == Status::Ok) {
    warned_.erase(request.path);
  } else if (!first_run) {
    warn(request.path, message);
  }
  json_ += fmt::format(R"({}{{"action": "{}", "status": "{}", "path": )", json_.empty() ? '[' : ',',
                       actions.at(static_cast<std::size_t>(request.action)),
                       statuses.at(static_cast<std::size_t>(status)));
  append_json_string(json_, request.path);
  json_ += R"(, "message": )";
  append_json_string(json_, message);
  json_ += '}';
}

void Results::warn(const std::string& path, const std::string& message) {
  if (warned_.size() > most_warned) warned_.clear();
  if (std::exchange(warned_[path], message) != message && warn_) warn_(message);
}

void Results::deliver(Machine& machine) {
  if (json_.empty()) return;
  const std::string json = std::exchange(json_, {}) + ']';
  const InputSlot* ended = machine.find_input("files.ended");
  if (ended == nullptr) return;
  try {
    const Reading reading{.format = Format::Json, .type = ended->type, .name = ended->name, .fill = true};
    machine.set_input(*ended, decode(json, reading, machine.heap()));
  } catch (const Error& error) {
    warn("", fmt::format("the program's std.files cannot take its results: {}", error.what()));
  }
}

}  // namespace toco::files

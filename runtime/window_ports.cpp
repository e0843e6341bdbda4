#include "runtime/window_ports.h"

#include "runtime/input/json_ports.h"
#include "vm/std_ports.h"

namespace toco {
namespace {

int whole_number(const Json& json) { return static_cast<int>(number_of(json)); }

}  // namespace

void WindowRequests::want(Machine& machine) {
  if (const OutputSlot* port = window_requests.in(machine.info())) machine.want(*port, true);
}

void WindowRequests::read(const Machine& machine) {
  WindowChanges now;
  cursor_ = "arrow";
  typing_ = true;
  quits_ = false;
  if (const OutputSlot* port = window_requests.in(machine.info())) {
    for (const Json& request : requests_of(machine, *port)) {
      if (request.key == "title") now.title = request.text;
      if (request.key == "resize")
        now.size = {whole_number(member(request, "x")), whole_number(member(request, "y"))};
      if (request.key == "monitor") now.monitor = whole_number(request);
      if (request.key == "full_screen") now.full_screen = request.text == "true";
      if (request.key == "copy") now.clipboard = request.text;
      if (request.key == "cursor") cursor_ = request.text;
      if (request.key == "typing") typing_ = request.text == "true";
      if (request.key == "quit") quits_ = true;
    }
  }
  const auto note = [&](auto field) {
    if (now.*field && now.*field != last_.*field) due_.*field = now.*field;
  };
  note(&WindowChanges::title);
  note(&WindowChanges::size);
  note(&WindowChanges::monitor);
  note(&WindowChanges::full_screen);
  note(&WindowChanges::clipboard);
  last_ = std::move(now);
}

}  // namespace toco

#include "tests/editor/drop.h"

#include <X11/Xlib.h>
#include <fmt/core.h>
#include <poll.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <memory>

namespace toco {
namespace {

std::string uri_list(const std::vector<std::filesystem::path>& files) {
  std::string list;
  for (const std::filesystem::path& file : files) {
    list += "file://";
    for (const unsigned char byte : file.string())
      list += std::isalnum(byte) != 0 || byte == '/' ? std::string(1, static_cast<char>(byte))
                                                     : fmt::format("%{:02X}", byte);
    list += "\r\n";
  }
  return list;
}

}  // namespace

bool drop_files(const std::string& display, unsigned long window,
                const std::vector<std::filesystem::path>& files) {
  const std::unique_ptr<Display, int (*)(Display*)> owner(XOpenDisplay(display.c_str()), XCloseDisplay);
  Display* x = owner.get();
  if (x == nullptr) return false;
  const Window source = XCreateSimpleWindow(x, DefaultRootWindow(x), 0, 0, 1, 1, 0, 0, 0);
  const auto atom = [&](const char* name) { return XInternAtom(x, name, False); };
  const auto send = [&](const char* message, std::array<unsigned long, 4> words) {
    XEvent event{
        .xclient = {.type = ClientMessage, .window = window, .message_type = atom(message), .format = 32}};
    event.xclient.data.l[0] = static_cast<long>(source);
    std::ranges::copy(words, event.xclient.data.l + 1);
    XSendEvent(x, window, False, NoEventMask, &event);
  };
  XSetSelectionOwner(x, atom("XdndSelection"), source, CurrentTime);
  send("XdndEnter", {5UL << 24, atom("text/uri-list")});
  send("XdndPosition", {0, 0, CurrentTime, atom("XdndActionCopy")});
  send("XdndDrop", {0, CurrentTime});

  const std::string list = uri_list(files);
  for (pollfd link{ConnectionNumber(x), POLLIN}; XPending(x) > 0 || poll(&link, 1, 60'000) > 0;) {
    XEvent event;
    XNextEvent(x, &event);
    if (event.type == ClientMessage && event.xclient.message_type == atom("XdndFinished")) return true;
    if (event.type != SelectionRequest) continue;
    const XSelectionRequestEvent asked = event.xselectionrequest;
    XChangeProperty(x, asked.requestor, asked.property, asked.target, 8, PropModeReplace,
                    reinterpret_cast<const unsigned char*>(list.data()), static_cast<int>(list.size()));
    event.xselection = {.type = SelectionNotify,
                        .requestor = asked.requestor,
                        .selection = asked.selection,
                        .target = asked.target,
                        .property = asked.property,
                        .time = asked.time};
    XSendEvent(x, asked.requestor, False, NoEventMask, &event);
  }
  return false;
}

}  // namespace toco

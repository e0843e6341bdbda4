#include "tests/runtime/desktop.h"

#include <X11/XWDFile.h>
#include <arpa/inet.h>
#include <fmt/core.h>

#include <chrono>
#include <csignal>
#include <fstream>
#include <nlohmann/json.hpp>
#include <sstream>

namespace toco {
namespace {

/// No frames, so that a window's place is that of its content.
constexpr const char* manager_settings = R"(<openbox_config xmlns="http://openbox.org/3.4/rc">
  <theme><keepBorder>no</keepBorder><animateIconify>no</animateIconify></theme>
  <keyboard><keybind key="A-F4"><action name="Close"/></keybind></keyboard>
  <!-- With bindings it would hold back each click, and a test could not tell when one has arrived. -->
  <mouse></mouse>
  <applications><application class="*"><decor>no</decor></application></applications>
</openbox_config>)";

/// Reads the frame buffer that Xvfb keeps in an XWD file.
Rgba screen_pixel(const std::filesystem::path& path, int x, int y) {
  std::ifstream file(path, std::ios::binary);
  XWDFileHeader header{};
  file.read(reinterpret_cast<char*>(&header), sizeof header);
  const std::int64_t first_row =
      ntohl(header.header_size) + std::int64_t{ntohl(header.ncolors)} * sz_XWDColor;
  file.seekg(first_row + std::int64_t{y} * ntohl(header.bytes_per_line) + std::int64_t{x} * 4);
  std::uint32_t xrgb = 0;
  file.read(reinterpret_cast<char*>(&xrgb), sizeof xrgb);
  return xrgb << 8U | 0xffU;
}

}  // namespace

void Desktop::SetUp() {
  server_.emplace(sandbox, std::vector<std::string>{"Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset",
                                                    "-fbdir", sandbox.folder, "-screen", "0",
                                                    fmt::format("{}x{}x24", screen.width, screen.height)});
  ASSERT_TRUE(eventually([&] { return server_->output().ends_with('\n') || !server_->running(); }));
  ASSERT_TRUE(server_->running()) << server_->errors();
  sandbox.environment["DISPLAY"] = fmt::format(":{}", std::stoi(server_->output()));

  const std::filesystem::path ready = sandbox.folder / "ready";
  manager_.emplace(sandbox, std::vector<std::string>{"openbox", "--sm-disable", "--config-file",
                                                     sandbox.write("rc.xml", manager_settings), "--startup",
                                                     fmt::format("touch '{}'", ready.string())});
  ASSERT_TRUE(eventually([&] { return exists(ready) || !manager_->running(); }));
  ASSERT_TRUE(manager_->running()) << manager_->errors();
}

void Desktop::launch(const std::string& file, const std::vector<std::string>& options,
                     const std::string& verb) {
  std::vector<std::string> command{TOCO_BINARY, verb, file, "--print", "all"};
  command.insert(command.end(), options.begin(), options.end());
  start(command);
}

void Desktop::start(const std::vector<std::string>& command) {
  seen_ = heard_ = 0;
  game_.emplace(sandbox, command);
  const std::string id = fmt::format("{}\n", game_->id());
  ASSERT_TRUE(eventually([&] { return xdotool("getactivewindow getwindowpid") == id || !game_->running(); }));
  ASSERT_TRUE(game_->running()) << game_->errors();
  window_ = std::to_string(std::stoul(xdotool("getactivewindow")));
  ASSERT_TRUE(eventually([&] { return xdotool("getwindowfocus") == window_ + "\n"; }));
}

void Desktop::close() {
  // A server's first key changes its keyboard map, and the window manager misses keys while it takes that in.
  auto next_try = std::chrono::steady_clock::now();
  static_cast<void>(eventually([&] {
    if (std::chrono::steady_clock::now() >= next_try) {
      xdotool("key alt+F4");
      next_try = std::chrono::steady_clock::now() + std::chrono::seconds(5);
    }
    return !game_->running();
  }));
  EXPECT_EQ(game_->wait(), 0);
  const std::string errors = game_->errors();
  const std::string announcement = "vulkan: validation is on\n";
  const std::size_t at = errors.find("vulkan: ");
  ASSERT_NE(at, std::string::npos) << "validation was off: " << errors;
  EXPECT_EQ(errors.substr(at, announcement.size()), announcement) << errors;
  EXPECT_EQ(errors.rfind("vulkan: "), at) << errors;
  EXPECT_EQ(errors.find("warning["), std::string::npos) << errors;
}

int Desktop::interrupt() {
  kill(game_->id(), SIGINT);
  return game_->wait();
}

std::string Desktop::xdotool(const std::string& words) {
  std::vector<std::string> command{"xdotool"};
  std::istringstream stream(words);
  for (std::string word; stream >> word;) command.push_back(word == "WINDOW" ? window_ : word);
  Process process(sandbox, command);
  process.wait();
  return process.output();
}

void Desktop::point_at(int x, int y) { xdotool(fmt::format("mousemove --window WINDOW {} {}", x, y)); }

testing::AssertionResult Desktop::prints(const std::function<bool(const nlohmann::json&)>& test) {
  nlohmann::json tick;
  bool passed = false;
  const bool ended = eventually([&] {
    const std::string output = game_->output();
    for (std::size_t end = 0; !passed && (end = output.find('\n', seen_)) != std::string::npos;
         seen_ = end + 1) {
      tick = nlohmann::json::parse(output.substr(seen_, end - seen_));
      passed = test(tick);
    }
    return passed || !game_->running();
  });
  if (ended && passed) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "the last tick is " << tick << "\n" << game_->errors();
}

testing::AssertionResult Desktop::says(const std::string& text) {
  std::size_t at = std::string::npos;
  const bool ended = eventually(
      [&] { return (at = game_->errors().find(text, heard_)) != std::string::npos || !game_->running(); });
  if (!ended || at == std::string::npos) return testing::AssertionFailure() << game_->errors();
  heard_ = at + text.size();
  return testing::AssertionSuccess();
}

void Desktop::skip_printed() { seen_ = game_->output().rfind('\n') + 1; }

testing::AssertionResult Desktop::prints(const std::string& pointer, const nlohmann::json& value) {
  const nlohmann::json::json_pointer path(pointer);
  return prints([&](const nlohmann::json& tick) { return tick.contains(path) && tick[path] == value; });
}

testing::AssertionResult Desktop::shows(int x, int y, Rgba color) {
  Rgba found = 0;
  const bool shown = eventually([&] {
    const Area area = window_area();
    found = screen_pixel(sandbox.folder / "Xvfb_screen0", area.x + x, area.y + y);
    return found == color || !game_->running();
  });
  if (shown && found == color) return testing::AssertionSuccess();
  return testing::AssertionFailure() << fmt::format("the pixel is {:#010x}\n", found) << game_->errors();
}

testing::AssertionResult Desktop::has_size(PixelSize size) {
  if (eventually([&] { return window_area().size == size; })) return testing::AssertionSuccess();
  return testing::AssertionFailure() << xdotool("getwindowgeometry WINDOW");
}

Desktop::Area Desktop::window_area() {
  std::istringstream lines(xdotool("getwindowgeometry --shell WINDOW"));
  std::map<std::string, int> values;
  for (std::string name, value; std::getline(lines, name, '=') && std::getline(lines, value);) {
    values[name] = std::stoi(value);
  }
  return {values["X"], values["Y"], {values["WIDTH"], values["HEIGHT"]}};
}

}  // namespace toco

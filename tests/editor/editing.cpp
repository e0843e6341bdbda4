#include "tests/editor/editing.h"

#include <fmt/core.h>

#include <chrono>
#include <csignal>
#include <fstream>
#include <nlohmann/json.hpp>
#include <sstream>

#include "vm/text_file.h"

namespace toco {
namespace {

constexpr const char* landmarks_file = "landmarks.json";

void require(const testing::AssertionResult& result) {
  if (!result) throw std::runtime_error(result.message());
}

std::string holding(const std::string& held, const std::string& words) {
  return held.empty() ? words : fmt::format("keydown {0} {1} keyup {0}", held, words);
}

/// Coming from some way off, so that the click cannot be the second of a double click.
std::string approach(int x, int y) {
  return fmt::format("mousemove --window WINDOW {} {} mousemove --window WINDOW {} {}",
                     x < 40 ? x + 30 : x - 30, y, x, y);
}

}  // namespace

void Editing::edit(const std::vector<std::string>& arguments) {
  std::vector<std::string> command{"env",  "-C",          sandbox.folder, TOCO_BINARY,
                                   "edit", "--landmarks", landmarks_file};
  command.insert(command.end(), arguments.begin(), arguments.end());
  start(command);
  if (HasFatalFailure()) throw std::runtime_error("the editor did not start");
  settle();
}

void Editing::edit_source(const std::string& source) {
  sandbox.write("game.toco", source);
  edit({"game.toco"});
}

void Editing::kill_editor() {
  kill(process().id(), SIGKILL);
  process().wait();
}

const std::map<std::string, Editing::Landmark>& Editing::landmarks() {
  std::ifstream file(sandbox.folder / landmarks_file);
  if (!file) return landmarks_;
  const nlohmann::json frame = nlohmann::json::parse(file);
  settled_ = frame["settled"];
  landmarks_.clear();
  for (const auto& [name, place] : frame["landmarks"].items()) {
    landmarks_[name] = {place["x"], place["y"], place["width"], place["height"], place["text"]};
  }
  return landmarks_;
}

testing::AssertionResult Editing::await(const std::string& what, const std::function<bool()>& holds) {
  const bool ended = eventually([&] {
    landmarks();
    return holds() || !process().running();
  });
  if (ended && holds()) return testing::AssertionSuccess();
  std::string all;
  for (const auto& [name, place] : landmarks_)
    all += place.text.empty() ? name + "; " : fmt::format("{} = {}; ", name, place.text);
  return testing::AssertionFailure() << "waited for " << what
                                     << (process().running() ? "" : ", but the editor has ended") << "\n"
                                     << all << "\n"
                                     << process().errors();
}

void Editing::settle() {
  using std::chrono::microseconds;
  const auto now =
      std::chrono::duration_cast<microseconds>(std::chrono::steady_clock::now().time_since_epoch());
  require(await("the editor to settle", [&] {
    const auto canvas = landmarks_.find("canvas");
    return settled_ > now.count() && (canvas == landmarks_.end() || canvas->second.text != "gliding");
  }));
}

testing::AssertionResult Editing::has(const std::string& name, const Text& text) {
  return await(name + " that " + testing::DescribeMatcher<const std::string&>(text),
               [&] { return landmarks_.contains(name) && text.Matches(landmarks_[name].text); });
}

testing::AssertionResult Editing::lacks(const std::string& name) {
  return await(name + " to go", [&] { return !landmarks_.contains(name); });
}

Editing::Landmark Editing::find(const std::string& name) {
  require(has(name));
  return landmarks_[name];
}

void Editing::act(const std::string& words) {
  xdotool(words);
  settle();
}

void Editing::click(Pixel pixel, Button button, const std::string& held) {
  act(holding(held, fmt::format("{0} mousedown {1} mouseup {1}", approach(pixel.x, pixel.y), int{button})));
}

void Editing::click(const std::string& name, Button button, const std::string& held) {
  click(at(name), button, held);
}

void Editing::double_click(Pixel pixel) {
  act(approach(pixel.x, pixel.y) + " mousedown 1 mouseup 1 mousedown 1 mouseup 1");
}

void Editing::drag(Pixel from, Pixel to, Button button, const std::string& held) {
  act(holding(held, fmt::format("{0} mousedown {1} mousemove --window WINDOW {2} {3} mouseup {1}",
                                approach(from.x, from.y), int{button}, to.x, to.y)));
}

void Editing::hover(Pixel pixel) { act(approach(pixel.x, pixel.y)); }

void Editing::press(const std::string& chords) { act("key --delay 0 " + chords); }

void Editing::type(const std::string& text) {
  std::string keys = text;
  std::ranges::replace(keys, '\n', '\r');
  Process(sandbox, {"xdotool", "type", "--delay", "0", "--", keys}).wait();
  settle();
}

void Editing::fill(const std::string& name, const std::string& text) {
  click(name);
  press("ctrl+a BackSpace");
  type(text + "\n");
}

std::string Editing::read(const std::string& name) const { return read_file(sandbox.folder / name); }

std::string Editing::saved() {
  press("ctrl+s");
  std::istringstream lines(read());
  std::string program;
  for (std::string line; std::getline(lines, line);) {
    if (!line.empty() && !line.starts_with('#')) program += line + '\n';
  }
  return program;
}

std::string Editing::run_toco(const std::vector<std::string>& arguments) {
  std::vector<std::string> command{"env", "-C", sandbox.folder, TOCO_BINARY};
  command.insert(command.end(), arguments.begin(), arguments.end());
  Process toco(sandbox, command);
  toco.wait();
  return toco.output() + toco.errors();
}

}  // namespace toco

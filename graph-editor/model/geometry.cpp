#include "graph-editor/model/geometry.h"

#include <fmt/core.h>

#include <cmath>
#include <span>
#include <utility>

namespace toco::editor {
namespace {

using namespace metrics;
using Shows = Socket::Shows;

constexpr float narrowest_card = 120;
constexpr float widest_title = 220;
constexpr float widest_label = 140;
constexpr float widest_editor = 240;
constexpr float widest_formula = 330;
constexpr float narrowest_number = 40;
constexpr float frame_subtitle = 90;
constexpr float thumbnail = 72;
constexpr float label_gap = 10;
constexpr float rule = 7;
constexpr std::size_t most_formula_lines = 10;

bool is_append(const Socket& socket) { return socket.inlet.kind == Inlet::Kind::Append; }

std::string on_one_line(std::string_view text) {
  std::string line;
  for (const char byte : text.substr(0, 1000)) {
    line += byte == '\n' ? "↵" : std::string(1, static_cast<unsigned char>(byte) < ' ' ? ' ' : byte);
  }
  return line;
}

void move_socket(Socket& socket, Spot by) {
  socket.pin = socket.pin + by;
  socket.label_box = socket.label_box.moved(by);
  socket.box = socket.box.moved(by);
  if (socket.shows != Shows::Numbers && socket.shows != Shows::Expression) return;
  for (NumberBox& number : socket.numbers) number.rect = number.rect.moved(by);
}

void move_plug(Plug& plug, Spot by) {
  plug.pin = plug.pin + by;
  plug.label_box = plug.label_box.moved(by);
}

class Measurer {
 public:
  Measurer(Box& box, const Measure& measure) : box_(box), measure_(measure) {}

  void run() {
    if (box_.kind == CardKind::Reroute) return reroute();
    box_.title = elide(on_one_line(box_.title), widest_title, Face::Bold, measure_);
    box_.subtitle = elide(box_.subtitle, box_.kind == CardKind::Frame ? frame_subtitle : widest_label,
                          Face::Regular, measure_);
    for (Socket& socket : box_.sockets) choose_text(socket);
    for (std::string& note : box_.notes) note = elide(note, widest_editor, Face::Code, measure_);
    for (Plug& plug : box_.plugs) plug.detail = elide(plug.detail, widest_label, Face::Regular, measure_);
    if (box_.kind == CardKind::Frame) return frame();
    wrap_formula();
    width_ = std::ceil(needed_width() / 4) * 4;
    place_header();
    y_ = header + 4;
    for (Plug& plug : box_.plugs) place_plug(plug);
    place_formula();
    for (const std::string& note : box_.notes) {
      box_.captions.push_back({note, {margin, y_ + line / 2}, Face::Code, true});
      y_ += line;
    }
    for (Socket& socket : box_.sockets) place_socket(socket);
    box_.rect = {{}, {width_, y_ == header + 4 ? header : y_ + 4}};
  }

 private:
  [[nodiscard]] float width(std::string_view text, Face face = Face::Regular) const {
    return text.empty() ? 0 : std::ceil(measure_(text, face));
  }

  void reroute() {
    box_.rect = box_.header = {{}, {36, 16}};
    box_.sockets[0].pin = {0, 8};
    box_.plugs[0].pin = {36, 8};
  }

  /// Only its parameters and the size of its result; `fit_frame` does the rest.
  void frame() {
    width_ = header_width();
    box_.rect = box_.header = {{}, {width_, header}};
    box_.captions.push_back({box_.title, {margin, header / 2}, Face::Bold});
    const float after_title = margin + width(box_.title, Face::Bold) + label_gap;
    box_.captions.push_back({box_.subtitle, {after_title, header / 2}, Face::Regular, true});
    float plate = 0;
    for (const Plug& plug : box_.plugs) plate = std::max(plate, width(plug.label) + 2 * margin);
    float top = header + frame_padding + 1;
    for (Plug& plug : box_.plugs) {
      if (!plug.inner) continue;
      plug.pin = {plate, top + row / 2};
      plug.label_box = {{plate - margin - width(plug.label), top}, {plate - margin, top + row}};
      top += row;
    }
    for (Socket& socket : box_.sockets) {
      labels_ = label_width(socket);
      width_ = socket_width(socket) + 2 * margin - (socket.shown.empty() && socket.source ? label_gap : 0);
      const auto captions = static_cast<std::ptrdiff_t>(box_.captions.size());
      place_socket(socket);
      if (socket.shows == Shows::Expression) {  // Its captions would not follow the socket.
        box_.captions.erase(box_.captions.begin() + captions, box_.captions.end());
        socket.numbers.clear();
      }
    }
  }

  void choose_text(Socket& socket) const {
    const auto fit = [&](std::string_view text, Face face) {
      socket.shown = elide(on_one_line(text), widest_editor, face, measure_);
    };
    switch (socket.shows) {
      case Shows::Wire:
      case Shows::Reference: return fit(std::string(socket.shown), Face::Regular);
      case Shows::Color: socket.shown = fmt::format("#{:06X}", socket.color >> 8U); return;
      case Shows::Case: return fit(socket.text.substr(socket.text.rfind('.') + 1), Face::Regular);
      case Shows::Expression: return fit(socket.text, Face::Code);
      case Shows::Nothing:
      case Shows::Text:
      case Shows::Bool: return fit(socket.text, Face::Regular);
      default: return;
    }
  }

  /// A label that only repeats the name of its wire is left out.
  [[nodiscard]] float label_width(const Socket& socket) const {
    return socket.source && socket.label == socket.shown ? 0 : width(socket.label);
  }

  [[nodiscard]] float number_width(const Socket& socket) const {
    float widest = narrowest_number;
    for (const NumberBox& number : socket.numbers) widest = std::max(widest, width(number.text) + 2 * inset);
    return std::min(widest, widest_editor);
  }

  [[nodiscard]] float editor_width(const Socket& socket) const {
    switch (socket.shows) {
      case Shows::Wire:
      case Shows::Reference:
        return socket.shown.empty() ? 0 : width(socket.shown) + 2 * inset + (socket.color != 0 ? swatch : 0);
      case Shows::Numbers: return number_width(socket) * static_cast<float>(socket.numbers.size());
      case Shows::Curve:
      case Shows::Grid: return 2 * thumbnail;
      case Shows::Bool: return 20 + width("false") + inset;
      case Shows::Case: return width(socket.shown) + 2 * inset + 14;
      case Shows::Color: return width(socket.shown, Face::Code) + 2 * inset;
      case Shows::Expression: return width(socket.shown, Face::Code) + 2 * inset;
      default: return std::max(narrowest_number, width(socket.shown) + 2 * inset);
    }
  }

  [[nodiscard]] float editor_left(const Socket& socket) const {
    return label_width(socket) == 0 ? 0 : labels_ + label_gap;
  }

  [[nodiscard]] float socket_width(const Socket& socket) const {
    return is_append(socket) ? width("+ " + socket.label) : editor_left(socket) + editor_width(socket);
  }

  [[nodiscard]] float header_width() const {
    const float subtitle = box_.subtitle.empty() ? 0 : width(box_.subtitle) + 14;
    return std::max(narrowest_card, width(box_.title, Face::Bold) + subtitle + 2 * margin);
  }

  float needed_width() {
    float widest = 0;
    for (const Socket& socket : box_.sockets) {
      if (!is_append(socket)) labels_ = std::max(labels_, label_width(socket));
    }
    for (const Socket& socket : box_.sockets) widest = std::max(widest, socket_width(socket));
    for (const Plug& plug : box_.plugs)
      widest = std::max(widest, width(plug.label) + label_gap + width(plug.detail));
    for (const std::string& note : box_.notes) widest = std::max(widest, width(note, Face::Code));
    for (const std::string_view text : lines_) widest = std::max(widest, width(text, Face::Code) + inset);
    return std::max(header_width(), widest + 2 * margin);
  }

  void place_header() {
    box_.header = {{}, {width_, header}};
    box_.captions.push_back({box_.title, {margin, header / 2}, Face::Bold});
    if (box_.subtitle.empty()) return;
    box_.captions.push_back(
        {box_.subtitle, {width_ - margin - width(box_.subtitle), header / 2}, Face::Regular, true});
  }

  void place_plug(Plug& plug) {
    plug.pin = {width_, plug.label.empty() ? header / 2 : y_ + row / 2};
    if (plug.label.empty()) return;
    plug.label_box = {{width_ - margin - width(plug.label), y_}, {width_ - margin, y_ + row}};
    if (!plug.detail.empty())
      box_.captions.push_back({plug.detail, {margin, plug.pin.y}, Face::Regular, true});
    y_ += row;
  }

  /// Breaks it at spaces, into lines of about equal length.
  void wrap_formula() {
    std::string_view rest = box_.formula;
    const float whole = width(rest.substr(0, 1000), Face::Code);
    const float limit =
        std::min(widest_formula, whole / std::max(1.0F, std::ceil(whole / widest_formula)) + 48);
    while (!rest.empty() && lines_.size() < most_formula_lines) {
      std::size_t end = 0;
      int best = 0;
      for (std::size_t at = 0; at < rest.size();) {
        at = std::min(rest.find(' ', at), rest.size() - 1) + 1;
        const float used = width(rest.substr(0, std::min<std::size_t>(at, 200)), Face::Code);
        if (end > 0 && used > limit) break;
        const int merit = at == rest.size() ? 3 : (used > limit / 2 ? merit_of_break(rest, at) : 0);
        if (merit < best) continue;
        best = merit;
        end = at;
      }
      while (end > 80 && (end > 84 || (rest[std::min(end, rest.size() - 1)] & 0xc0) == 0x80)) --end;
      lines_.push_back(rest.substr(0, end));
      rest.remove_prefix(end);
    }
    cut_short_ = !rest.empty();
  }

  static int merit_of_break(std::string_view text, std::size_t at) {
    const std::string_view after = text.substr(at);
    if (after.starts_with("and ") || after.starts_with("or ") || text.substr(0, at).ends_with(", ")) return 2;
    return after.find_first_of("+-*/<>=!|&") == 0 ? 1 : 0;
  }

  /// Sets a line of code, which starts at byte `start` of its formula, and gives its numbers their places.
  void set_code(std::string_view text, std::size_t start, Spot at, std::vector<NumberBox>& numbers,
                std::size_t& next) {
    std::size_t done = 0;
    const auto x_of = [&](std::size_t byte) { return at.x + measure_(text.substr(0, byte), Face::Code); };
    const auto set_until = [&](std::size_t byte) {
      if (byte <= done) return;
      box_.captions.push_back({std::string(text.substr(done, byte - done)), {x_of(done), at.y}, Face::Code});
    };
    for (; next < numbers.size(); ++next) {
      Rect& rect = numbers[next].rect;
      const auto first = static_cast<std::size_t>(rect.min.x) - start;
      const auto last = static_cast<std::size_t>(rect.max.x) - start;
      if (first > text.size() || last > text.size()) break;
      set_until(first);
      rect = {{x_of(first) - 2, at.y - line / 2}, {x_of(last) + 2, at.y + line / 2}};
      done = last;
    }
    set_until(text.size());
  }

  void place_formula() {
    if (lines_.empty()) return;
    const float top = y_ + 2;
    y_ = top + 3;
    std::size_t next = 0;
    for (const std::string_view text : lines_) {
      const auto start = static_cast<std::size_t>(text.data() - box_.formula.data());
      set_code(text, start, {margin + 2, y_ + line / 2}, box_.numbers, next);
      y_ += line;
    }
    box_.numbers.resize(next);
    if (cut_short_) {
      box_.captions.push_back({"…", {margin + 2, y_ + line / 2}, Face::Code, true});
      y_ += line;
    }
    box_.formula_box = {{margin - 5, top}, {width_ - margin + 5, y_ + 3}};
    y_ += 5;
  }

  void place_socket(Socket& socket) {
    if (socket.starts_group) y_ += rule;
    const bool picture = socket.shows == Shows::Curve || socket.shows == Shows::Grid;
    const float height = picture ? thumbnail + 4 : (is_append(socket) ? line : row);
    const float label_height = std::min(height, row);
    socket.pin = {0, y_ + label_height / 2};
    const float label = is_append(socket) ? socket_width(socket) : label_width(socket);
    socket.label_box = {{margin, y_}, {margin + label, y_ + label_height}};
    socket.box = {{margin + editor_left(socket), y_ + 2}, {width_ - margin, y_ + height - 2}};
    if (is_append(socket)) socket.box = socket.label_box;
    if (socket.source) {
      socket.box.max.x = socket.box.min.x + editor_width(socket);
      if (label == 0) socket.box = socket.box.moved({1 - inset, 0});
    }
    y_ += height;
    if (socket.shows == Shows::Numbers) {
      const float step = socket.box.size().x / static_cast<float>(socket.numbers.size());
      Rect cell{socket.box.min, {socket.box.min.x + step, socket.box.max.y}};
      for (NumberBox& number : socket.numbers) {
        number.text = elide(number.text, step, Face::Regular, measure_);
        number.rect = std::exchange(cell, cell.moved({step, 0}));
      }
    } else if (socket.shows == Shows::Expression) {
      std::size_t next = 0;
      if (socket.shown != socket.text) socket.numbers.clear();
      set_code(socket.shown, 0, {socket.box.min.x + inset, socket.pin.y}, socket.numbers, next);
    }
  }

  Box& box_;
  const Measure& measure_;
  std::vector<std::string_view> lines_;
  bool cut_short_ = false;
  float width_ = 0;
  float labels_ = 0;  ///< The width of the column of labels.
  float y_ = 0;
};

}  // namespace

void measure_box(Box& box, const Measure& measure) { Measurer(box, measure).run(); }

void move_box(Scene& scene, std::size_t index, Spot by) {
  if (by == Spot{}) return;
  Box& box = scene.boxes[index];
  for (Rect* rect : {&box.rect, &box.header, &box.formula_box}) *rect = rect->moved(by);
  for (Socket& socket : box.sockets) move_socket(socket, by);
  for (Plug& plug : box.plugs) move_plug(plug, by);
  for (NumberBox& number : box.numbers) number.rect = number.rect.moved(by);
  for (Caption& caption : box.captions) caption.at = caption.at + by;
  for (const std::size_t child : box.children) move_box(scene, child, by);
}

Rect parameters_plate(const Box& frame) {
  if (frame.plugs.size() < 2) return {frame.rect.min, frame.rect.min};
  return {{frame.rect.min.x, frame.plugs[1].pin.y - row / 2 - 2},
          frame.plugs.back().pin + Spot{0, row / 2 + 2}};
}

Rect result_plate(const Box& frame) {
  if (frame.sockets.empty()) return {frame.rect.max, frame.rect.max};
  const Socket& result = frame.sockets[0];
  return {{result.pin.x, result.box.min.y - 4}, {frame.rect.max.x, result.box.max.y + 4}};
}

Spot inner_corner(const Box& frame) {
  return {parameters_plate(frame).size().x + (frame.plugs.size() > 1 ? 48 : 24), header + frame_padding};
}

void fit_frame(Scene& scene, std::size_t index, std::optional<float> parameters_y,
               std::optional<float> result_y) {
  Box& frame = scene.boxes[index];
  const Spot corner = frame.rect.min + inner_corner(frame);
  const Rect plate = parameters_plate(frame);
  Rect contents{corner, {corner.x, corner.y + std::max(row, plate.size().y)}};
  for (const std::size_t child : frame.children) contents = contents.joined(scene.boxes[child].rect);
  const float plate_top =
      std::max(corner.y, std::min(std::round(parameters_y.value_or(corner.y) - plate.size().y / 2),
                                  contents.max.y - plate.size().y));
  for (Plug& parameter : std::span(frame.plugs).subspan(1))
    move_plug(parameter, {0, plate_top - plate.min.y});
  Spot end = contents.max + Spot{frame_padding, frame_padding};
  const float narrowest = frame.captions.back().at.x + (frame.subtitle.empty() ? 0 : frame_subtitle) + margin;
  end.x = std::max(end.x, narrowest);
  for (Socket& result : frame.sockets) {
    const float width = std::max(result.label_box.max.x, result.box.max.x) + margin - result.pin.x;
    const float y = std::max(corner.y + header / 2, std::min(result_y.value_or(corner.y), end.y - row));
    end.x += frame_padding + width;
    move_socket(result, Spot{end.x - width, y} - result.pin);
    end.y = std::max(end.y, result.box.max.y + frame_padding);
  }
  frame.rect.max = end;
  frame.header.max.x = end.x;
  frame.plugs[0].pin = {end.x, frame.rect.min.y + header / 2};
}

}  // namespace toco::editor

// What people type or export: input lines, JSON, CSV and the bindings of actions.
#include "runtime/files/formats.h"
#include "runtime/input/settings_file.h"
#include "tests/fuzz/target.h"
#include "tests/fuzz/targets/programs.h"
#include "vm/input_script.h"
#include "vm/json.h"
#include "vm/text_file.h"
#include "vm/values/json.h"

namespace toco::fuzz {
namespace {

using Texts = std::vector<std::string>;

void take_lines(std::string_view bytes) {
  Machine machine(sample_program(), small_machine);
  InputScript script(bytes, "input.jsonl", machine);
  while (machine.tick() < 3) {
    script.feed(machine);
    step_and_read(machine);
  }
}

void take_data(std::string_view bytes, files::Format format, std::string_view port) {
  Machine machine(sample_program(), small_machine);
  const InputSlot& input = *machine.find_input(port);
  const files::Reading reading{
      .path = "data", .format = format, .type = input.type, .name = port, .fill = true};
  machine.set_input(input, files::decode(bytes, reading, machine.heap()));
  step_and_read(machine);
}

void take_json(std::string_view bytes) { take_data(bytes, files::Format::Json, "things"); }
void take_table(std::string_view bytes) { take_data(bytes, files::Format::Csv, "rows"); }
void take_grid(std::string_view bytes) { take_data(bytes, files::Format::Csv, "cells"); }

void take_value(std::string_view bytes) {
  const std::string value = values::from_json(parse_json(bytes));
  parse_json(values::to_json(values::View(value)));
}

/// As a snapshot can hold them.
void take_value_bytes(std::string_view bytes) { values::to_json(values::View(bytes)); }

void take_bindings(std::string_view bytes) {
  SettingsFile file(decode_text(bytes), {});
  static_cast<void>(file.faults());
  const ControlSettings settings = file.settings();
  SettingsFile rewritten;
  for (const ControlSetting& setting : settings) rewritten.set(setting);
  require(SettingsFile(rewritten.text(), {}).settings() == settings, "saved bindings are read again");
}

constexpr const char* some_json =
    R"([{"id": 1, "shape": {"circle": 1e2}, "tags": ["\ud83d\ude00"], "other": null}])";

constexpr std::array entries{
    Entry{take_lines, [] { return Texts{sample_lines()}; }},
    Entry{take_json, [] { return Texts{some_json}; }},
    Entry{take_table,
          [] {
            return Texts{"name,at.x,at.y,on\r\n\"a, \"\"b\"\"\",1.5,2,true\r\n",
                         "Name;at.x;at.y;on\nc;1,5;-2;no\n"};
          }},
    Entry{take_grid, [] { return Texts{"1,2\n3,4\n", "1\t2\n"}; }},
    Entry{take_value, [] { return Texts{some_json}; }},
    Entry{take_value_bytes, [] { return Texts{values::from_json(parse_json(some_json))}; }},
    Entry{take_bindings, [] {
            return Texts{
                "Jump = j, pad_a # mine\nSave: Left-Ctrl + s\n\"A.b\" = right then right\nMove.up = none\n"
                "Move.dead_zone = 30%\nLook.invert_y = yes\n"};
          }}};

}  // namespace

std::span<const Entry> input_entries() { return entries; }

}  // namespace toco::fuzz

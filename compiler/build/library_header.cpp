#include "compiler/build/library_header.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <map>

#include "compiler/build/library_aliases.h"
#include "compiler/build/library_names.h"
#include "vm/hex.h"
#include "vm/store/encoding.h"
#include "vm/tick_rate.h"

namespace toco::build {
namespace {

// `{p}` is the prefix, and `{P}` the same in capitals.
constexpr std::string_view header_form = R"({mark} from {file}. The next build replaces it.
 *
 * Link the library with -lm -lpthread. Instances share nothing, so each may be on a thread of its own, but one
 * instance takes one call at a time. No function keeps a pointer that it is given. */
#ifndef TOCO_LIBRARY_{p}_H
#define TOCO_LIBRARY_{p}_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {{
#endif

/* Stands for the types below. Give it to {p}_create. */
#define {P}_INTERFACE "{interface}"

/* How many ticks the program expects in a second. */
#define {P}_TICK_RATE {tick_rate}

{types}/* One run of the program. */
typedef struct {p}_instance {p}_instance;

/* Zero means the default. */
typedef struct {p}_options {{
  size_t memory_limit; /* In bytes, for the program's arrays (default: 4 GiB). */
  int32_t threads;     /* That share a tick's work, counting the caller's (default: 1). */
  int32_t tick_rate;   /* Makes `dt` 1 / tick_rate (default: {P}_TICK_RATE). */
  int32_t vector_bits; /* 128, 256 or 512: the widest instructions to use (default: all there are). */
}} {p}_options;

/* After a failure, {p}_message says why. */
typedef int32_t {p}_status;
enum {{
  {P}_OK = 0,
  {P}_REFUSED = 1, /* Nothing has changed. */
  {P}_LOST = 2     /* A tick passed a limit, and the state is gone. Load a save, or destroy it. */
}};

/* An instance that stands before tick 0. If there is none, it gives NULL and sets *error to a constant text.
 * `options` and `error` may be NULL. */
{p}_instance *{p}_create(const char *interface_id, const {p}_options *options, const char **error);

/* Frees all that it has. It may be NULL. */
void {p}_destroy({p}_instance *instance);

/* Runs one tick. With NULL for `inputs` none is present, and with NULL for `outputs` none is computed. What the
 * outputs point to lasts until the next step, load or destroy, and may be among that step's inputs. */
{p}_status {p}_step({p}_instance *instance, const {p}_inputs *inputs, {p}_outputs *outputs);

/* An output that is not wanted is absent, and costs nothing. At first all are wanted. `output` is its name in
 * Toco. */
{p}_status {p}_want({p}_instance *instance, const char *output, bool wanted);

/* The tick, states and held inputs, as `toco run --save` writes them. They last until the next save or destroy. */
{p}_status {p}_save({p}_instance *instance, const void **bytes, size_t *size);

/* Goes on from a save, which may be of an earlier version of the program. {p}_message then has a line for each
 * state that did not carry over as it was. */
{p}_status {p}_load({p}_instance *instance, const void *bytes, size_t size);

/* The hash of the states that `toco run --hash` prints, or 0 while they are lost. */
uint64_t {p}_hash({p}_instance *instance);

/* The tick that the next step runs. */
int32_t {p}_tick(const {p}_instance *instance);

/* What the last step, want, save or load had to say, until the next. It is never NULL. */
const char *{p}_message(const {p}_instance *instance);

#ifdef __cplusplus
}}
#endif

#endif
)";

constexpr std::array<std::string_view, 8> scalar_names{"bool",    "uint8_t",  "int32_t", "uint32_t",
                                                       "int64_t", "uint64_t", "float",   "double"};

/// Says what a member is called in Toco, if that differs.
std::string note_on(const std::string& name, const std::string& member) {
  return name == member ? "" : fmt::format(" /* {} */", commented(name));
}

template <class Named>
std::vector<std::string> names_of(const std::vector<Named>& items) {
  std::vector<std::string> names;
  names.reserve(items.size());
  for (const Named& item : items) names.push_back(item.name);
  return names;
}

/// Declares types, each after its parts.
class Declarations {
 public:
  Declarations(const Project& project, const std::string& prefix, const std::string& capitals)
      : prefix_(prefix), names_(prefix), aliases_(project) {
    for (const std::string_view name : library_functions) names_.reserve(fmt::format("{}_{}", prefix, name));
    for (const char* name : {"_instance", "_options", "_status", "_inputs", "_outputs", "_text"})
      names_.reserve(prefix + name);
    for (const char* name : {"_OK", "_REFUSED", "_LOST", "_INTERFACE", "_TICK_RATE"})
      names_.reserve(capitals + name);
  }

  std::string of(const ProgramInfo& info) && {
    const std::string inputs =
        ports(info.inputs, [](const InputSlot& input) { return input.event ? " /* event */" : ""; });
    const std::string outputs = ports(info.outputs, [](const OutputSlot&) { return ""; });
    text_ +=
        "/* Start from all zeros. An event that is present arrives on this tick. Any other input holds the "
        "value\n"
        " * that it had when it was last present. */\n";
    add_struct(prefix_ + "_inputs", inputs);
    text_ += "/* The value of an output that is not present is all zeros. */\n";
    add_struct(prefix_ + "_outputs", outputs);
    return std::move(text_);
  }

 private:
  std::string ports(const auto& slots, const auto& remark) {
    const std::vector<std::string> members = names_.members(names_of(slots));
    std::string lines;
    for (std::size_t k = 0; k < slots.size(); ++k) {
      lines += fmt::format("  struct {{ bool present; {} value; }} {};{}{}\n",
                           declare(*slots[k].type, slots[k].name), members[k],
                           note_on(slots[k].name, members[k]), remark(slots[k]));
    }
    return lines;
  }

  /// Gives its name in C. A record that has none in Toco is named for the `place` where it is first met.
  std::string declare(const Type& type, const std::string& place) {
    if (type.is_scalar()) return std::string(scalar_names.at(static_cast<std::size_t>(type.kind)));
    if (const auto found = declared_.find(&type); found != declared_.end()) return found->second;
    return declared_[&type] = type.kind == TypeKind::Text     ? declare_text()
                              : type.kind == TypeKind::Record ? declare_record(type, place)
                              : type.kind == TypeKind::Enum   ? declare_enum(type)
                                                              : declare_array(type, place);
  }

  std::string declare_text() {
    text_ += "/* Any bytes, as a rule UTF-8. In an output, a zero byte follows them. */\n";
    add_struct(prefix_ + "_text", "  const char *bytes;\n  size_t size;\n");
    return prefix_ + "_text";
  }

  std::string declare_record(const Type& type, const std::string& place) {
    const std::vector<std::string> aliases = aliases_.of(type);
    std::string name = names_.global(aliases.empty() ? place : aliases.front());
    add_struct(name, fields(type, name, "  "));
    for (std::size_t k = 1; k < aliases.size(); ++k)
      text_ += fmt::format("typedef {} {};\n\n", name, names_.global(aliases[k]));
    return name;
  }

  std::string declare_enum(const Type& type) {
    const std::vector<std::string> aliases = aliases_.of(type);
    std::string name = names_.global(aliases.empty() ? type.name : aliases.front());
    const std::string payloads = fields(type, name, "    ");
    std::vector<std::string> cases;
    for (const Field& each : type.fields)
      cases.push_back(fmt::format("  {} = {}", names_.global(stem_of(name) + '_' + each.name), cases.size()));
    text_ += fmt::format("enum {{\n{}\n}};\n", fmt::join(cases, ",\n"));
    if (payloads.empty()) {
      text_ += fmt::format("typedef int32_t {};\n\n", name);
    } else {
      add_struct(name, fmt::format("  int32_t tag;\n  union {{\n{}  }} as;\n", payloads));
    }
    return name;
  }

  std::string declare_array(const Type& type, const std::string& place) {
    constexpr std::array suffixes{"_array", "_grid2", "_grid3"};
    constexpr std::array sizes{"count", "width, height", "width, height, depth"};
    constexpr std::array notes{"", " /* [y * width + x] */", " /* [(z * height + y) * width + x] */"};
    const auto rank = static_cast<std::size_t>(type.rank - 1);
    const std::string item = declare(*type.item, place + "_item");
    std::string name =
        names_.global((type.item->is_scalar() ? to_string(*type.item) : stem_of(item)) + suffixes.at(rank));
    add_struct(name,
               fmt::format("  const {} *items;{}\n  size_t {};\n", item, notes.at(rank), sizes.at(rank)));
    return name;
  }

  /// A line for each field or payload of the type that is called `name`.
  std::string fields(const Type& type, const std::string& name, std::string_view indent) {
    const std::vector<std::string> members = names_.members(names_of(type.fields));
    std::string lines;
    for (std::size_t k = 0; k < members.size(); ++k) {
      const Field& field = type.fields[k];
      if (field.type == nullptr) continue;
      // The case itself is called `NAME_CASE`.
      const char* role = type.kind == TypeKind::Enum ? "_value" : "";
      lines +=
          fmt::format("{}{} {};{}\n", indent, declare(*field.type, stem_of(name) + '_' + field.name + role),
                      members[k], note_on(field.name, members[k]));
    }
    return lines;
  }

  void add_struct(const std::string& name, const std::string& members) {
    text_ += fmt::format("typedef struct {0} {{\n{1}}} {0};\n\n", name,
                         members.empty() ? "  char unused; /* C has no empty struct. */\n" : members);
  }

  [[nodiscard]] std::string stem_of(const std::string& name) const { return name.substr(prefix_.size() + 1); }

  std::string prefix_;
  CNames names_;
  Aliases aliases_;
  std::map<const Type*, std::string> declared_;
  std::string text_;
};

}  // namespace

LibraryHeader library_header(const Project& project, const ProgramInfo& info, const std::string& prefix) {
  std::string capitals = prefix;
  for (char& c : capitals) c = c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c;
  const std::string types = Declarations(project, prefix, capitals).of(info);
  // The form is part of it, since a later release may add options.
  const store::Hash hash = store::hash_of(types + std::string(header_form));
  const std::string interface = hex_digits(store::view(hash).substr(0, 8));
  const std::string file = std::filesystem::path(project[Project::main].path).filename().string();
  return {fmt::format(header_form, fmt::arg("mark", header_mark), fmt::arg("file", commented(file)),
                      fmt::arg("p", prefix), fmt::arg("P", capitals), fmt::arg("interface", interface),
                      fmt::arg("tick_rate", tick_rate_of(info)), fmt::arg("types", types)),
          interface};
}

}  // namespace toco::build

#include "runtime/files/csv_writer.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "runtime/files/cell.h"
#include "vm/error.h"
#include "vm/format.h"

namespace toco::files {
namespace {

using Kind = Json::Kind;

void append_spelling(std::string& out, const Json& json) {
  if (json.kind == Kind::String) return append_json_string(out, json.text);
  if (json.kind != Kind::List && json.kind != Kind::Object) {
    out += json.text;
    return;
  }
  out += json.kind == Kind::List ? '[' : '{';
  for (const Json& item : json.items) {
    if (&item != json.items.data()) out += ", ";
    if (json.kind == Kind::Object) {
      append_json_string(out, item.key);
      out += ": ";
    }
    append_spelling(out, item);
  }
  out += json.kind == Kind::List ? ']' : '}';
}

std::string cell_of(const Json& json) {
  if (json.kind == Kind::String) return json.text;
  std::string cell;
  append_spelling(cell, json);
  return cell;
}

/// An object of one member stays one cell: it may be an enum's case, which differs from row to row.
void spread(const Json& object, const std::string& prefix, bool names, std::vector<std::string>& cells) {
  for (const Json& member : object.items) {
    if (member.kind == Kind::Object && member.items.size() > 1) {
      spread(member, prefix + member.key + ".", names, cells);
    } else {
      cells.push_back(names ? prefix + member.key : cell_of(member));
    }
  }
}

void append_row(std::string& out, const std::vector<std::string>& cells, char separator) {
  // A row of empty cells must not pass for a blank line.
  const bool is_blank = std::ranges::all_of(cells, [](const std::string& cell) { return cell.empty(); });
  for (const std::string& cell : cells) {
    const bool is_first = &cell == cells.data();
    if (!is_first) out += separator;
    // Any separator is quoted, since the reader must tell which is meant.
    const bool bare = cell.find_first_of("\",;|\t\r\n") == std::string::npos && trim(cell) == cell &&
                      !(is_first && (is_blank || cell.starts_with("sep=")));
    if (!bare) out += '"';
    for (const char c : cell) out.append(c == '"' ? 2 : 1, c);
    if (!bare) out += '"';
  }
  out += '\n';
}

}  // namespace

std::string write_csv(const Json& rows, char separator) {
  if (rows.kind != Kind::List)
    throw Error("a table is made from an array or a grid, and not from " + describe(rows));
  // The cases of an enum are objects too, but share no header.
  const bool has_header = std::ranges::all_of(rows.items, [&](const Json& row) {
    return row.kind == Kind::Object &&
           std::ranges::equal(row.items, rows.items[0].items, {}, &Json::key, &Json::key);
  });
  std::string out;
  for (const Json& row : rows.items) {
    std::vector<std::string> cells;
    if (has_header) {
      if (&row == rows.items.data()) {
        spread(row, "", true, cells);
        append_row(out, std::exchange(cells, {}), separator);
      }
      spread(row, "", false, cells);
    } else if (row.kind == Kind::List) {
      for (const Json& item : row.items) cells.push_back(cell_of(item));
    } else {
      cells.push_back(cell_of(row));
    }
    append_row(out, cells, separator);
  }
  return out;
}

}  // namespace toco::files

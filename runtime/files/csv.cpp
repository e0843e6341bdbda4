#include "runtime/files/csv.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <iterator>
#include <span>
#include <tuple>
#include <vector>

#include "runtime/files/cell.h"
#include "vm/error.h"
#include "vm/read_value.h"

namespace toco::files {
namespace {

using Kind = Json::Kind;
constexpr std::size_t npos = std::string_view::npos;

/// Where two split a table equally well, the earlier wins: a comma may be a decimal mark, and the others not.
constexpr std::string_view separators = "\t;,|";
/// The header, and the separator, are looked for in this many rows.
constexpr std::size_t rows_searched = 30;

struct Row {
  std::size_t line = 0;
  std::vector<std::string> cells;

  [[nodiscard]] bool is_blank() const {
    return std::ranges::all_of(cells, [](const std::string& cell) { return trim(cell).empty(); });
  }
};

/// Splits a text as RFC 4180 says, but drops the blanks around a cell that are not in its quotes.
class Splitter {
 public:
  Splitter(std::string_view text, char separator, std::size_t line)
      : rest_(text), ends_{separator, '\n'}, line_(line) {}

  /// Leaves out blank lines, but with `keeps_empty` one that holds nothing at all is a row of no cells.
  std::vector<Row> rows(std::size_t most, bool keeps_empty = false) {
    std::vector<Row> rows;
    while (!rest_.empty() && rows.size() < most) {
      const std::string_view line = rest_.substr(0, rest_.find('\n'));
      Row row{.line = line_};
      do {
        row.cells.push_back(cell());
      } while (skip(ends_[0]));
      skip('\n');
      ++line_;
      if (line.empty() && keeps_empty) {
        rows.push_back({.line = row.line});
      } else if (!trim(line).empty()) {
        rows.push_back(std::move(row));
      }
    }
    return rows;
  }

  /// The line of a quote that was never closed, or 0.
  [[nodiscard]] std::size_t open_quote() const { return open_quote_; }
  /// Whether all quotes so far were around whole cells.
  [[nodiscard]] bool is_tidy() const { return is_tidy_; }

 private:
  bool skip(char c) {
    if (!rest_.starts_with(c)) return false;
    rest_.remove_prefix(1);
    return true;
  }

  std::string_view take(std::size_t size) {
    const std::string_view taken = rest_.substr(0, size);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  std::string cell() {
    while (skip(' ')) {
    }
    std::string content;
    const bool quoted = skip('"');
    if (quoted) {
      for (;; content += '"') {
        content += take(rest_.find('"'));
        if (!skip('"')) open_quote_ = line_;
        if (!skip('"')) break;
      }
      line_ += static_cast<std::size_t>(std::ranges::count(content, '\n'));
    }
    const std::string_view bare = trim(take(rest_.find_first_of(ends_, 0, 2)));
    if (quoted ? !bare.empty() : bare.find('"') != npos) is_tidy_ = false;
    return content.append(bare);
  }

  std::string_view rest_;
  char ends_[2];
  std::size_t line_;
  std::size_t open_quote_ = 0;
  bool is_tidy_ = true;
};

/// A part of a row's record that one cell holds.
struct Column {
  std::string name;
  const Type* type = nullptr;
  std::size_t index = npos;  ///< Of its cells.
};

/// Whether a field has a column for each of its own, such as `pos.x` and `pos.y`.
bool is_spread(const Field& field) {
  return field.type->kind == TypeKind::Record && field.type->fields.size() > 1;
}

void list_columns(std::span<const Field> fields, const std::string& prefix, std::vector<Column>& columns) {
  for (const Field& field : fields) {
    if (is_spread(field)) {
      list_columns(field.type->fields, prefix + field.name + ".", columns);
    } else {
      columns.push_back({prefix + field.name, field.type});
    }
  }
}

/// The cells that have a column's name: exactly, or else loosely.
std::vector<std::size_t> cells_named(const Row& row, const std::string& name) {
  std::vector<std::size_t> exact;
  std::vector<std::size_t> loose;
  const std::string plain = plain_name(name);
  for (std::size_t i = 0; i < row.cells.size(); ++i) {
    if (row.cells[i] == name) exact.push_back(i);
    if (plain_name(row.cells[i]) == plain) loose.push_back(i);
  }
  return exact.empty() ? loose : exact;
}

std::size_t columns_named(const Row& row, std::span<const Column> columns) {
  return static_cast<std::size_t>(std::ranges::count_if(
      columns, [&](const Column& each) { return !cells_named(row, each.name).empty(); }));
}

/// How well rows were split: by the names in the best header, or with no header by how many of them have
/// several cells.
std::size_t fitness(std::span<const Row> rows, std::span<const Column> columns) {
  std::size_t best = 0;
  for (const Row& row : rows)
    best =
        columns.empty() ? best + (row.cells.size() > 1 ? 1 : 0) : std::max(best, columns_named(row, columns));
  return best;
}

char find_separator(std::string_view text, std::span<const Column> columns, bool is_save) {
  char separator = ',';
  std::tuple<bool, std::size_t, bool> best;
  for (const char each : separators) {
    Splitter splitter(text, each, 1);
    const std::vector<Row> some = splitter.rows(rows_searched);
    // A table of one column has no separator to find.
    if (std::ranges::none_of(some, [](const Row& row) { return row.cells.size() > 1; })) continue;
    // A wrong separator cuts through quotes. People leave stray ones too, so only in a save does that decide.
    const bool is_tidy = columns.empty() && splitter.is_tidy();
    const std::tuple found{is_save && is_tidy, fitness(some, columns), is_tidy};
    if (found <= best) continue;
    best = found;
    separator = each;
  }
  return separator;
}

/// The fields that a table's header names, if it has one. JSON spells an enum's case like a record of one
/// field, so a saved array whose items all have the same case has a header too.
std::span<const Field> header_fields(std::string_view text, const Type& array, bool is_save) {
  const Type& item = *array.item;
  if (array.rank != 1) return {};
  if (item.kind == TypeKind::Record) return item.fields;
  if (item.kind != TypeKind::Enum || !is_save) return {};
  const Field* option = item.find(text.substr(0, text.find_first_of(".\n")));
  return {option, option != nullptr && option->type != nullptr ? 1U : 0U};
}

bool says_total(const std::string& cell) {
  const std::string word = plain_name(cell);
  return word == "total" || word == "totals" || word == "grandtotal" || word == "sum";
}

class Table {
 public:
  Table(std::string_view text, const Type& type, std::span<const Field> header, Heap& heap, bool is_save)
      : heap_(&heap), is_save_(is_save) {
    list_columns(header, "", columns_);
    std::size_t first_line = 1;
    char separator = ',';
    if (text.starts_with("sep=") && text.find('\n') == 5) {
      separator = text[4];
      text.remove_prefix(6);
      first_line = 2;
    } else {
      separator = find_separator(text, columns_, is_save);
    }
    Splitter splitter(text, separator, first_line);
    rows_ = splitter.rows(npos, is_save && type.rank == 1 && type.item->kind == TypeKind::Array);
    if (splitter.open_quote() != 0)
      throw Error(fmt::format("line {}: a quote is opened, and never closed", splitter.open_quote()));
    usual_ = separator == ';' ? DecimalMark::Comma : DecimalMark::Point;
  }

  Json records(std::span<const Field> fields) {
    // Only an item that is all texts is ever written as a blank row.
    const auto is_text = [](const Column& column) { return column.type->kind == TypeKind::Text; };
    if (!is_save_ || !std::ranges::all_of(columns_, is_text))
      std::erase_if(rows_, [](const Row& row) { return row.is_blank() && row.cells.size() > 1; });
    Json list{.kind = Kind::List};
    if (rows_.empty()) return list;
    const std::size_t width = take_header();
    for (const Row& row : rows_) {
      for (const Column& column : columns_) note_mark(row, column.index, *column.type);
    }
    for (const Row& row : rows_) {
      for (const Column& column : columns_) {
        if (column.index >= row.cells.size())
          throw Error(fmt::format("line {} ends before the column `{}`", row.line, column.name));
      }
      for (std::size_t i = width; i < row.cells.size(); ++i) {
        if (row.cells[i].empty()) continue;
        throw Error(
            fmt::format("line {} has {} cells, and the header {}; put a cell in quotes if it holds the "
                        "separator",
                        row.line, row.cells.size(), width));
      }
      const Column* next = columns_.data();
      list.items.push_back(object(row, fields, next));
    }
    if (!is_save_) refuse_totals();
    return list;
  }

  /// With `even`, short rows end in zeros.
  Json lists(const Type& item, bool even) {
    if (!is_save_) drop_margins();
    std::size_t width = 0;
    for (const Row& row : rows_) {
      width = std::max(width, row.cells.size());
      for (std::size_t i = 0; i < row.cells.size(); ++i) note_mark(row, i, item);
    }
    if (even && width * rows_.size() > most_cells)
      throw Error(fmt::format("its grid would have more than {} cells", most_cells));
    Json list{.kind = Kind::List};
    for (const Row& row : rows_) {
      Json cells{.kind = Kind::List};
      for (std::size_t i = 0; i < (even ? width : row.cells.size()); ++i)
        cells.items.push_back(value(row, {fmt::format("column {}", i + 1), &item, i}));
      list.items.push_back(std::move(cells));
    }
    return list;
  }

 private:
  static constexpr std::size_t most_cells = std::size_t{1} << 24;

  /// Finds the columns, drops the header and any titles above it, and gives its width.
  std::size_t take_header() {
    const std::span<const Row> some(rows_.data(), std::min(rows_.size(), rows_searched));
    const auto header =
        std::ranges::max_element(some, {}, [&](const Row& row) { return columns_named(row, columns_); });
    for (Column& column : columns_) {
      const std::vector<std::size_t> found = cells_named(*header, column.name);
      if (found.size() > 1)
        throw Error(fmt::format("line {} names the column `{}` twice", header->line, column.name));
      if (found.empty()) {
        const std::vector<std::string_view> known(header->cells.begin(), header->cells.end());
        throw Error(fmt::format("the header, on line {}, has no column `{}`; {}", header->line, column.name,
                                suggest_name(column.name, known, "columns")));
      }
      column.index = found[0];
    }
    const std::size_t width = header->cells.size();
    rows_.erase(rows_.begin(), rows_.begin() + (header - some.begin()) + 1);
    return width;
  }

  /// A spreadsheet also saves cells that were once used, and some programs end each row with a separator.
  void drop_margins() {
    while (!rows_.empty() && rows_.back().is_blank()) rows_.pop_back();
    std::size_t width = 0;
    for (const Row& row : rows_) {
      for (std::size_t i = width; i < row.cells.size(); ++i) {
        if (!row.cells[i].empty()) width = i + 1;
      }
    }
    for (Row& row : rows_) row.cells.resize(std::min(width, row.cells.size()));
  }

  /// An item may be called Total too, so the last row must also hold the sum of some column.
  void refuse_totals() {
    if (rows_.size() < 3 || std::ranges::none_of(rows_.back().cells, says_total)) return;
    for (const Column& column : columns_) {
      if (!column.type->is_number()) continue;
      double above = 0;
      double last = 0;
      for (const Row& row : rows_) {
        above += last;
        const std::string digits = value(row, column).text;
        std::from_chars(digits.data(), digits.data() + digits.size(), last);
      }
      // A sheet saves numbers as it shows them, rounded.
      if (!(std::abs(last - above) < std::abs(above) / 100)) continue;
      throw Error(fmt::format("line {} adds up the rows above it; remove it, or rename it if it is an item",
                              rows_.back().line));
    }
  }

  void note_mark(const Row& row, std::size_t index, const Type& type) {
    if (known_ == DecimalMark::Unknown && type.is_number() && index < row.cells.size())
      known_ = mark_shown_by(row.cells[index]);
  }

  Json object(const Row& row, std::span<const Field> fields, const Column*& next) {
    Json made{.kind = Kind::Object};
    for (const Field& field : fields) {
      made.items.push_back(is_spread(field) ? object(row, field.type->fields, next) : value(row, *next++));
      made.items.back().key = field.name;
    }
    return made;
  }

  Json value(const Row& row, const Column& column) try {
    const std::string_view cell =
        column.index < row.cells.size() ? row.cells[column.index] : std::string_view();
    Json json = cell_json(cell, *column.type, known_, usual_);
    release(column.type->leaves, read_value(json, *column.type, *heap_, column.name).data());
    return json;
  } catch (const Error& error) {
    throw Error(fmt::format("line {}: {}", row.line, error.what()));
  }

  Heap* heap_;
  bool is_save_;
  std::vector<Column> columns_;
  std::vector<Row> rows_;
  DecimalMark known_ = DecimalMark::Unknown;
  DecimalMark usual_ = DecimalMark::Unknown;
};

}  // namespace

Json read_csv(std::string_view text, const Type& type, Heap& heap, bool is_save) {
  if (type.kind != TypeKind::Array || (type.rank > 2 && !is_save)) {
    throw Error(
        fmt::format("a table needs an input that is an array, such as [{{name: text, cost: i32}}], or a "
                    "grid; this one is {}",
                    to_string(type)));
  }
  const std::span<const Field> header = header_fields(text, type, is_save);
  Table table(text, type, header, heap, is_save);
  const Type& item = *type.item;
  // What has more than two levels of lists is saved with the inner ones in the cells.
  const auto inner = [](const Type& array, int levels) {
    Type lower = array;
    lower.rank -= levels;
    return lower;
  };
  if (type.rank == 3) return table.lists(inner(type, 2), true);
  if (type.rank == 2) return table.lists(item, true);
  if (is_save && item.rank > 1) return table.lists(inner(item, 1), false);
  if (item.kind == TypeKind::Record || !header.empty()) return table.records(header);
  if (item.kind == TypeKind::Array && item.rank == 1) return table.lists(*item.item, false);
  Json all{.kind = Kind::List};
  Json rows = table.lists(item, false);
  for (Json& row : rows.items) std::ranges::move(row.items, std::back_inserter(all.items));
  return all;
}

}  // namespace toco::files

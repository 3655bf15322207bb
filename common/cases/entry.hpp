// A value in a case file, which knows where it stands, so that a mistake can be named.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace clbench::cases {

struct Number {
  long double value = 0;  ///< wide enough for any long or ulong
  bool is_whole = true;   ///< an integer, which divides as in C
};

using Variables = std::map<std::string, long long>;

/// Each accessor throws UsageError where the value is absent, or of another kind.
struct Entry {
  enum class Kind { absent, flag, number, text, list, table };

  /// The table of a whole TOML file.
  static Entry read(const std::filesystem::path& path);

  explicit operator bool() const { return kind != Kind::absent; }
  /// A table's value, which may be absent.
  Entry operator[](const std::string& name) const;
  /// Refuses anything but a table, and any key of it but these.
  void allow(const std::vector<std::string>& names) const;

  [[nodiscard]] std::string text() const;
  [[nodiscard]] std::string text_or(const std::string& fallback) const { return *this ? text() : fallback; }
  /// False where it is absent.
  [[nodiscard]] bool flag() const;
  /// Empty where it is absent. Any single value is a list of one.
  [[nodiscard]] std::vector<Entry> list() const;
  /// Takes numbers, variables, + - * / % and brackets.
  [[nodiscard]] Number formula(const Variables& variables) const;
  /// A formula whose value is a whole number, and at least `least`.
  [[nodiscard]] size_t count(const Variables& variables, size_t least = 1) const;

  /// "saxpy.case.toml:7: count: " and the reason.
  [[nodiscard]] std::string fault(const std::string& reason) const;
  [[noreturn]] void refuse(const std::string& reason) const;

  std::string place;
  std::string key;  ///< of its list, for an item
  Kind kind = Kind::absent;
  Number number = {};
  std::string characters = {};
  std::vector<Entry> items = {};
};

}  // namespace clbench::cases

#include "compile/c_text.hpp"

#include <algorithm>
#include <cctype>
#include <cstring>

#include "support/text.hpp"

namespace clbench {
namespace {

bool is_word_letter(unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; }

// Where the comment, the literal or the single character at `at` ends. The text ends with a line end.
size_t end_of_piece(const std::string& text, size_t at) {
  if (text.compare(at, 2, "//") == 0) return text.find('\n', at);
  if (text.compare(at, 2, "/*") == 0) return std::min(text.find("*/", at + 2), text.size() - 3) + 2;
  if (text[at] != '"' && text[at] != '\'') return at + 1;
  size_t end = at + 1;
  while (text[end] != text[at] && text[end] != '\n')
    end += text[end] == '\\' && text[end + 1] != '\n' ? 2 : 1;
  return text[end] == '\n' ? end : end + 1;
}

void read_directive(SourceLine& line) {
  if (!line.plain.starts_with('#') && !line.plain.starts_with("%:")) return;
  const std::string rest = trim(line.plain.substr(line.plain[0] == '#' ? 1 : 2));
  line.directive.assign(rest.begin(), std::ranges::find_if_not(rest, is_word_letter));
  line.operand = trim(rest.substr(line.directive.size()));
}

}  // namespace

std::string SourceLine::included() const {
  if (directive != "include" || operand.find_first_of("\"<") != 0) return "";
  return operand.substr(1, operand.find(operand[0] == '<' ? '>' : '"', 1) - 1);
}

std::vector<SourceLine> lines_of(const std::string& source) {
  std::string text;
  std::vector<size_t> splices;  // where in `text` a backslash and a line end were taken out
  for (size_t at = 0; at < source.size(); ++at) {
    if (source[at] == '\\' && source[at + 1] == '\n') {
      splices.push_back(text.size());
      ++at;
    } else {
      text += source[at];
    }
  }
  if (!source.ends_with('\n') || source.ends_with("\\\n")) text += '\n';
  const std::string whole = source + '\n';

  std::vector<SourceLine> lines;
  std::string plain;
  size_t raw_start = 0;
  for (size_t at = 0, end = 0; at < text.size(); at = end) {
    end = end_of_piece(text, at);
    if (text[at] == '\n') {
      const size_t raw_end = end + 2 * (std::ranges::upper_bound(splices, at) - splices.begin());
      SourceLine& line = lines.emplace_back();
      line.raw = whole.substr(raw_start, raw_end - raw_start);
      line.plain = trim(plain);
      read_directive(line);
      raw_start = raw_end;
      plain.clear();
    } else if (text[at] == ' ' || text[at] == '\t' || text[at] == '\r' || (text[at] == '/' && end > at + 1)) {
      if (!plain.ends_with(' ')) plain += ' ';
    } else {
      plain.append(text, at, end - at);
    }
  }
  return lines;
}

std::string without_layout(const std::string& source) {
  std::string plain;
  for (const SourceLine& line : lines_of(source)) {
    if (!line.plain.empty() && line.directive != "line") plain += line.plain + '\n';
  }
  return plain;
}

std::optional<long long> integer_literal(const std::string& word) {
  char* end = nullptr;
  errno = 0;
  const long long value = std::strtoll(word.c_str(), &end, 0);
  if (end == word.c_str() || errno != 0 || end[std::strspn(end, "uUlL")] != '\0') return std::nullopt;
  return value;
}

std::vector<std::string> words_of(const std::string& text) {
  std::vector<std::string> words;
  for (auto end = text.begin(); (end = std::find_if(end, text.end(), is_word_letter)) != text.end();) {
    const auto start = end;
    end = std::find_if_not(start, text.end(), is_word_letter);
    words.emplace_back(start, end);
  }
  return words;
}

std::vector<std::string> take_folders(std::string& options) {
  constexpr const char* kBlanks = " \t\r\n";
  std::vector<std::string> folders;
  for (size_t at = options.find("-I"); at != std::string::npos; at = options.find("-I", at + 1)) {
    if (at != 0 && std::isspace(static_cast<unsigned char>(options[at - 1])) == 0) continue;
    const size_t word = std::min(options.find_first_not_of(kBlanks, at + 2), options.size());
    const size_t quotes = options[word] == '"' ? 1 : 0;
    const size_t end =
        std::min(options.find_first_of(quotes != 0 ? "\"" : kBlanks, word + quotes), options.size());
    folders.push_back(options.substr(word + quotes, end - word - quotes));
    const size_t start = at == 0 ? 0 : options.find_last_not_of(kBlanks, at - 1) + 1;
    options.erase(at = start, end + quotes - start);
  }
  return folders;
}

}  // namespace clbench

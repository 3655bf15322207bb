#include "support/text.hpp"

#include <iconv.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <cctype>
#include <cerrno>
#include <cmath>
#include <memory>
#include <system_error>

#include <fmt/format.h>

namespace clbench {

void note(std::string_view message) {
  erase_progress();
  std::fputs(fmt::format("{}: {}\n", program_invocation_short_name, message).c_str(), stderr);
}

void show_progress(size_t done, size_t total, std::string_view activity) {
  winsize window{};
  if (ioctl(STDERR_FILENO, TIOCGWINSZ, &window) != 0) return;
  const size_t width = window.ws_col > 1 ? window.ws_col - 1 : 79;  // a wrapped line could not be erased
  const auto line = fmt::format("[{}/{}] {}", std::min(done + 1, total), total, activity);
  std::fputs(fmt::format("\r\033[K{}\r", fitting(line, width)).c_str(), stderr);
}

void erase_progress() {
  if (isatty(STDERR_FILENO) != 0) std::fputs("\r\033[K", stderr);
}

std::string decode(std::string bytes) {
  if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) {
    std::string text(2 * bytes.size(), '\0');
    std::array cursors = {bytes.data(), text.data()};
    std::array left = {bytes.size(), text.size()};
    const std::unique_ptr<void, int (*)(iconv_t)> converter(iconv_open("UTF-8", "UTF-16"), iconv_close);
    iconv(converter.get(), &cursors[0], &left[0], &cursors[1], &left[1]);
    if (left[0] > 1) throw std::system_error(EILSEQ, std::generic_category());
    bytes = text.substr(0, text.size() - left[1]);
  }
  if (bytes.starts_with("\xEF\xBB\xBF")) bytes.erase(0, 3);
  std::string text;
  for (size_t at = 0; at < bytes.size(); ++at) {
    if (bytes[at] != '\r' || bytes[at + 1] != '\n') text += bytes[at] == '\r' ? '\n' : bytes[at];
  }
  return text;
}

// fmt knows the widths of characters, and shows them in how much it pads.
size_t columns_of(std::string_view text) {
  const size_t room = 2 * text.size();
  return room + text.size() - fmt::formatted_size("{:{}}", text, room);
}

std::string_view fitting(std::string_view text, size_t columns) {
  for (size_t start = 0, end = 0, used = 0; start < text.size(); start = end) {
    const auto continues = [&] { return (static_cast<unsigned char>(text[end]) & 0xC0U) == 0x80U; };
    for (++end; end < text.size() && continues();) ++end;
    used += columns_of(text.substr(start, end - start));
    if (used > columns) return text.substr(0, start);
  }
  return text;
}

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> parts;
  for (size_t start = 0, end = 0; start <= text.size(); start = end + 1) {
    end = std::min(text.find(separator, start), text.size());
    parts.emplace_back(text.substr(start, end - start));
  }
  return parts;
}

std::string lower(std::string text) {
  for (char& letter : text) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return text;
}

std::string first_of(const std::string& first, size_t count) {
  return count > 1 ? fmt::format("{} and {} more", first, count - 1) : first;
}

std::string format_bytes(size_t count) {
  auto bytes = static_cast<double>(count);
  constexpr std::array kUnits = {"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
  size_t unit = 0;
  for (; bytes >= 1024 && unit + 1 < kUnits.size(); ++unit) bytes /= 1024;
  return fmt::format("{:.4g} {}", bytes, kUnits.at(unit));
}

std::string format_time(double nanoseconds) {
  constexpr std::array kUnits = {"ns", "us", "ms", "s"};
  size_t unit = 0;
  for (; nanoseconds >= 1000 && unit + 1 < kUnits.size(); ++unit) nanoseconds /= 1000;
  return fmt::format("{} {}", format_number(nanoseconds), kUnits.at(unit));
}

std::string format_number(double value) {
  if (value != 0 && std::abs(value) < 0.001) return fmt::format("{:.1e}", value);
  int decimals = value != 0 && std::abs(value) < 0.1 ? 5 : 3;
  for (double rest = std::abs(value); rest >= 10 && decimals > 0; rest /= 10) --decimals;
  return fmt::format("{:.{}f}", value, decimals);
}

}  // namespace clbench

#include <map>
#include <sstream>

#include <fmt/format.h>

#include "clbench/data.hpp"
#include "clbench/errors.hpp"
#include "clbench/files.hpp"
#include "support/pattern.hpp"
#include "support/text.hpp"

namespace clbench::detail {
namespace {

// Appends the bytes of a number, and says whether the whole word is one that fits.
template <class Number>
bool append_number(std::string_view word, std::string& bytes) {
  const auto number = number_from<Number>(word);
  if (number) bytes.append(reinterpret_cast<const char*>(&*number), sizeof(Number));
  return number.has_value();
}

struct FileScalar {
  const char* numpy;
  bool (*append)(std::string_view word, std::string& bytes);
};

const FileScalar& file_scalar(std::string_view name) {
  static const std::map<std::string_view, FileScalar> scalars = {{"char", {"|i1", append_number<int8_t>}},
                                                                 {"uchar", {"|u1", append_number<uint8_t>}},
                                                                 {"short", {"<i2", append_number<int16_t>}},
                                                                 {"ushort", {"<u2", append_number<uint16_t>}},
                                                                 {"int", {"<i4", append_number<int32_t>}},
                                                                 {"uint", {"<u4", append_number<uint32_t>}},
                                                                 {"long", {"<i8", append_number<int64_t>}},
                                                                 {"ulong", {"<u8", append_number<uint64_t>}},
                                                                 {"float", {"<f4", append_number<float>}},
                                                                 {"double", {"<f8", append_number<double>}},
                                                                 {"half", {"<f2", nullptr}}};
  if (!scalars.contains(name)) throw std::invalid_argument("an array of structs needs a file of plain bytes");
  return scalars.at(name);
}

std::string numbers_of_text(const std::string& text, const char* scalar, size_t skip) {
  constexpr std::string_view kBetween = " \t,;\"";
  static const Pattern decimal_comma(R"(\d,\d)");
  const FileScalar& type = file_scalar(scalar);
  if (type.append == nullptr) throw std::invalid_argument("halves need a .npy file, or plain bytes");
  std::string bytes;
  size_t number = 0;
  std::istringstream lines(text);
  for (std::string whole; std::getline(lines, whole);) {
    if (++number <= skip) continue;
    const std::string_view line = std::string_view(whole).substr(0, whole.find('#'));
    // 1,5;2,5 would otherwise pass for four numbers.
    if (line.find(',') != std::string::npos && line.find_first_of(";\t") != std::string::npos &&
        decimal_comma.first_in(std::string(line))) {
      throw std::invalid_argument(fmt::format("line {} seems to have decimal commas", number));
    }
    for (size_t end = 0, at = 0; (at = line.find_first_not_of(kBetween, end)) != std::string::npos;) {
      end = line.find_first_of(kBetween, at);
      const std::string_view word = line.substr(at, end - at);
      if (type.append(word, bytes)) continue;
      throw std::invalid_argument(fmt::format("line {}: '{}' is no {}", number, fitting(word, 40), scalar));
    }
  }
  return bytes;
}

// A magic word, a version, the length of the header, and the header: a Python dict as text.
std::string numbers_of_npy(const std::string& file, const char* scalar) {
  constexpr size_t kLengthAt = 8;
  if (!file.starts_with("\x93NUMPY") || file.size() < 16)
    throw std::invalid_argument("it is not in NumPy's format");
  const size_t digits = file[6] == 1 ? 2 : 4;
  uint32_t length = 0;
  std::memcpy(&length, &file[kLengthAt], digits);
  const std::string header = file.substr(kLengthAt + digits, std::min(length, 4096U));
  const auto type = Pattern(R"('descr': *'(\W\w(\d{1,2}))')").first_in(header);
  const auto shape = Pattern(R"('shape': *\(([\d, ]*)\))").first_in(header);
  if (!type || !shape) throw std::invalid_argument("it holds no array of plain numbers");
  if (const std::string wanted = file_scalar(scalar).numpy; type->at(1) != wanted) {
    throw std::invalid_argument(fmt::format("it holds '{}', and {} is '{}'", type->at(1), scalar, wanted));
  }
  if (header.find("'fortran_order': True") != std::string::npos) {
    throw std::invalid_argument("it is in Fortran order: save np.ascontiguousarray() of it");
  }
  double promised = std::stod(type->at(2));
  for (const std::string& side : split(shape->at(1), ','))
    promised *= trim(side).empty() ? 1 : std::stod(side);
  std::string bytes = file.substr(std::min(kLengthAt + digits + length, file.size()));
  if (static_cast<double>(bytes.size()) != promised) {
    throw std::invalid_argument(
        fmt::format("its shape needs {} bytes, and it has {}", promised, bytes.size()));
  }
  return bytes;
}

std::string bytes_of_file(const std::filesystem::path& path, const char* scalar, size_t skip, size_t most) {
  const std::string ending = lower(path.extension());
  if (ending == ".txt" || ending == ".csv" || ending == ".tsv")
    return numbers_of_text(read_text(path), scalar, skip);
  std::string bytes = read_file(path, most);
  return ending == ".npy" ? numbers_of_npy(bytes.erase(0, skip), scalar) : bytes.erase(0, skip);
}

}  // namespace

std::string read_elements(const std::string& path, const char* scalar, size_t element_size, size_t skip,
                          size_t most_bytes) {
  try {
    std::string bytes = bytes_of_file(std::filesystem::absolute(path), scalar, skip, most_bytes);
    if (bytes.empty()) throw std::invalid_argument("it holds no elements");
    if (bytes.size() % element_size != 0) {
      throw std::invalid_argument(fmt::format("its {} bytes of data are no whole number of elements of {}",
                                              bytes.size(), element_size));
    }
    return bytes;
  } catch (const UsageError& error) {  // one row needs this file, and the others can still run
    throw std::runtime_error(error.what());
  } catch (const std::invalid_argument& error) {
    throw std::runtime_error(fmt::format("cannot read {}: {}", path, error.what()));
  }
}

}  // namespace clbench::detail

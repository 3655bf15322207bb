// Inputs and expected outputs from files.
#pragma once

#include <cstring>
#include <string>
#include <vector>

#include "clbench/elements.hpp"
#include "clbench/files.hpp"

namespace clbench {
namespace detail {

/// The bytes of the elements that a file holds.
std::string read_elements(const std::string& path, const char* scalar, size_t element_size, size_t skip,
                          size_t most_bytes = kMostFileBytes);

}  // namespace detail

/// The elements of a file, for Setup::input or Buffer::expect. A relative path starts at the working folder.
///
///     .npy              NumPy's format, with T's scalar type and in C order
///     .txt, .csv, .tsv  numbers between blanks, commas or semicolons. A # starts a comment
///     any other         the bytes of the elements
///
/// `skip` leaves out a header: so many lines of text, or so many bytes of any other file. Any fault is a
/// std::runtime_error that names the file.
template <class T>
std::vector<T> read_array(const std::string& path, size_t skip = 0) {
  const std::string bytes =
      detail::read_elements(path, detail::scalar_name<detail::ScalarOf<T>>(), sizeof(T), skip);
  std::vector<T> elements(bytes.size() / sizeof(T));
  std::memcpy(elements.data(), bytes.data(), bytes.size());
  return elements;
}

}  // namespace clbench

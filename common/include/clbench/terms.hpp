// How a Run remembers its commands' arguments, for the work_id. A benchmark has no need of this.
#pragma once

#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "clbench/buffer.hpp"

namespace clbench::detail {

template <class T>
concept IsArray = requires(const T& array) {
  array.as_argument();
  array.storage().spec;
};
/// A handle that can say what it stands for.
template <class T>
concept HasTerms = requires(const T& handle) {
  handle.as_terms();
};

struct Terms {
  template <class T>
  static constexpr bool kIsText = std::is_convertible_v<const T&, std::string_view>;
  /// The bytes of a pointer, or of a handle such as cl::Buffer, say nothing of what lies behind it.
  template <class T>
  static constexpr bool kIsPlain = std::is_trivially_copyable_v<T> && !std::is_pointer_v<T>;
  template <class T>
  static constexpr bool kCanHold = IsArray<T> || HasTerms<T> || kIsText<T> || kIsPlain<T>;

  template <class T>
  void add(const T& value) {
    if constexpr (IsArray<T>) {
      bytes += '@';
      arrays.push_back(&value.storage());
    } else if constexpr (HasTerms<T>) {
      add(value.as_terms());
    } else if constexpr (kIsText<T>) {
      add_bytes(value);
    } else if constexpr (kIsPlain<T>) {
      add_bytes({reinterpret_cast<const char*>(&value), sizeof value});
    }
  }

  void add_bytes(std::string_view data) { (bytes += std::to_string(data.size()) + ':') += data; }

  std::string bytes;  ///< with an @ for each of the arrays
  std::vector<const Storage*> arrays;
};

}  // namespace clbench::detail

// What the harness knows of an array's element or a kernel's argument from its C++ type.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <type_traits>

namespace clbench::detail {

/// A vector such as cl_float4, or a std::array, is so many lanes of one scalar. Anything else is one lane.
template <class T>
struct Lanes {
  using Scalar = T;
  static constexpr size_t kCount = 1;
};
template <class T>
requires std::is_union_v<T> && std::is_array_v<decltype(T::s)>
struct Lanes<T> {
  using Scalar = std::remove_extent_t<decltype(T::s)>;
  static constexpr size_t kCount = std::extent_v<decltype(T::s)>;
};
template <class T, size_t N>
struct Lanes<std::array<T, N>> {
  using Scalar = T;
  static constexpr size_t kCount = N;
};

template <class T>
using ScalarOf = typename Lanes<T>::Scalar;
template <class T>
using LanesOf = std::array<ScalarOf<T>, Lanes<T>::kCount>;

/// The OpenCL C name of a scalar; empty for a struct.
template <class T>
constexpr const char* scalar_name() {
  if constexpr (std::is_floating_point_v<T>) {
    return sizeof(T) == sizeof(float) ? "float" : "double";
  } else if constexpr (std::is_integral_v<T>) {
    constexpr std::array kNames = {"uchar", "char", "ushort", "short", "uint", "int", "ulong", "long"};
    return kNames.at(2 * std::countr_zero(sizeof(T)) + (std::is_signed_v<T> ? 1 : 0));
  } else {
    return "";
  }
}

/// One argument of a launch.
struct Argument {
  enum class Kind { value, buffer, local, image, sampler, opaque };

  struct Type {
    Kind kind = Kind::opaque;
    const char* name = "";  ///< of a scalar, or "image2d_t" and the like; empty where unknown
    size_t lanes = 1;
    bool read_only = false;

    bool operator==(const Type&) const = default;
  };

  /// A value, or an array, of T.
  template <class T>
  static constexpr Type type_of(Kind kind) {
    return {kind, scalar_name<ScalarOf<T>>(), Lanes<T>::kCount};
  }

  Type type;
  size_t size = 0;  ///< this and `value` are for clSetKernelArg
  const void* value = nullptr;
};

}  // namespace clbench::detail

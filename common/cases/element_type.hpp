// OpenCL C's numbers and vectors, for code that learns the type only at run time.
#pragma once

#include "cases/entry.hpp"
#include "clbench/elements.hpp"

namespace clbench::cases {

struct ScalarType {
  const char* name;
  size_t size;
  long double (*load)(const char* from);
  void (*store)(char* to, long double value);
  long double lowest;
  long double highest;
  double epsilon;    ///< 0 for an integer
  double tolerance;  ///< the default
};

struct ElementType {
  /// From a name such as "float4".
  explicit ElementType(const Entry& name);

  /// A vector of three has the room of four.
  [[nodiscard]] size_t room() const { return lanes == 3 ? 4 : lanes; }
  [[nodiscard]] size_t size() const { return scalar.size * room(); }
  [[nodiscard]] detail::Argument::Type as(detail::Argument::Kind kind) const {
    return {kind, scalar.name, room()};
  }
  /// Whole elements, from a list with a formula for each lane. A single formula serves for all lanes.
  [[nodiscard]] std::string bytes_of(const Entry& values, const Variables& variables) const;

  ScalarType scalar = {};
  size_t lanes = 1;
};

}  // namespace clbench::cases

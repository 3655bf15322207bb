#include "cases/element_type.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>

#include <fmt/format.h>

#include "support/pattern.hpp"

namespace clbench::cases {
namespace {

template <class T>
long double load_as(const char* from) {
  T value;
  std::memcpy(&value, from, sizeof value);
  return value;
}

template <class T>
void store_as(char* to, long double value) {
  const auto narrowed = static_cast<T>(value);
  std::memcpy(to, &narrowed, sizeof narrowed);
}

// A half has a sign, five bits of exponent and ten of fraction.
long double load_half(const char* from) {
  const auto bits = static_cast<int>(load_as<uint16_t>(from));
  const int exponent = bits / 1024 % 32;
  const int fraction = bits % 1024;
  double size = exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(1024 + fraction, exponent - 25);
  if (exponent == 31) size = fraction == 0 ? INFINITY : NAN;
  return bits >= 0x8000 ? -size : size;
}

void store_half(char* to, long double value) {
  long double bits = std::isnan(value) ? 0x7E00 : 0x7C00;
  if (std::isfinite(value)) {
    const int exponent = std::max(std::ilogb(value), -14);
    bits = 1024 * (exponent + 14) + std::nearbyint(std::ldexp(std::abs(value), 10 - exponent));
  }
  store_as<uint16_t>(to, bits + (std::signbit(value) ? 0x8000 : 0));
}

template <class T>
ScalarType scalar_type(double tolerance = 0) {
  using Limits = std::numeric_limits<T>;
  return {detail::scalar_name<T>(),
          sizeof(T),
          load_as<T>,
          store_as<T>,
          Limits::lowest(),
          Limits::max(),
          static_cast<double>(Limits::epsilon()),
          tolerance};
}

}  // namespace

ElementType::ElementType(const Entry& name) {
  static const std::array scalars = {
      scalar_type<int8_t>(),
      scalar_type<uint8_t>(),
      scalar_type<int16_t>(),
      scalar_type<uint16_t>(),
      scalar_type<int32_t>(),
      scalar_type<uint32_t>(),
      scalar_type<int64_t>(),
      scalar_type<uint64_t>(),
      ScalarType{"half", 2, load_half, store_half, -65504, 65504, 0x1p-10, 1e-2},
      scalar_type<float>(1e-4),
      scalar_type<double>(1e-11)};
  const auto parts = Pattern("^([a-z]{3,6})(2|3|4|8|16)?$").first_in(name.text()).value_or(Groups(3));
  const auto* found = std::ranges::find(scalars, parts[1], &ScalarType::name);
  if (found == scalars.end())
    name.refuse(fmt::format("'{}' is no type of OpenCL C, such as uint, float or half4", name.text()));
  scalar = *found;
  lanes = parts[2].empty() ? 1 : std::stoul(parts[2]);
}

std::string ElementType::bytes_of(const Entry& values, const Variables& variables) const {
  const std::vector<Entry> all = values.kind == Entry::Kind::list ? values.items : std::vector(lanes, values);
  if (all.empty() || all.size() % lanes != 0)
    values.refuse(fmt::format("{} numbers make no whole elements of {} lanes", all.size(), lanes));
  std::string bytes(all.size() / lanes * size(), '\0');
  for (size_t i = 0; i < all.size(); ++i) {
    const long double value = all[i].formula(variables).value;
    const bool fits = value >= scalar.lowest && value <= scalar.highest;
    if (scalar.epsilon == 0 ? !fits || value != std::floor(value) : !fits && std::isfinite(value))
      all[i].refuse(fmt::format("{} is no {}", static_cast<double>(value), scalar.name));
    scalar.store(&bytes[i / lanes * size() + i % lanes * scalar.size], value);
  }
  return bytes;
}

}  // namespace clbench::cases

#include "emulated/moduli.hpp"

#include <cmath>
#include <cstdint>

namespace bench::emulated {
namespace {

// The largest numbers whose residues fit a byte, leaving out any that shares a factor with one before it.
constexpr std::array<int64_t, kMostModuli> kModuli = {256, 255, 253, 251, 247, 241, 239, 233, 229,
                                                      227, 223, 217, 211, 199, 197, 193, 191, 181};
constexpr int kHighBits = 40;

// The inverse, modulo modulus `own`, of the product of the others among the first `count`.
int64_t inverse_of_others(size_t own, size_t count) {
  const int64_t p = kModuli.at(own);
  int64_t others = 1;
  for (size_t i = 0; i < count; ++i) others = i == own ? others : others * kModuli.at(i) % p;
  int64_t inverse = 1;
  while (inverse * others % p != 1) ++inverse;
  return inverse;
}

}  // namespace

System system_of(size_t count) {
  System system{};
  long double product = 1;
  for (size_t i = 0; i < kMostModuli; ++i) {
    const int64_t p = kModuli.at(i);
    const auto value = static_cast<double>(p);
    const int64_t numerator = inverse_of_others(i, count) << kHighBits;
    const int64_t high = numerator / p;
    system.moduli.at(i) = {value,
                           1 / value,
                           std::ldexp(static_cast<double>(high), -kHighBits),
                           std::ldexp(static_cast<double>(numerator % p) / value, -kHighBits),
                           static_cast<cl_int>(p),
                           static_cast<cl_int>(std::llround(0x1p38 / value))};
    if (i < count) product *= value;
  }
  system.product = static_cast<double>(product);
  // The margin covers the rounding of a norm, and of the elements to integers.
  system.limit = std::sqrt(system.product / 2) * (1 - 0x1p-16);
  return system;
}

}  // namespace bench::emulated

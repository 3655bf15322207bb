#pragma once

#include <cstddef>
#include <optional>

#include "lu/check.hpp"
#include "lu/method.hpp"

namespace bench::lu {

struct Variant {
  const char* name;
  size_t width = 0;  ///< of the textbook kernel's vectors; 0 for the blocked method
  bool pivoting = false;
  bool transfers = false;  ///< a run includes the mapped upload and download
  bool portable = false;   ///< as any GPU would run it, with no kernel for one maker's devices
};

class Factorisation : public clbench::Fixture {
 public:
  Factorisation(clbench::Setup& setup, const Variant& variant, size_t n, Elements input);

  [[nodiscard]] clbench::Work work() const override;
  void enqueue(clbench::Run& run) override;
  void check() override { check_factors(input_, factors()); }

 protected:
  [[nodiscard]] Factors factors() const;

 private:
  size_t n_;
  Elements input_;
  Matrix a_;
  std::optional<clbench::Buffer<double>> host_in_;
  clbench::Buffer<double> result_;
  Method method_;
};

}  // namespace bench::lu

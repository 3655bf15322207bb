// Factors a test's own matrix with LU's methods, and saves the factors for comparison with LAPACK's.
// --matrix=FILE holds n × n doubles. FILE.<variant> gets the n × n factors and then any pivots, as doubles.
#include <cmath>
#include <cstring>

#include <clbench/files.hpp>

#include "lu/fixture.hpp"

namespace bench::lu {
namespace {

std::string matrix_path;

class FromFile : public Factorisation {
 public:
  FromFile(clbench::Setup& setup, const Variant& variant, size_t n, const std::vector<double>& matrix)
      : Factorisation(setup, variant, n, [=](size_t row, size_t column) { return matrix[row * n + column]; }),
        out_(matrix_path + "." + variant.name) {}

  void check() override {
    const Factors result = factors();
    std::vector<double> values;
    for (size_t i = 0; i < result.n * result.n; ++i) values.push_back(result.at(i / result.n, i % result.n));
    values.insert(values.end(), result.pivots.begin(), result.pivots.end());
    std::string bytes(values.size() * sizeof(double), '\0');
    std::memcpy(bytes.data(), values.data(), bytes.size());
    clbench::write_file(out_, bytes);
    Factorisation::check();
  }

 private:
  std::string out_;
};

const clbench::Flag kMatrixFlag("matrix", "FILE", "The matrix to factor",
                                [](const std::string& path, const clbench::Device*) {
                                  return matrix_path = path;
                                });

const clbench::Family kFromFile([](clbench::Plan& plan) {
  const std::string bytes = clbench::read_file(matrix_path);
  std::vector<double> matrix(bytes.size() / sizeof(double));
  std::memcpy(matrix.data(), bytes.data(), matrix.size() * sizeof(double));
  const auto n = static_cast<size_t>(std::lround(std::sqrt(matrix.size())));
  for (const Variant& variant : {Variant{"vector4", 4}, Variant{"blocked"}, Variant{"pivoted", 0, true}}) {
    plan.add<FromFile>(fmt::format("File/{}", variant.name), variant, n, matrix);
  }
});

}  // namespace
}  // namespace bench::lu

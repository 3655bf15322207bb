// A matrix times a vector: y = M · x, or y = Mᵀ · x. The matrix holds floats, halves or 4-bit weights.
#include <array>
#include <cmath>
#include <optional>
#include <vector>

#include <clbench/parallel.hpp>

#include "clblast/calls.hpp"
#include "gemm/probe.hpp"
#include "gemv/launch.hpp"

namespace bench::gemv {
namespace {

using namespace clbench;

/// The matrix is row-major.
struct Problem {
  size_t rows = 0;
  size_t cols = 0;
  bool transposed = false;

  [[nodiscard]] size_t m() const { return transposed ? cols : rows; }
  [[nodiscard]] size_t k() const { return transposed ? rows : cols; }
};

// Each multiply-add takes one element of the matrix, so the memory sets the rate.
Work work_of(const Problem& p, double matrix_element_bytes, size_t vector_element_bytes) {
  const auto count = static_cast<double>(elements(p.rows, p.cols));
  return {
      .bytes = count * matrix_element_bytes + static_cast<double>((p.rows + p.cols) * vector_element_bytes),
      .flops = 2 * count,
      .headline = Work::Rate::bytes};
}

void require_int_sides(const Problem& p) {
  if (std::max(p.rows, p.cols) > size_t{1} << 30U) throw Unsupported("rows and cols can be at most 2^30");
}

void label_parts(Setup& setup, size_t parts) {
  if (parts > 1) setup.label(fmt::format("in {} parts", parts));
}

// Recomputes every element of y in double. `matrix` takes an index into the stored matrix.
template <class T, class Element>
void check_vector(const Problem& p, Element matrix, const Buffer<T>& x, const Buffer<T>& y,
                  Rounding rounding) {
  std::vector<double> weights(p.k());
  for (size_t q = 0; q < p.k(); ++q) weights[q] = value_of(x.initial(q));
  const std::vector<T> result = y.read();
  parallel_for(p.m(), 16, [&](size_t first, size_t last) {
    for (size_t i = first; i < last; ++i) {
      double sum = 0;
      double squares = 0;
      for (size_t q = 0; q < p.k(); ++q) {
        const double term = matrix(p.transposed ? q * p.cols + i : i * p.cols + q) * weights[q];
        sum += term;
        squares += term * term;
      }
      const double tolerance = rounding.tolerance(std::sqrt(squares), sum);
      if (std::abs(value_of(result[i]) - sum) <= tolerance) continue;
      throw WrongResult(
          fmt::format("y[{}] is {}, expected {} ± {:.1e}", i, value_of(result[i]), sum, tolerance));
    }
  });
}

// A matrix of floats or halves, with vectors of the same.
template <class T>
class Dense : public Fixture {
 public:
  Dense(Setup& setup, const Problem& p, bool library) : problem_(p) {
    require_int_sides(p);
    matrix_ = setup.input<T>("matrix", elements(p.rows, p.cols), element<'M'>);
    x_ = setup.input<T>("x", p.k(), element<'x'>);
    if (library) {
      if (std::is_same_v<T, Half>) require_fp16(setup.device());
      require_small_indexes({matrix_.size()});
      // CLBlast reads y even where beta is 0.
      y_ = setup.inout<T>("y", p.m(), element<'y'>);
      library_state_ = clblast_state(setup.device(), kPrecision<T>, {"Xgemv", "XgemvFast", "XgemvFastRot"});
      return;
    }
    y_ = setup.output<T>("y", p.m());
    launch_.emplace(
        setup, VectorProducts<T>{p.m(), p.k(), 1, !p.transposed, 1, {matrix_, 0, p.cols}, {x_}, 0, {y_}});
    label_parts(setup, launch_->parts());
  }

  [[nodiscard]] Work work() const override { return work_of(problem_, sizeof(T), sizeof(T)); }

  void enqueue(Run& run) override {
    if (launch_) return (*launch_)(run);
    const Problem& p = problem_;
    run.vouch(library_state_, "Gemv", p.rows, p.cols, p.transposed, matrix_, x_, y_);
    run.library("Gemv", [&](cl_command_queue* queue) {
      require_success(clblast::Gemv<T>(clblast::Layout::kRowMajor,
                                       p.transposed ? clblast::Transpose::kYes : clblast::Transpose::kNo,
                                       p.rows, p.cols, element_of<T>(1), matrix_.memory()(), 0, p.cols,
                                       x_.memory()(), 0, 1, element_of<T>(0), y_.memory()(), 0, 1, queue),
                      "Gemv");
    });
  }

  void check() override {
    const auto matrix = [](size_t index) { return value_of(element<'M'>(index)); };
    check_vector(problem_, matrix, x_, y_,
                 rounding_of<T>(problem_.k(), launch_ ? Sums::in_reals : Sums::in_elements));
  }

 private:
  template <char Name>
  static T element(size_t index) {
    return element_of<T>(Random<float>{Name}(index));
  }

  Problem problem_;
  Buffer<T> matrix_;
  Buffer<T> x_;
  Buffer<T> y_;
  std::optional<Launch<T>> launch_;
  std::string library_state_;
};

// The matrix of kernels/gemv/four_bits.cl, with vectors of floats.
class FourBits : public Fixture {
 public:
  static constexpr size_t kBlock = 32;  ///< weights that share a scale

  FourBits(Setup& setup, const Problem& p) : problem_(p) {
    require_int_sides(p);
    const size_t count = elements(p.rows, p.cols);
    codes_ = setup.input<cl_uint>("codes", count / 8, kCodes);
    scales_ = setup.input<Half>("scales", count / kBlock, scale);
    x_ = setup.input<float>("x", p.cols);
    y_ = setup.output<float>("y", p.rows);
    const size_t cells = 2 * p.cols / kBlock;
    const Teams teams = choose_four_bit_teams(setup.device(), p.rows, cells);
    kernel_ = setup.kernel("gemv/four_bits.cl", "gemv",
                           fmt::format("-DITEMS={} -DHANDS={} -DBLOCK={} -DPARTS={} -DCELLS={}", teams.items,
                                       teams.hands, teams.block, teams.parts, cells));
    grid_ = teams.grid(kernel_, p.rows, true);
    slots_ = make_slots<float>(setup, teams.parts, p.rows);
    label_parts(setup, teams.parts);
  }

  [[nodiscard]] Work work() const override { return work_of(problem_, 0.5 + 2.0 / kBlock, sizeof(float)); }

  void enqueue(Run& run) override {
    run.launch(kernel_, grid_, codes_, scales_, x_, y_, slots_, as_int(problem_.rows), as_int(problem_.cols));
  }

  void check() override {
    const auto weight = [](size_t index) {
      return value_of(scale(index / kBlock)) * (((kCodes(index / 8) >> (index % 8 * 4)) & 15U) - 8.0);
    };
    check_vector(problem_, weight, x_, y_, rounding_of<float>(problem_.cols));
  }

 private:
  static constexpr Random<cl_uint> kCodes{'c'};
  static Half scale(size_t block) { return element_of<Half>(Random<float>{'s'}(block) / 8); }

  Problem problem_;
  Buffer<cl_uint> codes_;
  Buffer<Half> scales_;
  Buffer<float> x_;
  Buffer<float> y_;
  Slots<float> slots_;
  Kernel kernel_;
  Grid grid_;
};

Case& describe(Case& added, const char* type, const Problem& p) {
  added.axis("type", type).axis("trans", p.transposed ? "T" : "N").axis("rows", p.rows).axis("cols", p.cols);
  added.ceiling = "read";
  return added;
}

template <class T>
void add_dense(Plan& plan, const char* type, const Problem& p) {
  describe(plan.add<Dense<T>>("Gemv/teams", p, false), type, p);
  describe(plan.add<Dense<T>>("Gemv/clblast", p, true), type, p).role = Case::Role::library;
}

const Family kFamily([](Plan& plan) {
  const Shapes lists = {.core = {{4096}},
                        .gpu = {{28672, 8192}},
                        .full = {{8191, 8193}, {14336, 4096}, {4096, 14336}, {131072, 512}, {256, 262144}},
                        .check = {{1}, {3, 77}, {77, 3}, {67, 160}, {136, 1056}, {5, 20000}, {20000, 8}}};
  for (const Shape& shape : plan.shapes(2, lists)) {
    for (const bool transposed : {false, true}) {
      if (transposed && !plan.request.full && !plan.request.check && plan.request.sizes.empty()) continue;
      const Problem problem{shape[0], shape[1], transposed};
      add_dense<float>(plan, "float", problem);
      add_dense<Half>(plan, "half", problem);
      if (!transposed && problem.cols % FourBits::kBlock == 0)
        describe(plan.add<FourBits>("Gemv/teams", problem), "q4", problem);
    }
  }
});

}  // namespace
}  // namespace bench::gemv

// A user's suite, in which variables named EDIT_… stand for edits to the source of Edit/target.
#include <cstdlib>
#include <string>

#include <clbench/clbench.hpp>

int library_version();

namespace edits {
namespace {

using namespace clbench;

constexpr size_t kCount = 1024;

struct Choices {
  std::string options = {};
  size_t group = 16;
  float factor = 2;
  float last_input = 1;
};

std::string variable(const char* name, const char* otherwise) {
  const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe)
  return value != nullptr ? value : otherwise;
}

class Scale : public Fixture {
 public:
  Scale(Setup& setup, const Choices& choices, const std::string& file)
      : choices_(choices),
        in_(setup.input<float>("in", kCount,
                               [last = choices.last_input](size_t i) { return i + 1 == kCount ? last : 1; })),
        out_(setup.output<float>("out", kCount)),
        kernel_(setup.kernel(file, "scale", choices.options)) {}

  [[nodiscard]] Work work() const override { return {.bytes = 2.0 * static_cast<double>(in_.bytes())}; }
  void enqueue(Run& run) override {
    run.launch(kernel_, {.global = kCount, .local = choices_.group}, in_, out_, choices_.factor);
  }
  void check() override {
    out_.expect([&](size_t i) { return choices_.factor * in_.initial(i); });
  }

 private:
  Choices choices_;
  Buffer<float> in_;
  Buffer<float> out_;
  Kernel kernel_;
};

const Family kFamily([](Plan& plan) {
  const Choices edited = {.options = variable("EDIT_OPTIONS", ""),
                          .group = std::stoul(variable("EDIT_GROUP", "16")),
                          .factor = std::stof(variable("EDIT_FACTOR", "2")),
                          .last_input = std::stof(variable("EDIT_INPUT", "1"))};
  plan.add<Scale>("Edit/target", edited, "edit/indexed.cl");
  plan.add<Scale>("Edit/bystander", Choices{}, "edit/plain.cl");
  plan.add<Scale>("Edit/host", Choices{}, "edit/plain.cl").host_dependent = true;
  plan.add<Scale>("Edit/library", Choices{.factor = static_cast<float>(library_version())}, "edit/plain.cl");
});

}  // namespace
}  // namespace edits

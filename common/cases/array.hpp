// An array or an image of a case file: what it starts with, and what it must end with.
#pragma once

#include "cases/element_type.hpp"
#include "clbench/buffer.hpp"

namespace clbench::cases {

/// What `input` or `expect` says.
struct Contents {
  enum class Kind { none, values, file, random, reference };

  Entry entry;
  Kind kind = Kind::none;
  std::string bytes = {};  ///< of the values, which repeat, or of the file once it is loaded
  std::string path = {};
};

class Array {
 public:
  /// Reads no data file yet. `folder` is that of the case file.
  Array(const Entry& entry, std::string name, const Variables& variables, const std::filesystem::path& folder,
        bool has_reference);

  /// Reads its files. The generator in the result refers to this array.
  Storage::Spec load();
  /// Whether a kernel that did nothing would fail its check.
  [[nodiscard]] bool must_change() const;
  /// Throws WrongResult. With `is_private`, its message shows no value.
  void check(Storage& storage, bool is_private) const;

  const std::string name;
  const ElementType type;

 private:
  void load_file(Contents& contents);
  void generate(const Contents& contents, const Storage* storage, char* to, size_t first, size_t count) const;
  [[nodiscard]] long double median_size(const Storage& storage) const;

  size_t count_ = 0;
  std::optional<ImageLayout> image_;
  Contents input_;
  Contents expect_;
  std::array<long double, 2> range_ = {-1, 1};
  double tolerance_;
};

/// The value of one of OpenCL's constants for images and samplers, given by name or by number.
cl_uint constant_in(const Entry& entry, cl_uint fallback);

}  // namespace clbench::cases

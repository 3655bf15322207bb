// What a kernel declares as its parameters, as the driver tells it.
#include <algorithm>

#include "compile/signature.hpp"
#include "support/pattern.hpp"
#include "support/text.hpp"

namespace clbench::detail {
namespace {

// The built-in types behind a word. No chain of aliases is followed far, since one may be a circle.
void add_meanings(const std::string& word, const Aliases& aliases, std::vector<std::string>& types,
                  int steps = 4) {
  static const Pattern built_in(
      R"(^((u?(char|short|int|long)|half|float|double)\d*|image\dd\w*_t|sampler_t)$)");
  if (built_in.first_in(word)) {
    types.push_back(word);
  } else if (steps > 0) {
    const auto [first, last] = aliases.equal_range(word);
    for (auto alias = first; alias != last; ++alias) add_meanings(alias->second, aliases, types, steps - 1);
  }
}

Parameter parameter_of(const cl::Kernel& kernel, cl_uint index, const Aliases& aliases) {
  using enum Argument::Kind;
  static const std::map<cl_uint, Parameter> by_qualifier = {
      {CL_KERNEL_ARG_ADDRESS_PRIVATE, {"", value}},
      {CL_KERNEL_ARG_ADDRESS_GLOBAL, {"global ", buffer}},
      {CL_KERNEL_ARG_ADDRESS_CONSTANT, {"constant ", buffer}},
      {CL_KERNEL_ARG_ADDRESS_LOCAL, {"local ", local}},
      {CL_KERNEL_ARG_ACCESS_READ_ONLY, {"read_only ", image}},
      {CL_KERNEL_ARG_ACCESS_WRITE_ONLY, {"write_only ", image, true}},
      {CL_KERNEL_ARG_ACCESS_READ_WRITE, {"read_write ", image, true}}};
  cl_uint qualifier = kernel.getArgInfo<CL_KERNEL_ARG_ACCESS_QUALIFIER>(index);
  if (qualifier == CL_KERNEL_ARG_ACCESS_NONE)
    qualifier = kernel.getArgInfo<CL_KERNEL_ARG_ADDRESS_QUALIFIER>(index);
  Parameter parameter = by_qualifier.contains(qualifier) ? by_qualifier.at(qualifier) : Parameter();

  const std::string type = trim(kernel.getArgInfo<CL_KERNEL_ARG_TYPE_NAME>(index));
  parameter.declaration += type + " " + trim(kernel.getArgInfo<CL_KERNEL_ARG_NAME>(index));
  for (const std::string& word : words_of(type)) add_meanings(word, aliases, parameter.types);
  if (std::ranges::count(parameter.types, "sampler_t") != 0) parameter.kind = sampler;
  return parameter;
}

}  // namespace

Aliases aliases_in(const Unit& unit) {
  static const Pattern option(R"(-D\s*(\w+)=(\w+))");
  static const Pattern macro(R"(^(\w+) (?:unsigned |signed )?(\w+)$)");
  static const Pattern type(R"(\btypedef (?:const |unsigned |signed )*(\w+) (\w+) ?;)");
  Aliases aliases;
  for (const Groups& found : option.all_in(unit.options)) aliases.emplace(found[1], found[2]);
  for (const SourceFile& file : unit.files) {
    for (const SourceLine& line : file.lines) {
      if (line.directive == "define") {
        for (const Groups& found : macro.all_in(line.operand)) aliases.emplace(found[1], found[2]);
      } else if (line.plain.find("typedef") != std::string::npos) {
        for (const Groups& found : type.all_in(line.plain)) aliases.emplace(found[2], found[1]);
      }
    }
  }
  return aliases;
}

Signature::Signature(cl::Kernel handle, const Aliases& aliases)
    : handle_(std::move(handle)), name_(trim(handle_.getInfo<CL_KERNEL_FUNCTION_NAME>())) {
  try {
    for (cl_uint index = 0; index < handle_.getInfo<CL_KERNEL_NUM_ARGS>(); ++index) {
      parameters_.push_back(parameter_of(handle_, index, aliases));
    }
  } catch (const cl::Error&) {
    parameters_.clear();
  }
}

}  // namespace clbench::detail

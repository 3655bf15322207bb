#include "compile/signature.hpp"

#include <algorithm>
#include <bit>

#include <fmt/format.h>

#include "clbench/errors.hpp"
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

// What a kernel declares, as the driver tells it.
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

std::string argument_text(const Argument& argument) {
  const Argument::Type& type = argument.type;
  const bool known = *type.name != '\0';
  const std::string element =
      known && type.lanes != 1 ? fmt::format("{}{}", type.name, type.lanes) : type.name;
  switch (type.kind) {
    case Argument::Kind::buffer:
      return known ? "a Buffer of " + element : "a buffer";
    case Argument::Kind::local:
      return known ? "a LocalArray of " + element : "local memory";
    case Argument::Kind::image:
      return fmt::format("an {}{}", element, type.read_only ? " that is an input" : "");
    default:
      return known ? "a value of type " + element : fmt::format("a value of {} bytes", argument.size);
  }
}

// Signs do not matter, and the host keeps a half in a ushort.
std::string plain_scalar(std::string_view name) {
  return name == "half" ? "short" : std::string(name.substr(name.starts_with('u') ? 1 : 0));
}

// From harmless to fatal.
enum class Misfit { none, other_type, overrun, impossible };

Misfit misfit(const std::string& declared, const Argument::Type& type) {
  if (declared.ends_with("_t")) return declared == type.name ? Misfit::none : Misfit::impossible;
  const std::string scalar = declared.substr(0, declared.find_first_of("0123456789"));
  const bool same_scalar = plain_scalar(scalar) == plain_scalar(type.name);
  if (type.kind == Argument::Kind::value) {
    const size_t lanes = scalar == declared ? 1 : std::bit_ceil(std::stoul(declared.substr(scalar.size())));
    return same_scalar && lanes == type.lanes ? Misfit::none : Misfit::other_type;
  }
  if (same_scalar) return Misfit::none;
  return scalar == "double" && plain_scalar(type.name) == "float" ? Misfit::overrun : Misfit::other_type;
}

Misfit misfit(const Parameter& parameter, const Argument::Type& type) {
  if (type.kind == Argument::Kind::opaque) return Misfit::none;
  if (type.kind != parameter.kind || (parameter.written && type.read_only)) return Misfit::impossible;
  if (*type.name == '\0' || parameter.types.empty()) return Misfit::none;
  // A type that may be several is given the benefit of the doubt.
  Misfit least = Misfit::impossible;
  for (const std::string& declared : parameter.types) least = std::min(least, misfit(declared, type));
  return least;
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

void Signature::bind(std::span<const Argument> arguments) {
  const auto same_types = [&](const std::vector<Argument>& earlier) {
    return std::ranges::equal(earlier, arguments, {}, &Argument::type, &Argument::type);
  };
  if (std::ranges::none_of(examined_, same_types)) examine(arguments);
  for (cl_uint index = 0; index < arguments.size(); ++index) {
    const cl_int status = clSetKernelArg(handle_(), index, arguments[index].size, arguments[index].value);
    if (status == CL_SUCCESS) continue;
    throw std::runtime_error(
        fmt::format("wrong argument: {}: {}", sentence(index, arguments[index]), error_name(status)));
  }
}

// This comes before the driver sees them, since it takes any eight bytes for a handle, and may crash.
void Signature::examine(std::span<const Argument> arguments) {
  if (arguments.size() > handle_.getInfo<CL_KERNEL_NUM_ARGS>()) refuse_count(arguments.size());
  for (size_t index = 0; index < std::min(parameters_.size(), arguments.size()); ++index) {
    const Misfit found = misfit(parameters_[index], arguments[index].type);
    if (found == Misfit::none) continue;
    const std::string fault = sentence(index, arguments[index]);
    if (found == Misfit::impossible) throw std::runtime_error("wrong argument: " + fault);
    if (found == Misfit::overrun) note(fault);
    doubts_ += "\nA likely cause: " + fault;
  }
  examined_.emplace_back(arguments.begin(), arguments.end());
}

void Signature::refuse_count(size_t given) const {
  std::string list;
  for (const Parameter& parameter : parameters_) list += (list.empty() ? "" : ", ") + parameter.declaration;
  throw std::runtime_error(fmt::format("wrong argument count: kernel {}{} takes {}, but the launch gives {}",
                                       name_, list.empty() ? "" : "(" + list + ")",
                                       handle_.getInfo<CL_KERNEL_NUM_ARGS>(), given));
}

std::string Signature::sentence(size_t index, const Argument& argument) const {
  const std::string verdict = parameters_.empty()
                                  ? "does not take"
                                  : fmt::format("is `{}`, but gets", parameters_[index].declaration);
  return fmt::format("parameter {} of kernel {} {} {}", index + 1, name_, verdict, argument_text(argument));
}

}  // namespace clbench::detail

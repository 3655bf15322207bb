#include "compile/signature.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "clbench/errors.hpp"
#include "support/text.hpp"

namespace clbench::detail {
namespace {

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

}  // namespace

Signature::Signature(cl::Kernel handle, std::string name, std::shared_ptr<Declarations> declarations)
    : handle_(std::move(handle)), name_(std::move(name)), declarations_(std::move(declarations)) {}

void Signature::bind(std::span<const Argument> arguments) {
  const auto same_types = [&](const std::vector<Argument>& earlier) {
    return std::ranges::equal(earlier, arguments, {}, &Argument::type, &Argument::type);
  };
  if (std::ranges::none_of(examined_, same_types)) examine({arguments.begin(), arguments.end()});
  for (cl_uint index = 0; index < arguments.size(); ++index) {
    const cl_int status = clSetKernelArg(handle_(), index, arguments[index].size, arguments[index].value);
    if (status == CL_SUCCESS) continue;
    throw std::runtime_error(
        fmt::format("wrong argument: {}: {}", sentence(index, arguments[index]), error_name(status)));
  }
}

// This comes before the driver sees them, since it takes any eight bytes for a handle, and may crash.
void Signature::examine(const std::vector<Argument>& arguments) {
  if (arguments.size() > handle_.getInfo<CL_KERNEL_NUM_ARGS>()) refuse_count(arguments.size());
  if (text_suggests(arguments, Misfit::overrun)) {
    const std::vector<Parameter> declared = parameters();
    for (size_t index = 0; index < std::min(declared.size(), arguments.size()); ++index) {
      const Misfit found = misfit(declared[index], arguments[index].type);
      if (found == Misfit::impossible) {
        throw std::runtime_error("wrong argument: " + sentence(index, arguments[index]));
      }
      if (found == Misfit::overrun) note(sentence(index, arguments[index]));
    }
  }
  examined_.push_back(arguments);
}

void Signature::refuse_count(size_t given) {
  const size_t wanted = handle_.getInfo<CL_KERNEL_NUM_ARGS>();
  const std::vector<Parameter> declared = parameters();
  std::string list;
  for (const Parameter& parameter : declared) list += (list.empty() ? "" : ", ") + parameter.declaration;
  throw std::runtime_error(fmt::format("wrong argument count: kernel {}{} takes {}, but the launch gives {}",
                                       name_, declared.empty() ? "" : "(" + list + ")", wanted, given));
}

std::string Signature::doubts() {
  std::string lines;
  for (const std::vector<Argument>& arguments : examined_) {
    if (!text_suggests(arguments, Misfit::other_type)) continue;
    const std::vector<Parameter> declared = parameters();
    for (size_t index = 0; index < std::min(declared.size(), arguments.size()); ++index) {
      if (misfit(declared[index], arguments[index].type) == Misfit::none) continue;
      lines += "\nA likely cause: " + sentence(index, arguments[index]);
    }
  }
  return lines;
}

// Where a macro hides the parameters, the compiler is asked only once something has gone wrong.
bool Signature::text_suggests(const std::vector<Argument>& arguments, Misfit least) const {
  if (!declarations_) return false;
  bool read = false;
  for (const std::vector<Parameter>& list : declarations_->as_written(name_)) {
    if (list.front().kind == Argument::Kind::opaque) return true;
    if (list.size() != handle_.getInfo<CL_KERNEL_NUM_ARGS>()) continue;
    read = true;
    for (size_t index = 0; index < arguments.size(); ++index) {
      Parameter one = list[index];
      if (misfit(one, arguments[index].type) >= least) return true;
      for (const std::string& type : list[index].types) {
        one.types = {type};
        if (misfit(one, arguments[index].type) >= least) return true;
      }
    }
  }
  return !read && least == Misfit::other_type;
}

Signature::Misfit Signature::misfit(const Parameter& parameter, const Argument::Type& type) {
  using Kind = Argument::Kind;
  if (type.kind == Kind::opaque) return Misfit::none;
  if (type.kind != parameter.kind || (parameter.written && type.read_only)) return Misfit::impossible;
  if (*type.name == '\0' || parameter.types.empty()) return Misfit::none;
  // A type that may be several is given the benefit of the doubt.
  Misfit least = Misfit::impossible;
  for (const std::string& name : parameter.types) {
    const auto built_in = built_in_type(name);
    if (!built_in) {
      if (name == type.name) return Misfit::none;
      continue;
    }
    const auto& [scalar, lanes] = *built_in;
    if (plain_scalar(scalar) == plain_scalar(type.name) &&
        (lanes == type.lanes || type.kind != Kind::value)) {
      return Misfit::none;
    }
    const bool overruns =
        type.kind != Kind::value && scalar == "double" && plain_scalar(type.name) == "float";
    least = std::min(least, overruns ? Misfit::overrun : Misfit::other_type);
  }
  return least;
}

std::vector<Parameter> Signature::parameters() const {
  return declarations_ ? declarations_->as_compiled(name_).value_or(std::vector<Parameter>())
                       : std::vector<Parameter>();
}

std::string Signature::sentence(size_t index, const Argument& argument) const {
  const std::vector<Parameter> declared = parameters();
  const std::string verdict = index < declared.size()
                                  ? fmt::format("is `{}`, but gets", declared[index].declaration)
                                  : "does not take";
  return fmt::format("parameter {} of kernel {} {} {}", index + 1, name_, verdict, argument_text(argument));
}

}  // namespace clbench::detail

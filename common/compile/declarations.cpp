#include "compile/declarations.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "compile/c_text.hpp"
#include "support/host_code.hpp"
#include "support/text.hpp"

namespace clbench::detail {
namespace {

// The words of a declaration, with "unsigned int" as "uint" and with no leading underscores.
std::vector<std::string> type_words(const std::string& text) {
  std::vector<std::string> words;
  for (std::string word : words_of(text)) {
    if (word.starts_with("__")) word.erase(0, 2);
    if (word == "signed") continue;
    if (!words.empty() && words.back() == "unsigned" && built_in_type("u" + word)) {
      words.back() = "u" + word;
    } else {
      words.push_back(word);
    }
  }
  std::ranges::replace(words, std::string("unsigned"), std::string("uint"));
  return words;
}

bool is_image_type(const std::string& word) {
  return word.starts_with("image") && word.find("d_") == 6 && word.ends_with("_t");
}

// The parts between the commas of the list that opens at `open`.
std::vector<std::string> list_at(const std::string& text, size_t open) {
  std::vector<std::string> parts(1);
  int depth = 0;
  for (size_t at = open + 1; at < text.size() && (depth != 0 || text[at] != ')'); ++at) {
    depth += text[at] == '(' ? 1 : text[at] == ')' ? -1 : 0;
    if (depth == 0 && text[at] == ',') {
      parts.emplace_back();
    } else {
      parts.back() += text[at];
    }
  }
  return parts;
}

std::string declaration_of(const cl::Kernel& kernel, cl_uint index) {
  static const std::map<cl_uint, const char*> qualifiers = {
      {CL_KERNEL_ARG_ADDRESS_GLOBAL, "global "},        {CL_KERNEL_ARG_ADDRESS_LOCAL, "local "},
      {CL_KERNEL_ARG_ADDRESS_CONSTANT, "constant "},    {CL_KERNEL_ARG_ACCESS_READ_ONLY, "read_only "},
      {CL_KERNEL_ARG_ACCESS_WRITE_ONLY, "write_only "}, {CL_KERNEL_ARG_ACCESS_READ_WRITE, "read_write "}};
  const std::string type = trim(kernel.getArgInfo<CL_KERNEL_ARG_TYPE_NAME>(index));
  const cl_uint access = kernel.getArgInfo<CL_KERNEL_ARG_ACCESS_QUALIFIER>(index);
  const auto qualifier = qualifiers.find(access != CL_KERNEL_ARG_ACCESS_NONE
                                             ? access
                                             : kernel.getArgInfo<CL_KERNEL_ARG_ADDRESS_QUALIFIER>(index));
  return (qualifier == qualifiers.end() ? "" : qualifier->second) + type + " " +
         trim(kernel.getArgInfo<CL_KERNEL_ARG_NAME>(index));
}

}  // namespace

std::optional<std::pair<std::string, size_t>> built_in_type(const std::string& word) {
  static const std::set<std::string> scalars = {"char", "uchar", "short", "ushort", "int",   "uint",
                                                "long", "ulong", "half",  "float",  "double"};
  static const std::map<std::string, size_t> lanes = {{"", 1},  {"2", 2}, {"3", 4},
                                                      {"4", 4}, {"8", 8}, {"16", 16}};
  const std::string scalar = word.substr(0, word.find_first_of("0123456789"));
  const auto found = lanes.find(word.substr(scalar.size()));
  if (!scalars.contains(scalar) || found == lanes.end()) return std::nullopt;
  return std::pair(scalar, found->second);
}

Declarations::Declarations(cl::Context context, cl::Device device, std::string source, std::string options)
    : context_(std::move(context)),
      device_(std::move(device)),
      source_(std::move(source)),
      options_(std::move(options)) {}

const std::string& Declarations::plain() {
  if (plain_.empty()) plain_ = "\n" + without_layout(source_);
  return plain_;
}

std::vector<std::vector<Parameter>> Declarations::as_written(const std::string& kernel) {
  const std::string& text = plain();
  std::vector<std::vector<Parameter>> lists;
  for (size_t at = 0; (at = text.find("void", at)) != std::string::npos;) {
    at = text.find_first_not_of(" \n", at + 4);
    if (at == std::string::npos || text.compare(at, kernel.size(), kernel) != 0) continue;
    const size_t open = text.find_first_not_of(" \n", at + kernel.size());
    if (open == std::string::npos || text[open] != '(') continue;
    auto& list = lists.emplace_back();
    for (const std::string& part : list_at(text, open)) {
      if (part.find('#') != std::string::npos) {
        list = {{"", Argument::Kind::opaque}};
        break;
      }
      list.push_back(parse(trim(part)));
    }
  }
  return lists;
}

std::optional<std::vector<Parameter>> Declarations::as_compiled(const std::string& kernel) {
  try {
    if (!described_) {
      const host_code::DriverAtWork driver;
      described_.emplace(context_, source_).build({device_}, (options_ + " -cl-kernel-arg-info").c_str());
    }
    const cl::Kernel twin(*described_, kernel.c_str());
    std::vector<Parameter> list;
    for (cl_uint index = 0; index < twin.getInfo<CL_KERNEL_NUM_ARGS>(); ++index) {
      list.push_back(parse(declaration_of(twin, index)));
    }
    return list;
  } catch (const cl::Error&) {
    return std::nullopt;
  }
}

Parameter Declarations::parse(const std::string& declaration) {
  using enum Argument::Kind;
  std::vector<std::string> words = type_words(declaration);
  if (!words.empty()) words.pop_back();  // its name
  const auto has = [&](const char* word) { return std::ranges::count(words, word) != 0; };
  Parameter parameter{declaration};
  if (has("global") || has("constant") || declaration.find('*') != std::string::npos) parameter.kind = buffer;
  if (has("local")) parameter.kind = local;
  if (has("read_only") || has("write_only") || has("read_write")) parameter.kind = image;
  parameter.written = has("write_only") || has("read_write");
  for (const std::string& word : words) {
    for (const std::string& type : meanings(word, 0)) {
      if (is_image_type(type)) parameter.kind = image;
      if (type == "sampler_t") parameter.kind = sampler;
      if (std::ranges::count(parameter.types, type) == 0) parameter.types.push_back(type);
    }
  }
  return parameter;
}

// Follows -D, #define and typedef, wherever they stand.
std::vector<std::string> Declarations::meanings(const std::string& word, int depth) {
  constexpr int kLongestChain = 4;
  if (built_in_type(word) || is_image_type(word) || word == "sampler_t") return {word};
  std::vector<std::string> found;
  if (depth == kLongestChain) return found;
  const auto follow = [&](const std::string& definition) {
    const std::vector<std::string> words = type_words(definition);
    if (words.size() != 1) return;
    for (const std::string& type : meanings(words[0], depth + 1)) found.push_back(type);
  };
  const auto each = [](const std::string& text, const std::string& start, const char* ends,
                       const auto& visit) {
    for (size_t at = 0; (at = text.find(start, at)) != std::string::npos;) {
      at += start.size();
      visit(text.substr(at, text.find_first_of(ends, at) - at));
    }
  };
  each(options_, "-D" + word + "=", " ", follow);
  each(options_, "-D " + word + "=", " ", follow);
  each(plain(), "define " + word + " ", "\n", follow);
  each(plain(), "typedef ", ";", [&](const std::string& rest) {
    if (rest.ends_with(" " + word)) follow(rest.substr(0, rest.size() - word.size()));
  });
  return found;
}

}  // namespace clbench::detail

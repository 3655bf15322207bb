// --device.
#include <algorithm>
#include <cctype>

#include <fmt/format.h>

#include "clbench/errors.hpp"
#include "device/devices.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

// How well a spec names a device, best first. "A10" is all of a word of one card, and part of an A100's.
enum class Fit { exact, words, platform, part, none };

Fit fit_of(const std::string& name, const std::string& spec) {
  const std::string text = lower(name);
  if (text == spec) return Fit::exact;
  const auto in_word = [&](size_t at) {
    return at < text.size() && std::isalnum(static_cast<unsigned char>(text[at]));
  };
  Fit best = Fit::none;
  for (size_t at = text.find(spec); at != std::string::npos; at = text.find(spec, at + 1)) {
    best = std::min(best, in_word(at - 1) || in_word(at + spec.size()) ? Fit::part : Fit::words);
  }
  return best;
}

Fit fit_of(const Device& device, const std::string& spec) {
  const auto only = [&](const char* letters) { return spec.find_first_not_of(letters) == std::string::npos; };
  if (spec == "gpu" || spec == "cpu") return device.type == spec ? Fit::exact : Fit::none;
  // A short number is meant as an index, though it may be in a name.
  if (only("0123456789:") && (!only("0123456789") || spec.size() < 3)) {
    return device.index == spec ? Fit::exact : Fit::none;
  }
  const Fit platform = fit_of(device.platform, spec) <= Fit::words ? Fit::platform : Fit::none;
  return std::min({fit_of(device.name, spec), fit_of(device.board, spec), platform});
}

// A discrete GPU, an integrated one, a CPU, and the rest.
int rank_of(const Device& device) {
  return device.is_gpu() ? device.unified_memory : device.is_cpu() ? 2 : 3;
}

std::string listed(const Device& device) {
  return fmt::format("\n  {}  {} ({}, {})", device.index, device.board, device.type, device.platform);
}

}  // namespace

const Device& choose_device(const std::vector<Device>& devices, const std::string& spec,
                            std::string* remark) {
  if (devices.empty()) {
    throw UsageError("no OpenCL device found. Install your GPU's OpenCL driver, or PoCL (pocl-opencl-icd)");
  }
  const auto fit = [&](const Device& device) {
    return spec.empty() ? Fit::exact : fit_of(device, lower(spec));
  };
  const Device& chosen = *std::ranges::min_element(
      devices, {}, [&](const Device& device) { return std::pair(fit(device), rank_of(device)); });
  std::string all;
  std::string rivals;
  for (const Device& device : devices) {
    all += listed(device);
    const bool rival = spec.empty() ? device.type == chosen.type : fit(device) == fit(chosen);
    if (rival && &device != &chosen) rivals += listed(device);
  }
  if (fit(chosen) == Fit::none) {
    throw UsageError(fmt::format("--device: no device matches '{}'. The devices are:{}", spec, all));
  }
  if (remark == nullptr) return chosen;
  const std::string use = fmt::format("using {} ({})", chosen.board, chosen.index);
  if (!rivals.empty()) {
    *remark = fmt::format("{}. For another, give --device its index:{}", use, rivals);
  } else if (fit(chosen) == Fit::part) {
    *remark = fmt::format("{}, though '{}' is only part of a word of its name", use, spec);
  } else if (spec.empty() && !chosen.is_gpu()) {
    *remark = fmt::format("no GPU found; using {}{}", chosen.is_cpu() ? "the CPU: " : "", chosen.board);
  }
  return chosen;
}

}  // namespace clbench

#include "fallback/fallback.hpp"

#include <exception>

#include <fmt/ranges.h>

namespace bench {
namespace {

constexpr size_t kChoices = 3;  // as many as BY_CHOICE takes

std::string from_choice(size_t choice, const std::string& defines) {
  return choice == 1 ? defines : fmt::format("{} -DFIRST_CHOICE={}", defines, choice);
}

}  // namespace

clbench::Kernel Fallbacks::kernel(const Entry& entry, const std::string& defines) {
  return kernels({entry}, defines).front();
}

std::vector<clbench::Kernel> Fallbacks::kernels(const std::vector<Entry>& entries,
                                                const std::string& defines) {
  std::exception_ptr first_refusal;
  for (size_t choice = 1; choice <= kChoices; ++choice) {
    const std::string options = from_choice(choice, defines);
    std::vector<clbench::Kernel> built;
    try {
      for (const auto& [file, name] : entries) built.push_back(setup_.kernel(file, name, options));
    } catch (const clbench::TooLarge&) {
      if (!first_refusal) first_refusal = std::current_exception();
      continue;
    }
    if (const size_t taken = built.front().number_or("HOST_CHOICE", 1); taken != 1)
      note(fmt::format("choice {} of {}", taken, entries.front().file));
    first_choice_ = choice;
    return built;
  }
  std::rethrow_exception(first_refusal);
}

clbench::Kernel Fallbacks::beside(const Entry& entry, const std::string& defines) {
  return setup_.kernel(entry.file, entry.name, from_choice(first_choice_, defines));
}

void Fallbacks::note(const std::string& text) {
  notes_.insert(text);
  setup_.label(label_for(path_));
}

void Fallbacks::name_path(const std::string& text) {
  path_ = text;
  setup_.label(label_for(path_));
}

std::string Fallbacks::label_for(const std::string& path) const {
  if (notes_.empty()) return path;
  return fmt::format("{}{}fallback: {}", path, path.empty() ? "" : "; ", fmt::join(notes_, ", "));
}

}  // namespace bench

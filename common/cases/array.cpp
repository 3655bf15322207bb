#include "cases/array.hpp"

#include <algorithm>

#include "clbench/data.hpp"
#include "clbench/random.hpp"
#include "memory/image_memory.hpp"

namespace clbench::cases {
namespace {

constexpr size_t kMostArrayBytes = size_t{4} << 30U;
constexpr size_t kSizeSamples = 4099;  // a prime, so that they keep to no column
constexpr int kLastPlaceUnits = 4;

Contents contents_of(const Entry& entry, const ElementType& type, const Variables& variables,
                     const std::filesystem::path& folder) {
  using enum Contents::Kind;
  if (!entry) return {entry};
  if (entry.kind != Entry::Kind::text) return {entry, values, type.bytes_of(entry, variables)};
  std::string text = entry.text();
  if (entry.key == "input" && text == "random") return {entry, random};
  if (entry.key == "expect" && text == "reference") return {entry, reference};
  if (entry.key == "expect" && text == "anything") return {entry};
  if (text.find('.') == std::string::npos) {
    entry.refuse(fmt::format("this must be numbers, a file's name with its ending, or {}",
                             entry.key == "input" ? R"("random")" : R"("reference" or "anything")"));
  }
  for (const auto& [name, value] : variables) {
    for (size_t at = 0; (at = text.find("{" + name + "}")) != std::string::npos;)
      text.replace(at, name.size() + 2, std::to_string(value));
  }
  return {entry, file, "", (folder / text).lexically_normal()};
}

ImageLayout layout_of(const Entry& entry, const ElementType& type, const Variables& variables) {
  std::vector<size_t> sides;
  for (const Entry& side : entry["image"].list()) sides.push_back(side.count(variables));
  if (sides.empty() || sides.size() > 3) entry["image"].refuse("an image has one to three sides");
  sides.resize(3);
  const cl_uint channels = type.scalar.name == std::string("half") ? CL_HALF_FLOAT : 0;
  return ImageLayout{sides[0],
                     sides[1],
                     sides[2],
                     constant_in(entry["channels"], channels),
                     constant_in(entry["order"], 0),
                     entry["layered"].flag()}
      .completed(type.as({}));
}

// A tolerance that went by the value alone could let a small update to it go missing.
long double size_of(long double wanted, long double before) {
  return std::fmin(std::abs(wanted), std::abs(wanted - before));
}

}  // namespace

cl_uint constant_in(const Entry& entry, cl_uint fallback) {
  if (entry.kind != Entry::Kind::text) return entry ? entry.count({}) : fallback;
  for (const auto& [value, name] : image_constants()) {
    if (name == entry.text()) return value;
  }
  entry.refuse(fmt::format("'{}' is not known here by name; give its number", entry.text()));
}

Array::Array(const Entry& entry, std::string name, const Variables& variables,
             const std::filesystem::path& folder, bool has_reference)
    : name(std::move(name)),
      type(entry["type"]),
      input_(contents_of(entry["input"], type, variables, folder)),
      expect_(contents_of(entry["expect"], type, variables, folder)),
      tolerance_(type.scalar.tolerance) {
  std::vector<std::string> keys = {"name", "type", "input", "range", "expect", "tolerance", "count"};
  if (entry["image"]) {
    keys.back() = "image";
    keys.insert(keys.end(), {"channels", "order", "layered"});
    image_ = layout_of(entry, type, variables);
    count_ = image_->pixels();
    if (image_->channels >= CL_SNORM_INT8 && image_->channels <= CL_UNORM_INT16) tolerance_ = 1;
  }
  entry.allow(keys);
  if (entry["count"] || (!image_ && input_.path.empty() && expect_.path.empty()))
    count_ = entry["count"].count(variables);

  if (!entry["input"] && !entry["expect"] && has_reference) expect_.kind = Contents::Kind::reference;
  if (expect_.kind == Contents::Kind::reference && !has_reference)
    expect_.entry.refuse("the case names no `reference`");
  if (const Entry given = entry["tolerance"]) {
    tolerance_ = static_cast<double>(given.formula(variables).value);
    if (!std::isfinite(tolerance_) || tolerance_ < 0) given.refuse("this must be 0 or more");
  }

  if (type.scalar.epsilon == 0) range_ = {type.scalar.lowest, type.scalar.highest + 1};
  if (const Entry given = entry["range"]) {
    if (given.list().size() != 2 || input_.kind != Contents::Kind::random)
      given.refuse("this must be the two bounds of a random input");
    range_ = {given.items[0].formula(variables).value, given.items[1].formula(variables).value};
    if (!(range_[0] >= type.scalar.lowest && range_[0] < range_[1] && range_[1] <= type.scalar.highest + 1))
      given.refuse(fmt::format("the bounds must rise, and fit a {}", type.scalar.name));
  }
}

void Array::load_file(Contents& contents) {
  if (contents.kind != Contents::Kind::file) return;
  try {
    contents.bytes = detail::read_elements(contents.path, type.scalar.name, type.size(), 0, kMostArrayBytes);
    if (count_ == 0) count_ = contents.bytes.size() / type.size();
    detail::require_count(name, count_, contents.bytes.size() / type.size());
  } catch (const std::runtime_error& error) {  // other rows can still run
    throw std::runtime_error(contents.entry.fault(error.what()));
  }
}

Storage::Spec Array::load() {
  load_file(input_);
  load_file(expect_);
  Storage::Spec spec{name, Role::output, Place::device, count_, type.size(), {}, type.room(), image_};
  if (!input_.entry) return spec;
  spec.role = expect_.entry ? Role::inout : Role::input;
  spec.generate = [this](void* to, size_t first, size_t count) {
    generate(input_, nullptr, static_cast<char*>(to), first, count);
  };
  return spec;
}

void Array::generate(const Contents& contents, const Storage* storage, char* to, size_t first,
                     size_t count) const {
  const size_t size = type.size();
  if (contents.kind == Contents::Kind::reference) {
    std::memcpy(to, static_cast<const char*>(storage->reference()) + first * size, count * size);
  } else if (contents.kind == Contents::Kind::random) {
    const auto bits = Random<uint64_t>::named(name);
    for (size_t lane = 0; lane < count * type.room(); ++lane) {
      const long double value =
          range_[0] + bits(first * type.room() + lane) * 0x1p-64L * (range_[1] - range_[0]);
      type.scalar.store(to + lane * type.scalar.size, type.scalar.epsilon == 0 ? std::floor(value) : value);
    }
  } else if (contents.kind != Contents::Kind::none) {
    for (size_t done = 0; done < count * size;)
      done +=
          contents.bytes.copy(to + done, count * size - done, (first * size + done) % contents.bytes.size());
  }
}

bool Array::must_change() const {
  return expect_.kind != Contents::Kind::none && (expect_.bytes.empty() || expect_.bytes != input_.bytes);
}

long double Array::median_size(const Storage& storage) const {
  std::vector<long double> sizes;
  std::string wanted(type.size(), '\0');
  std::string before = wanted;
  const size_t samples = std::min(count_, kSizeSamples);
  for (size_t sample = 0; sample < samples; ++sample) {
    generate(expect_, &storage, wanted.data(), sample * count_ / samples, 1);
    generate(input_, &storage, before.data(), sample * count_ / samples, 1);
    const size_t at = sample % type.lanes * type.scalar.size;
    const long double size = size_of(type.scalar.load(&wanted[at]), type.scalar.load(&before[at]));
    if (size > 0 && std::isfinite(size) && !storage.is_poison(&wanted[at])) sizes.push_back(size);
  }
  std::ranges::sort(sizes);
  return sizes.empty() ? 0 : sizes[(sizes.size() - 1) / 2];
}

void Array::check(Storage& storage, bool is_private) const {
  if (expect_.kind == Contents::Kind::none) return;
  const ScalarType& scalar = type.scalar;
  const long double median = median_size(storage);
  const auto allowed = [&](long double wanted, long double before) -> long double {
    if (scalar.epsilon == 0 || tolerance_ == 0) return tolerance_;
    return tolerance_ * (size_of(wanted, before) + median) +
           kLastPlaceUnits * scalar.epsilon * std::abs(wanted);
  };
  const auto show = [&](const char* at) -> std::string {
    if (storage.is_poison(at)) return "never written";
    if (is_private) return "another value";
    return scalar.epsilon == 0 ? fmt::format("{:.0f}", scalar.load(at))
                               : fmt::format("{:.{}g}", scalar.load(at), 2 * scalar.size + 1);
  };

  storage.scan([&](void* data, size_t first, size_t count) {
    const auto* actual = static_cast<const char*>(data);
    std::string wanted(count * type.size(), '\0');
    std::string before = wanted;
    generate(expect_, &storage, wanted.data(), first, count);
    if (wanted == std::string_view(actual, wanted.size())) return;
    generate(input_, &storage, before.data(), first, count);
    for (size_t at = 0; at < wanted.size(); at += scalar.size) {
      const size_t lane = at % type.size() / scalar.size;
      if (lane == type.lanes || std::memcmp(actual + at, &wanted[at], scalar.size) == 0) continue;
      const long double got = scalar.load(actual + at);
      const long double right = scalar.load(&wanted[at]);
      if (std::isnan(got) && std::isnan(right) && !storage.is_poison(actual + at)) continue;
      if (std::isfinite(right) && std::abs(got - right) <= allowed(right, scalar.load(&before[at]))) continue;
      const char* source = expect_.kind == Contents::Kind::reference ? "and in the reference " : "expected ";
      storage.mismatch(first + at / type.size(), lane, {}, show(actual + at),
                       is_private ? "and not what was captured" : source + show(&wanted[at]));
    }
  });
}

}  // namespace clbench::cases

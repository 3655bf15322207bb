// The fixture that a case file stands for.
#include <algorithm>

#include "cases/launch.hpp"
#include "clbench/image.hpp"
#include "measure/instance.hpp"

namespace clbench::cases {
namespace {

cl::NDRange to_range(const std::vector<size_t>& sides) {
  if (sides.size() == 1) return {sides[0]};
  if (sides.size() == 2) return {sides[0], sides[1]};
  return sides.empty() ? cl::NullRange : cl::NDRange(sides[0], sides[1], sides[2]);
}

std::vector<long long> listed_values(const Entry& values) {
  std::vector<long long> all;
  for (const Entry& value : values.list()) all.push_back(static_cast<long long>(value.formula({}).value));
  return all;
}

void set_group(Variables& variables, const std::vector<size_t>& sides) {
  for (size_t side = 0; side < kLocalNames.size(); ++side)
    variables[kLocalNames.at(side)] = side < sides.size() ? static_cast<long long>(sides[side]) : 0;
}

// One kernel of the case, and how it is launched.
struct Call {
  Kernel kernel;
  Launch launch;
};

// A work-group of any size will do for a kernel that shares nothing within one. Its results confirm that.
bool takes_any_group(const Call& call, const Entry& local) {
  const auto is_local = [](const LaunchArgument& one) {
    return one.type.kind == detail::Argument::Kind::local;
  };
  return call.kernel.code()->local_bytes <= 1 &&  // NVIDIA counts a byte for every kernel
         std::ranges::none_of(call.launch.arguments, is_local) &&
         std::ranges::count(local.list(), Entry::Kind::text, &Entry::kind) == 0;
}

std::vector<long long> group_sides(size_t global, size_t most) {
  std::vector<long long> sides;
  for (size_t side = 1; global % side == 0 && side <= most; side *= 2)
    sides.push_back(static_cast<long long>(side));
  return sides;
}

Call make_call(Instance& instance, const CaseFile& file, const Variables& axes, bool of_reference) {
  const Entry keys = of_reference ? file.reference_keys() : file.root;
  const Entry tune = of_reference ? Entry() : keys["tune"];
  Variables variables = axes;
  variables.merge(defined_in(file.options(keys)));
  for (const Entry& macro : tune.items) {
    if (std::ranges::count(kLocalNames, macro.key) != 0) continue;
    Tunable tunable{file.kernel_file(keys), macro.key, listed_values(macro)};
    if (variables.contains(macro.key)) tunable.value = variables.at(macro.key);
    if (const auto value = instance.tunable(tunable)) variables[macro.key] = *value;
  }

  const Kernel kernel =
      instance.kernel(file.kernel_file(keys), keys["kernel"].text(), file.options(keys), !of_reference);
  const auto required =
      kernel.handle().getWorkGroupInfo<CL_KERNEL_COMPILE_WORK_GROUP_SIZE>(instance.device().handle);
  set_group(variables, keys["local"] ? sides_of(keys["local"], variables, 1)
                                     : std::vector(required.begin(), required.end()));
  Call stated{kernel, Launch(file, keys, variables)};
  if (of_reference) return stated;

  const bool is_free = required[0] == 0 && takes_any_group(stated, keys["local"]);
  const std::vector<size_t>& global = stated.launch.global;
  for (size_t side = 0; side < global.size(); ++side) {
    const char* name = kLocalNames.at(side);
    const bool is_guessed = is_free && !tune[name];
    const auto choices =
        is_guessed ? group_sides(global[side], instance.device().max_group) : listed_values(tune[name]);
    const long long value = variables[name] =
        instance.tunable({file.name, name, choices, variables[name]}).value_or(0);
    if (value < 0) throw Unsupported(fmt::format("a work-group cannot have a side of {}", value));
    if (is_guessed && value > 0 && global[side] % value != 0)
      throw Unsupported(fmt::format("a work-group's side of {} does not divide {}", value, global[side]));
  }
  return {kernel, Launch(file, keys, variables)};
}

class CaseFixture final : public Fixture {
 public:
  CaseFixture(Instance& instance, const CaseFile& file, const Variables& axes)
      : instance_(instance),
        timed_(make_call(instance, file, axes, false)),
        item_name_(file.root["work"]["item_name"].text_or("")),
        is_private_(file.root["private"].flag()) {
    if (file.root["reference"]) reference_.emplace(make_call(instance, file, axes, true));
    if (std::vector<size_t> group = timed_.launch.local; !group.empty()) {
      group.resize(3, 1);
      timed_.kernel = timed_.kernel.with_group(group[0], group[1], group[2]);
    }
    for (Array& array : timed_.launch.arrays) storages_.push_back(instance.declare(array.load()));
    instance.label(file.root["label"].text_or(""));
  }

  [[nodiscard]] Work work() const override {
    Work work = timed_.launch.work;
    if (!item_name_.empty()) work.item_name = item_name_.c_str();
    return work;
  }

  void enqueue(Run& run) override { launch(run, timed_); }

  void enqueue_reference(Run& run) override {
    if (reference_) launch(run, *reference_);
  }

  void check() override {
    const std::deque<Array>& arrays = timed_.launch.arrays;
    if (std::ranges::none_of(arrays, &Array::must_change)) return;
    for (size_t i = 0; i < arrays.size(); ++i) arrays[i].check(*storages_[i], is_private_);
  }

 private:
  void launch(Run& run, const Call& call) {
    const Launch& launch = call.launch;
    for (const LaunchArgument& one : launch.arguments) {
      run.add_terms(one.size, one.bytes, one.sampler, one.offset.value_or(0));
      if (one.array) run.add_terms(Buffer<std::byte>(storages_[*one.array]));
    }
    const Grid grid{to_range(launch.global), to_range(launch.local), to_range(launch.offset)};
    run.launch_with(call.kernel, grid, launch.arguments.size(), true, [&] {
      std::vector<detail::Argument> all;
      for (const LaunchArgument& one : launch.arguments) all.push_back(bound(one));
      return all;
    });
  }

  detail::Argument bound(const LaunchArgument& one) {
    using enum detail::Argument::Kind;
    if (one.type.kind == sampler) {
      const auto [addressing, filter, normalized] = one.sampler;
      return samplers_.try_emplace(&one, instance_, addressing, filter, normalized != 0)
          .first->second.as_argument();
    }
    if (!one.array) return {one.type, one.size, one.type.kind == value ? one.bytes.data() : nullptr};
    Storage& storage = *storages_[*one.array];
    if (storage.spec.image) return storage.as_image_argument();
    return {one.type, sizeof(cl_mem), one.offset ? &sub_buffer(one, storage.memory()) : &storage.memory()};
  }

  // The array may itself be a part, between its guard zones, and may have moved since the last run.
  const cl::Buffer& sub_buffer(const LaunchArgument& one, const cl::Buffer& array) {
    auto& [made_from, part] = sub_buffers_[&one];
    if (made_from() == array()) return part;
    const size_t offset = one.offset.value_or(0);
    const size_t bytes = array.getInfo<CL_MEM_SIZE>();
    if (offset >= bytes || one.size > bytes - offset)
      throw std::runtime_error(one.entry.fault("it reaches past its array"));
    const size_t alignment = instance_.device().handle.getInfo<CL_DEVICE_MEM_BASE_ADDR_ALIGN>() / 8;
    if (offset % alignment != 0)
      throw Unsupported(
          fmt::format("a sub-buffer must start at a multiple of {} bytes on this device", alignment));
    const cl::Memory parent = array.getInfo<CL_MEM_ASSOCIATED_MEMOBJECT>();
    cl::Buffer whole(parent() == nullptr ? array() : parent(), true);
    const cl_buffer_region region{array.getInfo<CL_MEM_OFFSET>() + offset,
                                  one.size == 0 ? bytes - offset : one.size};
    part = whole.createSubBuffer(CL_MEM_READ_WRITE, CL_BUFFER_CREATE_TYPE_REGION, &region);
    made_from = array;
    return part;
  }

  Instance& instance_;
  Call timed_;
  std::optional<Call> reference_;
  std::string item_name_;
  bool is_private_;
  std::vector<std::shared_ptr<Storage>> storages_;  // one for each array
  std::map<const LaunchArgument*, Sampler> samplers_;
  std::map<const LaunchArgument*, std::pair<cl::Buffer, cl::Buffer>> sub_buffers_;
};

}  // namespace

std::unique_ptr<Fixture> make_fixture(Setup& setup, const CaseFile& file, const Variables& axes) {
  return std::make_unique<CaseFixture>(dynamic_cast<Instance&>(setup), file, axes);
}

Launch untuned_launch(const CaseFile& file, const Entry& keys, Variables axes) {
  axes.merge(defined_in(file.options(keys)));
  set_group(axes, keys["local"] ? sides_of(keys["local"], axes, 1) : std::vector<size_t>(3, 1));
  return {file, keys, axes};
}

}  // namespace clbench::cases

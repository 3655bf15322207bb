// --serve: one process tries many sets of parameters, since on a GPU starting one costs more than a timing.
#include <algorithm>

#include "cli/modes.hpp"
#include "compile/params_file.hpp"

namespace clbench {
namespace {

void time_case(Session& session, Row& row) {
  Instance instance(session, *row.item);
  instance.run_first();
  Schedule schedule = warm_up(instance, session.timing);
  row = measure(instance, schedule);
}

}  // namespace

int serve(Worker& worker, const std::vector<Selected>& selected, const Tuning& tuning, int descriptor) {
  const std::map<std::string, Job> jobs = {
      {"describe", describe_tunables}, {"build", build_case}, {"check", check_case}, {"time", time_case}};
  const Device& device = worker.session->device;
  const std::vector<Selected> checks = family_cases({.device = &device, .check = true});
  Json names = Json::array();
  for (const Selected& one : selected) {
    if (one.item) names.push_back(one.name);
  }
  Channel channel(descriptor);
  channel.send({{"context", worker.context.keys}, {"memory", device.memory}, {"names", names}});

  while (const auto line = channel.receive()) {
    Job job = nullptr;
    Selected subject;
    try {
      const auto request = nlohmann::json::parse(*line);
      job = jobs.at(request.at("do"));
      const std::string name = request.at("name");
      const std::vector<Selected>& known = job == check_case ? checks : selected;
      const auto found = std::ranges::find(known, name, &Selected::name);
      if (found == known.end() || !found->item) throw std::runtime_error("there is no case named " + name);
      subject = *found;
      subject.params = tuning.under_given(params_from(request.value("values", nlohmann::json::object())));
    } catch (const std::exception& error) {
      throw UsageError(fmt::format("--serve: cannot do {}: {}", *line, error.what()));
    }
    do_each(worker, {subject}, job, [&](const Selected&, const Row& row) {
      channel.send(job == describe_tunables ? to_description(row) : to_json(row));
    });
  }
  return 0;
}

}  // namespace clbench

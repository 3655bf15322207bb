// The one way in which another program drives this one.
#include <set>

#include "support/host_code.hpp"
#include "support/text.hpp"
#include "worker/build_ahead.hpp"
#include "worker/jobs.hpp"

namespace clbench {
namespace {

constexpr int kProtocol = 1;

struct Request {
  std::string verb;
  std::vector<Selected> cases;
  bool turns;
  bool company;
  bool tunables;
};

std::vector<Selected> with_names(const std::vector<Selected>& known, const std::set<std::string>& names) {
  std::vector<Selected> found;
  std::set<std::string> unknown = names;
  for (const Selected& one : known) {
    if (names.contains(one.name)) found.push_back(one);
    unknown.erase(one.name);
  }
  if (!unknown.empty()) throw std::runtime_error("there is no case named " + *unknown.begin());
  return found;
}

Request parse_request(const std::string& line, const Worker& worker, const std::vector<Selected>& selected,
                      const Tuning& tuning) {
  const auto message = nlohmann::json::parse(line);
  Request request{message.at("do"),
                  {},
                  message.value("turns", false),
                  message.value("company", false),
                  message.value("tunables", true)};
  if (!std::set<std::string>{"describe", "build", "check", "time"}.contains(request.verb))
    throw std::runtime_error("the verbs are describe, build, check and time");
  const bool checks = request.verb == "check" && worker.session != nullptr;
  request.cases =
      with_names(checks ? family_cases({.device = &worker.session->device, .check = true}) : selected,
                 message.at("cases"));
  if (!message.contains("values")) {
    request.cases = checks ? tuning.for_checks(request.cases) : tuning.for_rows(request.cases);
    return request;
  }
  for (Selected& one : request.cases) one.params = tuning.under_given(params_from(message["values"]));
  return request;
}

Json list_checks(const Worker& worker) {
  Json checks = Json::array();
  if (worker.session == nullptr) return checks;
  for (const Case& item : all_cases({.device = &worker.session->device, .check = true}))
    checks.push_back(to_description(Row::of(item)));
  return checks;
}

void carry_out(const Request& request, Worker& worker) {
  Channel& channel = *worker.channel;
  const bool describes = request.verb == "describe";
  const auto send_row = [&](const Selected&, const Row& row) {
    channel.send({{"event", "row"}, {"row", describes ? to_description(row) : to_json(row)}});
  };
  worker.has_company = request.company;
  if (request.cases.size() > 1) expect_rows(request.cases);
  if (request.verb == "time") time_each(worker, request.cases, request.turns);
  if (request.verb == "build") do_each(worker, request.cases, build_case, send_row);
  if (request.verb == "check") do_each(worker, request.cases, check_case, send_row);
  if (describes) {
    do_each(worker, request.cases, request.tunables ? describe_tunables : describe_case, send_row);
    worker.context.set("host_id", host_code::id());  // last, since a fixture may load a library
    channel.send({{"event", "context"}, {"context", worker.context.keys}, {"checks", list_checks(worker)}});
  }
  channel.send({{"event", "done"}});
}

}  // namespace

void say_hello(Channel& channel, const std::vector<Device>& devices) {
  channel.send({{"event", "hello"}, {"protocol", kProtocol}, {"devices", to_json(devices)}});
}

void answer_requests(Worker& worker, const std::vector<Selected>& selected, const Tuning& tuning) {
  Json names = Json::array();
  for (const Selected& one : selected) names.push_back(one.name);
  const size_t memory = worker.session == nullptr ? 0 : worker.session->device.memory;
  worker.channel->send(
      {{"event", "ready"}, {"context", worker.context.keys}, {"memory", memory}, {"cases", names}});
  while (const auto line = worker.channel->receive()) {
    Request request;
    try {
      request = parse_request(*line, worker, selected, tuning);
    } catch (const std::exception& error) {
      throw UsageError(fmt::format("cannot do the request {}: {}", fitting(*line, 200), error.what()));
    }
    carry_out(request, worker);
  }
}

}  // namespace clbench

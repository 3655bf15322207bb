// --serve: one process tries many sets of parameters, since on a GPU starting one costs more than a timing.
#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "cli/modes.hpp"
#include "measure/measurement.hpp"
#include "measure/outcome.hpp"
#include "support/text.hpp"
#include "support/watchdog.hpp"

namespace clbench {
namespace {

// A line of JSON for each message.
class Channel {
 public:
  explicit Channel(int descriptor) : descriptor_(descriptor) {
    // A driver's linker must not hold it open.
    if (fcntl(descriptor, F_SETFD, FD_CLOEXEC) != 0) {
      throw UsageError(fmt::format("--serve: file descriptor {} is not open", descriptor));
    }
  }

  void send(const Json& message) const {
    const std::string line = to_text(message, -1) + '\n';
    for (size_t sent = 0; sent < line.size();) {
      const ssize_t more = TEMP_FAILURE_RETRY(write(descriptor_, line.data() + sent, line.size() - sent));
      if (more <= 0) throw UsageError("--serve: nobody is listening on the socket");
      sent += static_cast<size_t>(more);
    }
  }

  /// Nothing once the other end has closed.
  [[nodiscard]] std::optional<std::string> receive() const {
    std::string line;
    for (char letter = 0; letter != '\n'; line += letter) {
      if (TEMP_FAILURE_RETRY(read(descriptor_, &letter, 1)) != 1) return std::nullopt;
    }
    return line;
  }

 private:
  int descriptor_;
};

struct Job {
  std::string verb;
  const Selected* subject = nullptr;
  Params values;
};

Job parse_job(const std::string& line, const std::vector<Selected>& rows,
              const std::vector<Selected>& checks) {
  try {
    const Json request = Json::parse(line);
    Job job{request.at("do"), nullptr, params_from(request.value("values", Json::object()))};
    const std::string name = request.at("name");
    const std::vector<Selected>& known = job.verb == "check" ? checks : rows;
    const auto found = std::ranges::find(known, name, &Selected::name);
    if (found == known.end()) throw std::runtime_error("there is no case named " + name);
    job.subject = &*found;
    return job;
  } catch (const std::exception& error) {
    throw UsageError(fmt::format("--serve: cannot do {}: {}", trim(line), error.what()));
  }
}

void build_case(Session& session, const Case& item) {
  // A CPU's driver finishes compiling a kernel at its first launch. On a GPU, a launch would disturb a
  // timing.
  if (!session.device.is_cpu()) {
    const Instance compiled(session, item, Instance::Purpose::describe);
    return;
  }
  Instance(session, item).run_first();
}

Row time_case(Session& session, const Case& item) {
  Instance instance(session, item);
  instance.run_first();
  Schedule schedule = warm_up(instance, session.timing);
  return measure(instance, schedule);
}

Row do_job(Session& session, const std::string& verb, const Case& item) {
  if (verb == "check") return Row::of(item, check_case(session, item));
  if (verb != "build" && verb != "time") {
    throw UsageError(fmt::format("--serve: '{}' is not describe, build, check or time", verb));
  }
  Row row = Row::of(item);
  row.outcome = attempt(session, [&] {
    if (verb == "build") return build_case(session, item);
    row = time_case(session, item);
  });
  return row;
}

}  // namespace

int serve(Session& session, const std::vector<Selected>& selected, const Tuning& tuning,
          const Context& context, int descriptor) {
  const Channel channel(descriptor);
  const watchdog::Guard guard({nullptr, [](const std::string& cause) { note(cause); }});
  std::vector<Selected> checks;
  for (Case& item : all_cases({.device = &session.device, .check = true})) {
    checks.push_back({item.name + kNameSuffix, std::move(item)});
  }
  Json names = Json::array();
  for (const Selected& one : selected) {
    if (one.item) names.push_back(one.name);
  }
  channel.send({{"context", to_json(context)}, {"memory", session.device.memory}, {"names", names}});

  while (const auto line = channel.receive()) {
    const Job job = parse_job(*line, selected, checks);
    const Selected& subject = *job.subject;
    if (!subject.item) throw UsageError("--serve: " + subject.name + " is an ordinary benchmark");
    session.programs.use(tuning.under_given(job.values));
    Json answer;
    if (job.verb == "describe") {
      answer = describe_tunables(session, subject);
      answer["checks"] = Json::array();
      for (const Selected& check : checks) {
        if (stands_for(*check.item, subject.item->name)) answer["checks"].push_back(check.name);
      }
    } else {
      library::visit(subject, [&](const Case& item) { answer = to_json(do_job(session, job.verb, item)); });
    }
    channel.send(answer);
  }
  return 0;
}

}  // namespace clbench

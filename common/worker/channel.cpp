#include "worker/channel.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <cstdlib>

namespace clbench {
namespace {

constexpr const char* kWorkerVariable = "CLBENCH_WORKER";  // "DESCRIPTOR:INODE"
constexpr const char* kClosed = "the program that started this worker has closed the socket";

}  // namespace

// A wrapper may have closed the socket, and its number may then belong to something else.
std::unique_ptr<Channel> Channel::inherited() {
  const char* given = std::getenv(kWorkerVariable);
  if (given == nullptr) return nullptr;
  const int descriptor = std::atoi(given);
  struct stat status {};
  const bool is_ours = fstat(descriptor, &status) == 0 && S_ISSOCK(status.st_mode) &&
                       given == fmt::format("{}:{}", descriptor, status.st_ino);
  unsetenv(kWorkerVariable);
  return is_ours ? std::make_unique<Channel>(descriptor) : nullptr;
}

Channel::Channel(int descriptor) : socket_(fdopen(descriptor, "r"), std::fclose) {
  fcntl(descriptor, F_SETFD, FD_CLOEXEC);  // a driver's linker must not hold it open
}

void Channel::send(const Json& message) {
  const std::string line = to_text(message, -1);
  const std::lock_guard lock(sending_);
  if (dprintf(fileno(socket_.get()), "%s\n", line.c_str()) < 0) throw UsageError(kClosed);
}

std::optional<std::string> Channel::receive() {
  std::string line;
  for (int letter = 0; (letter = std::getc(socket_.get())) != '\n'; line += static_cast<char>(letter)) {
    if (letter == EOF) return std::nullopt;
  }
  return line;
}

bool Channel::await_turn(const char* key, const Json& value) {
  send({{"event", "turn"}, {key, value}});
  const auto line = receive();
  if (!line) throw UsageError(kClosed);
  const Json answer = Json::parse(*line, nullptr, false);
  const Json verb = answer.contains("do") ? answer["do"] : Json();
  if (verb != "run" && verb != "stop") throw UsageError("a turn takes run or stop, not " + *line);
  return verb == "run";
}

}  // namespace clbench

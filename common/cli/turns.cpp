#include "cli/turns.hpp"

#include <fcntl.h>
#include <sys/socket.h>
#include <sys/stat.h>

#include <cerrno>

#include <fmt/format.h>

#include "clbench/errors.hpp"

namespace clbench {

SocketTurns::SocketTurns(int descriptor) : descriptor_(descriptor) {
  struct stat status {};
  if (fstat(descriptor, &status) != 0 || !S_ISSOCK(status.st_mode)) {
    throw UsageError(fmt::format("--turns: file descriptor {} is not an open socket", descriptor));
  }
  fcntl(descriptor, F_SETFD, FD_CLOEXEC);  // a driver's linker must not hold it open
}

void SocketTurns::await_case(const std::string& name) { exchange("case " + name); }

bool SocketTurns::await_run(bool wanted, int64_t previous_ns) {
  return exchange(fmt::format("{} {}", wanted ? "more" : "enough", previous_ns));
}

bool SocketTurns::exchange(const std::string& line) {
  const std::string message = line + '\n';
  send(descriptor_, message.data(), message.size(), MSG_NOSIGNAL);  // a failure shows as no answer
  std::string answer;
  for (char letter = 0; letter != '\n'; answer += letter) {
    if (TEMP_FAILURE_RETRY(recv(descriptor_, &letter, 1, 0)) != 1) {
      throw UsageError("--turns: the other program closed the socket");
    }
  }
  if (answer != "go\n" && answer != "stop\n") throw UsageError("--turns: an answer must be go or stop");
  return answer == "go\n";
}

}  // namespace clbench

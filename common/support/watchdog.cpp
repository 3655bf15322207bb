#include "support/watchdog.hpp"

#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <future>
#include <mutex>
#include <thread>

#include <fmt/format.h>

#include "support/clock.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"

namespace clbench::watchdog {
namespace {

std::atomic<int> pending_signal = 0;
std::atomic<int64_t> deadline_ns = 0;
std::atomic<double> allowed_seconds = 0;
std::atomic<bool> watching = false;
std::thread watcher;
std::mutex ending;
LastWords farewell;

constexpr unsigned kSecondsToSave = 10;
constexpr std::chrono::seconds kTimeToTell(1);

bool is_request(int signal) { return signal == SIGINT || signal == SIGTERM || signal == SIGHUP; }

// A handler may do next to nothing, so the watchdog's thread does the saving.
void on_signal(int signal) {
  int none = 0;
  pending_signal.compare_exchange_strong(none, signal);
  if (is_request(signal)) return;
  // A crashed thread cannot go on. It may hold a lock that saving needs, hence the limit.
  for (unsigned left = kSecondsToSave; left > 0;) left = sleep(left);
  for (const std::string_view part :
       std::array<const char*, 2>{program_invocation_short_name, ": a kernel or the driver crashed\n"}) {
    [[maybe_unused]] const auto written = write(STDERR_FILENO, part.data(), part.size());
  }
  _exit(1);
}

void say_last_words(const std::string& cause, bool failed) {
  ending.lock();  // for good: the first cause is the one reported
  const auto carefully = [](const auto& words, auto... arguments) {
    try {
      if (words) words(arguments...);
    } catch (const std::exception& error) {
      note(message_of(error));
    }
  };
  carefully(farewell.save, cause, failed);
  std::packaged_task tell([=] { carefully(farewell.tell, cause); });
  const auto told = tell.get_future();
  std::thread(std::move(tell)).detach();
  while (told.wait_for(kTimeToTell) != std::future_status::ready && pending_signal == 0) {
  }
}

void answer_signal() {
  const int signal = pending_signal;
  if (signal == 0) return;
  if (!is_request(signal)) abandon(fmt::format("a kernel or the driver crashed ({})", strsignal(signal)));
  std::signal(signal, SIG_DFL);
  say_last_words(signal == SIGINT ? "interrupted" : "terminated", false);
  std::raise(signal);  // the shell should see what ended us
  _exit(128 + signal);
}

void watch() {
  while (watching) {
    answer_signal();
    if (const int64_t deadline = deadline_ns; deadline != 0 && now_ns() > deadline) {
      abandon(fmt::format("timed out: a run did not end within {} s (--timeout)", allowed_seconds.load()));
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
  answer_signal();
}

void handle_signals(void (*handler)(int)) {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGSEGV, SIGBUS, SIGILL, SIGABRT, SIGTRAP}) {
    if (std::signal(signal, handler) == SIG_IGN && signal == SIGHUP) std::signal(signal, SIG_IGN);  // nohup
  }
}

}  // namespace

Guard::Guard(LastWords last_words) {
  farewell = std::move(last_words);
  watching = true;
  watcher = std::thread(watch);
  reclaim_signals();
}

Guard::~Guard() {
  watching = false;
  watcher.join();
  handle_signals(SIG_DFL);
  farewell = {};
}

Deadline::Deadline(double seconds) {
  allowed_seconds = seconds;
  deadline_ns = seconds > 0 ? now_ns() + to_ns(seconds) : 0;
}

Deadline::~Deadline() { deadline_ns = 0; }

void reclaim_signals() {
  if (watching) handle_signals(on_signal);
}

void abandon(const std::string& cause) {
  say_last_words(cause, true);
  _exit(1);  // destructors would wait for the device
}

}  // namespace clbench::watchdog

#pragma once

#include <cstdio>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "output/formats.hpp"

namespace clbench {

/// The socket between a worker and the program that started it. Each message is a line of JSON.
class Channel {
 public:
  /// The socket that CLBENCH_WORKER names, or null. Child processes get neither it nor the variable.
  static std::unique_ptr<Channel> inherited();

  explicit Channel(int descriptor);

  /// Any thread may call it. Throws UsageError where the other end has closed.
  void send(const Json& message);
  /// Nothing once the other end has closed.
  std::optional<std::string> receive();

  /// Lets two workers alternate: says what is next, and sleeps until the answer comes. Returns whether to
  /// run.
  bool await_turn(const char* key, const Json& value);

 private:
  std::mutex sending_;
  std::unique_ptr<FILE, int (*)(FILE*)> socket_;
};

}  // namespace clbench

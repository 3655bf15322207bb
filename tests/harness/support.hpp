#pragma once

#include <string>

#include <gmock/gmock.h>

namespace clbench {

/// Matches a function that throws `Error` with `text` in its message.
template <class Error>
auto fails_with(const std::string& text) {
  return testing::ThrowsMessage<Error>(testing::HasSubstr(text));
}

}  // namespace clbench

#include "measure/outcome.hpp"

#include "support/errors.hpp"
#include "support/watchdog.hpp"

namespace clbench {

Outcome attempt(Session& session, const std::function<void()>& work) {
  try {
    work();
    return {};
  } catch (const UsageError&) {
    throw;
  } catch (const Unsupported& reason) {
    return {Outcome::Status::skipped, reason.what()};
  } catch (const std::exception& error) {
    if (!session.drain()) watchdog::abandon("device fault: " + describe(error));
    return {Outcome::Status::failed, describe(error)};
  }
}

}  // namespace clbench

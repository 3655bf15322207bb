#include "measure/outcome.hpp"

#include <sstream>

#include "support/errors.hpp"
#include "support/watchdog.hpp"

namespace clbench {
namespace {

// A build log can run to hundreds of lines, and many rows may have the same one, or nearly. The first failure
// of each file shows its log whole, and later ones only what is new.
std::string without_repeats(const std::string& error, std::map<std::string, std::set<std::string>>& shown) {
  std::istringstream lines(error);
  std::string heading;
  std::getline(lines, heading);
  const std::set<std::string> earlier = shown[heading];
  std::string news;
  bool repeats = false;
  for (std::string line; std::getline(lines, line);) {
    shown[heading].insert(line);
    repeats |= earlier.contains(line);
    if (!earlier.contains(line)) news += "\n" + line;
  }
  if (!repeats) return error;
  return heading + ". An earlier failure shows " + (news.empty() ? "the log" : "the rest of the log") + news;
}

}  // namespace

Outcome attempt(Session& session, const std::function<void()>& work) {
  try {
    work();
    return {};
  } catch (const UsageError&) {
    throw;
  } catch (const Excessive& reason) {
    return {Outcome::Status::skipped, reason.what(), reason.excess};
  } catch (const Unsupported& reason) {
    return {Outcome::Status::skipped, reason.what()};
  } catch (const CompileError& error) {
    return {Outcome::Status::failed, without_repeats(error.what(), session.log_lines_shown)};
  } catch (const std::exception& error) {
    if (!session.drain()) watchdog::abandon("device fault: " + describe(error));
    return {Outcome::Status::failed, describe(error)};
  }
}

}  // namespace clbench

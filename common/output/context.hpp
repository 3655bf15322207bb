#pragma once

#include <map>
#include <string>

#include "measure/ceilings.hpp"
#include "output/formats.hpp"

namespace clbench {

/// What a result file says of the process that wrote it.
struct Context {
  using Keys = std::map<std::string, std::string>;

  /// `session` is null where only ordinary benchmarks run. `machine` holds Google Benchmark's own keys. Of
  /// the values that the user has `given` a key, the first counts.
  Context(const Session* session, Json machine, const std::multimap<std::string, std::string>& given);

  /// Where the user gave that key another value, theirs is kept as `user.KEY`, with a note.
  void set(const std::string& key, const std::string& value);
  void add_family_flags(const Keys& flags);
  void set_ceilings(const std::map<std::string, Ceiling>& measured);

  const Session* session;
  Keys user;  ///< from --benchmark_context
  std::map<std::string, Ceiling> ceilings;
  Json keys;

 private:
  void keep_aside(const std::string& key);
};

}  // namespace clbench

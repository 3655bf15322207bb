// A kernel file declares a tunable with a comment on its default:
//
//     #ifndef TILE_X  // tunable: 16 32 64
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "compile/build_settings.hpp"
#include "compile/sources.hpp"

namespace clbench {

class Programs;

struct Tunable {
  std::string file;
  std::string name;
  std::vector<long long> choices;
  std::optional<long long> value = {};  ///< nothing where it differs between a row's programs
  bool given = false;                   ///< the value is a parameter, and not the file's default
  std::string passed_over = {};         ///< the listed values that are no whole numbers

  /// Where `params` have a value for it, that is now given.
  void take_from(const Params& params);
};

/// The tunables that list values, and that a parameter could change in what has been asked for. Only the
/// compiler knows which those are after #if and -D, so this compiles each program again.
std::vector<Tunable> tunables_of(const Programs& programs);

/// A value as the file's declaration of that tunable lists it, so that 4u keeps its type.
std::string spelling_of(const SourceFile& file, const std::string& name, long long value);

/// Why these parameters cannot be set: a file that does not exist, or a name that it does not declare.
std::optional<std::string> find_undeclared(const Params& params, const Sources& sources);

/// Points out each macro that `options` define and no kernel file mentions.
void note_unused_defines(const std::string& options, const Sources& sources);

}  // namespace clbench

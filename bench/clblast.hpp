// What the families that compare with CLBlast share.
#pragma once

#include <cstddef>
#include <initializer_list>
#include <string>
#include <vector>

#include <clbench/clbench.hpp>

#include <clblast.h>

namespace bench {

/// CLBlast reports failure by a status code, and a call that failed would look very fast.
void require_success(clblast::StatusCode status, const char* routine);

/// CLBlast indexes with 32-bit integers: throws Unsupported for an array past their range.
void require_small_indexes(std::initializer_list<size_t> element_counts);

/// The parameters in force for these kernels, as "Xgemm: KWG=32 …; Pad: …".
std::string clblast_parameters(const clbench::Device& device, const std::vector<std::string>& kernels,
                               clblast::Precision precision);

}  // namespace bench

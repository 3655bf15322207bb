// What the families that compare with CLBlast share.
#pragma once

#include <cstddef>
#include <initializer_list>
#include <map>
#include <string>
#include <unordered_map>

#include <clbench/clbench.hpp>

#include <clblast.h>

namespace bench {

template <class T>
constexpr clblast::Precision kPrecision = sizeof(T) == sizeof(cl_half) ? clblast::Precision::kHalf
                                          : sizeof(T) == sizeof(float) ? clblast::Precision::kSingle
                                                                       : clblast::Precision::kDouble;

/// CLBlast computes in the type that it stores: throws Unsupported for a device that only stores halves.
void require_fp16(const clbench::Device& device);

/// CLBlast reports failure by a status code, and a call that failed would look very fast.
void require_success(clblast::StatusCode status, const char* routine);

/// CLBlast indexes with 32-bit integers: throws Unsupported for an array past their range.
void require_small_indexes(std::initializer_list<size_t> element_counts);

using KernelParameters = std::unordered_map<std::string, size_t>;
using ClblastParameters = std::map<std::string, KernelParameters>;  ///< by CLBlast's name for the kernel

KernelParameters parameters_in_force(const clbench::Device& device, const std::string& kernel,
                                     clblast::Precision precision);

/// What a call into CLBlast depends on beside its arguments, for Run::vouch: the library's version and code,
/// and the parameters of the kernels that the routine may use.
std::string clblast_state(const clbench::Device& device, clblast::Precision precision,
                          std::initializer_list<const char*> kernels);

/// "Pad: PAD_DIMX=32 …; Xgemm: KWG=32 …".
std::string describe_parameters(const ClblastParameters& parameters);

}  // namespace bench

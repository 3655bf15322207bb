#pragma once

#include <cstddef>
#include <filesystem>

namespace clbench {

/// The memory that this process may use: the machine's, or the lowest limit of its control group and of those
/// around it. A container or a Slurm job is killed at that limit, however much the machine has.
size_t find_host_memory(const std::filesystem::path& root = "/");

}  // namespace clbench

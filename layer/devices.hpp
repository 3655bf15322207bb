#pragma once

#include <string>

#include "driver.hpp"

namespace clbench::layer {

/// Its name, board, model, type, platform, driver, OpenCL version, id and place among the platform's devices,
/// parted by NULs. Any may be empty.
std::string describe_device(cl_device_id device);

}  // namespace clbench::layer

// Everything that a benchmark needs.
#pragma once

#include "clbench/family.hpp"
#include "clbench/fixture.hpp"

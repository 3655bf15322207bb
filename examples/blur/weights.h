// The filter, for both the kernel and the host's check: a binomial one of three by three pixels.
#pragma once

#define RADIUS 1
#define WEIGHT(dx, dy) (((dx) == 0 ? 0.5F : 0.25F) * ((dy) == 0 ? 0.5F : 0.25F))

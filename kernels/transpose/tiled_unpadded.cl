// The tiled kernel without its padding. A column of the tile then lies in one bank of local memory, and a
// GPU serves the 32 reads of a warp one after another.
#define PADDING 0
#include "transpose/tiled.cl"

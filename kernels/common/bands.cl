// The order in which work-groups take the tiles of a product. Groups that run at the same time fill a band of a
// few rows of tiles, column by column. That squarish patch needs less of A and B than one long row would.
//
//     0  3  6  9
//     1  4  7 10     a band of three
//     2  5  8 11
//    12 14 16 18     the last band may be lower
//    13 15 17 19
#include "common/inline.cl"

// Where tile `number` lies, as (column, row). band × across must fit an int.
INLINE int2 place_in_bands(int number, int across, int down, int band) {
  const int top = number / (band * across) * band;
  const int height = min(band, down - top);
  const int within = number - top * across;
  return (int2)(within / height, top + within % height);
}

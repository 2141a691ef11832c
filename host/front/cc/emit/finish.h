// Makes the program from the listing.
#pragma once

#include "front/cc/emit/listing.h"

// Numbers the labels that are used, and adds the remarks. The listing gives up its program.
Program *listing_finish(Listing *listing);
